import io
import json
import math

import pytest
from pymunk import BB

from ecs_aircraft.tiled import read_level


@pytest.fixture
def objects(cove):
    return {item.id: item for item in read_level(cove).objects}


def test_tmx_and_json_give_the_same_level(cove):
    level = read_level(cove)
    assert [item.id for item in level.objects] == list(range(1, 12))
    assert level == read_level(str(cove.with_suffix(".tmj")))


@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
@pytest.mark.parametrize("how", [{"mode": "rb"}, {"encoding": "utf-8"}])
def test_an_open_file_finds_the_files_beside_it_and_stays_open(cove, suffix, how):
    with cove.with_suffix(suffix).open(**how) as file:
        assert read_level(file) == read_level(cove)
        assert not file.closed


@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
def test_a_file_in_memory_finds_other_files_from_the_working_directory(cove, suffix, monkeypatch):
    monkeypatch.chdir(cove.parent)
    assert read_level(io.BytesIO(cove.with_suffix(suffix).read_bytes())) == read_level(cove.name)


def test_reading_makes_no_entities(cove):
    level = read_level(cove)
    assert level.entities == []
    level.unload()
    assert len(level.objects) == 11


def test_a_map_has_its_own_properties_and_bounds(cove):
    level = read_level(cove)
    assert level.properties == {"title": "Île du Héron"}
    assert level.bounds == BB(0, 0, 800, 600)


@pytest.mark.parametrize("attribute", ['type="water"', 'class="water"', 'class="WATER"', 'type=" Water "'])
def test_kind_is_class_or_type_in_lower_case(read_one, attribute):
    assert read_one(f"<object {attribute}/>").kind == "water"


def test_find_gives_one_kind_however_it_is_styled(tmx):
    kinds = ["OutOfBounds", "water", "out of bounds", "out_of_bounds"]
    level = read_level(tmx("".join(f'<object type="{kind}"/>' for kind in kinds)))
    assert [item.id for item in level.find("Out_Of_Bounds")] == [1, 3, 4]
    assert level.find("runway") == []


def test_offsets_of_nested_groups_add_up_and_hidden_layers_count(objects):
    assert objects[4].position == (395.5, 330)
    assert objects[9].position == (60, 70)


def test_angle_is_in_radians(objects):
    assert objects[9].angle == pytest.approx(-math.pi / 4)


def test_properties_keep_their_types(objects):
    properties = objects[4].properties
    assert properties == {
        "height": 18,
        "lit": False,
        "roof": "#ffaa3311",
        "sign": "Town hall\nClosed on Sundays",
        "store": 5,
        "cargo": {"crates": 7, "label": {"fragile": True}},
    }
    assert [type(properties[name]) for name in ("height", "lit", "store")] == [int, bool, int]


def test_a_whole_float_from_json_is_still_a_float(cove):
    [silo] = [item for item in read_level(cove.with_suffix(".tmj")).objects if item.name == "big silo"]
    assert type(silo.properties["height"]) is float


def test_a_list_property_is_a_list(read_one, write):
    items = '<item type="int" value="4"/><item value="left"/>'
    xml = read_one(
        f'<object><properties><property name="p" type="list">{items}</property></properties></object>'
    )
    value = [{"type": "int", "value": 4}, {"type": "string", "value": "left"}]
    layer = {"objects": [{"properties": [{"name": "p", "type": "list", "value": value}]}]}
    [from_json] = read_level(write("map.tmj", json.dumps({"layers": [layer]}))).objects
    assert xml.properties == from_json.properties == {"p": [4, "left"]}


def test_an_object_takes_everything_from_its_template(objects):
    silo = objects[5]
    assert (silo.name, silo.kind, silo.radius) == ("silo", "building", 6)
    assert silo.properties == {"height": 25, "holds": "barley"}


def test_an_object_overrides_its_template(objects):
    silo = objects[6]
    assert (silo.name, silo.kind, silo.radius) == ("big silo", "building", 15)
    assert silo.properties == {"height": 42, "holds": "barley"}


def test_an_object_replaces_its_templates_class_and_shape(read_one, write):
    template = {"class": "water", "rotation": 90, "polygon": [{"x": x, "y": x * x} for x in range(3)]}
    write("lake.tj", json.dumps({"type": "template", "object": template}))
    item = read_one('<object template="lake.tj" type="fence"><polyline points="0,0 8,0"/></object>')
    assert (item.kind, item.closed, item.outline) == ("fence", False, ((0, 0), (0, 8)))


def test_objects_of_one_template_share_no_properties(tmx, write):
    cargo = {"name": "cargo", "type": "class", "value": {"crates": 2}}
    write("pad.tj", json.dumps({"object": {"properties": [cargo]}}))
    first, second = read_level(tmx('<object template="pad.tj"/>' * 2)).objects
    first.properties["cargo"]["crates"] = 0
    assert second.properties == {"cargo": {"crates": 2}}


def test_a_tile_object_takes_its_tiles_class_and_properties_with_no_image(objects):
    for item in objects[7], objects[8]:
        assert (item.kind, item.properties) == ("building", {"height": 4.5})


def test_a_tile_comes_from_the_tileset_that_its_id_falls_in(read_one):
    tilesets = "".join(
        f'<tileset firstgid="{first}" tilewidth="8" tileheight="8"><tile id="2" type="{kind}"/></tileset>'
        for first, kind in [(1, "tree"), (11, "rock"), (21, "boat")]
    )
    flipped = 0x80000000 + 13
    assert read_one(f'<object gid="{flipped}"/>', tilesets).kind == "rock"


def test_a_missing_tileset_that_no_object_uses_is_no_matter(read_one):
    assert read_one('<object name="a"/>', '<tileset firstgid="1" source="gone.tsx"/>').name == "a"


def test_json_from_before_tiled_1_2_is_read(write):
    tileset = {"firstgid": 1, "tiles": {"0": {"type": "tree"}}, "tileproperties": {"0": {"age": 90}}}
    layer = {"objects": [{"gid": 1, "properties": {"oak": True}}]}
    [item] = read_level(write("old.json", json.dumps({"layers": [layer], "tilesets": [tileset]}))).objects
    assert (item.kind, item.properties) == ("tree", {"age": 90, "oak": True})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
def test_a_map_saved_by_a_windows_editor_is_read(tmp_path, encoding, suffix):
    content = {
        ".tmx": '<map>\r\n<objectgroup><object name="é"/></objectgroup></map>',
        ".tmj": '{"layers":\r\n[{"objects": [{"name": "é"}]}]}',
    }
    path = tmp_path / f"MAP{suffix.upper()}"
    path.write_bytes(content[suffix].encode(encoding))
    assert read_level(path).objects[0].name == "é"
