import numpy as np
import pytest
from audio.hearing import amplitude, clicks, frequency, run, steady, studio, tone

from ecs_aircraft.audio import Ear

C = 343.3


def hear(ear, hertz=1000, units_per_meter=1, **source):
    mixer = studio(units_per_meter=units_per_meter)
    mixer.listener = ear
    mixer.play(tone(hertz, level=0.5), group="Engine", loop=True, **source)
    return steady(mixer)


@pytest.mark.parametrize(
    ("source", "gain"),
    [
        ({"position": (0, 0)}, 1),
        ({"position": (0, 29)}, 1),
        ({"position": (0, -120)}, 0.25),
        ({"position": (0, 36), "height": 48}, 0.5),
        ({"position": (0, 120), "reference_distance": 12}, 0.1),
        ({"position": (0, 360), "height": 48, "units_per_meter": 10}, 0.5),
    ],
)
def test_gain_is_the_reference_distance_over_the_distance(source, gain):
    assert amplitude(hear(Ear(), **source)) == pytest.approx([0.5 * gain] * 2, rel=0.005)


@pytest.mark.parametrize(("ear", "position"), [(None, (900, 0)), (Ear((900, 0), (80, 0), 50), None)])
def test_without_both_a_listener_and_a_place_nothing_is_changed(ear, position):
    heard = hear(ear, position=position, velocity=(100, 0))
    assert amplitude(heard) == pytest.approx([0.5, 0.5], rel=0.005)
    assert frequency(heard) == pytest.approx(1000, abs=0.5)


def test_the_far_ear_fades_smoothly_and_never_to_nothing():
    left, right = np.transpose(
        [amplitude(hear(Ear(), position=(x, 0))) for x in (-20, 0, 0.1, 2, 8, 20, 5000)]
    )
    assert right[1:6] == pytest.approx(0.5, rel=0.005)
    assert np.all(np.diff(left[1:] / right[1:]) < 0)
    assert left[2] / right[2] > 0.98
    assert left[-1] / right[-1] == pytest.approx(0.25, abs=0.01)
    assert (left[0], right[0]) == pytest.approx((right[5], left[5]))


@pytest.mark.parametrize(
    ("source", "listener", "shift"),
    [
        ((-60, 0), (0, 0), C / (C - 60)),
        ((60, 0), (0, 0), C / (C + 60)),
        ((-250, 0), (0, 0), C / (C - 250)),
        ((0, 0), (60, 0), (C + 60) / C),
        ((-40, 0), (-90, 0), (C - 90) / (C - 40)),
        ((70, 0), (70, 0), 1),
        ((0, 70), (0, 0), 1),
        ((-C, 0), (0, 0), 4),
        ((-900, 0), (0, 0), 4),
        ((0, 0), (-900, 0), 1 / 4),
    ],
)
@pytest.mark.parametrize("units", [1, 20])
def test_doppler_follows_both_motions_and_is_bounded(source, listener, shift, units):
    ear = Ear(velocity=np.multiply(listener, units))
    heard = hear(ear, units_per_meter=units, position=(100 * units, 0), velocity=np.multiply(source, units))
    assert frequency(heard) == pytest.approx(1000 * shift, rel=0.002)


def test_doppler_is_in_three_dimensions():
    heard = hear(Ear(climb_rate=10), position=(30, 0), height=40, velocity=(-50, 0))
    assert frequency(heard) == pytest.approx(1000 * (C + 8) / (C - 30), rel=0.002)


@pytest.mark.parametrize("cutoff", [100, 1000, 4000])
def test_the_low_pass_falls_18_db_an_octave(cutoff):
    low, corner, above, far = (
        amplitude(
            hear(
                Ear(cutoff=cutoff),
                cutoff * k,
            )
        )[0]
        for k in (0.4, 1, 2, 4)
    )
    assert (low, corner) == pytest.approx((0.5, 0.5 / 2**0.5), rel=0.02)
    assert 20 * np.log10(above / far) > 17.5


def test_a_filter_that_keeps_changing_does_not_click():
    mixer = studio()
    mixer.listener = Ear()
    mixer.play(tone(), group="Wind", loop=True)
    for cutoff in [300, None, 5000, 80, 90, None, 30000, 400] * 3:
        mixer.listener.cutoff = cutoff
        run(mixer, 0.02)
    assert not clicks(mixer.output.samples())


def test_a_listener_that_is_nowhere_is_an_error():
    with pytest.raises(ValueError, match=r"Ear\.position must be two finite numbers"):
        hear(Ear((np.nan, 0)))


@pytest.mark.parametrize("angle", [np.pi / 2, np.pi, -2.2])
def test_the_right_ear_points_along_the_angle(angle):
    for bearing in 0, 1, np.pi / 2, np.pi:
        turned, plain = (60 * np.exp(1j * (bearing + turn)) for turn in (angle, 0))
        heard = hear(Ear(angle=angle), position=(turned.real, turned.imag))
        assert amplitude(heard) == pytest.approx(
            amplitude(hear(Ear(), position=(plain.real, plain.imag))), rel=1e-3
        )
