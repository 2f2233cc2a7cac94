import math

import numpy as np
import pygame
import pytest
from ecs_aircraft_demo.view.camera import Camera
from pymunk import Vec2d

HERE = Vec2d(100, 100)


def settled(height=0.0, velocity=(0, 0)):
    camera = Camera()
    camera.follow(HERE, height, Vec2d(*velocity), math.inf)
    return camera


def test_the_camera_draws_back_with_speed_and_with_height():
    assert settled().scale > settled(velocity=(50, 0)).scale > settled(100, (50, 0)).scale


def test_no_height_shows_the_whole_map_at_once():
    assert settled(10_000, (60, 0)).scale > 0.8


def test_the_camera_leads_the_aircraft():
    assert settled(50).point(HERE, 50) == pytest.approx((640, 360))
    assert settled(50, (50, 0)).point(HERE, 50).x < 450
    assert settled(50, (0, -50)).point(HERE, 50).y > 450


def test_the_punch_scales_with_the_impact_dies_away_and_can_be_turned_off():
    gentle, hard = settled(), settled()
    gentle.punch(Vec2d(1, 0), 5)
    hard.punch(Vec2d(0, 0), 20)
    assert abs(hard.shake) == pytest.approx(4 * abs(gentle.shake))
    assert abs(gentle.shake) > 1
    gentle.shakes = False
    assert abs(gentle.shake) == 0
    hard.follow(HERE, 0, Vec2d(0, 0), 1.0)
    assert abs(hard.shake) < 0.1


def test_motion_is_even_at_a_frame_rate_that_is_not_the_tick_rate(player):
    app, eyes = player.app, []
    app.fly(app.missions[2])
    for _ in range(40):
        app.update(1 / 144)
        eyes.append(app.scene.camera.eye[0])
    steps = np.diff(eyes[10:])
    assert steps.max() < 1.1 * steps.min()


def test_a_backdrop_that_is_slid_along_matches_one_painted_afresh(player):
    backdrop, camera = player.app.scene.backdrop, Camera()

    def picture(x, hurry):
        screen = pygame.Surface(camera.size)
        camera.follow(Vec2d(x, 2350), 0, Vec2d(0, 0), math.inf)
        backdrop.draw(screen, camera, 0.0, hurry)
        return pygame.surfarray.array3d(screen)[10:-10].astype(int)

    later = 1430 + 5 / settled().scale
    before, slid, painted = picture(1430, False), picture(later, True), picture(later, False)
    assert (slid[:-5] == before[5:]).all()
    assert np.abs(slid - painted).mean() < np.abs(before - painted).mean() / 3
    assert np.array_equal(picture(1500, True), picture(1500, False))


@pytest.mark.usefixtures("full_terrain")
@pytest.mark.soak
def test_the_sea_moves_and_the_land_does_not(player):
    backdrop, camera = player.app.scene.backdrop, Camera()
    island = player.app.world.chart.land[0]
    camera.follow(min(island.outline, key=lambda point: point.x), 0, Vec2d(0, 0), math.inf)
    pictures = []
    for time in (0.0, 1.0):
        screen = pygame.Surface(camera.size)
        backdrop.draw(screen, camera, time, hurry=False)
        pictures.append(pygame.surfarray.array3d(screen))
    changed = (pictures[0] != pictures[1]).any(axis=2)[:, 300:420]
    assert changed[:500].mean() > 0.2
    assert not changed[850:].any()
