"""Works out an aeroplane's `RunwayPerformance` from its airframe."""

import math
from functools import lru_cache

import numpy as np

from ...components import WingAirframe
from ...components.airframes import GRAVITY
from ..ground import RESTING_DRAG, float_drag_share
from ..runway_performance import RunwayPerformance
from .coefficients import WingCoefficients, airframe_coefficients
from .dynamics import TAXI_LIFT
from .guidance import SLOWEST, SLOWEST_TURN

APPROACH, HOLDING = 1.35, 1.5
"""Multiples of the stall speed."""
CRUISE = 0.85
"""Of the top speed."""
COMFORTABLE_BANK, STEEP_BANK = math.radians(25), math.radians(45)


@lru_cache(maxsize=4096)
def runway_performance(
    airframe: WingAirframe,
    carried_mass: float,
    density_ratio: float,
    power: float,
    rolling_friction: float,
    grip: float,
    liquid: bool,
) -> RunwayPerformance:
    """`power` is counted in engines. The last three arguments are those of the `Surface`."""
    unloaded, load = airframe_coefficients(airframe), (np.array([carried_mass]), np.array([density_ratio]))
    clean, dirty = unloaded.loaded(*load), unloaded.loaded(*load, flaps=1.0)
    stall_speed, climb_speed = clean.stall_speed.item(), clean.climb_speed.item()
    engines = np.array([power])

    speeds = stall_speed * np.geomspace(SLOWEST, 10, 100)
    level = speeds[clean.steady_climb(speeds, engines) > 0]
    top_speed = float(level.max()) if len(level) else math.inf
    least_speed = 1.05 * SLOWEST * stall_speed
    holding_speed = max(min(HOLDING * stall_speed, CRUISE * top_speed), least_speed)
    approach_speed = min(APPROACH * dirty.stall_speed.item(), holding_speed)

    takeoff_speed = SLOWEST * stall_speed
    rolling = takeoff_speed * (np.arange(20) + 0.5) / 20
    friction = np.full(len(rolling), airframe.rolling_friction + rolling_friction)
    stopping = taxi_stopping = friction[0] + airframe.brake_grip * grip
    if liquid:
        friction = airframe.float_drag * float_drag_share(rolling / stall_speed)
        stopping, taxi_stopping = float(friction.mean()), airframe.float_drag * RESTING_DRAG
    on_wheels = GRAVITY - TAXI_LIFT * clean.max_lift * rolling**2
    drag = rolling**2 * (clean.parasite_drag + clean.induced_drag * TAXI_LIFT**2)
    acceleration = clean.engine_thrust(rolling) * power - drag - friction * on_wheels
    takeoff_run = math.inf
    if acceleration.min() > 0 and len(level):
        takeoff_run = takeoff_speed * float((rolling / acceleration).mean())

    return RunwayPerformance(
        stall_speed=stall_speed,
        takeoff_speed=takeoff_speed,
        takeoff_run=takeoff_run,
        climb_speed=climb_speed,
        climb_rate=clean.steady_climb(clean.climb_speed, engines).item(),
        cruise_speed=max(CRUISE * top_speed, holding_speed) if len(level) else climb_speed,
        holding_speed=holding_speed,
        approach_speed=approach_speed,
        glide_slope=_unpowered_slope(clean, holding_speed),
        steepest_slope=_unpowered_slope(dirty, approach_speed),
        turn_acceleration=GRAVITY * math.tan(min(COMFORTABLE_BANK, 0.7 * airframe.max_bank)),
        steep_turn_acceleration=GRAVITY * math.tan(min(STEEP_BANK, 0.9 * airframe.max_bank)),
        turn_lag=SLOWEST_TURN + (airframe.control_lag + airframe.roll_lag) / 2,
        braking=max(0.78 * GRAVITY * float(stopping), 1e-3),
        taxi_braking=max(GRAVITY * float(taxi_stopping), 1e-3),
        taxi_radius=airframe.taxi_radius,
    )


def _unpowered_slope(coeffs: WingCoefficients, speed: float) -> float:
    return float(-coeffs.steady_climb(np.array([speed]), np.zeros(1)).item() / speed)
