"""Records a flight, and plays its last landing or crash again, heard from the ground.

The tape is a snapshot every few seconds, and the aircraft's state in each tick between. A replay takes a
snapshot of the present, restores an earlier one, and restores the present when it is over.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from pymunk import Vec2d

import ecs_aircraft as air

from .game.flight import Flight

# Seconds between snapshots, and how many are kept.
INTERVAL, KEPT = 3.0, 16
# With more aircraft than this a snapshot takes longer than a frame, so they are this many seconds apart.
CROWD, CROWD_INTERVAL = 50, 10.0
# A replay begins at least this long before its landing or crash, and goes on this long after it. Seconds.
LEAD_IN, RUN_OUT = 5.0, 2.5
# The spectator stands this far beside the place that the aircraft passes this long before the end.
SPECTATOR_METRES, SPECTATOR_SECONDS = 24.0, 2.5
EAR_HEIGHT = 1.7
TRACK_INTERVAL = 0.5
AXES = ("throttle", "pitch", "roll", "yaw", "collective", "brake", "flaps", "gear")


class Tick(NamedTuple):
    time: float
    pose: air.Pose
    velocity: Vec2d
    climb: float
    controls: tuple[float, ...]
    engines: tuple[air.EngineState, ...]
    flying: bool
    crashed: bool


class TrackPoint(NamedTuple):
    seconds: float
    position: Vec2d
    height: float


@dataclass
class _Reel:
    start: air.Snapshot
    ticks: list[Tick] = field(default_factory=list)


class Tape(air.System):
    """Runs after all that writes the controls. It records them, or in a replay writes over them."""

    def __init__(self, flight: Flight) -> None:
        super().__init__(flight.world.sim)
        self.flight = flight
        self.track: list[TrackPoint] = []
        """The whole flight, coarsely."""
        self.reels: deque[_Reel] = deque(maxlen=KEPT)
        self.playing: Iterator[Tick] | None = None
        self._ended_at: float | None = None

    def cut(self) -> None:
        """The flight has been put back to its start or to a stage. Forget what came after that."""
        self.reels.clear()
        self.track = [point for point in self.track if point.seconds < self.flight.flown]
        self._ended_at = None

    def between_frames(self) -> None:
        """A snapshot cannot be taken in the middle of a tick."""
        age = self.sim.time - self.reels[-1].start.time if self.reels else math.inf
        is_due = age >= INTERVAL and (age >= CROWD_INTERVAL or len(self.sim.table(air.Controls)) <= CROWD)
        if is_due and self._ended_at is None:
            self.reels.append(_Reel(self.sim.snapshot()))

    def process(self, dt: float) -> None:
        if self.playing is not None:
            if tick := next(self.playing, None):
                self._write(tick)
        elif self.reels and (self._ended_at is None or self.sim.time < self._ended_at + RUN_OUT):
            self._record()

    def _record(self) -> None:
        flight, plane = self.flight, self.flight.aircraft
        if self._ended_at is None:
            if flight.outcome:
                self._ended_at = self.sim.time
            if flight.outcome or not self.track or flight.flown >= self.track[-1].seconds + TRACK_INTERVAL:
                self.track.append(TrackPoint(flight.flown, plane.position, plane.height))
        tick = Tick(
            self.sim.time,
            air.Pose(plane.position, plane.body.angle, plane.height),
            plane.body.velocity,
            plane.altitude.climb_rate,
            attrgetter(*AXES)(plane.controls),
            tuple(engine.state for engine in plane.engines),
            flying=not (plane.grounded or flight.outcome),
            crashed=plane.crashed,
        )
        self.reels[-1].ticks.append(tick)

    def _write(self, tick: Tick) -> None:
        plane = self.flight.aircraft
        for axis, position in zip(AXES, tick.controls, strict=True):
            setattr(plane.controls, axis, position)
        for engine, state in zip(plane.engines, tick.engines, strict=True):
            engine.state = state
        # The controls alone repeat a flight, except where the game's own rules moved or wrecked the aircraft.
        if (plane.position, plane.height, plane.body.velocity) != (*tick.pose[::2], tick.velocity):
            plane.body.position, plane.body.angle, plane.altitude.height = tick.pose
            plane.body.velocity, plane.altitude.climb_rate = tick.velocity, tick.climb
        if tick.crashed and not plane.crashed:
            self.sim.crash(plane.entity)


class Replay:
    """Making one starts it. Call `close` when it is `over`, or to skip it."""

    def __init__(self, tape: Tape) -> None:
        self._tape, self._flight, sim = tape, tape.flight, tape.sim
        ticks = [tick for reel in tape.reels for tick in reel.ticks]
        # The moment to show is the end of a failed flight, or else when the aircraft was last in the air.
        moment = next((tick.time for tick in reversed(ticks) if tick.flying), ticks[-1].time)
        if self._flight.outcome and not self._flight.won:
            moment = max(moment, ticks[-1].time - RUN_OUT)
        early = [reel for reel in tape.reels if reel.start.time <= moment - LEAD_IN]
        start = (early[-1] if early else tape.reels[0]).start
        skipped = sum(len(reel.ticks) for reel in early[:-1])
        self._from, self._to = start.time, min(moment + RUN_OUT, ticks[-1].time)

        passing = min(ticks, key=lambda tick: abs(tick.time - moment + SPECTATOR_SECONDS)).pose
        self.spectator = passing.position + Vec2d(0, SPECTATOR_METRES).rotated(passing.angle)
        self.floor = sim.floor_at(self.spectator)

        self._present = sim.snapshot()
        self._flight.suspended, tape.playing = True, iter(ticks[skipped:])
        sim.restore(start)
        self._unsubscribe = sim.on(air.BoundaryEntered, self._splash, self._flight.aircraft.entity)

    @staticmethod
    def is_possible(tape: Tape) -> bool:
        return any(reel.ticks for reel in tape.reels)

    @property
    def progress(self) -> float:
        return (self._tape.sim.time - self._from) / max(self._to - self._from, 1e-3)

    @property
    def over(self) -> bool:
        return self._tape.sim.time >= self._to

    def listen(self) -> None:
        """Take the listener from the camera, which carries it along with the aircraft."""
        listener = self._flight.world.listener
        listener.position, listener.height = self.spectator, self.floor + EAR_HEIGHT
        listener.velocity, listener.inside = (0, 0), None

    def close(self) -> None:
        self._unsubscribe()
        self._tape.sim.restore(self._present)
        self._flight.suspended, self._tape.playing = False, None

    def _splash(self, event: air.BoundaryEntered) -> None:
        if event.zone_type is air.ZoneType.WATER:
            self._tape.sim.play(air.clips.SPLASH, self._flight.aircraft.position)
