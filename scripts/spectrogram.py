"""Draws docs/images/spectrogram.png: a trainer's whole flight, from its start to a crash.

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
WINDOW, HOP = 3072, 1024


def record():
    """The samples, their rate, and what happened when."""
    with AirWorld() as world:
        sim, moments = world.sim, {}
        esper.create_entity(listener := air.Listener())
        plane = sim.spawn(air.presets.TRAINER, (0, 0))
        controls, altitude, wing = esper.try_components(plane, air.Controls, air.Altitude, air.FixedWing)
        body, [engine] = world.body(plane), sim.engines(plane)

        def fly(until, moment=None, follow=True, steer=lambda: None):
            """Run until a condition holds, with the listener 20 m to one side unless it stays put."""
            while not until():
                if sim.time > 90:
                    raise RuntimeError(f"The flight never got to {moment or 'its end'}")
                if follow:
                    listener.position, listener.height = (body.position.x, 20), altitude.height
                listener.velocity = body.velocity if follow else (0, 0)
                steer()
                world.run(frames=1)
            if moment:
                moments[moment] = sim.time

        def flare():
            """Hold it off the ground, pulling harder as it slows."""
            controls.pitch = float(np.clip(controls.pitch - 0.004 * (altitude.climb_rate + 0.2), 0, 1))

        def wait(seconds):
            end = sim.time + seconds
            fly(lambda: sim.time >= end)

        moments["start"], engine.state = 0.0, air.EngineState.STARTING
        wait(4.5)
        moments["full throttle"], controls.throttle = sim.time, 1
        fly(lambda: wing.airspeed > 27)
        controls.pitch = 0.4
        fly(lambda: not altitude.grounded, "take-off")
        fly(lambda: altitude.height > 3)
        controls.pitch = 0
        fly(lambda: wing.airspeed > 33)

        post = body.position.x + 110
        listener.position, listener.height = (post, 20), 2
        fly(lambda: body.position.x > post, "fly-by", follow=False)
        fly(lambda: body.position.x > post + 110, follow=False)

        moments["idle"], controls.throttle = sim.time, 0
        fly(lambda: world.audio.played[-1].clip is air.clips.STALL_HORN, "stall horn", steer=flare)
        fly(lambda: altitude.grounded, "touch-down", steer=flare)
        controls.pitch = 0
        wait(2.5)
        moments["brakes"], controls.brake = sim.time, 1
        world.wall(x=body.position.x + 50)
        fly(lambda: sim.is_wreck(plane), "crash")
        wait(3)
        return world.audio.samples(), world.audio.rate, moments


def main():
    samples, rate, moments = record()
    windows = np.lib.stride_tricks.sliding_window_view(samples.mean(axis=1), WINDOW)[::HOP]
    level = 20 * np.log10(np.abs(np.fft.rfft(windows * np.hanning(WINDOW), 2 * WINDOW)) * 4 / WINDOW + 1e-9)
    times, hertz = (np.arange(len(windows)) * HOP + WINDOW / 2) / rate, np.fft.rfftfreq(2 * WINDOW, 1 / rate)
    shown = (hertz > 30) & (hertz < 10_000)

    figure, (spectrum, wave) = plt.subplots(
        2, sharex=True, figsize=(12, 5), height_ratios=[4, 1], layout="constrained"
    )
    mesh = spectrum.pcolormesh(times, hertz[shown], level.T[shown], vmin=-88, vmax=-28, cmap="magma")
    figure.colorbar(mesh, label="dB of full scale", pad=0.01)
    spectrum.set(yscale="log", ylabel="Hz", xlim=(0, times[-1]))
    spectrum.yaxis.set_major_formatter("{x:,.0f}")
    spectrum.secondary_xaxis("top").set_xticks(
        list(moments.values()), list(moments), fontsize=9, rotation=30, ha="left"
    )
    for ear, name in ((1, "right"), (0, "left")):
        wave.plot(np.arange(len(samples)) / rate, samples[:, ear], linewidth=0.4, alpha=0.7, label=name)
    wave.set(xlabel="Seconds")
    legend = wave.legend(loc="center left", bbox_to_anchor=(1, 0.5), fontsize=8, frameon=False)
    for line in legend.get_lines():
        line.set_linewidth(3)
    figure.savefig(PICTURE, dpi=100)
    Image.open(PICTURE).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
