"""The game's rules: flights wait for your clearances, and their fares fall with time, and fast in a storm."""

from dataclasses import dataclass

import esper

import ecs_aircraft as air

FLEET = [air.presets.TRAINER, air.presets.TWIN, air.presets.TWIN, air.presets.JET, air.presets.HELICOPTER]
LOSS, STORM_LOSS, CRASH_FINE = 0.5, 8, 1000  # the losses are for each second


@dataclass
class Flight:
    stand: int
    town: str
    fare: float = 600
    in_storm: bool = False


class Airline(air.System):
    def __init__(self, sim, level):
        super().__init__(sim)
        self.level, self.money, self.next_flight = level, 0, 0
        self.run_every = 0.25  # seconds; these rules need not be checked in every tick
        sim.on(air.Arrived, lambda e: self.close(e.entity, esper.component_for_entity(e.entity, Flight).fare))
        sim.on(air.Crashed, lambda e: self.close(e.entity, -CRASH_FINE))

    def process(self, dt):
        if self.sim.time >= self.next_flight:
            self.next_flight += min(10 + self.sim.time / 2, 60)
            self.add_flight(self.sim.random("flights"))
        storms = [storm for _, storm in esper.get_component(air.LocalWind)]
        for storm in storms:
            storm.position = (storm.position[0] + 6 * dt) % self.level.bounds.right, storm.position[1]
        for _, (flight, pilot, rigid) in esper.get_components(Flight, air.Autopilot, air.RigidBody):
            is_high, at = pilot.phase in (None, air.Phase.CRUISE, air.Phase.HOLDING), rigid.body.position
            flight.in_storm = is_high and any(abs(at - storm.position) < storm.radius for storm in storms)
            flight.fare = max(flight.fare - (STORM_LOSS if flight.in_storm else LOSS) * dt, 0)
            if pilot.destination is None and not pilot.route:  # A drawn route comes first.
                pilot.destination = flight.stand

    def add_flight(self, dice):
        booked = {flight.stand for _, flight in esper.get_component(Flight)}
        stands = [stand for stand in self.level.find("stand") if stand.entity not in booked]
        free = [stand for stand in stands if not self.sim.nearby((*stand.centre, 0), 35)]
        if trips := [(start, end) for start in free for end in stands if start.layer != end.layer]:
            start, end = dice.choice(trips)
            plane = self.sim.spawn(dice.choice(FLEET), start.centre, start.angle)
            esper.add_component(plane, Flight(end.entity, end.layer))
            esper.add_component(plane, air.Autopilot(cleared_to_take_off=False, cleared_to_land=False))

    def close(self, plane, payment):
        self.money += round(payment)
        esper.delete_entity(plane)
