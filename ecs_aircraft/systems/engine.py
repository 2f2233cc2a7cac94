"""Engine state and RPM."""

import numpy as np

from ..arrays import Flags, Floats, identities, some
from ..components import ControlDamage, Controls, Engine, EngineState
from ..components.axes import AXES
from ..core.system import System
from ..core.tables import Table
from ..events import EngineStateChanged
from ..flight.engines import EngineStatus
from ..flight.motion import Lag

FRICTION = 0.36
"""An engine winds down towards this many stall RPMs below zero, so that it does come to rest."""
SETTLED = 0.01
"""RPM this near its goal is there."""


def _follows_controls(engines: Table[Engine]) -> Flags:
    follows: Flags = np.isnan(engines["throttle"])
    return follows


def _lags(engines: Table[Engine]) -> tuple[Lag, Lag]:
    return Lag(engines["lag"]), Lag(engines["wind_down_lag"])


def _changed_by_game(engines: Table[Engine]) -> Flags:
    changed: Flags = identities(engines["state"]) != identities(engines["reported_state"])
    return changed


def _ruined_but_live(engines: Table[Engine]) -> Flags:
    status = engines.cached(EngineStatus)
    ruined: Flags = (engines["condition"] == 0) & (status.running | status.starting)
    return ruined


def _running_rpm(rpm: Floats, throttle: Floats, status: EngineStatus, followed: Floats) -> Floats:
    goal = status.idle_rpm + status.rpm_span * throttle
    short = (goal - rpm) * (1 - followed)
    new_rpm: Floats = goal - short * (np.abs(short) > SETTLED)
    return new_rpm


class EngineSystem(System):
    """Cranks, runs and winds down each `Engine`, and raises `EngineStateChanged`."""

    tables_only = True

    def process(self, dt: float) -> None:
        engines = self.sim.table(Engine)
        if not engines:
            return
        if some(ruined := engines.cached(_ruined_but_live)):
            engines["state"] = np.where(ruined, np.array(EngineState.STOPPING), engines["state"])
        status, rpm = engines.cached(EngineStatus), engines["rpm"]
        throttle, load = self._throttle_and_load(engines)
        lag, wind_down_lag = engines.cached(_lags)

        new_rpm = _running_rpm(rpm, throttle, status, lag.factor(dt))
        changing = engines.cached(_changed_by_game)
        caught = stopped = status.starting  # none, if all are running
        if not status.all_running:
            stall = status.stall_rpm
            cranked = rpm + stall * dt / np.maximum(engines["start_time"], 1e-9)
            slowed = np.maximum(rpm - (rpm + FRICTION * stall) * wind_down_lag.factor(dt), 0)
            caught, stopped = (
                status.starting & (cranked >= stall * (1 - 1e-9)),
                status.stopping & (slowed == 0),
            )
            unfired = cranked * status.starting + slowed * status.stopping + rpm * ~engines["enabled"]
            new_rpm = np.where(caught, np.maximum(rpm, stall), np.where(status.running, new_rpm, unfired))
            load, changing = load * status.running, changing | caught | stopped
        engines["rpm"], engines["load"] = new_rpm, load
        if some(changing):
            self._change_states(engines, changing, caught, stopped)

    def _throttle_and_load(self, engines: Table[Engine]) -> tuple[Floats, Floats]:
        owners, follows = self.sim.aircraft_of(engines.entities), engines.cached(_follows_controls)
        controls = self.sim.table(Controls, owners)
        throttle = np.where(follows, controls["throttle"] * controls["enabled"], engines["throttle"])
        if self.sim.table(ControlDamage):
            felt = AXES["throttle"].after_damage(throttle, self.sim.table(ControlDamage, owners))
            throttle = np.where(follows, felt, throttle)
        load = throttle
        for model, _ in self.sim.fleets():
            if model.governed:
                aircraft = self.sim.table(model.component, owners)
                throttle = np.where(aircraft.found & follows, 1.0, throttle)
                load = np.where(aircraft.found, aircraft["load"], load)
        return throttle, load

    def _change_states(self, engines: Table[Engine], changing: Flags, caught: Flags, stopped: Flags) -> None:
        """Report the changes that the game made, and then make and report ours."""
        state, reported, owners = (
            engines["state"],
            engines["reported_state"],
            self.sim.aircraft_of(engines.entities),
        )
        new_state = state.copy()
        new_state[caught], new_state[stopped] = EngineState.RUNNING, EngineState.OFF
        for row in changing.nonzero()[0].tolist():
            # An engine that is first seen cranking was started since it was made.
            first = EngineState.OFF if state[row] is EngineState.STARTING else state[row]
            for old, new in ((reported[row] or first, state[row]), (state[row], new_state[row])):
                if old is not new:
                    self.sim.post(
                        EngineStateChanged(engines.entities.item(row), old, new), also=owners.item(row)
                    )
        engines["state"] = engines["reported_state"] = new_state
