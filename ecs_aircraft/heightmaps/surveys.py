"""Reads elevation files: GeoTIFF's tags, and SRTM's .hgt."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .heightmap import HIGHEST_GROUND, Heightmap, check_size

EARTH_RADIUS = 6_371_000
DEGREE = math.radians(EARTH_RADIUS)
"""Metres to a degree of latitude."""
LOW_VOID, HIGH_VOID = -9999, 32767
"""Files mark voids with these numbers and beyond, often with no tag to say so."""
SHORE = 5
"""Metres. A file with ground as low as this reaches the sea."""

# TIFF tags
SAMPLE_FORMAT, PIXEL_SCALE, TIE_POINT, TRANSFORMATION, GEO_KEYS = 339, 33550, 33922, 34264, 34735
GDAL_METADATA, GDAL_NODATA = 42112, 42113
# GeoTIFF keys, and some of their values
MODEL_TYPE, PROJECTION, LINEAR_UNIT, VERTICAL_UNIT = 1024, 3072, 3076, 4099
GEOGRAPHIC, WEB_MERCATOR = 2, 3857
FEET = {9002: 0.3048, 9003: 1200 / 3937}


def read_hgt(path: Path) -> Heightmap:
    """A square of big-endian metres that covers one degree, and is named after its south-west corner."""
    size = path.stat().st_size
    side = math.isqrt(size // 2)
    if 2 * side * side != size:
        raise ValueError(
            f"an .hgt is a square of 2-byte heights, and {size:,} bytes is not. Is it cut short?"
        )
    check_size(side, side)
    cell = None
    if corner := re.search(r"([NS])([0-8]\d|90)[EW]\d{3}", path.name.upper()):
        latitude = int(corner[2]) * (1 if corner[1] == "N" else -1) + 0.5
        cell = _in_metres(1 / (side - 1), 1 / (side - 1), latitude)
    return Heightmap(_with_voids(np.fromfile(path, ">i2").reshape(side, side)), cell=cell)


def from_numbers(samples: NDArray[Any], tags: Mapping[int, Any]) -> Heightmap:
    """From an image of one band, which may hold grey levels or metres. `tags` are a TIFF's."""
    directory = tags.get(GEO_KEYS, ())[4:]
    keys = dict(zip(directory[::4], directory[3::4], strict=False))
    cell = _cell(tags, keys, len(samples))
    if cell and cell[1] < 0:  # Its first row is the southernmost.
        samples, cell = samples[::-1], (cell[0], -cell[1])
    if samples.dtype == np.uint8:
        return Heightmap(samples, 255, cell)
    is_unsigned = tags.get(SAMPLE_FORMAT, (1,))[0] == 1 and samples.dtype.kind != "f"
    if is_unsigned and not cell and samples.max() <= 65535:
        return Heightmap(samples, 65535)

    numbers = _with_voids(samples, float(tags.get(GDAL_NODATA, "nan")))
    metres = numbers * _band_setting(tags, "scale", 1) + _band_setting(tags, "offset", 0)
    metres *= FEET.get(keys.get(VERTICAL_UNIT, 0), 1)
    if is_unsigned and (metres > HIGHEST_GROUND).any():  # stretched to fill 16 bits, for a game engine
        return Heightmap(samples, 65535, cell)
    if samples.dtype.kind == "f" and not cell and 0 <= metres.min() <= metres.max() <= 1:
        return Heightmap(samples, 1)
    return Heightmap(metres, cell=cell)


def _with_voids(samples: NDArray[Any], nodata: float = math.nan) -> Floats:
    numbers = samples.astype(float)
    is_known = (numbers > LOW_VOID) & (numbers < HIGH_VOID)
    is_sea = nodata == 0 and ((numbers > 0) & (numbers < SHORE)).any()
    if not is_sea:
        is_known &= ~np.isclose(numbers, nodata, rtol=1e-6)
    numbers[~is_known] = np.nan
    return numbers


def _band_setting(tags: Mapping[int, Any], role: str, default: float) -> float:
    found = re.search(f'role="{role}">([^<]+)<', tags.get(GDAL_METADATA, ""))
    return float(found[1]) if found else default


def _cell(tags: Mapping[int, Any], keys: Mapping[int, int], rows: int) -> tuple[float, float] | None:
    """Metres from a column to the next, and southwards from a row to the next."""
    if PIXEL_SCALE in tags:
        across, down = tags[PIXEL_SCALE][:2]
        _, row, _, _, y = tags.get(TIE_POINT, (0,) * 5)[:5]
        top = y + row * down
    elif matrix := tags.get(TRANSFORMATION):
        across = math.hypot(matrix[0], matrix[4])
        down, top = math.copysign(math.hypot(matrix[1], matrix[5]), -matrix[5]), matrix[7]
    else:
        return None
    if not 0 < across * abs(down) < math.inf:
        return None
    middle = top - down * rows / 2
    if keys.get(MODEL_TYPE) == GEOGRAPHIC:
        return _in_metres(across, down, middle)
    unit = FEET.get(keys.get(LINEAR_UNIT, 0), 1)
    if keys.get(PROJECTION) == WEB_MERCATOR:  # Its metres are true only on the equator.
        unit /= math.cosh(middle / EARTH_RADIUS)
    return across * unit, down * unit


def _in_metres(across: float, down: float, latitude: float) -> tuple[float, float]:
    return across * DEGREE * abs(math.cos(math.radians(latitude))), down * DEGREE
