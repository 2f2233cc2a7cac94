"""The kit's CPU time for a frame at 1280×720, with 50 aircraft and 300 projectiles in view.

    python benchmarks/kit_frame.py [--seconds 15] [--turns] [--speakers] [--fight] [--airfield] [--picture FILE]

All five presets fly on autopilot over hills, a lake and buildings, and the camera follows one of them. A frame is
input, a tick at 60 Hz, sound mixing, drawing and instruments, without the window system's copy to the screen.
Sound is mixed to a `Recorder`. With --speakers it goes to pygame.mixer on SDL's dummy device, at 60 frames a second.
Exits with 1 if the whole frame's 95th percentile is over the limit of 10 ms, or if fewer were in view. A camera that
turns puts the formation's length up the screen, so its ends are out of view, and only the time counts. So it is with
--fight, in which they chase the camera's aircraft at many heights, and the projectiles are theirs and can hit.

--airfield measures the starter of that name instead: its map view with forty flights under way, at 30 ticks a
second and a `time_scale` of 8. Its limit is 60 frames a second, on average. Its pilots act five times a second; with
--every-tick they act in every tick, as they do by default.

Much of a frame is spent waiting for memory, so on a shared host the figures move by a tenth from minute to minute.
"""

import argparse
import math
import os
import random
import runpy
import sys
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import esper
import numpy as np
import pygame
import pymunk
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

AIRCRAFT, PROJECTILES, LIMIT_MS, WARM_UP = 50, 300, 10.0, 60
KINDS = ("HELICOPTER", "TRAINER", "TWIN", "JET", "TURBINE_HELICOPTER")
SPEED, SPARES = 56, 20
# Windows counts CPU time in steps of 16 ms, which is longer than a frame.
clock = time.perf_counter if sys.platform == "win32" else time.process_time


def build(sim):
    """A formation that flies east, over scenery."""
    y, x = np.mgrid[-60:61, -60:241] * 10.0
    hills = 30 * np.sin(x / 130) * np.cos(y / 110)
    esper.create_entity(air.Terrain(hills.clip(0), origin=(-600, -600), spacing=10))
    lakes = [pymunk.Circle(sim.space.static_body, 90, (x, 0)) for x in (-200, 610, 1430)]
    esper.create_entity(air.BoundaryZone(lakes, air.ZoneType.WATER))
    for index in range(40):
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        body.position = index * 50 - 400, 130 * (-1) ** index
        esper.create_entity(
            air.RigidBody(body, {pymunk.Poly.create_box(body, (20, 14)): ""}), air.Obstacle(42)
        )
    places = sorted((Vec2d(i % 10 * 42 - 189, i // 10 * 44 - 88) for i in range(AIRCRAFT)), key=abs)
    fleet = []
    for index, place in enumerate(places):
        preset = getattr(air.presets, KINDS[index % len(KINDS)])
        fleet.append(sim.spawn(preset, place, height=90, speed=SPEED, running=True))
        esper.add_component(fleet[-1], air.Autopilot(height=90, speed=SPEED, heading=0))
    return fleet


def start_a_chase(fleet, dice):
    for index, entity in enumerate(fleet):
        pilot, altitude = (esper.component_for_entity(entity, each) for each in (air.Autopilot, air.Altitude))
        pilot.height = altitude.height = 60 + 4 * index
        if index:
            pilot.follow, pilot.offset = fleet[0], (dice.uniform(-150, 150), dice.uniform(-70, 70))


def missing_projectiles(sim):
    """About seven in each frame. A few spares make up for those that expire in the coming tick."""
    return PROJECTILES + SPARES - len(sim.table(air.Projectile))


def fire_from(sim, fleet, dice):
    for owner in dice.choices(fleet, k=missing_projectiles(sim)):
        body = esper.component_for_entity(owner, air.RigidBody).body
        height = esper.component_for_entity(owner, air.Altitude).height + 1
        velocity, climb = (
            Vec2d(120, 0).rotated(dice.uniform(0, math.tau)) + body.velocity,
            dice.uniform(-20, 20),
        )
        esper.create_entity(
            air.Projectile(body.position, velocity, height, climb, owner, dice.uniform(0.5, 0.9))
        )


def top_up_projectiles(sim, centre, dice):
    """They fly under the aircraft and hit nothing."""
    for _ in range(missing_projectiles(sim)):
        place = centre + Vec2d(dice.uniform(-130, 130), dice.uniform(-40, 40))
        velocity = Vec2d(90, 0).rotated(dice.uniform(0, math.tau)) + Vec2d(SPEED, 0)
        esper.create_entity(air.Projectile(place, velocity, 80, lifetime=dice.uniform(0.5, 0.9)))


def in_view(game, points, heights):
    pixels, _ = game.camera.project(points, heights)
    return sum(game.camera.shows((pixel.real, pixel.imag)) for pixel in pixels)


def fill_the_airfields(sim, airline):
    """Keep forty flights going, with every clearance."""
    airline.next_flight = math.inf
    if len(sim.table(air.Autopilot)) < 40:
        airline.add_flight(sim.random("flights"))
    for _, pilot in esper.get_component(air.Autopilot):
        if not pilot.cleared_to_land:
            pilot.cleared_to_take_off = pilot.cleared_to_land = True


def measure_airfield(options):
    folder, rows, counts = Path(__file__).parent.parent / "demo/starter/templates/airfield", [], []

    def timed_frames(game):
        sim, airline = game.sim, sys._getframe(1).f_globals["airline"]
        game.menus.clear()
        sim.time_scale = 8
        if options.every_tick:
            sim.get_system(air.AutopilotSystem).run_every = 0
        while sim.time < 300:  # until the first flights are landing
            fill_the_airfields(sim, airline)
            game.update(1 / 15)
        for _ in range(WARM_UP + round(options.seconds * 60)):
            fill_the_airfields(sim, airline)
            sim.mixer.output.clear()
            began = clock()
            game.update(1 / 60)
            updated = clock()
            game.draw()
            yield 1 / 60
            rows.append((1000 * (updated - began), 1000 * (clock() - updated)))
            counts.append((len(sim.table(air.Autopilot)), (~sim.table(air.Altitude)["grounded"]).sum()))
        if options.picture:
            pygame.image.save(game.window.surface(), options.picture)

    sys.path.insert(0, str(folder))
    install = partial(air.install, audio=air.Recorder(), seed=1)
    with patch.object(kit.Game, "frames", timed_frames), patch.object(air, "install", install):
        runpy.run_path(str(folder / "game.py"))
    print("{:.0f} flights on average, {:.0f} of them in the air".format(*np.mean(counts, axis=0)))
    return int(report(rows).mean() > 1000 / 60)


def report(frames):
    """Print the times of (simulation, drawing) for each frame, and return those of the whole frames."""
    print(f"{'ms of CPU':24}{'mean':>8}{'median':>8}{'95%':>8}{'worst':>8}")
    simulation, drawing = np.transpose(frames[WARM_UP:])
    parts = {"simulation and sound": simulation, "kit": drawing, "whole frame": simulation + drawing}
    for name, times in parts.items():
        figures = times.mean(), *np.percentile(times, [50, 95, 100])
        print(f"{name:24}" + "".join(f"{each:8.1f}" for each in figures))
    return simulation + drawing


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--turns", action="store_true", help="with a camera that turns")
    parser.add_argument("--speakers", action="store_true", help="with sound in real time")
    parser.add_argument("--fight", action="store_true", help="with a chase, and projectiles that hit")
    parser.add_argument("--airfield", action="store_true", help="the airfield starter, with forty flights")
    parser.add_argument("--every-tick", action="store_true", help="with --airfield: pilots act in every tick")
    parser.add_argument("--picture", help="save the last frame")
    options = parser.parse_args()
    if options.airfield:
        return measure_airfield(options)

    recorder, dice = air.Recorder(), random.Random(1)
    if options.speakers:
        pygame.mixer.init()
    sim = air.install(audio=air.Speakers() if options.speakers else recorder, seed=1)
    fleet, game = build(sim), kit.Game(sim)
    game.fly(fleet[0])
    game.camera.lead, game.camera.turns = 0, options.turns
    game.camera.closest_zoom = 5.4  # wide enough for the whole formation
    if options.fight:
        start_a_chase(fleet, dice)
    frames, fewest = [], (AIRCRAFT, PROJECTILES)
    for frame in range(WARM_UP + round(options.seconds * 60)):
        recorder.clear()
        due, began = time.perf_counter() + 1 / 60, clock()
        if options.fight:
            fire_from(sim, fleet, dice)
        else:
            top_up_projectiles(sim, game.camera.pose.position, dice)
        esper.process(1 / 60)
        simulated = clock()
        game.input.update(pygame.event.get())
        for part in (game.camera, game.renderer, game.inspector):
            part.update(1 / 60)
        game.draw()
        frames.append((1000 * (simulated - began), 1000 * (clock() - simulated)))
        if frame > WARM_UP and frame % 10 == 0:
            shots = sim.table(air.Projectile)
            seen = in_view(game, sim.bodies(fleet).position, sim.table(air.Altitude, fleet)["height"])
            fewest = np.minimum(fewest, (seen, in_view(game, shots["position"], shots["height"])))
        while options.speakers and time.perf_counter() < due:  # never asleep, as in fleet.py
            pass
    if options.picture:
        pygame.image.save(game.window.surface(), options.picture)
    print(f"at least {fewest[0]} aircraft and {fewest[1]} projectiles in view")
    all_seen = options.turns or options.fight or tuple(fewest) == (AIRCRAFT, PROJECTILES)
    return int(np.percentile(report(frames), 95) > LIMIT_MS or not all_seen)


if __name__ == "__main__":
    sys.exit(main())
