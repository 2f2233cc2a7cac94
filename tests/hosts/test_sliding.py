import esper
import pymunk
import pytest

import ecs_aircraft as air


def lay_floor(game, kind, length=2.0, end=400):
    """With its top at y = 0."""
    starts = [k * length - 20 for k in range(round(end / length))]
    if kind == "boxes":
        tiles = [game.box(x, -1, x + length, 0) for x in starts]
    else:
        tiles = [game.segment((x, -0.1), (x + length, -0.1), radius=0.1) for x in starts]
    game.space.add(*tiles)
    game.space.gravity = game.units((0, -9.8))
    return tiles


@pytest.mark.soak
@pytest.mark.parametrize("kind", ["boxes", "segments"])
@pytest.mark.parametrize(
    "speed", [pytest.param(17, marks=pytest.mark.soak), pytest.param(31, marks=pytest.mark.soak), 83]
)
def test_sliding_along_tiles_is_no_impact(game, kind, speed):
    lay_floor(game, kind, length=1.7)
    plane = game.plane(at=(0, 0.995), velocity=(speed, 0))
    game.play(4)
    assert game.events(air.Collided) == []
    assert game.where(plane).x == pytest.approx(speed * game.sim.time, rel=0.01)


@pytest.mark.soak
@pytest.mark.parametrize("kind", ["boxes", "segments"])
def test_speeding_up_along_tiles_is_no_crash(game, kind):
    lay_floor(game, kind, length=1.0)
    plane = game.plane(at=(0, 1.3))
    game.play(1)
    game.space.gravity = game.units((8, -9.8))
    game.play(7)
    assert game.events(air.Crashed) == []
    assert game.meters(game.body(plane).velocity).x > 50


@pytest.mark.soak
@pytest.mark.parametrize("kind", ["boxes", "segments"])
def test_landing_and_rolling_on_wheels_is_no_crash_and_no_sound(game, kind):
    lay_floor(game, kind)
    plane = game.plane(at=(0, 2.2), velocity=(40, 0))
    rigid = esper.component_for_entity(plane, air.RigidBody)
    for x in (-2.5, 2.5):
        wheel = pymunk.Circle(rigid.body, 0.4 * game.scale, game.units((x, -1.4)))
        rigid.collider_names[wheel] = air.RIM_COLLIDER
    game.play(5)
    assert max(hit.impact.speed for hit in game.events(air.Collided)) == pytest.approx(2.8, abs=0.3)
    assert game.events(air.Crashed) == game.audio.played == []
    assert game.where(plane).x == pytest.approx(40 * game.sim.time, rel=0.01)


@pytest.mark.parametrize("height", [0.3, 5])
def test_a_step_in_the_floor_is_still_hit(game, height):
    lay_floor(game, "boxes")
    game.space.add(game.box(40, -1, 42, height))
    game.plane(at=(0, 0.995), velocity=(30, 0))
    game.play(2)
    [crash] = game.events(air.Crashed)
    assert crash.speed == pytest.approx(30, rel=0.01)


def test_a_spinning_wheel_lands_on_tiles_at_its_sink_rate(game):
    lay_floor(game, "boxes", length=1)
    for k in range(20):
        body = pymunk.Body(1000, 50 * game.scale**2)
        body.position, body.velocity = game.units((k * 10.05, 0.45 + k / 400)), game.units((45, -2))
        body.angular_velocity = 150 if game.habits.y_down else -150
        esper.create_entity(air.RigidBody(body, {pymunk.Circle(body, 0.3 * game.scale): air.RIM_COLLIDER}))
    game.play(0.5)
    assert max(hit.impact.speed for hit in game.events(air.Collided)) == pytest.approx(2.8, abs=0.3)


@pytest.mark.soak
@pytest.mark.parametrize("speed", [17, 20, 25, 30, 44])
def test_a_hull_put_exactly_on_tiles_slides_under_a_games_strong_gravity(game, speed):
    lay_floor(game, "boxes", length=1, end=100)
    game.space.gravity *= 6
    plane = game.plane(at=(0, 0.5), size=(4, 1))
    game.play(0.5)
    game.body(plane).velocity = game.units((speed, 0))
    game.play(1)
    assert (game.events(air.Crashed), game.where(plane).x >= 0.98 * speed) == ([], True)
