import dataclasses
import math
import re

import esper
import pytest

import ecs_aircraft as air
from ecs_aircraft.presets import HELICOPTER, TRAINER, TWIN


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


def test_speeds_come_from_forces(fly):
    draggy = dataclasses.replace(TRAINER.airframe, parasite_drag=0.06)
    slow = fly(air.Preset(draggy), (0, 900), height=500, speed=63, autopilot=air.Autopilot(500))
    slow.controls.throttle = 1
    diver = fly(TRAINER, height=2000, speed=63)
    diver.hold(40, pitch=-1, throttle=1)
    assert (slow.airframe.airspeed < 55, diver.airframe.airspeed > 80) == (True, True)


@pytest.mark.parametrize(
    "figures",
    [
        {"mass": 2, "top_speed": 25, "stall_speed": 8, "climb_rate": 5, "turn_rate": 0.9},
        {"mass": 900, "top_speed": 50, "stall_speed": 28, "climb_rate": 2.5, "turn_rate": 0.15},
        {
            "mass": 4000,
            "top_speed": 190,
            "stall_speed": 42,
            "climb_rate": 25,
            "turn_rate": 0.25,
            "engines": 2,
        },
    ],
)
def test_a_designed_airframe_flies_its_figures(figures):
    world = esper.current_world
    flown = air.measure_envelope(air.design_airframe(**figures))
    for name in ("top_speed", "stall_speed", "climb_rate", "turn_rate"):
        assert getattr(flown, name) == pytest.approx(figures[name], rel=0.03)
    assert esper.current_world == world


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"top_speed": 30}, "top_speed 30 is too near the stall: raise it to 37.5"),
        ({"climb_rate": 40}, "climb_rate 40 .* lower it to 25"),
        ({"turn_rate": 2}, r"turn_rate 2 rad/s .* lower it to 0\.\d+ or less"),
        ({"top_speed": 38, "climb_rate": 0.01}, "cannot be held at 31.5 m/s: raise climb_rate$"),
        ({"top_speed": 300, "climb_rate": 1}, "raise climb_rate or stall_speed, or lower top_speed"),
        ({"mass": 0}, "mass must be above 0"),
    ],
)
def test_an_impossible_design_says_which_figure_to_change(change, advice):
    with pytest.raises(ValueError, match=advice):
        air.design_airframe(
            **{"mass": 1000, "top_speed": 60, "stall_speed": 25, "climb_rate": 4, "turn_rate": 0.2} | change
        )


def test_a_glider_has_only_the_figures_that_need_no_power():
    flown = air.measure_envelope(dataclasses.replace(TRAINER.airframe, engines=0))
    assert (flown.top_speed, flown.climb_rate, flown.takeoff_roll, flown.turn_rate) == (None,) * 4
    assert flown.glide_ratio == pytest.approx(9.8, abs=0.1)


@pytest.mark.parametrize(("top_speed", "stall_speed"), [(40, 30), (80, 67), (30.01, 25.03)])
def test_the_speeds_that_a_refusal_advises_are_accepted(top_speed, stall_speed):
    def design(top, stall):
        return air.design_airframe(mass=900, top_speed=top, stall_speed=stall, climb_rate=6, turn_rate=0.02)

    with pytest.raises(ValueError, match="too near the stall") as refusal:
        design(top_speed, stall_speed)
    higher_top, lower_stall = map(float, re.findall(r"to ([\d.]+) or", str(refusal.value)))
    assert design(higher_top, stall_speed).stall_speed == pytest.approx(stall_speed)
    assert design(top_speed, lower_stall).stall_speed == pytest.approx(lower_stall)


def test_a_helicopter_that_cannot_stay_up_has_only_its_glide():
    flown = air.measure_envelope(dataclasses.replace(HELICOPTER.airframe, power=30_000))
    assert flown == air.Envelope(None, None, None, None, pytest.approx(5, abs=0.1))


def test_a_helicopter_that_needs_more_than_cruise_power_has_no_cruise_speed():
    flown = air.measure_envelope(dataclasses.replace(HELICOPTER.airframe, power=95_000))
    assert (flown.cruise_speed, flown.top_speed > 30) == (None, True)
