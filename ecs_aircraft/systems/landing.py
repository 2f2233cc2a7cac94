"""Reports take-offs and landings, and works the arrester wires."""

from __future__ import annotations

from typing import Any

import esper
import numpy as np

from ..arrays import Flags, some
from ..components import Altitude, Obstacle, RigidBody, Runway
from ..core.system import System
from ..core.tables import Table
from ..events import Landed, TookOff

AIRBORNE = 1.0
"""Seconds off the ground that make a take-off."""
HOOK = 1.0
"""How far below an aircraft its hook reaches, m."""
LEAST_CATCH_SPEED = 10.0
"""Slower than this on the ground, its hook is up, m/s."""
RUN_OUT, LEAST_PULL = 80.0, 8.0
"""A wire stops an aircraft in so many metres, or in less on a short deck, and pulls with at least so many m/s²."""


class LandingSystem(System):
    """Raises `TookOff` and `Landed`, and stops an aircraft that catches a `Runway`'s wire."""

    tables_only = True

    def process(self, dt: float) -> None:
        runways = self.sim.table(Runway)
        any_wire = bool(runways) and some(runways["wire"] >= 0)
        for _, aircraft in self.sim.fleets():
            grounded = self.sim.table(Altitude, aircraft.entities)["grounded"]
            if some(aircraft["flight_time"] != AIRBORNE * ~grounded):
                self._report(aircraft, grounded, dt)
            if any_wire:
                self._catch(aircraft, grounded, dt)
                self._pull(aircraft, grounded, dt)

    def _report(self, aircraft: Table[Any], grounded: Flags, dt: float) -> None:
        before = aircraft["flight_time"]
        after = np.minimum(np.maximum(before, 0) + dt, AIRBORNE) * ~grounded
        placed = before < 0
        if some(aloft := placed & ~grounded):
            # It was put in the air, unless it has left the ground in this tick.
            entities = aircraft.entities
            height = self.sim.table(Altitude, entities)["height"][aloft]
            floor = self.sim.physics.floor_heights(self.sim.bodies(entities).position[aloft], below=height)
            after[aloft] = np.where(height - floor > dt, AIRBORNE, after[aloft])
        aircraft["flight_time"] = after
        for row in np.flatnonzero(~placed & ((before == AIRBORNE) != (after == AIRBORNE))).tolist():
            entity = aircraft.entities.item(row)
            if self.sim.is_wreck(entity):
                continue
            runway, offset = self._runway_under(entity)
            if grounded[row]:
                impacts = esper.component_for_entity(entity, RigidBody).impacts
                sink_rate = max(
                    (each.closing_speed for each in impacts if not each.normal.length), default=0.0
                )
                self.sim.post(Landed(entity, runway, sink_rate, offset))
            else:
                self.sim.post(TookOff(entity, runway))

    def _centre_line(self, entity: int, runway: Runway) -> tuple[complex, complex, float]:
        """Its start, its direction and its length, in the world and in the space's units."""
        start, end = runway.start, runway.end
        if esper.has_component(entity, Obstacle):
            start, end = map(self.sim.body_of(entity).local_to_world, (start, end))
        line = complex(*end) - complex(*start)
        return complex(*start), line / (abs(line) or 1), abs(line)

    def _runway_under(self, aircraft: int) -> tuple[int | None, float | None]:
        """The runway whose centre line is nearest, of those that it is on or over, and its distance from that line."""
        position, scale = complex(*self.sim.body_of(aircraft).position), self.sim.units_per_meter
        runways, found = self.sim.table(Runway), []
        for entity, runway in zip(runways.entities.tolist(), runways.components, strict=True):
            start, way, length = self._centre_line(entity, runway)
            seen = (position - start) * way.conjugate()
            if 0 <= seen.real <= length and abs(seen.imag) <= runway.width / 2 * scale:
                found.append((abs(seen.imag) / scale, entity))
        return min(found)[::-1] if found else (None, None)

    def _catch(self, aircraft: Table[Any], grounded: Flags, dt: float) -> None:
        """Hook each aircraft that has just landed, or is about to, and has crossed a wire in this tick."""
        sim, scale, runways = self.sim, self.sim.units_per_meter, self.sim.table(Runway)
        bodies, height = sim.bodies(aircraft.entities), sim.table(Altitude, aircraft.entities)["height"]
        floor = sim.physics.floor_velocity(aircraft.entities)
        pace = np.abs(bodies.velocity if floor is None else bodies.velocity - floor) / scale
        hook_down = (aircraft["hook_down"] | (aircraft["flight_time"] == AIRBORNE)) & (
            pace > LEAST_CATCH_SPEED
        )
        aircraft["hook_down"] = hook_down
        if not some(free := hook_down & (aircraft["wire_pull"] == 0)):
            return
        for entity, runway in zip(runways.entities.tolist(), runways.components, strict=True):
            if runway.wire is None:
                continue
            start, way, length = self._centre_line(entity, runway)
            wire = start + runway.wire * scale * way
            seen = (bodies.position - wire) * way.conjugate() / scale
            speed = (bodies.velocity * way.conjugate()).real / scale
            # Twice its travel, since the deck may be coming to meet it.
            crossed = (
                free & (seen.real >= 0) & (seen.real < 2 * speed * dt) & (abs(seen.imag) < runway.width / 2)
            )
            if some(crossed):
                caught = crossed & (np.abs(height - sim.floor_at((wire.real, wire.imag))) <= HOOK)
                run_out = max(min(RUN_OUT, 0.6 * (length / scale - runway.wire)), 1.0)
                pull = np.maximum(pace**2 / (2 * run_out), LEAST_PULL)
                aircraft["wire_pull"] = np.where(caught, pull, aircraft["wire_pull"])

    def _pull(self, aircraft: Table[Any], grounded: Flags, dt: float) -> None:
        """Slow each hooked aircraft, and let go of it once it has stopped."""
        if not some(hooked := aircraft["wire_pull"] > 0):
            return
        bodies, floor = self.sim.bodies(aircraft.entities), self.sim.physics.floor_velocity(aircraft.entities)
        rolling = bodies.velocity if floor is None else bodies.velocity - floor
        lost = aircraft["wire_pull"] * dt * self.sim.units_per_meter / np.maximum(np.abs(rolling), 1e-9)
        bodies.set_motion(bodies.velocity - rolling * np.minimum(lost, 1), where=hooked)
        aircraft["wire_pull"] = aircraft["wire_pull"] * (lost < 1)
        # The wire also holds it down, or one that was still flying would fall from there as a stone.
        altitude = self.sim.table(Altitude, aircraft.entities)
        altitude["climb_rate"] = np.where(hooked & ~grounded, -2.0, altitude["climb_rate"])
