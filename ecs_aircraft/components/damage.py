"""What it takes to crash, and what follows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Annotated, Any

from ..arrays import Flags, are
from ..core.requirements import requires
from ..core.tables import Table
from ..core.watching import watched
from ..validation import NOT_NEGATIVE, Each, Instance
from .body import Pose, RigidBody, checked_pose
from .engine import Controls, Engine


class DamageStatus(Enum):
    """Whether an aircraft is whole or a wreck."""

    NORMAL = auto()
    CRASHED = auto()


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


@requires(RigidBody)
@watched()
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
    time_since_crash: Annotated[float, NOT_NEGATIVE] = field(default=0.0, kw_only=True)
    """Simulated seconds as a wreck, which the automatic respawn counts."""
    disabled: list[Any] = field(default_factory=list, init=False, repr=False)
    """The components that the crash has switched off."""
    parts_seen: list[Any] = field(default_factory=list, init=False, repr=False)
    """Those that the crash has dealt with, switched off or not. The game is free to enable them again."""

    @staticmethod
    def crashed_rows(table: "Table[DamageState]") -> Flags:
        """Which rows of a table are wrecks: `sim.table(DamageState).cached(DamageState.crashed_rows)`."""
        return are(table["status"], DamageStatus.CRASHED)
