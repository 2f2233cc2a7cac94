"""A track, filtered and oversampled so that linear interpolation of it is clean.

It is made a page at a time as it is needed, so the work in any one frame is small however long the clip is.
"""

import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import ceil

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Indices
from .common import fast_length, rise
from .tracks import Track

Table = NDArray[np.int16]

LOCK = threading.RLock()
"""Held while waves or pages are made, as clips are shared with the thread that plays one-shots out."""
LARGEST_PAGE = 32768
"""Samples, with the margins. It bounds the time that one page takes."""
FULL_SCALE = 16383
"""Half the range, so that the step between any two samples fits in 16 bits too."""
HEADROOM = 2.0
"""Of a table over the clip's peak, since a wave can rise higher between its samples."""


class Wave:
    """16 bit samples at `rate`, to be multiplied by `scale`.

    A resident wave keeps every page that it has made, in one table. Any other keeps only those in use.
    """

    def __init__(
        self,
        track: Track,
        rate: float,
        factor: int,
        response: Callable[[Floats], Floats],
        peak: float,
        resident: bool,
    ) -> None:
        self.rate = rate * factor
        self.intro, self.lap, self.length = track.intro * factor, track.lap * factor, track.length * factor
        self._track, self._factor = track, factor
        self._size = min(max(1 << (LARGEST_PAGE // factor).bit_length() - 1, 2048), 16384)
        self._margin = self._size // 8
        self._size = min(self._size, fast_length(track.length + 1 + 2 * self._margin))
        self.page_cost = self._size * (factor + 2)
        """A measure of the time that one page takes to make."""
        self._page_length = (self._size - 2 * self._margin) * factor

        gains = response(np.arange(self._size // 2 + 1, dtype=np.float64) * (rate / self._size))
        self.scale = max(HEADROOM * peak * float(gains.max()), 1e-30) / FULL_SCALE
        self._gains = (gains / self.scale).astype(np.float32)
        self._taper = rise(self._margin // 2)
        # One sample more, as interpolation reads the one after the last.
        self._table: Table | None = np.empty(self.length + 1, np.int16) if resident else None
        self._pages: dict[int, Table] = {}
        self._page_count = ceil((self.length + 1) / self._page_length)
        self.complete = False
        """Whether every page is made and kept."""

    @property
    def table_bytes(self) -> int:
        """The memory that a resident wave holds."""
        return 0 if self._table is None else self._table.nbytes

    def missing_pages(self, seconds: float, ahead: float) -> list[int]:
        """The pages, in order, that are yet to be made for reading `ahead` seconds on from `seconds`."""
        if self.complete:
            return []
        pages = self._pages_between(int(seconds * self.rate), int((seconds + ahead) * self.rate) + 1)
        return [page for page in pages if page not in self._pages]

    def make_page(self, page: int) -> Table:
        """Return a page, making it if need be."""
        with LOCK:
            if page not in self._pages:
                samples = self._oversample(page)
                if self._table is not None:
                    place = self._table[page * self._page_length :][: len(samples)]
                    place[:], samples = samples, place
                self._pages[page] = samples
                self.complete = self._table is not None and len(self._pages) == self._page_count
            return self._pages[page]

    def keep_only(self, spans: list[tuple[float, float]]) -> None:
        """Unless the wave is resident, drop the pages outside these spans of (seconds, seconds ahead)."""
        if self._table is None:
            ends = [(int(at * self.rate), int((at + ahead) * self.rate) + 1) for at, ahead in spans]
            wanted = {page for first, last in ends for page in self._pages_between(first, last)}
            with LOCK:
                self._pages = {page: samples for page, samples in self._pages.items() if page in wanted}

    def read(self, index: Indices, before: Table, after: Table) -> None:
        """Fill in the sample at each index and the one after it. Each row of `index` ascends."""
        ends = () if self.complete else zip(index[:, 0].tolist(), index[:, -1].tolist(), strict=True)
        table = self._table
        if table is None:
            for row, (first, last) in enumerate(ends):
                self._read_pages(index[row], first, last, before[row], after[row])
            return
        pages, size = self._pages, self._page_length
        for first, last in ends:
            if (
                last < self.length
                and last - first < size
                and first // size in pages
                and (last + 1) // size in pages
            ):
                continue  # the usual case, quickly
            for page in self._pages_between(first, last):
                if page not in pages:
                    self.make_page(page)
        if self.intro and index[:, -1].max() >= self.length:
            index = self._fold(index)
        # A one-shot ends in zeros, which is what reading past it gives.
        table[:-1].take(index, out=before, mode="wrap" if self.lap else "clip")
        table[1:].take(index, out=after, mode="wrap" if self.lap else "clip")

    def _read_pages(self, index: Indices, first: int, last: int, before: Table, after: Table) -> None:
        pages = list(self._pages_between(first, last))
        if last < self.length:
            span = np.concatenate([self.make_page(page) for page in pages])
            index = index - pages[0] * self._page_length
            span.take(index, out=before, mode="clip")
            span[1:].take(index, out=after, mode="clip")
            return
        index = self._fold(index)
        for page in pages:
            samples = self.make_page(page)
            for out, place in (before, index), (after, index + 1):
                place = place - page * self._page_length
                inside = (place >= 0) & (place < len(samples))
                out[inside] = samples[place[inside]]

    def _fold(self, index: Indices) -> Indices:
        """Bring indices past the end back into the table."""
        if not self.lap:
            return np.minimum(index, self.length - 1)
        return np.where(index < self.length, index, self.intro + (index - self.intro) % self.lap)

    def _pages_between(self, first: int, last: int) -> Iterator[int]:
        """The pages that are read from index `first` to index `last`."""
        if first >= self.length:
            inside = self.intro + (first - self.intro) % self.lap if self.lap else self.length - 1
            first, last = inside, last - (first - inside)
        yield from range(first // self._page_length, min(last + 1, self.length) // self._page_length + 1)
        if self.lap and last >= self.length:
            wrapped = min(last + 1 - self.lap, self.length)
            yield from range(self.intro // self._page_length, wrapped // self._page_length + 1)

    def _oversample(self, page: int) -> Table:
        factor, margin, start = self._factor, self._margin, page * self._page_length
        piece = self._track.read(start // factor - margin, self._size)
        piece[: len(self._taper)] *= self._taper
        piece[-len(self._taper) :] *= self._taper[::-1]
        # A row for each place between two samples. numpy transforms them in half the time of one long row.
        spectra = np.fft.rfft(piece) * self._gains * _advances(self._size, factor)
        rows = np.fft.irfft(spectra, self._size)[:, margin:-margin]
        np.rint(rows, out=rows).clip(-FULL_SCALE, FULL_SCALE, out=rows)
        table = np.empty(rows.shape[::-1], np.int16)
        for place, row in enumerate(rows):
            table[:, place] = row
        samples = table.ravel()[: self.length + 1 - start]
        if not self.lap:
            samples[max(self.length - 1 - start, 0) :] = 0
        return samples


@lru_cache(maxsize=16)
def _advances(size: int, factor: int) -> NDArray[np.complex64]:
    """What moves a signal's spectrum on by each `1 / factor` of a sample: `[factor, frequencies]`."""
    steps = np.ones((factor, size // 2 + 1), complex)
    steps[1:] = np.exp(2j * np.pi / (size * factor) * np.arange(size // 2 + 1))
    return steps.cumprod(axis=0).astype(np.complex64)
