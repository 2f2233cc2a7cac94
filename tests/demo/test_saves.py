import json
from pathlib import Path

import pytest
from ecs_aircraft_demo.saves import Record, Save, Settings, default_path


@pytest.fixture
def good(save_path):
    save = Save(save_path)
    save.note("race", 2, 90.0)
    return save


def test_the_save_is_in_the_data_folder(save_path):
    assert default_path() == save_path


def test_the_best_medal_and_the_best_time_are_kept_apart(good, save_path):
    assert not good.note("race", 3, 95.0)
    assert good.note("race", 1, 80.0)
    assert Save(save_path).records == {"race": Record(3, 80.0)}
    assert list(save_path.parent.iterdir()) == [save_path]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:40],
        lambda text: "",
        lambda text: "[]",
        lambda text: "[" * 100_000,
        lambda text: "\udcff\udcfe\udcfd",
        lambda text: text.replace('"version": 1', '"version": 2'),
        lambda text: text.replace('"medal": 2', '"medal": 7'),
        lambda text: text.replace("90.0", "NaN"),
        lambda text: text.replace("0.8", '"loud"'),
        lambda text: text.replace("volumes", "levels"),
        lambda text: text.replace("true", "null"),
    ],
)
def test_an_unreadable_save_is_set_aside_and_never_overwritten(good, save_path, spoil):
    bad = spoil(save_path.read_text()).encode(errors="surrogateescape")
    for _ in range(2):
        save_path.write_bytes(bad)
        save = Save(save_path)
        assert (save.records, save.settings) == ({}, Settings())
        save.note("circuit", 1, 200.0)
    assert "save.unreadable-2.json" in save.trouble
    assert [path.read_bytes() for path in save_path.parent.glob("*unreadable*")] == [bad, bad]
    assert list(Save(save_path).records) == ["circuit"]


def test_a_write_that_fails_half_way_leaves_the_old_save(good, save_path, monkeypatch):
    def fail(_):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", fail)
    good.note("race", 3, 70.0)
    assert "No space left" in good.trouble
    assert json.loads(save_path.read_text())["records"]["race"]["medal"] == 2
    assert list(save_path.parent.iterdir()) == [save_path]


def test_an_unreadable_save_that_cannot_be_moved_is_left_alone(good, save_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    save_path.write_text("broken")
    monkeypatch.setattr(Path, "rename", refuse)
    Save(save_path).note("race", 3, 70.0)
    assert save_path.read_text() == "broken"
