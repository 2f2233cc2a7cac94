"""One system a file or folder, with its rules. They never call one another: they share components and events."""

from .autopilot import AutopilotSystem
from .boundary import BoundarySystem
from .collision_routing import CollisionRoutingSystem
from .crash_audio import CrashAudioSystem
from .damage import DamageSystem
from .engine import EngineSystem
from .engine_audio import EngineAudioSystem
from .falling import FallingSystem
from .flight import FlightSystem
from .physics import PhysicsSystem
from .projectile import ProjectileSystem
from .tether import TetherSystem
from .wind_audio import WindAudioSystem

__all__ = [
    "AutopilotSystem",
    "BoundarySystem",
    "CollisionRoutingSystem",
    "CrashAudioSystem",
    "DamageSystem",
    "EngineAudioSystem",
    "EngineSystem",
    "FallingSystem",
    "FlightSystem",
    "PhysicsSystem",
    "ProjectileSystem",
    "TetherSystem",
    "WindAudioSystem",
]
