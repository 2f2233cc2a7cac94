"""What a snapshot and a restore cost, in frames of the hand-written loop for 1,000 bodies.

    python benchmarks/snapshots.py

Times are CPU time, with no sound. The exit status is 1 if a row is over its limit.
"""

import statistics
import sys
import time
from importlib.resources import files

import esper
import pymunk
from fleet import Baseline
from scenes import cost, world

import ecs_aircraft as air

LIMITS = {"snapshot": 1, "restore": 2}


def islands(game):
    air.load_level(files("ecs_aircraft_demo") / "islands.tmx", game.sim)


def walls(game):
    """Tiles and outlines make few entities with many shapes."""
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    for k in range(5000):
        pymunk.Poly.create_box_bb(body, pymunk.BB(x := k * 37 % 71 * 30, y := k // 71 * 30, x + 9, y + 9))
    esper.create_entity(air.RigidBody(body), air.Obstacle(10))


def measure(aircraft, level):
    """Seconds for a snapshot, a restore, and what a restore adds to the next frame."""
    with world() as game:
        if level:
            level(game)
        for k in range(aircraft):
            place = k % 20 * 100, k // 20 * 100
            plane = game.sim.spawn(air.presets.TRAINER, place, height=200, speed=45, running=True)
            esper.add_component(plane, air.Autopilot(height=200, speed=45))
        frame, taking, restoring, next_frame = cost(game.run, frames=10), [], [], []
        for _ in range(12):
            snapshot = timed(game.sim.snapshot, taking)
            game.run(frames=3)
            timed(lambda snapshot=snapshot: game.sim.restore(snapshot), restoring)
            timed(game.run, next_frame)
        return *map(statistics.median, (taking, restoring)), statistics.median(next_frame) - frame


def timed(call, times):
    began = time.thread_time()
    result = call()
    times.append(time.thread_time() - began)
    return result


def main():
    baseline, failed = Baseline(1000), False
    print(f"{'':34}snapshot  restore  next frame")
    for name, aircraft, level in (
        ("20 aircraft over the demo's map", 20, islands),
        ("200 aircraft over the demo's map", 200, islands),
        ("20 aircraft, no level", 20, None),
        ("20 aircraft and 5,000 wall shapes", 20, walls),
    ):
        seconds, unit = measure(aircraft, level), cost(baseline.frame)
        snapshot, restore, catching_up = (each / unit for each in seconds)
        over = (aircraft, level) == (20, islands) and (
            snapshot > LIMITS["snapshot"] or restore > LIMITS["restore"]
        )
        failed |= over
        print(f"{name:34}{snapshot:8.2f}{restore:9.2f}{catching_up:12.2f}{'  OVER' * over}")
    return failed


if __name__ == "__main__":
    sys.exit(main())
