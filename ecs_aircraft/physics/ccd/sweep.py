"""Continuous collision detection: stops fast bodies from tunnelling.

pymunk tests for contact only where a step ends. So before each step, a body that would meet something on the way
is set back by just enough to end the step touching it, and pymunk's own solver deals with the hit. A step that
pymunk would get right by itself is left alone.

A kinematic body is never clamped. The body that it would pass through is carried along with it for the rest of the
step instead, so that they end the step touching.
"""

import cmath
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from ...arrays import Flags, Floats, Ints, dot, some
from ..bodies.bodies import Bodies
from ..broad_phase.colliders import CandidatePairs, ShapePairs, Shapes
from ..contacts.contacts import Contacts
from ..contacts.ghost_contacts import max_slide_depth
from ..height.spans import HeightSpans
from ..narrow_phase.convex import gap, shape_cast
from .paths import Paths

TARGET_DEPTH = 0.02
"""How far into an obstacle a clamped body ends the step, m. A shallower graze is left to pymunk."""
LONGEST_QUEUE = 8
"""The most bodies that are clamped one behind another in one step."""


class _Pass(Enum):
    FIRST = auto()
    """Both of a pair are clamped where they meet."""
    PINNED = auto()
    """A carried body is clamped where it meets something that cannot be clamped, such as a wall."""
    TRAILING = auto()
    """Only the first of a pair is clamped, and just short of the second: the second is about to be stopped, and the
    speed of their impact is known only after that."""


class Carry(NamedTuple):
    """How a kinematic collider moves a body, from their contact to the end of the step."""

    carrier: int
    shift: complex
    twist: float


class _SweptContact(NamedTuple):
    """A contact on the way through the step."""

    row: int
    collider: int
    shapes: Shapes
    share: float
    turned: float
    """The shares of its travel and of its turn after which the body has to stop."""
    found_anyway: bool
    """pymunk finds it, from the right side, where the step ends."""
    overshoot: complex
    """How far the body would slide along the other shape by then."""


class Sweep:
    """One step's sweep. It shortens `paths` and `spans` in place."""

    def __init__(
        self,
        bodies: Bodies,
        contacts: Contacts,
        paths: Paths,
        spans: HeightSpans | None,
        can_clamp: Flags,
        kinematic: Flags,
    ) -> None:
        self._bodies, self._contacts = bodies, contacts
        self._paths, self._spans, self._can_clamp = paths, spans, can_clamp
        self._kinematic = kinematic
        self.carried: dict[int, Carry] = {}
        self.clamped: dict[int, Shapes] = {}
        """For each row that was clamped, its shape and the one in its way."""
        self.touching: list[tuple[int, int]] = []
        """The pairs of a row and a collider that now end the step in contact."""
        self.kept: Floats = np.ones(0)
        """The share of its path that each collider keeps."""

    def run(self, candidates: CandidatePairs, stop: Floats) -> None:
        """No collider goes beyond its `stop`, the time at which it lands."""
        candidates = candidates.swapped(~self._can_clamp[candidates.rows])
        candidates = candidates.where(self._can_clamp[candidates.rows])
        kept = share = self._clamp_pairs(candidates, stop, _Pass.FIRST)
        carrier = np.full(len(stop), -1)
        if self.carried:
            carrier[list(self.carried)] = [each.carrier for each in self.carried.values()]
            in_way = (
                (carrier[candidates.rows] >= 0)
                & (carrier[candidates.rows] != candidates.colliders)
                & ~self._can_clamp[candidates.colliders]
            )
            pinned = self._clamp_pairs(candidates.where(in_way), np.ones(len(stop)), _Pass.PINNED)
            kept = share = kept * pinned
        # A clamped body is now in the way of the one behind it, and that one of the next.
        candidates = candidates.where(self._can_clamp[candidates.colliders])
        ordered = np.zeros(len(candidates.rows), bool)
        for _ in range(LONGEST_QUEUE):
            if not some(queued := share[candidates.rows] != share[candidates.colliders]):
                break
            # Which of a pair is behind is settled once. If each waited for the other, neither would ever move.
            candidates = candidates.swapped(
                queued & ~ordered & (kept[candidates.rows] < kept[candidates.colliders])
            )
            ordered |= queued
            share = self._clamp_pairs(
                candidates.where(queued & (carrier[candidates.rows] < 0)), np.ones(len(stop)), _Pass.TRAILING
            )
            kept = kept * share
        self.kept = kept

    def _clamp_pairs(self, candidates: CandidatePairs, stop: Floats, kind: _Pass) -> Floats:
        """Cut each path at its first contact, and return the share of its travel that each collider keeps."""
        paths, travel_share, turn_share = self._paths, stop.copy(), stop.copy()
        ahead, clamped, trailing = self._contacts_ahead(candidates, stop, kind), set(), kind is _Pass.TRAILING
        needs_help = {
            index for each in ahead if not each.found_anyway for index in self._movable(each, trailing)
        }
        for each in ahead:
            movable = self._movable(each, trailing)
            if needs_help.isdisjoint(movable):
                self._contacts.overshoots.setdefault(each.shapes, each.overshoot)
            elif each.row not in clamped and each.collider not in clamped:
                clamped.update(movable)
                travel_share[movable], turn_share[movable] = each.share, each.turned
                self.clamped.update(zip(movable, (each.shapes, each.shapes[::-1]), strict=False))
                if not trailing:
                    self.touching.append((each.row, each.collider))
                if kind is _Pass.PINNED:
                    del self.carried[each.row]
                elif self._kinematic[each.collider]:
                    self.carried[each.row] = self._carry(each)
        paths.travel, paths.turn = paths.travel * travel_share, paths.turn * turn_share
        for row, carry in self.carried.items() if kind is _Pass.FIRST else ():
            paths.travel[row] += carry.shift
            paths.turn[row] += carry.twist
        if self._spans:
            count = len(self._bodies.entries)
            self._spans.climb[:count] *= travel_share[:count]
        return travel_share

    def _carry(self, contact: _SweptContact) -> Carry:
        """From their contact on, the body moves as if it were fixed to the kinematic one."""
        paths, row, collider, time = self._paths, contact.row, contact.collider, contact.share
        arm = paths.start[row] - paths.start[collider] + (paths.travel[row] - paths.travel[collider]) * time
        twist = paths.turn.item(collider) * (1 - contact.turned)
        return Carry(
            collider, complex(paths.travel[collider] * (1 - time) + arm * (cmath.rect(1, twist) - 1)), twist
        )

    def _movable(self, contact: _SweptContact, trailing: bool) -> list[int]:
        both = self._can_clamp[contact.collider] and not trailing
        return [contact.row, contact.collider] if both else [contact.row]

    def _level_times(self, candidates: CandidatePairs, stop: Floats) -> tuple[Floats, Floats]:
        """From when until when each pair can meet from the side."""
        until = np.minimum(stop[candidates.rows], stop[candidates.colliders])
        if self._spans is None:
            return np.zeros(len(until)), until
        begin, end = self._spans.level_times(
            candidates.rows, self._paths.colliders.rows[candidates.colliders]
        )
        return begin, np.minimum(end, until)

    def _contacts_ahead(self, candidates: CandidatePairs, stop: Floats, kind: _Pass) -> list[_SweptContact]:
        """The earliest first."""
        paths, trailing, first = self._paths, kind is _Pass.TRAILING, kind is _Pass.FIRST
        since, until = self._level_times(candidates, stop)
        throughout = (since == 0) & (until == 1)
        chosen = ((since <= until) & (paths.is_fast(candidates) | ~throughout)).nonzero()[0]
        chosen = chosen[paths.may_touch(candidates.where(chosen))] if len(chosen) else chosen
        if not len(chosen) or (pairs := paths.colliders.shape_pairs(candidates.where(chosen))) is None:
            return []
        source = chosen[pairs.source]
        a, b = candidates.where(source)
        half_width = paths.least_half_width(a, b)
        target_depth = np.minimum(TARGET_DEPTH * self._bodies.units_per_meter, half_width / 2)
        distance = gap(paths.placed(pairs.ours, a, 0.0), paths.placed(pairs.theirs, b, 0.0))
        in_reach = distance < paths.motion(a, b) + target_depth
        if not some(in_reach):
            return []
        depth = self._allowed_depth(pairs, a, distance) + (-target_depth if trailing else target_depth)
        if (slices := paths.sweep(pairs, a, b, depth, in_reach & np.isfinite(depth))) is None:
            return []
        pair, begin, end, met = slices
        a, b, source, width = a[pair], b[pair], source[pair], end - begin
        relative = paths.travel[a] - paths.travel[b]

        # Turning alone may start a slice too deep. If the body is moving out, only the slice's end counts.
        leaving = (met.enter <= 0) & (dot(relative, met.normal) <= 0)
        time = begin + width * np.where(leaving, 1, met.enter.clip(0, 1))
        # Where the other collider is not clamped, it moves on after the contact, so our share must allow for that.
        our_pace = dot(paths.travel[a], met.normal)
        their_pace = dot(paths.travel[b], met.normal) * (trailing | ~self._can_clamp[b])
        their_pace[self._kinematic[b] & first] = 0
        share = time + (1 - time) * their_pace / np.maximum(our_pace, 1e-12)
        level = (since[source] <= time) & (time <= until[source])
        hits = np.flatnonzero(met.hit & level & ~(leaving & (met.leave < 1)) & (share < 1))
        if not len(hits):
            return []
        hits = hits[np.lexsort((b[hits], a[hits], share[hits]))]
        a, b, pair, normal = a[hits], b[hits], pair[hits], met.normal[hits]
        rest = relative[hits] * (1 - time[hits])
        penetration = np.abs(rest) + paths.turn_distance(a, b) * (1 - time[hits])
        shallow = penetration <= 2 * paths.least_half_width(a, b)
        found_anyway = shallow & throughout[source[hits]] & first
        if some(found_anyway):
            found_anyway &= self._ends_in_contact(pairs, pair, a, b, normal)
        shapes = map(pairs.shapes.__getitem__, pair.tolist())
        columns = share[hits].clip(0), end[hits], found_anyway, rest - normal * dot(rest, normal)
        return list(
            map(_SweptContact, a.tolist(), b.tolist(), shapes, *(column.tolist() for column in columns))
        )

    def _ends_in_contact(self, pairs: ShapePairs, pair: Ints, a: Ints, b: Ints, normal: np.ndarray) -> Flags:
        """Whether each pair overlaps where the step ends, so that the solver pushes it back the way that it came."""
        paths = self._paths
        relative = paths.travel[a] - paths.travel[b]
        # Look a little further on: exactly half way through, pymunk may push either way, or not at all.
        target_depth = TARGET_DEPTH * self._bodies.units_per_meter
        # The solver also moves a body out of what it overlaps, which no velocity shows.
        further = np.where(
            self._contacts.were_touching(a), np.maximum(paths.half_width[a] / 2, target_depth), target_depth
        )
        time = 1 + further / np.maximum(np.abs(relative), target_depth * 10)
        ours = paths.placed(pairs.ours.take(pair), a, time)
        theirs = paths.placed(pairs.theirs.take(pair), b, time)
        ending = shape_cast(ours, theirs, relative)
        overlapping = (ending.enter <= 0) & (ending.leave >= 0)
        return overlapping & (dot(ending.normal, normal) > 0) & (dot(ending.normal, relative) > 0)

    def _allowed_depth(self, pairs: ShapePairs, a: Ints, distance: Floats) -> Floats:
        """The overlap that each pair has already and may keep. It is infinite if the game lets them pass through."""
        depth, just_placed = np.maximum(-distance, 0), self._bodies.just_placed()
        sunk = np.zeros(len(just_placed))
        for k in np.flatnonzero(depth).tolist():
            if just_placed[a[k]] or self._contacts.was_solved(*pairs.shapes[k]):
                sunk[a[k]] = max(sunk[a[k]], depth[k])
            elif depth[k] > TARGET_DEPTH * self._bodies.units_per_meter / 4:
                depth[k] = np.inf
        # A body rests a little inside a wall, so it is that far inside the wall's next tile too.
        most = max_slide_depth(self._bodies.space, self._bodies.units_per_meter)
        return np.maximum(depth, np.minimum(sunk, most)[a])
