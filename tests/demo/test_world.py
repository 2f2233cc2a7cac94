"""The islands' terrain, and the boats."""

import esper
import numpy as np
import pytest
from ecs_aircraft_demo.game.geometry import contains
from ecs_aircraft_demo.game.woods import TREE_HEIGHT
from ecs_aircraft_demo.game.world import SAVED
from pymunk import Vec2d

import ecs_aircraft as air


def ring(centre, radius):
    return complex(*centre) + radius * np.exp(1j * np.linspace(0, 2 * np.pi, 24))


def test_runways_and_their_approaches_are_at_sea_level(islands):
    for way in islands.chart.runways:
        points = [way.at(x, y) for x in range(-1100, int(way.length) + 1100, 10) for y in (-100, 0, 100)]
        assert max(map(islands.chart.ground, points)) == 0


def test_each_ledge_is_level_and_high_and_has_a_cliff_beside_it(islands):
    terrain = islands.chart.level.terrain
    assert len(islands.chart.ledges) >= 6
    for ledge in islands.chart.ledges:
        assert ledge.height > 10
        assert abs(terrain.height_at(ring(ledge.centre, ledge.radius)) - ledge.height).max() < 0.5, ledge.name
        assert terrain.height_at(ring(ledge.centre, 32)).min() < 1, ledge.name


def test_the_valley_is_long_with_a_low_floor_between_high_walls(islands):
    terrain, line = islands.chart.level.terrain, np.array([complex(*point) for point in islands.chart.valley])
    side = 1j * np.exp(1j * np.angle(np.gradient(line)))
    assert abs(np.diff(line)).sum() > 4000
    for sign in -1, 1:
        assert terrain.height_at(line + side * sign * 120).max() < 25
        assert np.median(terrain.height_at(line + side * sign * 300)) > 90


def test_trees_stand_on_the_hills(islands):
    islands.world.sim.advance(0.1)
    trees = sorted(islands.world.woods.trees, key=lambda tree: islands.chart.ground(tree.position))
    assert islands.chart.ground(trees[-1].position) > 60
    for tree in trees[::97] + trees[-1:]:
        above = islands.world.sim.floor_at(tree.position) - islands.chart.ground(tree.position)
        assert above == pytest.approx(TREE_HEIGHT, abs=1.01)


def test_no_boats_route_touches_land_or_a_reef(islands):

    chart = islands.chart
    for route in islands.world.sailing.routes.values():
        for point in route.at(np.arange(0, route.length, 15)):
            place = Vec2d(point.real, point.imag)
            assert chart.is_water(place), place
            assert not chart.building_at(place), place
            assert not any(
                contains(reef.outline, place)
                for reef in chart.areas("reef")
                if abs(reef.centre - place) < 250
            ), place


@pytest.mark.parametrize("style", ["ferry", pytest.param("trawler", marks=pytest.mark.soak)])
def test_a_helicopter_lands_on_a_boat_under_way_and_is_carried_along(islands, style):
    sim = islands.world.sim
    boat = next(boat for boat in islands.world.boats if boat.style == style and boat.speed)
    sim.advance(0.1)
    helicopter = sim.spawn(
        air.presets.HELICOPTER,
        boat.body.local_to_world((boat.hull.landing, 0)),
        boat.body.angle,
        height=boat.deck + 0.2,
        speed=boat.speed,
    )
    start = boat.body.position
    sim.advance(4)
    altitude = esper.component_for_entity(helicopter, air.Altitude)
    position = sim.drawn_pose(helicopter).position
    esper.delete_entity(helicopter, immediate=True)
    assert (altitude.standing_on, altitude.height) == (boat.entity, boat.deck)
    assert abs(boat.body.position - start) == pytest.approx(4 * boat.speed, rel=0.15)
    assert abs(position - boat.body.local_to_world((boat.hull.landing, 0))) < 1


@pytest.mark.soak
def test_boats_traffic_and_weather_go_on_from_a_saved_file_as_they_would_have(open_map, tmp_path):
    world = open_map(traffic=True).world

    def places():
        world.sim.advance(1)
        return np.array([each.body.position for each in (*world.boats, *world.traffic.aircraft)])

    world.weather.darkness = 0.7
    places()
    world.sim.snapshot().save(tmp_path / "world.air")
    expected, world.weather.darkness = places(), 0.0
    assert abs(places() - expected).max() > 10
    world.sim.restore(air.Snapshot.load(tmp_path / "world.air", SAVED))
    assert places() == pytest.approx(expected, abs=1e-6)
    assert world.weather.darkness == 0.7
