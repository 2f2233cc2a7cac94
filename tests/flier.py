"""A spawned aircraft's components under short names, for the flight tests."""

import esper

import ecs_aircraft as air


class Flier:
    def __init__(self, world, preset, at=(0, 0), *, running=True, autopilot=None, parts=(), **options):
        self.world = world
        self.entity = world.sim.spawn(preset, at, running=running, **options)
        self.body, self.engines = world.body(self.entity), world.sim.engines(self.entity)
        self.altitude, self.controls, self.damage = esper.try_components(
            self.entity, air.Altitude, air.Controls, air.DamageState
        )
        self.airframe = esper.try_component(self.entity, air.FixedWing) or esper.component_for_entity(
            self.entity, air.Rotorcraft
        )
        for part in filter(None, (autopilot, *parts)):
            esper.add_component(self.entity, part)

    def hold(self, seconds, until=lambda: False, **controls):
        """Set some controls and fly. Returns the seconds until the condition held, or None."""
        for name, value in controls.items():
            setattr(self.controls, name, value)
        for tick in range(round(seconds * 30)):
            esper.process(1 / 30)
            if until():
                return tick / 30
        return None

    @property
    def impacts(self):
        return [hit.impact for hit in self.world.events(air.Collided) if hit.entity == self.entity]

    @property
    def crashed(self):
        return self.damage.status is air.DamageStatus.CRASHED
