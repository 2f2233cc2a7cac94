"""Small helpers that the rest of the signal processing shares."""

import numpy as np

from ...arrays import Samples

MAX_PITCH = 64.0
"""The highest playback rate."""


def rise(frames: int) -> Samples:
    """A smooth fade from 0 to 1."""
    return np.square(np.sin(np.pi / 2 * (np.arange(frames) + 0.5) / max(frames, 1)), dtype=np.float32)


def fast_length(frames: int) -> int:
    """The next length, at most a quarter more, whose FFT is quick."""
    step = 1 << max(frames.bit_length() - 3, 0)
    return -(-frames // step) * step
