"""A game with no aircraft to fly."""

import esper
import pygame
import pymunk
import pytest
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit

PINK = (250, 0, 200)


@pytest.fixture(params=[(1, False), (32, True)])
def tower(new_sim, request):
    scale, y_up = request.param
    game = kit.Game(new_sim(units_per_meter=scale), y_up=y_up)
    game.map.show([each * scale for each in (-640, -360, 640, 360)])
    game.sim.paused = True
    return game


def mouse(game, *steps):
    """One frame. A step is a pixel to move to, "down", "up", or notches of the wheel."""
    at = game.map.pixel
    for step in steps:
        if isinstance(step, str):
            kind = pygame.MOUSEBUTTONDOWN if step == "down" else pygame.MOUSEBUTTONUP
            pygame.event.post(pygame.event.Event(kind, pos=tuple(at), button=pygame.BUTTON_LEFT))
        elif isinstance(step, int):
            pygame.event.post(pygame.event.Event(pygame.MOUSEWHEEL, x=0, y=step))
        else:
            pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, pos=tuple(at := step)))
    game.update(1 / 60)


def plane_at(game, pixel):
    return game.sim.spawn(
        air.presets.TRAINER, game.camera.to_world(pixel), height=900, speed=50, running=True
    )


def test_the_wheel_zooms_at_the_pointer_within_limits(tower):
    place = tower.camera.to_world((900, 200))
    mouse(tower, (900, 200), 3)
    assert tower.camera.zoom == pytest.approx(1.2**3)
    assert abs(tower.camera.to_screen(place) - (900, 200)) < 0.01
    mouse(tower, *[5] * 20)
    assert tower.camera.zoom == pytest.approx(tower.map.closest_zoom)


def test_dragging_the_ground_pans_as_far_as_the_bounds(tower):
    place = tower.camera.to_world((900, 200))
    mouse(tower, (900, 200), "down", (800, 250), (700, 300), "up", (10, 10))
    assert abs(tower.camera.to_screen(place) - (700, 300)) < 0.01
    assert (tower.map.click, tower.map.drag) == (None, None)
    mouse(tower, (1200, 300), "down", (0, 300), "up")
    assert tower.camera.pose.position.x == pytest.approx(tower.map.bounds.right)


def test_pick_finds_an_aircraft_over_its_place_on_the_ground_then_a_roof(tower):
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    body.position, side = tower.camera.to_world((1100, 100)), 100 * tower.sim.units_per_meter
    roof = esper.create_entity(
        air.RigidBody(body, {pymunk.Poly.create_box(body, (side, side)): ""}), air.Obstacle(30)
    )
    plane = plane_at(tower, (1100, 100))
    assert [tower.pick(at) for at in ((1108, 100), (1140, 100), (1160, 100))] == [plane, roof, None]
    esper.add_component(plane, kit.Appearance(opacity=0))
    assert tower.pick((1100, 100)) == roof


def test_a_click_lasts_one_frame(tower):
    plane = plane_at(tower, (300, 300))
    mouse(tower, (300, 300), "down", (302, 301), "up")
    assert tower.map.click == (plane, tower.camera.to_world((302, 301)))
    mouse(tower)
    assert tower.map.click is None


def test_dragging_from_an_aircraft_draws_a_route_and_does_not_pan(tower):
    plane, middle = plane_at(tower, (300, 300)), tower.camera.pose.position
    mouse(tower, (300, 300), "down", *((x, 300) for x in range(305, 411, 5)))
    assert (tower.map.drag.entity, tower.map.drag.done) == (plane, False)
    mouse(tower, "up")
    assert tower.map.drag.done
    assert [round(tower.camera.to_screen(at).x) for at in tower.map.drag.points] == [325, 350, 375, 400, 410]
    mouse(tower)
    assert (tower.map.drag, tower.camera.pose.position) == (None, middle)


def test_a_drawn_route_leaves_out_what_the_aircraft_has_flown_past_meanwhile(tower):
    plane = plane_at(tower, (300, 300))
    mouse(tower, (300, 300), "down", *((x, 300) for x in range(305, 411, 5)))
    tower.sim.repose(plane, tower.camera.to_world((360, 300)), 0, height=900, speed=50)
    mouse(tower, "up")
    assert [round(tower.camera.to_screen(at).x) for at in tower.map.drag.points] == [375, 400, 410]


@pytest.mark.parametrize("steps", [(), ((450, 300),), ("up",)])
def test_a_drag_ends_with_its_aircraft(tower, steps):
    plane = plane_at(tower, (300, 300))
    mouse(tower, (300, 300), "down", (400, 300))
    esper.delete_entity(plane)
    mouse(tower, *steps)
    assert tower.map.drag is None


def test_flying_nothing_lets_go_and_flying_again_takes_the_camera_back(game):
    player, zoom = game.camera.target, game.camera.zoom
    mouse(game, -3)
    assert game.camera.zoom == pytest.approx(zoom, rel=0.01)
    game.fly(None)
    mouse(game, -3)
    assert not esper.has_component(player, kit.Pilot)
    assert (game.camera.target, game.camera.zoom) == (None, pytest.approx(zoom / 1.2**3, rel=0.01))
    game.fly(player)
    mouse(game)
    assert (game.camera.is_map, game.camera.zoom) == (False, pytest.approx(zoom, rel=0.01))


def test_a_map_has_no_flying_hints(tower):
    tower.sim.paused = False
    esper.add_component(plane_at(tower, (3000, 0)), kit.Marker())
    mouse(tower)
    tower.draw()
    ground = pygame.Surface(tower.camera.size, 0, 32)
    tower.renderer.layers["ground"](ground, tower.camera)
    assert (pygame.surfarray.array3d(ground) == pygame.surfarray.array3d(tower.canvas.screen)).all()


def test_a_ring_can_be_tinted_and_a_label_says_where_it_is(tower):
    tower.draw()
    screen, middle = tower.canvas.screen, tower.camera.to_world((900, 500))
    before = screen.get_at((900, 500)).g, screen.get_at((960, 500))
    tower.overlay.ring(middle, 50, "black", fill=0.5)
    assert (screen.get_at((900, 500)).g, screen.get_at((960, 500))) == (
        pytest.approx(before[0] / 2, abs=2),
        before[1],
    )
    panel = tower.overlay.label("Land?", middle)
    assert (panel.collidepoint(915, 505), panel.collidepoint(900, 530)) == (True, False)
    assert not tower.overlay.label("Land?", tower.camera.to_world((9000, 500)))


def test_the_overlay_draws_at_places_in_the_world(tower):
    plane, to_world = plane_at(tower, (300, 500)), tower.camera.to_world
    mouse(tower)
    tower.draw()
    screen, overlay = tower.canvas.screen, tower.overlay
    overlay.route([plane, (*to_world((500, 500)), 900), to_world((500, 400_000))], PINK, 3)
    overlay.ring(to_world((900, 500)), 50, PINK, 3)
    overlay.label("AB 12", plane)
    overlay.route([])
    assert [screen.get_at(at)[:3] for at in ((400, 500), (500, 700), (949, 500))] == [PINK] * 3
    assert screen.get_at((900, 500))[:3] != PINK
    assert max(screen.get_at((300, 542))[:3]) < 60


@pytest.mark.parametrize("zoom", [0, -1, float("nan")])
def test_a_bad_zoom_is_refused(sim, zoom):
    with pytest.raises(ValueError, match="zoom"):
        kit.Camera(sim).look_at(Vec2d(0, 0), zoom)


def test_a_release_that_was_missed_does_not_leave_the_map_panning(tower):
    middle = tower.camera.pose.position
    mouse(tower, (300, 300), "down")
    pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, pos=(500, 300), buttons=(0, 0, 0)))
    mouse(tower)
    assert tower.camera.pose.position == middle


def test_the_overlay_follows_an_aircraft_that_is_out_of_view(tower):
    near, far = plane_at(tower, (300, 500)), plane_at(tower, (9000, 500))
    mouse(tower)
    tower.draw()
    assert tower.renderer.aircraft.pixel_of(near) == pytest.approx(300 + 500j, abs=0.1)
    assert tower.renderer.aircraft.pixel_of(far) is None
    tower.overlay.line([near, far], PINK, 3)
    assert tower.canvas.screen.get_at((1200, 500))[:3] == PINK
