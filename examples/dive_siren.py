"""A sound of your own: a siren that wails in a fast dive, on any number of aircraft.

python examples/dive_siren.py
"""

from dataclasses import dataclass

import esper
import numpy as np

import ecs_aircraft as air

# One second of a buzz at 440 Hz. A recording would be air.Clip.load("siren.ogg").
cycles = 440 * np.arange(44100) / 44100
WAIL = air.Clip(sum(np.sin(2 * np.pi * k * cycles) / (2 * k) for k in range(1, 9)), 44100)


@air.watched()
@dataclass(slots=True, eq=False)
class Siren:
    start_speed: float = 55.0
    """The airspeed at which it begins to sound, m/s."""
    clip: air.Clip = WAIL


class SirenSystem(air.System):
    """The emitter places each loop, with Doppler. All that is left to say is how loud and how high."""

    def __init__(self, sim):
        super().__init__(sim)
        sim.mixer.add_group("Sirens")
        self.sirens = air.LoopEmitter(sim, Siren, "Sirens")

    def process(self, dt):
        sirens = self.sim.table(Siren)
        speed = self.sim.table(air.FixedWing, sirens.entities)["airspeed"] / sirens["start_speed"]
        self.sirens.update(volume=np.clip(speed - 1, 0, 0.1), pitch=speed**2)

    def stop(self):
        self.sirens.stop()


recorder = air.Recorder()  # leave it out to play through pygame.mixer
with air.install(audio=recorder) as sim:
    sim.add_system(SirenSystem(sim), after=air.WindAudioSystem)  # among the sounds, so once a frame
    esper.create_entity(air.Listener((150, 0), height=150))
    for k in range(6):
        plane = sim.spawn(air.presets.TRAINER, (0, 30 * k), height=200, speed=50, running=True)
        esper.add_component(plane, Siren())
        esper.add_component(plane, air.Controls(throttle=0.7, pitch=-1 if k < 4 else 0))

    for second in range(2, 7, 2):
        for _ in range(60):
            esper.process(1 / 30)
        print(f"{second} s: {sum(sound.group == 'Sirens' for sound in sim.mixer.audible)} sirens")
recorder.save("dive_siren.wav")
