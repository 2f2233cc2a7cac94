"""Makes the tutorial's pictures, by playing its steps.

python scripts/make_tutorial_pictures.py
"""

import sys
from itertools import islice
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT / "tests"))

import gunship_tactics as tactics  # noqa: E402
import pygame  # noqa: E402
from PIL import Image  # noqa: E402
from playing import play  # noqa: E402

TUTORIAL = ROOT / "docs" / "tutorial"


def lift_off(player):
    yield from player.press("w", seconds=3.5)
    yield from player.press("up", seconds=2.5)


def cross_a_hill(player):
    yield from tactics.fly_to(player, (330, -170), within=70)


def meet_a_raider(player):
    yield from tactics.fly_to(player, (400, -20))
    yield from player.press(seconds=6)


def fight(player):
    yield from tactics.fly_to(player, (-330, 120))
    yield from islice(tactics.attack(player), 95)


def refuel(player):
    player.names["fuel"].amount, player.names["health"].points = 8, 20
    yield from player.press("w", seconds=1.5)
    yield from player.land_at(player.body.position + (0, 40), cruise=15)  # noqa: RUF005
    yield from player.press(seconds=1)


def win(player):
    yield from tactics.win(player)
    yield from player.press(seconds=0.4)


def take_off(player):
    yield from tactics.take_off(player, climb_seconds=3)


def photograph(step, scene):
    def script(player):
        yield from scene(player)
        player.draw_next_frame = True
        yield
        screen = player.game.window.surface()
        picture = Image.frombytes("RGB", screen.get_size(), pygame.image.tobytes(screen, "RGB"))
        picture.resize((960, 540), Image.Resampling.LANCZOS).save(
            TUTORIAL / "images" / f"step{step}.jpg", quality=88
        )

    play(TUTORIAL / f"step{step}.py", script, draw_every=10_000)


if __name__ == "__main__":
    scenes = {1: lift_off, 3: cross_a_hill, 4: meet_a_raider, 6: fight, 7: refuel, 8: win, 9: take_off}
    for step, scene in scenes.items():
        photograph(step, scene)
