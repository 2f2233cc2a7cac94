"""Engine state and RPM."""

import esper
import numpy as np

from ..arrays import Floats, Ints
from ..components import Controls, Engine, EngineState, Rotorcraft
from ..components.engine import state_codes
from ..dispatch import EventQueue
from ..events import EngineStateChanged
from ..flight.motion import share
from ..mounts import Mounts
from ..tables import Table, Tables

OFF, STARTING, RUNNING, STOPPING = (state.value for state in EngineState)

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

    def process(self, dt: float) -> None:
        engines = self._tables[Engine]
        if not engines:
            return
        state, enabled, rpm = (
            engines.derived("state", state_codes),
            engines.flags("enabled"),
            engines.numbers("rpm"),
        )
        stall, idle, most = (
            engines.numbers("stall_rpm"),
            engines.numbers("idle_rpm"),
            engines.numbers("max_rpm"),
        )
        for row in ((stall > idle) | (idle >= most)).nonzero()[0].tolist():
            engines.records[row].check_order(f"Entity {engines.ids[row]}: ")
        throttle, load = self._throttle(engines)
        running = state == RUNNING

        goal = idle + (most - idle) * throttle
        short = (goal - rpm) * (1 - share(dt, THROTTLE_LAG))
        after, new_state = goal - short * (np.abs(short) > SETTLED), state
        if np.count_nonzero(running) < len(engines):
            cranked = rpm + stall * dt / np.maximum(engines.numbers("start_time"), 1e-9)
            slowed = np.maximum(rpm * (1 - share(dt, WIND_DOWN_LAG)) - FRICTION * stall * dt, 0)
            caught = (state == STARTING) & (cranked >= stall * (1 - 1e-9))
            after = np.where(running, after, cranked * (state == STARTING) + slowed * (state == STOPPING))
            after = np.where(caught, np.maximum(rpm, stall), after)
            stopped = (state == STOPPING) & (slowed == 0)
            new_state = np.where(enabled & caught, RUNNING, np.where(enabled & stopped, OFF, state))
        engines.write("rpm", np.where(enabled, after, rpm))
        engines.write("load", load * (running & enabled))
        self._announce(engines, state, new_state)

    def _throttle(self, engines: Table[Engine]) -> tuple[Floats, Floats]:
        """The throttle in force, and the load."""
        owners = self._mounts.engine_owners()
        controls, own = self._tables[Controls].join(owners), engines.numbers("throttle")
        throttle = controls.numbers("throttle") * controls.flags("enabled")
        if not self._tables[Rotorcraft]:
            throttle = np.where(np.isnan(own), throttle, own)
            return throttle, throttle
        rotors = self._tables[Rotorcraft].join(owners)
        throttle = np.where(np.isnan(own), np.where(rotors.found, 1.0, throttle), own)  # the governor's
        return throttle, np.where(rotors.found, rotors.numbers("load"), throttle)

    def _announce(self, engines: Table[Engine], state: Ints, new_state: Ints) -> None:
        """Report the changes that the game made, and then make and report ours."""
        seen, owners = engines.state("seen", 0), self._mounts.engine_owners()
        changed = ((seen != state) | (new_state != state)).nonzero()[0].tolist()
        for row in changed:
            engine, entity = engines.records[row], engines.ids[row]
            # An engine that is first seen cranking was started since it was made.
            first = EngineState.OFF if engine.state is EngineState.STARTING else engine.state
            before = EngineState(seen[row]) if seen[row] else first
            for old, new in ((before, engine.state), (engine.state, EngineState(new_state[row]))):
                if old is not new:
                    self._events.post(EngineStateChanged(entity, old, new), also=int(owners[row]))
            engine.state, seen[row] = new, new_state[row]
        if changed:
            self._tables.forget(Engine, "state")
