"""Where a thing is, and what has hit it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np
import pymunk
from pymunk import Vec2d

from ..core.requirements import requires
from ..core.watching import watched
from ..validation import FINITE, NOT_NEGATIVE, POSITIVE, Instance, Point, Validated

RIM_COLLIDER = "RimCollider"
"""The name of a wheel's shape: it rolls, so only its closing speed counts, and it makes no crash sound."""


@dataclass(frozen=True, slots=True)
class EntityId:
    """The rule for a field that names an entity. It takes numpy's integers, as a table's `entities` are."""

    optional: bool = False

    def accept(self, label: str, value: object) -> object:
        """Return the value, or raise an error that names `label`."""
        return Instance(int, self.optional).accept(
            label, int(value) if isinstance(value, np.integer) else value
        )


POINT, OPTIONAL_POINT = Point(store_as=Vec2d), Point(optional=True, store_as=Vec2d)


class _PoseFields(NamedTuple):
    position: Vec2d
    """In the space's units."""
    angle: float = 0.0
    """Radians."""
    height: float = 0.0
    """Metres."""


class Pose(_PoseFields):
    """Where a body is: its `position` in the space's units, `angle` in radians and `height` in metres."""

    __slots__ = ()

    def __new__(cls, position: tuple[float, float], angle: float = 0.0, height: float = 0.0) -> "Pose":
        return super().__new__(cls, Vec2d(*position), angle, height)


def checked_pose(label: str, position: Any, angle: Any = 0.0, height: Any = 0.0) -> Pose:
    return Pose(
        POINT.accept(f"{label} position", position),
        FINITE.accept(f"{label} angle", angle),
        NOT_NEGATIVE.accept(f"{label} height", height),
    )


@dataclass(frozen=True, slots=True)
class Impact:
    """One of our shapes meeting another shape, or the ground.

    An impact is a new contact, or a continuing one that closes faster than 0.5 m/s, and faster than the space's
    gravity makes it in 2.5 steps. Resting, sliding and being placed against something are not impacts. Nor is
    sliding onto the next tile of a floor or wall, if the tiles are level within 2 cm and 3°; we also stop pymunk
    from snagging the body on that seam. Speeds include the climb.
    """

    speed: float
    """Relative speed at the contact point before the solver acts, m/s. On a wheel, the closing speed."""
    closing_speed: float
    """The part of the relative velocity along the normal, m/s."""
    impulse: float
    """N·s."""
    point: Vec2d
    """In the space's units."""
    normal: Vec2d
    """Unit vector towards us; (0, 0) for a contact from above or below."""
    collider: str
    """Our shape's name in `RigidBody.collider_names`, or ""."""
    other: pymunk.Shape | None
    """None for the ground."""
    other_entity: int | None = None
    """The entity whose `RigidBody` has the other shape, or None."""


@dataclass(frozen=True, slots=True)
class RayHit:
    """Where a ray or a projectile first meets something. The ground has no entity and no shape."""

    entity: int | None
    """The entity whose `RigidBody` has the shape, or None."""
    shape: pymunk.Shape | None
    """The shape that was hit, or None for the ground."""
    collider: str
    """The shape's name in `RigidBody.collider_names`, or ""."""
    point: Vec2d
    """In the space's units."""
    height: float
    """m."""
    distance: float
    """From the start, m. It is 0 for a ray that starts inside something."""


@watched()
@dataclass(slots=True, eq=False)
class RigidBody:
    """A pymunk body. One that is not in the space is added with its shapes, and leaves with the entity."""

    body: Annotated[pymunk.Body, Instance(pymunk.Body)]
    """A pymunk body that no other entity has."""
    collider_names: Annotated[dict[pymunk.Shape, str], Instance(dict)] = field(default_factory=dict)
    """A name for each shape, which impacts and hits report. A shape named `RIM_COLLIDER` is a wheel."""
    continuous: bool = True
    """False only observes: the body moves bit for bit as without us, and may tunnel."""
    impacts: list[Impact] = field(default_factory=list, init=False)
    """This tick's impacts, one for each pair of shapes."""

    if TYPE_CHECKING:  # so that a dict[Circle, str] is accepted

        def __init__(
            self, body: pymunk.Body, collider_names: dict[Any, str] = ..., continuous: bool = ...
        ) -> None: ...


@requires(RigidBody)
@watched(plain=("height", "climb_rate"))
@dataclass(slots=True, eq=False)
class Altitude(Validated):
    """Height, carried beside the 2D space. The body meets only what overlaps it in height."""

    height: Annotated[float, NOT_NEGATIVE] = 0.0
    """Of the underside above sea level, m."""
    climb_rate: Annotated[float, FINITE] = 0.0
    """m/s."""
    thickness: Annotated[float, POSITIVE] = 3.0
    """From the underside to the top, m."""
    falls: bool = False
    """With no airframe, it has weight and slides to a stop. Otherwise it keeps its `climb_rate`."""
    grounded: bool = field(init=False)
    """Standing on the ground, a roof or another body. `climb_rate` is then relative to that floor."""
    standing_on: int = field(default_factory=int, init=False, repr=False)
    """The entity that it stands on, or 0."""
    floor_height: float = field(default_factory=float, init=False, repr=False)
    """The height of the floor that it stands on, m."""
    floor_rate: float = field(default_factory=float, init=False, repr=False)
    """How fast that floor rises under the body, m/s."""
    sliding: bool = field(default_factory=bool, init=False, repr=False)
    """It touches a slope or an edge that does not hold it, so it is not `grounded`."""
    time_since_filter_check: float = field(default_factory=float, init=False, repr=False)
    """Seconds since we last checked that the collision filters let it stand on its roof."""
    expected_position: tuple[float, float] | None = field(
        default_factory=lambda: None, init=False, repr=False
    )
    """Where the last step left it, if it stands on an entity. It shows whether the game has moved it since."""

    def __post_init__(self) -> None:
        Validated.__post_init__(self)
        self.grounded = self.height == 0


@requires(RigidBody)
@watched()
@dataclass(slots=True, eq=False)
class Obstacle:
    """Gives this entity's body a roof, to fly over or land on."""

    height: Annotated[float, NOT_NEGATIVE]
    """Above sea level, m. Change it a little in each frame to move the roof."""
    rise_rate: float = field(default_factory=float, init=False, repr=False)
    """How fast the game has lately been changing `height`, m/s."""
    previous_height: float = field(init=False, repr=False)
    time_since_move: float = field(default_factory=float, init=False, repr=False)
    """What `height` was when last read, and the seconds since it changed. They give the `rise_rate`."""
    expected_position: tuple[float, float] | None = field(
        default_factory=lambda: None, init=False, repr=False
    )
    expected_angle: float = field(default_factory=float, init=False, repr=False)
    """Where the last step left its body. It shows whether the game has moved it since."""
    drift: tuple[float, float] = field(default_factory=Vec2d.zero, init=False, repr=False)
    drift_spin: float = field(default_factory=float, init=False, repr=False)
    """How fast the game has lately moved its body by setting its position and angle, in units/s and rad/s."""

    def __post_init__(self) -> None:
        self.previous_height = self.height
