"""What a frame costs in scenes that real games have, as a ratio to the hand-written loop for 1,000 bodies.

    python benchmarks/scenes.py [word ...]

Words choose the rows whose names contain them. Each scene is also run at ten times its size, to show how its
cost grows. Times are CPU time, with no sound. The exit status is 1 if a row is over its limit.
"""

import gc
import math
import random
import statistics
import sys
import time

import esper
import numpy as np
import pymunk
from fleet import DT, Baseline, Fleet, Town

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


def cost(frame, frames=30, warm=10):
    gc.collect()  # what the last scene left
    spent = []
    for _ in range(warm + frames):
        began = time.thread_time()
        frame()
        spent.append(time.thread_time() - began)
    return statistics.fmean(spent[warm:])


def world(**options):
    return AirWorld(audio=air.Silent(), **options)


def crates(count):
    with world(space=pymunk.Space()) as game:
        game.space.gravity = 0, -10
        game.space.add(floor := pymunk.Segment(game.space.static_body, (-5, 0), (count, 0), 0.1))
        floor.friction = 0.8
        for k in range(count):
            body = pymunk.Body(10, pymunk.moment_for_box(10, (1, 1)))
            body.position, box = (k // 5, 0.59 + k % 5 * 0.99), pymunk.Poly.create_box(body, (1, 1))
            box.friction = 0.8
            game.space.add(body, box)
            esper.create_entity(air.RigidBody(body))
        return cost(game.run, frames=20, warm=40)


def heap(count):
    with world() as game:
        for _ in range(count):
            game.sim.spawn(air.presets.TRAINER, (0, 0))
        return cost(game.run, frames=10, warm=0)


def bullets(count):
    """They live for two seconds, and come from one gun for each hundred."""
    rng, live = random.Random(1), []

    def frame():
        for _ in range(count // 120):
            body = pymunk.Body(0.02, 1)
            body.position = 0, 2 * rng.randrange(count // 100)
            body.velocity = pymunk.Vec2d(300, 0).rotated(rng.uniform(-0.02, 0.02))
            pymunk.Circle(body, 0.05).filter = pymunk.ShapeFilter(group=1)
            live.append(esper.create_entity(air.RigidBody(body), air.Altitude(100, thickness=0.1)))
        while len(live) > count:
            esper.delete_entity(live.pop(0))
        game.run()

    with world() as game:
        return cost(frame, frames=15, warm=125)


def new_body_beside_walls(count):
    def frame():
        body = pymunk.Body(1, 1)
        body.position = 0, -500 - 300 * game.sim.time
        game.space.add(body, pymunk.Circle(body, 1))
        game.run()

    with world() as game:
        walls = [
            pymunk.Segment(game.space.static_body, (2 * k, 100), (2 * k + 2, 100), 0.1) for k in range(count)
        ]
        random.Random(1).shuffle(walls)  # pymunk's tree is slow to build from a sorted list
        game.space.add(*walls)
        game.sim.spawn(air.presets.TRAINER, (0, 0), height=100, speed=45, running=True)
        return cost(frame, frames=60)


def pickups(count):
    with world() as game:
        zones = [game.zone(at=(50 * k, 500), radius=20) for k in range(count)]
        game.sim.spawn(air.presets.TRAINER, (0, 0), height=100, speed=45, running=True)
        return cost(lambda: (esper.delete_entity(zones.pop()), game.run()))


def with_fleet(scene, frame, **options):
    try:
        return cost(frame, **options)
    finally:
        scene.close()


def gunfire(aircraft, rounds_a_second):
    scene, owed = Fleet(aircraft, air.Silent()), 0.0

    def frame():
        nonlocal owed
        owed += rounds_a_second * DT
        for gunner in scene.rng.choices(scene.planes, k=int(owed)):
            body = esper.component_for_entity(gunner, air.RigidBody).body
            height = esper.component_for_entity(gunner, air.Altitude).height + 1
            velocity = body.rotation_vector * 800
            esper.create_entity(
                air.Projectile(body.position, velocity, height, scene.rng.uniform(-20, 20), gunner)
            )
        owed %= 1
        scene.frame()

    return with_fleet(scene, frame, warm=125)


def over_terrain(aircraft):
    scene = Fleet(aircraft, air.Silent())
    x, y = np.meshgrid(*[np.linspace(0, 30, 2048)] * 2)
    hills = 150 * np.maximum(np.sin(x) * np.cos(y), 0) ** 4  # the lowest aircraft do fly into them
    esper.create_entity(air.Terrain(hills, origin=(-900, -900), spacing=(scene.width + 1800) / 2047))
    return with_fleet(scene, scene.frame, frames=120)


def ray_in_town():
    """Seconds for a ray of 500 m at street level."""
    scene = Town(1000, air.Silent())
    scene.frame()

    def ray():
        x, y, angle = (
            scene.rng.uniform(0, scene.width),
            scene.rng.uniform(0, scene.width),
            scene.rng.uniform(0, 7),
        )
        scene.sim.raycast((x, y, 30), (x + 500 * math.cos(angle), y + 500 * math.sin(angle), 1))

    return with_fleet(scene, ray, frames=2000)


# Each with its limit. It is given a size of 1 or 10.
SCENES = {
    "100 stacked crates at rest": (0.15, lambda size: crates(100 * size)),
    "1,000 stacked crates at rest": (1, lambda size: crates(1000 * size)),
    # Ten times the contacts, which go with the square of the number of aircraft.
    "20 aircraft spawned on one point, first ten frames": (6, lambda size: heap(round(20 * math.sqrt(size)))),
    "600 RigidBody bullets that filter one another out": (1.2, lambda size: bullets(600 * size)),
    "A new body each frame, beside 50,000 wall segments": (
        0.5,
        lambda size: new_body_beside_walls(50_000 * size),
    ),
    "One of 1,000 zones deleted each frame": (0.3, lambda size: pickups(1000 * size)),
    "100 aircraft and 600 projectiles": (0.5, lambda size: gunfire(100 * size, 300 * size)),
    "1,000 aircraft and 5,000 projectiles": (2, lambda size: gunfire(1000 * size, 2500 * size)),
    "1,000 aircraft over a 2048 x 2048 terrain": (0.6, lambda size: over_terrain(1000 * size)),
}


def main(words, sizes=(1, 10)):
    baseline, missed = Baseline(1000), False
    print(f"{'Scene':54}{'ms':>7}{'ratio':>7}{'limit':>7}{'growth':>8}")
    for name, (limit, scene) in SCENES.items():
        if any(word in name for word in words):
            unit, (small, *large) = cost(baseline.frame), map(scene, sizes)
            missed |= small / unit > limit
            growth = f"{large[0] / small:8.1f}" if large else ""
            print(f"{name:54}{small * 1000:7.2f}{small / unit:7.2f}{limit:7}{growth}", flush=True)
    if any(word in "A ray" for word in words):
        print(f"A ray of 500 m in a town of 2,000 buildings: {ray_in_town() * 1e6:.0f} µs (limit 100)")
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or [""]))
