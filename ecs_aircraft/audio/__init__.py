"""Pitch, pan, Doppler and filtering on plain pygame.mixer. It needs neither esper nor pymunk."""

from . import clips
from .clip import Clip
from .ear import Ear
from .loops import Loops
from .mixer import Audible, Group, Mixer
from .output import Output, Played, Silent
from .recorder import Recorder
from .speakers import Speakers
from .voice import Voice

__all__ = [
    "Audible",
    "Clip",
    "Ear",
    "Group",
    "Loops",
    "Mixer",
    "Output",
    "Played",
    "Recorder",
    "Silent",
    "Speakers",
    "Voice",
    "clips",
]
