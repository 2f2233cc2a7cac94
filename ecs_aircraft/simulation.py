"""The handle that `install` returns. All that a system can do, ours or a game's, goes through it."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from random import Random
from typing import Any, TypeVar, cast

import esper
import numpy as np
import pymunk
from numpy.typing import ArrayLike

from .arrays import NO_ROWS, Flags, Floats, Ints, Vectors, some
from .audio import ClipLike, Mixer, Voice
from .components import (
    Airframe,
    Altitude,
    BoundaryZone,
    DamageState,
    DamageStatus,
    Engine,
    Impact,
    Mount,
    Pose,
    Projectile,
    RayHit,
    RigidBody,
    Surface,
    Terrain,
)
from .components.body import POINT, checked_pose
from .core.esper_world import switched_to
from .core.event_queue import Event
from .core.frame_loop import FrameProcessor
from .core.schedule import SystemType
from .core.system import System
from .core.tables import Entities, Table
from .core.timestep import CATCH_UP
from .diagnostics import find_mistakes
from .environment.surfaces import Surfaces
from .environment.wind import WindField, Winds
from .flight.model import FlightModel, flight_models
from .physics.api import Physics
from .physics.bodies.body_arrays import BodyArrays
from .physics.bodies.interpolation import pose_of
from .physics.height.decks import put_down
from .physics.queries import rays
from .pilots import neighbors
from .presets import Preset, spawning
from .runtime import Runtime
from .snapshots import Snapshot, Snapshots
from .systems.damage.lifecycle import crashable
from .systems.mounts import aircraft_or_self
from .validation import FINITE, NOT_NEGATIVE, Instance, Range

E = TypeVar("E", bound=Event)
S = TypeVar("S", bound=esper.Processor)
T = TypeVar("T")
_NO_SWITCH = nullcontext()
_TIME_SCALE = Range(0, 1000)
_IMPACT = Instance(Impact, optional=True)


class Simulation:
    """The aircraft of one esper world. `install` makes it. Its methods act on that world, whichever is current."""

    space: pymunk.Space
    """The space that the bodies are in."""
    units_per_meter: float
    """How many of the space's units make a metre."""
    mixer: Mixer
    """Plays all of this simulation's sound."""
    physics: Physics
    """The step and its results, for systems."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._loop, self._tables = runtime, runtime.loop, runtime.tables
        self.space, self.units_per_meter = runtime.physics.space, runtime.physics.units_per_meter
        self.mixer, self.physics = runtime.mixer, runtime.physics_api
        self._snapshots = Snapshots(runtime)
        self._winds, self._surfaces = Winds(self._tables, self.units_per_meter), Surfaces(self._tables)

    # Time

    @property
    def time(self) -> float:
        """Simulated seconds."""
        return self._loop.time

    @property
    def drawn_time(self) -> float:
        """The moment that `drawn_pose` shows, up to one tick before `time`. Use it to draw what has no body."""
        return max(self._loop.time - self._loop.timestep.seconds_behind, 0.0)

    @property
    def timings(self) -> Mapping[str, float]:
        """The seconds that each system took in the last frame."""
        return self._loop.timings

    @property
    def paused(self) -> bool:
        """Set it to stop ticks and looping sounds. A crash sound still plays out."""
        return self._loop.paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._loop.paused = paused

    @property
    def time_scale(self) -> float:
        """Simulated seconds for each second of a frame, 0 to 1,000: below 1 is slow motion, and above it fast forward.

        Ticks keep their length, so a flight is the same at any scale. If the machine cannot run that many, you get
        a warning. `Mixer.time_scale` says how it sounds. `advance` ignores it, and a snapshot does not hold it.
        """
        return self._loop.time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        scale = float(_TIME_SCALE.accept("sim.time_scale", scale))
        if scale != 1 and not self._runtime.we_step:
            raise RuntimeError(
                "sim.time_scale needs a space that we step. Your game steps this one, so step it more or less often"
            )
        self._loop.time_scale = scale

    def advance(self, seconds: float) -> None:
        """Simulate this much time now, with no limit on catching up. Processors added to esper are not run."""
        if not self._runtime.we_step:
            raise RuntimeError("sim.advance needs a space that we step; step yours, and call esper.process")
        frames = math.ceil(NOT_NEGATIVE.accept("seconds", seconds) / CATCH_UP)
        with self.world():
            for _ in range(frames):
                if self._loop.is_current() and not self._loop.in_frame:
                    esper.clear_dead_entities()  # as esper.process does
                self._loop.frame((seconds / frames,), {}, scaled=False)

    # Aircraft

    def spawn(
        self,
        preset: Preset,
        position: tuple[float, float],
        angle: float = 0.0,
        *,
        height: float = 0.0,
        speed: float = 0.0,
        running: bool = False,
    ) -> int:
        """Create a whole aircraft, sounds included, and return its entity. A `height` below the ground is on it.

        It starts at `speed` m/s over the ground, along its nose. This place and speed are also those of its
        respawns.
        """
        if isinstance(preset, Airframe):
            raise TypeError("spawn takes a Preset, and this is an airframe; pass air.Preset(airframe)")
        Instance(Preset).accept("preset", preset)
        pose, speed = checked_pose("spawn", position, angle, height), NOT_NEGATIVE.accept("speed", speed)
        with self.world():
            self._tables.invalidate()
            ground = self._runtime.physics.ground.height_under(pose.position)
            if pose.height <= ground:
                pose = pose._replace(height=0.0)  # in a spawn pose, this means "on the ground"
            entity = spawning.spawn(preset, pose, speed, running, self.units_per_meter)
            if pose.height < ground:
                altitude = esper.component_for_entity(entity, Altitude)
                altitude.height = altitude.floor_height = ground
            self._tables.invalidate()
            put_down(self._runtime.physics.bodies, self._tables, entity)
            self._tables.invalidate()
            return entity

    def crash(self, entity: int, impact: Impact | None = None) -> None:
        """Wreck an aircraft as an impact would, and raise `Crashed`. It does nothing to a wreck.

        With no `impact`, the event carries one of speed 0 at the aircraft's position.
        """
        _IMPACT.accept("impact", impact)
        with self.world():
            self._tables.sync_if_untrusted()
            self._runtime.lifecycle.crash(entity, impact)

    def respawn(self, entity: int) -> None:
        """Repose an aircraft to its spawn pose."""
        self._repose(entity, lambda: self._runtime.lifecycle.respawn(entity))

    def repose(
        self,
        entity: int,
        position: tuple[float, float],
        angle: float = 0.0,
        height: float = 0.0,
        speed: float = 0.0,
    ) -> None:
        """Teleport an aircraft and reset it: undamaged, and moving along its nose at `speed` m/s.

        It clears the spin, force and pending impacts, enables what a crash disabled, cancels the respawn timer and
        raises `Respawned`. It works with or without a crash, and from any handler. `speed` is over the ground or
        deck.
        """
        pose, speed = checked_pose("repose", position, angle, height), NOT_NEGATIVE.accept("speed", speed)
        self._repose(entity, lambda: self._runtime.lifecycle.repose(entity, pose, speed))

    def _repose(self, entity: int, repose: Callable[[], None]) -> None:
        runtime = self._runtime

        def when_unlocked() -> None:
            with self.world():
                if esper.entity_exists(entity):
                    repose()
                    if not (self._loop.in_frame or runtime.we_step):
                        runtime.stepper.sync()

        with self.world():
            crashable(entity, "respawn or repose")
            runtime.stepper.when_unlocked(when_unlocked)

    def engine_entities(self, aircraft: int) -> list[int]:
        """The entities that have an aircraft's engines: its own, then those mounted on it, oldest first."""
        with self.world():
            self._tables.sync_if_untrusted()
            carriers = filter(esper.entity_exists, self._runtime.mounts.carried_by(aircraft))
            return [carrier for carrier in carriers if esper.has_component(carrier, Engine)]

    def engines(self, entity: int) -> list[Engine]:
        """An aircraft's engines, in the order of `engine_entities`."""
        with self.world():
            return [esper.component_for_entity(each, Engine) for each in self.engine_entities(entity)]

    def drawn_pose(self, entity: int) -> Pose:
        """Where to draw a body: between its last two ticks, so that it moves smoothly at any frame rate."""
        with self.world():
            rigid, interpolator = esper.try_component(entity, RigidBody), self._runtime.interpolator
            if rigid is None:
                raise ValueError(f"Entity {entity!r} has no RigidBody, so it has no pose")
            if interpolator is None:
                return pose_of(entity, rigid)
            return interpolator.interpolate(entity, rigid, self._loop.timestep.behind)

    # Queries

    def body_of(self, entity: int) -> pymunk.Body:
        """The pymunk body of an entity's `RigidBody`, which has its `position`, `velocity` and `angle`."""
        if (rigid := self._component(entity, RigidBody)) is None:
            raise ValueError(f"Entity {entity!r} has no RigidBody, so it has no body")
        return rigid.body

    def height_of(self, entity: int) -> float:
        """The height above sea level of an entity's `Altitude` or `Projectile`, m. With neither it is 0."""
        flying = self._component(entity, Altitude) or self._component(entity, Projectile)
        return flying.height if flying else 0.0

    def is_wreck(self, entity: int) -> bool:
        """Whether an entity has crashed, and has not been respawned since. One with no `DamageState` never has."""
        damage = self._component(entity, DamageState)
        return damage is not None and damage.status is DamageStatus.CRASHED

    def _component(self, entity: int, kind: type[T]) -> T | None:
        with self.world():
            if (component := esper.try_component(entity, kind)) is None and not esper.entity_exists(entity):
                raise ValueError(f"Entity {entity!r} does not exist")
            return component

    def entity_of(self, shape_or_body: pymunk.Shape | pymunk.Body | None) -> int | None:
        """The entity whose `RigidBody` has this shape or body, or whose `BoundaryZone` has this shape, or None."""
        if shape_or_body is None:
            return None
        body = shape_or_body.body if isinstance(shape_or_body, pymunk.Shape) else shape_or_body
        Instance(pymunk.Body, optional=True).accept("shape_or_body", body)
        with self.world():
            self._tables.sync_if_untrusted()
            bodies = self._runtime.physics.bodies
            bodies.match()
            if body is not None and (entry := bodies.by_id.get(body.id)):
                return entry.entity
            zones = esper.get_component(BoundaryZone)
            return next(
                (each for each, zone in zones if shape_or_body in zone.shapes and esper.entity_exists(each)),
                None,
            )

    def raycast(
        self, start: tuple[float, float, float], end: tuple[float, float, float], ignore: Collection[int] = ()
    ) -> RayHit | None:
        """The first solid thing or ground between two points (x, y, height), other than the entities in `ignore`."""
        (x, y, low), (end_x, end_y, high) = _point_3d("raycast start", start), _point_3d("raycast end", end)
        if not isinstance(ignore, Collection):
            raise TypeError(f"raycast ignore must be a list of entities, got {ignore!r}")
        physics = self._runtime.physics
        with self.world():
            self._tables.sync_if_untrusted()
            physics.bodies.match()
            ground = physics.ground
            return rays.raycast(
                physics.bodies, ground, complex(x, y), complex(end_x, end_y), low, high, ignore
            )

    def floor_at(self, position: tuple[float, float], below: float = math.inf) -> float:
        """The height of the highest roof at a place that is not above `below`, or else of the ground there."""
        physics, point = self._runtime.physics, POINT.accept("floor_at position", position)
        below = below if below == math.inf else FINITE.accept("floor_at below", below)
        with self.world():
            self._tables.sync_if_untrusted()
            physics.bodies.match()
            return rays.floor_at(physics.bodies, physics.ground, point, below)

    def nearby(self, point: tuple[float, float, float], radius: float) -> list[int]:
        """The entities with a `RigidBody` within `radius` metres of a point (x, y, height), nearest first.

        It measures to each body's position, at its `Altitude` or else on the ground, and not to its shapes. To search
        around many entities in every tick, use `nearby_pairs`.
        """
        x, y, height = _point_3d("nearby point", point)
        radius = radius if radius == math.inf else NOT_NEGATIVE.accept("nearby radius", radius)
        with self.world():
            return neighbors.nearby(self, complex(x, y), height, radius)

    def inside(self, zone: int) -> list[int]:
        """The entities that are in a zone now, in order."""
        with self.world():
            if (component := esper.try_component(zone, BoundaryZone)) is None:
                raise ValueError(f"Entity {zone!r} has no BoundaryZone, so nothing is inside it")
            return sorted(filter(esper.entity_exists, component.occupants))

    # Wind and surfaces

    def wind_at(self, position: tuple[float, float], height: float) -> tuple[float, float, float]:
        """The air's velocity `(x, y, up)` in m/s, at a place and a height in metres above sea level.

        It is the `Wind` with its gust and ridge lift, each `LocalWind`, and what `add_wind` has added.
        """
        point, height = POINT.accept("wind_at position", position), FINITE.accept("wind_at height", height)
        (velocity,), (updraft,) = self.winds_at([complex(*point)], height)
        return float(velocity.real), float(velocity.imag), float(updraft)

    def winds_at(self, points: ArrayLike, heights: ArrayLike) -> tuple[Vectors, Floats]:
        """`wind_at` for a row of points, each x + yj: new arrays of velocities, as x + yj, and of updrafts.

        `heights` has one for each point, or one for all.
        """
        points, heights = np.asarray(points, complex), np.asarray(heights, float)
        if points.ndim != 1 or heights.shape not in ((), points.shape):
            raise ValueError(
                "winds_at takes a row of points as complex numbers, and a height for each or one for all; "
                f"got the shapes {points.shape} and {heights.shape}"
            )
        with self.world():
            self._tables.sync_if_untrusted()
            return self._winds.at(points, heights if heights.ndim else np.full(len(points), heights))

    def add_wind(self, field: WindField) -> Callable[[], None]:
        """Add a wind field of your own to `wind_at`, and so to all that feels the wind. Returns what removes it.

        `field(points, heights)` is given arrays as `winds_at` is, and returns `(velocity, updraft)` in m/s: arrays,
        or one value for all. It is called several times a frame, so it must change nothing. Like a handler, it is
        not in snapshots: keep what it depends on in components or `time`.
        """
        if not callable(field):
            raise TypeError(f"sim.add_wind takes a function of points and heights, got {field!r}")
        fields, key = self._winds.fields, object()
        fields[key] = field

        def remove() -> None:
            fields.pop(key, None)

        return remove

    def surface_at(self, position: tuple[float, float]) -> Surface | None:
        """The `Surface` of the ground at a place, whatever roof is over it, or None."""
        points = np.array([complex(*POINT.accept("surface_at position", position))])
        terrain = self.table(Terrain).single()
        heights = terrain.height_at(points) if terrain else np.zeros(1)
        with self.world():
            entity = self._surfaces.at(points, heights, np.zeros(1, np.int64)).item()
            return esper.component_for_entity(entity, Surface) if entity else None

    def surface_under(self, entity: int) -> Surface | None:
        """The `Surface` that an entity stands on. It is None in the air, and with no `Altitude`."""
        if self._component(entity, Altitude) is None:
            return None
        return next(iter(self.surfaces_under([entity]).components), None)

    def surfaces_under(self, entities: Entities) -> Table[Surface]:
        """`surface_under` for many, as a table with a row for each. Its `found` says which of them are on one."""
        altitude = self.table(Altitude, entities)
        under = np.zeros(len(altitude), np.int64)
        if self.table(Surface) and some(rows := altitude["grounded"]):
            points = self.bodies(entities).position[rows]
            with self.world():
                under[rows] = self._surfaces.at(
                    points, altitude["height"][rows], altitude["standing_on"][rows]
                )
        return self.table(Surface, under)

    # Arrays

    def table(self, kind: type[T], entities: Entities | None = None) -> Table[T]:
        """Every component of a dataclass type, as arrays. Given `entities`, the table has a row for each of those."""
        if self._tables.trusted:
            return self._tables.get(kind, entities)
        with self.world():
            self._tables.sync_if_untrusted()
            return self._tables.get(kind, entities)

    def fleets(self) -> list[tuple[FlightModel, Table[Any]]]:
        """Each flight model that has aircraft, with the table of its component."""
        return [(model, aircraft) for model in flight_models() if (aircraft := self.table(model.component))]

    def all_aircraft(self) -> Ints:
        """The entities of every fleet, one fleet after another."""
        return np.concatenate([NO_ROWS, *(aircraft.entities for _, aircraft in self.fleets())])

    def are_aircraft(self, entities: Entities) -> Flags:
        """Which of these entities have the component of a flight model."""
        found = np.zeros(len(entities), bool)
        for model, _ in self.fleets():
            found |= self.table(model.component, entities).found
        return found

    def bodies(self, entities: Entities | None = None) -> BodyArrays:
        """The motion of every `RigidBody`, or of these entities' bodies, as arrays."""
        self._refresh_bodies()
        return BodyArrays(
            self._runtime.physics.bodies, self._tables.get(RigidBody, entities), self._refresh_bodies
        )

    def _refresh_bodies(self) -> None:
        if self._tables.trusted:
            self._runtime.physics.bodies.refresh()
            return
        with self.world():
            self._tables.sync_if_untrusted()
            self._runtime.physics.bodies.refresh()

    def nearby_pairs(
        self, radius: ArrayLike, entities: Entities | None = None, others: Entities | None = None
    ) -> neighbors.NearbyPairs:
        """`nearby` as arrays: each of `entities` with each of `others` that is within `radius` metres of it.

        Both default to every `RigidBody`, so that a pair comes once each way round. Nothing is paired with itself.
        `radius` is one number, or one for each of `entities`.
        """
        with self.world():
            return neighbors.nearby_pairs(self, radius, entities, others)

    def aircraft_of(self, entities: Entities) -> Ints:
        """For each entity, the aircraft that it is mounted on, or itself if it has no `Mount`."""
        return aircraft_or_self(self.table(Mount, entities))

    @property
    def generation(self) -> int:
        """Goes up at each `esper.clear_database`, after which an entity id may stand for another entity."""
        return self._runtime.world.generation

    def random(self, name: str) -> Random:
        """A stream of random numbers that follows `install`'s seed. Each name has a stream of its own.

        Give each system its own, so that what one draws in a frame never changes what another does in a tick.
        """
        return self._runtime.random.get(name)

    # Snapshots

    def snapshot(self) -> Snapshot:
        """Record the whole esper world, its space, the clock and the random streams. It changes nothing."""
        with self.world():
            return Snapshot(self._snapshots.take())

    def restore(self, snapshot: Snapshot) -> None:
        """Put everything back as it was in a snapshot, under the same entity ids and in the same objects."""
        Instance(Snapshot).accept("snapshot", snapshot)
        with self.world():
            snapshot._restore(self._snapshots)

    def snapshot_ignore(self, kind: type, *fields: str) -> None:
        """Leave these fields of a class out of snapshots and their files; with no `fields`, the whole class."""
        self._snapshots.ignore(Instance(type).accept("kind", kind), fields)

    # Events

    def on(
        self, kind: type[E], handler: Callable[[E], object], entity: int | None = None
    ) -> Callable[[], None]:
        """Call `handler` with each such event, or with those of one entity. Returns what unsubscribes it.

        The simulation holds a strong reference to `handler`.
        """
        if not (isinstance(kind, type) and issubclass(kind, Event) and callable(handler)):
            raise TypeError(f"sim.on takes an event class and a function, got {kind!r} and {handler!r}")
        with self.world():
            if entity is not None and not esper.entity_exists(entity):
                raise ValueError(f"Entity {entity!r} does not exist, so it has no events")
            return self._runtime.events.subscribe(kind, handler, entity)

    def post(self, event: Event, *, also: int | None = None) -> None:
        """Queue an event, to be delivered after this tick's systems. Subscribers to the entity `also` get it too."""
        if not isinstance(event, Event):
            raise TypeError(f"sim.post takes an instance of a subclass of Event, got {event!r}")
        with self.world():
            self._runtime.events.post(event, also=also)

    # Systems

    def add_system(
        self, processor: esper.Processor, *, before: SystemType | None = None, after: SystemType | None = None
    ) -> None:
        """Put a system into the order. It gets `process(dt)`.

        By default it goes just before `PhysicsSystem`, and a built-in one that is not running goes to its usual place.
        """
        self._loop.schedule.add(self._own(processor), before, after)

    def get_system(self, kind: type[S]) -> S:
        """The running system of this class, or the one that has replaced it."""
        return cast(S, self._loop.schedule.get(kind))

    def get_systems(self, kind: type[S]) -> list[S]:
        """Every running system that is an instance of this class, in their order."""
        return [entry.system for entry in self._loop.schedule.entries if isinstance(entry.system, kind)]

    def replace_system(self, kind: SystemType, system: esper.Processor) -> None:
        """Run `system` in the place of the system of this class."""
        self._loop.schedule.replace(kind, self._own(system))

    def remove_system(self, kind: SystemType) -> None:
        """Stop running the systems of this class, ours or yours."""
        self._loop.schedule.remove(kind)

    def _own(self, system: S) -> S:
        if isinstance(system, System) and getattr(system, "sim", None) is not self:
            name = type(system).__name__
            raise ValueError(
                f"This {name} is not for this simulation: make it with {name}(sim), and call super().__init__(sim)"
            )
        return system

    # The rest

    def play(
        self,
        clip: ClipLike,
        position: tuple[float, float] | None = None,
        *,
        group: str = "Crash",
        height: float = 0.0,
        volume: float = 0.1,
        pitch: float = 1.0,
        loop: bool = False,
    ) -> Voice:
        """Play any clip or file at a place, in any group.

        With no `position` it is heard the same everywhere. Returns its `Voice`.
        """
        return self.mixer.play(
            clip, group=group, position=position, height=height, volume=volume, pitch=pitch, loop=loop
        )

    def check(self) -> list[str]:
        """Likely mistakes in this world, each with its fix."""
        with self.world():
            return find_mistakes(self._runtime)

    def world(self) -> AbstractContextManager[None]:
        """A context manager that makes this simulation's esper world the current one."""
        world = self._runtime.world
        if world.is_current and not self._loop.closed:
            return _NO_SWITCH
        if self._loop.closed or world.name not in esper.list_worlds():
            raise RuntimeError(f"This simulation is closed, or its esper world {world.name!r} was deleted")
        return switched_to(world.name)

    def close(self) -> None:
        """Take out all that we added, and stop our sound. The entities stay."""
        loop = self._loop
        # Removing a processor while esper runs them would make it skip the game's next one. Ours is inert.
        if not loop.closed and not loop.in_frame and self._runtime.world.name in esper.list_worlds():
            with self.world():
                if loop.is_current():
                    esper.remove_processor(FrameProcessor)
        loop.close()

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _point_3d(name: str, point: tuple[float, float, float]) -> tuple[float, float, float]:
    with suppress(TypeError, ValueError):
        x, y, height = point
        if math.isfinite(x + y + height):
            return float(x), float(y), float(height)
    raise ValueError(f"{name} must be three finite numbers (x, y, height), got {point!r}")
