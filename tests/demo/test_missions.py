import esper
import pytest
from ace import Ace
from ecs_aircraft_demo.game import KEYS
from ecs_aircraft_demo.game.approach import Land
from ecs_aircraft_demo.game.autoplay import Autoplay
from ecs_aircraft_demo.game.landings import BRONZE, GOLD, SILVER, grade
from ecs_aircraft_demo.game.missions import campaign
from ecs_aircraft_demo.game.steps import Transfer

import ecs_aircraft as air


def test_the_command_line_knows_every_mission(islands):
    assert tuple(mission.key for mission in campaign(islands.chart)) == KEYS


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.soak
def test_autoplay_finishes_every_mission_with_no_alarm(islands, key):
    flight = islands.fly(key)
    flight.hand_over(Autoplay(flight))
    reposes = []
    islands.world.sim.on(air.Respawned, reposes.append)
    warnings = islands.run(180)
    assert flight.won, flight.outcome
    assert flight.seconds == flight.flown, "it must miss no gate"
    assert not reposes
    assert not warnings, "flying as the prompts say must raise no alarm"


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.soak
def test_gold_can_be_flown_through_the_controls(islands, key):
    flight = islands.fly(key)
    flight.hand_over(Ace(flight))
    islands.run(180)
    assert flight.outcome.medal == GOLD, flight.outcome
    assert flight.seconds == flight.flown > 40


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


def test_a_mission_closes_the_airspace_and_free_flight_does_not(islands):
    traffic = islands.world.traffic
    traffic.launch()
    for key, count in ("race", 0), ("trainer", 3):
        flight = islands.fly(key)
        assert len(traffic.entities) == count
        flight.close()
        assert len(traffic.entities) == 3
    islands.flight = None
    traffic.clear()


def test_the_clock_waits_for_the_engine(islands):
    flight = islands.fly("circuit")
    islands.run(0.2)
    assert flight.seconds == 0
    flight.switch_engines()
    islands.run(0.2)
    assert flight.seconds == pytest.approx(0.2, abs=0.04)


def test_the_tank_runs_dry_and_a_dry_engine_will_not_start(islands):
    flight = islands.put("delivery", islands.chart.runways[0].at(30))
    esper.component_for_entity(islands.plane.entity, air.Fuel).amount = 0.001
    islands.run(1, until=lambda: not flight.aircraft.has_fuel)
    flight.switch_engines()
    assert islands.plane.engines[0].state is air.EngineState.STOPPING
    islands.run(10, brake=1)
    assert flight.outcome.title == "Out of fuel"


def test_the_engine_key_neither_revives_a_failed_engine_nor_stops_the_good_one(islands):
    flight = islands.fly("engine-out")
    flight.seconds = 4
    islands.run(0.1)
    assert flight.notice.words == "Left engine failed!"
    flight.switch_engines()
    islands.run(0.3)
    assert [engine.state.name for engine in islands.plane.engines] == ["STOPPING", "RUNNING"]
    flight.restart()
    assert [engine.state.name for engine in islands.plane.engines] == ["RUNNING", "RUNNING"]


@pytest.mark.soak
def test_a_dead_engine_drop_onto_the_hospital_roof_is_a_crash(islands):
    flight = islands.put("rescue", islands.named("Hospital").centre, height=74)
    flight.step = len(flight.steps) - 2
    islands.plane.rotor.rotor_rpm = islands.plane.rotor.airframe.rotor_rpm
    flight.switch_engines()
    islands.run(20)
    assert flight.outcome.title == "Came down too hard"
    assert islands.plane.crashed


@pytest.mark.parametrize(("sink", "is_wrecked"), [(3.5, False), (6, True)])
def test_a_drop_that_the_gear_cannot_take_wrecks_the_aircraft(islands, sink, is_wrecked):
    flight = islands.put("helicopter", islands.named("Hospital").centre, height=24.2)
    islands.plane.altitude.climb_rate = -sink
    islands.run(0.3)
    assert islands.plane.crashed == bool(flight.outcome) == is_wrecked


@pytest.mark.parametrize(
    ("seconds", "sink", "medal"),
    [(100, 1.6, GOLD), (100, 1.7, SILVER), (130, 0.2, SILVER), (100, 3, BRONZE), (300, 0.2, BRONZE)],
)
def test_the_medal_is_the_worse_of_the_time_and_the_landing(islands, seconds, sink, medal):
    flight = islands.put("circuit", islands.chart.runways[0].at(300))
    skip_to(islands, Land)
    flight.seconds, flight.contacts.sink = seconds, sink
    islands.run(1, brake=1)
    assert flight.outcome.medal == medal


def test_landings_are_graded_by_sink_rate():
    assert [grade(sink).name for sink in (0.8, 0.81, 1.61, 2.71)] == ["Perfect", "Smooth", "Firm", "Hard"]
