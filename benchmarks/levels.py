"""Does load time grow in step with a map's size? Run: python benchmarks/levels.py

Each load runs in a new process, so that its peak memory can be read (not on Windows).
"""

import base64
import json
import math
import sys
import tempfile
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import esper
import numpy as np

import ecs_aircraft as air

OBJECT_COUNT, TILE_COUNT = 1_000, 500 * 500
# For ten times the size. Ten is in step, and a hundred would be quadratic. Object layers get more room, for the
# garbage collector.
MAX_TILE_RATIO, MAX_OBJECT_RATIO = 12, 15
MAX_TILE_SECONDS, MAX_TILE_MEGABYTES = 2, 200
REPEATS = 3

ELL = [(0, 0), (30, 0), (30, 10), (10, 10), (10, 30), (0, 30)]
FENCE = [(0, 0), (15, 5), (30, 0)]
# Class, shape and points, taken in turn.
OBJECTS = [
    ("building", None, None),
    ("building", "polygon", ELL),
    ("water", "ellipse", None),
    ("out_of_bounds", "polyline", FENCE),
    ("spawn", "point", None),
]


def layout(count):
    columns = math.isqrt(count)
    for index in range(count):
        kind, shape, points = OBJECTS[index % len(OBJECTS)]
        row, column = divmod(index, columns)
        fields = {"id": index + 1, "type": kind, "x": 100 * column, "y": 100 * row}
        yield fields | {"width": 30, "height": 20, "rotation": index % 360}, shape, points


def as_tmx(count):
    lines = []
    for fields, shape, points in layout(count):
        attributes = " ".join(f'{name}="{value}"' for name, value in fields.items())
        listed = " ".join(f"{x},{y}" for x, y in points or [])
        child = f'<{shape} points="{listed}"/>' if shape else ""
        height = '<properties><property name="height" type="float" value="12"/></properties>'
        lines.append(f"<object {attributes}>{height}{child}</object>")
    return f'<map infinite="1"><objectgroup>{"".join(lines)}</objectgroup></map>'


def as_json(count):
    objects = []
    for fields, shape, points in layout(count):
        child = {shape: [{"x": x, "y": y} for x, y in points] if points else True} if shape else {}
        objects.append(fields | child | {"properties": [{"name": "height", "type": "float", "value": 12}]})
    return json.dumps({"infinite": True, "layers": [{"objects": objects}]})


GRASS, WATER, WALL, SLOPE, TREE = range(1, 6)
TILESET = """<tileset firstgid="1" tilewidth="16" tileheight="16">
<tile id="1" type="water"/><tile id="2" type="building"/>
<tile id="3" type="building"><objectgroup><object><polygon points="0,16 16,0 16,16"/></object></objectgroup></tile>
<tile id="4" type="building"><objectgroup><object width="8" height="8"><ellipse/></object></objectgroup></tile>
</tileset>"""


def countryside(side):
    """Ground with ragged lakes, and above it cliffs with slopes, walled yards and trees on 2% of the land."""
    y, x = np.mgrid[:side, :side]
    relief = np.sin(x / 13 + 2 * np.sin(y / 29)) + np.sin(y / 17 + 2 * np.sin(x / 23))
    land, cliff = relief > -0.6, relief > 1.3
    things = np.where(land & (np.random.default_rng(1).random(x.shape) < 0.02), TREE, 0)
    things[land & (x % 40 < 13) & (y % 40 < 9) & ((x % 40 % 12 == 0) | (y % 40 % 8 == 0))] = WALL
    things[np.roll(cliff, -1, axis=1)] = SLOPE
    things[cliff] = WALL
    return [np.where(land, GRASS, WATER), things]


def noise(side):
    """Half the cells are walls, at random, so there is little to merge."""
    return [WALL * np.random.default_rng(1).integers(0, 2, (side, side))]


def tile_map(scene, encoding, orientation, count):
    side = math.isqrt(count)
    size = f'width="{side}" height="{side}"'
    layers = ""
    for gids in scene(side):
        if encoding == "csv":
            data = '<data encoding="csv">' + ",".join(map(str, gids.ravel().tolist()))
        else:
            packed = base64.b64encode(zlib.compress(gids.astype("<u4").tobytes())).decode()
            data = f'<data encoding="base64" compression="zlib">{packed}'
        layers += f"<layer {size}>{data}</data></layer>"
    grid = f'orientation="{orientation}" tilewidth="16" tileheight="16" hexsidelength="8"'
    return f"<map {size} {grid}>{TILESET}{layers}</map>"


CASES = {
    "objects, TMX": (as_tmx, OBJECT_COUNT),
    "objects, JSON": (as_json, OBJECT_COUNT),
    "countryside, CSV": (partial(tile_map, countryside, "csv", "orthogonal"), TILE_COUNT),
    "countryside, zlib": (partial(tile_map, countryside, "zlib", "orthogonal"), TILE_COUNT),
    "countryside, hexagonal": (partial(tile_map, countryside, "zlib", "hexagonal"), TILE_COUNT),
    "noise, zlib": (partial(tile_map, noise, "zlib", "orthogonal"), TILE_COUNT),
}


def write(path, name, count):
    path.write_text(CASES[name][0](count), encoding="utf-8")


def measure(path):
    """CPU seconds to load a map and to run the first tick, the peak MB after loading, and the shape count."""
    import resource

    with air.install(audio=air.Silent()) as sim:
        start = time.process_time()
        air.load_level(path, sim)
        loaded = time.process_time()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        esper.process(1 / 60)
        ticked = time.process_time()
        in_zones = sum(len(zone.shapes) for _, zone in esper.get_component(air.BoundaryZone))
        return loaded - start, ticked - loaded, peak, len(sim.space.shapes) + in_zones


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def run(name, path):
    """Print one case's figures, and return whether they meet their targets."""
    count, results = CASES[name][1], []
    for size in count, 10 * count:
        in_new_process(write, path, name, size)  # A child process starts with its parent's peak memory.
        results.append(min(in_new_process(measure, path) for _ in range(REPEATS)))
    (seconds, tick, megabytes, shapes), (large, large_tick, *_) = results
    print(
        f"{name}: {shapes:,} shapes, {megabytes:.0f} MB, load {seconds:.2f} s, first tick {tick:.2f} s; "
        f"ten times the size: load {large / seconds:.1f} times as long, first tick {large_tick / tick:.1f}",
        flush=True,
    )
    if count == OBJECT_COUNT:
        return large + large_tick <= MAX_OBJECT_RATIO * (seconds + tick)
    return seconds < MAX_TILE_SECONDS and megabytes < MAX_TILE_MEGABYTES and large <= MAX_TILE_RATIO * seconds


def main():
    """Arguments choose the cases whose names contain them."""
    names = [name for name in CASES if all(word in name for word in sys.argv[1:])]
    with tempfile.TemporaryDirectory() as folder:
        missed = [name for name in names if not run(name, Path(folder, "map.tmx"))]
    if missed:
        print("Missed a target:", "; ".join(missed))
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
