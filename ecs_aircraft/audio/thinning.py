"""Lets a few loops of a crowd stand for them all, in sound that is unlikely to be heard."""

import numpy as np

from ..arrays import Floats, Indices
from . import sources as field
from .mix_inputs import MixInputs

LOOPS_KEPT = 4
"""In each group."""


def thin_out(inputs: MixInputs, columns: Floats) -> tuple[Indices, Floats]:
    """The inputs of every one-shot and of each group's loudest loops, and gains that keep each group's power."""
    is_loop, gain = columns[field.ONCE] == 0, inputs.gain.copy()
    kept, power = ~is_loop, (gain * columns[field.LEVEL]) ** 2 * is_loop
    for _, rows in inputs.resampler.groups:
        # By source, since a stereo clip has an input for each ear.
        slots = inputs.slots[rows]
        of_source = power[:, rows].sum(axis=0) @ (slots[:, None] == slots)
        loudest = list(dict.fromkeys(slots[(-of_source).argsort()].tolist()))[:LOOPS_KEPT]
        chosen = (slots[:, None] == loudest).any(axis=1) & is_loop[rows]
        boost = np.sqrt(power[:, rows].sum(axis=1) / np.maximum(power[:, rows] @ chosen, 1e-30))
        gain[:, rows] *= np.where(chosen, boost[:, None], 1.0)
        kept[rows] |= chosen
    return kept.nonzero()[0], gain[:, kept]
