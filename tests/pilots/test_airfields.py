"""Trips to a destination. benchmarks/airfields.py flies the same scenes in their hundreds."""

import cmath
import math
import random

import airfield_scenes as scenes
import esper
import numpy as np
import pymunk
import pytest
from airfield_scenes import Log, build_airfield, park, run_until, send
from quiet_world import quiet_world

import ecs_aircraft as air
from ecs_aircraft import Phase, presets
from ecs_aircraft.pilots.airfields.curves import turning_paths, way_at
from ecs_aircraft.testing import AirWorld

soak = pytest.mark.soak


@pytest.fixture
def world():
    with quiet_world(tick_rate=10) as world:
        yield world


@pytest.fixture
def sim(world):
    return world.sim


@pytest.fixture
def log(sim):
    return Log(sim)


def on_final(sim, seconds, preset=presets.TRAINER, y=0):
    """Lined up for a runway that starts at (0, y) and runs along x."""
    speed = 1.3 * preset.airframe.stall_speed
    return sim.spawn(
        preset, (60 - speed * seconds, y), height=0.06 * speed * seconds, speed=speed, running=True
    )


def distance_to_stand(sim, entity, stand):
    return sim.body_of(entity).position.get_distance(esper.component_for_entity(stand, air.Stand).position)


def test_turning_paths_join_any_two_poses():
    rng = random.Random(1)
    for _ in range(50):
        end, way, end_way = (
            cmath.rect(size, rng.uniform(0, math.tau)) for size in (rng.uniform(0, 60), 1, 1)
        )
        for path in turning_paths(0j, way, end, end_way, 10):
            steps = np.diff(path)
            steps = steps[np.abs(steps) > 1e-3]
            assert (path[0], path[-1]) == pytest.approx((0, end), abs=1e-3)
            assert np.abs(np.angle(steps[1:] / steps[:-1])).max(initial=0) < 0.15
            assert abs(way_at(np.append(0, steps[:1]), 0) - way) < 0.15


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: air.Runway((1, 2), (1, 2)), "must differ"),
        (lambda: air.Runway((0, 0), (100, 0), width=0), "Runway.width"),
        (lambda: air.Taxiway([(0, 0)]), "two different points"),
        (lambda: air.Stand((0, math.nan)), "Stand.position"),
        (lambda: air.Autopilot(destination=air.Stand((0, 0))), "Autopilot.destination"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_an_order_that_cannot_be_flown_is_reported_once_and_the_aircraft_stays(sim, log):
    _, stands = build_airfield(stands=6)
    _, (far_short,) = build_airfield(9000j, length=250, stands=1)
    _, (short,) = build_airfield(-9000j, length=250, stands=1)
    esper.create_entity(air.Runway((0, 5000), (1400, 5000)))
    helipad, nothing = esper.create_entity(air.Stand((700, 5200))), esper.create_entity()
    orders = {
        "the runway is too short to land on": (stands[0], far_short),
        "the runway is too short to take off from": (short, stands[5]),
        "no runway is joined to the stand": (stands[1], helipad),
        "the destination has no Stand or Runway": (stands[2], nothing),
        "the stand is taken": (stands[3], stands[0]),
    }
    flights = {reason: park(sim, presets.TRAINER, start) for reason, (start, _) in orders.items()}
    for reason, entity in flights.items():
        send(entity, orders[reason][1])
    sim.advance(9)
    assert {each.reason.partition(":")[0]: each.entity for each in log[air.DestinationRefused]} == flights
    assert len(log[air.DestinationRefused]) == len(flights)
    assert max(distance_to_stand(sim, flights[reason], start) for reason, (start, _) in orders.items()) < 0.1


def test_disabling_the_autopilot_or_a_crash_ends_the_trip(sim):
    runway, _ = build_airfield()
    pilot = send(entity := on_final(sim, 15), runway)
    sim.advance(1)
    assert (pilot.phase, pilot.trip.has_runway) == (Phase.FINAL, True)
    pilot.enabled = False
    sim.advance(0.4)
    assert (pilot.phase, pilot.trip) == (None, None)
    pilot.enabled = True
    sim.advance(1)
    assert pilot.phase is Phase.FINAL
    sim.crash(entity)
    sim.advance(0.4)
    assert (pilot.phase, pilot.trip) == (None, None)


def test_a_destination_outranks_a_route_and_leaves_it_as_it_was(sim):
    runway, _ = build_airfield()
    entity = on_final(sim, 15)
    route = ((*sim.body_of(entity).position, 30.0), (0.0, 900.0, 300.0))
    pilot = send(entity, runway, route=route)
    sim.advance(3)
    assert pilot.route == route
    assert abs(sim.body_of(entity).position.y) < 1


@soak
def test_it_lands_in_a_space_with_other_units():
    with AirWorld(tick_rate=10, units_per_meter=8, audio=air.Silent()) as world:
        sim, log = world.sim, Log(world.sim)
        runway = esper.create_entity(air.Runway((0, 0), (8 * 600, 0)))
        send(sim.spawn(presets.TRAINER, (8 * -340, 8 * 12), height=24, speed=34, running=True), runway)
        assert run_until(sim, lambda: log[air.Arrived], 40)
        assert (log[air.Landed][0].runway, log[air.Landed][0].offset < 3) == (runway, True)


@soak
def test_it_circles_when_its_destination_is_deleted_and_takes_another(sim, log):
    first, second = (esper.create_entity(air.Runway((0, y), (900, y))) for y in (0, 300))
    pilot = send(entity := on_final(sim, 10), first)
    sim.advance(1)
    esper.delete_entity(first)
    sim.advance(60)
    assert (pilot.phase, len(log[air.DestinationRefused])) == (Phase.HOLDING, 1)
    assert sim.height_of(entity) > 80
    pilot.destination = second
    assert run_until(sim, lambda: pilot.phase is Phase.APPROACH, 10)


@soak
def test_an_aeroplane_that_is_sent_to_another_stand_while_taxiing_turns_back(sim, log):
    _, stands = build_airfield(length=700, stands=3, links=(0, 1))
    there, _ = build_airfield(9000)
    first, second = (park(sim, presets.TRAINER, stand) for stand in stands[:2])
    pilot, _ = send(first, there), send(second, there)
    sim.advance(40)
    pilot.cleared_to_taxi = False
    sim.advance(10)
    assert sim.body_of(first).velocity.length < 0.1
    pilot.destination, pilot.cleared_to_taxi = stands[2], True
    sim.advance(40)
    assert "the taxiway is blocked" in log.reasons(air.DestinationRefused)  # by the one behind it
    esper.delete_entity(second)
    assert run_until(sim, lambda: log[air.Arrived], 100)
    assert (distance_to_stand(sim, first, stands[2]) < 2, log[air.Crashed]) == (True, [])


@soak
def test_one_order_takes_each_kind_of_aircraft_from_stand_to_stand_into_the_wind(sim, log):
    esper.create_entity(air.Wind((-4, 5), gust=1.5))
    trips = {}
    for index, preset in enumerate((presets.TRAINER, presets.TWIN, presets.HELICOPTER)):
        links = (0.6,) if preset is presets.TWIN else (0, 0.5, 1)  # with one link, it has to backtrack
        _, starts = build_airfield(index * 20_000j, length=900, stands=2, links=links)
        _, ends = build_airfield(index * 20_000j + 3500, length=900, stands=2, links=links)
        park(sim, preset, starts[1])
        park(sim, preset, ends[1])
        send(entity := park(sim, preset, starts[0]), ends[0])
        trips[entity] = ends[0]
    headings = []
    for kind in air.TookOff, air.Landed:
        sim.on(
            kind, lambda event: event.runway and headings.append(math.cos(sim.body_of(event.entity).angle))
        )
    assert run_until(sim, lambda: len(log[air.Arrived]) == 3, 500)
    assert len(headings) == 4
    assert min(headings) > 0.9
    for entity, stand in trips.items():
        assert distance_to_stand(sim, entity, stand) < 2
        assert math.sin(sim.body_of(entity).angle) > 0.98
        assert sim.engines(entity)[0].state is not air.EngineState.RUNNING
    assert log[air.Crashed] + log[air.WentAround] + log[air.DestinationRefused] == []


@soak
def test_every_wing_lands_gently_on_the_centre_line_in_a_gusty_crosswind(sim, log):
    esper.create_entity(air.Wind((0, 7), gust=1.5))
    rng = random.Random(7)
    kinds = [
        *scenes.WINGS,
        presets.FLOATPLANE,
        presets.GLIDER,
        *(scenes.random_design(rng) for _ in range(4)),
    ]
    for preset, (runway, centre) in zip(kinds, scenes.landing_grounds(len(kinds), rng), strict=True):
        height = sim.floor_at(scenes.xy(centre)) + 200
        send(scenes.launch(sim, preset, centre - 2500, rng.uniform(-1, 1), height), runway)
    assert run_until(sim, lambda: len(log[air.Arrived]) == len(kinds), 400)
    assert max(each.offset for each in log[air.Landed]) < 5
    assert max(each.sink_rate for each in log[air.Landed]) < 2


@soak
def test_it_goes_around_from_a_blocked_runway_or_a_withdrawn_clearance(sim, log):
    runways = [esper.create_entity(air.Runway((0, y), (900, y))) for y in (0, 9000)]
    pilots = [send(on_final(sim, 12, y=y), runway) for y, runway in zip((0, 9000), runways, strict=True)]
    sim.advance(2)
    player = sim.spawn(presets.TRAINER, (200, 0))
    pilots[1].cleared_to_land = False
    sim.advance(50)
    assert set(log.reasons(air.WentAround)) == {"the runway is not clear", "it is not cleared to land"}
    assert [pilot.phase for pilot in pilots] == [Phase.HOLDING] * 2
    assert run_until(sim, lambda: pilots[0].trip.problem == "the runway is blocked", 30)
    esper.delete_entity(player)
    pilots[1].cleared_to_land = True
    assert run_until(sim, lambda: len(log[air.Arrived]) == 2, 250)


@soak
def test_departures_queue_until_cleared_and_the_queue_survives_a_file_and_a_deletion(
    world, sim, log, tmp_path
):
    _, stands = build_airfield(length=700, stands=3, links=(0.2, 1))
    there, _ = build_airfield(9000)
    entities = [park(sim, presets.TRAINER, stand) for stand in stands]
    pilots = [send(entity, there, cleared_to_take_off=False) for entity in entities]
    sim.advance(45)
    world.check_snapshots(1)
    sim.snapshot().save(tmp_path / "queue.save")
    sim.advance(45)
    places = [sim.body_of(entity).position for entity in entities]
    assert [pilot.phase for pilot in pilots] == [Phase.HOLD_SHORT, Phase.TAXI_OUT, Phase.TAXI_OUT]
    assert min(place.y for place in places) > 15 + 6

    sim.restore(air.Snapshot.load(tmp_path / "queue.save", components=[]))
    sim.advance(45)
    assert (
        max(sim.body_of(each).position.get_distance(was) for each, was in zip(entities, places, strict=True))
        < 0.5
    )
    esper.delete_entity(entities[0])
    for entity in entities[1:]:
        esper.component_for_entity(entity, air.Autopilot).cleared_to_take_off = True
    assert run_until(sim, lambda: len(log[air.TookOff]) == 2, 150)
    assert log[air.Crashed] == []


@soak
def test_an_arrival_and_a_departure_share_a_single_taxiway(sim, log):
    _, stands = build_airfield(length=800, stands=2, links=(0.5,))
    there, _ = build_airfield(9000)
    send(leaving := park(sim, presets.TRAINER, stands[0]), there)
    send(coming := on_final(sim, 35), stands[1])
    assert run_until(sim, lambda: log[air.TookOff] and log[air.Arrived], 300)
    assert (log[air.TookOff][0].entity, log[air.Arrived][0].entity, log[air.Crashed]) == (leaving, coming, [])


@soak
@pytest.mark.parametrize(("beside", "side"), [("a hangar", 1), ("a hangar", -1), ("water", 1), ("water", -1)])
def test_one_of_two_that_jam_a_taxiway_pulls_over_onto_the_side_that_is_open(sim, beside, side):
    _, stands = build_airfield(length=900, links=(0,))
    _, (away, *_) = build_airfield(9000j)
    esper.create_entity(air.Wind((4, 0)))
    near, far = 80 + 8 * side, 80 + 45 * side
    plot = pymunk.Poly(
        pymunk.Body(body_type=pymunk.Body.STATIC), [(60, near), (330, near), (330, far), (60, far)]
    )
    if beside == "a hangar":
        esper.create_entity(air.RigidBody(plot.body, {plot: "walls"}), air.Obstacle(8))
    else:
        esper.create_entity(air.BoundaryZone([plot], air.ZoneType.WATER), air.Surface.water())
    head, second = (sim.spawn(presets.TRAINER, (x, 80), math.pi, running=True) for x in (200, 220))
    going_back, leaving = send(head, stands[0]), send(second, away)
    places = []

    def both_are_done():
        for entity, pilot in (head, going_back), (second, leaving):
            if pilot.phase is Phase.MAKE_WAY:
                places.append(sim.body_of(entity).position)
        return going_back.phase is Phase.PARKED and leaving.phase is Phase.CRUISE

    sim.on(air.Collided, (bumps := []).append)
    assert run_until(sim, both_are_done, 300)
    assert not bumps
    assert (places[-1].y - 80) * side < -10


@soak
def test_a_departure_waits_for_a_player_who_is_landing(sim):
    build_airfield(length=700, links=(0,))
    there, _ = build_airfield(9000)
    pilot = send(sim.spawn(presets.TRAINER, (15, 45), -math.pi / 2, running=True), there)
    player = on_final(sim, 35)
    esper.add_component(player, air.Autopilot(climb_rate=-2, speed=34, heading=0))
    sim.advance(25)
    assert pilot.phase is Phase.HOLD_SHORT
    esper.delete_entity(player)
    sim.advance(1)
    assert pilot.phase is Phase.LINE_UP


def test_a_departure_does_not_wait_for_one_that_only_flies_over(sim):
    build_airfield(length=700, links=(0,))
    there, _ = build_airfield(9000)
    pilot = send(sim.spawn(presets.TRAINER, (15, 45), -math.pi / 2, running=True), there)
    sim.spawn(presets.TRAINER, (-1800, 0), height=130, speed=45, running=True)
    assert run_until(sim, lambda: pilot.phase is Phase.LINE_UP, 15)


@soak
def test_one_that_is_handed_over_at_speed_slows_down_before_it_plans_its_turns(sim, log):
    runway, _ = build_airfield()
    plane = sim.spawn(presets.TWIN, (700, 0), height=170, speed=85, running=True)
    pilot = send(plane, runway)
    assert run_until(sim, lambda: pilot.phase is Phase.APPROACH, 60)
    assert esper.component_for_entity(plane, air.FixedWing).airspeed < 70
    assert run_until(sim, lambda: log[air.Landed], 150)


@soak
def test_aeroplanes_and_a_helicopter_land_on_ships_that_turn_and_heave(sim, log):
    sim.add_system(scenes.Sea(sim))
    ships = {}
    for index, preset in enumerate((*scenes.WINGS, presets.HELICOPTER)):
        ship = scenes.build_carrier(index * 20_000j, turn=math.radians(0.4))
        entity = scenes.launch(sim, preset, index * 20_000j - 2000 + 300j, 0, 120)
        send(entity, ship)
        ships[entity] = ship
    assert run_until(sim, lambda: len(log[air.Arrived]) == 4, 400)
    sim.advance(5)
    assert {each: esper.component_for_entity(each, air.Altitude).standing_on for each in ships} == ships
    assert log[air.Crashed] == []


@soak
def test_a_floatplane_flies_between_docks_and_a_landplane_is_refused_the_water(sim, log):
    lake = pymunk.Poly(None, [(-9000, -9000), (9000, -9000), (9000, 9000), (-9000, 9000)])
    esper.create_entity(air.BoundaryZone([lake], air.ZoneType.WATER), air.Surface.water())
    docks = []
    for x in 0, 3500:
        runway = esper.create_entity(air.Runway((x, 0), (x + 1200, 0), width=60))
        docks.append(
            esper.create_entity(air.Stand((x + 30 + x / 4, 85), -math.pi / 2 if x == 0 else math.pi / 2))
        )
    send(entity := park(sim, presets.FLOATPLANE, docks[0]), docks[1])
    send(scenes.launch(sim, presets.TRAINER, 4000 + 900j, 0, 300), runway)
    assert run_until(sim, lambda: log[air.Arrived], 600)
    assert distance_to_stand(sim, entity, docks[1]) < 4
    assert set(log.reasons(air.DestinationRefused)) == {"the runway is on water, and it has no floats"}
    assert log[air.Crashed] == []


@soak
@pytest.mark.parametrize("dead", [0, 1])
def test_a_twin_with_a_dead_engine_goes_around_and_lands(sim, log, dead):
    esper.create_entity(air.Wind((2, 6), gust=1.5))
    runway, _ = build_airfield()
    twin = on_final(sim, 20, presets.TWIN)
    sim.engines(twin)[dead].condition = 0
    pilot = send(twin, runway)
    assert run_until(sim, lambda: pilot.phase is Phase.FINAL and sim.height_of(twin) < 30, 300)
    pilot.cleared_to_land = False
    sim.advance(1)
    pilot.cleared_to_land = True
    run_until(sim, lambda: log[air.Arrived] or log[air.Crashed], 400)
    assert [len(log[kind]) for kind in (air.WentAround, air.Arrived, air.Crashed)] == [1, 1, 0]


@soak
def test_jets_round_out_whichever_gust_meets_them_in_the_flare(sim, log):
    esper.create_entity(air.Wind((-1, 7), gust=1.5))
    runways = [esper.create_entity(air.Runway((0, 3000 * row), (2200, 3000 * row))) for row in range(100)]
    for row, runway in enumerate(runways):
        send(on_final(sim, 25, presets.JET, y=3000 * row), runway)
        sim.advance(1.5)
    sim.advance(30)
    assert len(log[air.Landed]) > 90
    assert max(each.sink_rate for each in log[air.Landed]) < 1.5
