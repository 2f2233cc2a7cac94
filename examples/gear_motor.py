"""A sound of your own: a motor that whines while the landing gear moves, on any number of aircraft.

python examples/gear_motor.py
"""

from dataclasses import dataclass

import esper
import numpy as np

import ecs_aircraft as air

# One second of a buzz at 220 Hz. A recording would be air.Clip.load("gear_motor.ogg").
turns = 220 * np.arange(44100) / 44100
WHINE = air.Clip(sum(np.sin(2 * np.pi * k * turns) / (2 * k) for k in range(1, 9)), 44100)


@air.watched()
@dataclass(slots=True, eq=False)
class Gear:
    down: bool = True
    """Where the lever is."""
    extension: float = 1.0
    """From 0, retracted, to 1."""
    travel_time: float = 2.0
    clip: air.Clip = WHINE


class GearSystem(air.System):
    """Moves each gear towards its lever."""

    def process(self, dt):
        gear = self.sim.table(Gear)
        step = np.where(gear["down"], dt, -dt) / gear["travel_time"]
        gear["extension"] = np.clip(gear["extension"] + step, 0, 1)


class GearAudioSystem(air.System):
    """The emitter places each loop, with Doppler. All that is left to say is how loud and how high."""

    def __init__(self, sim):
        super().__init__(sim)
        sim.mixer.add_group("Gear")
        self.motors = air.LoopEmitter(sim, Gear, "Gear")

    def process(self, dt):
        gear = self.sim.table(Gear)
        moving = gear["extension"] != gear["down"]
        self.motors.update(volume=0.05 * moving, pitch=0.8 + 0.3 * gear["extension"])

    def stop(self):
        self.motors.stop()


recorder = air.Recorder()  # leave it out to play through pygame.mixer
with air.install(audio=recorder) as sim:
    sim.add_system(GearSystem(sim))
    sim.add_system(GearAudioSystem(sim), after=air.WindAudioSystem)  # among the sounds, so once a frame
    esper.create_entity(air.Listener((0, 0), height=100))
    for k in range(12):
        plane = sim.spawn(air.presets.TRAINER, (-60, 30 * k), height=100, speed=45, running=True)
        esper.add_component(plane, Gear(down=False, travel_time=0.75 + k // 4))

    for second in range(1, 4):
        for _ in range(60):
            esper.process(1 / 60)
        print(f"{second} s: {sum(sound.group == 'Gear' for sound in sim.mixer.audible)} motors")
recorder.save("gear_motor.wav")
