"""Makes demo/heights.png, the islands' terrain, from the objects in demo/islands.tmx. Needs SciPy.

    python scripts/make_heightmap.py

Run it after moving a shore. A `land` object rises to its `peak`, from sea cliffs of up to its `cliff`, both in metres.
A `valley` is cut to its `width`, and a `ledge` is levelled at its `height`. Runways, their approaches and the
towns stay at sea level.
"""

import numpy as np
from ecs_aircraft_demo.game.chart import ISLANDS, LAYER_CLASSES
from PIL import Image, ImageDraw
from scipy import ndimage

import ecs_aircraft as air
from ecs_aircraft.kit.paint import noise

LEVEL = air.read_level(ISLANDS, classes=LAYER_CLASSES)
[LAYER] = [layer for layer in LEVEL.layers if layer.kind == "terrain"]
SPACING, WHITE = LAYER.properties["spacing"], LAYER.properties["height"]
SHAPE = round(LEVEL.bounds.top / SPACING), round(LEVEL.bounds.right / SPACING)
# Metres.
APPROACH_LENGTH, APPROACH_WIDTH = 1200, 260
VALLEY_SUMMIT = 22


def mask(items, width=0):
    """Which samples lie inside some objects, or within a line `width` metres wide along their outlines."""
    image = Image.new("1", SHAPE[::-1])
    pen = ImageDraw.Draw(image)
    for item in items:
        points = [tuple(point / SPACING - (0.5, 0.5)) for point in item.outline]
        if item.closed:
            pen.polygon(points, 1)
        else:
            pen.line(points, 1, max(1, round(width / SPACING)), "curve")
    return np.array(image)


def metres_from(samples):
    return ndimage.gaussian_filter(ndimage.distance_transform_edt(~samples) * SPACING, 0.8)


def ease(values, low, high):
    share = ((values - low) / (high - low)).clip(0, 1)
    return share * share * (3 - 2 * share)


def rough(metres, seed):
    """Noise from about −1 to 1. It is bent, or the grid that it is made on would show."""
    bend = [noise(SHAPE, metres * 1.3 / SPACING, seed + axis) * metres * 0.45 / SPACING for axis in (50, 90)]
    values = noise(SHAPE, metres / SPACING, seed)
    return ndimage.map_coordinates(values, np.indices(SHAPE) + np.array(bend), order=1, mode="grid-wrap")


def lowland():
    """Which samples must stay at sea level."""
    built = [item for kind in ("field", "apron", "pad", "water", "building") for item in LEVEL.find(kind)]
    flat = mask(item for item in built if item.name != "croft") | mask(LEVEL.find("road"), 12)
    y, x = (np.indices(SHAPE) + 0.5) * SPACING
    for runway in LEVEL.find("runway"):
        local = (x + 1j * y - complex(*runway.centre)) * np.exp(-1j * runway.angle)
        reach = abs(runway.outline[1] - runway.outline[0]) / 2 + APPROACH_LENGTH
        flat |= (abs(local.real) < reach) & (abs(local.imag) < APPROACH_WIDTH / 2)
    return flat


def islands():
    ridges = sum((1 - abs(rough(size, size)) * 2) * size / 420 for size in (420, 190, 85, 38))
    crags = rough(42, 1) * 5 + rough(17, 2) * 2.5
    headlands = ease(rough(330, 3), -0.45, 0.05)
    headlands = np.maximum(headlands, 1 - ease(metres_from(mask(LEVEL.find("ledge"))), 90, 200))
    from_lowland = metres_from(lowland())
    inland = metres_from(~mask(LEVEL.find("land")))
    heights = np.zeros(SHAPE)
    for land in LEVEL.find("land"):
        if peak := land.properties.get("peak"):
            here = mask([land])
            room, depth, cliff = from_lowland[here], inland[here], land.properties["cliff"]
            # A small island is cliff all round. A large one has beaches between its headlands.
            steep = np.maximum(headlands[here], depth.max() < 110) * ease(room, 15, 90)
            wall = ease(depth + crags[here] * min(depth.max() / 60, 1), 2, min(8 + cliff * 0.4, depth.max()))
            rise = np.tanh((depth - 24 * (1 - steep)).clip(0) / min(depth.max(), 420) * 1.4)
            hill = rise * ease(room, 10, 170) * (1.6 + 0.62 * ridges[here]).clip(0.3)
            heights[here] = cliff * wall * steep + (peak - cliff) * hill / max(hill.max(), 0.5)
    return heights * (inland > 2.5), crags + rough(130, 4) * 22


def cut_valley(heights, valley, crags):
    """A flat floor that rises gently to a pass halfway, between steep walls."""
    y, x = (np.indices(SHAPE) + 0.5) * SPACING
    first, last = valley.outline[0].y, valley.outline[-1].y
    floor = VALLEY_SUMMIT * ease(np.minimum(y - first, last - y), 0, (last - first) / 2)
    floor += 6 * ease(x, valley.outline[0].x + 450, valley.outline[0].x + 1100) * (1 - floor / VALLEY_SUMMIT)
    beyond = metres_from(mask([valley])) - valley.properties["width"] / 2
    wall = ease(beyond + (crags - 14) * ease(beyond, 0, 50), -10, 170)
    wall *= ease(beyond, 0, 25)
    return np.minimum(heights, floor) * (1 - wall) + heights * wall


def level_ledge(heights, ledge):
    share = 1 - ease(metres_from(mask([ledge])), 7, 15)
    return heights * (1 - share) + ledge.properties["height"] * share


def main():
    heights, crags = islands()
    for valley in LEVEL.find("valley"):
        heights = cut_valley(heights, valley, crags)
    for ledge in LEVEL.find("ledge"):
        heights = level_ledge(heights, ledge)
    # Steps of 10 cm are too fine to see, and halve the file.
    levels = (heights / WHITE * 4095).round().astype(np.uint16) * 16
    Image.fromarray(levels).save(ISLANDS.with_name("heights.png"), optimize=True)


if __name__ == "__main__":
    main()
