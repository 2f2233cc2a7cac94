import esper
import pytest
from ecs_aircraft_demo.game.chart import KINDS

import ecs_aircraft as air

SHAPES = {
    "rectangle": 'width="60" height="40">',
    "ellipse": 'width="60" height="40"><ellipse/>',
    "concave": '><polygon points="0,0 60,0 60,20 20,20 20,60 0,60"/>',
    "line": '><polyline points="0,0 0,0 50,10 90,0"/>',
    "point": "><point/>",
}
SOLID = ("water", "out_of_bounds", "building")


def test_an_empty_map_flies_all_three_aircraft(start_game, write_map):
    player = start_game(write_map(""))
    assert "Missions" not in [item.label for item in player.app.menus[0].items]
    for mission in player.app.free_flights:
        player.app.fly(mission)
        player.wait(2)
        assert player.app.flight.aircraft.height > 50
        assert not player.app.flight.outcome


@pytest.mark.parametrize(
    "shape",
    [
        "concave",
        "point",
        *(pytest.param(s, marks=pytest.mark.soak) for s in ("rectangle", "ellipse", "line")),
    ],
)
def test_every_kind_of_object_may_be_drawn_in_any_shape(start_game, write_map, shape):
    kinds = [kind for kind in KINDS if shape != "point" or kind not in SOLID]
    objects = "".join(
        f'<object id="{i + 1}" type="{kind}" x="{i % 4 * 80}" y="{i // 4 * 80}" {SHAPES[shape]}</object>'
        for i, kind in enumerate(kinds)
    )
    player = start_game(write_map(objects))
    app = player.app
    app.fly(app.free_flights[2])
    app.world.sim.repose(app.flight.aircraft.entity, (150, 400), height=200)
    app.shows_overlay = True
    player.wait(3)
    assert not app.flight.outcome
    assert player.picture().std() > 10


def test_flight_starts_at_the_spawn_or_else_on_the_runway(open_map, write_map):
    runway = '<object id="1" type="runway" x="0" y="100" width="600" height="30"/>'
    spawn = '<object id="2" type="spawn" x="40" y="250" rotation="90"><point/></object>'
    start = open_map(write_map(runway + spawn)).fly("twin").mission.start
    assert start == ((40, 250), pytest.approx(1.5708, 1e-4), 0)
    start = open_map(write_map(runway)).fly("twin").mission.start
    assert (start.position.y, start.height) == (pytest.approx(115), 0)


def test_a_spawn_in_water_is_passed_over(open_map, write_map):
    lake = '<object id="1" type="water" x="0" y="0" width="100" height="100"/>'
    mine = open_map(write_map(lake + '<object id="2" type="spawn" x="50" y="50"><point/></object>'))
    flight = mine.fly("trainer")
    mine.run(1)
    assert not flight.outcome


def test_an_out_of_bounds_object_turns_the_aircraft_back(open_map, write_map):
    mine = open_map(write_map('<object id="1" type="out_of_bounds" x="0" y="0" width="320" height="320"/>'))
    mine.put("trainer", (-60, 160), height=50, speed=50)
    mine.run(3)
    assert mine.plane.position.x < -60


@pytest.mark.parametrize(("name", "value"), [("aircraft", "zeppelin"), ("speed", "fast"), ("height", "-3")])
def test_a_bad_property_is_an_error_that_names_file_object_and_cause(open_map, write_map, name, value):
    properties = f'<properties><property name="{name}" value="{value}"/></properties>'
    path = write_map(
        f'<object id="7" type="route" x="0" y="0">{properties}<polyline points="0,0 9,9"/></object>'
    )
    with pytest.raises(air.LevelError, match=rf"mine\.tmx: object 7 \(route\): {name} must .*{value}"):
        open_map(path)


@pytest.mark.parametrize("kind", ["trainer", "helicopter"])
@pytest.mark.parametrize("obstacle", ["building", "out_of_bounds"])
def test_flight_does_not_start_where_it_may_not_be(open_map, write_map, kind, obstacle):
    block = f'<object id="1" type="{obstacle}" x="0" y="0" width="100" height="100"/>'
    inside = "".join(f'<object type="{each}" x="50" y="50"/>' for each in ("pad", "spawn"))
    mine = open_map(write_map(block + inside + '<object type="spawn" x="200" y="50"/>'))
    assert mine.fly(kind).mission.start.position == (200, 50)


def test_a_map_that_cannot_be_drawn_leaves_no_world_behind(start_game, write_map):
    speed = '<properties><property name="speed" value="fast"/></properties>'
    worlds = esper.list_worlds()
    with pytest.raises(air.LevelError, match="speed must be a number"):
        start_game(write_map(f'<object type="boat">{speed}</object>'))
    assert esper.list_worlds() == worlds
