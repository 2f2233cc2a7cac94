"""Renders a crowd's stall buffer, which is seldom heard, from only its loudest few loops."""

from collections import defaultdict
from math import sqrt

import numpy as np

from ..arrays import Floats, Indices
from . import sources as field
from .mix_inputs import MixInputs

LOOPS_KEPT = 4
"""In each group."""


def thin_out(inputs: MixInputs, columns: Floats) -> tuple[Indices, Floats]:
    """The inputs of every one-shot and of each group's loudest loops, and gains that keep each group's power."""
    slots, once = inputs.slots.tolist(), columns[field.ONCE].tolist()
    left, right = ((inputs.gain * columns[field.LEVEL]) ** 2).tolist()
    kept, boosts = [], []
    for _, group in inputs.resampler.groups:
        rows = range(group.start, group.stop)
        loops = [row for row in rows if not once[row]]
        power = defaultdict[int, float](float)  # by source, since a stereo clip has an input for each ear
        for row in loops:
            power[slots[row]] += left[row] + right[row]
        loudest = sorted(power, key=power.__getitem__, reverse=True)[:LOOPS_KEPT]
        chosen = [row for row in loops if slots[row] in loudest]
        boost = [sqrt(_total(ear, loops) / max(_total(ear, chosen), 1e-30)) for ear in (left, right)]
        for row in rows:
            if once[row] or row in chosen:
                kept.append(row)
                boosts.append([1.0, 1.0] if once[row] else boost)
    return np.array(kept), inputs.gain[:, kept] * np.transpose(boosts)


def _total(powers: list[float], rows: list[int]) -> float:
    return sum([powers[row] for row in rows])
