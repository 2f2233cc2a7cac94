"""Estimates where the device is reading, which pygame does not tell us."""

FIRST_BUFFER = 1024
"""Frames that the device is assumed to read at once, until the first Sound ends."""
LARGEST_BUFFER = 8192
"""Every device buffer up to this size ends at each multiple of it, as buffers are powers of two."""
JITTER = 0.01
"""Seconds by which the audio thread may be late."""


class DeviceClock:
    """An upper estimate of the frames read: wall-clock time, corrected whenever one of our Sounds ends."""

    def __init__(self, rate: int, now: float) -> None:
        self.head = float(FIRST_BUFFER)
        """The estimate, as of the last `advance`."""
        self.margin = 0.0
        """Seconds by which the device may read ahead of a steady pace."""
        self._rate, self._speed = rate, float(rate)
        self._now, self._step = now, 0.0
        self._first: tuple[int, float, float] | None = None

    def safe_head(self, now: float | None = None) -> int:
        """A frame that the device has not yet read, at the last `advance` or at a later time."""
        later = 0.0 if now is None else now - self._now
        return int(self.head + (later + self.margin) * self._speed)

    def advance(self, now: float) -> None:
        """Move the estimate on to this time."""
        self._step, self._now = now - self._now, now
        self.head += self._step * self._speed

    def passed(self, edge: int) -> None:
        """Correct the estimate, given that the device reached frame `edge` between the last two advances."""
        latest = edge + self._step * self._speed
        if self.head < edge:
            self.head = min(latest, edge + 0.03 * self._rate)
        elif edge % LARGEST_BUFFER:  # the device may have read well past it
            return
        elif self.head > latest:  # only half way, as the audio thread may just have been late
            self.head -= max((self.head - latest) / 2, self.head - latest - 2 * JITTER * self._rate)
        else:  # too far ahead costs a little delay, but behind costs clicks
            self.head = min(latest, self.head + 0.002 * self._rate)
        if edge % LARGEST_BUFFER == 0:
            self._measure_speed(edge)

    def _measure_speed(self, edge: int) -> None:
        """SDL's dummy and disk drivers run some 5% fast. A device that seems slow has only stalled."""
        middle, doubt = self._now - self._step / 2, self._step / 2
        first_edge, first_middle, first_doubt = self._first = self._first or (edge, middle, doubt)
        frames, seconds = edge - first_edge, middle - first_middle
        surely_fast = frames > (seconds + doubt + first_doubt + JITTER + self.margin) * self._rate
        self._speed = min(frames / seconds, 1.1 * self._rate) if surely_fast and seconds > 0 else self._rate
