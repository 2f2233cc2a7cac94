"""Puts the mixer's ear where the Listener is."""

import esper

from ..audio import Ear
from ..components import Acoustics, Altitude, Listener, RigidBody


def ear_of(listener: Listener, units_per_meter: float) -> Ear:
    """At the listener's own place, or muffled in the aircraft that it is `inside`."""
    (x, y), aircraft = listener.velocity, listener.inside
    ear = Ear(
        listener.position, (x * units_per_meter, y * units_per_meter), listener.height, angle=listener.angle
    )
    if aircraft is None or not esper.entity_exists(aircraft):
        return ear
    acoustics = esper.try_component(aircraft, Acoustics) or Acoustics()
    ear.cutoff, ear.gain = acoustics.interior_cutoff, 10 ** (acoustics.interior_gain_db / 20)
    _move_to(ear, aircraft)
    return ear


def second_ear_of(listener: Listener) -> Ear | None:
    if listener.second is None or not esper.entity_exists(listener.second):
        return None
    ear = Ear(listener.position, angle=listener.angle)
    _move_to(ear, listener.second)
    return ear


def _move_to(ear: Ear, entity: int) -> None:
    if rigid := esper.try_component(entity, RigidBody):
        altitude = esper.try_component(entity, Altitude)
        ear.position, ear.velocity = rigid.body.position, rigid.body.velocity
        ear.height, ear.climb_rate = (altitude.height, altitude.climb_rate) if altitude else (0.0, 0.0)
