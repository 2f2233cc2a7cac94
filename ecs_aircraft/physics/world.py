"""Puts the parts of the physics together round one space, whoever steps it."""

from collections import deque
from collections.abc import Callable

import numpy as np
import pymunk
from pymunk import Vec2d

from ..arrays import NO_ROWS, Ints, Vectors
from ..components import BoundaryZone, Impact
from ..tables import Tables
from .bodies import Bodies, is_locked
from .contacts import Contacts
from .gravity import cancel_gravity
from .heights import Heights, Meeting
from .members import Member
from .proximity import Near, Proximity
from .sweeps import Leg, Sweeper
from .tap import StepHooks
from .zones import Zones

MAX_LEGS = 120
"""Steps remembered for the zones, while the game steps the space and does not call `esper.process`."""
LOOK_AHEAD = 2.5
"""In steps. A joint made inside one of the game's steps joins the space only for the next."""


class Physics:
    def __init__(self, space: pymunk.Space, tables: Tables, units_per_meter: float, we_step: bool) -> None:
        self.space, self.we_step = space, we_step
        self.bodies = Bodies(space, tables, units_per_meter)
        self.proximity = Proximity(self.bodies)
        self.contacts = Contacts(self.bodies)
        self.heights = Heights(tables, self.bodies, self.proximity, self.contacts)
        self.zones = Zones(self.bodies, self.proximity)
        self.legs: deque[Leg] = deque(maxlen=MAX_LEGS)
        """The steps since the last tick."""
        self.stepped_by_game = 0.0
        """Seconds by which the game has advanced the space; whoever reads it resets it."""
        self.frames = 0
        self.on_game_step: Callable[[], bool] | None = None
        """Called as each of the game's steps begins. It says whether it has refreshed the bodies."""
        self._sweeper = Sweeper(self.bodies, self.proximity, self.contacts)
        self._tables, self._epoch = tables, -1
        self._weightless: tuple[Ints, ...] = ()
        self._prepared: Ints = NO_ROWS
        self._waiting: deque[Callable[[], None]] = deque()
        self._stepping = False
        self._tap_slot = b"", 0
        self._tap = StepHooks(
            space, None if we_step else self._while_moving, self._before_solver, self.contacts.after_solver
        )

    def take_up(self) -> None:
        """Before a frame's ticks: raise what went wrong in the game's steps, and survive a cleared space."""
        self.frames += 1
        self._act()  # a callback can also come from `space.remove`, with no step to end
        self._tap.raise_error()
        if self._tap.attach():
            self.bodies.put_back()
            self._prepared = NO_ROWS

    def exempt(self, *entities: Ints) -> None:
        """Have these entities ignore the space's gravity and damping."""
        self._weightless = entities

    def refresh(self) -> None:
        """Catch up with whatever the game may have done."""
        if self._epoch != self._tables.epoch.count:
            self.bodies.refresh()
            self.proximity.refresh()
            self._epoch = self._tables.epoch.count

    def prepare(self) -> None:
        """Be ready for a step, which may be the game's and come before our next tick."""
        self.zones.shapes.take_up(self._tables[BoundaryZone].records)
        self.zones.shapes.make_sensors()
        self.bodies.refresh()
        if self.bodies.lives is not self._prepared and not len(self.bodies.unsound()):
            self.refresh()
            self.heights.measure()
            self.heights.look_ahead(self._near_next())  # parts new and reposed bodies from what is below
            self._prepared = self.bodies.lives

    def when_unlocked(self, action: Callable[[], None]) -> None:
        """Act now; or, inside a pymunk callback, as soon as the step is over."""
        if is_locked(self.space):
            self._waiting.append(action)
            self.space.add_post_step_callback(self._act, self)
        else:
            action()

    def _act(self, *_: object) -> None:
        while self._waiting:
            self._tap.guarded(self._waiting.popleft())

    def advance(self, dt: float, impact_of: Callable[[Meeting], Impact]) -> None:
        """Move the heights on by `dt`, and the space too if it is ours to step."""
        self.refresh()
        self.bodies.check()
        if not self.we_step:
            self._report(self.heights.advance(self._near_next(), dt)[1], impact_of)
            return
        near, owed = self._near(dt)
        near, meetings = self.heights.advance(near, dt)
        self._report(meetings, impact_of)
        self.legs.append(self._sweeper.sweep(near, dt, 0, owed))
        self._tap.attach()
        self._stepping = True
        try:
            self.space.step(dt)
        finally:
            self._stepping = False
            self.bodies.read()
        self._tap.raise_error()
        self.bodies.check()

    def _report(self, meetings: list[Meeting], impact_of: Callable[[Meeting], Impact]) -> None:
        for meeting in meetings:
            if meeting.own:
                self.contacts.propose(meeting.member, meeting.own, impact_of(meeting))
            else:
                self.contacts.add(meeting.member, None, impact_of(meeting))

    def _near_next(self) -> Near:
        return self._near((1 if self.we_step else LOOK_AHEAD) * (self.space.current_time_step or 1 / 30))[0]

    def _near(self, seconds: float) -> tuple[Near, Vectors | None]:
        owed = self._sweeper.owed()
        return self.proximity.near(seconds, 0.0 if owed is None else np.abs(owed)), owed

    def _while_moving(self, dt: float) -> None:
        if not (self.on_game_step and self.on_game_step()):
            self.bodies.read()
        if len(self.bodies.unsound()):
            return  # the next tick names the entity
        if late := self.bodies.waiting():
            self.when_unlocked(lambda: self._catch_up(late, dt))
        self.proximity.refresh()
        near, owed = self._near(LOOK_AHEAD * dt)
        self.legs.append(self._sweeper.sweep(self.heights.look_ahead(near), dt, self._moved_slots(), owed))

    def _catch_up(self, members: list[Member], dt: float) -> None:
        """Add the bodies that were new in the game's step, and move them as that step would have."""
        bodies, space = self.bodies, self.space
        bodies.add_waiting()
        bodies.read()
        self.proximity.refresh()
        late = np.isin(bodies.entities, [member.entity for member in members]) & bodies.moving
        near = self.heights.look_ahead(self.proximity.near(LOOK_AHEAD * dt))
        self.legs.append(self._sweeper.sweep_latecomers(near, dt, late))
        weightless = np.isin(bodies.entities, np.concatenate((NO_ROWS, *self._weightless)))
        for row in late.nonzero()[0].tolist():
            body = bodies.members[row].body
            body.position_func(body, dt)
            gravity, damping = (Vec2d(0, 0), 1.0) if weightless[row] else (space.gravity, space.damping**dt)
            body.velocity_func(body, gravity, damping, dt)
            space.reindex_shapes_for_body(body)

    def _moved_slots(self) -> int:
        """A step moves the bodies in slot order, so those before the tap's have already moved."""
        snapshot = self.bodies.snapshot
        if self._tap.body and snapshot.order != self._tap_slot[0]:
            self._tap_slot = snapshot.order, snapshot.slots(np.array([self._tap.body.id])).item()
        return self._tap_slot[1]

    def _before_solver(self) -> None:
        space, dt = self.space, self.space.current_time_step
        if not self._stepping:
            self.stepped_by_game += dt
        self.contacts.before_solver(dt)
        if any(map(len, self._weightless)) and (space.gravity != (0, 0) or space.damping != 1):
            cancel_gravity(self.bodies, np.concatenate(self._weightless), dt)

    def close(self) -> None:
        self._waiting.clear()
        self.when_unlocked(self._take_out)

    def _take_out(self) -> None:
        self.heights.close()
        self.bodies.close()
        self._tap.detach()
