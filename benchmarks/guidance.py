"""Flies the demo's missions with a player who does only what the screen says, and measures how empty they look.

    python benchmarks/guidance.py [--runs 20] [--seed 0]

First autoplay flies each mission, and once a second the view is sampled at 144 points. It is open sea if nine tenths of
them are water. Then each run gives the test player of tests/demo/newcomer.py a random mission, delay, rhythm of
tapping and wind, and in some a bad start to the landing. Exits with 1 if any flight is lost.

Open sea is from 0% of `valley` to 33% of `soaring`.
"""

import argparse
import math
import os
import random
import sys
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
sys.path.append(str(Path(__file__).parent.parent / "tests" / "demo"))

import numpy as np
from conftest import Islands
from ecs_aircraft_demo.game import KEYS
from ecs_aircraft_demo.game.autoplay import Autoplay
from ecs_aircraft_demo.game.chart import ISLANDS
from newcomer import begin_landing, play

import ecs_aircraft as air
from ecs_aircraft import kit

PIXELS = [(x, y) for x in range(40, 1280, 80) for y in range(40, 720, 80)]


def sea_share(islands, camera, key):
    flight = islands.fly(key)
    flight.hand_over(Autoplay(flight))
    camera.target, views = flight.aircraft.entity, []
    while not flight.outcome and len(views) < 300:
        islands.run(1)
        camera.update(1)
        views.append(np.mean([islands.chart.is_water(camera.to_world(pixel)) for pixel in PIXELS]) >= 0.9)
    print(f"{key:12}{len(views):4} s, {np.mean(views):4.0%} open sea, won: {flight.won}", flush=True)
    flight.close()
    return flight.won


def random_flight(islands, dice):
    key, start = dice.choice(KEYS), {}
    if key in ("circuit", "engine-out") and dice.random() < 0.7:
        start = {
            "along": dice.randint(-900, 500),
            "across": dice.randint(-250, 250),
            "height": dice.randint(50, 90),
        }
        start |= {
            "speed": dice.randint(38, 60),
            "throttle": dice.randint(0, 10) / 10,
            "angle": dice.randint(-3, 3),
        }
    flight = begin_landing(islands, key, **start) if start else islands.fly(key)
    speed, bearing = dice.uniform(0, 7), dice.uniform(0, math.tau)
    islands.world.wind.velocity = wind = round(speed * math.cos(bearing)), round(speed * math.sin(bearing))
    tap = dice.randint(8, 20) / 100
    habits = {"delay": dice.randint(15, 60) / 100, "tap": tap, "pause": round(tap * dice.uniform(2, 3.5), 2)}
    play(islands, **habits)
    ending = flight.outcome.detail if flight.outcome else "never finished"
    faults = round((flight.seconds - flight.flown) / 6)
    print(
        f"{'won ' if flight.won else 'LOST'} {key} {wind} {habits} {start}: {ending}, {faults} faults",
        flush=True,
    )
    flight.close()
    return flight.won


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-autoplay", action="store_true")
    options = parser.parse_args()
    islands = Islands(ISLANDS, air.Silent(), traffic=False)
    camera = kit.Camera(islands.world.sim)
    wins = [] if options.no_autoplay else [sea_share(islands, camera, key) for key in KEYS]
    wins += [random_flight(islands, random.Random(options.seed + run)) for run in range(options.runs)]
    print(f"{sum(wins)} of {len(wins)} flights won")
    return int(not all(wins))


if __name__ == "__main__":
    sys.exit(main())
