"""Engine state and RPM."""

import esper
import numpy as np

from ..arrays import NO_ROWS, Floats, Ints
from ..components import Controls, Engine, EngineState, Rotorcraft
from ..dispatch import EventQueue
from ..engines import OFF, RUNNING, EngineSettings
from ..events import EngineStateChanged
from ..flight.motion import share
from ..mounts import Mounts
from ..tables import Table, Tables

THROTTLE_LAG = 0.6
WIND_DOWN_LAG = 1.2
"""Seconds."""
FRICTION = 0.3
"""What finally stops a winding-down engine, in stall RPMs a second."""
SETTLED = 0.01
"""RPM this near its goal is there, which saves writing it every tick."""


class EngineSystem(esper.Processor):
    def __init__(self, tables: Tables, mounts: Mounts, events: EventQueue) -> None:
        self._tables, self._mounts, self._events = tables, mounts, events
        self._announced = NO_ROWS

    def process(self, dt: float) -> None:
        engines = self._tables[Engine]
        if not engines:
            return
        settings, rpm = engines.settings(EngineSettings), engines.numbers("rpm")
        throttle, load = self._throttle(settings)

        goal = settings.idle + settings.span * throttle
        short = (goal - rpm) * (1 - share(dt, THROTTLE_LAG))
        after, state = goal - short * (np.abs(short) > SETTLED), settings.state
        if not settings.all_running:
            stall = settings.stall
            cranked = rpm + stall * dt / np.maximum(engines.numbers("start_time"), 1e-9)
            slowed = np.maximum(rpm * (1 - share(dt, WIND_DOWN_LAG)) - FRICTION * stall * dt, 0)
            caught = settings.starting & (cranked >= stall * (1 - 1e-9))
            unfired = cranked * settings.starting + slowed * settings.stopping + rpm * ~settings.enabled
            after = np.where(caught, np.maximum(rpm, stall), np.where(settings.running, after, unfired))
            state = np.where(caught, RUNNING, np.where(settings.stopping & (slowed == 0), OFF, state))
            load = load * settings.running
        engines.write("rpm", after)
        engines.write("load", load)
        self._announce(engines, settings.state, state)

    def _throttle(self, settings: EngineSettings) -> tuple[Floats, Floats]:
        """The throttle in force, and the load."""
        owners = self._mounts.engine_owners()
        controls = self._tables[Controls].join(owners)
        throttle = controls.numbers("throttle") * controls.flags("enabled")
        if not self._tables[Rotorcraft]:
            throttle = np.where(settings.follows_controls, throttle, settings.throttle)
            return throttle, throttle
        rotors = self._tables[Rotorcraft].join(owners)
        governed = np.where(rotors.found, 1.0, throttle)
        throttle = np.where(settings.follows_controls, governed, settings.throttle)
        return throttle, np.where(rotors.found, rotors.numbers("load"), throttle)

    def _announce(self, engines: Table[Engine], state: Ints, new_state: Ints) -> None:
        """Report the changes that the game made, and then make and report ours."""
        if state is new_state is self._announced:
            return
        seen, owners = engines.state("seen", 0), self._mounts.engine_owners()
        for row in ((seen != state) | (new_state != state)).nonzero()[0].tolist():
            engine, entity = engines.records[row], engines.ids[row]
            # An engine that is first seen cranking was started since it was made.
            first = EngineState.OFF if engine.state is EngineState.STARTING else engine.state
            before, after = EngineState(seen[row]) if seen[row] else first, EngineState(new_state[row])
            for old, new in ((before, engine.state), (engine.state, after)):
                if old is not new:
                    self._events.post(EngineStateChanged(entity, old, new), also=int(owners[row]))
            if engine.state is not after:
                engine.state = after
        seen[:] = self._announced = new_state
