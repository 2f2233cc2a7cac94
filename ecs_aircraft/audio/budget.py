"""Spreads the work of preparing clips for playback (see `dsp.wave`) over frames, so that none has a hitch."""

from .dsp.wave import Wave

PER_UPDATE = 250_000
"""In the units of `Wave.page_cost`. It is about 2 ms on a small ARM core."""
TIGHT = 85_000
"""Room for about two pages. Work that can wait gets no more than this while a crowd keeps the game busy."""
NEW_WAVE = 30_000
"""What it costs to set a wave up."""


class WorkBudget:
    """The work that is left for this update. It is counted and not timed, so a busy machine changes nothing."""

    def __init__(self) -> None:
        self._left = PER_UPDATE

    def reset(self) -> None:
        """Begin an update."""
        self._left = PER_UPDATE

    def tighten(self) -> None:
        """Make this update's budget `TIGHT`, counting what it has spent."""
        self._left -= PER_UPDATE - TIGHT

    def spend(self, cost: int) -> bool:
        """Take `cost` if there is room for it. An update's first job always fits, however large it is."""
        if cost > self._left and self._left < PER_UPDATE - NEW_WAVE:
            return False
        self._left -= cost
        return True

    def make_ready(self, wave: Wave, seconds: float, ahead: float) -> bool:
        """Make what pages there is room for, from `seconds` into a wave to `ahead` later. True if all are made."""
        for page in wave.missing_pages(seconds, ahead):
            if not self.spend(wave.page_cost):
                return False
            wave.make_page(page)
        return True
