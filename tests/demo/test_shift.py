"""The shift's rules, with nothing drawn."""

import esper
import pytest
from ecs_aircraft_demo.game.world import TICK_RATE
from ecs_aircraft_demo.shift import calls, forecast
from ecs_aircraft_demo.shift.autoplay import ShiftAutoplay
from ecs_aircraft_demo.shift.desk import Desk
from ecs_aircraft_demo.shift.dispatch import Situation, nearest, planned
from ecs_aircraft_demo.shift.duty import LIVES, Call, Duty, Person, Site
from ecs_aircraft_demo.shift.helicopter import MAX_LOAD, SEATS, TANK, climb_rate
from ecs_aircraft_demo.shift.logbook import Logbook
from newcomer import play
from pymunk import Vec2d

import ecs_aircraft as air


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
    early, late = ([forecast.conditions(seed, start + t) for t in range(0, 600, 20)] for start in (0, 2700))
    assert max(abs(now.wind) for now in early) < min(abs(now.wind) for now in late)
    assert max(now.rain for now in early) < 0.3 < 0.9 < max(now.rain for now in late)
    assert [forecast.conditions(seed, 60 * minute).darkness for minute in (0, 13, 24)] == [0, 1, 0]
    assert calls.interval(3600) < calls.interval(0) / 2


@pytest.mark.soak
def test_the_winch_lifts_someone_from_the_ferry_under_way_and_the_rope_bears_them(shift, islands):
    ferry = first(shift, "ferry")
    call_from(shift, ferry)
    be_at(shift, ferry, above=10)
    islands.run(20, lambda: shift.duty.on_hook, brake=1)
    islands.run(0.8, brake=1)
    assert esper.component_for_entity(shift.duty.hook, air.Tether).tension > 600
    islands.run(10, lambda: shift.duty.aboard, brake=1)
    assert abs(ferry.velocity) > 4
    assert (shift.duty.aboard, shift.duty.calls, shift.duty.hook) == ([Person(90, 100)], [], 0)
    assert esper.component_for_entity(shift.plane.entity, air.Payload).mass == 90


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
    shift.next_stop()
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
    assert len(said) < 1.2 * shift.duty.seconds  # It does not flicker.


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
