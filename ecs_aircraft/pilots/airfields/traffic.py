"""Reads the world for one round of decisions: a `Flight` for each trip, and a `Tower` for each airfield."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import esper
import numpy as np

from ...arrays import Ints, some
from ...components import (
    Altitude,
    Autopilot,
    Controls,
    DamageState,
    Obstacle,
    Phase,
    RigidBody,
    Surface,
    Trip,
)
from ...core.tables import Table
from ...flight.engines import EngineOutput
from ...flight.model import FlightModel
from ..hulls import hull_radii
from .director import flown_by_hand
from .flight import PAVED, Body, Flight
from .layout import Airfield, Frame, Layout, is_flat
from .taxi_routes import OFF_TAXIWAY
from .tower import Tower

if TYPE_CHECKING:
    from ...simulation import Simulation

VEHICLE_RADIUS = 4.0
"""What is allowed for a body that is not an aircraft, m."""
IN_SIGHT = 5000.0
"""A tower sees aircraft in the air this far beyond its airfield, m."""
JUMP = 30.0
"""An aircraft that is this much further on than a second's travel has been moved by the game, m."""
KEPT_PHASES = Phase.LINE_UP, Phase.TAKE_OFF, Phase.CLIMB
"""A new destination does not interrupt these."""


class Traffic:
    """All that moves, as it is now."""

    def __init__(self, sim: Simulation, layout: Layout) -> None:
        self._sim, self._layout = sim, layout
        self.flights: list[Flight] = []
        self._others: list[Body] = []
        for model, aircraft in sim.fleets():
            self._read_aircraft(model, aircraft)
        self.flights.sort(key=lambda each: each.entity)
        self._towers = {each: Tower(sim, each, self._frame(each)) for each in layout.airfields}
        self._read_vehicles()
        self._here: dict[int, Tower] = {}
        self._share_out()

    def towers_of(self, flight: Flight) -> tuple[Tower | None, Tower | None]:
        """Of the airfield that it is on or is leaving, and of its destination."""
        return self._here.get(flight.entity), self._tower_of(flight.trip.destination)

    def _tower_of(self, entity: int | None) -> Tower | None:
        airfield = self._layout.airfield_of.get(entity or 0)
        return self._towers[airfield] if airfield else None

    def _read_aircraft(self, model: FlightModel, aircraft: Table[Any]) -> None:
        sim, entities, scale = self._sim, aircraft.entities, 1 / self._sim.units_per_meter
        bodies, altitude, pilots = (
            sim.bodies(entities),
            sim.table(Altitude, entities),
            sim.table(Autopilot, entities),
        )
        controls, floor = sim.table(Controls, entities), sim.physics.floor_velocity(entities)
        wrecked = sim.table(DamageState, entities).cached(DamageState.crashed_rows)
        height, grounded = altitude["height"], altitude["grounded"]
        engaged = pilots["enabled"] & controls["enabled"] & ~pilots["throttle_only"]
        if some(advises := pilots["flight_director"] & ~grounded) and _needs_runways(model, aircraft):
            engaged = engaged | advises
        engaged = engaged & ~wrecked
        above_floor = height * ~grounded
        if some(flying := engaged & ~grounded) and not is_flat(sim):
            above_floor[flying] -= sim.physics.floor_heights(
                bodies.position[flying], below=height[flying] + 0.5
            )
        surfaces = sim.surfaces_under(entities) if sim.table(Surface) else None
        under = (
            dict(zip(np.flatnonzero(surfaces.found).tolist(), surfaces.components, strict=True))
            if surfaces
            else {}
        )
        pilot_of = dict(zip(entities[pilots.found].tolist(), pilots.components, strict=True))
        controls_of = dict(zip(entities[controls.found].tolist(), controls.components, strict=True))
        columns = (
            entities,
            bodies.position * scale,
            (bodies.velocity if floor is None else bodies.velocity - floor) * scale,
            height,
            altitude["climb_rate"],
            grounded,
            hull_radii(sim, aircraft),
        )
        more = bodies.heading, above_floor, altitude["standing_on"]
        power, components = EngineOutput(sim, aircraft).full_power().tolist(), aircraft.components
        rows = zip(*(each.tolist() for each in (engaged, bodies.found, *columns, *more)), strict=True)
        for row, (is_engaged, has_body, *values) in enumerate(rows):
            entity, body = values[0], values[: len(columns)]
            pilot = pilot_of.get(entity)
            trip = pilot and _current_trip(pilot, is_engaged and has_body, body[1], abs(body[2]))
            if pilot and trip:
                can = model.runway_performance(components[row], power[row], under.get(row, PAVED))
                if can and pilot.flight_director:
                    can = flown_by_hand(can, components[row], controls_of[entity], power[row])
                own = sim, model, components[row], pilot, trip, controls_of[entity]
                state: tuple[Any, ...] = *body, *own, *values[len(columns) :], power[row], can
                self.flights.append(Flight(*state))
            elif has_body:
                self._others.append(Body(*body))

    def _read_vehicles(self) -> None:
        """Any other body that moves and is on the ground, such as a truck or a crate."""
        sim, scale = self._sim, 1 / self._sim.units_per_meter
        entities: Ints = sim.table(RigidBody).entities
        bodies, altitude = sim.bodies(entities), sim.table(Altitude, entities)
        rows = bodies.moving & altitude.get("grounded", True) & ~sim.table(Obstacle, entities).found
        rows &= ~sim.are_aircraft(entities)
        if some(rows):
            floor = sim.physics.floor_velocity(entities)
            velocity = bodies.velocity if floor is None else bodies.velocity - floor
            columns = entities, bodies.position * scale, velocity * scale, altitude["height"]
            for entity, position, moving, height in zip(
                *(each[rows].tolist() for each in columns), strict=True
            ):
                self._others.append(Body(entity, position, moving, height, 0.0, True, VEHICLE_RADIUS))

    def _frame(self, airfield: Airfield) -> Frame:
        if not airfield.deck:
            return Frame()
        scale, body = 1 / self._sim.units_per_meter, self._sim.body_of(airfield.deck)
        roof = esper.component_for_entity(airfield.deck, Obstacle)
        velocity = complex(*body.velocity_at_local_point((0, 0))) + complex(*roof.drift)
        way, spin = complex(*body.rotation_vector), body.angular_velocity + roof.drift_spin
        return Frame(complex(*body.position) * scale, way, velocity * scale, spin)

    def _share_out(self) -> None:
        """Tell each tower what is on it and near it, and which trips are its concern."""
        towers, bodies = [*self._towers.values()], [*self.flights, *self._others]
        centres = np.array([each.frame.world(each.airfield.centre) for each in towers], complex)
        reach = np.array([each.airfield.radius for each in towers])
        beyond = np.abs(np.array([each.position for each in bodies], complex)[:, None] - centres) - reach
        limit = [
            OFF_TAXIWAY if each.grounded else -np.inf if isinstance(each, Flight) else IN_SIGHT
            for each in bodies
        ]
        for row, column in np.argwhere(beyond < np.array(limit)[:, None]).tolist():
            body, tower = bodies[row], towers[column]
            if not body.grounded:
                tower.strangers.append(body)
            elif not tower.roof or abs(body.height - tower.roof.height) < 2:
                tower.on_ground.append(body)
                if isinstance(body, Flight) and (tower.airfield.strips or not body.can):
                    self._here[body.entity] = _nearer(body, tower, self._here.get(body.entity))
        for flight in self.flights:
            trip = flight.trip
            if trip.runway is not None:
                own = self._tower_of(trip.runway)
                if own and (trip.runway, trip.reverse) in own.airfield.strips:
                    self._here[flight.entity] = own
                else:  # its runway has gone
                    flight.release()
                    flight.pilot.phase = None
            here, there = self.towers_of(flight)
            if in_charge := (here if flight.can else None) or there:
                in_charge.flights.append(flight)


def _needs_runways(model: FlightModel, aircraft: Table[Any]) -> bool:
    return model.runway_performance(aircraft.components[0], 1.0, PAVED) is not None


def _nearer(flight: Flight, tower: Tower, other: Tower | None) -> Tower:
    if other is None or flight.standing_on == tower.airfield.deck != 0:
        return tower
    return min(other, tower, key=lambda each: each.airfield.distance(each.place_of(flight)))


def _current_trip(pilot: Autopilot, engaged: bool, position: complex, pace: float) -> Trip | None:
    """Its trip, which is ended or begun afresh if its orders or its place have changed."""
    trip, destination = pilot.trip, pilot.destination
    if destination is None or not engaged:
        if trip:
            pilot.trip = pilot.phase = pilot.trip_command = None
        return None
    if trip and pilot.phase in KEPT_PHASES:
        trip.destination = destination
    moved = trip and trip.last_position is not None and abs(position - trip.last_position) > JUMP + pace
    if trip is None or trip.destination != destination or moved:
        trip = pilot.trip = Trip(destination)
        pilot.phase = None
    trip.last_position = position
    return trip
