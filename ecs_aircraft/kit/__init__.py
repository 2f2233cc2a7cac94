"""What a top-down aircraft game needs on pygame: a camera, input, drawing, instruments and an inspector.

`Game` puts them together, and each also works alone. Nothing else in the library imports this package.

Start at `game.py`. Beside it are the `window`, the `camera`, and two public modules, `paint` and `particles`.
`input/` reads the player, `render/` draws the world, `hud/` draws over it, `menus/` has the menus,
and `debug/` the inspector. A game with no aircraft to fly uses `map_view`, `picking` and `overlay`.
"""

from importlib.util import find_spec

if not find_spec("pygame"):
    raise ImportError("ecs_aircraft.kit needs pygame. Run `pip install pygame`, or `pip install pygame-ce`")

from . import paint, particles
from .camera import Camera
from .debug.inspector import Inspector
from .debug.retuning import PresetFile, Retuner, spawn_from_file
from .game import Game
from .hud.canvas import Canvas
from .hud.engine_hint import EngineHint
from .hud.fonts import set_font
from .hud.instruments import (
    ClimbDial,
    FlapsAndGear,
    FuelGauge,
    Gauge,
    HeightDial,
    PowerGauge,
    RpmDial,
    SpeedDial,
    Widget,
    default_instruments,
    draw_dial,
)
from .hud.markers import Marker
from .hud.minimap import Minimap
from .input.bindings import Bindings, check_bindings, default_bindings, rebind
from .input.inputs import Input
from .input.pilot import Pilot, PilotSystem
from .map_view import Click, Drag, MapView
from .menus.menu import Item, Menu
from .menus.options import Options
from .menus.settings import Settings
from .menus.stack import Menus
from .overlay import Overlay
from .particles import Material, Particles
from .player import Player
from .render.aircraft.model_image import Attitude, ModelImage
from .render.aircraft.models import Model, aircraft_model
from .render.appearance import Appearance
from .render.ground.chunks import ChunkedPicture
from .render.ground.ground import Ground
from .render.ground.hills import Hills
from .render.ground.patch import Patch
from .render.renderer import Renderer
from .render.tick_watch import TickWatch
from .window import Window

__all__ = [
    "Appearance",
    "Attitude",
    "Bindings",
    "Camera",
    "Canvas",
    "ChunkedPicture",
    "Click",
    "ClimbDial",
    "Drag",
    "EngineHint",
    "FlapsAndGear",
    "FuelGauge",
    "Game",
    "Gauge",
    "Ground",
    "HeightDial",
    "Hills",
    "Input",
    "Inspector",
    "Item",
    "MapView",
    "Marker",
    "Material",
    "Menu",
    "Menus",
    "Minimap",
    "Model",
    "ModelImage",
    "Options",
    "Overlay",
    "Particles",
    "Patch",
    "Pilot",
    "PilotSystem",
    "Player",
    "PowerGauge",
    "PresetFile",
    "Renderer",
    "Retuner",
    "RpmDial",
    "Settings",
    "SpeedDial",
    "TickWatch",
    "Widget",
    "Window",
    "aircraft_model",
    "check_bindings",
    "default_bindings",
    "default_instruments",
    "draw_dial",
    "paint",
    "particles",
    "rebind",
    "set_font",
    "spawn_from_file",
]
