"""How an aeroplane's envelope is measured."""

import esper
import numpy as np

from ...components import Autopilot, FixedWing, WingAirframe
from ..flight_tests import CRUISE_POWER, HEIGHT, PATIENCE, TICK_RATE, FlightTest, TestRange, level, steady
from .coefficients import airframe_coefficients
from .design import BEST_GLIDE

ROTATION = 1.07
"""A wing is pulled off the ground at this multiple of its stall speed."""


def flight_tests(airframe: WingAirframe, test_range: TestRange) -> dict[str, FlightTest]:
    unpowered = {
        "glide_ratio": test_range.glide(BEST_GLIDE * airframe.stall_speed),
        "stall_speed": _stall(airframe, test_range),
    }
    if not airframe.engines:
        return unpowered
    return unpowered | {
        "top_speed": _speed(airframe, test_range, 1.0),
        "cruise_speed": _speed(airframe, test_range, CRUISE_POWER),
        "climb_rate": test_range.climb(airframe.climb_speed, throttle=1),
        "turn_rate": _turn(airframe, test_range),
        "takeoff_roll": _take_off(airframe, test_range),
    }


def _likely_speed(airframe: WingAirframe, throttle: float) -> float:
    """Where thrust meets drag. A test that starts there is soon steady."""
    speeds = airframe.stall_speed * np.geomspace(1.1, 40, 2000)
    climbs = airframe_coefficients(airframe).steady_climb(speeds, np.array([throttle * airframe.engines]))
    return float(speeds[climbs >= 0].max(initial=speeds[0]))


def _speed(airframe: WingAirframe, test_range: TestRange, throttle: float) -> FlightTest:
    aircraft = test_range.launch(_likely_speed(airframe, throttle), Autopilot(HEIGHT), throttle=throttle)
    return level(aircraft, aircraft.speed)


def _turn(airframe: WingAirframe, test_range: TestRange) -> FlightTest:
    speed = (airframe.stall_speed + _likely_speed(airframe, 1.0)) / 2
    coeffs = airframe_coefficients(airframe)
    if coeffs.steady_climb(np.array([speed]), np.array([airframe.engines])).item() < 0:
        return None
    return (yield from steady(test_range.launch(speed, Autopilot(HEIGHT, speed), roll=1).spin))


def _stall(airframe: WingAirframe, test_range: TestRange) -> FlightTest:
    aircraft = test_range.launch(1.5 * airframe.stall_speed, Autopilot(HEIGHT if airframe.engines else None))
    wing = esper.component_for_entity(aircraft.entity, FixedWing)
    for _ in range(round(PATIENCE * TICK_RATE)):
        yield
        if not airframe.engines:  # a glider's autopilot will not hold a height, so ease the stick back
            aircraft.controls.pitch = min(aircraft.controls.pitch + 0.03 / TICK_RATE, 1)
        if wing.stalled:
            return wing.airspeed
    return None


def _take_off(airframe: WingAirframe, test_range: TestRange) -> FlightTest:
    aircraft = test_range.launch(0, Autopilot(), height=0, throttle=1)
    for _ in range(round(PATIENCE * TICK_RATE / 4)):
        yield
        aircraft.controls.pitch = float(aircraft.speed() >= ROTATION * airframe.stall_speed)
        if not aircraft.altitude.grounded:
            return aircraft.body.position.x
    return None
