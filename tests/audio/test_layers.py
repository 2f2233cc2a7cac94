import dataclasses

import numpy as np
import pytest
import soundfile
from audio.hearing import sine, tone
from hypothesis import given, settings
from hypothesis import strategies as st

from ecs_aircraft.audio import Clip, Layer, blend_layers

CLIP = tone(seconds=0.1)
LAYERS = Layer(CLIP, 2000, load=1), Layer(CLIP, 500), Layer(CLIP, 2000, load=0)
HALF = 0.5**0.5


@pytest.mark.parametrize(
    ("rpm", "load", "gains"),
    [
        (0, 1, [0, 1, 0]),
        (500, 0.3, [0, 1, 0]),
        (1000, 1, [HALF, HALF, 0]),
        (1000, 0.5, [0.5, HALF, 0.5]),
        (2000, 0, [0, 0, 1]),
        (9000, 3, [1, 0, 0]),
    ],
)
def test_the_nearest_layers_play_each_pitched_to_the_rpm(rpm, load, gains):
    gain, pitch = blend_layers(LAYERS, [rpm], [load])
    assert gain[:, 0] == pytest.approx(gains)
    assert pitch[:, 0] == pytest.approx([rpm / 2000, rpm / 500, rpm / 2000])
    assert np.count_nonzero(gain) == np.count_nonzero(gains)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([600, 900, 2700]), st.sampled_from([None, 0, 0.4, 1])), min_size=1))
def test_any_layers_keep_the_power_constant_and_never_jump(points):
    layers = [Layer(CLIP, *point) for point in points]
    gain, _ = blend_layers(layers, np.linspace(0, 3500, 1000), 0.5 + 0.6 * np.sin(np.linspace(0, 9, 1000)))
    assert np.square(gain).sum(axis=0) == pytest.approx(1)
    assert np.abs(np.diff(gain)).max() < 0.05


def test_no_engines_give_empty_arrays():
    assert [array.shape for array in blend_layers(LAYERS, [], [])] == [(3, 0), (3, 0)]


def test_a_layer_loads_a_path_and_is_frozen(tmp_path):
    soundfile.write(tmp_path / "idle.wav", sine(440, 0.1), 44100)
    layer = Layer(tmp_path / "idle.wav", 800)
    assert layer.clip is Clip.load(tmp_path / "idle.wav")
    assert dataclasses.replace(layer, load=1).load == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        layer.rpm = 900


def test_bad_layers_are_an_error():
    with pytest.raises(ValueError, match=r"Layer\.rpm must be .* got 0"):
        Layer(CLIP, 0)
    with pytest.raises(ValueError, match=r"Layer\.load must be from 0 to 1, got 50"):
        Layer(CLIP, 800, 50)
    with pytest.raises(ValueError, match="one layer or more"):
        blend_layers([], [800], [0])
