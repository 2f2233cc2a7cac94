import math

import esper
import pytest
from audio.hearing import amplitude, frequency
from audio.worlds import TONE, hear
from flier import Flier

import ecs_aircraft as air

TRAINER = air.presets.TRAINER
STALL = TRAINER.airframe.stall_speed


def horn_at(world, wing, airspeed):
    """Its volume, with the flight model held still."""
    world.only(air.AtmosphereSystem, air.WeightSystem, air.StallAudioSystem)
    wing.airspeed = airspeed
    return amplitude(hear(world, "Wind", seconds=0.05))[0]


def flying(world, *parts, height=100, speed=50):
    plane = Flier(world, TRAINER, height=height, speed=speed, running=False, parts=parts)
    esper.remove_component(plane.entity, air.WindSound)
    world.run(frames=1)
    return plane


@pytest.mark.parametrize("margin", [0.1, 0.3])
def test_the_horn_begins_just_above_the_stall(air_world, margin):
    wing = flying(air_world, air.StallSound(TONE, margin=margin)).airframe
    heard = [horn_at(air_world, wing, share * (1 + margin) * STALL) for share in (1.01, 0.99, 0.97, 0.2)]
    assert heard == pytest.approx([0, 0.025, 0.05, 0.05], rel=0.02)
    assert frequency(hear(air_world)) == pytest.approx(1000, rel=0.002)


@pytest.mark.parametrize("cause", ["fuel", "payload", "thin air", "bank"])
def test_the_horn_begins_sooner_when_the_wing_would_stall_sooner(air_world, cause):
    extra = 0.44 * TRAINER.airframe.mass
    loads = {"fuel": [air.Fuel(extra)], "payload": [air.Payload(extra)]}.get(cause, [])
    if cause == "thin air":
        esper.create_entity(air.Atmosphere())
    wing = flying(air_world, air.StallSound(TONE), *loads, height=3640).airframe  # 1 / 1.44 of the density
    wing.bank = math.acos(1 / 1.44) * (cause == "bank")
    heard = [horn_at(air_world, wing, share * 1.1 * 1.2 * STALL) for share in (1.01, 0.97)]
    assert heard == pytest.approx([0, 0.05], rel=0.02)


def test_a_stalled_wing_sounds_at_any_speed(air_world):
    wing = flying(air_world, air.StallSound(TONE)).airframe
    wing.stalled = True
    assert horn_at(air_world, wing, 60) == pytest.approx(0.05, rel=0.02)


def test_there_is_no_horn_on_the_ground_or_from_a_wreck(air_world):
    flying(air_world, air.StallSound(TONE), height=0, speed=0)
    assert not hear(air_world, "Wind").any()
    air_world.impact(flying(air_world, air.StallSound(TONE), speed=10).entity, 40)
    assert not hear(air_world, "Wind").any()


@pytest.mark.parametrize(
    ("preset", "load"),
    [
        ("TRAINER", 0.4),
        *(pytest.param(name, 0, marks=pytest.mark.soak) for name in ("TRAINER", "TWIN", "JET")),
    ],
)
def test_a_pilot_who_holds_the_nose_up_hears_the_horn_before_the_stall(air_world, preset, load):
    preset = getattr(air.presets, preset)
    stall, payload = preset.airframe.stall_speed * (1 + load) ** 0.5, air.Payload(load * preset.airframe.mass)
    plane = Flier(air_world, preset, height=900, speed=1.25 * stall, running=False, parts=[payload])
    esper.remove_component(plane.entity, air.WindSound)
    assert plane.hold(20, until=lambda: air_world.audio.played, pitch=0.7) > 0.2
    assert (plane.airframe.airspeed / stall, plane.airframe.stalled) == (pytest.approx(1.1, abs=0.02), False)
    plane.hold(0.5)
    assert amplitude(hear(air_world, "Wind"))[0] > 0.01
