"""The shift's rules, with nothing drawn."""

from dataclasses import replace
from itertools import groupby

import esper
import pygame
import pytest
from ecs_aircraft_demo.game.boats import Boat
from ecs_aircraft_demo.game.world import TICK_RATE
from ecs_aircraft_demo.shift import calls, forecast
from ecs_aircraft_demo.shift.autoplay import ShiftAutoplay
from ecs_aircraft_demo.shift.crew import CLEAN_PICK_UP
from ecs_aircraft_demo.shift.desk import Desk
from ecs_aircraft_demo.shift.dispatch import Situation, nearest, planned
from ecs_aircraft_demo.shift.duty import DYING_DOWN, LIVES, Call, Duty, Person, Site
from ecs_aircraft_demo.shift.helicopter import MAX_LOAD, SEATS, TANK, climb_rate
from ecs_aircraft_demo.shift.logbook import Logbook
from ecs_aircraft_demo.shift.rules import SPARE_SECONDS
from ecs_aircraft_demo.ui import shift_panel
from ecs_aircraft_demo.view.emergencies import FLAME_COLORS, draw_emergencies
from newcomer import ignore_the_cues, play
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft import kit


@pytest.fixture
def shift(islands):
    desk = Desk(islands.world, Logbook(None))
    shift = desk.start(1)
    islands.flight, islands.plane = shift.flight, shift.plane
    islands.run(0)
    yield shift
    desk.close(shift)
    islands.flight = None


def be_at(shift, site, above, short=0.0):
    """With the rotor turning."""
    plane = shift.plane
    shift.flight.world.sim.repose(plane.entity, site.position - (short, 0), 0, site.height + above)
    plane.engines[0].state, plane.engines[0].rpm = air.EngineState.RUNNING, plane.engines[0].max_rpm
    plane.rotor.rotor_rpm = plane.rotor.airframe.rotor_rpm


def call_from(shift, site, masses=(90,), seconds=300):
    """It is the only call."""
    duty, call = shift.duty, Call(site, [Person(mass, 100) for mass in masses], seconds, seconds)
    duty.calls, duty.goal, duty.calls_made, duty.until_next_call = [call], site, 1, 1000
    return call


def first(shift, kind):
    return next(site for site in shift.sites.for_calls if site.kind == kind)


def test_a_seed_gives_its_own_calls_and_the_first_four_teach_each_kind(shift):
    def made(seed):
        each = [calls.new_call(Duty(seed, calls_made=number), shift.sites) for number in range(12)]
        return [(call.site.kind, call.site, call.people) for call in each]

    assert made(5) == made(5) != made(6)
    assert [kind for kind, *_ in made(5)[:4]] == ["roof", "boat", "cliff", "ferry"]


@pytest.mark.parametrize("seed", range(3))
def test_the_weather_worsens_night_falls_and_the_pace_rises(seed):
    early, late = ([forecast.conditions(seed, start + t) for t in range(0, 600, 20)] for start in (0, 1200))
    assert max(abs(now.wind) for now in early[:8]) < min(abs(now.wind) for now in late)
    assert max(now.rain for now in early[:8]) < 0.3 < 0.9 < max(now.rain for now in late)
    assert [forecast.conditions(seed, 60 * minute).darkness for minute in (0, 13, 24)] == [0, 1, 0]
    assert calls.interval(3600) < calls.interval(0) * 0.75


@pytest.mark.soak
def test_the_assist_lifts_someone_from_the_ferry_under_way_and_the_rope_bears_them(shift, islands):
    ferry = first(shift, "ferry")
    call_from(shift, ferry)
    shift.winch.is_assisted = True
    be_at(shift, ferry, above=10)
    islands.run(20, lambda: shift.duty.on_hook, brake=1)
    islands.run(0.8, brake=1)
    assert esper.component_for_entity(shift.duty.hook, air.Tether).tension > 600
    islands.run(10, lambda: shift.duty.aboard, brake=1)
    assert (abs(ferry.velocity) > 1.9, shift.duty.points) == (True, 0)
    assert (shift.duty.aboard, shift.duty.calls, shift.duty.hook) == ([Person(90, 100)], [], 0)
    assert esper.component_for_entity(shift.plane.entity, air.Payload).mass == 90


def blow(monkeypatch, speed, gust=0.0):
    weather = forecast.Conditions(Vec2d(0, speed), gust, rain=0, darkness=0)
    monkeypatch.setattr(forecast, "conditions", lambda *_: weather)


@pytest.mark.soak
@pytest.mark.parametrize(("wind", "is_lifted"), [(0, True), (12, False)])
def test_the_winch_key_alone_is_enough_only_in_a_calm(shift, islands, monkeypatch, wind, is_lifted):
    blow(monkeypatch, wind)
    site = call_from(shift, first(shift, "roof")).site
    be_at(shift, site, above=14)
    islands.run(7, lambda: shift.duty.on_hook, brake=1)
    assert (bool(shift.duty.on_hook), shift.duty.points) == (is_lifted, CLEAN_PICK_UP * is_lifted)
    hook = islands.world.sim.body_of(shift.duty.hook).position
    assert (hook.y > shift.plane.position.y + 2 > site.position.y + 5) != is_lifted


@pytest.mark.soak
def test_a_hook_that_slips_is_no_clean_pick_up(shift, islands, monkeypatch):
    blow(monkeypatch, 0)
    be_at(shift, call_from(shift, first(shift, "roof")).site, above=8)
    islands.run(5, lambda: shift.duty.strapped_in > 0.4, brake=1)
    islands.run(0.3)
    islands.run(5, lambda: shift.duty.on_hook, brake=1)
    assert (shift.duty.on_hook, shift.duty.points) == (Person(90, 100), 0)


@pytest.mark.soak
@pytest.mark.parametrize("kind", ["cliff", "boat"])
def test_a_newcomer_can_winch_in_a_gale(shift, islands, monkeypatch, kind):
    blow(monkeypatch, 14, gust=3)
    be_at(shift, call_from(shift, first(shift, kind)).site, above=16)
    play(islands, 60, until=lambda: shift.duty.on_hook, delay=0.5)
    assert shift.duty.on_hook


@pytest.mark.soak
def test_a_boat_sinks_as_its_time_runs_out_and_is_afloat_again_out_of_sight(shift, islands):
    call = call_from(shift, first(shift, "boat"), seconds=2)
    boat = esper.component_for_entity(call.site.boat, Boat)
    be_at(shift, call.site, above=60, short=100)
    sunk = []
    for _ in range(4):
        islands.run(0.7)
        sunk.append(boat.sunk)
    assert 0 < sunk[0] < sunk[1] < sunk[2] < sunk[3]
    be_at(shift, call.site, above=200, short=900)
    islands.run(0.1)
    assert boat.sunk == 0


def test_a_fire_burns_on_after_the_last_person_is_lifted_and_then_dies_down(shift, islands):
    call = call_from(shift, first(shift, "roof"))
    be_at(shift, call.site, above=0)
    camera, screen = (
        kit.Camera(islands.world.sim, target=shift.plane.entity),
        pygame.Surface((1280, 720), 0, 32),
    )

    def flames():
        screen.fill("black")
        camera.update(1)
        draw_emergencies(screen, camera, shift)
        return (pygame.surfarray.array2d(screen) == screen.map_rgb(FLAME_COLORS[0])).sum()

    shift.duty.walked, shift.flight.seconds = 0.9, 1
    islands.run(1, lambda: shift.duty.aboard)
    assert not shift.duty.calls
    burning = flames()
    call.closed_for = 0.8 * DYING_DOWN
    assert 0 < flames() < burning / 2
    call.closed_for = DYING_DOWN
    islands.run(0.1)
    assert (flames(), shift.duty.closed) == (0, [])


def test_the_tide_closes_in_on_a_ledge_as_its_time_runs_out(shift, islands):
    call = call_from(shift, first(shift, "cliff"))
    be_at(shift, call.site, above=20)
    camera = kit.Camera(islands.world.sim, target=shift.plane.entity)
    camera.update(1)
    flooded = []
    for call.seconds_left in 280, 150, 10:
        screen = pygame.Surface((1280, 720), 0, 32)
        draw_emergencies(screen, camera, shift)
        flooded.append(pygame.surfarray.array3d(screen).any(axis=2).sum())
    assert 0 < flooded[0] < flooded[1] < flooded[2]


def test_the_panel_is_see_through_while_a_call_is_under_it(shift, islands):
    call = call_from(shift, first(shift, "roof"))
    be_at(shift, call.site, above=20)
    islands.run(0.1)
    camera, shades = kit.Camera(islands.world.sim, target=shift.plane.entity), []
    camera.update(1)
    for pixel in (640, 360), (150, 100):
        call.site = replace(call.site, offset=camera.to_world(pixel), height=0)
        screen = pygame.Surface((1280, 720), 0, 32)
        screen.fill("white")
        shift_panel.draw_shift_panel(kit.Canvas(screen, unit=1), camera, shift)
        shades.append(screen.get_at((shift_panel.LEFT + 3, shift_panel.TOP + 60)).r)
    assert shades[0] < 60
    assert shades[1] > 150


@pytest.mark.soak
def test_there_are_three_calls_to_choose_from_within_the_first_minute(shift, islands):
    shift.flight.switch_engines()
    islands.run(60, lambda: len(shift.duty.calls) == 3)
    assert len(shift.duty.calls) == 3


def test_no_two_places_share_a_name(shift):
    assert len({site.name for site in shift.sites.for_calls}) == len(shift.sites.for_calls)


@pytest.mark.soak
@pytest.mark.parametrize("accident", ["crash", "sea", "dry tank"])
def test_an_accident_costs_a_lifebuoy_and_the_passengers_but_not_the_shift(shift, islands, accident):
    duty, sim = shift.duty, islands.world.sim
    duty.points, duty.aboard = 300, [Person(90, 100)]
    be_at(shift, first(shift, "roof"), above=0)
    if accident == "crash":
        sim.crash(shift.plane.entity)
    elif accident == "sea":
        sim.repose(shift.plane.entity, (500, 150), height=0)
    else:
        shift.fuel.amount = 0
    islands.run(SPARE_SECONDS + 0.5)
    assert (shift.flight.outcome, duty.lives, duty.points, duty.aboard) == (None, LIVES - 1, 300, [])
    assert abs(shift.plane.position - shift.sites.pumps[0].position) < 1
    play(islands, 20, until=lambda: shift.plane.clearance > 3)
    assert shift.plane.clearance > 3


def test_a_crash_with_the_last_lifebuoy_ends_the_shift(shift, islands):
    shift.duty.lives = 1
    islands.world.sim.crash(shift.plane.entity)
    islands.run(0.2)
    assert "last lifebuoy" in shift.flight.outcome.detail


def test_with_the_engine_stopped_in_the_air_the_warning_says_to_start_it(shift, islands):
    be_at(shift, shift.sites.hospital, above=10)
    shift.flight.switch_engines()
    shift.plane.altitude.climb_rate = -6
    assert islands.run(0.3) == {"ENGINE STOPPED"}


@pytest.mark.soak
@pytest.mark.parametrize("rising", [1.0, 3.0])
def test_a_pilot_who_ignores_the_cues_is_warned_of_the_hospital_in_time(shift, islands, rising):
    be_at(shift, shift.sites.pumps[0], above=0)
    shift.plane.body.angle = shift.flight.mission.start.angle
    islands.run(rising, power=1)
    assert ignore_the_cues(islands, "[forward]", 20) == {"OBSTACLE AHEAD"}
    assert shift.duty.lives == LIVES


@pytest.mark.soak
def test_lifting_off_is_asked_for_once(shift, islands):
    said = play(islands, 30, until=lambda: shift.plane.clearance > 5, delay=0.5)
    headlines = [headline for headline, _ in groupby(lines[0] for lines in said if lines)]
    assert len(headlines) == len(set(headlines)) == 4


@pytest.mark.soak
@pytest.mark.parametrize("obeys", [True, False])
def test_landing_as_the_cues_say_is_soft_and_scores_but_holding_the_key_does_not(shift, islands, obeys):
    shift.duty.aboard, shift.duty.goal = [Person(90, 100)], shift.sites.hospital
    be_at(shift, shift.sites.hospital, above=10)
    if obeys:
        play(islands, 30, until=lambda: shift.duty.rescued, delay=0.5)
    else:
        islands.run(30, lambda: shift.duty.rescued, power=-1)
    assert (shift.duty.rescued, shift.duty.points > 100) == (1, obeys)


@pytest.mark.parametrize(("fuel", "aboard", "words"), [(TANK, 2, "Too heavy"), (200, SEATS, "No seat")])
def test_nobody_is_lifted_without_a_seat_and_the_lift(shift, islands, fuel, aboard, words):
    call = call_from(shift, first(shift, "cliff"))
    shift.fuel.amount, shift.duty.aboard = fuel, [Person(90, 100)] * aboard
    be_at(shift, call.site, above=5)
    islands.run(0.3, brake=1)
    assert words in shift.flight.guide.prompt
    assert (len(call.people), shift.duty.hook) == (1, 0)


@pytest.mark.soak
def test_a_full_load_takes_most_of_the_climb(shift, islands):
    climbs = []
    for load in 200, MAX_LOAD:
        shift.fuel.amount = load
        be_at(shift, shift.sites.hospital, above=100)
        islands.run(6, power=1)
        climbs.append(shift.plane.altitude.climb_rate)
        assert climbs[-1] == pytest.approx(climb_rate(load), rel=0.25)
    assert climbs[0] > 2.5 * climbs[1]


def test_a_delivery_scores_and_every_tenth_wins_back_a_lifebuoy(shift, islands):
    duty = shift.duty
    duty.aboard, duty.rescued, duty.lives = [Person(90, 250)], 9, 2
    be_at(shift, shift.sites.hospital, above=0)
    islands.run(2)
    assert (duty.points, duty.rescued, duty.lives, duty.aboard) == (250, 10, 3, [])


def test_the_pump_runs_while_the_key_is_held_and_stops_at_the_weight_limit(shift, islands):
    shift.fuel.amount, shift.duty.aboard = 300, [Person(100, 100)] * 4
    islands.run(0.3)
    assert shift.fuel.amount == 300
    islands.run(1.2, brake=1)
    assert shift.fuel.amount == pytest.approx(MAX_LOAD - 400)


def test_low_fuel_turns_the_arrow_to_a_pump_and_the_player_may_turn_it_back(shift, islands):
    call = call_from(shift, first(shift, "cliff"))
    shift.fuel.amount = 60
    be_at(shift, shift.sites.hospital, above=30)
    islands.run(0.3)
    assert shift.duty.goal.kind == "fuel"
    shift.arrow.next_stop()
    islands.run(0.3)
    assert shift.duty.goal == call.site
    assert "Fuel is low" in shift.flight.guide.prompt


def test_a_call_that_is_not_answered_costs_a_lifebuoy_and_the_last_ends_the_shift(shift, islands):
    be_at(shift, shift.sites.hospital, above=30)
    for left in reversed(range(LIVES)):
        assert not shift.flight.outcome
        call_from(shift, first(shift, "cliff"), seconds=0.05)
        islands.run(0.1)
        assert shift.duty.lives == left
    assert shift.flight.outcome.title == "Relieved of duty"


def test_a_plan_saves_the_call_that_nearest_first_loses(shift):
    home = shift.sites.hospital.position
    near, far = (Site("", "cliff", home + Vec2d(x, 0), 20) for x in (-500, 1200))
    both = Call(near, [Person(90, 100)] * 2, 400, 400), Call(far, [Person(90, 250)], 70, 70)
    now = Situation(shift.sites, home, 350, (), both)
    assert (nearest(now), planned(now)) == (near, far)
    assert now.after(far).after(near)
    assert not now.after(near).after(far)


@pytest.mark.soak
def test_a_newcomer_who_does_what_the_screen_says_rescues_people_and_refuels(shift, islands):
    shift.fuel.amount = 130
    said = play(islands, 200, until=lambda: shift.duty.rescued >= 1 and shift.fuel.amount > 300)
    assert (shift.flight.outcome, shift.duty.lives) == (None, LIVES)
    assert shift.duty.rescued >= 1
    assert shift.fuel.amount > 300
    assert len(said) < 1.3 * shift.duty.seconds  # It does not flicker.


@pytest.mark.soak
def test_a_newcomer_lands_a_full_load_with_a_gale_behind(shift, islands, monkeypatch):
    gale = forecast.Conditions(Vec2d.from_polar(14, -1.85), gust=3, rain=1, darkness=0)
    monkeypatch.setattr(forecast, "conditions", lambda *_: gale)
    be_at(shift, shift.sites.pumps[0], above=0)
    shift.duty.aboard, shift.duty.goal = [Person(110, 100)] * 3, shift.sites.hospital
    shift.fuel.amount = MAX_LOAD - 330
    play(islands, 45, until=lambda: shift.duty.rescued)
    assert (shift.flight.outcome, shift.duty.rescued) == (None, 1)


@pytest.mark.soak
def test_autoplay_fetches_the_first_call(shift):
    shift.flight.hand_over(ShiftAutoplay(shift))
    for _ in range(45 * TICK_RATE):
        esper.process(1 / TICK_RATE)
        if shift.duty.aboard:
            break
    assert shift.duty.aboard
