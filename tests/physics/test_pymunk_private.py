"""Pins what we rely on beyond pymunk's documentation."""

import random

import pymunk

from ecs_aircraft.physics.pymunk_private import is_locked, unlist
from ecs_aircraft.physics.shape_changes import ShapeChanges


def test_a_space_is_locked_only_in_a_callback_and_an_unlisted_joint_still_acts():
    space, seen = pymunk.Space(), []
    joint = pymunk.PinJoint(space.static_body, body := pymunk.Body(1, 1), (-5, 0))
    joint.pre_solve, body.velocity = lambda *_: seen.append(is_locked(space)), (9, 0)
    unlist(joint)
    space.add(body, joint)
    space.step(1 / 60)
    assert (seen, is_locked(space), list(body.constraints), body.velocity.x < 1) == ([True], False, [], True)


def test_every_shape_that_comes_or_goes_is_noticed():
    space, rng, known = pymunk.Space(), random.Random(1), set()
    shapes, changes = [pymunk.Circle(space.static_body, 1) for _ in range(8)], ShapeChanges(space)
    for _ in range(300):
        entered = set()
        for shape in rng.choices(shapes, k=rng.randrange(5)):
            (space.remove if shape.space else space.add)(shape)
            entered.add(shape)
        removed, added = changes.take(rng.sample(shapes, 3))
        assert set(added) == entered & set(space.shapes)
        known = known - removed | set(added)
        assert known == set(space.shapes)
