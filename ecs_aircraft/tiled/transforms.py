"""Transforms between an object's coordinates, map pixels and the space."""

import math

from pymunk import Transform, Vec2d


def pose(position: Vec2d, angle: float) -> Transform:
    """Rotate by `angle` radians, then move to `position`."""
    # Rounded so that right angles are exact, and what was drawn on the grid stays on it.
    cos, sin = round(math.cos(angle), 15), round(math.sin(angle), 15)
    return Transform(cos, sin, -sin, cos, *position)


def map_to_space(scale: float, offset: tuple[float, float], bottom: float, y_up: bool) -> Transform:
    """From map pixels to the space. `bottom` is the pixel y of the map's lower edge, which y_up puts at 0."""
    x, y = offset
    if y_up:
        return Transform(scale, 0, 0, -scale, x, y + bottom * scale)
    return Transform(scale, 0, 0, scale, x, y)


def angle_in_space(angle: float, to_space: Transform) -> float:
    """An angle of the map, which is reversed if y is up."""
    return 0.0 - angle if to_space.d < 0 else angle  # -angle would turn 0.0 into -0.0
