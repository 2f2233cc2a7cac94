"""Flies every aircraft: gathers the arrays, lets each flight model work, and writes back."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Flags, Floats, Ints, distinct, some
from ..components import Altitude, ControlDamage, Controls, DamageState, Surface, Wind
from ..components.axes import AXES, AxisName
from ..core.system import System
from ..core.tables import Table
from ..flight.actuators import travel_position
from ..flight.engines import EngineOutput
from ..flight.model import FlightModel
from ..flight.motion import LONGEST_TICK, Lag, Motion, smoothing_factor

if TYPE_CHECKING:
    from ..simulation import Simulation

GUST_SECONDS = 3.0
"""How long a gust lasts."""
PLOUGHING_SPEED, PLOUGHING_LAG = 50.0, 0.5
"""A wreck that skids faster than this, in m/s, digs in, and loses the excess in about this many seconds."""


def _control_lag(aircraft: Table[Any]) -> Lag:
    airframes, rows = distinct(aircraft["airframe"])
    return Lag(np.array([airframe.control_lag for airframe in airframes])[rows])


class FlightSystem(System):
    """Runs each registered `FlightModel`, and blows the `Wind`.

    Forces become changes of velocity here, since pymunk clears `body.force` in the first of a game's sub-steps.
    """

    tables_only = True

    def __init__(self, sim: Simulation) -> None:
        super().__init__(sim)
        self._random = sim.random("gusts")

    def process(self, dt: float) -> None:
        dt = min(dt, LONGEST_TICK)
        self._blow(dt)
        if fleets := self.sim.fleets():
            self._fly(fleets, dt)

    def _blow(self, dt: float) -> None:
        """Move the gust on."""
        if (wind := self.sim.table(Wind).single()) is None:
            return
        kept = 1 - smoothing_factor(dt, GUST_SECONDS)
        kick = complex(self._random.gauss(0, 1), self._random.gauss(0, 1))
        gust = kept * complex(*wind.current_gust) + math.sqrt((1 - kept**2) / 2) * kick
        wind.current_gust = gust.real, gust.imag

    def _fly(self, fleets: list[tuple[FlightModel, Table[Any]]], dt: float) -> None:
        """Read and write all aircraft together, and give each model its own rows in between."""
        sim, entities = self.sim, self.sim.all_aircraft()
        bodies, altitude = sim.bodies(entities), sim.table(Altitude, entities)
        heading, floor, meters = bodies.heading, sim.physics.floor_velocity(entities), 1 / sim.units_per_meter
        to_nose, grounded = heading.conj(), altitude["grounded"]
        velocity = (bodies.velocity if floor is None else bodies.velocity - floor) * to_nose * meters
        wind, updraft = sim.winds_at(bodies.position, altitude["height"])
        wind = (wind if floor is None else wind - floor * meters) * to_nose
        updraft *= ~grounded
        climb, spin = altitude["climb_rate"] - updraft, bodies.angular_velocity.copy()
        crashed = sim.table(DamageState, entities).cached(DamageState.crashed_rows)

        rows = slice(0, 0)
        for model, aircraft in fleets:
            rows = slice(rows.stop, rows.stop + len(aircraft))
            motion = Motion(
                velocity=velocity[rows],
                climb=climb[rows],
                spin=spin[rows],
                airspeed=aircraft["airspeed"],
                wind=wind[rows],
                grounded=grounded[rows],
                crashed=crashed[rows],
                stick=self._smooth_controls(model, aircraft, dt),
                updraft=updraft[rows],
                surface=self._surfaces(aircraft.entities),
                above_floor=partial(self._above_floor, aircraft.entities),
            )
            model.fly(aircraft, motion, EngineOutput(sim, aircraft), dt)
            velocity[rows], climb[rows], spin[rows] = motion.velocity, motion.climb, motion.spin
            aircraft["airspeed"] = motion.airspeed

        if some(crashed):
            excess = 1 - PLOUGHING_SPEED / np.maximum(np.abs(velocity), PLOUGHING_SPEED)
            velocity *= 1 - excess * smoothing_factor(dt, PLOUGHING_LAG) * (crashed & grounded)
        velocity, active = velocity * heading * sim.units_per_meter, bodies.moving & altitude.found
        bodies.set_motion(velocity if floor is None else velocity + floor, spin, where=active)
        altitude["climb_rate"] = np.where(active, climb + updraft, altitude["climb_rate"])

    def _surfaces(self, entities: Ints) -> Table[Surface] | None:
        if not self.sim.table(Surface):
            return None
        surfaces = self.sim.surfaces_under(entities)
        return surfaces if some(surfaces.found) else None

    def _above_floor(self, entities: Ints, rows: Flags) -> Floats:
        height: Floats = self.sim.table(Altitude, entities)["height"][rows]
        return height - self.sim.physics.floor_heights(self.sim.bodies(entities).position[rows], below=height)

    def _smooth_controls(self, model: FlightModel, aircraft: Table[Any], dt: float) -> dict[AxisName, Floats]:
        """Move each of the model's axes towards what the pilot asks for, as far as damage lets it through."""
        controls = self.sim.table(Controls, aircraft.entities)
        damage = self.sim.table(ControlDamage, aircraft.entities) if self.sim.table(ControlDamage) else None
        followed = aircraft.cached(_control_lag).factor(dt)
        enabled, stick = controls["enabled"], {}
        for name in model.axes:
            axis = AXES[name]
            assert axis.smoothed  # register_flight_model has checked
            if axis.travel_rate:
                if (moved := travel_position(self.sim, aircraft, axis, dt)) is not None:
                    aircraft[axis.smoothed] = moved
                stick[name] = aircraft[axis.smoothed]
                continue
            asked = np.where(enabled, controls[name], axis.default)
            if damage is not None:
                asked = axis.after_damage(asked, damage)
            smoothed = aircraft[axis.smoothed] * (1.0 - followed) + asked * followed
            stick[name] = aircraft[axis.smoothed] = smoothed
        return stick
