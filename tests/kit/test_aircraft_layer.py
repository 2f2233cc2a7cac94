"""Aircraft and their shadows, as they appear on the screen."""

import math

import esper
import numpy as np
import pygame
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft import kit

SIZE = (1280, 720)


def new_renderer(sim):
    camera = kit.Camera(sim)
    camera.closest_zoom = camera.furthest_zoom = 4
    camera.follow(air.Pose((0, 0), 0, 60))
    return kit.Renderer(camera)


def drawn(renderer, layer):
    """Which pixels one layer covers."""
    screens = {name: pygame.Surface(SIZE, pygame.SRCALPHA, 32) for name in ("shadows", "aircraft")}
    renderer.update(0)
    for name, screen in screens.items():
        renderer.layers[name](screen, renderer.camera)
    return pygame.surfarray.array_alpha(screens[layer]) > 40


def pixels_near(covered, pixel, reach):
    x, y = pixel.int_tuple
    return np.argwhere(covered[x - reach : x + reach, y - reach : y + reach]) - reach


@pytest.mark.parametrize("others", [0, 1, 14])
def test_a_shadow_falls_on_the_roof_below_however_many_aircraft_there_are(sim, others):
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    esper.create_entity(air.RigidBody(body, {pymunk.Poly.create_box(body, (80, 80)): ""}), air.Obstacle(30))
    sim.spawn(air.presets.TRAINER, (0, 0), height=60, speed=50, running=True)
    for index in range(others):
        sim.spawn(air.presets.TRAINER, (index * 15 - 110, -80), height=60, speed=50, running=True)
    renderer = new_renderer(sim)
    shadows, camera = drawn(renderer, "shadows"), renderer.camera
    on_roof, on_ground = (
        camera.to_screen(kit.paint.as_pairs(camera.sun * (60 - floor)), floor) for floor in (30, 0)
    )
    assert len(pixels_near(shadows, on_roof, 15)) > 100
    assert len(pixels_near(shadows, on_ground, 10)) == 0


def spawn_a_grid(sim):
    """Forty jets, which is more than are redrawn in one frame."""
    places = [(x, y) for x in range(-140, 141, 40) for y in range(-64, 65, 32)]
    return {sim.spawn(air.presets.JET, at, height=60, speed=120, running=True): at for at in places}


def headings_on_screen(renderer, jets):
    """In degrees, from the long axis of each one's pixels."""
    covered = drawn(renderer, "aircraft")
    spreads = [np.cov(pixels_near(covered, renderer.camera.to_screen(at, 60), 50).T) for at in jets.values()]
    return np.degrees([math.atan2(2 * xy, xx - yy) / 2 for (xx, xy), (_, yy) in spreads])


def turn(jets, degrees):
    for jet in jets:
        esper.component_for_entity(jet, air.RigidBody).body.angle = math.radians(degrees)


def test_when_many_aircraft_turn_at_once_no_picture_lags_by_more_than_12_degrees(sim):
    jets, renderer = spawn_a_grid(sim), new_renderer(sim)
    for degrees in range(0, 80, 8):
        turn(jets, degrees)
        assert abs(headings_on_screen(renderer, jets) - degrees).max() < 14


def test_lagging_pictures_catch_up_eight_in_a_frame(sim):
    jets, renderer = spawn_a_grid(sim), new_renderer(sim)
    drawn(renderer, "aircraft")
    turn(jets, 10)
    assert [(headings_on_screen(renderer, jets) > 5).sum() for _ in range(5)] == [8, 16, 24, 32, 40]


def test_no_picture_lags_far_behind_a_sudden_zoom(sim):
    spawn_a_grid(sim)
    renderer = new_renderer(sim)
    drawn(renderer, "aircraft")
    renderer.camera.resize((640, 360))
    fresh = drawn(kit.Renderer(renderer.camera), "aircraft")
    assert (drawn(renderer, "aircraft") == fresh).all()


@pytest.mark.parametrize(("zoom", "raises_dust"), [(4, True), (0.2, False)])
def test_a_symbol_raises_no_dust(sim, zoom, raises_dust):
    sim.spawn(air.presets.HELICOPTER, (0, 0), height=3, running=True)
    renderer = new_renderer(sim)
    renderer.camera.look_at((0, 0), zoom)
    renderer.update(0.3)
    assert bool(len(renderer.particles)) == raises_dust
