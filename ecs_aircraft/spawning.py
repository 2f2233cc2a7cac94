"""Builds a whole aircraft from a preset."""

import esper
import pymunk

from .components import (
    Altitude,
    Controls,
    CrashSound,
    DamageState,
    Engine,
    EngineState,
    FixedWing,
    Mount,
    Pose,
    RigidBody,
    Rotorcraft,
    RotorSound,
    RunningSound,
    StartSound,
    WindSound,
    WingAirframe,
)
from .presets import Preset

CRUISE_THROTTLE = 0.75
"""For an aeroplane that is spawned running in the air."""
ELASTICITY, FRICTION = 0.15, 0.5
_USUAL_ENGINE = Engine()


def spawn(preset: Preset, pose: Pose, speed: float, running: bool, units_per_meter: float) -> int:
    airframe = preset.airframe
    rigid = _rigid_body(preset, units_per_meter)
    rigid.body.angle, rigid.body.position = pose.angle, pose.position
    rigid.body.velocity = rigid.body.rotation_vector * (speed * units_per_meter)
    flier: FixedWing | Rotorcraft
    if isinstance(airframe, WingAirframe):
        throttle = CRUISE_THROTTLE if running and pose.height and speed else 0.0
        flier, controls = FixedWing(airframe, speed), Controls(throttle)
    else:
        throttle = 1.0
        flier, controls = Rotorcraft(airframe, speed, rotor_rpm=airframe.rotor_rpm * running), Controls()
    altitude = Altitude(pose.height, thickness=preset.thickness)
    damage = DamageState(spawn_pose=pose, respawn_speed=speed)
    entity = esper.create_entity(rigid, altitude, flier, controls, damage, CrashSound(), WindSound())
    if isinstance(flier, Rotorcraft):
        esper.add_component(entity, RotorSound())

    rpm = _USUAL_ENGINE.idle_rpm + (_USUAL_ENGINE.max_rpm - _USUAL_ENGINE.idle_rpm) * throttle
    for index in range(airframe.engines):
        engine = Engine(EngineState.RUNNING, rpm=rpm) if running else Engine()
        across = (index - (airframe.engines - 1) / 2) * preset.engine_spacing * units_per_meter
        carrier = entity if airframe.engines == 1 else esper.create_entity(Mount(entity, (0.0, across)))
        for component in (engine, StartSound(preset.start_clip), RunningSound(preset.running_clip)):
            esper.add_component(carrier, component)
    return entity


def _rigid_body(preset: Preset, scale: float) -> RigidBody:
    body = pymunk.Body(preset.airframe.mass, preset.moment * scale * scale)
    names: dict[pymunk.Shape, str] = {}
    for name, outline in preset.colliders.items():
        shape = pymunk.Poly(body, [(x * scale, y * scale) for x, y in outline])
        shape.elasticity, shape.friction = ELASTICITY, FRICTION
        names[shape] = name
    return RigidBody(body, names)
