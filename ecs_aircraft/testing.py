"""A small world to test systems in. pytest gets it as the `air_world` fixture."""

import math
import re
from collections.abc import Callable, Iterable
from contextlib import ExitStack, nullcontext
from enum import Enum
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

import esper
import pymunk
from pymunk import Vec2d

from .audio import Recorder
from .components import BoundaryZone, CrashSound, DamageState, Impact, RigidBody, ZoneType
from .core.esper_world import temporary_world
from .core.event_queue import Event
from .core.schedule import SystemType
from .installing import install
from .physics.pymunk_glue.internal import is_internal
from .snapshots.comparing import first_difference
from .snapshots.world_state import WorldState
from .systems import CollisionRoutingSystem

__all__ = ["AirWorld"]

E = TypeVar("E", bound=Event)

COMPARE_EVERY = 20
"""Frames between two comparisons of the whole world. Events are compared in every frame."""


class _Moment(NamedTuple):
    state: WorldState | None
    events: str
    touching: bool


def _compare(runs: str, one: list[_Moment], other: list[_Moment]) -> None:
    for frame, (first, second) in enumerate(zip(one, other, strict=False)):
        difference = first.state and second.state and first_difference(first.state, second.state)
        if not difference and first.events != second.events:
            difference = f"the events are {first.events} in one and {second.events} in the other"
        if difference:
            raise AssertionError(
                f"{runs} differ by frame {frame}: {difference}. "
                "Keep state in components, and take random numbers from sim.random"
            )


class AirWorld:
    """A fresh esper world with a Recorder and a fixed seed. `options` go to `install`.

    Its `sim`, `space` and `audio` are the `Simulation`, its space and its `Recorder`. It is a context manager.
    """

    def __init__(self, **options: Any) -> None:
        self.audio = options.pop("audio", None) or Recorder()
        options.setdefault("seed", 1)
        with ExitStack() as stack:
            stack.enter_context(temporary_world())
            self.sim = stack.enter_context(install(audio=self.audio, **options))
            self._exit = stack.pop_all()
        self.space = self.sim.space
        self._events: list[Event] = []
        self.sim.on(Event, self._events.append)

    def aircraft(
        self,
        *components: object,
        at: tuple[float, float] = (0, 0),
        velocity: tuple[float, float] = (0, 0),
        angle: float = 0.0,
        size: tuple[float, float] = (8, 2),
        without: Iterable[type] = (),
    ) -> int:
        """A box of 1,100 kg with a DamageState and a CrashSound. `components` are added, or replace those.

        `without` lists component types to leave out.
        """
        body = pymunk.Body(1100, pymunk.moment_for_box(1100, size))
        body.angle, body.position, body.velocity = angle, at, velocity
        rigid = RigidBody(body, {pymunk.Poly.create_box(body, size): "hull"})
        left_out = set(without)
        usual = [each for each in (rigid, DamageState(), CrashSound()) if type(each) not in left_out]
        return esper.create_entity(*usual, *components)

    def body(self, entity: int) -> pymunk.Body:
        """The pymunk body of an entity."""
        return esper.component_for_entity(entity, RigidBody).body

    def wall(self, *, x: float | None = None, y: float | None = None, thickness: float = 0.2) -> pymunk.Shape:
        """A wall 2,000 long, centred on the line at `x` or at `y`."""
        if x is not None and y is None:
            ends = (x, -1000.0), (x, 1000.0)
        elif y is not None and x is None:
            ends = (-1000.0, y), (1000.0, y)
        else:
            raise ValueError("A wall takes either x or y")
        wall = pymunk.Segment(self.space.static_body, *ends, thickness / 2)
        self.space.add(wall)
        return wall

    def zone(self, *, at: tuple[float, float], radius: float, zone_type: Enum = ZoneType.WATER) -> int:
        """A round zone."""
        return esper.create_entity(
            BoundaryZone([pymunk.Circle(self.space.static_body, radius, at)], zone_type)
        )

    def run(self, seconds: float | None = None, *, frames: int = 1, fps: float = 60) -> None:
        """Call `esper.process` for so many seconds, or else for so many frames, and step a space that is the game's.

        `seconds` is exact at any `fps`.
        """
        lengths, runtime = [1 / fps] * frames, self.sim._runtime
        if seconds is not None:
            whole = math.floor(seconds * fps + 1e-6)
            rest = seconds - whole / fps
            lengths = [1 / fps] * whole + [rest] * (rest > 1e-6)
        with nullcontext() if seconds is None else runtime.loop.timestep.unlimited():
            for length in lengths:
                if not runtime.we_step:
                    self.space.step(length)
                esper.process(length)

    def check_snapshots(
        self, seconds: float = 2.0, *, each_frame: Callable[[int], object] | None = None, fps: float = 60
    ) -> None:
        """Run on from a snapshot three times, and fail if the runs differ: some state is then outside components.

        `each_frame(number)` is called before each frame, to give the same inputs. The first run is not
        interrupted by a restore, and is compared only until bodies touch. The world is left at the end of a run.
        """
        start, frames = self.sim.snapshot(), round(seconds * fps)
        uninterrupted = self._trace(frames, fps, each_frame)
        self.sim.restore(start)
        restored = self._trace(frames, fps, each_frame)
        self.sim.restore(start)
        _compare("Two runs from one snapshot", restored, self._trace(frames, fps, each_frame))
        untouched = list(takewhile(lambda moment: not moment.touching, uninterrupted))
        _compare("A run from a snapshot and one that was never interrupted", untouched, restored)

    def _trace(self, frames: int, fps: float, each_frame: Callable[[int], object] | None) -> list[_Moment]:
        trace, physics = [], self.sim._runtime.physics
        for frame in range(frames):
            seen = len(self._events)
            if each_frame:
                each_frame(frame)
            self.run(fps=fps)
            events = re.sub(" at 0x[0-9a-fA-F]+", "", repr(self._events[seen:]))
            jointed = not all(map(is_internal, self.space.constraints))
            state = self.sim._snapshots.take() if (frames - 1 - frame) % COMPARE_EVERY == 0 else None
            trace.append(_Moment(state, events, jointed or physics.contacts.any_touching))
        return trace

    def events(self, kind: type[E]) -> list[E]:
        """Those delivered so far, in order."""
        return [event for event in self._events if isinstance(event, kind)]

    def only(self, *systems: SystemType) -> None:
        """Run these systems and no other, except for the routing that brings `impact` to them."""
        self.sim._runtime.loop.schedule.keep_only({*systems, CollisionRoutingSystem})

    def impact(
        self,
        entity: int,
        speed: float,
        *,
        collider: str = "hull",
        other: pymunk.Shape | None = None,
        point: tuple[float, float] | None = None,
    ) -> None:
        """Have an aircraft hit something head-on in the next tick. Its motion is left as it is."""
        body = self.body(entity)
        where = body.position if point is None else Vec2d(*point)
        normal, other_entity = -body.rotation_vector, self.sim.entity_of(other)
        impact = Impact(speed, speed, body.mass * speed, where, normal, collider, other, other_entity)
        self.sim.physics.add_impact(entity, impact)

    def close(self) -> None:
        """Close the simulation, delete its world and go back to the one that was current."""
        self._exit.close()

    def __enter__(self) -> "AirWorld":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
