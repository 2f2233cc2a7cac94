"""Gates and what is solid in them, the ghost, retries, and the air show's formation."""

import json
import shutil
from pathlib import Path

import esper
import pygame
import pytest
from ecs_aircraft_demo.game.autoplay import Autoplay
from ecs_aircraft_demo.game.flight import Flight
from ecs_aircraft_demo.game.gates import Prop, course
from ecs_aircraft_demo.game.ghost import Ghosts, Run
from ecs_aircraft_demo.game.show import STRENGTH, Wingman
from ecs_aircraft_demo.view.markers import draw_mission, draw_overhead
from newcomer import begin_landing, play
from pymunk import Vec2d

import ecs_aircraft as air

LAYERS = {"race": "Race", "valley": "Valley", "air-show": "Show"}


def fly_at(islands, key, number, above, aside=0.0, short=30.0):
    """Be just short of a gate, square to it."""
    gate = course(islands.chart, LAYERS[key])[number]
    way = (gate.ends[0] - gate.ends[1]).perpendicular().angle if gate.ends else 0.0
    flight = islands.flight or islands.fly(key)
    islands.run(0.04)
    flight.steps[0].passed, start = number, gate.centre + Vec2d(-short, aside).rotated(way)
    islands.world.sim.repose(islands.plane.entity, start, way, gate.ground + above, flight.mission.speed)
    return flight


@pytest.mark.parametrize(
    ("number", "aside", "above", "fault"),
    [
        (0, 0, 20, ""),
        (0, 0, 40, "Too high"),
        (0, 90, 20, "Missed"),
        (1, 0, 22, ""),
        (1, 0, 40, "Too high"),
        (5, 0, 30, "Too low"),
    ],
)
def test_a_gate_that_is_missed_or_flown_at_the_wrong_height_costs_time(islands, number, aside, above, fault):
    flight = fly_at(islands, "race", number, above, aside)
    islands.run(0.8)
    assert flight.steps[0].passed == number + 1
    assert flight.seconds - flight.flown == pytest.approx(6 * bool(fault))
    assert (flight.notice.words.partition(":")[0] if flight.notice else "") == fault
    assert not flight.outcome


@pytest.mark.parametrize(
    ("key", "number", "aside", "above", "thing"),
    [("race", 0, 45, 15, "a pylon"), ("race", 1, 0, 28, "the bridge"), ("valley", 1, 0, 42, "the wires")],
)
def test_pylons_the_bridge_and_wires_are_solid_and_warned_of(islands, key, number, aside, above, thing):
    flight = fly_at(islands, key, number, above, aside, short=45)
    assert islands.run(1.2) == {"OBSTACLE AHEAD"}
    assert flight.outcome.detail.startswith(f"You hit {thing} at")


@pytest.mark.parametrize("layer", LAYERS.values())
def test_no_one_height_clears_a_whole_course(islands, layer):
    gates = course(islands.chart, layer)
    assert max(gate.ground + gate.low for gate in gates) > min(gate.ground + gate.high for gate in gates) + 5


@pytest.mark.parametrize("layer", LAYERS.values())
def test_nothing_stands_under_a_gate_to_change_what_the_height_dial_reads(islands, layer):
    for gate in course(islands.chart, layer):
        assert islands.chart.floor(gate.centre) == gate.ground


def test_a_missions_things_leave_with_it(islands):
    before = len(esper.get_component(air.RigidBody))
    flight = islands.fly("race")
    assert esper.get_component(Prop)
    flight.close()
    islands.flight = None
    assert len(esper.get_component(air.RigidBody)) == before


def finish_race(islands, ghosts, short, pilot=False):
    """The last gate alone, from so many metres short of it."""
    mission = islands.fly("race").mission
    islands.flight.close()
    flight = islands.flight = Flight(islands.world, mission, ghosts)
    islands.plane = flight.aircraft
    if pilot:
        flight.hand_over(Autoplay(flight))
    fly_at(islands, "race", 9, 15, short=short)
    islands.run(3)
    assert flight.won
    flight.close()
    islands.flight = None
    return flight


def test_the_best_run_is_kept_and_the_next_is_timed_against_it(islands, tmp_path):
    first = finish_race(islands, Ghosts(tmp_path), short=30)
    assert first.outcome.splits[0].behind is None
    slower = finish_race(islands, Ghosts(tmp_path), short=57.5)
    assert slower.outcome.splits[0].behind == pytest.approx(0.5, abs=0.05)
    finish_race(islands, Ghosts(tmp_path), short=15, pilot=True)
    ghost = Ghosts(tmp_path).best("race")
    assert ghost == first.run
    gate = course(islands.chart, "Race")[9]
    assert abs(ghost.at(0.3)[0].position - gate.centre) == pytest.approx(30 - 55 * (0.3 - 1 / 30), abs=2)
    assert ghost.at(5) is None


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"version": 2}',
        '{"version": 1, "splits": [NaN], "track": [[0, 0, 0, 0, 0]]}',
        '{"version": 1, "splits": [9], "track": [[1]]}',
    ],
)
def test_a_ghost_file_that_cannot_be_read_is_named_and_left_alone(tmp_path, caplog, text):
    (path := tmp_path / "ghost-race.json").write_text(text)
    ghosts, run = Ghosts(tmp_path), Run([60.0], [[0.0] * 5])
    assert ghosts.best("race") is None
    ghosts.offer("race", run)
    assert ghosts.best("race") == run
    assert path.read_text() == text
    assert str(path) in caplog.text


def test_a_ghost_that_0_2_saved_opens_whole(tmp_path):
    stored = json.loads(
        Path(shutil.copy(Path(__file__).parent / "saves/ghost-race.json", tmp_path)).read_text()
    )
    assert Ghosts(tmp_path).best("race") == Run(stored["splits"], stored["track"])


def test_a_ghost_file_that_an_editor_saved_with_a_byte_order_mark_opens(tmp_path):
    data = {"version": 1, "splits": [60], "track": [[1, 2, 0, 9, 0]]}
    (tmp_path / "ghost-race.json").write_text(json.dumps(data), encoding="utf-8-sig")
    assert Ghosts(tmp_path).best("race").splits == [60]


def test_a_retry_from_final_approach_undoes_a_ditching_and_costs_time(islands):
    assert islands.fly("delivery").retries() == []
    islands.flight.close()
    flight = begin_landing(islands, "delivery", along=-500, height=34, throttle=0.4)
    islands.run(1, flight.retries)
    plane, fuel = islands.plane, esper.component_for_entity(islands.plane.entity, air.Fuel)
    then = plane.position, plane.height, plane.controls.throttle, fuel.amount
    seconds = flight.seconds
    islands.run(0.5, power=1)
    islands.world.sim.repose(plane.entity, (300, 3400), height=0.1, speed=10)
    islands.run(1)
    assert flight.ditched
    for tries in 1, 2:
        [(label, retry)] = flight.retries()
        retry()
        assert label == "Retry from final approach"
        assert (plane.position, plane.height, plane.controls.throttle, fuel.amount) == then
        assert flight.seconds == pytest.approx(seconds + 6 * tries)
        islands.run(0.3)
        assert (flight.outcome, flight.ditched, plane.crashed) == (None, False, False)
        assert plane.any_engine(air.EngineState.RUNNING)
        assert flight.player.enabled
    flight.restart()
    assert flight.retries() == []


@pytest.mark.soak
def test_a_newcomer_who_hits_the_wires_finishes_from_the_last_stage(islands):
    flight = fly_at(islands, "valley", 5, 30, short=60)
    play(islands, until=lambda: flight.steps[0].passed == 7)
    fly_at(islands, "valley", 7, 42)
    islands.run(1)
    assert islands.plane.crashed
    [(label, retry)] = flight.retries()
    retry()
    assert (label, flight.steps[0].passed) == ("Retry from gate 6", 6)
    play(islands)
    assert flight.won
    assert [split.name for split in flight.outcome.splits] == [f"Gate {n}" for n in range(6, 11)]


def test_a_squadron_joins_only_a_player_who_flies_through_its_ring(islands):
    def followers():
        pilots = esper.get_components(Wingman, air.Autopilot)
        return [
            wingman.squadron for _, (wingman, autopilot) in pilots if autopilot.follow and autopilot.height
        ]

    flight = fly_at(islands, "air-show", 0, 200)
    islands.run(1)
    assert (flight.steps[0].passed, followers()) == (1, [])
    fly_at(islands, "air-show", 1, 160)
    islands.run(0.2)
    assert followers() == [1] * STRENGTH
    flight.restart()
    assert (len(esper.get_component(Wingman)), followers()) == (35, [])


@pytest.mark.soak
@pytest.mark.parametrize(("key", "number"), [("race", 0), ("race", 1), ("valley", 1)])
def test_a_bridge_or_wires_are_drawn_over_the_aircraft_and_a_pylon_is_not(player, key, number):
    app = player.app
    app.fly(next(mission for mission in app.missions if mission.key == key))
    flight, camera = app.flight, app.scene.camera
    gate = flight.steps[0].gates[number]
    flight.steps[0].passed = number
    app.world.sim.repose(flight.aircraft.entity, gate.centre - (0, 110), 1.57, gate.ground + gate.aim, 55)
    player.wait(0.5)

    def pixels_of(draw, *time):
        draw(sheet := pygame.Surface((1280, 720)), camera, flight, *time)
        return int(pygame.surfarray.array3d(sheet).any(axis=2).sum())

    assert (pixels_of(draw_overhead) > 300) == (gate.style != "pylons")
    without_ghost = pixels_of(draw_mission, 0.0)
    assert without_ghost > 300
    flight.ghost = Run([9.0], [[*(flight.aircraft.position - Vec2d(40, 0)), 0, gate.aim, 0]] * 20)
    assert pixels_of(draw_mission, 0.0) > without_ghost + 300
