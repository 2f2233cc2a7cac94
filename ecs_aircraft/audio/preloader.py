"""Has a mixer prepare the clips that a crowd of sounds may play."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import distinct
from .mixer import Mixer


class Preloader:
    """Calls `Mixer.prepare` once for each clip that comes into use, as a loop or as a one-shot."""

    def __init__(self, mixer: Mixer, *, loop: bool = False) -> None:
        self._mixer, self._loop = mixer, loop
        self._column: NDArray[Any] | None = None
        self._prepared: dict[Any, None] = {}

    def update(self, column: NDArray[Any]) -> None:
        """Give it an array, each item a clip, a tuple of clips or None. The same array again costs nothing."""
        if column is self._column:
            return
        different, _ = distinct(np.asarray(column, object))
        choices = [each if isinstance(each, tuple) else (each,) for each in dict.fromkeys(different)]
        in_use = dict.fromkeys(clip for clips in choices for clip in clips if clip is not None)
        for clip in in_use:
            if clip not in self._prepared:
                self._mixer.prepare(clip, loop=self._loop)
        self._column, self._prepared = column, in_use
