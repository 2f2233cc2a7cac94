from pathlib import Path

import pytest

from ecs_aircraft.tiled import load_level, read_level


@pytest.fixture
def cove():
    """A map with one of everything. cove.tmj beside it is Tiled's own export of it."""
    return Path(__file__).parent / "maps" / "cove.tmx"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8")
        return path

    return write


@pytest.fixture
def tmx(write):
    """Writes a map with `objects` in one layer. `head` goes before the layer, and keywords on the map."""

    def tmx(objects="", head="", **attributes):
        attributes = {"width": 10, "height": 6, "tilewidth": 64, "tileheight": 32} | attributes
        listed = " ".join(f'{name}="{value}"' for name, value in attributes.items())
        return write("map.tmx", f"<map {listed}>{head}<objectgroup>{objects}</objectgroup></map>")

    return tmx


@pytest.fixture
def read_one(tmx):
    def read_one(*args, **attributes):
        [item] = read_level(tmx(*args, **attributes)).objects
        return item

    return read_one


@pytest.fixture
def paint(tmx):
    """Writes a map of 16 px cells. `content` is its tilesets and layers."""
    return lambda *content, **attributes: tmx(
        head="".join(content), **{"tilewidth": 16, "tileheight": 16} | attributes
    )


@pytest.fixture
def load(air_world):
    return lambda path, **options: load_level(path, air_world.sim, **options)
