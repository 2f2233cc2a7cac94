import pytest

import ecs_aircraft as air
from ecs_aircraft.presets import HELICOPTER


@pytest.mark.soak
def test_the_rotor_takes_time_to_spin_up_and_down(fly):
    craft = fly(HELICOPTER, running=False)
    craft.engines[0].state = air.EngineState.STARTING
    assert 6 < craft.hold(20, until=lambda: not craft.altitude.grounded, collective=1) < 12
    craft.hold(10)
    assert (craft.altitude.height > 10, craft.airframe.rotor_rpm) == (True, pytest.approx(408, rel=0.05))
    craft.hold(30, until=lambda: craft.altitude.grounded, collective=-1)
    assert [impact.collider for impact in craft.impacts] == [air.RIM_COLLIDER]
    craft.engines[0].state = air.EngineState.STOPPING
    assert 5 < craft.hold(30, until=lambda: craft.airframe.rotor_rpm == 0, collective=0) < 15


def test_the_throttle_is_governed_and_the_load_follows_the_work(fly):
    craft = fly(HELICOPTER)
    craft.hold(2, throttle=0)
    resting = craft.engines[0].load
    craft.hold(3, collective=1)
    assert (craft.engines[0].rpm, resting < 0.35, craft.engines[0].load > 0.9) == (2700, True, True)


@pytest.mark.soak
@pytest.mark.parametrize(
    "controls", [{"pitch": -1}, {"pitch": 1}, {"roll": 1}, {"pitch": -1, "roll": -1, "yaw": -1}]
)
def test_it_holds_its_height_and_comes_to_a_hover_hands_off(fly, controls):
    craft = fly(HELICOPTER, height=100)
    craft.hold(15, **controls)
    assert craft.body.velocity.length > 9
    craft.hold(20, pitch=0, roll=0, yaw=0)
    assert (craft.body.velocity.length, craft.body.angular_velocity) == pytest.approx((0, 0), abs=0.05)
    assert craft.altitude.height == pytest.approx(100, abs=2)


@pytest.mark.parametrize(
    ("control", "reading"),
    [
        ("pitch", lambda craft: -craft.body.velocity.x),
        ("roll", lambda craft: craft.body.velocity.y),
        ("yaw", lambda craft: craft.body.angle),
        ("collective", lambda craft: craft.altitude.climb_rate),
    ],
)
def test_each_control_acts_its_own_way(fly, control, reading):
    craft = fly(HELICOPTER, height=100)
    craft.hold(2.5, **{control: 1})
    assert reading(craft) > 2


@pytest.mark.soak
@pytest.mark.parametrize(("flare", "collider"), [(True, air.RIM_COLLIDER), (False, "")])
def test_it_autorotates_and_the_rotors_spin_cushions_the_landing(fly, flare, collider):
    craft = fly(HELICOPTER, height=200, speed=30, autopilot=air.Autopilot(speed=30))
    craft.engines[0].state = air.EngineState.OFF
    assert craft.hold(60, until=lambda: craft.altitude.height < 5) > 20
    assert craft.airframe.rotor_rpm > 390
    craft.hold(20, until=lambda: craft.altitude.grounded, collective=0.3 * flare)
    assert craft.impacts[0].collider == collider


def test_a_wreck_falls_and_respawns_with_its_rotor_turning(fly):
    craft = fly(HELICOPTER, height=45)
    craft.world.impact(craft.entity, 50)
    craft.hold(6)
    assert (craft.altitude.grounded, craft.airframe.rotor_rpm) == (True, 0)
    craft.world.sim.respawn(craft.entity)
    craft.hold(5)
    assert craft.altitude.height == pytest.approx(45, abs=0.1)
