"""A player who does only what the screen says gets home, and the screen never contradicts itself or the dials."""

import math
from dataclasses import replace
from itertools import groupby

import esper
import pygame
import pytest
from ecs_aircraft_demo.game import KEYS
from ecs_aircraft_demo.game.checkpoints import Checkpoints
from ecs_aircraft_demo.game.coach import Cue
from ecs_aircraft_demo.game.foresight import will_clear
from ecs_aircraft_demo.game.gates import course
from ecs_aircraft_demo.game.landings import BRONZE
from ecs_aircraft_demo.game.steps import Guide
from ecs_aircraft_demo.ui import shift_panel
from ecs_aircraft_demo.ui.hud import advice
from newcomer import begin_landing, play
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit


@pytest.mark.soak
@pytest.mark.parametrize("key", KEYS)
def test_following_the_cues_misses_no_gate_and_earns_bronze_and_no_more(islands, key):
    flight = islands.fly(key)
    play(islands)
    assert flight.outcome.medal == BRONZE, flight.outcome
    assert flight.seconds == flight.flown


@pytest.mark.soak
@pytest.mark.parametrize(
    ("key", "start", "wind", "habits"),
    [
        ("circuit", {"along": 150, "speed": 40}, (0, 0), {}),
        ("circuit", {"along": -400, "height": 35, "speed": 58, "throttle": 1}, (2, 6), {"delay": 0.6}),
        ("delivery", {"along": -350, "height": 48, "speed": 36}, (-7, 0), {"delay": 0.15, "tap": 0.08}),
        ("engine-out", {"along": 560, "speed": 37}, (0, -3), {"delay": 0.5}),
    ],
    ids=["floating at idle", "too fast", "too high", "floating until it must go round on one engine"],
)
def test_a_newcomer_lands_after_a_bad_start(islands, key, start, wind, habits):
    flight = begin_landing(islands, key, **start)
    islands.world.wind.velocity = wind
    play(islands, **habits)
    assert flight.won, flight.outcome


@pytest.mark.parametrize(("behind", "height"), [("Marram Tower", 45), ("Raven Isle", 30)])
def test_the_cues_lead_over_a_roof_and_round_a_hill_that_stand_before_a_ring(islands, behind, height):
    middle = islands.named(behind).centre
    flight = islands.put("circuit", middle + Vec2d(0, 380), -math.pi / 2, height, speed=45)
    ring = replace(course(islands.chart, "Circuit")[0], centre=middle - Vec2d(0, 350), aim=height)
    flight.steps, flight.step = [Checkpoints([ring], 45)], 0
    islands.run(0.1)
    assert flight.guide.height > 80
    assert (flight.guide.target == ring.centre) == (behind == "Marram Tower")


def test_a_float_past_the_last_place_to_land_gets_full_power_and_a_climb_before_any_turn(islands):
    flight = begin_landing(islands, "circuit", along=380, speed=34)
    islands.run(0.3)
    assert flight.guide.prompt == "Let the wheels touch gently"
    islands.plane.altitude.height = 20
    islands.run(0.5)
    told = advice(flight)
    assert flight.notice.words == "Go around: it would land too far along"
    assert told.headline.startswith("Too low to turn")
    assert told.cues == ["", "Climb: hold [forward]", "Full power: hold [more]"]
    assert told.arrow == pytest.approx(islands.plane.body.angle, abs=0.05)


@pytest.mark.parametrize(("fuel", "prompt"), [(2, "Follow the arrow"), (0.3, "Final approach")])
def test_with_too_little_fuel_to_go_round_the_landing_goes_on(islands, fuel, prompt):
    flight = begin_landing(islands, "delivery", along=-100, height=10)
    esper.component_for_entity(islands.plane.entity, air.Fuel).amount = fuel
    islands.run(0.3)
    islands.plane.altitude.height = 70
    islands.run(0.7)
    assert flight.guide.prompt.startswith(prompt)


def test_the_pilot_that_plans_the_landing_leaves_the_controls_and_the_engines_to_the_player(islands):
    begin_landing(islands, "engine-out", along=-300, height=22, speed=38, throttle=0.3)
    islands.run(0.6)
    plane, controls = islands.plane, islands.plane.controls
    assert plane.autopilot.phase is air.Phase.FINAL
    assert (controls.throttle, controls.pitch, controls.roll, controls.flaps) == (0.3, 0, 0, 0)
    assert plane.engines[0].state is air.EngineState.STOPPING


def test_a_player_who_has_raised_the_gear_is_told_to_lower_it(islands):
    flight = begin_landing(islands, "engine-out", along=-600, height=40, speed=38, throttle=0.3)
    islands.plane.controls.gear = 0.0
    islands.run(0.3)
    assert "Lower the gear: tap [landing_gear]" in advice(flight).cues


def test_a_player_who_comes_back_by_a_short_cut_is_talked_down(islands):
    flight = begin_landing(islands, "circuit", along=300, across=-300, height=70, speed=40, throttle=0.6)
    islands.run(0.5)
    assert islands.plane.autopilot.phase is air.Phase.APPROACH
    islands.plane.body.position, islands.plane.altitude.height = flight.steps[-1].runway.at(-500), 34
    islands.run(0.5)
    assert flight.guide.prompt.startswith("Final approach")


def test_a_warning_silences_a_cue_that_would_contradict_it(islands):
    flight = begin_landing(islands, "circuit", along=100, height=16, speed=50)
    islands.plane.altitude.climb_rate = -7
    islands.run(0.15, push=-1)
    flight.guide = type(flight.guide)("", cues=[None, flight.coach.pitch(-50, 1), None])
    assert flight.guide.cues[1].action == "Dive"
    assert advice(flight)[:3] == ("SINK RATE: climb [forward], full power [more]", True, [])


@pytest.mark.parametrize("ring", [1, 4])
@pytest.mark.parametrize(("side", "turned"), [("left", 0.7), ("right", -0.7)])
def test_the_turn_cue_is_towards_the_ring(islands, ring, side, turned):
    centre = course(islands.chart, "Circuit")[ring].centre
    flight = islands.put("circuit", centre - (400, 0), turned, height=70, speed=45)
    flight.step, flight.steps[1].passed = 1, ring
    islands.run(0.1)
    told = advice(flight)
    assert told.cues[0] == f"Turn {side}: hold [{side}]"
    assert "[" not in told.headline


@pytest.mark.soak
def test_in_a_crosswind_the_arrow_shows_where_to_point_the_nose(islands):
    flight = begin_landing(islands, "delivery", along=-500, height=34, throttle=0.4)
    islands.run(2)
    plane = islands.plane
    assert abs(plane.body.angle - plane.body.velocity.angle) > 0.1
    to_turn = (flight.guide.target - plane.position).angle - plane.body.velocity.angle
    assert advice(flight).arrow - plane.body.angle == pytest.approx(to_turn, abs=0.01)


def test_the_cues_name_the_other_key_for_a_player_who_pulls_back_to_climb(islands):
    begin_landing(islands, "circuit", along=620)
    islands.run(0.3)
    assert advice(islands.flight, pull_to_climb=True).cues[1] == "Climb: hold [back]"


class Words(kit.Canvas):
    """A canvas that also keeps what is written on it."""

    def __init__(self):
        super().__init__(pygame.Surface((1280, 720)))
        self.written, self.key_list = [], ()

    def text(self, words, *args, **options):
        self.written.append(words)

    def table(self, rows, bottom_right):
        self.key_list = rows


def dial(widget, flight):
    """Its number and its caption."""
    widget.draw(canvas := Words(), flight.world.sim, flight.aircraft.entity)
    return canvas.written


@pytest.mark.parametrize("wind", [-6, 4])
def test_the_take_off_roll_ends_when_the_dial_shows_the_prompts_number(islands, wind):
    flight = islands.put("circuit", islands.chart.runways[0].at(200), speed=26.5 + wind)
    islands.world.wind.velocity = (wind, 0)
    islands.run(0.07, power=1)
    flight.guide = Guide("")  # The first tick did not yet feel the wind.
    islands.run(0.04, power=1)
    assert flight.guide.prompt == "Roll straight until 28 m/s"
    islands.run(8, lambda: "until" not in flight.guide.prompt, power=1)
    assert dial(kit.SpeedDial(), flight) == ["28", "stalls below 26"]


@pytest.mark.parametrize("key", ["circuit", "delivery"])
def test_an_aeroplane_that_skips_along_the_runway_is_asked_to_lift_off_once(islands, key):
    islands.put(key, islands.chart.runways[0].at(200), speed=23 if key == "circuit" else 19)
    islands.plane.controls.throttle = 1.0
    said = play(islands, 12, until=lambda: islands.plane.height > 3)
    assert [prompt for prompt, _ in groupby(lines[0] for lines in said)] == [
        "Roll straight until 28 m/s",
        "Lift off",
        "Flying! Climb away",
    ]


@pytest.mark.parametrize(("dial_reads", "fault"), [(50, None), (51, "Too high")])
def test_a_gates_height_is_the_one_on_the_dial_where_the_ground_is_high(islands, dial_reads, fault):
    gate = course(islands.chart, "Valley")[5]
    assert gate.ground > 10
    start = gate.centre - Vec2d(0, 12)
    flight = islands.put("valley", start, math.pi / 2, gate.ground + dial_reads + 0.2, speed=100)
    flight.steps[0].passed = 5
    islands.run(0.07)
    assert flight.guide.prompt.endswith("below 50 m")
    islands.run(0.2)
    assert dial(kit.HeightDial(), flight)[0] == str(dial_reads)
    assert (flight.notice and flight.notice.words.partition(":")[0]) == fault


def hud_of(player):
    app = player.app
    app._hud.draw(canvas := Words(), app.flight, False)
    return canvas


@pytest.mark.soak
def test_the_hud_shows_the_advice_and_its_tag_has_the_height_dials_number(player):
    app = player.app
    app.fly(app.missions[1])
    hospital = next(pad for pad in app.world.chart.pads if pad.name == "Hospital")
    app.world.sim.repose(app.flight.aircraft.entity, hospital.centre, height=41.3)
    player.wait(0.1)
    written = hud_of(player).written
    assert {"17", "17 m", "41 above sea", advice(app.flight).headline} <= set(written)


def test_the_key_list_leaves_once_the_keys_have_been_used_in_flight(bare_player, monkeypatch):
    monkeypatch.setattr("ecs_aircraft_demo.ui.hud.LEARNING_SECONDS", 0.3)
    player = bare_player
    player.app.fly(player.app.free_flights[0])
    for _ in range(3):
        player.wait(0.2)
    assert ("[inspect]", "Inspector") in hud_of(player).key_list
    player.press("w", "up", "left")
    assert not hud_of(player).key_list


def test_cues_dim_and_go_as_a_thing_is_learnt_and_come_back_after_an_accident(islands):
    flight = islands.put("circuit", islands.chart.runways[0].at(30))
    strengths = []
    for _ in range(4):
        flight.step = 0
        islands.world.sim.repose(islands.plane.entity, islands.chart.runways[0].at(30), speed=30)
        islands.run(0.04)
        strengths.append((advice(flight).cue_strength, any(advice(flight).cues)))
        islands.world.sim.repose(islands.plane.entity, islands.chart.runways[0].at(30), height=20, speed=35)
        islands.run(0.04)
    assert strengths == [(1, True), (1, True), (0.5, True), (0, False)]
    flight.step = 0
    islands.world.sim.repose(islands.plane.entity, islands.chart.runways[0].at(30))
    islands.world.sim.crash(islands.plane.entity)
    islands.run(0.04)
    flight.restart()
    assert advice(flight).cue_strength == 1


@pytest.mark.parametrize(
    ("short", "aside", "above", "climb", "clears"),
    [
        (150, 0, 0, 0, True),
        (150, 0, 40, 0, False),
        (150, 0, 40, -13, True),
        (150, 90, 0, 0, False),
        (900, 0, 0, 0, None),
    ],
)
def test_a_gate_tells_whether_the_present_path_clears_it(islands, short, aside, above, climb, clears):
    gate = next(gate for gate in course(islands.chart, "Race") if gate.style == "pylons")
    islands.put("race", gate.centre - Vec2d(short, aside), 0, gate.ground + gate.aim + above, speed=50)
    islands.plane.altitude.climb_rate = climb
    assert will_clear(islands.plane, gate) is clears


@pytest.mark.parametrize("size", [pytest.param((1280, 720), marks=pytest.mark.soak), (960, 720)])
def test_no_words_run_under_the_shifts_panel(player, size):
    player.app.start_shift(1)
    player.app.draw()
    flight, spans = player.app.flight, []
    flight.guide = Guide("Too heavy to lift anyone there. " * 3, cues=[Cue("Slide right", "slide_right")] * 4)
    flight.tell("Urgent! Mayday: the trawler Good Intent is sinking, and so on")
    canvas = kit.Canvas(pygame.Surface(size), unit=1)
    canvas.label = lambda words, at, size, *_: spans.append(at[0] - canvas.measure(words, size) / 2)
    player.app._hud.draw(canvas, flight, False)
    assert len(spans) == 6
    assert min(spans) > shift_panel.RIGHT
