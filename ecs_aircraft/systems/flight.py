"""Flies every airframe: gathers the arrays, lets the flight models work, and writes back."""

import math
import random
from typing import Any

import esper
import numpy as np

from ..arrays import Flags, Floats, Ints, Vectors, every, some
from ..components import (
    Altitude,
    Controls,
    DamageState,
    Engine,
    FixedWing,
    Mount,
    Rotorcraft,
    Wind,
)
from ..components.damage import crashed_flags
from ..engines import EngineSettings
from ..flight import rotor, wing
from ..flight.motion import LONGEST_TICK, STICK_LAG, Motion, Stick, share
from ..mounts import Mounts
from ..physics.world import Physics
from ..tables import Table, Tables

GUST_SECONDS = 3.0
"""How long a gust lasts."""


class FlightSystem(esper.Processor):
    """Forces become changes of velocity here: pymunk clears `body.force` in the first of a game's sub-steps."""

    def __init__(self, tables: Tables, physics: Physics, mounts: Mounts, rng: random.Random) -> None:
        self._tables, self._physics, self._mounts, self._rng = tables, physics, mounts, rng
        self._gust = 0j

    def process(self, dt: float) -> None:
        dt = min(dt, LONGEST_TICK)
        wind = self._wind(dt)
        if wings := self._tables[FixedWing]:
            self._fly_wings(wings, wind, dt)
        if rotors := self._tables[Rotorcraft]:
            self._fly_rotors(rotors, wind, dt)

    def _wind(self, dt: float) -> complex:
        winds = self._tables[Wind]
        if len(winds) > 1:
            raise ValueError(f"A world has one Wind at most, but entities {winds.ids} each have one")
        if not winds:
            return 0j
        kept = 1 - share(dt, GUST_SECONDS)
        kick = complex(self._rng.gauss(0, 1), self._rng.gauss(0, 1))
        self._gust = kept * self._gust + math.sqrt((1 - kept**2) / 2) * kick
        return complex(*winds.records[0].velocity) + winds.records[0].gust * self._gust

    def _fly_wings(self, wings: Table[FixedWing], wind: complex, dt: float) -> None:
        flight = _Flight(self._tables, self._physics, wings, wind, dt)
        engines, owners = self._tables[Engine], self._owners(wings)
        settings = engines.settings(EngineSettings)
        power = np.maximum(engines.numbers("rpm") - settings.idle, 0.0) / settings.span * settings.running
        off_centre = None
        if self._tables[Mount]:
            across = self._mounts.engine_offsets().imag / self._physics.bodies.units_per_meter
            off_centre = _total(owners, power * across, len(wings))
        figures, power = wings.derived("airframe", wing.figures_of), _total(owners, power, len(wings))
        state = wing.Wing(wings.numbers("bank"), wings.flags("stalled"))
        airspeed = wing.fly(figures, flight.motion, state, flight.stick, power, off_centre, dt)
        flight.finish(airspeed)
        wings.write("bank", state.bank)
        wings.write("stalled", state.stalled)

    def _fly_rotors(self, rotors: Table[Rotorcraft], wind: complex, dt: float) -> None:
        flight = _Flight(self._tables, self._physics, rotors, wind, dt)
        engines, owners = self._tables[Engine], self._owners(rotors)
        settings = engines.settings(EngineSettings)
        drive = engines.numbers("rpm") / settings.most * settings.running
        governed = np.zeros(len(rotors) + 1)
        np.maximum.at(governed, owners, drive)
        figures, tilt = rotors.derived("airframe", rotor.figures_of), rotors.state("tilt", 0j)
        # A crash stops the rotor, and a respawn in the air must not drop for want of it.
        speed = np.where(flight.reposed, governed[1:], rotors.numbers("rotor_rpm") / figures.rotor_rpm)
        state = rotor.Rotor(speed, tilt * ~flight.reposed, rotors.numbers("load"))
        drive = _total(owners, drive, len(rotors))
        flight.finish(rotor.fly(figures, flight.motion, state, flight.stick, drive, governed[1:], dt))
        tilt[:] = state.tilt
        rotors.write("bank", np.arctan(tilt.imag))
        rotors.write("rotor_rpm", state.speed * figures.rotor_rpm)
        rotors.write("load", state.load)

    def _owners(self, airframes: Table[Any]) -> Ints:
        """For each engine, its airframe's row counted from 1, or 0."""
        return airframes.join(self._mounts.engine_owners()).rows + 1


def _total(owners: Ints, values: Floats, count: int) -> Floats:
    return np.bincount(owners, values, count + 1)[1:].astype(float, copy=False)


class _Flight:
    """One tick's motion and controls of one kind of airframe, in SI and seen from the nose."""

    def __init__(
        self, tables: Tables, physics: Physics, airframes: Table[Any], wind: complex, dt: float
    ) -> None:
        self._bodies = bodies = physics.bodies
        self._airframes, entities = airframes, airframes.entities
        self._body = body = bodies.join(entities)
        self._altitude = altitude = tables[Altitude].join(entities)
        self._active = body.pick(bodies.moving, False) & altitude.found

        life, known = body.pick(bodies.lives, 0), airframes.state("life", 0)
        self.reposed: Flags = life != known
        if any_new := some(self.reposed):
            self.reposed &= known != 0
            known[:] = life

        self._heading = body.pick(bodies.heading, 1)
        to_nose, meters = self._heading.conj(), 1 / bodies.units_per_meter
        velocity, self._deck = body.pick(bodies.velocity, 0), physics.heights.roofs.deck_velocity()
        blowing: Vectors | complex = wind
        if self._deck is not None:
            self._deck = body.pick(self._deck, 0)
            velocity, blowing = velocity - self._deck, wind - self._deck * meters
        damage = tables[DamageState]
        self.motion = Motion(
            velocity=velocity * to_nose * meters,
            climb=altitude.numbers("climb_rate"),
            spin=body.pick(bodies.spin, 0),
            wind=blowing * to_nose,
            grounded=altitude.flags("grounded"),
            crashed=damage.join(entities).pick(damage.derived("status", crashed_flags), False),
        )

        controls = tables[Controls].join(entities)
        followed = share(dt, STICK_LAG)
        obeyed = controls.flags("enabled") * followed

        def smoothed(name: str) -> Floats:
            held: Floats = airframes.state(name, 0.0)
            if any_new:
                held[self.reposed] = 0
            held[:] = held * (1 - followed) + controls.numbers(name) * obeyed
            return held

        lever = "brake" if airframes.kind is FixedWing else "collective"
        self.stick = Stick(*map(smoothed, ("pitch", "roll", "yaw", lever)))

    def finish(self, airspeed: Floats) -> None:
        bodies, motion, active = self._bodies, self.motion, self._active
        velocity = motion.velocity * self._heading * bodies.units_per_meter
        if self._deck is not None:
            velocity += self._deck
        rows, spin, climb = self._body.rows, motion.spin, motion.climb
        if not every(active):
            rows, velocity, spin = rows[active], velocity[active], spin[active]
            climb = np.where(active, climb, self._altitude.numbers("climb_rate"))
        bodies.set_motion(rows, velocity, spin)
        self._altitude.write("climb_rate", climb)
        self._airframes.write("airspeed", airspeed)
