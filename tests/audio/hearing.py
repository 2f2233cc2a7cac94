"""Test tones, and measurements on rendered samples."""

import numpy as np

from ecs_aircraft.audio import Clip, Mixer, Recorder

RATE = 44100


def sine(hertz, seconds=1.0, rate=RATE):
    return np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def tone(hertz=440, seconds=1.0, rate=RATE, level=0.5):
    return Clip(level * sine(hertz, seconds, rate), rate)


def studio(rate=RATE, **options):
    return Mixer(Recorder(rate), **options)


def run(mixer, seconds, fps=60):
    """Update the mixer, and return what that rendered."""
    before = len(mixer.output.samples())
    for _ in range(round(seconds * fps)):
        mixer.update(1 / fps)
    return mixer.output.samples()[before:]


def steady(mixer, seconds=0.25):
    """What the mixer renders once the last change has glided in."""
    run(mixer, 0.1)
    return run(mixer, seconds)


def amplitude(samples):
    """Of a sine with this RMS, for each ear."""
    return np.sqrt(2 * np.mean(np.square(samples, dtype=float), axis=0))


def spectrum(samples, rate=RATE):
    """Frequencies and amplitudes of the left ear, with leakage over 100 dB down."""
    mono = samples.reshape(len(samples), -1)[:, 0]
    window = np.kaiser(len(mono), 14)
    size = 8 * 2 ** len(mono).bit_length()
    return np.fft.rfftfreq(size, 1 / rate), np.abs(np.fft.rfft(mono * window, size)) * 2 / window.sum()


def frequency(samples, rate=RATE):
    hertz, level = spectrum(samples, rate)
    return hertz[level.argmax()]


def level_at(samples, wanted, rate=RATE):
    hertz, level = spectrum(samples, rate)
    return level[np.abs(hertz - wanted) < 0.01 * wanted].max()


def centroid(samples):
    """The mean frequency of the left ear, by power."""
    power = np.abs(np.fft.rfft(samples.reshape(len(samples), -1)[:, 0])) ** 2
    return np.fft.rfftfreq(len(samples), 1 / RATE) @ power / power.sum()


def beats_per_second(samples, low, high):
    """The strongest rate, from `low` to `high`, at which the loudness pulses."""
    hertz, level = spectrum(np.square(samples))
    return hertz[(level * ((hertz > low) & (hertz < high))).argmax()]


def artefacts_db(samples, wanted, rate=RATE):
    """All the power that is not the wanted tone, against that tone's."""
    hertz, level = spectrum(samples, rate)
    near = np.abs(hertz - wanted) < 6 * rate / len(samples)
    return 10 * np.log10(np.square(level[~near]).sum() / np.square(level[near]).sum())


def clicks(samples):
    """Whether tones below 600 Hz have a step or a corner. They bend by under 1% of their peak a frame."""
    return np.abs(np.diff(samples, 2, axis=0)).max() > 0.02 * np.abs(samples).max()


def share_above(samples, hertz, rate=RATE):
    """The share of a mono signal's power above a frequency."""
    power = np.abs(np.fft.rfft(samples)) ** 2
    return power[np.fft.rfftfreq(len(samples), 1 / rate) > hertz].sum() / power.sum()


def median_frequency(samples, rate=RATE):
    power = np.cumsum(np.abs(np.fft.rfft(samples)) ** 2)
    return np.searchsorted(power, power[-1] / 2) * rate / len(samples)


def self_likeness(samples, rate=RATE):
    """A loop's highest correlation with itself, at any lag from 0.7 s to 0.7 s short of a whole lap."""
    correlation = np.fft.irfft(np.abs(np.fft.rfft(samples)) ** 2)
    return correlation[round(0.7 * rate) : -round(0.7 * rate)].max() / correlation[0]


def modulation_depth(samples, hertz, rate=RATE):
    """The amplitude of the envelope at one frequency, against its mean."""
    envelope = np.abs(samples)
    return (
        2
        * abs(np.mean(envelope * np.exp(2j * np.pi * hertz * np.arange(len(samples)) / rate)))
        / envelope.mean()
    )


def ring_time(samples, rate=RATE):
    """Seconds until a mono signal is last within 20 dB of its loudest 20 ms."""
    size = round(0.02 * rate)
    power = np.square(samples[: len(samples) // size * size]).reshape(-1, size).mean(axis=1)
    return (np.flatnonzero(power > power.max() / 100)[-1] + 1) * size / rate
