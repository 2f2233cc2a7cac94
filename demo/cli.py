"""The `ecs-aircraft` command."""

import argparse
import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

import ecs_aircraft as air

from . import starter
from .game import KEYS
from .game.aircraft import PRESETS
from .game.chart import ISLANDS

FRAME_RATE = 60


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parse(arguments)
    if options.new:
        try:
            starter.write_project(options.new, options.template or starter.DEFAULT_TEMPLATE)
        except OSError as error:
            return _fail(
                f"cannot write {error.filename or options.new}: {error.strerror}. Nothing was changed"
            )
        print(starter.next_steps(options.new))
        return 0
    if not find_spec("pygame"):
        return _fail("the demo needs pygame. Run `pip install pygame`, or `pip install pygame-ce`")
    # pygame is imported late, so that --help and the message above work without it.
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # The kit's window asks for this too, but it must be set before the display is first opened.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    import pygame

    try:
        pygame.display.init()
        pygame.font.init()
        if pygame.display.get_driver() == "offscreen" and options.seconds == math.inf:
            return _fail("there is no display to open a window on. To run without one, give --seconds")
        if not options.mute:
            pygame.init()
            if not pygame.mixer.get_init():
                options.mute = True
                print(
                    "ecs-aircraft: no audio device, so no sound. Connect one, or pass --mute.",
                    file=sys.stderr,
                )
        _play(options)
    except (air.LevelError, OSError, pygame.error) as error:
        return _fail(str(error))
    finally:
        pygame.quit()
    return 0


def _play(options: argparse.Namespace) -> None:
    import pygame

    from .app import App
    from .saves import Save, default_path
    from .ui import screens

    output = air.Silent() if options.mute else air.Speakers()
    recorder = air.Recorder(also=None if options.mute else output) if options.record else None
    app = App(options.map, Save(default_path()), recorder or output, options.autoplay)
    try:
        for warning in app.world.warnings:
            print(f"ecs-aircraft: {warning}", file=sys.stderr)
        choices = app.missions + app.free_flights
        if options.fly == "shift":
            saved = app.logbook.saved()
            if saved and options.seed is None:
                app.resume_shift(saved[0][0])
            else:
                app.start_shift(options.seed)
        elif options.fly or options.autoplay:
            # The key of a map's own race ends in the checksum of its course.
            keys = [re.sub("^race-.*", "race", mission.key) for mission in choices]
            if options.fly and options.fly not in keys:
                raise air.LevelError(f"{options.map}: a race needs objects of class checkpoint")
            app.fly(choices[keys.index(options.fly or keys[0])])
        elif not app.missions:
            app.menus.open(screens.free_flight(app))
        clock, played, dt = pygame.time.Clock(), 0.0, 1 / FRAME_RATE
        try:
            while app.running and played < options.seconds:
                app.frame(dt)
                played += dt
                dt = min(clock.tick(FRAME_RATE) / 1000, 0.25)
        except KeyboardInterrupt:
            pass
        if recorder:
            recorder.save(options.record)
        if options.screenshot:
            pygame.image.save(app.window.surface(), options.screenshot)
    finally:
        app.close()


def _parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="ecs-aircraft", description="Island Rescue, the demo of ecs-aircraft."
    )
    add = parser.add_argument
    add("map", nargs="?", type=Path, default=ISLANDS, help="a Tiled map of your own to fly (TMX or JSON)")
    add(
        "--fly",
        choices=["shift", *KEYS, *PRESETS],
        help="go straight to the shift, a mission, or free flight in an aircraft",
    )
    add(
        "--seed", type=_seed, metavar="N", help="start a new shift, with the calls and weather of this number"
    )
    add("--autoplay", action="store_true", help="let the game fly by itself")
    add("--seconds", type=_seconds, default=math.inf, metavar="N", help="quit after this long")
    add(
        "--screenshot",
        type=_file(".png", ".jpg", ".jpeg", ".bmp"),
        metavar="FILE",
        help="save the last frame",
    )
    add("--record", type=_file(".wav"), metavar="FILE.wav", help="save the sound")
    add("--mute", action="store_true", help="play no sound; --record still gets it")
    add("--new", type=Path, metavar="DIR", help="write a small game of your own into a folder, and quit")
    add(
        "--template",
        choices=starter.template_names(),
        help=f"the game that --new writes (default: {starter.DEFAULT_TEMPLATE})",
    )
    add("--version", action="version", version=f"%(prog)s {air.__version__}")
    options = parser.parse_args(arguments)
    if options.template and not options.new:
        parser.error(f"--template needs a folder to write to: --new DIR --template {options.template}")
    if options.seed is not None:
        if options.fly not in (None, "shift"):
            parser.error(f"--seed is for the shift, and not for --fly {options.fly}")
        options.fly = "shift"
    if options.fly in ("shift", *KEYS) and options.fly != "race" and options.map != ISLANDS:
        parser.error(
            f"the shift and the missions need the built-in map; on your own, --fly takes race, {', '.join(PRESETS)}"
        )
    return options


def _seconds(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"must be a number above 0, got {text}")


def _seed(text: str) -> int:
    if not re.fullmatch("[0-9]{1,12}", text):
        raise argparse.ArgumentTypeError(f"must be a whole number from 0, of up to 12 digits, got {text}")
    return int(text)


def _file(*suffixes: str) -> Callable[[str], Path]:
    """Checks a path now, so that a whole run is not lost to it at the end."""

    def check(text: str) -> Path:
        path = Path(text)
        if path.suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{text} must end in {' or '.join(suffixes)}")
        # Really open it: on Windows, os.access says that every folder can be written to.
        try:
            is_new = not os.path.lexists(path)
            path.open("ab").close()
            if is_new:
                path.unlink()
        except OSError as error:
            raise argparse.ArgumentTypeError(f"cannot write {text}: {error.strerror}") from None
        return path

    return check


def _fail(message: str) -> int:
    print(f"ecs-aircraft: {message}", file=sys.stderr)
    return 1
