"""The demo's CPU time for a frame at 1280×720, and its time to the title screen.

    python benchmarks/demo_frame.py [--every 1] [circuit rescue ...]

Autoplay flies each mission at 60 frames a second. A frame is input, simulation, sound mixing and drawing,
without the window system's copy to the screen. Exits with 1 if a limit is exceeded.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import numpy as np
import pygame
from ecs_aircraft_demo.app import App
from ecs_aircraft_demo.game import KEYS
from ecs_aircraft_demo.game.chart import ISLANDS
from ecs_aircraft_demo.saves import Save

import ecs_aircraft as air

FRAME_LIMIT_MS, TITLE_LIMIT_SECONDS = 8.0, 2.0
TITLE_FRAMES = 20
# Windows counts CPU time in steps of 16 ms, which is longer than a frame.
clock = time.perf_counter if sys.platform == "win32" else time.process_time


def seconds_to_title():
    """From starting Python until it has drawn one frame and exited."""
    with tempfile.TemporaryDirectory() as home:
        began = time.perf_counter()
        command = [sys.executable, "-m", "ecs_aircraft_demo", "--seconds", "0.001"]
        folders = dict.fromkeys(("HOME", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), home)
        subprocess.run(command, check=True, env=os.environ | folders)
        return time.perf_counter() - began


def frames_of(app, recorder, mission, every):
    """Milliseconds of updating and of drawing, for each frame that is drawn."""
    app.fly(mission)
    while app.flight.mission is mission and not app.flight.outcome:
        for _ in range((every - 1) * 4):
            app.update(0.25)
        recorder.clear()
        for _ in range(60):
            began = clock()
            app.update(1 / 60)
            updated = clock()
            app.draw()
            yield 1000 * (updated - began), 1000 * (clock() - updated)


def report(name, frames):
    update, draw = np.mean(frames, axis=0)
    median, high, worst = np.percentile(np.sum(frames, axis=1), [50, 95, 100])
    print(f"{name:12}{len(frames):8}{update:8.1f}{draw:8.1f}{median:8.1f}{high:8.1f}{worst:8.1f}")
    return high


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("missions", nargs="*", default=KEYS, help=", ".join(KEYS))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="draw and time one second in N")
    options = parser.parse_args()
    if options.every < 1 or set(options.missions) - set(KEYS):
        parser.error(f"the missions are {', '.join(KEYS)}, and --every is 1 or more")

    title = min(seconds_to_title() for _ in range(3))
    print(f"title after {title:.2f} s (best of 3)")
    pygame.init()
    recorder = air.Recorder()
    app = App(ISLANDS, Save(None), recorder, autoplay=True)
    # The first frames put the level into the space and synthesise the clips. A player spends them at the title.
    for _ in range(TITLE_FRAMES):
        app.frame(1 / 60)
    print(f"{'ms of CPU':12}{'frames':>8}{'update':>8}{'draw':>8}{'median':>8}{'95%':>8}{'worst':>8}")
    missions, everything = {mission.key: mission for mission in app.missions}, []
    for key in options.missions:
        frames = list(frames_of(app, recorder, missions[key], options.every))
        report(key, frames)
        everything += frames
    high = report("all", everything)
    app.close()
    return int(high > FRAME_LIMIT_MS or title > TITLE_LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
