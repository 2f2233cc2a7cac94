"""What it takes to crash, and what follows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Annotated, Any

import numpy as np

from ..arrays import Flags
from .body import Pose
from .engine import Controls, Engine
from .guards import guarded
from .rules import FINITE, NOT_NEGATIVE, Each, Instance, Point


class DamageStatus(Enum):
    NORMAL = auto()
    CRASHED = auto()


def checked_pose(label: str, position: Any, angle: Any = 0.0, height: Any = 0.0) -> Pose:
    return Pose(
        Point().accept(f"{label} position", position),
        FINITE.accept(f"{label} angle", angle),
        NOT_NEGATIVE.accept(f"{label} height", height),
    )


class _OptionalPose:
    def accept(self, label: str, value: Any) -> Pose | None:
        if value is None:
            return None
        if not isinstance(value, (tuple, list)) or not 1 <= len(value) <= 3:
            raise TypeError(f"{label} must be a Pose(position, angle, height), got {value!r}")
        return checked_pose(label, *value)


class _Switchable:
    def accept(self, label: str, value: Any) -> Any:
        if not isinstance(value, type):
            raise TypeError(f"{label} must be a component class, got {value!r}")
        return value


class _Callback:
    def accept(self, label: str, value: Any) -> Any:
        if not callable(value):
            raise TypeError(f"{label} must be callable, got {value!r}")
        return value


@guarded()
@dataclass(slots=True, eq=False)
class DamageState:
    """Lets an aircraft crash and be reposed."""

    impact_threshold: Annotated[float, NOT_NEGATIVE] = 15.0
    """An impact of this speed or more is a crash, m/s."""
    auto_respawn_delay: Annotated[float, NOT_NEGATIVE] = 0.0
    """Simulated seconds from a crash to a respawn; 0 leaves it to the game."""
    disable_while_crashed: Annotated[Sequence[type], Each(_Switchable())] = (Controls, Engine)
    """Component types with an `enabled` field, on the aircraft and on what is mounted on it."""
    on_crashed: Annotated[list[Callable[[Any], object]], Each(_Callback())] = field(default_factory=list)
    """Each is called with the Crashed event."""
    on_respawned: Annotated[list[Callable[[Any], object]], Each(_Callback())] = field(default_factory=list)
    """Each is called with the Respawned event."""
    spawn_pose: Annotated[Pose | None, _OptionalPose()] = None
    """Where a respawn goes. None is filled in when this component is first seen."""
    respawn_speed: Annotated[float, NOT_NEGATIVE] = 0.0
    """Along the nose after a respawn, m/s."""
    status: Annotated[DamageStatus, Instance(DamageStatus)] = DamageStatus.NORMAL
    """Setting it disables or enables as a crash or a repose would, and raises no event."""
    disabled: list[Any] = field(default_factory=list, init=False, repr=False)
    """The components that the crash has switched off."""


def crashed_flags(statuses: list[DamageStatus]) -> Flags:
    """For `Table.derived`."""
    crashed = DamageStatus.CRASHED
    return np.array([status is crashed for status in statuses], bool)
