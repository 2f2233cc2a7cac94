"""Many looping sounds, driven by arrays."""

from collections.abc import Callable, Hashable, Sequence
from itertools import count

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Floats, Indices, every, identities, some
from ..validation import FINITE, NOT_NEGATIVE, Range
from . import sources as field
from .clip import ClipLike, as_clip
from .layers import LayeredClip
from .sources import DISTANCE_RANGE, PITCH_RANGE, REFERENCE_DISTANCE, Sources

GOLDEN = 0.6180339887498949
"""The golden ratio less 1. `n * GOLDEN % 1` spreads any run of whole numbers evenly from 0 to 1."""

_RULES = [
    *[(name, FINITE) for name in ("x", "y", "height", "x velocity", "y velocity", "climb_rate")],
    ("placed", Range(0, 1)),
    ("reference_distance", DISTANCE_RANGE),
    ("volume", NOT_NEGATIVE),
    ("pitch", PITCH_RANGE),
    ("brightness", Range(0, 1)),
    ("rpm", NOT_NEGATIVE),
    ("load", Range(0, 1)),
]
"""For each row of `sources.STATED`."""
# All rows are screened in one step, and a rule is asked only to name what is wrong.
_LOW, _HIGH = np.nan_to_num([(rule.low, rule.high) for _, rule in _RULES]).T[:, :, None]


class Loops:
    """Any number of loops in one group, driven by arrays. Get one from `Mixer.loops`.

    Call `assign` whenever loops come or go, and `set` in each frame.
    """

    def __init__(
        self, sources: Sources, group: int, scatter: bool, on_begin: Callable[[Hashable, int], None] | None
    ) -> None:
        self._sources, self._group, self._on_begin = sources, group, on_begin
        self._joined = count() if scatter else None
        self._keys = self._labels = self._slots = np.zeros(0, np.intp)
        self._columns: slice | Indices = self._slots
        self._clips = np.zeros(0, object)

    def assign(
        self,
        keys: ArrayLike,
        clips: Sequence[ClipLike | LayeredClip] | NDArray[np.object_],
        entities: ArrayLike | None = None,
    ) -> None:
        """Give each loop a whole number of its own and a clip, in the order of the arrays given to `set`.

        One with the same key and clip as before plays on. The others fade out, and new ones wait for `set`.
        `entities` label them in errors and in a `Recorder`'s list, in place of the keys.
        """
        new_keys = np.array(keys, np.intp)
        new_clips = (
            clips.astype(object) if isinstance(clips, np.ndarray) else np.fromiter(clips, object, len(clips))
        )
        if new_keys.shape != new_clips.shape:
            raise ValueError(f"Each key needs a clip, got {new_keys.size} keys and {len(clips)} clips")
        in_order = np.sort(new_keys, kind="stable")
        if some(in_order[1:] == in_order[:-1]):
            raise ValueError("Each loop needs a key of its own, but a key is repeated")

        slots, leaving = np.full(len(clips), -1, np.intp), np.ones(len(self._slots), bool)
        if len(self._keys):
            order = self._keys.argsort(kind="stable")
            was = order.take(self._keys[order].searchsorted(new_keys), mode="clip")
            same = self._keys[was] == new_keys
            if some(other := same & (identities(self._clips)[was] != identities(new_clips))):
                same[other] = self._clips[was[other]] == new_clips[other]  # two paths may be equal
            slots[same], leaving[was[same]] = self._slots[was[same]], False
        joining = (slots < 0).nonzero()[0]
        slots[joining] = [self._join(clip) for clip in new_clips[joining]]
        self._sources.retire(self._slots[leaving].tolist())
        self._keys, self._clips, self._slots = new_keys, new_clips, slots
        # A slice is written several times as fast as a list of the same slots.
        in_a_row = len(slots) and every(slots[1:] - slots[:-1] == 1)
        self._columns = slice(slots[0], slots[-1] + 1) if in_a_row else slots
        self._labels = new_keys if entities is None else np.array(entities, np.intp)

    def set(
        self,
        *,
        volume: ArrayLike,
        pitch: ArrayLike = 1.0,
        brightness: ArrayLike = 1.0,
        position: ArrayLike | None = None,
        placed: ArrayLike = True,
        height: ArrayLike = 0.0,
        velocity: ArrayLike | None = None,
        climb_rate: ArrayLike = 0.0,
        reference_distance: ArrayLike = REFERENCE_DISTANCE,
        rpm: ArrayLike | None = None,
        load: ArrayLike | None = None,
    ) -> None:
        """Set how every loop sounds. Give each argument as one value for all, or as one for each.

        `position` and `velocity` are `[n, 2]`, or complex arrays of x + yj.
        `brightness` below 1 takes treble away and keeps the level.
        A loop at volume 0 is not mixed, and one that is not `placed` is wherever the listener is.
        `rpm` and `load` choose among the layers of a `LayeredClip`, and are 0 if left out.
        """
        stated = np.zeros((len(_RULES), len(self._slots)))
        if position is not None:
            _put_vectors(stated, field.X, position)
            stated[field.PLACED] = placed
        if velocity is not None:
            _put_vectors(stated, field.VX, velocity)
        stated[field.HEIGHT] = height
        stated[field.CLIMB] = climb_rate
        stated[field.REFERENCE] = reference_distance
        stated[field.VOLUME] = volume
        stated[field.PITCH] = pitch
        stated[field.BRIGHTNESS] = brightness
        if rpm is not None:
            stated[field.RPM] = rpm
        if load is not None:
            stated[field.LOAD] = load
        if not (every(stated >= _LOW) and every(stated <= _HIGH)):
            row, index = np.argwhere(~((stated >= _LOW) & (stated <= _HIGH)))[0]
            name, rule = _RULES[row]
            rule.accept(f"The {name} of loop {self._labels.item(index)!r}", stated.item(row, index))

        data = self._sources.data
        was_silent = data[field.VOLUME, self._columns] == 0 if self._on_begin else False
        data[field.STATED, self._columns] = stated
        if self._on_begin:
            for index in np.logical_and(was_silent, stated[field.VOLUME]).nonzero()[0].tolist():
                self._on_begin(self._labels.item(index), self._slots.item(index))

    def _join(self, sound: ClipLike | LayeredClip) -> int:
        slot = self._sources.add(
            sound if isinstance(sound, LayeredClip) else as_clip(sound), self._group, True
        )
        if self._joined and (clip := self._sources.clips[slot]):
            self._sources.data[field.CURSOR, slot] = next(self._joined) * GOLDEN % 1 * clip.duration
        return slot


def _put_vectors(stated: Floats, row: int, vectors: ArrayLike) -> None:
    """Write x into this row and y into the next."""
    if isinstance(vectors, np.ndarray) and vectors.dtype.kind == "c":
        stated[row], stated[row + 1] = vectors.real, vectors.imag
    else:
        stated[row : row + 2].T[:] = vectors
