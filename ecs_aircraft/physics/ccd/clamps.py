"""Motion clamping: shortens a fast body's step, so that it ends at its first contact.

If that contact does not happen, as when the game rejects it, the lost motion is deferred to the next step.
"""

from dataclasses import dataclass

import numpy as np
import pymunk

from ...arrays import Flags, Floats, Ints, Vectors
from ...components import RigidBody
from ...core.tables import Tables
from ..bodies.bodies import Bodies
from ..bodies.body_entry import BodyEntry
from ..broad_phase.colliders import CandidatePairs, Shapes
from ..contacts.contacts import Contacts
from ..height.spans import HeightSpans
from .paths import Paths
from .sweep import Carry, Sweep


@dataclass(slots=True)
class DeferredMotion:
    """What a clamp took from a body's step: travel in the space's units, and climb in metres."""

    teleport_id: int
    travel: complex = 0j
    climb: float = 0.0
    unless_solved: Shapes | None = None
    """It is dropped if these two shapes reach the solver, since the body then really was stopped."""


class CcdClamps:
    """Runs each step's `Sweep`, and keeps the motion that it defers."""

    def __init__(self, tables: Tables, bodies: Bodies, contacts: Contacts) -> None:
        self._tables, self._bodies, self._contacts = tables, bodies, contacts
        self._deferred: dict[BodyEntry, DeferredMotion] = {}
        self.late_rows: Flags | None = None
        """If set, the step is over and only these rows have yet to take it."""
        self.kinematic: Flags | None = None
        """Which of this step's colliders are kinematic, if any is."""
        self.carried: dict[int, Carry] = {}
        """The rows that a kinematic collider carries in this step."""

    def begin_step(self, kinematic: Flags | None) -> None:
        self.kinematic, self.carried = kinematic, {}

    def can_clamp(self, rows: Ints) -> Flags:
        continuous = self._tables.get(RigidBody, self._bodies.entities)["continuous"]
        allowed = continuous if self.late_rows is None else continuous & self.late_rows
        clampable: Flags = self._bodies.dynamic(rows) & allowed[rows]
        return clampable

    def sweep(
        self,
        candidates: CandidatePairs,
        paths: Paths,
        spans: HeightSpans | None,
        stop: Floats,
        pauses: Flags | None = None,
    ) -> Sweep:
        """Cut each path at its first contact, or at its `stop`. Rows in `pauses` always make up the rest later."""
        entries, can_clamp = self._bodies.entries, np.zeros(len(stop), bool)
        can_clamp[candidates.rows] = can_clamp[candidates.colliders] = True
        can_clamp[len(entries) :] = False
        rows = can_clamp.nonzero()[0]
        can_clamp[rows] = self.can_clamp(rows)
        travel, climb = paths.travel, spans.climb.copy() if spans else np.zeros(len(entries))
        kinematic = np.zeros(len(stop), bool) if self.kinematic is None else self.kinematic
        sweep = Sweep(self._bodies, self._contacts, paths, spans, can_clamp, kinematic)
        sweep.run(candidates, stop)
        self.carried = sweep.carried
        for row in pauses.nonzero()[0].tolist() if pauses is not None else ():
            self._deferred[entries[row]] = DeferredMotion(
                entries[row].teleport_id, travel.item(row) - paths.travel.item(row)
            )
        for row, shapes in sweep.clamped.items():
            self._contacts.examine.add(entries[row])
            if self.late_rows is None:
                entry, lost = entries[row], 1 - sweep.kept.item(row)
                self._deferred[entry] = DeferredMotion(
                    entry.teleport_id, travel.item(row) * lost, climb.item(row) * lost, shapes
                )
                if carry := sweep.carried.get(row):
                    self._bodies.space.add_post_step_callback(
                        self._undo_carry, object(), entry, entry.teleport_id, shapes, carry
                    )
        return sweep

    def _undo_carry(
        self, space: pymunk.Space, _: object, entry: BodyEntry, teleport_id: int, shapes: Shapes, carry: Carry
    ) -> None:
        """After the step: undo a carry if the game has rejected its contact."""
        if self._bodies.is_current(entry, teleport_id) and not self._contacts.was_solved(*shapes):
            entry.body.angle -= carry.twist
            entry.body.position -= carry.shift.real, carry.shift.imag
            if entry.body.space is space:
                space.reindex_shapes_for_body(entry.body)

    def defer_climb(self, entry: BodyEntry, climb: float) -> None:
        self._deferred.setdefault(entry, DeferredMotion(entry.teleport_id)).climb = climb

    def deferred(self) -> list[tuple[BodyEntry, complex, float]]:
        """The travel and climb that bodies have to make up."""
        return [
            (entry, motion.travel, motion.climb)
            for entry, motion in self._deferred.items()
            if self._bodies.is_current(entry, motion.teleport_id)
            if not (motion.unless_solved and self._contacts.was_solved(*motion.unless_solved))
        ]

    def set_deferred(self, deferred: list[tuple[BodyEntry, complex, float]]) -> None:
        self._deferred = {
            entry: DeferredMotion(entry.teleport_id, travel, climb) for entry, travel, climb in deferred
        }

    def take_deferred(self) -> tuple[Vectors, Floats] | None:
        """As `deferred`, for each row."""
        if not self._deferred:
            return None
        bodies, deferred, self._deferred = self._bodies, self.deferred(), {}
        travel, climb = np.zeros(len(bodies.entries), complex), np.zeros(len(bodies.entries))
        for entry, deferred_travel, deferred_climb in deferred:
            if bodies.moving[entry.row]:
                travel[entry.row], climb[entry.row] = deferred_travel, deferred_climb
        return travel, climb
