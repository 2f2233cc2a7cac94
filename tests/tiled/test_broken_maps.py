import copy
import json
import random
import shutil

import pytest

from ecs_aircraft.tiled import LevelError, load_level, read_level


def message(path):
    with pytest.raises(LevelError) as caught:
        read_level(path)
    assert isinstance(caught.value, ValueError)
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value)


def with_property(attributes):
    return f'><properties><property name="fuel" {attributes}/></properties></object>'


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ('x="ten"/>', "x must be a number, got 'ten'"),
        ('width="1,5"/>', "width must be a number, got '1,5'"),
        ('y="nan"/>', "y must be a number within"),
        ('rotation="inf"/>', "rotation must be a number within"),
        ('gid="3"/>', "its tile 3 is in no tileset"),
        ('template="gone.tx"/>', "gone.tx: there is no such file"),
        ('template="map.tmx"/>', "it is not a Tiled template"),
        ('><polygon points="0,0 4"/></object>', "each point must be written as x,y, got '4'"),
        ('><polyline points=""/></object>', "its polyline has no points"),
        (with_property('type="int" value="2.5"'), "property 'fuel' must be a whole number, got '2.5'"),
        (with_property('type="float" value="full"'), "property 'fuel' must be a number, got 'full'"),
        (with_property('type="bool" value="maybe"'), "property 'fuel' must be true or false, got 'maybe'"),
    ],
)
def test_an_error_names_the_file_the_object_and_the_cause(tmx, rest, cause):
    said = message(tmx(f'<object id="7" name="pier" {rest}'))
    assert "object 7 'pier': " in said
    assert cause in said


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tmx", " ", "it is empty"),
        ("a.tmj", "// a map\n{}", "neither XML nor JSON"),
        ("a.tmj", '{"layers": [{"type": "Tiles"}]}', "type must be one of"),
        (
            "a.tmx",
            '<map orientation="oblique" tilewidth="4" tileheight="4" skewx="2" skewy="8"/>',
            "flattens",
        ),
        ("a.tmx", "<map>\n<objectgroup></map>", "not valid XML: mismatched tag: line 2"),
        ("a.tmx", '<?xml version="1.0" encoding="runes"?><map/>', "unknown encoding"),
        ("a.tmj", '{"layers": [\n', "not valid JSON: Expecting value: line 2"),
        ("a.tsx", "<tileset/>", "not a Tiled map"),
        ("a.world", '{"maps": [{"fileName": "a.tmx"}], "type": "world"}', "it is a Tiled world"),
        ("a.world", '{"patterns": []}', "Load each of its maps, with offset="),
        ("a.tmx", '<map backgroundcolor="blue"/>', "backgroundcolor must be a colour"),
        ("a.json", "[]", "not a Tiled map"),
        ("a.json", '{"volume": 3}', "not a Tiled map"),
        ("a.json", '{"layers": 3}', "layers must be a list"),
        ("a.tmx", '<map orientation="spiral"/>', "orientation must be one of"),
        ("a.tmx", '<map orientation="isometric"/>', "tile size must be at least 1 by 1"),
        ("a.tmx", '<map><group name="g" offsetx="?"/></map>', "layer 'g': offsetx must be a number"),
    ],
)
def test_a_file_that_is_no_map_says_why(write, name, content, cause):
    assert cause in message(write(name, content))


def test_a_missing_file_is_a_level_error(tmp_path):
    assert "there is no such file" in message(tmp_path / "gone.tmx")


def test_a_missing_tileset_is_an_error_since_the_objects_class_may_be_in_it(tmx):
    said = message(tmx('<object id="2" gid="1"/>', '<tileset firstgid="1" source="gone.tsx"/>'))
    assert "object 2: tileset " in said
    assert "gone.tsx: there is no such file" in said


@pytest.mark.parametrize("scale", ["0", "-1", "big"])
def test_scale_must_be_a_number_above_zero(tmx, scale):
    head = f'<properties><property name="scale" value="{scale}"/></properties>'
    assert "scale must be" in message(tmx(head=head))


def test_a_map_over_50_mb_is_refused(tmp_path):
    path = tmp_path / "huge.tmx"
    with path.open("wb") as file:
        file.truncate(50_000_001)
    assert "larger than 50 MB" in message(path)


def xml_groups(depth):
    return "a.tmx", f"<map>{'<group>' * depth}<objectgroup><object/></objectgroup>{'</group>' * depth}</map>"


def json_groups(depth):
    return "a.tmj", '{"layers": [' * (depth + 1) + '{"objects": [{}]}' + "]}" * (depth + 1)


def xml_classes(depth):
    nest = '<properties><property name="p" type="class">' * depth + "</property></properties>" * depth
    return "a.tmx", f"<map><objectgroup><object>{nest}</object></objectgroup></map>"


def json_classes(depth):
    nest = '{"p": ' * (depth - 1) + "{}" + "}" * (depth - 1)
    return "a.tmj", '{"layers": [{"objects": [{"properties": [{"type": "class", "value": ' + nest + "}]}]}]}"


@pytest.mark.parametrize("nested", [xml_groups, json_groups, xml_classes, json_classes])
def test_nesting_stops_at_64(write, nested):
    assert len(read_level(write(*nested(64))).objects) == 1
    for depth in 65, 20_000:
        assert "nested more than 64 deep" in message(write(*nested(depth)))


@pytest.mark.filterwarnings("ignore::ecs_aircraft.tiled.LevelWarning")
@pytest.mark.parametrize("name", ["cove.tmj", "harbour.tmj"])
@pytest.mark.parametrize("tries", [40, pytest.param(2000, marks=pytest.mark.soak)])
def test_a_wrong_value_anywhere_raises_nothing_but_a_level_error(
    air_world, cove, tmp_path, write, name, tries
):
    def slots(node):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield node, key
            if isinstance(value, dict | list):
                yield from slots(value)

    shutil.copytree(cove.parent / "parts", tmp_path / "parts")
    original = json.loads(cove.with_name(name).read_bytes())
    chance = random.Random(1)
    refused = 0
    for _ in range(tries):
        document = copy.deepcopy(original)
        node, key = chance.choice(list(slots(document)))
        node[key] = chance.choice([None, True, -1, 0, 1e300, 10**400, "", "x", [], [1], {}, {"x": []}])
        try:
            load_level(write("map.tmj", json.dumps(document)), air_world.sim).unload()
        except LevelError:
            refused += 1
    assert refused > tries / 4
