"""A bare RigidBody changes nothing that pymunk gets right, and one that only observes changes nothing at all."""

import math
import random
from contextlib import nullcontext

import esper
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


def play(build, frames, continuous):
    """With `continuous` None, we are not installed."""
    space = pymunk.Space()
    body, log = build(space), []
    with (
        nullcontext()
        if continuous is None
        else AirWorld(space=space, units_per_meter=20, audio=air.Silent()) as world
    ):
        if world:
            esper.create_entity(air.RigidBody(body, continuous=continuous))
        for _ in range(frames):
            space.step(1 / 60)
            esper.process()
            log.append((*body.position, body.angle, len(space.shapes)))
        return log, len(world.events(air.Collided)) if world else None


def bricks(speed, seed):
    def build(space):
        ball, rng = pymunk.Body(1, math.inf), random.Random(seed)
        ball.position, ball.velocity = (100, 20), pymunk.Vec2d(speed, 0).rotated(rng.uniform(0.6, 1.3))
        corners = [(0, 0), (200, 0), (200, 200), (0, 200)]
        shapes = [
            pymunk.Segment(space.static_body, a, b, 10)
            for a, b in zip(corners, corners[1:] + corners, strict=False)
        ]
        for k in range(40):
            x, y = 20 + k % 8 * 20, 120 + k // 8 * 10
            shapes.append(
                brick := pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(x, y, x + 20, y + 10))
            )
            brick.collision_type = 1
        shapes.append(pymunk.Circle(ball, 5))
        for shape in shapes:
            shape.elasticity = 1
        space.add(ball, *shapes)
        space.on_collision(
            1, separate=lambda arbiter, *_: arbiter.shapes[0].space and space.remove(arbiter.shapes[0])
        )
        return ball

    return build


def jump_through_a_one_way_platform(space):
    body = pymunk.Body(5, math.inf)
    space.gravity, body.velocity = (0, -1000), (0, 500)
    space.add(body, pymunk.Circle(body, 10), pymunk.Segment(space.static_body, (-50, 38), (50, 38), 5))
    space.on_collision(begin=lambda arbiter, *_: setattr(arbiter, "process_collision", body.velocity.y < 0))
    return body


def box_tumbling_down_steps(space):
    body = pymunk.Body(5, 500)
    space.gravity, body.velocity, body.position = (0, -900), (120, 0), (0, 30)
    steps = [
        pymunk.Poly.create_box_bb(space.static_body, pymunk.BB(40 * k, -400, 40 * k + 40, -25 * k))
        for k in range(9)
    ]
    for shape in (box := pymunk.Poly.create_box(body, (24, 24)), *steps):
        shape.friction = 0.4
    space.add(body, box, *steps)
    return body


@pytest.mark.parametrize(
    ("build", "frames"),
    [
        (bricks(150, 1), 900),
        (bricks(240, 2), 600),
        (jump_through_a_one_way_platform, 90),
        (box_tumbling_down_steps, 120),
    ],
    ids=["slow bricks", "bricks", "platform", "steps"],
)
def test_steps_that_pymunk_gets_right_are_left_alone(build, frames):
    log, impacts = play(build, frames, continuous=True)
    assert (log, impacts > 0) == (play(build, frames, None)[0], True)


def test_an_observed_body_moves_bit_for_bit_as_without_us_even_when_it_tunnels():
    without, _ = play(bricks(2500, 3), 120, None)
    observed, impacts = play(bricks(2500, 3), 120, continuous=False)
    swept, _ = play(bricks(2500, 3), 120, continuous=True)
    assert (observed, impacts > 0) == (without, True)
    assert [0 < log[-1][0] < 200 and 0 < log[-1][1] < 200 for log in (without, swept)] == [False, True]


def test_a_stack_at_rest_makes_no_impact_and_a_kicked_crate_does_not_tunnel(game):
    game.space.gravity = game.units((0, -10))
    game.space.add(game.segment((-9, -0.1), (9, -0.1)), wall := game.segment((0.59, 0), (0.59, 9)))
    crates = [game.plane(at=(0, 0.49 + 0.99 * k), size=(1, 1)) for k in range(3)]
    game.play(0.7)
    assert game.events(air.Collided) == []
    game.body(crates[2]).velocity = game.units((300, 0))
    game.play(0.1)
    assert [(crash.entity, crash.impact.other) for crash in game.events(air.Crashed)][:1] == [
        (crates[2], wall)
    ]
    assert game.where(crates[2]).x < 0.6


@pytest.mark.parametrize("start", [0, 0.2, 0.4])
def test_an_impact_that_is_left_to_pymunk_is_still_placed_where_it_happened(game, start):
    game.space.add(game.box(5, -20, 9, 20))
    body = pymunk.Body(1, 1)
    body.position, body.velocity = game.units((start, start)), game.units((30, 30))
    esper.create_entity(air.RigidBody(body, {pymunk.Circle(body, 0.5 * game.scale): ""}))
    game.play(0.3)
    assert tuple(game.meters(game.events(air.Collided)[0].impact.point)) == pytest.approx((5, 4.5), abs=0.11)
