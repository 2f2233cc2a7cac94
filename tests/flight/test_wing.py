import math

import esper
import pytest

import ecs_aircraft as air
from ecs_aircraft.presets import TRAINER, TWIN

wings = pytest.mark.parametrize("preset", [TRAINER, TWIN], ids=["trainer", "twin"])


@wings
def test_hands_off_the_wings_level_and_the_height_holds(fly, preset):
    plane = fly(preset, height=300, speed=50)
    plane.hold(2, roll=1, pitch=0.5, yaw=-1)
    assert (plane.airframe.bank > 0.6, plane.altitude.climb_rate > 3, plane.body.angle > 0) == (
        True,
        True,
        True,
    )
    plane.hold(8, roll=0, pitch=0, yaw=0)
    assert (plane.airframe.bank, plane.altitude.climb_rate, plane.body.angular_velocity) == pytest.approx(
        (0, 0, 0), abs=0.01
    )


@pytest.mark.parametrize("control", ["roll", "yaw"])
def test_positive_roll_and_yaw_turn_towards_increasing_angle(fly, control):
    plane = fly(TRAINER, height=300, speed=50)
    plane.hold(5, **{control: 1})
    assert (plane.body.angle > 0.2, plane.body.position.y > 5) == (True, True)


def test_a_key_press_is_smoothed(fly):
    plane = fly(TRAINER, height=300, speed=50)
    plane.hold(1 / 30, roll=1)
    assert 0 < plane.airframe.bank < math.radians(1)


@pytest.mark.soak
@wings
def test_with_the_engine_stopped_it_glides_and_lands_itself_in_silence(fly, preset):
    plane = fly(preset, height=150, speed=50)
    for engine in plane.engines:
        engine.state = air.EngineState.STOPPING
    assert plane.hold(120, until=lambda: plane.altitude.grounded or plane.airframe.stalled)
    assert [impact.collider for impact in plane.impacts] == [air.RIM_COLLIDER]
    plane.hold(15, brake=1)
    assert plane.body.velocity == (0, 0)


def test_a_wing_stalls_and_recovers(fly):
    plane = fly(TRAINER, height=500, speed=40)
    assert plane.hold(20, until=lambda: plane.airframe.stalled, throttle=0, pitch=1)
    assert plane.hold(5, until=lambda: plane.altitude.climb_rate < -5)
    plane.hold(20, pitch=0, throttle=1)
    assert (plane.airframe.stalled, plane.altitude.height > 440) == (False, True)
    assert plane.altitude.climb_rate == pytest.approx(0, abs=0.1)


@pytest.mark.soak
@wings
def test_holding_full_pitch_at_full_power_takes_off_and_climbs(fly, preset):
    plane = fly(preset)
    assert plane.hold(60, until=lambda: plane.airframe.stalled, throttle=1, pitch=1) is None
    assert (plane.altitude.height > 60, plane.impacts) == (True, [])


def test_power_comes_from_rpm(fly):
    cold, warm = fly(TRAINER, running=False), fly(TRAINER, (0, 50))
    cold.controls.throttle, cold.engines[0].state = 1, air.EngineState.STARTING
    warm.hold(2, throttle=1)
    assert (cold.body.velocity.x, warm.body.velocity.x > 1) == (0, True)


def test_a_twin_with_one_engine_out_yaws_towards_it_and_climbs_worse(fly):
    whole, lame = (
        fly(TWIN, (0, y), height=300, speed=45, autopilot=air.Autopilot(speed=45)) for y in (-9000, 0)
    )
    whole.controls.throttle, lame.engines[1].state = 1, air.EngineState.OFF
    lame.hold(30, throttle=1)
    assert (whole.body.angle, lame.body.angle > 0.2) == (0, True)
    assert 0 < lame.altitude.climb_rate < whole.altitude.climb_rate / 3


def take_off_roll(fly, y):
    plane = fly(TRAINER, (0, y))
    plane.hold(40, until=lambda: not plane.altitude.grounded, throttle=1, pitch=1)
    return plane.body.position.x


@pytest.mark.soak
def test_a_head_wind_shortens_the_take_off(fly):
    calm = take_off_roll(fly, 0)
    esper.create_entity(air.Wind((-8, 0)))
    assert take_off_roll(fly, 500) < 0.65 * calm


@pytest.mark.soak
def test_wind_drifts_a_flying_aircraft_and_not_a_parked_one(fly):
    esper.create_entity(air.Wind((0, 8), gust=0))
    parked, plane = (
        fly(TRAINER, (0, -99)),
        fly(TRAINER, height=300, speed=50, autopilot=air.Autopilot(heading=0)),
    )
    plane.hold(25)
    assert (plane.body.velocity.y, parked.body.position) == (pytest.approx(8, abs=0.1), (0, -99))


@pytest.mark.soak
def test_gusts_vary_the_airspeed_by_about_their_size(fly):
    esper.create_entity(air.Wind((0, 0), gust=3))
    plane, squares = fly(TRAINER), []
    plane.hold(120, until=lambda: squares.append(plane.airframe.airspeed**2), brake=1)
    assert math.sqrt(sum(squares) / len(squares)) == pytest.approx(3, rel=0.25)


def test_a_second_wind_is_an_error(fly):
    esper.create_entity(air.Wind((0, 0)))
    esper.create_entity(air.Wind((1, 0)))
    with pytest.raises(ValueError, match="one Wind at most"):
        esper.process(1 / 30)


def test_a_wing_tip_touches_at_the_full_speed_and_the_wreck_skids_to_a_stop(fly):
    plane = fly(TRAINER, height=8, speed=45)
    assert plane.hold(10, until=lambda: plane.crashed, roll=1, pitch=-0.2)
    [impact] = plane.impacts
    assert (impact.collider, impact.closing_speed < 4) == ("", True)
    assert impact.speed == pytest.approx(plane.body.velocity.length, rel=0.01)
    plane.hold(10)
    assert (plane.body.velocity, plane.body.angular_velocity) == ((0, 0), 0)


def test_a_wreck_falls_and_a_respawn_flies_on(fly):
    plane = fly(TRAINER, height=45, speed=50)
    plane.hold(1, roll=1)
    plane.world.impact(plane.entity, 50)
    assert plane.hold(5, until=lambda: plane.altitude.grounded, roll=0) == pytest.approx(3.1, abs=0.2)
    plane.world.sim.respawn(plane.entity)
    assert (plane.airframe.airspeed, plane.airframe.bank) == (50, 0)
    plane.hold(10)
    assert (plane.crashed, plane.body.angle, plane.altitude.height) == (False, 0, pytest.approx(45, abs=0.5))


def test_it_steers_on_the_ground(fly):
    plane = fly(TRAINER, speed=6)
    plane.hold(2, yaw=1, throttle=0.2)
    assert plane.body.angle > 0.6
    assert plane.body.velocity.angle == pytest.approx(plane.body.angle, abs=0.05)


def test_the_trainers_braked_roll_is_a_real_one(fly):
    plane = fly(TRAINER, speed=26, running=False)
    assert plane.hold(15, until=lambda: plane.body.velocity.x == 0, brake=1)
    assert 102 < plane.body.position.x < 168
