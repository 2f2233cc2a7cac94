"""Our helper joints and body, and the first step of a body that we add."""

import copy
import pickle

import esper
import pymunk
import pytest
from host_game import HABITS, HostGame

import ecs_aircraft as air

DUPLICATES = [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]


@pytest.fixture(params=["steps before", "sub-steps in pixels"])
def stepping_game(request):
    with HostGame(HABITS[request.param]) as game:
        yield game


def test_what_we_put_in_the_space_is_internal_and_nothing_else_is(game):
    game.building(-30, -30, 30, 30, height=10)
    body = game.body(game.plane(air.Altitude(500)))
    game.play(0.1)
    game.space.add(rope := pymunk.SlideJoint(body, game.space.static_body, (0, 0), (0, 0), 0, 9))
    assert len(game.space.constraints) == 3
    assert [joint for joint in game.space.constraints if not air.is_internal(joint)] == [rope]
    assert [each for each in game.space.bodies if not air.is_internal(each)] == [game.body(1), body]


@pytest.mark.parametrize("whose", ["aircraft", "both", "static body", "space"])
def test_removing_joints_wholesale_makes_no_false_crash_and_hides_no_real_one(game, whose):
    house = game.body(game.building(-30, -30, 90, 30, height=10))
    body = game.body(game.plane(air.Altitude(500), velocity=(45, 0)))
    game.space.add(wall := game.segment((40, -9), (40, 9)))
    owners = {"aircraft": [body], "both": [body, house], "static body": [game.space.static_body]}
    game.play(0.1)
    for _ in range(70):
        for owner in owners.get(whose, [game.space]):
            game.space.remove(*owner.constraints)
        game.frame()
    assert [(crash.impact.other, crash.speed) for crash in game.events(air.Crashed)] == [(wall, 45)]


@pytest.mark.parametrize("duplicate", DUPLICATES)
def test_a_copy_made_above_a_building_holds_nothing_of_ours_and_the_building_is_solid(game, duplicate):
    entities = game.building(-15, -15, 15, 15, height=20), game.plane(air.Altitude(100))
    game.play(0.1)
    space, saved = duplicate((game.space, [esper.components_for_entity(each) for each in entities]))
    assert (len(space.bodies), len(space.constraints)) == (2, 0)
    with HostGame(game.habits, space) as loaded:
        _, plane = (esper.create_entity(*components) for components in saved)
        loaded.sim.repose(plane, loaded.units((-40, 0)), height=5, speed=45)
        loaded.play(1)
        assert len(loaded.events(air.Crashed)) == 1


@pytest.mark.parametrize("body_type", [pymunk.Body.KINEMATIC, pymunk.Body.STATIC])
def test_a_body_may_change_type_above_a_building(game, body_type):
    game.building(-30, -30, 30, 30, height=10)
    body = game.body(plane := game.plane(air.Altitude(500), at=(1, 2)))
    game.play(0.1)
    body.body_type = body_type
    game.play(0.1)
    body.body_type = pymunk.Body.DYNAMIC
    body.mass, body.moment = 1100, 1e6
    game.play(0.1)
    assert (game.where(plane), game.events(air.Collided)) == ((1, 2), [])


def test_close_leaves_no_attribute_on_the_space():
    before = set(vars(space := pymunk.Space()))
    with HostGame(HABITS["steps before"], space) as game:
        game.play(0.1)
    assert set(vars(space)) == before


def test_a_body_that_we_add_moves_in_the_games_first_step_as_its_own_would(stepping_game):
    game = stepping_game
    game.space.gravity, game.space.damping = game.units((0, -9.8)), 0.5
    game.play(0.1)
    ours, theirs = (game.body(game.plane(at=(0, y), velocity=(600, 0))) for y in (0, 50))
    game.space.add(theirs, *theirs.shapes)
    for _ in range(2):
        game.frame()
        assert tuple(ours.position + game.units((0, 50))) == pytest.approx(theirs.position)
        assert tuple(ours.velocity) == pytest.approx(theirs.velocity)


def test_an_aircraft_does_not_overtake_its_own_bullet(stepping_game):
    game = stepping_game
    plane = game.plane(velocity=(290, 0))
    game.play(0.1)
    bullet = game.plane(at=(game.where(plane).x + 4.3, 0), velocity=(300, 0), size=(0.1, 0.1))
    game.play(0.1)
    assert game.events(air.Collided) == []
    assert game.where(bullet).x - game.where(plane).x == pytest.approx(5.3)


def test_nothing_is_missed_in_that_first_step(stepping_game):
    game = stepping_game
    game.space.add(game.segment((3, -9), (3, 9)))
    zone = esper.create_entity(air.BoundaryZone([game.box(0.6, 40, 0.8, 60)]))
    game.play(0.1)
    shot, visitor = (game.plane(at=(0, y), velocity=(300, 0), size=(0.1, 0.1)) for y in (0, 50))
    for _ in range(3):
        game.frame()
    assert [(crash.entity, crash.speed) for crash in game.events(air.Crashed)] == [(shot, 300)]
    assert [(entry.entity, entry.zone) for entry in game.events(air.BoundaryEntered)] == [(visitor, zone)]
