import numpy as np
import pygame
import pytest

import ecs_aircraft as air
from ecs_aircraft.kit import Camera


def test_motion_is_even_at_a_frame_rate_that_is_not_the_tick_rate(player):
    app, eyes = player.app, []
    app.fly(app.missions[2])
    for _ in range(40):
        app.update(1 / 144)
        eyes.append(app.scene.camera.eye[0])
    steps = np.diff(eyes[10:])
    assert steps.max() < 1.1 * steps.min()


def test_a_backdrop_that_is_slid_along_matches_one_painted_afresh(player):
    backdrop, camera = player.app.scene.backdrop, Camera(player.app.world.sim)

    def picture(x, hurry):
        screen = pygame.Surface(camera.size)
        camera.follow(air.Pose((x, 2350)))
        backdrop.draw(screen, camera, 0.0, hurry)
        return pygame.surfarray.array3d(screen)[10:-10].astype(int)

    later = 1430 + 5 / camera.scale
    before, slid, painted = picture(1430, False), picture(later, True), picture(later, False)
    assert (slid[:-5] == before[5:]).all()
    assert np.abs(slid - painted).mean() < np.abs(before - painted).mean() / 3
    assert np.array_equal(picture(1500, True), picture(1500, False))


@pytest.mark.usefixtures("full_terrain")
@pytest.mark.soak
def test_the_sea_moves_and_the_land_does_not(player):
    backdrop, camera = player.app.scene.backdrop, Camera(player.app.world.sim)
    island = player.app.world.chart.land[0]
    camera.follow(air.Pose(min(island.outline, key=lambda point: point.x)))
    pictures = []
    for time in (0.0, 1.0):
        screen = pygame.Surface(camera.size)
        backdrop.draw(screen, camera, time, hurry=False)
        pictures.append(pygame.surfarray.array3d(screen))
    changed = (pictures[0] != pictures[1]).any(axis=2)[:, 300:420]
    assert changed[:500].mean() > 0.2
    assert not changed[850:].any()
