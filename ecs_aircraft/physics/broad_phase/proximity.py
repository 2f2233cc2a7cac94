"""What is near each moving RigidBody."""

from itertools import chain

import numpy as np
import pymunk

from ...arrays import NO_ROWS, Flags, Floats, Ints, Vectors, some
from ...core.memo import Memo
from ..bodies.bodies import Bodies
from ..bodies.body_entry import BodyEntry
from .colliders import NO_CANDIDATES, CandidatePairs, Colliders
from .incremental import BroadPhase
from .passive_shapes import PassiveShapes, is_static
from .shape_changes import ShapeChanges
from .sweep_and_prune import NO_BOXES, Boxes, overlapping

MARGIN_SECONDS = 0.3
MARGIN_METERS = 2.0
"""A search for neighbours lasts until a body has gone this far, and its speed times MARGIN_SECONDS more."""


class Proximity:
    """Keeps each body's size and the space's passive shapes, and searches them for pairs that might touch."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._static = PassiveShapes(bodies, static=True)
        self._nonstatic = PassiveShapes(bodies, static=False)
        self.reach: Floats = np.zeros(0)
        """No part of a row's body is further than this from its position, however it turns about its pivot."""
        self.turn_radius: Floats = np.zeros(0)
        """How far turning one radian can move its surface."""
        self.half_width: Floats = np.zeros(0)
        """Half the width of its thinnest shape."""
        self.pivot: Vectors = np.zeros(0, complex)
        """Its centre of gravity, which it turns about."""
        self.solid_centre: Flags = np.zeros(0, bool)
        """Whether one of its shapes covers its pivot, as a ring's do not."""
        self.mover_keys: Ints = NO_ROWS
        """The entities of `bodies.movers`."""
        self._any_off_centre = False
        self._among_movers, self._against_static = BroadPhase(among_themselves=True), BroadPhase()
        self.shape_changes = ShapeChanges(bodies.space)
        self._movers: set[BodyEntry] = set()
        self._owners: dict[pymunk.Shape, BodyEntry] = {}
        self._changed_movers: set[BodyEntry] = set()
        self._follow_movers = Memo(self._list_movers)
        self._gather_sizes = Memo(self._gather)

    def refresh(self) -> None:
        """Notice the shapes and bodies that have come or gone. `Bodies` must be up to date."""
        self._follow_movers(self._bodies.movers)
        if self._changed_movers or self.shape_changes.any():
            stale, self._changed_movers = self._changed_movers, set()
            removed, added = self.shape_changes.take(
                chain(*(entry.shapes for entry in stale), self._nonstatic.shapes)
            )
            self._sort_shapes(stale, removed, added)
            self._gather_sizes.clear()
        self._gather_sizes(self._bodies.movers)
        if not_static := self._static.follow():
            self._static.edit(set(not_static), [])
            self._nonstatic.edit(set(), not_static)
            self._static.follow()
        self._nonstatic.follow()

    def _list_movers(self, rows: Ints) -> None:
        movers = set(map(self._bodies.entries.__getitem__, rows.tolist()))
        self._changed_movers, self._movers = movers ^ self._movers, movers

    def _sort_shapes(
        self, stale: set[BodyEntry], removed: set[pymunk.Shape], added: list[pymunk.Shape]
    ) -> None:
        """Each shape in the space belongs to a moving RigidBody, or else is passive."""
        owners, by_id = self._owners, self._bodies.by_id
        stale.update(filter(None, map(owners.get, removed)))
        stale.update(filter(None, (by_id.get(body.id) for shape in added if (body := shape.body))))
        freed = []
        for entry in sorted(stale, key=lambda entry: entry.teleport_id):
            freed += [shape for shape in entry.shapes if owners.pop(shape, None)]
        for entry in stale & self._movers:
            entry.measure()
            owners.update(dict.fromkeys(entry.shapes, entry))
            removed.update(entry.shapes)
        space = self._bodies.space
        passive = [
            shape for shape in dict.fromkeys(added + freed) if shape not in owners and shape.space is space
        ]
        self._static.edit(removed, [shape for shape in passive if is_static(shape)])
        self._nonstatic.edit(removed, [shape for shape in passive if not is_static(shape)])

    def _gather(self, movers: Ints) -> None:
        self.mover_keys = self._bodies.entities[movers]
        sizes = np.frombuffer(b"".join([entry.size for entry in self._bodies.entries])).reshape(-1, 6)
        self.reach, self.turn_radius, self.half_width, pivot_x, pivot_y, solid_centre = sizes.T.copy()
        self.pivot = pivot_x + 1j * pivot_y
        self.solid_centre, self._any_off_centre = solid_centre > 0, some(self.pivot != 0)

    def candidates(self, seconds: float, extra: Floats | float = 0.0) -> tuple[CandidatePairs, Colliders]:
        """The pairs that could meet within `seconds` before or after now, with `extra` distance. Each comes once."""
        bodies, static, nonstatic, movers = self._bodies, self._static, self._nonstatic, self._bodies.movers
        if not len(movers) or len(movers) + len(static.shapes) + len(nonstatic.shapes) < 2:
            return NO_CANDIDATES, Colliders(bodies, [])
        speed = np.abs(bodies.of_movers(bodies.velocity))
        centre = bodies.of_movers(bodies.position)
        radius = bodies.of_movers(self.reach + extra) + speed * seconds
        ours, keys = Boxes.round(centre, radius), self.mover_keys
        nonstatic_boxes = nonstatic.boxes.swept(nonstatic.speed, seconds) if nonstatic.shapes else NO_BOXES
        i, j = self._among_movers.pairs(
            keys, ours, nonstatic_boxes, lambda: (self.margin(speed), self.margin(nonstatic.speed))
        )
        if len(i):  # a fifth of the movers whose boxes overlap are too far apart to touch
            other = np.where(j < len(movers), j, i) if nonstatic.shapes else j
            within = np.abs(centre[i] - centre[other]) <= radius[i] + radius[other]
            i, j = i[within], j[within]
        k = pieces = NO_ROWS
        if static.shapes:
            k, pieces = self._against_static.pairs(
                keys, ours, static.boxes, lambda: (self.margin(speed), self.margin(0.0))
            )
        candidates, colliders = self._as_colliders(movers, i, j, k, pieces)
        return CandidatePairs(movers[candidates.rows], candidates.colliders), colliders

    def search(
        self, boxes: Boxes, seconds: float, travelled: Floats, wanted: Flags
    ) -> tuple[CandidatePairs, Colliders]:
        """What some boxes may have met in the last `seconds`. `candidates.rows` are rows of `boxes`.

        A body that is not `wanted` may be left out. Its last flag is for passive shapes that are in no RigidBody.
        """
        bodies, static, nonstatic = self._bodies, self._static, self._nonstatic
        movers = bodies.movers[wanted[bodies.movers]]
        i = j = k = pieces = NO_ROWS
        if len(movers) or nonstatic.shapes:
            moving = Boxes.round(bodies.position[movers], (self.reach + travelled)[movers])
            i, j = overlapping(
                boxes,
                moving + nonstatic.boxes.swept(nonstatic.speed, seconds) if nonstatic.shapes else moving,
            )
        if static.shapes and some(wanted[static.rows]):
            k, pieces = static.boxes.search(boxes)
        return self._as_colliders(movers, i, j, k, pieces)

    def _as_colliders(
        self, movers: Ints, i: Ints, j: Ints, k: Ints, static_pieces: Ints
    ) -> tuple[CandidatePairs, Colliders]:
        """`j` counts the `movers` and then the nonstatic passive shapes. `k` goes with `static_pieces`."""
        bodies = self._bodies
        if not (self._nonstatic.shapes or len(k)):
            return CandidatePairs(i, movers[j]), Colliders(bodies, [])
        nonstatic = j >= len(movers)
        nonstatic_pieces = j[nonstatic] - len(movers)
        pieces = len(bodies.entries) + np.arange(len(nonstatic_pieces) + len(k))
        candidates = CandidatePairs(
            np.concatenate((i[~nonstatic], i[nonstatic], k)), np.concatenate((movers[j[~nonstatic]], pieces))
        )
        return candidates, Colliders(
            bodies, [(self._nonstatic, nonstatic_pieces), (self._static, static_pieces)]
        )

    def margin(self, speed: Floats | float) -> Floats | float:
        """How far a box at each speed may move before its neighbours are searched for again."""
        return speed * MARGIN_SECONDS + MARGIN_METERS * self._bodies.units_per_meter

    def pivots(self) -> Vectors:
        """Where each row's centre of gravity is now."""
        bodies = self._bodies
        return bodies.position + self.pivot * bodies.heading if self._any_off_centre else bodies.position
