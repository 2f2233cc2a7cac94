"""The aircraft, the ships and the sea. Lengths are in metres, and y runs down the screen."""

import esper
import numpy as np
import pymunk

import ecs_aircraft as air
from ecs_aircraft import combat, kit

AIRFRAMES = {  # Ours is the faster and the nimbler, since there are more of theirs.
    "blue": air.design_airframe(mass=2500, top_speed=75, stall_speed=24, climb_rate=20, turn_rate=0.9),
    "red": air.design_airframe(mass=2500, top_speed=62, stall_speed=24, climb_rate=12, turn_rate=0.55),
}
PAINT = {"blue": (70, 120, 215), "red": (205, 70, 55)}
BOMBS = 3


def add(entity, *components):
    for component in components:
        esper.add_component(entity, component)
    return entity


def sea(islands):
    """Water all round, with an island at each `(x, y)`."""
    water = air.BoundaryZone([pymunk.Poly.create_box(None, (60_000, 60_000))], air.ZoneType.WATER)
    esper.create_entity(water, air.Surface.water())
    y, x = np.mgrid[-2000:2001:25, -1000:5001:25]
    hills = sum(70 * np.exp(-((x - east) ** 2 + (y - south) ** 2) / 230**2) for east, south in islands)
    coves = 1 + 0.3 * np.sin(x / 70) * np.cos(y / 95)
    esper.create_entity(air.Terrain(np.maximum(hills * coves - 18, 0), origin=(-1000, -2000), spacing=25))


def ship(position, angle, length, width, height, color):
    """A hull that steams straight ahead."""
    body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    body.position, body.angle, body.velocity = position, angle, pymunk.Vec2d.from_polar(7, angle)
    side = [(-0.5, 0.36), (-0.4, 0.5), (0.25, 0.5), (0.42, 0.3), (0.5, 0.04)]
    hull = pymunk.Poly(body, [(x * length, y * width * sign) for x, y in side for sign in (1, -1)])
    return esper.create_entity(
        air.RigidBody(body, {hull: "deck"}), air.Obstacle(height), kit.Appearance(color)
    )


def carrier():
    deck = ship((0, 0), 0, 330, 64, 16, (96, 104, 116))
    return add(deck, air.Runway((-160, 0), (130, 0), width=40, wire=150), kit.Marker("white", "HOME", 0))


def warship(position, length, health, guns):
    hull = add(ship(position, 1.2, length, length / 5, 8, (150, 128, 120)), combat.Team("red"), health)
    for gun, place in zip(guns, np.linspace(0.3, -0.33, len(guns)), strict=True):
        esper.create_entity(gun, air.Mount(hull, (place * length, 0)))
    return hull


def fighter(sim, team, position, angle=0.0, **pose):
    plane = sim.spawn(air.Preset(AIRFRAMES[team]), position, angle, running=True, **pose)
    if team == "blue":
        esper.create_entity(
            combat.Gun.bombs(ammo=BOMBS, rate=4, warhead=combat.Warhead(500, 45)), air.Mount(plane)
        )
    health, gun = combat.Health(250 if team == "blue" else 60), combat.Gun(spread=0.02, range=350)
    return add(plane, combat.Team(team), kit.Appearance(PAINT[team]), health, gun)


def bomb_rack(plane):
    return next(gun for _, (gun, on) in esper.get_components(combat.Gun, air.Mount) if on.aircraft == plane)


def draw_wakes(screen, camera):
    """They are long, so that a pilot can line up on the carrier's."""
    for _, (rigid, _) in esper.get_components(air.RigidBody, air.Obstacle):
        [hull] = rigid.body.shapes
        size = 2 * max(x for x, _ in hull.get_vertices())
        if camera.sees_near(rigid.body.position, 3 * size):
            for tail, half in (3, 0.03), (1.0, 0.12), (0.7, 0.17):
                wake = [(0.53, 0), (0.3, 0.12), (-tail, half), (-0.6 * tail, 0), (-tail, -half), (0.3, -0.12)]
                corners = [camera.to_screen(rigid.body.local_to_world((x * size, y * size))) for x, y in wake]
                kit.paint.glaze(screen, (235, 248, 255, 34), corners)
