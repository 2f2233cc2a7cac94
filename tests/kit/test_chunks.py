import esper
import numpy as np
import pygame
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft import kit

SIZE, STEPS = (640, 360), 8


def paint_places(patch):
    """Red is x and green is y, in the space's units, so that each pixel says where it is from."""
    pixels = pygame.surfarray.pixels3d(patch.surface)
    places = patch.low + (np.arange(len(pixels))[:, None] + 0.5) * patch.texel
    pixels[..., 0], pixels[..., 1], pixels[..., 2] = places[:, :1] % 256, places[:, 1] % 256, 255


def new_camera(sim, y_up=False):
    camera = kit.Camera(sim, y_up=y_up)
    camera.resize(SIZE)
    camera.closest_zoom = camera.furthest_zoom = 3
    camera.lead = 0
    return camera


def drawn(picture, camera):
    picture.draw(screen := pygame.Surface(SIZE, 0, 32), camera)
    return pygame.surfarray.array3d(screen)


@pytest.mark.parametrize(("y_up", "angle"), [(False, 0), (True, 0), (False, 2.0), (True, -0.6)])
def test_every_pixel_shows_its_own_place_at_any_zoom(sim, y_up, angle):
    camera, picture, dice = new_camera(sim, y_up), kit.ChunkedPicture(paint_places), np.random.default_rng(1)
    camera.angle = angle
    pixels = np.arange(SIZE[0])[:, None] + 1j * np.arange(SIZE[1]) + 0.5 + 0.5j
    for height in (0, 3, 40, 90, 250, 10):
        camera.follow(air.Pose(dice.uniform(-3000, 3000, 2).tolist(), 0, height))
        origin, right, down = (complex(*camera.to_world(each)) for each in ((0, 0), (1, 0), (0, 1)))
        places = origin + pixels.real * (right - origin) + pixels.imag * (down - origin)
        colors = drawn(picture, camera)
        off = (colors[..., :2] + 0.5 - kit.paint.as_pairs(places) + 128) % 256 - 128
        assert (colors[..., 2] == 255).all()
        assert abs(off).max() < 0.5 + 2.5 / camera.scale


@pytest.mark.parametrize("angle", [0, 1])
def test_ground_that_was_painted_ahead_equals_ground_painted_afresh(sim, angle):
    y, x = np.mgrid[-20:21, -20:61] * 10.0
    hills = air.Terrain((30 * np.sin(x / 60) * np.cos(y / 50)).clip(0), (-200, -200), 10)
    esper.create_entity(hills)
    esper.create_entity(
        air.BoundaryZone([pymunk.Circle(sim.space.static_body, 60, (300, 0))], air.ZoneType.WATER)
    )
    camera, ground = new_camera(sim), kit.Ground(sim)
    camera.angle = angle
    for frame in range(60):
        camera.follow(air.Pose((frame * 5, frame), 0, 80 + frame / 3))
        drawn(ground, camera)
    assert (drawn(ground, camera) == drawn(kit.Ground(sim), camera)).all()


@pytest.mark.parametrize(
    ("speed", "growth", "most"), [(1, 1, 1), (-6, 1, 4), (0.5, 0.997, 3), (0.5, 1.003, 4)]
)
def test_painting_is_shared_out_evenly_and_is_ready_in_time(sim, speed, growth, most):
    steps, texels = [], set()

    def paint(patch):
        texels.add(patch.texel)
        for _ in range(STEPS - 1):
            steps[-1] += 1
            yield
        steps[-1] += 1

    camera, picture, screen = new_camera(sim), kit.ChunkedPicture(paint), pygame.Surface(SIZE)
    for frame in range(400):
        steps.append(0)
        camera.closest_zoom = camera.furthest_zoom = 2 * growth**frame
        camera.follow(air.Pose((frame * speed, frame * speed / 3)))
        picture.draw(screen, camera)
    assert 0 < max(steps[60:]) <= most
    assert (len(texels) > 1) == (growth != 1)


def test_clearing_also_drops_a_square_that_is_half_painted(sim):
    colors, begun = ["red"], []

    def paint(patch):
        patch.surface.fill(colors[-1])
        begun.append(patch)
        yield
        begun.remove(patch)

    camera, picture = new_camera(sim), kit.ChunkedPicture(paint)
    for frame in range(200):
        camera.follow(air.Pose((frame, 0)))
        drawn(picture, camera)
        if begun:
            break
    colors.append("blue")
    picture.clear()
    camera.follow(air.Pose(begun[0].low.tolist()))
    assert (drawn(picture, camera) == (0, 0, 255)).all()


def test_a_painters_error_is_raised_and_the_square_is_tried_again(sim):
    errors = [OSError("no art")]

    def paint(patch):
        if errors:
            raise errors.pop()
        patch.surface.fill("blue")

    camera, picture = new_camera(sim), kit.ChunkedPicture(paint)
    with pytest.raises(OSError, match="no art"):
        drawn(picture, camera)
    assert (drawn(picture, camera) == (0, 0, 255)).all()


@pytest.mark.parametrize("angle", [0, 0.5])
def test_a_see_through_picture_is_laid_once_over_each_pixel_and_keeps_to_the_clip(sim, angle):
    camera, screen = new_camera(sim), pygame.Surface(SIZE, 0, 32)
    picture = kit.ChunkedPicture(lambda patch: patch.surface.fill((0, 0, 255, 128)), transparent=True)
    camera.angle = angle
    camera.follow(air.Pose((0, 0), 0, 17))
    screen.fill("red")
    screen.set_clip((0, 0, 600, 360))
    picture.draw(screen, camera)
    colors = pygame.surfarray.array3d(screen).astype(int)
    assert abs(colors[:600] - (127, 0, 128)).max() <= 2
    assert (colors[600:] == (255, 0, 0)).all()


@pytest.mark.parametrize("y_up", [False, True])
def test_whatever_way_the_camera_came_it_sees_what_a_new_view_would(sim, y_up):
    camera, picture, dice = new_camera(sim, y_up), kit.ChunkedPicture(paint_places), np.random.default_rng(2)
    fresh, place = kit.ChunkedPicture(paint_places), np.zeros(2)
    for _ in range(80):
        place += dice.normal(0, dice.choice([0.3, 25]), 2)
        zoom = camera.closest_zoom * np.exp(dice.normal(0, dice.choice([0, 0.002, 0.1])))
        camera.closest_zoom = camera.furthest_zoom = float(np.clip(zoom, 1.45, 2.8))  # one level of detail
        camera.follow(air.Pose(place.tolist()))
        fresh.clear()
        assert (drawn(picture, camera) == drawn(fresh, camera)).all()
