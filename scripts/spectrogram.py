"""Draws docs/images/spectrogram.png: a trainer starts, flies past the listener and hits a wall.

python scripts/spectrogram.py
"""

from pathlib import Path

import esper
import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "spectrogram.png"
WINDOW, HOP = 3072, 256


def record():
    """The samples, their rate, and what happened when."""
    with AirWorld() as world:
        sim, moments = world.sim, {"starter": 0.0}
        esper.create_entity(air.Listener((0, 20)))
        plane = sim.spawn(air.presets.TRAINER, (0, 0))
        controls = esper.component_for_entity(plane, air.Controls)
        sim.on(air.EngineStateChanged, lambda change: moments.update({"engine catches": sim.time}))
        sim.on(air.Crashed, lambda crash: moments.update(crash=sim.time))
        sim.engines(plane)[0].state = air.EngineState.STARTING
        world.run(seconds=3.6)

        moments["full throttle"], controls.throttle, controls.brake = sim.time, 1, 1
        world.run(seconds=2.4)
        moments["moved 130 m off, at 60 m/s"] = sim.time
        sim.repose(plane, (-130, 0), height=10, speed=60)
        world.wall(x=50)
        while world.body(plane).position.x < 0:
            world.run(frames=1)
        moments["fly-by"] = sim.time
        world.run(seconds=2.4)
        return world.audio.samples(), world.audio.rate, moments


def main():
    samples, rate, moments = record()
    windows = np.lib.stride_tricks.sliding_window_view(samples.mean(axis=1), WINDOW)[::HOP]
    level = 20 * np.log10(np.abs(np.fft.rfft(windows * np.hanning(WINDOW), 2 * WINDOW)) * 4 / WINDOW + 1e-9)
    times, hertz = (np.arange(len(windows)) * HOP + WINDOW / 2) / rate, np.fft.rfftfreq(2 * WINDOW, 1 / rate)
    shown = (hertz > 30) & (hertz < 10_000)

    figure, (spectrum, wave) = plt.subplots(
        2, sharex=True, figsize=(10, 5), height_ratios=[4, 1], layout="constrained"
    )
    mesh = spectrum.pcolormesh(times, hertz[shown], level.T[shown], vmin=-88, vmax=-28, cmap="magma")
    figure.colorbar(mesh, label="dB of full scale", pad=0.01)
    spectrum.set(yscale="log", ylabel="Hz", xlim=(0, times[-1]))
    spectrum.yaxis.set_major_formatter("{x:,.0f}")
    spectrum.secondary_xaxis("top").set_xticks(list(moments.values()), list(moments), fontsize=9)
    for ear, name in ((1, "right"), (0, "left")):
        wave.plot(np.arange(len(samples)) / rate, samples[:, ear], linewidth=0.4, alpha=0.7, label=name)
    wave.set(xlabel="Seconds")
    for line in wave.legend(loc="upper right", fontsize=8, frameon=False).get_lines():
        line.set_linewidth(3)
    figure.savefig(PICTURE, dpi=100)
    Image.open(PICTURE).convert("RGB").quantize(128).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
