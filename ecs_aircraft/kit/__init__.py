"""What a top-down aircraft game needs on pygame: a camera, input, drawing, instruments and an inspector.

`Game` puts them together, and each also works alone. Nothing else in the library imports this package.
"""

from importlib.util import find_spec

if not find_spec("pygame"):
    raise ImportError("ecs_aircraft.kit needs pygame. Run `pip install pygame`, or `pip install pygame-ce`")

from . import paint, particles
from .appearance import Appearance
from .bindings import Bindings, check_bindings, default_bindings
from .camera import Camera
from .canvas import Canvas
from .chunks import ChunkedPicture, Patch
from .game import Game
from .ground import Ground
from .hills import Hills
from .inputs import Input
from .inspector import Inspector
from .instruments import (
    ClimbDial,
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
from .markers import Marker
from .minimap import Minimap
from .model_image import Attitude, ModelImage
from .models import Model, aircraft_model
from .particles import Material, Particles
from .pilot import Pilot, PilotSystem
from .renderer import Renderer
from .retuning import PresetFile, Retuner, spawn_from_file
from .ticks import TickWatch
from .window import Window

__all__ = [
    "Appearance",
    "Attitude",
    "Bindings",
    "Camera",
    "Canvas",
    "ChunkedPicture",
    "ClimbDial",
    "FuelGauge",
    "Game",
    "Gauge",
    "Ground",
    "HeightDial",
    "Hills",
    "Input",
    "Inspector",
    "Marker",
    "Material",
    "Minimap",
    "Model",
    "ModelImage",
    "Particles",
    "Patch",
    "Pilot",
    "PilotSystem",
    "PowerGauge",
    "PresetFile",
    "Renderer",
    "Retuner",
    "RpmDial",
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
    "spawn_from_file",
]
