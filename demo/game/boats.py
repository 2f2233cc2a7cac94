"""Boats: kinematic bodies with an `Obstacle` for a deck, so that a helicopter can land on one under way."""

import cmath
from dataclasses import dataclass
from typing import NamedTuple

import esper
import numpy as np
import pymunk
from numpy.typing import NDArray

import ecs_aircraft as air

from .chart import Chart, style
from .geometry import Outline, perimeter, round_outline


class Hull(NamedTuple):
    """In metres."""

    length: float
    beam: float
    deck: float
    landing: float
    """How far ahead of the middle the open deck is. It is astern, so this is negative."""


HULLS = {
    "launch": Hull(14, 4.8, 1.2, -4),
    "yacht": Hull(13, 4.2, 1.2, -3.5),
    "trawler": Hull(26, 8.5, 2.5, -6.5),
    "ferry": Hull(64, 18, 6, -20),
}
# The right half of every hull, in shares of its length and beam.
PLAN = [(0.5, 0.0), (0.38, 0.3), (0.18, 0.5), (-0.42, 0.5), (-0.5, 0.38)]
STATIONS = 400


@dataclass(slots=True)
class Boat:
    entity: int
    name: str
    style: str
    """A key of `HULLS`."""
    speed: float
    """m/s, which the game may change. It is 0 for a boat that lies moored."""
    sailed: float = 0.0
    """Metres along its route."""
    sunk: float = 0.0
    """The share of its length, from the bow, that is under water."""

    @property
    def hull(self) -> Hull:
        return HULLS[self.style]

    @property
    def deck(self) -> float:
        """Its height above the sea."""
        return self.hull.deck

    @property
    def body(self) -> pymunk.Body:
        return esper.component_for_entity(self.entity, air.RigidBody).body


class Route:
    """An outline with its corners rounded off."""

    def __init__(self, outline: Outline, hull: Hull) -> None:
        self._ends = np.array([-0.5, 0.5]) * hull.length
        near = np.linspace(0, perimeter(outline), STATIONS)[:, None] + np.linspace(-40, 40, 17)
        self._points = round_outline(outline, near).mean(axis=1)
        self._stations = np.concatenate([[0], abs(np.diff(self._points)).cumsum()])
        self.length = float(self._stations[-1]) or 1.0

    def at(self, metres: NDArray[np.float64]) -> NDArray[np.complex128]:
        """The points, x + yj, so far along it."""
        return np.asarray(np.interp(metres % self.length, self._stations, self._points))

    def pose(self, metres: float) -> tuple[complex, complex]:
        """The place of a hull whose bow and stern are both on the route, and the way from its stern to its bow."""
        stern, bow = self.at(metres + self._ends).tolist()
        return (stern + bow) / 2, bow - stern


class Sailing(air.System):
    """Steers each boat along its route by setting its velocity."""

    tables_only = True

    def __init__(self, sim: air.Simulation, routes: dict[int, Route]) -> None:
        super().__init__(sim)
        self.routes = routes
        """By the boat's entity."""
        self._entities = np.array(list(routes), np.int64)

    def process(self, dt: float) -> None:
        if not self.routes:
            return
        boats, bodies = self.sim.table(Boat, self._entities), self.sim.bodies(self._entities)
        boats["sailed"] = sailed = boats["sailed"] + boats["speed"] * dt
        poses = map(Route.pose, self.routes.values(), sailed.tolist())
        places, ways = np.array(list(poses)).T
        bodies.set_motion((places - bodies.position) / dt, np.angle(ways / bodies.heading) / dt)


def launch_boats(sim: air.Simulation, chart: Chart) -> tuple[list[Boat], Sailing]:
    """One for each of the map's `boat` objects. It sails round an outline, or lies moored at a point."""
    boats, routes = [], {}
    for item in chart.level.find("boat"):
        kind, speed = style(item) if style(item) in HULLS else "launch", chart.number(item, "speed", 6)
        hull, sails = HULLS[kind], len(set(item.outline)) > 1
        boat = Boat(esper.create_entity(), item.name or f"the {kind}", kind, speed if sails else 0.0)
        body = pymunk.Body(body_type=pymunk.Body.KINEMATIC if sails else pymunk.Body.STATIC)
        body.position, body.angle = item.position, item.angle
        if sails:
            routes[boat.entity] = route = Route(item.outline, hull)
            place, way = route.pose(0.0)
            body.position, body.angle = (place.real, place.imag), cmath.phase(way)
        deck = pymunk.Poly(
            body, [(x * hull.length, y * hull.beam * side) for x, y in PLAN for side in (1, -1)]
        )
        deck.friction = 1.0
        for component in boat, air.RigidBody(body, {deck: "deck"}), air.Obstacle(hull.deck):
            esper.add_component(boat.entity, component)
        boats.append(boat)
    return boats, Sailing(sim, routes)
