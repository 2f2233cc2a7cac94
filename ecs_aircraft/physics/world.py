"""Puts the parts of the physics together round one space, whoever steps it."""

from collections import deque
from collections.abc import Callable

import numpy as np
import pymunk
from pymunk import Vec2d

from ..arrays import NO_ROWS, Ints, Vectors
from ..components import BoundaryZone, Impact
from ..core.memo import Memo
from ..core.tables import Tables
from .bodies import Bodies, is_locked
from .body_entry import BodyEntry
from .ccd import StepPath, Sweeper
from .contacts import Contacts
from .gravity import cancel_gravity
from .heights import Heights, Meeting
from .proximity import Near, Proximity
from .step_hooks import StepHooks
from .zones import Zones

MAX_STEP_PATHS = 120
"""Steps remembered for the zones, while the game steps the space and does not call `esper.process`."""
LOOK_AHEAD = 2.5
"""In steps. A joint made inside one of the game's steps joins the space only for the next."""


class PhysicsWorld:
    def __init__(self, space: pymunk.Space, tables: Tables, units_per_meter: float, we_step: bool) -> None:
        self.space, self.we_step = space, we_step
        self.bodies = Bodies(space, tables, units_per_meter)
        self.proximity = Proximity(self.bodies)
        self.contacts = Contacts(self.bodies)
        self.heights = Heights(tables, self.bodies, self.proximity, self.contacts)
        self.zones = Zones(self.bodies, self.proximity)
        self.weightless: list[type] = []
        """A body with one of these components ignores the space's gravity and damping."""
        self.before_game_step: list[Callable[[], None]] = []
        """Called as each of the game's steps begins, for what must see a new body before it moves."""
        self._step_paths: deque[StepPath] = deque(maxlen=MAX_STEP_PATHS)
        self._stepped_by_game = 0.0
        self._sweeper = Sweeper(self.bodies, self.proximity, self.contacts)
        self._tables = tables
        self._weightless_entities: list[Ints] = []
        self._waiting: deque[Callable[[], None]] = deque()
        self._stepping = self._closed = False
        self._refresh = Memo(self._read_everything)
        self._separate_new_bodies = Memo(self._separate)
        self._make_sensors = Memo(self._make_zones_sensors)
        self._hook_slot = Memo(self._find_hook_slot)
        self._hooks = StepHooks(
            space, None if we_step else self._while_moving, self._before_solver, self.contacts.after_solver
        )

    @property
    def stepped_by_game(self) -> float:
        """Seconds by which the game has advanced the space since `take_game_steps`."""
        return self._stepped_by_game

    def take_game_steps(self) -> tuple[float, float]:
        """The seconds stepped since the last call, and the length of the last step."""
        seconds, self._stepped_by_game = self._stepped_by_game, 0.0
        return seconds, self.space.current_time_step

    def take_step_paths(self) -> list[StepPath]:
        """The bodies' paths in the steps since the last call."""
        paths = list(self._step_paths)
        self._step_paths.clear()
        return paths

    def begin_frame(self) -> None:
        """Raise what went wrong in the game's steps, and survive a cleared space."""
        self._act()  # a callback can also come from `space.remove`, with no step to end
        self._hooks.raise_error()
        if self._hooks.attach():
            self.bodies.put_back()
            self._separate_new_bodies.clear()
        self._make_sensors(self._tables.epoch.count)
        self.bodies.refresh()
        self.bodies.check()

    def sync(self) -> None:
        """Be ready for a step, which may be the game's and come before our next tick."""
        self._weightless_entities = [self._tables.get(kind).entities for kind in self.weightless]
        self.bodies.match()
        self._separate_new_bodies(self.bodies.placements)

    def refresh(self) -> None:
        """Catch up with whatever the game may have done."""
        self._refresh(self._tables.epoch.count)

    def _read_everything(self, _: int) -> None:
        self.bodies.refresh()
        self.proximity.refresh()

    def _separate(self, _: Ints) -> None:
        """Part new and reposed bodies from what is above and below them."""
        self.bodies.refresh()
        if not len(self.bodies.unsound()):
            self.refresh()
            self.heights.measure()
            self.heights.look_ahead(self._near_next())

    def _make_zones_sensors(self, _: int) -> None:
        self.zones.shapes.sync(self._tables.get(BoundaryZone).components)
        self.zones.shapes.make_sensors()

    def when_unlocked(self, action: Callable[[], None]) -> None:
        """Act now; or, inside a pymunk callback, as soon as the step is over."""
        if is_locked(self.space):
            self._waiting.append(action)
            self.space.add_post_step_callback(self._act, self)
        else:
            action()

    def _act(self, *_: object) -> None:
        while self._waiting:
            self._hooks.guarded(self._waiting.popleft())

    def advance(self, dt: float, impact_of: Callable[[Meeting], Impact]) -> None:
        """Move the heights on by `dt`, and the space too if it is ours to step."""
        self.refresh()
        self.bodies.check()
        if not self.we_step:
            self._report(self.heights.advance(self._near_next(), dt)[1], impact_of)
            return
        self._make_sensors(self._tables.epoch.count)
        near, owed = self._near(dt)
        near, meetings = self.heights.advance(near, dt)
        self._report(meetings, impact_of)
        self._step_paths.append(self._sweeper.sweep(near, dt, 0, owed))
        self._step(dt)
        self._hooks.raise_error()
        self.bodies.check()

    def _step(self, dt: float) -> None:
        tables, trusted = self._tables, self._tables.trusted
        self._hooks.attach()
        self._stepping, tables.trusted = True, False  # the game's callbacks run inside it
        try:
            self.space.step(dt)
        finally:
            self._stepping, tables.trusted = False, trusted
            self.bodies.read()
        if self.contacts.any_touching:
            tables.invalidate()

    def _report(self, meetings: list[Meeting], impact_of: Callable[[Meeting], Impact]) -> None:
        for meeting in meetings:
            if meeting.own:
                self.contacts.propose(meeting.entry, meeting.own, impact_of(meeting))
            else:
                self.contacts.add(meeting.entry, None, impact_of(meeting))

    def _near_next(self) -> Near:
        return self._near((1 if self.we_step else LOOK_AHEAD) * (self.space.current_time_step or 1 / 30))[0]

    def _near(self, seconds: float) -> tuple[Near, Vectors | None]:
        owed = self._sweeper.owed()
        return self.proximity.near(seconds, 0.0 if owed is None else np.abs(owed)), owed

    def _while_moving(self, dt: float) -> None:
        if self._tables.world.is_current and not self._closed:
            self._sync_in_step()
        else:
            self.bodies.read()
        if len(self.bodies.unsound()):
            return  # the next tick names the entity
        if late := self.bodies.waiting():
            self.when_unlocked(lambda: self._catch_up(late, dt))
        self.proximity.refresh()
        near, owed = self._near(LOOK_AHEAD * dt)
        moved_slots = self._hook_slot(self.bodies.movers)
        self._step_paths.append(self._sweeper.sweep(self.heights.look_ahead(near), dt, moved_slots, owed))

    def _sync_in_step(self) -> None:
        """The game may add an aircraft and step the space before it calls `esper.process`."""
        self._tables.invalidate()
        self._make_sensors(self._tables.epoch.count)
        self.bodies.refresh()
        self.sync()
        self.heights.measure()
        for call in self.before_game_step:
            call()

    def _catch_up(self, entries: list[BodyEntry], dt: float) -> None:
        """Add the bodies that were new in the game's step, and move them as that step would have."""
        bodies, space = self.bodies, self.space
        bodies.add_waiting()
        bodies.read()
        self.proximity.refresh()
        late = np.isin(bodies.entities, [entry.entity for entry in entries]) & bodies.moving
        near = self.heights.look_ahead(self.proximity.near(LOOK_AHEAD * dt))
        self._step_paths.append(self._sweeper.sweep_latecomers(near, dt, late))
        weightless = np.isin(bodies.entities, np.concatenate((NO_ROWS, *self._weightless_entities)))
        for row in late.nonzero()[0].tolist():
            body = bodies.entries[row].body
            body.position_func(body, dt)
            gravity, damping = (Vec2d(0, 0), 1.0) if weightless[row] else (space.gravity, space.damping**dt)
            body.velocity_func(body, gravity, damping, dt)
            space.reindex_shapes_for_body(body)

    def _find_hook_slot(self, _: Ints) -> int:
        """A step moves the bodies in slot order, so those before the hook's body have already moved."""
        assert self._hooks.body is not None
        return self.bodies.batch_state.slots(np.array([self._hooks.body.id])).item()

    def _before_solver(self) -> None:
        space, dt = self.space, self.space.current_time_step
        if not self._stepping:
            self._stepped_by_game += dt
        self.contacts.before_solver(dt)
        if any(map(len, self._weightless_entities)) and (space.gravity != (0, 0) or space.damping != 1):
            cancel_gravity(self.bodies, np.concatenate(self._weightless_entities), dt)

    def close(self) -> None:
        self._closed = True
        self._waiting.clear()
        self.when_unlocked(self._take_out)

    def _take_out(self) -> None:
        self.heights.close()
        self.bodies.close()
        self._hooks.detach()
