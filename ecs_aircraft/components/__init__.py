"""The components: plain records. Set a field at any time, and the next tick obeys.

Start at `body` (where a thing is) and `flight` (what makes it fly). `airframes` has an aircraft's fixed figures,
`engine` its engines and `Controls`, `axes` the table of control axes, and `sound` what it sounds like.

A field with `init=False` has a `default_factory`: Python never sets a plain default in a subclass without slots.
"""

from .airfield import Runway, Stand, Taxiway
from .airframes import Airframe, RotorAirframe, WingAirframe
from .atmosphere import Atmosphere
from .body import RIM_COLLIDER, Altitude, Impact, Obstacle, Pose, RayHit, RigidBody
from .boundary import BoundaryZone, ZoneType, out_of_bounds
from .control_damage import ControlDamage
from .damage import DamageState, DamageStatus
from .engine import Controls, Engine, EngineState, Mount
from .flight import Aircraft, Autopilot, FixedWing, Rotorcraft, Wind
from .loads import Fuel, Payload
from .moving_air import AirDrag, LocalWind
from .projectile import Projectile
from .sound import (
    Acoustics,
    ActuatorSound,
    CrashSound,
    LightOffSound,
    Listener,
    RotorSound,
    RunningSound,
    StallSound,
    StartSound,
    TyreSound,
    WindSound,
)
from .surface import Surface
from .terrain import Terrain
from .tether import Tether
from .trip import Advice, Phase, Trip

__all__ = [
    "RIM_COLLIDER",
    "Acoustics",
    "ActuatorSound",
    "Advice",
    "AirDrag",
    "Aircraft",
    "Airframe",
    "Altitude",
    "Atmosphere",
    "Autopilot",
    "BoundaryZone",
    "ControlDamage",
    "Controls",
    "CrashSound",
    "DamageState",
    "DamageStatus",
    "Engine",
    "EngineState",
    "FixedWing",
    "Fuel",
    "Impact",
    "LightOffSound",
    "Listener",
    "LocalWind",
    "Mount",
    "Obstacle",
    "Payload",
    "Phase",
    "Pose",
    "Projectile",
    "RayHit",
    "RigidBody",
    "RotorAirframe",
    "RotorSound",
    "Rotorcraft",
    "RunningSound",
    "Runway",
    "StallSound",
    "Stand",
    "StartSound",
    "Surface",
    "Taxiway",
    "Terrain",
    "Tether",
    "Trip",
    "TyreSound",
    "Wind",
    "WindSound",
    "WingAirframe",
    "ZoneType",
    "out_of_bounds",
]
