"""Systems that run in only some ticks."""

import esper
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft import presets


class Recording(air.System):
    def __init__(self, sim, run_every):
        super().__init__(sim)
        self.run_every, self.calls = run_every, []
        sim.add_system(self)

    def process(self, dt):
        self.calls.append((self.sim.time, dt))


@pytest.fixture(autouse=True)
def empty_world():
    yield
    esper.clear_database()


@pytest.mark.parametrize(
    ("tick_rate", "run_every", "period"),
    [(60, 0.5, 0.5), (30, 0.1, 0.1), (24, 0.2, 5 / 24), (10, 0.01, 0.1), (10, 0, 0.1)],
)
def test_it_runs_once_in_a_whole_number_of_ticks_and_is_given_that_time(tick_rate, run_every, period):
    with air.install(audio=air.Silent(), tick_rate=tick_rate) as sim:
        system = Recording(sim, run_every)
        sim.advance(5)
    count = round(5 / period)
    assert [time for time, _ in system.calls] == pytest.approx([period * (k + 1) for k in range(count)])
    assert [dt for _, dt in system.calls] == pytest.approx([period] * count)


def test_no_time_is_lost_when_the_game_takes_uneven_steps():
    space = pymunk.Space()
    with air.install(space, audio=air.Silent()) as sim:
        system = Recording(sim, 0.1)
        for step in [0.016, 0.033, 0.007, 0.24, 0.09] * 20:
            space.step(step)
            esper.process(step)
        assert sum(dt for _, dt in system.calls) == pytest.approx(sim.time, abs=0.1)
        assert len(system.calls) < 70


def test_it_runs_in_the_same_ticks_after_a_restore():
    with air.install(audio=air.Silent()) as sim:
        system = Recording(sim, 0.5)
        sim.advance(0.4)
        snapshot = sim.snapshot()
        sim.advance(1.3)
        first, system.calls = system.calls, []
        sim.restore(snapshot)
        sim.advance(1.3)
    assert len(first) == 3
    assert system.calls == first


@pytest.mark.parametrize("bad", [-1, "often", float("nan")])
def test_a_bad_period_is_named_and_costs_no_other_system_its_tick(bad):
    with air.install(audio=air.Silent()) as sim:
        Recording(sim, bad)
        later = Recording(sim, 0)
        with pytest.raises((TypeError, ValueError), match=r"Recording\.run_every must be"):
            sim.advance(0.1)
    assert len(later.calls) == 1


@pytest.mark.parametrize("preset", [presets.TRAINER, presets.JET, presets.HELICOPTER], ids=lambda p: p.name)
def test_pilots_that_act_five_times_a_second_fly_nearly_the_same_route(preset):
    ends = []
    for run_every in 0, 0.2:
        with air.install(audio=air.Silent(), tick_rate=30) as sim:
            sim.get_system(air.AutopilotSystem).run_every = run_every
            speed = 1.8 * getattr(preset.airframe, "stall_speed", 15)
            plane = sim.spawn(preset, (0, 0), height=100, speed=speed, running=True)
            route = [(8 * speed, 0, 100), (40 * speed, 20 * speed, 130)]
            esper.add_component(plane, air.Autopilot(route=route, speed=speed))
            sim.advance(15)
            ends.append(sim.body_of(plane).position)
        esper.clear_database()
    assert ends[0].y > 2 * speed
    assert 0 < abs(ends[0] - ends[1]) < 0.1 * speed
