"""What the systems report. Subscribe with `sim.on`."""

from dataclasses import dataclass

from .components import EngineState, Impact, ZoneType


@dataclass(frozen=True, slots=True)
class Event:
    """Subscribing to this gets every event."""

    entity: int


@dataclass(frozen=True, slots=True)
class Collided(Event):
    """The hardest impact with one other body in one tick."""

    impact: Impact


@dataclass(frozen=True, slots=True)
class Crashed(Event):
    speed: float
    """Of that tick's hardest impact, m/s."""
    impact: Impact


@dataclass(frozen=True, slots=True)
class Respawned(Event):
    """After a respawn or any other repose."""


@dataclass(frozen=True, slots=True)
class BoundaryEntered(Event):
    zone: int
    """The zone's entity."""
    zone_type: ZoneType


@dataclass(frozen=True, slots=True)
class BoundaryExited(Event):
    zone: int
    """The zone's entity, which may have been deleted."""
    zone_type: ZoneType


@dataclass(frozen=True, slots=True)
class EngineStateChanged(Event):
    """`entity` is the one that has the Engine."""

    old: EngineState
    new: EngineState
