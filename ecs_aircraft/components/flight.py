"""What makes a body fly. An aircraft needs one airframe component, a RigidBody and an Altitude."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any

import numpy as np

from ..arrays import Floats, distinct
from ..core.requirements import requires
from ..core.tables import Table
from ..core.watching import watched
from ..validation import FINITE, NOT_NEGATIVE, Instance, Range, plain_signature
from .airframes import RotorAirframe, WingAirframe
from .body import OPTIONAL_POINT, POINT, Altitude, EntityId, RigidBody
from .engine import Controls
from .trip import Phase, Trip, TripCommand


def _state(default: Any) -> Any:
    """A field that the systems keep from tick to tick."""
    return field(default=default, kw_only=True, repr=False)


@requires(RigidBody, Altitude)
@plain_signature
@dataclass(slots=True, eq=False)
class Aircraft:
    """The base of `FixedWing`, `Rotorcraft` and the component of your own flight model.

    The entity needs a `RigidBody` with its nose along +x, and an `Altitude`. Its body ignores the space's gravity
    and damping. Forces and impulses still act on it; `body.mass` changes only its collisions.
    """

    __abstract__ = True

    airframe: Any
    """An `Airframe` of the kind that the flight model flies."""
    airspeed: Annotated[float, NOT_NEGATIVE] = 0.0
    """Its speed through the air, m/s. The flight model sets it."""
    bank: Annotated[float, FINITE] = 0.0
    """How far it leans, radians; positive is towards increasing angle. The flight model sets it."""

    carried_mass: float = _state(0.0)
    """The mass of its `Fuel` and `Payload`, kg, to within 0.1%. `WeightSystem` sets it."""
    density_ratio: float = _state(1.0)
    """The density of the air around it, over that at sea level. `AtmosphereSystem` sets it."""

    hull_radius: float = _state(0.0)
    """How far its shapes reach from its position, m. Avoidance measures it when it is 0, so set it to 0 if you
    change them."""

    smoothed_pitch: float = _state(0.0)
    """`Controls.pitch` as the aircraft feels it, after `ControlDamage` and the airframe's `control_lag`."""
    smoothed_roll: float = _state(0.0)
    """`Controls.roll` as the aircraft feels it, after `ControlDamage` and the airframe's `control_lag`."""
    smoothed_yaw: float = _state(0.0)
    """`Controls.yaw` as the aircraft feels it, after `ControlDamage` and the airframe's `control_lag`."""
    smoothed_brake: float = _state(0.0)
    """`Controls.brake` as the aircraft feels it, after `ControlDamage` and the airframe's `control_lag`."""
    smoothed_collective: float = _state(0.0)
    """`Controls.collective` as the aircraft feels it, after `ControlDamage` and the airframe's `control_lag`."""

    flaps_position: Annotated[float, Range(0, 1)] = _state(0.0)
    """Where the flaps are now, 0 (up) to 1, on their way to `Controls.flaps`."""
    gear_position: Annotated[float, Range(0, 1)] = _state(1.0)
    """Where the landing gear is now, 0 (up) to 1 (down and locked), on its way to `Controls.gear`."""

    flight_time: float = _state(-1.0)
    """Seconds off the ground, counted until it has taken off; -1 after a spawn or a repose. `LandingSystem` sets it."""
    hook_down: bool = _state(False)
    """Whether an arrester wire would catch it: in flight, and until it has slowed after landing."""
    wire_pull: float = _state(0.0)
    """How hard an arrester wire is slowing it, m/s², or 0."""

    on_autopilot: bool = _state(False)
    """Whether it had an `Autopilot` in the last tick. `AutopilotSystem` sets it."""
    autopilot_pitch: float = _state(0.0)
    """The autopilot's last pitch command, kept so that it can centre the control when it lets go."""
    autopilot_roll: float = _state(0.0)
    """The autopilot's last roll command, kept so that it can centre the control when it lets go."""
    autopilot_yaw: float = _state(0.0)
    """The autopilot's last yaw command, kept so that it can centre the control when it lets go."""
    autopilot_brake: float = _state(0.0)
    """The autopilot's last brake command, kept so that it can centre the control when it lets go."""
    autopilot_collective: float = _state(0.0)
    """The autopilot's last collective command, kept so that it can centre the control when it lets go."""


@watched()
@dataclass(slots=True, eq=False)
class FixedWing(Aircraft):
    """Makes an entity fly as an aeroplane, with its nose along the body's +x.

    Hands off, it flies level, or glides if it lacks the power. With one engine out, a twin yaws and rolls towards
    that engine. A wreck has no lift: it falls, and skids to a stop.
    """

    airframe: Annotated[WingAirframe, Instance(WingAirframe)]
    """Its fixed figures, such as mass and wing area."""
    bank: Annotated[float, Range(-1.5, 1.5)] = 0.0
    """How far it leans, -1.5 to 1.5 radians; positive turns towards increasing angle. The flight model sets it."""
    stalled: bool = False
    """Whether the wing is stalled. It stalls when it is pulled hard with little power, and recovers when the stick
    is eased. At full power, full pitch holds it just above the stall."""
    pitch_trim: float = _state(0.0)
    """What the autopilot has learnt that it must add to `Controls.pitch`, -1 to 1."""
    throttle_trim: float = _state(0.0)
    """What the autopilot has learnt that it must add to `Controls.throttle`, -1 to 1."""
    balancing_yaw: float = _state(0.0)
    """The `Controls.yaw` that would cancel uneven thrust, as from a dead engine, -1 to 1. The flight model sets it."""
    trimmed: bool = _state(False)
    """False after a spawn or a repose, until the autopilot has first run."""

    @property
    def stall_speed(self) -> float:
        """The airspeed below which it cannot fly level now, with its load and flaps and in the air around it, m/s.

        It is read-only. A turn raises it by `1 / sqrt(cos(bank))`. `airframe.stall_speed` is the figure for
        no load and no flaps at sea level.
        """
        airframe = self.airframe
        lift_ratio = self.density_ratio * (1 + airframe.flap_lift / airframe.max_lift * self.flaps_position)
        return float(loaded_stall_speed(airframe.stall_speed, airframe.mass, self.carried_mass, lift_ratio))

    @staticmethod
    def stall_speeds(table: "Table[FixedWing]") -> Floats:
        """The `stall_speed` of each row, or 0 with no wing: `sim.table(FixedWing).cached(FixedWing.stall_speeds)`."""
        unloaded, mass, flap_gain = table.cached(_stall_figures)
        lift_ratio = table.get("density_ratio", 1.0) * (1 + flap_gain * table["flaps_position"])
        return loaded_stall_speed(unloaded, mass, table["carried_mass"], lift_ratio)


def loaded_stall_speed(
    unloaded: Floats | float,
    mass: Floats | float,
    carried_mass: Floats | float,
    lift_ratio: Floats | float,
) -> Floats:
    """An airframe's stall speed with a load, and with `lift_ratio` times its usual lift from the air and its flaps."""
    lift_per_weight = mass / (mass + carried_mass) * lift_ratio
    speed: Floats = unloaded * (1 / np.sqrt(lift_per_weight))
    return speed


def _stall_figures(wings: Table[FixedWing]) -> Floats:
    airframes, rows = distinct(wings["airframe"])
    figures = [
        (each.stall_speed, each.mass, each.flap_lift / each.max_lift) if each else (0.0, 1.0, 0.0)
        for each in airframes
    ]
    return np.reshape(figures, (-1, 3))[rows].T


@watched()
@dataclass(slots=True, eq=False)
class Rotorcraft(Aircraft):
    """Makes an entity fly as a helicopter, with its nose along the body's +x.

    Hands off, it hovers over one place, in wind too. With no power it autorotates: raise the collective in the last
    few metres, and the rotor's spin cushions the landing.
    """

    airframe: Annotated[RotorAirframe, Instance(RotorAirframe)]
    """Its fixed figures, such as mass and rotor size."""
    rotor_rpm: Annotated[float, NOT_NEGATIVE] = 0.0
    """The main rotor's speed, RPM. The flight model sets it."""
    load: Annotated[float, NOT_NEGATIVE] = 0.0
    """The share of the engines' power that the rotor draws, 0 to 1. The flight model sets it."""
    tilt: Annotated[tuple[float, float], POINT] = _state((0.0, 0.0))
    """The rotor's thrust along and across the nose, over its upward thrust."""
    restart_rotor: bool = _state(False)
    """Set by a repose: the next tick brings the rotor straight to the engines' speed."""
    expected_climb: float = _state(0.0)
    """The climb rate at the end of the last tick, m/s. If it is less in the next, something such as a rope has
    pulled it down."""
    slung_weight: float = _state(0.0)
    """The steady downward pull of a rope or the like, m/s². The rotor makes up for it with more power."""


Waypoint = tuple[float, float, float]


class _Route:
    def accept(self, label: str, value: Any) -> tuple[Waypoint, ...]:
        try:
            points = tuple((float(x), float(y), float(height)) for x, y, height in value)
        except (TypeError, ValueError):
            raise TypeError(f"{label} must be a list of (x, y, height), got {value!r}") from None
        for x, y, height in points:
            if not (math.isfinite(x + y + height) and height >= 0):
                raise ValueError(
                    f"{label} needs finite points, with heights of 0 or more; got {x, y, height}"
                )
        return points


@requires(Controls, Aircraft)
@watched()
@dataclass(slots=True, eq=False)
class Autopilot:
    """Flies an aircraft by writing to its `Controls`. It holds what is set, and leaves the other controls to the
    game.

    `destination` outranks all other orders. `follow` outranks `route`, which outranks `target` and `height`;
    `target` outranks `heading`. A field that is None is not held.
    """

    height: Annotated[float | None, Range(0, optional=True)] = None
    """The height to hold above sea level, m, 0 or more. An aeroplane holds it by pitch, and takes off if it has the
    speed. A helicopter holds it by collective.

    Set it to 0 to land on the ground or roof below. An aeroplane then rolls on at `speed`. A helicopter lands on
    its `target` if it has one.
    """
    speed: Annotated[float | None, Range(0, optional=True)] = None
    """The speed to hold, m/s, 0 or more. With `follow`, it is the fastest that the follower flies.

    An aeroplane's is its airspeed, and at least 1.1 times its stall speed. It is held by throttle, or with no
    `height` by pitch, diving if it must. A helicopter's is its speed over the ground.
    """
    heading: Annotated[float | None, Range(optional=True)] = None
    """The body's angle to hold, radians. An aeroplane holds it by roll, and banks less when slow; a helicopter by
    yaw. While it steers an aeroplane, by any order, it also holds the rudder against a dead engine."""
    target: Annotated[tuple[float, float] | None, OPTIONAL_POINT] = None
    """A place to fly to, in the space's units. An aeroplane passes over it and comes round again. A helicopter
    stops there, and then faces `heading`."""
    enabled: bool = True
    """False hands the controls back, with the stick centred."""
    _: KW_ONLY
    route: Annotated[Sequence[Waypoint], _Route()] = ()
    """The points `(x, y, height)` still to fly to, in the space's units and metres. Assign a new route at any time;
    it is kept as a tuple.

    It keeps to the line between the points, whatever the wind, and begins each turn before the corner. A helicopter
    slows for corners. When the first point is passed, it is taken off and `WaypointReached` is raised. The last point
    becomes the `target` and `height`. An aircraft that has not climbed to a point in time comes round again.

    A point at height 0 is a landing, and is reached on the ground. A helicopter lands on it. An aeroplane comes
    down a 3° slope along the last leg, touches down up to a few hundred metres from it, and rolls on at `speed`.

    An aeroplane on the ground taxis to points at height 0, if its `speed` is too low to fly. It slows for corners,
    and brakes at the end.
    """
    loop: bool = False
    """Whether a point that is reached goes to the back of the route."""
    arrival_radius: Annotated[float | None, Range(0, above=True, optional=True)] = None
    """Set it when the aircraft must fly through its points, m, above 0. It then does not cut corners, and comes round
    again for a point that it misses by more, across the ground or in height. With None, a point need only be passed,
    and the last is reached within 15 m plus half a second of flight."""
    follow: Annotated[int | None, EntityId(optional=True)] = None
    """An entity with a `RigidBody` to keep up with, for as long as it exists.

    Without `height`, it matches the height of a leader that is in the air. Give it an `offset`, or it flies into
    the leader. An aeroplane makes passes over anything slower than it can fly. With a `height` of 0, a helicopter
    lands on an entity that has an `Obstacle`.
    """
    offset: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """The place to keep on the body of the entity that it follows, in the space's units."""
    clearance: Annotated[float | None, Range(0, optional=True)] = None
    """The metres to keep above the ground and roofs ahead, 0 or more. With None, it does not look out.

    It looks two minutes ahead, twice a second, and climbs above its `height` in time. If it cannot, a helicopter
    slows down. An aeroplane turns away and tries again as it climbs, and so does a helicopter that cannot climb
    from a hover. In a tight spot it settles for about half the clearance. Set `speed` too, so that it has the
    throttle, and add the length of the rope for a slung load.

    It does not avoid walls that have no `Obstacle`. A helicopter stays above whatever stands near
    its pad, and then comes straight down. An aeroplane gives up its clearance on its final approach. It is not a path
    finder: an aeroplane may circle for a long time in front of ground that is higher than its ceiling.
    """
    climb_rate: Annotated[float | None, Range(optional=True)] = None
    """The climb rate to hold when there is no `height`, `route` or `follow`, m/s; a negative one descends. An
    aeroplane gives up climb before it stalls. Only a `clearance` ends a descent."""
    throttle_only: bool = False
    """True makes it an autothrottle: it holds an aeroplane's `speed` by throttle, and moves no other control."""
    destination: Annotated[int | None, EntityId(optional=True)] = None
    """An entity with a `Stand` or a `Runway` to go to, from wherever it is, on the ground or in the air.

    It starts its engines, taxis, takes off, flies there, waits its turn, lands, parks and raises `Arrived`. It stops
    its engines on a stand, and stays on a runway. Change it at any time. If it cannot be done, `DestinationRefused`
    says why, and the aircraft stays where it is or circles. Of the other orders it keeps only `clearance` and
    `separation`.
    """
    flight_director: bool = False
    """True plans an aeroplane's way to its `destination` for a player, and puts what to fly in `trip.advice`. That goes
    on in the air while it is not `enabled`, and then no control is moved."""
    cleared_to_taxi: bool = True
    """False keeps an aeroplane with a `destination` on its stand, or stops it on a taxiway."""
    cleared_to_take_off: bool = True
    """False holds it short of the runway, or a helicopter on the ground. A take-off run that has begun goes on."""
    cleared_to_land: bool = True
    """False keeps it circling at its `destination`, and sends it around if it has begun its approach."""
    phase: Annotated[Phase | None, Instance(Phase, optional=True)] = field(
        default_factory=lambda: None, init=False
    )
    """What it is doing to reach its `destination`. It is None without one, for a wreck, and when it neither flies nor
    advises. `AirfieldSystem` sets it, five times a second."""
    trip: Trip | None = field(default_factory=lambda: None, init=False, repr=False)
    """More about that trip, such as its runway, or None when `phase` is. `AirfieldSystem` sets it."""

    trip_command: TripCommand | None = field(default_factory=lambda: None, init=False, repr=False)
    """What the trip's last decision was."""
    separation: Annotated[float | None, Range(0, optional=True)] = None
    """The metres to keep from other aircraft while it has a `target`, a `route` or an entity to `follow`, 0 or more.
    0 turns avoidance off. None suits their size and speed: two trainers pass 35 m apart, or 10 m above one another.

    It looks 12 s ahead, and climbs, descends, turns or stops, but never towards the ground or a roof. It leaves alone
    what it is to ram or land on, and its own followers. A formation flies closer. It holds its course on the ground,
    on tow, and as an aeroplane in the last 30 m of a descent to land.
    """
    ignore: Annotated[int | None, EntityId(optional=True)] = None
    """An aircraft that it does not give way to, such as one that it is attacking."""
    right_of_way: bool = False
    """True makes it hold its course, as on a final approach. Others still give way to it."""

    dodge_course: float | None = _state(None)
    """The direction in which it is giving way, radians, or None."""
    dodge_speed: float | None = _state(None)
    """The speed at which it is giving way, m/s, or None."""
    dodge_height: float | None = _state(None)
    """The height at which it is giving way, m, or None."""
    trail: float = _state(0.0)
    """How far it has dropped back from its slot: 0 is in formation, and 1 in line behind its leader."""
    leader_velocity: Annotated[tuple[float, float] | None, OPTIONAL_POINT] = _state(None)
    """Its leader's velocity a moment ago, m/s, which shows how the leader is turning."""
    leg_start: Annotated[tuple[float, float] | None, OPTIONAL_POINT] = _state(None)
    """Where the leg that it is flying began, m. None while it is still turning towards a route."""
    leg_end: Annotated[tuple[float, float] | None, OPTIONAL_POINT] = _state(None)
    """Where that leg ends, m. A route that does not begin here is a new one."""
    waypoint_wait: float = _state(0.0)
    """Seconds until the next point of a very small loop may count as reached."""
    safe_height: float = _state(0.0)
    """The least height that keeps its `clearance`, as of its last look ahead, m."""
    safe_speed: float | None = _state(None)
    """The most speed at which it can still climb over what is ahead, m/s. None is no limit."""
    detour: float | None = _state(None)
    """The direction in which it is turning away from high ground, radians, or None."""
    next_look: float = _state(0.0)
    """Seconds until it looks ahead again."""


@watched()
@dataclass(slots=True, eq=False)
class Wind:
    """The air's motion everywhere. A world has at most one. Each `LocalWind` adds to it."""

    velocity: Annotated[tuple[float, float], POINT]
    """The wind's speed along x and y, m/s. It points the way that the air moves."""
    gust: Annotated[float, NOT_NEGATIVE] = 0.0
    """The typical size of its random changes, m/s, 0 or more. Gusts follow `install`'s `seed`."""
    current_gust: Annotated[tuple[float, float], POINT] = _state((0.0, 0.0))
    """The gust that is blowing now, in multiples of `gust`."""
    ridge_lift: bool = False
    """Whether it rises where it blows up the `Terrain`, and sinks where it blows down. At the ground it follows the
    slope; 300 m above, about a third of that is left, and less over a narrow ridge."""
