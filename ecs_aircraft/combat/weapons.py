"""Guns, and what they fire."""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Annotated, Any

import numpy as np

import ecs_aircraft as air
from ecs_aircraft.extending import Count, EntityId, Flags, Instance

_NOT_NEGATIVE, _POSITIVE = air.Range(0), air.Range(0, above=True)


@dataclass(frozen=True, slots=True)
class Bullet:
    """Beside a `Projectile`: it damages what it hits."""

    damage: float
    """Points, 0 or more."""

    def __post_init__(self) -> None:
        _NOT_NEGATIVE.accept("Bullet.damage", self.damage)


@air.watched()
@dataclass(slots=True, eq=False)
class Warhead:
    """Makes a bomb, shell or missile of a `Projectile` or a body, which is deleted when it bursts.

    It bursts on a hit, near an enemy, at the end of its life, or when its own `Health` runs out. The blast hurts
    friend and foe, but never its owner. Walls and hills shelter from it.
    """

    damage: Annotated[float, _NOT_NEGATIVE] = 100.0
    """Points at the centre. They fall evenly to 0 at `radius`."""
    radius: Annotated[float, _POSITIVE] = 20.0
    """How far the blast reaches in three dimensions, to the nearest part of a target, m."""
    proximity: Annotated[float, _NOT_NEGATIVE] = 0.0
    """It bursts as it passes within this of an enemy's middle, m. 0 is off."""
    _: KW_ONLY
    fuse: Annotated[float | None, air.Range(0, optional=True)] = None
    """Seconds until it bursts, counting down. Set 0 to burst it now. A `Projectile` also bursts at its `lifetime`."""
    owner: Annotated[int | None, EntityId(optional=True)] = None
    """Who gets the credit. None is the `Projectile`'s owner."""
    team: Annotated[str | None, Instance(str, optional=True)] = None
    """The name of the `Team` whose enemies set it off. None is its owner's."""
    spent: bool = field(default=False, repr=False)
    """Read: whether it has burst."""


@air.watched()
@dataclass(slots=True, eq=False, kw_only=True)
class Gun:
    """Fires while its `trigger` is set. With a `traverse` it is a turret, which aims and fires by itself.

    Put it on an entity with a `RigidBody`, or for several guns, each on an entity with a `Mount`. Rounds leave with
    the shooter's velocity added, and never hit the shooter. They do hit friends. A wreck's guns are silent.

    Height is hard to judge from above, so a fixed gun tilts by itself towards the enemy that is nearest to its line.
    """

    damage: Annotated[float, _NOT_NEGATIVE] = 8.0
    """Points for each hit, if there is no `warhead`."""
    rate: Annotated[float, air.Range(0, 200, above=True)] = 10.0
    """Rounds a second, up to 200."""
    speed: Annotated[float, _NOT_NEGATIVE] = 500.0
    """At the muzzle, m/s. 0 drops a bomb."""
    range: Annotated[float, _POSITIVE] = 450.0
    """How far from the gun a round flies, m."""
    spread: Annotated[float, air.Range(0, 1)] = 0.01
    """The standard deviation of a round's direction, sideways and in height, radians."""
    ammo: Annotated[int | None, Count(0, optional=True)] = None
    """The rounds that are left. None is endless. A respawn does not refill it."""
    falls: bool = False
    """Gravity bends the rounds' path. Aiming allows for it."""
    warhead: Annotated[Warhead | None, Instance(Warhead, optional=True)] = None
    """Each round gets a copy. A turret times its shells to burst as they reach the target."""

    angle: Annotated[float, air.Range()] = 0.0
    """Which way it faces, from the nose, radians. A tail gun's is π."""
    traverse: Annotated[float, air.Range(0, math.tau)] = 0.0
    """How far it swings either side of `angle`, radians. 0 is a fixed gun, and π or more is all round."""
    elevation: Annotated[float | None, air.Range(0, math.pi / 2, optional=True)] = None
    """How far it tilts up or down, from level or from an aeroplane's flight path, radians. None is 0.35 for a fixed
    gun, and π/2 for a turret."""
    turn_rate: Annotated[float, _POSITIVE] = 2.0
    """How fast a turret swings, rad/s."""
    automatic: bool = True
    """A turret fires whenever it is on target. False waits for the `trigger`, which makes it an aid to aiming."""

    trigger: bool = False
    """It fires while this is set."""
    target: Annotated[int | None, EntityId(optional=True)] = None
    """The body to aim at. With None, or while that is destroyed or out of reach, it chooses an enemy."""
    enabled: bool = True
    """False holds its fire."""
    action: Annotated[str, Instance(str)] = "fire"
    """The action that works the `trigger` when a player flies it, after `combat.show`."""
    clip: Annotated[air.Clip | None, Instance(air.Clip, optional=True)] = None
    """The sound of a round. None is ours: a machine gun, or a cannon if it has a `warhead`. A bomb leaves silently."""
    volume: Annotated[float, _NOT_NEGATIVE] = 1.0
    """Multiplies the sound's usual volume."""

    tracking: int = field(default=0, repr=False)
    """Read: the entity that a turret is following, or 0."""
    swing: float = field(default=0.0, repr=False)
    """Read: how far a turret has swung from `angle`, radians."""
    reload: float = field(default=0.0, repr=False)
    """Read: seconds until it can fire again."""
    next_look: float = field(default=0.0, repr=False)
    """Read: seconds until a turret chooses its target again."""
    held_by_pilot: bool = field(default=False, repr=False)
    """Read: whether it is a `CombatPilot` that has set its `trigger`, and so will let go of it."""

    @staticmethod
    def turret(**changes: Any) -> "Gun":
        """A machine gun that swings all round. Keyword arguments change any field."""
        usual: dict[str, Any] = {"traverse": math.pi, "damage": 4.0, "rate": 6.0, "spread": 0.025}
        return Gun(**usual | changes)

    @staticmethod
    def flak(**changes: Any) -> "Gun":
        """A slow turret whose shells burst near their target. Keyword arguments change any field."""
        usual: dict[str, Any] = {"rate": 0.7, "speed": 350.0, "range": 900.0, "warhead": Warhead(30, 20, 12)}
        return Gun.turret(**usual | changes)

    @staticmethod
    def rockets(**changes: Any) -> "Gun":
        """Unguided rockets, on the action "bomb". Keyword arguments change any field."""
        usual: dict[str, Any] = {
            "rate": 2.0,
            "speed": 200.0,
            "range": 600.0,
            "warhead": Warhead(80, 14, 5),
            "action": "bomb",
        }
        return Gun(**usual | changes)

    @staticmethod
    def bombs(**changes: Any) -> "Gun":
        """A bomb rack, on the action "bomb". Keyword arguments change any field."""
        usual: dict[str, Any] = {
            "rate": 2.0,
            "speed": 0.0,
            "falls": True,
            "warhead": Warhead(250, 35),
            "action": "bomb",
        }
        return Gun(**usual | changes)


def has_ammo(guns: air.Table[Gun]) -> Flags:
    return np.array([ammo != 0 for ammo in guns["ammo"]], bool)
