"""Dropouts, clicks and latency on a real-time device: a PulseAudio null sink that this script starts.

    python benchmarks/audio_dropouts.py [--quick] [--seconds 60] [--only busy]

The whole of it takes 12 minutes, and --quick about one.

Needs pygame, and the programs pulseaudio and parec. Our tone, among 32 voices, goes to the left ear and the
game's music to the right. The control plays a plain `pygame.mixer.Sound` in our place: its faults are the
machine's. So are those of a run in which a virtual machine's host has stolen its processors, and of one
beside other work, which starves the sink. Such bursts hit the game's music too.

Target: ours is as clean as its control.
"""

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pygame
import soundfile

from ecs_aircraft.audio import Clip, Mixer, clips

RATE = 44100
SETTLE = 1.0
"""Seconds played before each capture begins."""
LOOPS = {
    "30 fps": {"fps": 30},
    "60 fps": {"fps": 60},
    "144 fps": {"fps": 144},
    "busy": {"fps": 60, "busy": True},
    "100 ms hitches": {"fps": 60, "hitch": 0.1},
}


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def null_sink(folder):
    socket = folder / "socket"
    os.environ.update(PULSE_SERVER=f"unix:{socket}", SDL_AUDIODRIVER="pulseaudio")
    private = dict.fromkeys(["HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PULSE_RUNTIME_PATH"], str(folder))
    command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"]
    command += ["--realtime=no", "--high-priority=no"]  # both would be asked of the system's bus
    command += ["-L", f"module-null-sink sink_name=bench rate={RATE} norewinds=1"]
    command += ["-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"]
    log = folder / "log"
    with log.open("w") as errors, running(command, env=os.environ | private, stderr=errors) as server:
        while not socket.exists():
            if server.poll() is not None:
                raise SystemExit(f"pulseaudio did not start:\n{log.read_text()}")
            time.sleep(0.05)
        yield


def play(frame, seconds, fps, busy=False, hitch=0.0):
    """A game loop. A busy one never sleeps, so it holds the GIL as long as Python lets it."""
    last = began = time.perf_counter()
    count = 0
    while last - began < seconds:
        count += 1
        due = last + 1 / fps + (hitch if count % 45 == 0 else 0)
        if not busy:
            time.sleep(max(due - time.perf_counter(), 0))
        while (now := time.perf_counter()) < due:
            pass
        frame(now - last)
        last = now


def capture(folder, frame, seconds, **loop):
    """What the sink gets while the game loop runs, as `[2, frames]`."""
    command = ["parec", "-d", "bench.monitor", f"--rate={RATE}", "--format=s16le", "--latency-msec=50"]
    with (folder / "capture").open("wb") as file, running(command, stdout=file):
        play(frame, SETTLE + seconds + 0.3, **loop)
    samples = np.fromfile(folder / "capture", "<i2")
    return samples[: len(samples) // 2 * 2].reshape(-1, 2).T[:, round(SETTLE * RATE) :] / 32768


def faults(tone):
    """Dropouts (1 ms of silence) and clicks (a step of 2% of its level) in a tone of about 440 Hz."""
    quiet = np.abs(tone) < 0.003
    runs = np.flatnonzero(np.diff(quiet, prepend=False, append=False)).reshape(-1, 2)
    dropouts = np.count_nonzero(runs[:, 1] - runs[:, 0] >= RATE / 1000)
    # A sine obeys x[n-1] + x[n+1] = 2 cos(w) x[n], so what is left over is not the sine.
    rest = tone[:-2] + tone[2:] - 2 * np.cos(2 * np.pi * 440 / RATE) * tone[1:-1]
    steps = np.flatnonzero(np.abs(rest) > 0.02 * 0.3)
    return dropouts, np.count_nonzero(np.diff(steps, prepend=-RATE) > 0.002 * RATE)


def tone_in(ear, seconds=1.0):
    stereo = np.zeros((round(seconds * RATE), 2))
    stereo[:, ear] = 0.3 * np.sin(2 * np.pi * 440 * np.arange(len(stereo)) / RATE)
    return stereo


def as_sound(stereo):
    return pygame.mixer.Sound(buffer=(stereo * 32767).astype(np.int16))


def with_us(folder, seconds, loop):
    with Mixer() as mixer:
        voice = mixer.play(Clip(tone_in(0), RATE), group="Engine", loop=True)
        for number in range(31):  # the work of a full mix, too faint to hide a fault
            mixer.play(clips.PISTON, group="Wind", loop=True, volume=1e-5, pitch=0.5 + number / 40)

        def frame(dt):
            # It keeps changing, so that the stall buffer is never quite right.
            voice.pitch = 1 + 0.1 * np.sin(time.perf_counter())
            mixer.update(dt)

        return capture(folder, frame, seconds, **loop)


def control(folder, seconds, loop):
    sound = as_sound(tone_in(0))
    sound.play(loops=-1)
    heard = capture(folder, lambda dt: None, seconds, **loop)
    sound.stop()
    return heard


def extra_latency(folder, seconds, fps):
    """Milliseconds by which a beep of ours follows one begun at the same moment by `Sound.play`."""
    ours, theirs, frames = Clip(tone_in(0, 0.05), RATE), as_sound(tone_in(1, 0.05)), iter(range(10**9))
    with Mixer() as mixer:

        def frame(dt):
            if next(frames) % (fps // 3) == 0:
                theirs.play()
                mixer.play(ours, group="Crash")
            mixer.update(dt)

        heard = capture(folder, frame, seconds, fps=fps)
    sounding = (np.flatnonzero(np.abs(ear) > 0.003) for ear in heard)
    left, right = (at[1:][np.diff(at) > 0.15 * RATE] for at in sounding)
    return np.array([left[np.abs(left - onset).argmin()] - onset for onset in right[1:-1]]) / RATE * 1000


def stolen_seconds():
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def cells_of(run, *arguments):
    before = stolen_seconds()
    counts = ["{} / {}".format(*faults(ear)) for ear in run(*arguments)]
    return [*counts, f"{stolen_seconds() - before:.2f} s"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60, help="of each run")
    parser.add_argument("--only", default="", help="run the rows whose name has this in it")
    parser.add_argument("--buffer", type=int, default=512, help="pygame.mixer's, in frames")
    parser.add_argument(
        "--quick", action="store_const", const=4, dest="seconds", help="the same as --seconds 4"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, null_sink(folder := Path(name)):
        pygame.mixer.init(RATE, -16, 2, options.buffer)
        time.sleep(2)  # an idle null sink takes this long to come down to the latency asked of it
        soundfile.write(folder / "music.wav", tone_in(1, 10), RATE)
        pygame.mixer.music.load(folder / "music.wav")
        pygame.mixer.music.play(loops=-1)
        print(f"\nDropouts / clicks in {options.seconds:g} s\n")
        print("| Game loop | Ours | Game's music | Stolen | Control sound | Control music | Stolen |")
        print("|---" * 7 + "|")
        for row, loop in LOOPS.items():
            if options.only in row:
                runs = (cells_of(run, folder, options.seconds, loop) for run in (with_us, control))
                print(f"| {row} | {' | '.join(cell for cells in runs for cell in cells)} |", flush=True)
        pygame.mixer.music.stop()
        if options.only in "latency":
            print("\nLatency beyond Sound.play\n\n| Game loop | Median | Worst |\n|---|---|---|")
            for fps in (30, 60, 144):
                delays = extra_latency(folder, min(max(options.seconds, 3), 20), fps)
                print(f"| {fps} fps | {np.median(delays):.0f} ms | {delays.max():.0f} ms |", flush=True)
        pygame.mixer.quit()


if __name__ == "__main__":
    main()
