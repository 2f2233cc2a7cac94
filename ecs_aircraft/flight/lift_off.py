"""Finds, for `sim.check`, an aircraft that its engines cannot lift."""

from collections.abc import Iterator

import esper

from ..components import Aircraft, Altitude, Atmosphere, Engine, Fuel, Mount, Payload
from .model import FlightModel


def too_weak(entity: int, model: FlightModel, aircraft: Aircraft) -> Iterator[str]:
    """It is judged where it stands, or at sea level if it is flying. No tick need have run."""
    fuel, payload = esper.try_component(entity, Fuel), esper.try_component(entity, Payload)
    mass = aircraft.airframe.mass + (fuel.amount if fuel else 0) + (payload.mass if payload else 0)
    altitude, atmospheres = esper.try_component(entity, Altitude), esper.get_component(Atmosphere)
    height = altitude.height if altitude and altitude.grounded and atmospheres else 0.0
    density = float(atmospheres[0][1].density_ratio(height)) if height else 1.0
    engines = [
        engine for _, (mount, engine) in esper.get_components(Mount, Engine) if mount.aircraft == entity
    ]
    engines += filter(None, [esper.try_component(entity, Engine)])
    power = sum(density**engine.power_lapse for engine in engines)
    if not model.can_lift_off(aircraft.airframe, mass, density, power):
        where = f" and {height:.0f} m up" if height else ""
        yield f"at {mass:.0f} kg{where} it is too weak to lift off. Give it more power, or less Fuel or Payload."
