"""A helicopter flies out over a hill, and lands on a ship that is under way.

python examples/deck_landing.py
"""

import esper
import pymunk

import ecs_aircraft as air

sim = air.install(audio=air.Silent(), tick_rate=20)
esper.create_entity(air.Terrain([[0, 60, 0]] * 3, origin=(100, -150), spacing=150))

hull = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
hull.position, hull.velocity = (700, 0), (0, 10)
ship = esper.create_entity(
    air.RigidBody(hull, {pymunk.Poly.create_box(hull, (20, 80)): "deck"}), air.Obstacle(8)
)

airframe = air.design_helicopter(mass=3000, top_speed=70, climb_rate=10, stop_time=4)
helicopter = sim.spawn(air.Preset(airframe), (0, 0), running=True)
autopilot = air.Autopilot(speed=50, route=[(550, 0, 30)], clearance=20)
esper.add_component(helicopter, autopilot)
esper.add_component(helicopter, fuel := air.Fuel(200))


def head_for_the_ship(event):
    print("Over the hill")
    autopilot.follow, autopilot.offset, autopilot.height = ship, (0, -25), 0


def report_landing(event):
    if event.impact.other_entity == ship:
        print(f"On deck, at {event.impact.speed:.1f} m/s, with {fuel.amount:.0f} kg of fuel")


sim.on(air.WaypointReached, head_for_the_ship)
sim.on(air.Collided, report_landing, entity=helicopter)
sim.advance(75)
