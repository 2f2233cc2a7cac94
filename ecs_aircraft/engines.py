"""What several systems need to know of every engine, and that changes only when a field is assigned."""

import numpy as np

from .arrays import Flags, Floats, Ints, every, some
from .components import Engine, EngineState
from .tables import Join

OFF, STARTING, RUNNING, STOPPING = (state.value for state in EngineState)


def _codes(states: list[EngineState]) -> Ints:
    return np.array([state._value_ for state in states], np.int64)


class EngineSettings:
    """For `Join.settings`. An entity with no engine counts as having a disabled one."""

    def __init__(self, engines: Join[Engine]) -> None:
        self.state: Ints = engines.pick(engines.table.derived("state", _codes), OFF)
        self.enabled = engines.flags("enabled")
        self.running: Flags = self.enabled & (self.state == RUNNING)
        self.starting: Flags = self.enabled & (self.state == STARTING)
        self.stopping: Flags = self.enabled & (self.state == STOPPING)
        self.turning: Flags = self.enabled & (self.state != OFF)
        self.all_running = every(self.running)
        self.stall = engines.numbers("stall_rpm", 1.0)
        self.idle = engines.numbers("idle_rpm", 1.0)
        self.most = engines.numbers("max_rpm", 2.0)
        self.span: Floats = self.most - self.idle
        self.throttle = engines.numbers("throttle")
        self.follows_controls: Flags = np.isnan(self.throttle)
        if some(disordered := (self.stall > self.idle) | (self.span <= 0)):
            row = engines.rows[disordered.argmax()]
            engines.table.records[row].check_order(f"Entity {engines.table.ids[row]}: ")
