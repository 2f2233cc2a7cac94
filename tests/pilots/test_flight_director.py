"""A trip as advice to a player, and approaches that keep inside a map."""

import math

import esper
import pymunk
import pytest
from airfield_scenes import Log, run_until, send
from quiet_world import quiet_world

import ecs_aircraft as air
from ecs_aircraft import Phase, presets


@pytest.fixture
def sim():
    with quiet_world(tick_rate=10) as world:
        yield world.sim


@pytest.fixture
def runway(sim):
    return esper.create_entity(air.Runway((0, 0), (1600, 0)))


def direct(sim, runway, position, angle=0.0, height=30.0, preset=presets.TRAINER, speed=1.4):
    speed *= preset.airframe.stall_speed
    entity = sim.spawn(preset, position, angle, height=height, speed=speed, running=True)
    return entity, send(entity, runway, enabled=False, flight_director=True)


def obey(sim, entity, pilot):
    """One moment of a pilot who has only the advice, and leaves the flaps alone."""
    controls, wing = (esper.component_for_entity(entity, kind) for kind in (air.Controls, air.FixedWing))
    if pilot.trip and (advice := pilot.trip.advice):
        climb = esper.component_for_entity(entity, air.Altitude).climb_rate
        turn = math.remainder(advice.course - sim.body_of(entity).velocity.angle, math.tau)
        most = min(max(2 * (wing.airspeed / wing.stall_speed - 1.1), 0.2), 1)
        controls.roll = min(max(3 * turn, -most), most)
        controls.pitch = min(max(0.1 * advice.climb_rate + 0.5 * (advice.climb_rate - climb), -1), 1)
        controls.throttle = min(max(0.4 + (advice.speed - wing.airspeed) / 3, 0), 1)
        if not wing.airframe.engines:  # the stick keeps the speed, and the air brakes the sink
            controls.pitch = min(max((wing.airspeed - advice.speed) / 10, -1), 1)
            controls.flaps = min(max(controls.flaps + (climb - advice.climb_rate) / 20, 0), 1)
    sim.advance(0.1)


def test_advice_leads_back_to_the_centre_line_and_the_slope_and_moves_nothing(sim, runway):
    entity, pilot = direct(sim, runway, (-700, 40), height=60, preset=presets.TWIN)
    controls, engine = esper.component_for_entity(entity, air.Controls), sim.engines(entity)[0]
    controls.throttle, controls.yaw, engine.state = 0.3, 0.2, air.EngineState.OFF
    sim.advance(0.6)
    assert pilot.phase is Phase.FINAL
    assert -0.5 < pilot.trip.advice.course < -0.1
    assert pilot.trip.advice.climb_rate < -2
    assert pilot.trip.advice.speed > 1.3 * presets.TWIN.airframe.stall_speed
    assert (controls.throttle, controls.pitch, controls.roll, controls.yaw, controls.flaps) == (
        0.3,
        0,
        0,
        0.2,
        0,
    )
    assert engine.state is air.EngineState.OFF


def test_there_is_no_advice_on_the_ground_or_for_a_helicopter(sim, runway):
    parked = sim.spawn(presets.TRAINER, (100, 0))
    hovering = sim.spawn(presets.HELICOPTER, (-500, 0), height=50, running=True)
    pilots = [send(entity, runway, enabled=False, flight_director=True) for entity in (parked, hovering)]
    sim.advance(0.6)
    assert [(pilot.phase, pilot.trip) for pilot in pilots] == [(None, None)] * 2
    assert sim.engines(parked)[0].state is air.EngineState.OFF


def test_a_player_who_leaves_the_plan_gets_a_new_one(sim, runway):
    _, pilot = direct(sim, runway, (-300, -500), math.pi, height=60, speed=1.7)
    sim.advance(0.6)
    first = pilot.trip.path
    sim.advance(12)  # straight on, past the turn
    assert pilot.phase is Phase.APPROACH
    assert pilot.trip.path[0].real < first[0].real - 150


@pytest.mark.soak
@pytest.mark.parametrize("preset", ["TRAINER", "TWIN", "JET"])
@pytest.mark.parametrize(("position", "angle", "height"), [((900, 0), 0, 120), ((-300, 700), 2, 15)])
def test_flying_only_the_advice_lands_it(sim, runway, preset, position, angle, height):
    esper.create_entity(air.Wind((-4, 3)))
    log = Log(sim)
    entity, pilot = direct(sim, runway, position, angle, height, getattr(presets, preset), speed=1.6)
    while not log[air.Landed] and sim.time < 300:
        obey(sim, entity, pilot)
    (landed,) = log[air.Landed]
    assert landed.runway == runway
    assert landed.sink_rate < 2.5
    assert abs(landed.offset) < 8


@pytest.mark.soak
def test_a_glider_is_told_how_fast_to_sink(sim, runway):
    log = Log(sim)
    entity, pilot = direct(sim, runway, (300, 600), 3, 250, presets.GLIDER)
    while not log[air.Landed] and sim.time < 300:
        obey(sim, entity, pilot)
    assert [landed.runway for landed in log[air.Landed]] == [runway]


@pytest.mark.soak
@pytest.mark.parametrize("has_edge", [False, True])
def test_an_autopilot_keeps_its_approach_inside_the_map(sim, runway, has_edge):
    esper.create_entity(air.Wind((-4, 0)))
    if has_edge:
        esper.create_entity(air.out_of_bounds(sim.space, pymunk.BB(-1100, -2000, 3000, 2000)))
    entity = sim.spawn(presets.TRAINER, (1000, 800), math.pi, height=120, speed=40, running=True)
    pilot, xs = send(entity, runway), []
    run_until(sim, lambda: xs.append(sim.body_of(entity).position.x) or pilot.phase is Phase.PARKED, 300)
    assert pilot.phase is Phase.PARKED
    assert (min(xs) > -1100) == has_edge
