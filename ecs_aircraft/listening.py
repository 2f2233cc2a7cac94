"""Puts the mixer's ear where the Listener is."""

import esper

from .audio import Ear, Mixer
from .components import Acoustics, Altitude, Listener, RigidBody
from .tables import Tables

USUAL_ACOUSTICS = Acoustics()


def acoustics_of(entity: int) -> Acoustics:
    return esper.try_component(entity, Acoustics) or USUAL_ACOUSTICS


def listen(tables: Tables, mixer: Mixer, units_per_meter: float) -> None:
    """Runs each frame, just before the mixer renders."""
    listeners = tables[Listener]
    if len(listeners) > 1:
        raise ValueError(f"A world has one Listener at most, but entities {listeners.ids} each have one")
    mixer.listener = _ear(listeners.records[0], units_per_meter) if listeners else None


def _ear(listener: Listener, units_per_meter: float) -> Ear:
    (x, y), aircraft = listener.velocity, listener.inside
    ear = Ear(listener.position, (x * units_per_meter, y * units_per_meter), listener.height)
    if aircraft is None or not esper.entity_exists(aircraft):
        return ear
    acoustics = acoustics_of(aircraft)
    ear.cutoff, ear.gain = acoustics.interior_cutoff, 10 ** (acoustics.interior_gain_db / 20)
    if rigid := esper.try_component(aircraft, RigidBody):
        altitude = esper.try_component(aircraft, Altitude)
        ear.position, ear.velocity = rigid.body.position, rigid.body.velocity
        ear.height, ear.climb_rate = (altitude.height, altitude.climb_rate) if altitude else (0.0, 0.0)
    return ear
