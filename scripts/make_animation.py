"""Makes docs/images/demo.gif and demo.png by letting the demo play itself. Needs Pillow.

python scripts/make_animation.py
"""

import os
from pathlib import Path

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")

import pygame
from ecs_aircraft_demo.app import App
from ecs_aircraft_demo.game.chart import ISLANDS
from ecs_aircraft_demo.saves import Save
from PIL import Image
from pymunk import Vec2d

import ecs_aircraft as air

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SIZE, FRAME_MS, COLOURS = (640, 360), 80, 64
MOST_BYTES = 3_000_000


def wait(app, seconds):
    for _ in range(round(seconds * 60)):
        app.update(1 / 60)


def picture(app):
    app.draw()
    surface = app.window.surface()
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


def film(app, frames, speed=1.0):
    """One shot, in one palette, so that its colours do not flicker."""
    shot = []
    for _ in range(frames):
        wait(app, FRAME_MS / 1000 * speed)
        shot.append(picture(app).resize(SIZE, Image.Resampling.BOX))
    samples = Image.new("RGB", (SIZE[0], SIZE[1] * 3))
    for row, index in enumerate((0, frames // 2, -1)):
        samples.paste(shot[index], (0, SIZE[1] * row))
    palette = samples.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1000)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in shot]


def main():
    pygame.display.init()
    pygame.font.init()
    app = App(ISLANDS, Save(None), air.Silent(), autoplay=True)
    missions = {mission.key: mission for mission in app.missions}

    app.fly(missions["race"])
    wait(app, 19.4)
    frames = film(app, 17, speed=1.5)
    wait(app, 32.2)
    picture(app).save(IMAGES / "demo.png", optimize=True)

    app.fly(missions["circuit"])
    wait(app, 114.5)
    frames += film(app, 18, speed=2.5)

    app.fly(missions["rescue"])
    wait(app, 104)
    frames += film(app, 19, speed=6)

    app.fly(app.free_flights[1])
    app.flight.switch_engines()
    wait(app, 3)
    app.flight.hand_over(lambda dt: None)
    app.flight.aircraft.let_go()
    tower = next(item for item in app.world.chart.buildings if item.name == "Marram Tower")
    app.world.sim.repose(app.flight.aircraft.entity, tower.centre - Vec2d(130, -10), height=50, speed=55)
    app.scene.cut_to(app.flight)
    wait(app, 1.2)
    frames += film(app, 26)
    app.close()

    path = IMAGES / "demo.gif"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=FRAME_MS, loop=0)
    print(f"{path}: {len(frames)} frames, {path.stat().st_size:,} bytes")
    if path.stat().st_size > MOST_BYTES:
        raise SystemExit(f"That is over {MOST_BYTES:,} bytes: use fewer frames or colours")


if __name__ == "__main__":
    main()
