"""Finds a way over the taxiways, and shapes it into a path that an aeroplane can steer."""

import heapq
from typing import NamedTuple, cast

import numpy as np

from ...arrays import Flags, Floats, Vectors
from ...components import Surface
from .curves import evenly, rounded, turning_paths, way_at
from .flight import Flight, Unflyable
from .layout import Airfield, Spot, Strip
from .runway_choice import floors_along
from .tower import WINGTIP_ROOM, Tower, touches

SPACING = 2.0
"""Between the points of a path, m."""
TURN_ROOM = 1.15
"""Turns are planned this many times as wide as the tightest."""
HOLD_BACK = 8.0
"""From the edge of the runway to a hull that is clear of it, m."""
OFF_TAXIWAY = 300.0
"""An aeroplane taxis across open ground to a taxiway that is this near, m."""
STEEPEST = 0.1
"""Open ground rises or falls by no more than this, in metres for each metre."""
MOST_SEARCHES = 256
BLOCKED = "the taxiway is blocked"


class Search(NamedTuple):
    """The shortest ways from one node, which end where they meet the runway."""

    distance: dict[int, float]
    previous: dict[int, int]
    junctions: list[int]
    """The nodes at which they meet it."""

    def nodes_to(self, node: int) -> list[int]:
        nodes = [node]
        while nodes[-1] in self.previous:
            nodes.append(self.previous[nodes[-1]])
        return nodes[::-1]


class Router:
    """Plans for one aeroplane at one airfield, round what is in its way now."""

    def __init__(self, flight: Flight, tower: Tower, strip: Strip | None) -> None:
        self._flight, self._airfield, self._strip = flight, tower.airfield, strip
        self._tower = tower
        self.here, self.nose = tower.place_of(flight), flight.nose / tower.frame.way
        self.radius = TURN_ROOM * flight.can.taxi_radius
        obstacles = tower.obstacles(flight)
        self._obstacles = np.array([tower.place_of(each) for each in obstacles], complex)
        self._room: Floats = np.array([each.radius + WINGTIP_ROOM for each in obstacles])

    def search(self, source: int, round_obstacles: bool = True) -> Search:
        airfield, entity = self._airfield, self._strip and self._strip.entity
        near = np.abs(airfield.nodes[:, None] - self._obstacles) < self._room + self._flight.radius
        blocked = near.any(axis=1) & round_obstacles
        key = source, entity, np.flatnonzero(blocked).tobytes()
        if key not in airfield.searches:
            if len(airfield.searches) > MOST_SEARCHES:
                airfield.searches.clear()
            ends = airfield.on_runway[entity] if entity else np.zeros(len(blocked), bool)
            airfield.searches[key] = _dijkstra(airfield, source, blocked, ends)
        return cast(Search, airfield.searches[key])

    def nearest_node(self) -> int:
        distance = np.abs(self._airfield.nodes - self.here)
        if distance.min(initial=np.inf) > OFF_TAXIWAY:
            raise Unflyable("there is no taxiway near it")
        return int(distance.argmin())

    def points(self, nodes: list[int]) -> list[complex]:
        return cast(list[complex], self._airfield.nodes[nodes].tolist())

    def from_here(self, points: list[complex]) -> Vectors:
        """A path from where the aeroplane is, turning round if it must, and on through these points."""
        line = rounded([self.here, *points], self.radius, SPACING)
        joins = [min(round(radii * self.radius / SPACING), len(line) - 1) for radii in (2.5, 4.0)]
        turns = [
            (turn, join)
            for join in joins
            for turn in turning_paths(self.here, self.nose, line[join], way_at(line, join), self.radius)
        ]
        # The test takes the hull for a circle, so it may rule out every turn from a stand beside a hangar.
        turns = [(turn, join) for turn, join in turns if self.is_open_ground(turn)] or turns
        return self.shortest_clear([np.concatenate((turn, line[join:])) for turn, join in turns])

    def onto_stand(self, line: Vectors, stand: Spot) -> Vectors:
        """A path that ends at a stand, changed so as to arrive facing the right way."""
        straight = stand.position - 0.6 * self.radius * stand.way
        leaves = [max(len(line) - 1 - round(radii * self.radius / SPACING), 0) for radii in (3.0, 5.0)]
        return self.shortest_clear(
            [
                np.concatenate((line[:leave], turn, [stand.position]))
                for leave in leaves
                for turn in turning_paths(line[leave], way_at(line, leave), straight, stand.way, self.radius)
            ]
        )

    def turned_round(self, line: Vectors, end: complex, way: complex) -> Vectors:
        """A path, and then the shortest turn from its end to this pose."""
        turn = turning_paths(line[-1], way_at(line, len(line)), end, way, self.radius)[0]
        return evenly(np.concatenate((line, turn, [end + 2 * self.radius * way])), SPACING)

    def near_runway(self, path: Vectors) -> Flags:
        """Which points of a path are not clear of the runway."""
        assert self._strip
        return self._strip.distance(path) < self._flight.radius + HOLD_BACK

    def is_open_ground(self, path: Vectors) -> bool:
        """Whether a short path from here has no building, drop or water in it."""
        flight, tower = self._flight, self._tower
        points = tower.frame.origin + evenly(path, SPACING) * tower.frame.way
        allowed = np.minimum(STEEPEST * (np.abs(points - flight.position) + flight.radius), 2)
        under, beside = floors_along(flight.sim, points, 0.0), floors_along(flight.sim, points, flight.radius)
        if (np.maximum(flight.height - under, beside - flight.height) > allowed).any():
            return False
        if tower.roof or flight.aircraft.airframe.floats or not flight.sim.table(Surface):
            return True
        places = (points * flight.sim.units_per_meter).tolist()
        surfaces = (flight.sim.surface_at((each.real, each.imag)) for each in places)
        return not any(surface and surface.liquid for surface in surfaces)

    def shortest_clear(self, paths: list[Vectors]) -> Vectors:
        """The shortest of these paths that touches nothing."""
        for path in sorted((evenly(each, SPACING) for each in paths), key=len):
            # What it already stands beside is in the way only if the path comes nearer still.
            room = np.minimum(self._room, np.abs(self._obstacles - path[0]) - self._flight.radius - 0.3)
            if not touches(path, self._flight.radius, self._obstacles, room):
                return path
        raise Unflyable(BLOCKED)


def _dijkstra(airfield: Airfield, source: int, blocked: Flags, ends: Flags) -> Search:
    found, queue = Search({source: 0.0}, {}, []), [(0.0, source)]
    is_blocked, is_end = blocked.tolist(), ends.tolist()
    while queue:
        distance, node = heapq.heappop(queue)
        if distance > found.distance[node]:
            continue
        if is_end[node]:
            found.junctions.append(node)
            continue
        for other, step in airfield.links[node]:
            if not is_blocked[other] and distance + step < found.distance.get(other, np.inf):
                found.distance[other], found.previous[other] = distance + step, node
                heapq.heappush(queue, (distance + step, other))
    return found
