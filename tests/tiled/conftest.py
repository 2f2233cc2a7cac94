from pathlib import Path

import pytest

from ecs_aircraft.tiled import read_level


@pytest.fixture
def cove():
    """A map with one of everything. cove.tmj beside it is Tiled's own export of it."""
    return Path(__file__).parent / "maps" / "cove.tmx"


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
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
