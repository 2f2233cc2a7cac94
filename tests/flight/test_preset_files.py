import dataclasses
import re

import numpy as np
import pytest
import soundfile

import ecs_aircraft as air

JET = (air.presets.FOLDER / "jet.toml").read_text("utf-8")
DRONE = 'model = "Rotorcraft"\n[design]\nmass = 2\ntop_speed = 18\nclimb_rate = 5\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "jet.toml").write_bytes(text.encode(encoding))
        return air.load_preset(tmp_path / "jet.toml")

    return load


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_a_copy_of_a_built_in_file_is_that_preset(load, newline, encoding):
    assert load(JET.replace("\n", newline), encoding) == air.presets.JET


def test_a_file_that_is_not_utf_8_says_so(load):
    with pytest.raises(ValueError, match=r"jet\.toml: .* saved as UTF-8"):
        load(JET, "utf-16")


def test_figures_are_laid_over_a_design(load):
    preset = load(DRONE + "[airframe]\nblades = 4\n[engine]\nlag = 0.1")
    assert preset.airframe == dataclasses.replace(air.design_helicopter(2, 18, 5), blades=4)
    assert (preset.name, preset.engine["lag"], preset.engine["fuel_flow"] < 1) == ("jet", 0.1, True)


@pytest.mark.parametrize("written", ['"sounds/hum.wav"', r"'sounds\hum.wav'"])
def test_a_clip_is_found_beside_the_file(load, tmp_path, written):
    (tmp_path / "sounds").mkdir()
    soundfile.write(tmp_path / "sounds/hum.wav", np.full(800, 0.5), 8000)
    assert load(f"running_clip = {written}\n{DRONE}").running_clip.duration == 0.1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wing_area", "wingarea", "[airframe] has no key 'wingarea'. Did you mean 'wing_area'?"),
        ("idle_rpm", "idle_RPM", "[engine] has no key 'idle_RPM'. Did you mean 'idle_rpm'?"),
        ("[engine]", "[engines]", "no key 'engines'. Did you mean 'engine'?"),
        ("[engine]", "[[engine]]", "engine must be a table"),
        ("[engine]", "[engine]\nrpm = 5", "[engine] has no key 'rpm'"),
        ("[engine]", "[engine", "line "),
        ('"FixedWing"', '"fixed_wing"', "Did you mean 'FixedWing'?"),
        ('model = "FixedWing"', "", "model is missing. Choose from FixedWing, Rotorcraft"),
        ("mass = 4700", "", "[airframe] needs mass"),
        ("mass = 4700", "mass = -1", "mass must be above 0, got -1"),
        ("mass = 4700", 'mass = "4700"', "mass must be a number"),
        ("max_bank = 1.22", "max_bank = 70", "max_bank must be above 0 and at most 1.45, got 70"),
        ("jet = true", "", "power is missing"),
        ("jet = true", "jet = true\npower = 9", "power is for a propeller"),
        ("idle_rpm = 9_856", "idle_rpm = 56", "idle_rpm must be at least stall_rpm"),
        ('"JET"', '"JETS"', "Did you mean 'JET'?"),
        ('"JET"', '"roar.ogg"', "running_clip 'roar.ogg' is not a built-in clip, and there is no"),
        ('"JET"', '"jet.toml"', "running_clip: "),
        ("[[6.0, 0.4]", "[[6.0]", "Each corner of [colliders] fuselage must be two finite numbers"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(load, old, new, message):
    with pytest.raises(ValueError, match=r"jet\.toml: .*" + re.escape(message)):
        load(JET.replace(old, new))


def test_a_games_own_model_is_read_from_a_file_and_gives_its_own_defaults(load, monkeypatch):
    monkeypatch.setattr(air.flight.model, "_MODELS", {})

    @dataclasses.dataclass(frozen=True, kw_only=True)
    class Envelope(air.Airframe):
        size: float

    @dataclasses.dataclass
    class Balloon(air.Aircraft):
        pass

    @air.register_flight_model
    class BalloonModel(air.FlightModel):
        component, airframe = Balloon, Envelope

        def fly(self, aircraft, motion, engines, dt):
            pass

        def preset_defaults(self, airframe):
            return {"colliders": {"bag": ((0, 0), (airframe.size, 0), (0, 1))}}

    preset = load('model = "Balloon"\n[airframe]\nmass = 300\nsize = 7')
    assert (preset.airframe, preset.colliders["bag"][1]) == (Envelope(mass=300, size=7), (7, 0))
    with pytest.raises(ValueError, match=r"Balloon has no \[design\]"):
        load('model = "Balloon"\n[design]\nmass = 300')


def test_an_impossible_design_names_the_file_and_what_would_do(load):
    with pytest.raises(ValueError, match=r"jet\.toml: side_speed 30 .* lower it to 18"):
        load(DRONE + "side_speed = 30")
