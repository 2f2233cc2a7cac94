import dataclasses
import math

import pytest

import ecs_aircraft as air
from ecs_aircraft.presets import HELICOPTER, JET, TRAINER, TURBINE_HELICOPTER, TWIN

pytestmark = pytest.mark.soak


def test_the_trainer_meets_its_reference_figures(fly):
    flown = air.measure_envelope(TRAINER)
    figures = flown.top_speed, flown.climb_rate, flown.stall_speed, flown.takeoff_roll
    assert figures == pytest.approx((63.3, 3.66, 26.2, 288), rel=0.05)
    assert 9 <= flown.glide_ratio <= 10.4
    plane = fly(TRAINER, height=500, speed=47, autopilot=air.Autopilot(500, 47))
    plane.hold(30, roll=math.radians(30) / TRAINER.airframe.max_bank)
    assert math.degrees(plane.airframe.bank) == pytest.approx(30)
    assert math.degrees(plane.body.angular_velocity) == pytest.approx(6.87, rel=0.05)


def test_the_twin_meets_its_reference_figures(fly):
    flown = air.measure_envelope(TWIN)
    assert (flown.cruise_speed, flown.climb_rate) == pytest.approx((83, 6.8), rel=0.1)
    plane = fly(TWIN, height=500, speed=39, autopilot=air.Autopilot(speed=39))
    plane.hold(40, throttle=1)
    assert plane.altitude.climb_rate == pytest.approx(6.8, rel=0.1)


def test_the_helicopter_meets_its_reference_figures():
    flown = air.measure_envelope(HELICOPTER)
    assert (flown.cruise_speed, flown.top_speed, flown.glide_ratio) == pytest.approx((57, 67, 4.7), rel=0.1)


def test_the_jet_meets_its_reference_figures():
    flown = air.measure_envelope(JET)
    figures = flown.top_speed, flown.climb_rate, flown.stall_speed, flown.takeoff_roll
    assert figures == pytest.approx((210, 22, 47, 530), rel=0.05)


def test_the_turbine_helicopter_meets_its_reference_speed():
    assert air.measure_envelope(TURBINE_HELICOPTER).top_speed == pytest.approx(61.7, rel=0.05)


@pytest.mark.parametrize(("horsepower", "speed"), [(99, 52.0), (135, 58.6)])
def test_the_trainer_cruises_as_its_manual_says(fly, horsepower, speed):
    plane = fly(TRAINER, height=500, speed=speed, autopilot=air.Autopilot(500))
    plane.hold(120, throttle=horsepower / 160)
    assert plane.airframe.airspeed == pytest.approx(speed, rel=0.05)


def test_speeds_come_from_forces(fly):
    draggy = dataclasses.replace(TRAINER.airframe, parasite_drag=0.06)
    slow = fly(air.Preset(draggy), (0, 900), height=500, speed=63, autopilot=air.Autopilot(500))
    slow.controls.throttle = 1
    diver = fly(TRAINER, height=2000, speed=63)
    diver.hold(40, pitch=-1, throttle=1)
    assert (slow.airframe.airspeed < 55, diver.airframe.airspeed > 80) == (True, True)


def test_a_glider_has_only_the_figures_that_need_no_power():
    flown = air.measure_envelope(dataclasses.replace(TRAINER.airframe, engines=0))
    assert (flown.top_speed, flown.climb_rate, flown.takeoff_roll, flown.turn_rate) == (None,) * 4
    assert flown.glide_ratio == pytest.approx(9.8, abs=0.1)


def test_a_helicopter_that_cannot_stay_up_has_only_its_glide():
    flown = air.measure_envelope(dataclasses.replace(HELICOPTER.airframe, power=30_000))
    assert flown == air.Envelope(glide_ratio=pytest.approx(5, abs=0.1))


def test_a_helicopter_that_needs_more_than_cruise_power_has_no_cruise_speed():
    flown = air.measure_envelope(dataclasses.replace(HELICOPTER.airframe, power=95_000))
    assert (flown.cruise_speed, flown.top_speed > 30) == (None, True)
