import numpy as np
import pygame
import pytest
import soundfile
from ecs_aircraft_demo.cli import main


@pytest.mark.parametrize("mute", [[], ["--mute"]])
def test_autoplay_starts_the_engine_at_once_and_leaves_a_picture_and_a_recording(tmp_path, save_path, mute):
    picture, sound = tmp_path / "last.png", tmp_path / "run.wav"
    files = ["--screenshot", str(picture), "--record", str(sound)]
    assert main(["--autoplay", "--seconds", "1", *files, *mute]) == 0
    assert pygame.image.load(picture).get_size() == (1280, 720)
    samples, rate = soundfile.read(sound)
    assert len(samples) > rate / 2
    assert 0.02 < np.abs(samples).max() < 1
    assert not save_path.exists()


def test_a_map_of_ones_own_is_flown(write_map, tmp_path):
    lake = write_map('<object id="1" type="water" x="-2000" y="-2000" width="4000" height="4000"/>')
    picture = tmp_path / "last.png"
    assert main([str(lake), "--fly", "twin", "--seconds", "0.1", "--mute", "--screenshot", str(picture)]) == 0
    red, _, blue, _ = pygame.transform.average_color(pygame.image.load(picture))
    assert blue > 2 * red


def test_with_no_audio_device_it_says_so_once_and_plays_on(monkeypatch, capsys, recwarn):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    assert main(["--autoplay", "--seconds", "0.3"]) == 0
    assert capsys.readouterr().err.count("no audio device") == 1
    assert not [warning for warning in recwarn if warning.category is RuntimeWarning]


def test_a_missing_map_is_one_line_of_error(tmp_path, capsys):
    assert main([str(tmp_path / "nowhere.tmx"), "--mute"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "nowhere.tmx" in line


def test_with_no_display_it_says_so_rather_than_run_unseen_for_ever(monkeypatch, capsys):
    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    assert main(["--mute"]) == 1
    assert "no display" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--seconds", "0"], "above 0"),
        (["--seconds", "nan"], "above 0"),
        (["--record", "run.mp3"], "must end in .wav"),
        (["--screenshot", "no/such/folder/a.png"], "cannot write"),
        (["mine.tmx", "--fly", "race"], "built-in map"),
    ],
)
def test_a_bad_option_is_refused_before_the_game_starts(arguments, cause, capsys):
    with pytest.raises(SystemExit):
        main(arguments)
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["Buliding", "Building", "OutOfBounds", "Wind sock"])
def test_a_misspelt_class_is_named(write_map, capsys, kind):
    path = write_map(f'<object id="1" type="{kind}" x="0" y="0" width="40" height="40"/>')
    assert main([str(path), "--seconds", "0.05", "--mute"]) == 0
    assert ("ignoring objects of class" in capsys.readouterr().err) == (kind == "Buliding")
