"""Plain records. Set a field at any time, and the next tick obeys."""

from .airframes import Airframe, RotorAirframe, WingAirframe
from .body import RIM_COLLIDER, Altitude, Impact, Obstacle, Pose, RayHit, RigidBody
from .boundary import BoundaryZone, ZoneType, out_of_bounds
from .damage import DamageState, DamageStatus
from .engine import Controls, Engine, EngineState, Mount
from .flight import Aircraft, Autopilot, FixedWing, Rotorcraft, Wind
from .projectile import Projectile
from .sound import Acoustics, CrashSound, Listener, RotorSound, RunningSound, StartSound, WindSound
from .terrain import Terrain
from .tether import Tether

__all__ = [
    "RIM_COLLIDER",
    "Acoustics",
    "Aircraft",
    "Airframe",
    "Altitude",
    "Autopilot",
    "BoundaryZone",
    "Controls",
    "CrashSound",
    "DamageState",
    "DamageStatus",
    "Engine",
    "EngineState",
    "FixedWing",
    "Impact",
    "Listener",
    "Mount",
    "Obstacle",
    "Pose",
    "Projectile",
    "RayHit",
    "RigidBody",
    "RotorAirframe",
    "RotorSound",
    "Rotorcraft",
    "RunningSound",
    "StartSound",
    "Terrain",
    "Tether",
    "Wind",
    "WindSound",
    "WingAirframe",
    "ZoneType",
    "out_of_bounds",
]
