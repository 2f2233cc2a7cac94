"""Shows medals and times."""

import numpy as np

from ecs_aircraft.kit import Canvas
from ecs_aircraft.kit.paint import INK, WHITE, circle, mix

MEDALS = [
    ("No medal", (74, 90, 108)),
    ("Bronze", (208, 132, 80)),
    ("Silver", (204, 214, 224)),
    ("Gold", (255, 200, 61)),
]


def draw_medal(canvas: Canvas, medal: int, at: tuple[float, float], radius: float) -> None:
    color = MEDALS[medal][1]
    canvas.disc(color, at, radius)
    canvas.disc(mix(color, INK, 0.3 if medal else 0.7), at, radius * 0.8)
    if medal:
        star = circle((0, 0), radius * 0.62, 10, -np.pi / 2) * np.tile([[1], [0.44]], (5, 1))
        canvas.polygon(mix(color, WHITE, 0.4), (star + at).tolist())


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"
