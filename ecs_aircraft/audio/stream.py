"""Keeps a lane for each group playing on an open pygame.mixer, whatever the game does to it."""

from time import perf_counter, sleep
from typing import Any

from .channels import remove_spare_channels
from .clock import FIRST_BUFFER, Clock, Pulse
from .feed import Feed
from .lane import Lane
from .output import Signal

LONGEST_GAP = 0.25
"""After more seconds than this between frames, the game may have paused the mixer unseen."""
OUT_OF_STEP = 0.15
"""A Sound that ends more seconds than this from when it should has been tampered with."""
FADE_HEARD = 0.06
"""Seconds, beyond one of the device's buffers, by which it has read a fade written now."""


class Stream:
    """When it cannot be sure where the device is reading, it fades out and starts afresh."""

    def __init__(self, mixer: Any) -> None:
        self.format = mixer.get_init()
        self._mixer, self._rate = mixer, self.format[0]
        self._polled = self._restart_after = perf_counter()
        self._pulse = Pulse(mixer, self._polled)
        self._lanes: list[Lane] = []
        self._clock = Clock(self._rate, self._polled)
        self._feed: Feed | None = None
        self._wait_for_beat = False

    def pump(self, signal: Signal, dt: float) -> None:
        now = perf_counter()
        gap, self._polled = now - self._polled, now
        self._clock.advance(now)
        if not self._pulse.claim.playing():
            self._replace_pulse(now)
        beat = self._pulse.beat(now)

        if self._feed and (gap > LONGEST_GAP or self._pulse.stopped(now) or not self._follow_lanes(signal)):
            self._fade_out()
            self._wait_for_beat = True  # playing anew would undo the game's pause
        elif not self._feed and now >= self._restart_after and (beat or not self._wait_for_beat):
            self._start(len(signal.group_names))
        if self._feed:
            self._feed.fill(signal, self._lanes, int(self._clock.head), gap)
        else:
            signal.idle(dt)

    def close(self) -> None:
        if self._feed and self._mixer.get_init() == self.format:
            self._clock.advance(perf_counter())
            self._fade_out()
            sleep(max(self._restart_after - perf_counter(), 0))  # to stop sooner would click
        self._feed = None
        self._release_lanes()
        self._pulse.claim.release()
        remove_spare_channels()

    def _start(self, groups: int) -> None:
        self._release_lanes()
        self._lanes = [Lane(self._mixer, number, keeps_time=True) for number in range(groups)]
        for _ in range(3):
            self._pulse.beat(perf_counter())
            for lane in self._lanes:
                lane.play(0)
            if not self._pulse.beat(perf_counter()):
                break  # the device did not mix in between, so all begin together
        self._polled = perf_counter()
        self._clock, self._feed = Clock(self._rate, self._polled), Feed(self._rate)

    def _follow_lanes(self, signal: Signal) -> bool:
        """Keep each lane queued and replace any that is lost. False if the clock cannot be trusted."""
        clock, slack = self._clock, OUT_OF_STEP * self._rate
        for number, lane in enumerate(self._lanes):
            channel, edge = lane.claim.playing(), lane.edge
            if not channel or channel.get_volume() < 1:  # stopped, stolen or being faded
                lane.claim.release()
                self._lanes[number] = self._late_lane(number)
            elif lane.handed_over(channel):
                if clock.head < edge - slack:
                    return False
                if lane.keeps_time:
                    clock.passed(edge)
            elif clock.head > edge + slack:
                return False
        while len(self._lanes) < len(signal.group_names):
            self._lanes.append(self._late_lane(len(self._lanes)))
        return any(lane.keeps_time for lane in self._lanes)

    def _late_lane(self, number: int) -> Lane:
        lane = Lane(self._mixer, number, keeps_time=False)
        lane.play(int(self._clock.head) - FIRST_BUFFER)
        return lane

    def _replace_pulse(self, now: float) -> None:
        channel = self._pulse.claim.channel()
        stolen = channel and channel.get_busy()
        self._pulse.claim.release()
        if not stolen:  # the game has stopped every channel, which can start our queued Sounds early
            self._release_lanes()
            self._feed, self._wait_for_beat = None, False
        self._pulse = Pulse(self._mixer, now)

    def _fade_out(self) -> None:
        head = int(self._clock.head)
        sounding = [lane for lane in self._lanes if lane.written > head and lane.claim.playing()]
        if self._feed and sounding:
            self._feed.fade_out(sounding, head)
            self._restart_after = perf_counter() + FADE_HEARD + min(self._pulse.period, 0.1)
        self._feed = None

    def _release_lanes(self) -> None:
        for lane in self._lanes:
            lane.claim.release()
        self._lanes = []
