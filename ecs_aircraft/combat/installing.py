"""Adds combat to a simulation."""

from typing import TYPE_CHECKING

import ecs_aircraft as air
from ecs_aircraft.extending import require_system

from .damaging import HealthSystem
from .guns import GunSystem
from .health import Health
from .pilots import CombatPilot, CombatPilotSystem
from .sounds import CombatAudioSystem
from .warheads import WarheadSystem
from .weapons import Bullet, Gun, Warhead

if TYPE_CHECKING:
    from ecs_aircraft import kit

for _component, _system in {
    Gun: GunSystem,
    Bullet: GunSystem,
    Warhead: WarheadSystem,
    Health: HealthSystem,
    CombatPilot: CombatPilotSystem,
}.items():
    require_system(_component, _system, "Call combat.install(sim) before the first frame")


def install(sim: air.Simulation) -> None:
    """Add combat's systems to a simulation. A second call does nothing."""
    if not isinstance(sim, air.Simulation):
        raise TypeError(f"combat.install takes the simulation from air.install(), got {sim!r}")
    if any(sim.get_systems(kind) for kind in (GunSystem, WarheadSystem, HealthSystem)):
        return
    sim.add_system(WarheadSystem(sim), after=air.ProjectileSystem)  # shells and targets have both moved
    sim.add_system(GunSystem(sim), after=air.ProjectileSystem)  # a round starts where its gun now is
    sim.add_system(CombatPilotSystem(sim), before=GunSystem)  # which fires the triggers that it pulls
    sim.add_system(HealthSystem(sim), before=air.DamageSystem)
    sim.add_system(CombatAudioSystem(sim), after=air.CrashAudioSystem)


def show(game: "kit.Game") -> None:
    """Let a game's players fire, and show them the fight. Call it once. It installs combat, if you have not.

    Each player gets a health gauge and a count of rounds in `instruments`, arrows to the nearest enemies, red
    tracers from them, the particles of blasts and damage, and the layers "sides", "gunsight", "turrets" and "aircraft
    turrets". To draw a turret yourself, give its entity a `kit.Appearance(opacity=0)`.

    These actions are bound, unless you have bound them or used their keys:

    | Action | Key | Second player's | Gamepad | Flight stick |
    |---|---|---|---|---|
    | `fire` | F | Enter | A | button 0 |
    | `bomb` | R | right Shift | Y | button 3 |
    """
    from . import display

    display.add_to(game)
    install(game.sim)
