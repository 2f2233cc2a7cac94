"""Makes docs/images/demo.gif and demo.png by letting the demo play itself.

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

import ecs_aircraft as air

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SIZE, FRAME_MS, COLOURS = (640, 360), 90, 56
MOST_BYTES = 2_700_000
LONGEST_WAIT = 180
# Seconds on the shift's clock, at which it is dark and wet.
NIGHT = 2250


def wait(app, seconds):
    for _ in range(round(seconds * 60)):
        app.update(1 / 60)


def wait_until(app, condition):
    for _ in range(LONGEST_WAIT * 5):
        if condition():
            return
        app.frame(0.2)
    raise SystemExit(f"Autoplay did not reach a shot of {app.flight.mission.name} in {LONGEST_WAIT} s")


def fly_to(app, key, place, metres):
    """Start a mission, and fly it until the aircraft is so near a place."""
    app.fly(next(mission for mission in app.missions if mission.key == key))
    wait_until(app, lambda: app.flight.aircraft.position.get_distance(place) < metres)


def picture(app):
    while app.scene.backdrop.picture.prepare(app.scene.camera):
        pass
    for _ in range(3):  # The first frames after a tick may reuse the scenery from an older one.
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

    fly_to(app, "race", (3142, 1726), 130)
    frames = film(app, 8, speed=3)
    picture(app).save(IMAGES / "demo.png", optimize=True)
    frames += film(app, 3, speed=3)

    app.start_shift(1)
    wait_until(app, lambda: app.shift.duty.hook)
    wait(app, 1.5)
    frames += film(app, 14, speed=5)

    app.start_shift(1)
    app.flight.seconds = NIGHT
    wait_until(app, lambda: app.flight.aircraft.position.y < 1660)
    frames += film(app, 12, speed=3)
    app.world.sim.repose(app.flight.aircraft.entity, (4120, 2480), -1.9, 45, 10)
    app.scene.cut_to(app.flight)
    frames += film(app, 12, speed=2.5)

    fly_to(app, "valley", (6250, 800), 150)
    frames += film(app, 12, speed=2)

    fly_to(app, "air-show", (2900, 2100), 330)
    frames += film(app, 9, speed=2)

    app.close()

    path = IMAGES / "demo.gif"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=FRAME_MS, loop=0)
    print(f"{path}: {len(frames)} frames, {path.stat().st_size:,} bytes")
    if path.stat().st_size > MOST_BYTES:
        raise SystemExit(f"That is over {MOST_BYTES:,} bytes: use fewer frames or colours")


if __name__ == "__main__":
    main()
