"""A game with no pymunk of its own: its Position components follow the aircraft, and it never imports pymunk.

pytest examples/no_pymunk.py
"""

from dataclasses import dataclass

import esper
import pytest

import ecs_aircraft as air

PIXELS_PER_METER = 4


@dataclass
class Position:
    """The game's own component, in pixels. Its renderer draws whatever has one."""

    x: float
    y: float
    angle: float = 0.0


class FollowAircraft(esper.Processor):
    """An ordinary processor, which esper runs once a frame after the simulation."""

    def __init__(self, sim):
        self.sim = sim

    def process(self, dt):
        for entity, (position, _) in esper.get_components(Position, air.RigidBody):
            (position.x, position.y), position.angle, _ = self.sim.drawn_pose(entity)


def start_game():
    sim = air.install(units_per_meter=PIXELS_PER_METER, audio=air.Silent())  # it makes a space, and steps it
    esper.add_processor(FollowAircraft(sim), priority=-1)
    player = sim.spawn(air.presets.TRAINER, (100, 300), height=50, speed=50, running=True)
    esper.add_component(player, Position(100, 300))
    return sim, player


def test_the_games_own_position_follows_the_aircraft():
    sim, player = start_game()
    with sim:
        for _ in range(60):
            esper.process(1 / 60)
        position = esper.component_for_entity(player, Position)
    assert (position.x, position.y) == pytest.approx((100 + 50 * PIXELS_PER_METER, 300), abs=5)
