"""A third kind of aircraft: a blimp, in one flight model. It spawns from a preset and flies on autopilot.

pytest examples/blimp.py
"""

from dataclasses import dataclass

import esper
import numpy as np
import pytest

import ecs_aircraft as air


@dataclass(frozen=True, kw_only=True)
class BlimpAirframe(air.Airframe):
    top_speed: float = 20.0
    climb_rate: float = 3.0
    turn_rate: float = 0.3


@dataclass
class Blimp(air.Aircraft):
    """It has `airframe` and `airspeed` from Aircraft. Any other state of the model's would go here."""


def performance(blimps):
    return np.array([(each.top_speed, each.climb_rate, each.turn_rate) for each in blimps["airframe"]]).T


@air.register_flight_model
class BlimpModel(air.FlightModel):
    component, airframe = Blimp, BlimpAirframe
    axes = "yaw", "collective"

    def fly(self, aircraft, motion, engines, dt):
        top_speed, climb_rate, turn_rate = aircraft.cached(performance)
        response = dt / 2  # it follows the air and the controls with a lag of two seconds
        velocity = np.where(motion.grounded, 0, motion.wind + engines.power() * top_speed)
        climb = np.where(motion.crashed, -15, motion.stick["collective"] * climb_rate)  # a wreck has no gas
        motion.velocity = motion.velocity + (velocity - motion.velocity) * response
        motion.climb = motion.climb + (climb - motion.climb) * response
        motion.spin = motion.spin + (motion.stick["yaw"] * turn_rate - motion.spin) * response
        motion.airspeed = np.abs(motion.velocity - motion.wind)

    def guide(self, aircraft, goal, now, dt):
        """What the Autopilot has not set is NaN, which carries through and leaves that control alone."""
        top_speed, _, _ = aircraft.cached(performance)
        heading = np.where(goal.aimed, np.angle(goal.target - now.position), goal.heading)
        return {
            "throttle": np.clip(goal.speed / top_speed, 0, 1),
            "collective": np.clip((goal.height - now.height) / 20, -1, 1),
            "yaw": np.clip(np.angle(np.exp(1j * (heading - now.angle))), -1, 1),
        }


BLIMP = air.Preset(
    BlimpAirframe(mass=6000),
    "blimp",
    {"envelope": ((30, 0), (15, 8), (-20, 7), (-30, 0), (-20, -7), (15, -8))},
    thickness=16,
)


def test_it_takes_off_and_follows_its_autopilot_whatever_the_spaces_gravity(air_world):
    air_world.space.gravity = (0, -9.8)
    blimp = air_world.sim.spawn(BLIMP, (0, 0), running=True)
    esper.add_component(blimp, air.Autopilot(height=30, speed=15, heading=1))
    air_world.sim.advance(35)
    _, angle, height = air_world.sim.drawn_pose(blimp)
    assert (height, angle, air_world.body(blimp).velocity.length) == pytest.approx((30, 1, 15), rel=0.05)


def test_a_wreck_falls_and_a_respawn_floats_again(air_world):
    blimp = air_world.sim.spawn(BLIMP, (0, 0), height=20, running=True)
    air_world.sim.crash(blimp)
    air_world.run(seconds=4)
    assert air_world.sim.drawn_pose(blimp).height == 0
    air_world.sim.respawn(blimp)
    air_world.run(seconds=1)
    assert air_world.sim.drawn_pose(blimp).height == 20
