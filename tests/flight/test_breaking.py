"""Damaged controls, wrecks, and pushes from outside."""

import esper
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft.presets import HELICOPTER, JET, TRAINER, TURBINE_HELICOPTER


def test_a_helicopter_that_has_lost_its_tail_rotor_spins_whatever_the_pilot_does(fly):
    whole = fly(HELICOPTER, (0, 99), height=50)
    craft = fly(HELICOPTER, height=50, parts=[air.ControlDamage(yaw_authority=0, yaw_bias=1)])
    whole.controls.yaw = -1
    craft.hold(2, yaw=-1)
    assert (craft.body.angular_velocity, whole.body.angular_velocity) == pytest.approx((1.2, -1.2), abs=0.01)
    esper.remove_component(craft.entity, air.ControlDamage)
    craft.hold(2)
    assert craft.body.angular_velocity == pytest.approx(-1.2, abs=0.01)


def test_a_biased_aileron_banks_the_wing_until_the_pilot_holds_against_it(fly):
    plane = fly(TRAINER, height=300, speed=55, parts=[air.ControlDamage(roll_authority=0.5, roll_bias=0.3)])
    plane.hold(3)
    assert plane.airframe.bank == pytest.approx(0.3 * TRAINER.airframe.max_bank, abs=0.01)
    plane.hold(3, roll=-0.6)
    assert plane.airframe.bank == pytest.approx(0, abs=0.01)


def test_a_damaged_throttle_stays_within_its_range(fly):
    stuck, slack = (
        fly(TRAINER, (0, 50 * bias), height=99, speed=50, parts=[air.ControlDamage(throttle_bias=bias)])
        for bias in (1, -1)
    )
    stuck.hold(0.1)
    assert (stuck.engines[0].load, slack.engines[0].load) == (1, 0)


def test_a_jets_wreck_digs_in(fly):
    jet = fly(JET, speed=210)
    jet.world.sim.crash(jet.entity)
    assert jet.hold(15, until=lambda: jet.body.velocity.length == 0)
    assert 200 < jet.body.position.x < 450


def test_a_helicopter_holds_its_hover_with_a_load_on_a_rope_at_more_power(fly):
    craft, free = (fly(TURBINE_HELICOPTER, (0, y), height=50) for y in (0, 99))
    crate = pymunk.Body(300, 100)
    rigid = air.RigidBody(crate, {pymunk.Circle(crate, 1): "crate"})
    esper.create_entity(rigid, air.Altitude(39, thickness=1, falls=True), air.Tether(craft.entity, 10))
    craft.hold(6)
    assert craft.altitude.height == pytest.approx(50, abs=0.6)
    assert craft.altitude.climb_rate == pytest.approx(0, abs=0.01)
    assert craft.airframe.load > 1.2 * free.airframe.load


def test_a_knock_moves_a_helicopter_as_far_up_as_down(fly):
    up, down = (fly(HELICOPTER, (0, y), height=50) for y in (0, 99))
    up.hold(0.1)
    up.altitude.climb_rate, down.altitude.climb_rate = 2, -2
    up.hold(3)
    assert (up.altitude.height, down.altitude.height) == pytest.approx((51, 49), abs=0.4)
