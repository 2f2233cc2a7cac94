"""The motion and contacts of every body in a space, as arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pymunk
from pymunk import batch
from pymunk.batch import ArbiterFields, BodyFields

from ..arrays import Flags, Floats, Ints, Vectors, every, find

_MOTION = BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_ALL = BodyFields.BODY_ID | BodyFields.ANGLE | BodyFields.POSITION | _MOTION
_CONTACTS = (
    ArbiterFields.BODY_A_ID
    | ArbiterFields.BODY_B_ID
    | ArbiterFields.IS_FIRST_CONTACT
    | ArbiterFields.CONTACT_COUNT
)
_CONTACTS |= ArbiterFields.NORMAL | ArbiterFields.POINT_A_1 | ArbiterFields.POINT_A_2
_CONTACT_LAYOUT = batch.get_arbiter_layout(_CONTACTS)

# pymunk never frees a Buffer, so these two serve every space. Nothing stays in them between calls.
_INBOX, _OUTBOX = batch.Buffer(), batch.Buffer()


def _record(fields: BodyFields) -> np.dtype[np.void]:
    """Asks pymunk for the order of the fields, which has changed between its releases."""
    layout = batch.get_body_layout(fields)
    floats = [(field, size) for field, (_, size) in layout.fields.items() if field != BodyFields.BODY_ID]
    return np.dtype([(str(field.name), complex if size == 2 else float) for field, size in floats])


_ALL_RECORD, _MOTION_RECORD = _record(_ALL), _record(_MOTION)


@dataclass(slots=True)
class BodyBatch:
    """A slot for each body, in the order that a step moves them: awake ones first."""

    order: bytes
    """The bodies' ids. It changes when a body is added or removed, sleeps, wakes or changes type."""
    position: Vectors
    velocity: Vectors
    angle: Floats
    spin: Floats
    finite: bool
    _index: tuple[Ints, Ints] | None = None

    def slots(self, body_ids: Ints) -> Ints:
        """The slot of each body, or -1 for one that is not in the space."""
        if self._index is None:
            ids = np.frombuffer(self.order, np.uintp).astype(np.int64)
            by_id = ids.argsort()
            self._index = ids[by_id], np.append(by_id, -1)
        return self._index[1][find(self._index[0], body_ids)]


def read(space: pymunk.Space) -> BodyBatch:
    _INBOX.clear()
    batch.get_space_bodies(space, _ALL, _INBOX)
    raw = bytearray(_INBOX.float_buf())
    found, finite = np.frombuffer(raw, _ALL_RECORD), every(np.isfinite(np.frombuffer(raw)))
    motion = found["POSITION"], found["VELOCITY"], found["ANGLE"], found["ANGULAR_VELOCITY"]
    return BodyBatch(_INBOX.int_buf()[:], *motion, finite)


def write_motion(space: pymunk.Space, batch_state: BodyBatch) -> None:
    """Sets every body's velocity and spin, which wakes them all."""
    raw = bytearray(len(batch_state.spin) * _MOTION_RECORD.itemsize)
    motion = np.frombuffer(raw, _MOTION_RECORD)
    motion["VELOCITY"], motion["ANGULAR_VELOCITY"] = batch_state.velocity, batch_state.spin
    _OUTBOX.set_float_buf(raw)
    batch.set_space_bodies(space, _MOTION, _OUTBOX)


class ContactBatch(NamedTuple):
    """A row for each pair of shapes that has, or lately had, a contact."""

    body_ids: Ints
    """`[n, 2]`."""
    first: Flags
    point_count: Ints
    """0 for a pair that has parted, a sensor, or a contact that the game has rejected."""
    normal: Vectors
    points: Vectors
    """`[n, 2]`."""


def read_contacts(space: pymunk.Space) -> ContactBatch | None:
    _INBOX.clear()
    batch.get_space_arbiters(space, _CONTACTS, _INBOX)
    if not len(raw := _INBOX.int_buf()):
        return None
    ints = np.frombuffer(raw[:], np.uintp).astype(np.int64).reshape(-1, _CONTACT_LAYOUT.int_stride)
    vectors = np.frombuffer(_INBOX.float_buf()[:], complex).reshape(len(ints), -1)
    at = {field: offset for field, (offset, _) in _CONTACT_LAYOUT.fields.items()}
    return ContactBatch(
        ints[:, [at[ArbiterFields.BODY_A_ID], at[ArbiterFields.BODY_B_ID]]],
        ints[:, at[ArbiterFields.IS_FIRST_CONTACT]] != 0,
        ints[:, at[ArbiterFields.CONTACT_COUNT]],
        vectors[:, at[ArbiterFields.NORMAL] // 2],
        vectors[:, [at[ArbiterFields.POINT_A_1] // 2, at[ArbiterFields.POINT_A_2] // 2]],
    )
