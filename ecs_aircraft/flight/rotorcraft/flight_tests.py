"""How a helicopter's envelope is measured."""

import esper

from ...components import Autopilot, Rotorcraft
from ..flight_tests import CRUISE_POWER, HEIGHT, TICK_RATE, FlightTest, TestRange, level

ROTOR_SPEED = 35.0
"""A helicopter climbs, turns and autorotates at this speed, m/s."""


def flight_tests(test_range: TestRange) -> dict[str, FlightTest]:
    flat_out = test_range.launch(ROTOR_SPEED, Autopilot(), pitch=-1)
    turning = test_range.launch(ROTOR_SPEED, Autopilot(HEIGHT, ROTOR_SPEED), roll=1)
    return {
        "top_speed": level(flat_out, flat_out.speed),
        "cruise_speed": _governed_cruise(test_range),
        "climb_rate": test_range.climb(ROTOR_SPEED, collective=1),
        "turn_rate": level(turning, turning.spin),
        "glide_ratio": test_range.glide(ROTOR_SPEED),
    }


def _governed_cruise(test_range: TestRange) -> FlightTest:
    aircraft = test_range.launch(ROTOR_SPEED, Autopilot(HEIGHT))
    rotor = esper.component_for_entity(aircraft.entity, Rotorcraft)

    def speed_while_trimming() -> float:
        pitch = (aircraft.controls.pitch or -0.5) + 0.05 * (rotor.load - CRUISE_POWER) / TICK_RATE
        aircraft.controls.pitch = min(max(pitch, -1), -0.01)
        return aircraft.speed()

    speed = yield from level(aircraft, speed_while_trimming)
    return speed if rotor.load < CRUISE_POWER + 0.02 else None
