"""A game's own loops."""

from dataclasses import dataclass

import esper
import numpy as np
import pytest
import soundfile
from audio.hearing import RATE, level_at, sine, tone
from audio.worlds import hear

import ecs_aircraft as air

CLIP = tone()


@dataclass
class Hum:
    clip: object = CLIP


@pytest.mark.parametrize("figure", ["pitch", "brightness", "rpm", "load"])
@pytest.mark.parametrize("sounding", [1, 9])
def test_only_the_figures_of_a_loop_that_sounds_are_checked(air_world, figure, sounding):
    entities = [esper.create_entity(Hum()) for _ in range(10)]
    emitter, volume = air.LoopEmitter(air_world.sim, Hum, "Wind"), 0.1 * (np.arange(10) < sounding)
    emitter.update(volume, **{figure: np.where(volume, 1, np.nan)})
    air_world.run()
    assert len(air_world.sim.mixer.audible) == sounding
    with pytest.raises(ValueError, match=f"(?i){figure} of loop {entities[0]}"):
        emitter.update(volume, **{figure: np.full(10, np.nan)})


def test_the_clips_may_be_an_array_of_paths(air_world, tmp_path):
    for hertz in (200, 300):
        soundfile.write(tmp_path / f"{hertz}.wav", sine(hertz, 0.1), RATE)
        esper.create_entity(Hum())
    paths = np.array([str(tmp_path / "200.wav"), str(tmp_path / "300.wav")])
    air.LoopEmitter(air_world.sim, Hum, "Wind", clips=lambda _: paths).update(np.full(2, 0.1))
    heard = hear(air_world, "Wind")
    assert [level_at(heard, hertz) for hertz in (200, 300)] == pytest.approx([0.1, 0.1], rel=0.05)
