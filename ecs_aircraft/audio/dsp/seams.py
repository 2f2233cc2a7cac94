"""Finds how to repeat a clip without a click, and leaves a loop that is already seamless as it is."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Samples
from .common import rise

CROSSFADE = 0.02
"""Seconds over which the end of a loop that clicks is blended into its start."""
SEARCH = 0.08
"""Seconds that may be cut from its end, so that the two are in phase."""
CONTEXT = 0.5
"""Seconds on each side of the seam that show what is normal for the sound."""
ORDER = 16
"""Samples from which the next is predicted."""


@dataclass(frozen=True, slots=True, eq=False)
class Seam:
    """A loop repeats the frames from `start` to just before `end`. On each repeat, `patch` replaces the first."""

    start: int
    end: int
    patch: Samples
    """`[frames, channels]`. It is empty if the loop needs no repair."""


def find_seam(samples: Samples, rate: float, start: int, end: int) -> Seam:
    """How to loop these frames of `[frames, channels]`."""
    loop = samples[start:end]
    if len(loop) < 8 * ORDER or not any(_clicks(channel, rate) for channel in loop.T):
        return Seam(start, end, samples[:0])
    fade, search = (min(round(seconds * rate), len(loop) // 4) for seconds in (CROSSFADE, SEARCH))
    head, tail = loop[:fade].astype(np.float64), loop[-fade - search :].astype(np.float64)
    shift, likeness = _best_match(head, tail)
    # Unlike sounds add by power and like ones by amplitude. This keeps the level for any mixture.
    new = rise(fade)[:, None]
    old = 1 - new
    level = np.sqrt(new**2 + old**2 + 2 * max(likeness, 0) * new * old)
    patch = (head * new + tail[shift : shift + fade] * old) / level
    return Seam(start, end - len(tail) + shift, patch.astype(np.float32))


def _clicks(loop: Samples, rate: float) -> bool:
    """Whether the first samples are a greater surprise, coming after the last, than any others near by."""
    side = min(round(CONTEXT * rate), len(loop))
    tail, head = loop[-side:].astype(np.float64), loop[:side].astype(np.float64)
    quiet = 1e-3 * max(np.abs(tail).max(), np.abs(head).max())
    if np.abs(tail[-ORDER:]).max() <= quiet and abs(head[0]) <= 30 * quiet:
        return False  # it dies away, and starts again from rest
    surprise = np.abs(np.convolve(np.concatenate((tail, head)), _whitening_filter(tail, head), "valid"))
    at_seam = surprise[side - ORDER : side].max()
    elsewhere = max(surprise[: side - ORDER].max(), surprise[side:].max())
    return bool(at_seam > max(1.5 * elsewhere, 0.3 * quiet))


def _whitening_filter(*parts: Floats) -> Floats:
    """The filter that leaves only what linear prediction cannot foresee."""
    window = np.hanning(len(parts[0]))
    correlation = np.zeros(ORDER + 1)
    for part in parts:
        padded = np.pad(part * window, (0, ORDER))
        correlation += [
            np.einsum("i,i", padded[lag:][: len(part)], padded[: len(part)]) for lag in range(ORDER + 1)
        ]
    correlation[0] = correlation[0] * (1 + 1e-7) + 1e-30  # keeps a pure tone's equations solvable
    lags = np.abs(np.subtract.outer(np.arange(ORDER), np.arange(ORDER)))
    return np.concatenate(([1.0], -np.linalg.solve(correlation[lags], correlation[1:])))


def _best_match(head: Floats, tail: Floats) -> tuple[int, float]:
    """Where in `tail` the sound is most like `head`, and their correlation there."""
    products = sum(np.correlate(long, short) for long, short in zip(tail.T, head.T, strict=True))
    energy = np.concatenate(([0], np.square(tail).sum(axis=1).cumsum()))
    energy = np.maximum(energy[len(head) :] - energy[: -len(head)], 0)
    likeness = products / np.sqrt(energy * np.square(head).sum() + 1e-30)
    shift = int((likeness + np.linspace(0, 0.002, len(likeness))).argmax())  # of equals, cut the least
    return shift, min(float(likeness[shift]), 1.0)
