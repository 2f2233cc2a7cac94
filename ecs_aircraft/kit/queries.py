"""What several parts of the kit ask about the aircraft."""

import esper

import ecs_aircraft as air


def aircraft_component(entity: int) -> air.Aircraft | None:
    """An entity's `FixedWing`, `Rotorcraft` or other flight model component."""
    return next(filter(None, (esper.try_component(entity, m.component) for m in air.flight_models())), None)


def clearance_of(sim: air.Simulation, entity: int) -> float:
    """Metres above the ground or the roof below."""
    altitude = esper.component_for_entity(entity, air.Altitude)
    if altitude.grounded:
        return 0.0
    return max(altitude.height - sim.floor_at(sim.body_of(entity).position, altitude.height + 0.5), 0.0)
