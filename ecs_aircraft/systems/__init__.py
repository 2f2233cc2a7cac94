"""One system a file or folder, with its rules. They never call one another: they share components and events."""

from .atmosphere import AtmosphereSystem
from .autopilot import AutopilotSystem
from .boundary import BoundarySystem
from .collision_routing import CollisionRoutingSystem
from .crash_audio import CrashAudioSystem
from .damage import DamageSystem
from .engine import EngineSystem
from .engine_audio import EngineAudioSystem
from .falling import FallingSystem
from .flight import FlightSystem
from .fuel import FuelSystem
from .light_off_audio import LightOffAudioSystem
from .physics import PhysicsSystem
from .projectile import ProjectileSystem
from .stall_audio import StallAudioSystem
from .tether import TetherSystem
from .tyre_audio import TyreAudioSystem
from .weight import WeightSystem
from .wind_audio import WindAudioSystem

__all__ = [
    "AtmosphereSystem",
    "AutopilotSystem",
    "BoundarySystem",
    "CollisionRoutingSystem",
    "CrashAudioSystem",
    "DamageSystem",
    "EngineAudioSystem",
    "EngineSystem",
    "FallingSystem",
    "FlightSystem",
    "FuelSystem",
    "LightOffAudioSystem",
    "PhysicsSystem",
    "ProjectileSystem",
    "StallAudioSystem",
    "TetherSystem",
    "TyreAudioSystem",
    "WeightSystem",
    "WindAudioSystem",
]
