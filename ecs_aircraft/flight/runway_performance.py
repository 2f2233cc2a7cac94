"""What a flight model tells the autopilot about an aircraft that needs a runway."""

from typing import NamedTuple


class RunwayPerformance(NamedTuple):
    """How one aircraft takes off, approaches, lands and taxis, with its load and on one surface. In SI units.

    Speeds are airspeeds, and runs are in still air. A slope is metres down for each metre through the air.
    """

    stall_speed: float
    """With the flaps up."""
    takeoff_speed: float
    """At which it leaves the ground."""
    takeoff_run: float
    """Infinite if it cannot reach that speed."""
    climb_speed: float
    """For its best climb, or a glider's best glide."""
    climb_rate: float
    """At that speed. It is negative if it has too little power to fly level."""
    cruise_speed: float
    """Between airfields."""
    holding_speed: float
    """For circling, with the flaps up."""
    approach_speed: float
    """With the flaps and gear down."""
    glide_slope: float
    """Its flattest descent with no power."""
    steepest_slope: float
    """The steepest descent that gains no speed, with the flaps and gear down."""
    turn_acceleration: float
    """Sideways, in a comfortable turn at those speeds."""
    steep_turn_acceleration: float
    """The same in the steepest turn that a player is asked for."""
    turn_lag: float
    """The seconds by which its track lags behind the course that it is given."""
    braking: float
    """Its mean deceleration in a landing roll."""
    taxi_braking: float
    """The deceleration that it can count on at a walking pace."""
    taxi_radius: float
    """Of its tightest turn on the ground."""
