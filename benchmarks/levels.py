"""Does load time grow in step with the number of objects? Run: python benchmarks/levels.py"""

import json
import math
import sys
import tempfile
import time
from pathlib import Path

import esper

import ecs_aircraft as air

SMALL, LARGE = 1_000, 10_000
# Ten is in step, and a hundred would be quadratic.
MAX_RATIO = 15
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


def seconds(path):
    """CPU time to load a map and run the tick that puts its bodies in the space."""
    esper.clear_database()
    with air.install(audio=air.Silent()) as sim:
        start = time.process_time()
        air.load_level(path, sim)
        esper.process(1 / 60)
        return time.process_time() - start


def main():
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name, content in [("map.tmx", as_tmx), ("map.tmj", as_json)]:
            path = Path(folder, name)
            best = {}
            for count in SMALL, LARGE:
                path.write_text(content(count), encoding="utf-8")
                best[count] = min(seconds(path) for _ in range(REPEATS))
            ratios.append(best[LARGE] / best[SMALL])
            times = ", ".join(f"{count:,} objects {taken:.3f} s" for count, taken in best.items())
            print(f"{name}: {times}, ratio {ratios[-1]:.1f} (at most {MAX_RATIO})")
    return int(max(ratios) > MAX_RATIO)


if __name__ == "__main__":
    sys.exit(main())
