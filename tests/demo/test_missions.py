import esper
import pytest
from ecs_aircraft_demo.game import KEYS
from ecs_aircraft_demo.game.approach import Land
from ecs_aircraft_demo.game.autoplay import Autoplay
from ecs_aircraft_demo.game.gates import course
from ecs_aircraft_demo.game.landings import BRONZE, GOLD, SILVER, grade
from ecs_aircraft_demo.game.missions import campaign
from ecs_aircraft_demo.game.steps import Transfer
from pymunk import Vec2d

import ecs_aircraft as air


def test_the_command_line_knows_every_mission(islands):
    assert tuple(mission.key for mission in campaign(islands.chart)) == KEYS


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.soak
def test_mission_can_be_flown_through_controls_in_gold_time(islands, key):
    flight = islands.fly(key)
    flight.pilot = Autoplay(flight)
    reposes = []
    islands.world.sim.on(air.Respawned, reposes.append)
    warnings = islands.run(180)
    assert flight.won, flight.outcome
    assert 55 < flight.outcome.seconds <= flight.mission.par[GOLD]
    assert not reposes
    assert not warnings, "flying as the prompts say must raise no alarm"


def skip_to(islands, kind):
    flight = islands.flight
    flight.step = next(i for i, step in enumerate(flight.steps) if isinstance(step, kind))
    return flight.steps[flight.step]


@pytest.mark.soak
def test_nobody_is_loaded_until_the_engine_is_shut_down(islands):
    flight = islands.put("rescue", islands.named("Skerry Pad").centre)
    loading = skip_to(islands, Transfer)
    islands.run(6)
    assert loading.progress == 0
    assert "shut down" in flight.guide.prompt
    flight.switch_engines()
    islands.run(5)
    assert loading.progress >= 1


@pytest.mark.parametrize(("aside", "height", "penalty"), [(0, 20, 0), (0, 40, 6), (90, 20, 6)])
def test_a_gate_that_is_missed_or_overflown_costs_time(islands, aside, height, penalty):
    gate = course(islands.chart, "Race")[0]
    way = (gate.ends[0] - gate.ends[1]).perpendicular().angle
    flight = islands.put("race", gate.centre + Vec2d(-70, aside).rotated(way), way, height, speed=55)
    islands.run(3)
    assert flight.steps[0].passed == 1
    assert flight.seconds == pytest.approx(3.1 + penalty, abs=0.1)


def test_the_clock_waits_for_the_engine(islands):
    flight = islands.fly("circuit")
    islands.run(1)
    assert flight.seconds == 0
    flight.switch_engines()
    islands.run(1)
    assert flight.seconds == pytest.approx(1, abs=0.05)


def test_the_tank_runs_dry_and_a_dry_engine_will_not_start(islands):
    flight = islands.put("delivery", islands.chart.runways[0].at(30))
    esper.component_for_entity(islands.plane.entity, air.Fuel).amount = 0.001
    islands.run(1, until=lambda: not flight.has_fuel)
    flight.switch_engines()
    assert islands.plane.engines[0].state is air.EngineState.STOPPING
    islands.run(10, brake=1)
    assert flight.outcome.title == "Out of fuel"


@pytest.mark.soak
def test_a_failed_engine_stays_dead_until_a_restart(islands):
    flight = islands.fly("engine-out")
    islands.run(10)
    flight.switch_engines()
    flight.switch_engines()
    islands.run(3)
    assert [engine.state.name for engine in islands.plane.engines] == ["OFF", "RUNNING"]
    flight.restart()
    assert [engine.state.name for engine in islands.plane.engines] == ["RUNNING", "RUNNING"]


@pytest.mark.parametrize(("along", "across", "angle"), [(770, 0, 0), (-200, -300, 1.6)])
@pytest.mark.soak
def test_a_botched_approach_is_guided_round_to_land(islands, along, across, angle):
    flight = islands.put("circuit", islands.chart.runways[0].at(along, across), angle, height=30, speed=40)
    skip_to(islands, Land)
    flight.pilot = Autoplay(flight)
    islands.run(150)
    assert flight.won


@pytest.mark.parametrize(
    ("seconds", "sink", "medal"),
    [(100, 1.6, GOLD), (100, 1.7, SILVER), (180, 0.2, SILVER), (100, 3, BRONZE), (300, 0.2, BRONZE)],
)
def test_the_medal_is_the_worse_of_the_time_and_the_landing(islands, seconds, sink, medal):
    flight = islands.put("circuit", islands.chart.runways[0].at(300))
    skip_to(islands, Land)
    flight.seconds, flight.sink = seconds, sink
    islands.run(1, brake=1)
    assert flight.outcome.medal == medal


def test_landings_are_graded_by_sink_rate():
    assert [grade(sink).name for sink in (0.8, 0.81, 1.61, 2.71)] == ["Perfect", "Smooth", "Firm", "Hard"]
