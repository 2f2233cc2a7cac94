"""After a crash, `repose` puts the aircraft back at the last gate that it passed.

python examples/checkpoints.py
"""

import esper
import pymunk

import ecs_aircraft as air

HEIGHT, SPEED = 30, 50

sim = air.install(audio=air.Silent())
plane = sim.spawn(air.presets.TRAINER, (0, 0), height=HEIGHT, speed=SPEED, running=True)

gates = {}
for x in (200, 400, 700):
    line = pymunk.Segment(None, (x, -40), (x, 40), 0.1)
    gates[esper.create_entity(air.BoundaryZone([line]))] = x

tower = pymunk.Body(body_type=pymunk.Body.STATIC)
pymunk.Circle(tower, 8, (550, 0))
esper.create_entity(air.RigidBody(tower), air.Obstacle(height=40))
passed = [0]


def pass_gate(entry):
    if gates[entry.zone] > passed[-1]:  # a repose onto a gate enters it again
        passed.append(gates[entry.zone])
        print(f"Gate at {passed[-1]} m")


def try_again_higher(crash):
    print(f"Crashed; back to {passed[-1]} m")
    sim.repose(plane, (passed[-1], 0), height=sim.drawn_pose(plane).height + 20, speed=SPEED)


sim.on(air.BoundaryEntered, pass_gate, entity=plane)
sim.on(air.Crashed, try_again_higher, entity=plane)

while len(passed) <= len(gates):
    esper.process(1 / 60)
