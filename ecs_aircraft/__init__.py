"""Aircraft for esper games: flight, crashes, zones and sound, over pymunk and pygame.mixer."""

from . import _dependencies  # noqa: F401  (first, to refuse an old esper or pymunk)

# isort: split
from . import presets
from .audio import Clip, Output, Recorder, Silent, Speakers, clips
from .components import (
    RIM_COLLIDER,
    Acoustics,
    Aircraft,
    Airframe,
    Altitude,
    Autopilot,
    BoundaryZone,
    Controls,
    CrashSound,
    DamageState,
    DamageStatus,
    Engine,
    EngineState,
    FixedWing,
    Impact,
    Listener,
    Mount,
    Obstacle,
    Pose,
    Projectile,
    RayHit,
    RigidBody,
    RotorAirframe,
    Rotorcraft,
    RotorSound,
    RunningSound,
    StartSound,
    Terrain,
    Tether,
    Wind,
    WindSound,
    WingAirframe,
    ZoneType,
    out_of_bounds,
)
from .core.event_queue import Event
from .core.memo import Memo
from .core.requirements import requires
from .core.system import System
from .core.tables import Table
from .core.watching import watched
from .events import (
    BoundaryEntered,
    BoundaryExited,
    Collided,
    Crashed,
    EngineStateChanged,
    ProjectileHit,
    Respawned,
)
from .flight.engines import EngineOutput, EngineStatus
from .flight.envelope import Envelope, measure_envelope
from .flight.fixed_wing import FixedWingModel
from .flight.fixed_wing.design import design_airframe
from .flight.guidance import Goal, Situation
from .flight.model import FlightModel, flight_models, register_flight_model
from .flight.motion import Motion
from .flight.rotorcraft import RotorcraftModel
from .physics.api import Physics, ZoneContacts
from .physics.body_arrays import BodyArrays
from .physics.internal import is_internal
from .physics.point_queries import PointHit
from .presets import Preset
from .simulation import Simulation, install
from .systems import (
    AutopilotSystem,
    BoundarySystem,
    CollisionRoutingSystem,
    CrashAudioSystem,
    DamageSystem,
    EngineAudioSystem,
    EngineSystem,
    FallingSystem,
    FlightSystem,
    PhysicsSystem,
    ProjectileSystem,
    TetherSystem,
    WindAudioSystem,
)
from .systems.loop_emitter import LoopEmitter
from .tiled import Level, LevelError, LevelObject, LevelWarning, load_level, read_level
from .validation import Range

__version__ = "0.2.0.dev0"

__all__ = [
    "RIM_COLLIDER",
    "Acoustics",
    "Aircraft",
    "Airframe",
    "Altitude",
    "Autopilot",
    "AutopilotSystem",
    "BodyArrays",
    "BoundaryEntered",
    "BoundaryExited",
    "BoundarySystem",
    "BoundaryZone",
    "Clip",
    "Collided",
    "CollisionRoutingSystem",
    "Controls",
    "CrashAudioSystem",
    "CrashSound",
    "Crashed",
    "DamageState",
    "DamageStatus",
    "DamageSystem",
    "Engine",
    "EngineAudioSystem",
    "EngineOutput",
    "EngineState",
    "EngineStateChanged",
    "EngineStatus",
    "EngineSystem",
    "Envelope",
    "Event",
    "FallingSystem",
    "FixedWing",
    "FixedWingModel",
    "FlightModel",
    "FlightSystem",
    "Goal",
    "Impact",
    "Level",
    "LevelError",
    "LevelObject",
    "LevelWarning",
    "Listener",
    "LoopEmitter",
    "Memo",
    "Motion",
    "Mount",
    "Obstacle",
    "Output",
    "Physics",
    "PhysicsSystem",
    "PointHit",
    "Pose",
    "Preset",
    "Projectile",
    "ProjectileHit",
    "ProjectileSystem",
    "Range",
    "RayHit",
    "Recorder",
    "Respawned",
    "RigidBody",
    "RotorAirframe",
    "RotorSound",
    "Rotorcraft",
    "RotorcraftModel",
    "RunningSound",
    "Silent",
    "Simulation",
    "Situation",
    "Speakers",
    "StartSound",
    "System",
    "Table",
    "Terrain",
    "Tether",
    "TetherSystem",
    "Wind",
    "WindAudioSystem",
    "WindSound",
    "WingAirframe",
    "ZoneContacts",
    "ZoneType",
    "clips",
    "design_airframe",
    "flight_models",
    "install",
    "is_internal",
    "load_level",
    "measure_envelope",
    "out_of_bounds",
    "presets",
    "read_level",
    "register_flight_model",
    "requires",
    "watched",
]
