"""All that a shift has to remember. It is one component, so a snapshot saves it."""

from dataclasses import dataclass, field

import esper
from pymunk import Vec2d

import ecs_aircraft as air

LIVES = 5
# Seconds in which a fire or the tide dies down, once its call is over.
DYING_DOWN = 40.0


@dataclass(frozen=True)
class Site:
    """A place to fly to."""

    name: str
    kind: str
    """One of cliff, boat, roof, ferry, hospital and fuel."""
    offset: Vec2d
    """Its place on the map, or on the boat."""
    height: float
    boat: int = 0
    """The entity that it moves with."""

    @property
    def position(self) -> Vec2d:
        if not self.boat:
            return self.offset
        return esper.component_for_entity(self.boat, air.RigidBody).body.local_to_world(self.offset)

    @property
    def velocity(self) -> Vec2d:
        return (
            esper.component_for_entity(self.boat, air.RigidBody).body.velocity if self.boat else Vec2d(0, 0)
        )

    @property
    def is_base(self) -> bool:
        """Whether it is a pad to land on, and not a place to fetch people from."""
        return self.kind in ("hospital", "fuel")


@dataclass(frozen=True)
class Person:
    mass: float
    points: int


@dataclass(eq=False)
class Call:
    site: Site
    people: list[Person]
    patience: float
    """Seconds that they wait in all."""
    seconds_left: float
    is_urgent: bool = False
    color: int = 0
    """Tells it from the other open calls, in the list and on the map."""
    closed_for: float = 0.0
    """Seconds since everyone was lifted, or it was too late."""

    @property
    def danger(self) -> float:
        """How far the fire, the tide or the sinking has got: 0 at first, and 1 when it is too late."""
        return min(max(1 - self.seconds_left / self.patience, 0.0), 1.0)

    @property
    def strength(self) -> float:
        """How much of the emergency is left to see: 1 until a while after the call is closed, and then down to 0."""
        return min(max(2 * (1 - self.closed_for / DYING_DOWN), 0.0), 1.0)


@dataclass(eq=False)
class Duty:
    seed: int
    map_checksum: int = 0
    seconds: float = 0.0
    points: int = 0
    rescued: int = 0
    lives: int = LIVES
    """Lifebuoys. A lost call or a lost helicopter costs one."""
    calls: list[Call] = field(default_factory=list)
    calls_made: int = 0
    until_next_call: float = 0.0
    aboard: list[Person] = field(default_factory=list)
    hook: int = 0
    """The entity on the end of the rope, while it is out."""
    on_hook: Person | None = None
    goal: Site | None = None
    """Where the arrow points."""
    is_low_on_fuel: bool = False
    """Whether the pilot has been warned since the last refuelling."""
    walked: float = 0.0
    """How far the next person has got to or from the helicopter, 0 to 1."""
    strapped_in: float = 0.0
    """How far the next person has got with putting on the sling, 0 to 1."""
    has_slipped: bool = False
    """Whether the hook has been pulled out of their hands."""
    sink: float = 2.0
    """Of the last landing, m/s."""
    until_spare: float = 0.0
    """After an accident, the seconds until the spare helicopter is ready."""
    closed: list[Call] = field(default_factory=list)
    """The calls that are over, until they have died down."""

    @property
    def carried(self) -> list[Person]:
        return [*self.aboard, self.on_hook] if self.on_hook else self.aboard

    def close(self, call: Call) -> None:
        self.calls.remove(call)
        self.closed.append(call)

    def call_at(self, site: Site | None) -> Call | None:
        return next((call for call in self.calls if call.site == site), None)
