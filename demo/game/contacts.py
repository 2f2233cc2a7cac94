"""What the library's collisions, crashes and zones mean in this game: a graded landing, a knock or an accident."""

import math
from typing import Protocol

import esper

import ecs_aircraft as air

from .aircraft import Aircraft
from .edge import turn_back
from .gates import Prop
from .hazards import HARD_SINK, Lookout
from .landings import GOLD, grade
from .outcome import Outcome
from .steps import Sortie
from .world import World

# Touches this close together are one landing, graded by the hardest. Seconds.
BOUNCE = 3.0
STEEP_BANK = math.radians(12)


class Losable(Sortie, Protocol):
    """A flight that an accident can end."""

    outcome: Outcome | None
    suspended: bool

    def lose(self, title: str, detail: str) -> None: ...


class Contacts:
    def __init__(self, flight: Losable, lookout: Lookout) -> None:
        self._flight, self._world, self._plane, self._lookout = flight, flight.world, flight.aircraft, lookout
        self.has_flown = False
        """Until it has, a touch is a skip on take-off, and is not graded."""
        sim, entity = flight.world.sim, flight.aircraft.entity
        self.subscriptions = [
            sim.on(air.Collided, self._on_collided, entity),
            sim.on(air.Crashed, self._on_crashed, entity),
            sim.on(air.BoundaryEntered, self._on_boundary, entity),
        ]
        self.forget()

    def forget(self) -> None:
        self.sink = 0.0
        """Of the last landing, m/s."""
        self.ditched, self._touched = False, -BOUNCE

    def _on_collided(self, event: air.Collided) -> None:
        impact, plane = event.impact, self._plane
        if plane.crashed or self._world.is_afloat(plane):
            return
        # The library wrecks an aircraft at 15 m/s. In this game, so does a drop that the gear cannot take.
        if not impact.normal.length and impact.closing_speed > plane.frame.airframe.gear_limit:
            self._world.sim.crash(plane.entity, impact)
            return
        if self._flight.outcome or self._flight.suspended:
            return
        if impact.normal.length:
            if impact.speed > 2:
                self._flight.tell(f"A knock at {impact.speed:.0f} m/s", good=False)
            return
        if impact.other and impact.other.body in self._world.woods:
            self._flight.lose("Into the trees", "Treetops are no place to land.")
            return
        if not self.has_flown:
            return
        bounced = self._world.sim.time - self._touched < BOUNCE
        self.sink = max(impact.closing_speed, self.sink * bounced)
        self._touched = self._world.sim.time
        landing = grade(self.sink)
        self._flight.tell(f"{landing.name} landing: {self.sink:.1f} m/s", good=landing.medal == GOLD)

    def _on_crashed(self, event: air.Crashed) -> None:
        if not self._flight.outcome and not self._flight.suspended and not self._world.is_afloat(self._plane):
            self._flight.lose(*_cause_of(event, self._plane, self._world, self._lookout))

    def _on_boundary(self, event: air.BoundaryEntered) -> None:
        """A zone only reports. This game sinks what touches water, and turns back what reaches the edge."""
        plane, sim = self._plane, self._world.sim
        if self._flight.suspended:
            return
        if event.zone_type is air.ZoneType.WATER and not self.ditched and not plane.has_floats:
            self.ditched = True
            sim.play(air.clips.SPLASH, plane.position, volume=min(0.05 + plane.speed / 400, 0.15))
            for engine in plane.engines:
                engine.state = air.EngineState.OFF
            if not self._flight.outcome:
                self._flight.lose(
                    "In the water", "It does not float. Keep your height until there is land below."
                )
        elif event.zone_type is air.ZoneType.OUT_OF_BOUNDS and not plane.crashed and not self.ditched:
            turn_back(self._world, plane)
            self._flight.tell("Turned back at the edge", good=False)


def _cause_of(crash: air.Crashed, plane: Aircraft, world: World, lookout: Lookout) -> tuple[str, str]:
    """A headline and an explanation."""
    impact, other = crash.impact, crash.impact.other_entity or 0
    limit = f"at {crash.speed:.0f} m/s. From {plane.damage.impact_threshold:g} m/s, a hit is a crash."
    body = impact.other.body if impact.other else None
    if esper.try_component(other, air.Controls):
        return "Mid-air collision", f"You met another aircraft {limit}"
    if body in world.woods:
        return "Into the trees", f"You hit a tree {limit}"
    if prop := esper.try_component(other, Prop):
        return "Crashed", f"You hit {prop.name} {limit}"
    if body and impact.normal.length:
        name = next((item.name for item in world.chart.level.objects if item.entity == other), "")
        name = name if name[:1].isupper() else f"the {name or 'building'}"
        return "Crashed", f"You hit {name} {limit}"
    if not body and impact.normal.length:
        return "Into the hillside", f"You hit the ground {limit}"
    if lookout.since_stall < 4:
        return "Stalled", f"Pulling up near {plane.stall_speed:.0f} m/s stalls the wing. Keep your speed up."
    if plane.frame.airframe.retractable_gear and plane.frame.gear_position < 1:
        return "Belly landing", "The landing gear was not down. Lower it well before you land."
    if abs(lookout.bank) > STEEP_BANK and impact.closing_speed < HARD_SINK:
        tip, bank = "rotor" if plane.rotor else "wing tip", abs(math.degrees(lookout.bank))
        return f"The {tip} struck", f"You touched down banked {bank:.0f}°. Level off first."
    sink, most = impact.closing_speed, plane.frame.airframe.gear_limit
    return "Came down too hard", f"You were sinking at {sink:.1f} m/s. Keep it under {most:g}."
