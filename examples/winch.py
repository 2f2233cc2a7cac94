"""A helicopter hooks a crate, winches it up, carries it to a roof and sets it down.

python examples/winch.py
"""

import esper
import pymunk

import ecs_aircraft as air

sim = air.install(audio=air.Silent(), tick_rate=30)
helicopter = sim.spawn(air.presets.HELICOPTER, (0, 0), height=25, running=True)
esper.add_component(helicopter, pilot := air.Autopilot(height=25, target=(0, 0)))

body = pymunk.Body(120, pymunk.moment_for_box(120, (1, 1)))
pymunk.Poly.create_box(body, (1, 1))
altitude, rope = air.Altitude(thickness=1, falls=True), air.Tether(helicopter, length=24)
crate = esper.create_entity(air.RigidBody(body), altitude, rope)

house = pymunk.Body(body_type=pymunk.Body.STATIC)
pymunk.Circle(house, 15, (60, 0))
esper.create_entity(air.RigidBody(house), air.Obstacle(height=10))
sim.on(air.Collided, lambda hit: print(f"Set down on the roof at {hit.impact.speed:.0f} m/s"), entity=crate)


def winch(speed, until):
    """Positive pays the rope out."""
    while not until():
        rope.length += speed / 30
        esper.process(1 / 30)


winch(-3, until=lambda: rope.length < 6)
print(f"Lifted, with {rope.tension / 1000:.1f} kN on the rope")
pilot.target = (60, 0)
winch(0, until=lambda: body.position.x > 55)
winch(1, until=lambda: altitude.grounded)
esper.remove_component(crate, air.Tether)
