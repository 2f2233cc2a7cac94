import base64
import gzip
import json
import tracemalloc
import zlib

import numpy as np
import pytest
import zstandard
from pymunk import BB
from tiled.helpers import FLIP_X, element, layer, tileset

from ecs_aircraft.tiled import LevelError, read_level

GIDS = [1, 0, 2 | FLIP_X, 0, 300, 0]
RAW = np.array(GIDS, "<u4").tobytes()
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
SHEET = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "columns": 100, "image": "sheet.png"}


def packed(compression, raw=RAW):
    data = base64.b64encode(PACKERS[compression](raw)).decode()
    return {"encoding": "base64", "compression": compression}, data


def as_tmx(encoding, data, chunk=None, size=(3, 2)):
    if chunk:
        data = element("chunk", data, width=size[0], height=size[1], **chunk)
    painted = element(
        "layer", element("data", f"\n{data}\n", **encoding), name="a", width=size[0], height=size[1]
    )
    sheet = tileset('<image source="sheet.png"/>', columns=100)
    return element("map", sheet, painted, tilewidth=16, tileheight=16)


def as_json(encoding, data, chunk=None):
    content = {"width": 3, "height": 2, "data": data}
    painted = (
        {"type": "tilelayer", "name": "a"} | encoding | ({"chunks": [content | chunk]} if chunk else content)
    )
    return json.dumps({"tilewidth": 16, "tileheight": 16, "tilesets": [SHEET], "layers": [painted]})


ENCODINGS = {
    "tmx elements": (as_tmx, {}, "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS)),
    "tmx csv": (as_tmx, {"encoding": "csv"}, "{},{},{},\r\n  {},{},{}".format(*GIDS)),
    "json list": (as_json, {}, GIDS),
    "json floats": (as_json, {}, [float(gid) for gid in GIDS]),
    **{f"tmx base64 {name}": (as_tmx, *packed(name)) for name in PACKERS},
    **{f"json base64 {name}": (as_json, *packed(name)) for name in PACKERS},
}


@pytest.mark.parametrize("name", ENCODINGS)
@pytest.mark.parametrize(("chunk", "left", "top"), [(None, 0, 0), ({"x": -32, "y": 16}, -512, 256)])
def test_every_encoding_gives_the_same_tiles_whole_or_in_chunks(write, name, chunk, left, top):
    document, encoding, data = ENCODINGS[name]
    [painted] = read_level(write("map", document(encoding, data, chunk))).layers
    assert [(s.centre - (left, top), s.picture.rect[:2], s.flip_x) for s in painted.sprites()] == [
        ((8, 8), (0, 0), False),
        ((40, 8), (16, 0), True),
        ((24, 24), (1584, 32), False),
    ]


@pytest.mark.parametrize(
    ("document", "encoding", "data", "cause"),
    [
        (as_tmx, {"encoding": "csv"}, "1,1,1", "should have 3 × 2 tiles, but has 3"),
        (as_tmx, {"encoding": "csv"}, "", "should have 3 × 2 tiles, but has 0"),
        (as_tmx, {"encoding": "csv"}, "1,1,1,1,1,x", "not a list of tile ids"),
        (as_tmx, {"encoding": "csv"}, "1,1,1,1,1,-1", "must be a list of tile ids"),
        (as_json, {}, [1, 1, 1, 1, 1, 1.5], "must be a list of tile ids"),
        (as_json, {}, [1, 1, 1, 1, 1, 2**32], "must be a list of tile ids"),
        (as_tmx, {"encoding": "hex"}, "00", "encoding must be one of csv, base64"),
        (as_tmx, {"encoding": "base64"}, "AAAAA", "not valid base64"),
        (as_tmx, {"encoding": "base64", "compression": "lz4"}, "AAAA", "compression must be one of"),
        (as_tmx, packed("zlib")[0], "AAAAAAAA", "its zlib data is damaged"),
        (as_tmx, packed("zstd")[0], "AAAAAAAA", "its zstd data is damaged"),
    ],
)
def test_bad_data_names_its_layer_and_the_cause(write, document, encoding, data, cause):
    with pytest.raises(LevelError, match=f"layer 'a': .*{cause}"):
        read_level(write("map", document(encoding, data)))


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
@pytest.mark.parametrize(
    ("size", "cause"), [((3, 2), "but has more"), ((5000, 5000), "more than 16,000,000 cells")]
)
def test_data_that_unpacks_too_far_is_refused_before_it_is_unpacked(write, compression, size, cause):
    path = write("map.tmx", as_tmx(*packed(compression, bytes(4_000_000)), size=size))
    tracemalloc.start()
    try:
        with pytest.raises(LevelError, match=cause):
            read_level(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 2_000_000


def test_the_limit_on_cells_is_for_all_layers_together(paint, monkeypatch):
    monkeypatch.setattr("ecs_aircraft.tiled.cells.MAX_CELLS", 5)
    assert read_level(paint(layer("...")))
    with pytest.raises(LevelError, match="more than 5 cells in all"):
        read_level(paint(layer("...") * 2))


def test_a_painted_tile_needs_its_tileset(paint):
    with pytest.raises(LevelError, match=r"layer 'a': tileset .*gone\.tsx: there is no such file"):
        read_level(paint('<tileset firstgid="1" source="gone.tsx"/>', layer("1", name="a")))


def test_an_infinite_maps_bounds_cover_its_painted_cells_however_far_apart(paint):
    chunks = [element("chunk", "0,1,0,0", x=x, y=x // 2, width=2, height=2) for x in (-16, 1_000_000)]
    painted = element("layer", element("data", *chunks, encoding="csv"), offsetx=3)
    level = read_level(paint(tileset(), painted, infinite=1))
    assert level.bounds == BB(-237, -128, 16_000_035, 8_000_016)
