"""Set-ups that are allowed, but that are seldom what was meant."""

import math
from collections.abc import Iterator

import esper
import pymunk

from .components import (
    Altitude,
    BoundaryZone,
    CrashSound,
    DamageState,
    Engine,
    FixedWing,
    Listener,
    Mount,
    RigidBody,
    Rotorcraft,
)
from .physics.convex import outline_of
from .physics.world import Physics

FASTEST = 300.0
"""Nothing is missed up to this speed, m/s."""
FAST_FOR_METERS = 150.0
LARGEST = 90.0
"""Across, m: more than any aircraft."""


def find_mistakes(physics: Physics) -> list[str]:
    found = list(_in_world(physics))
    powered = {entity for entity, _ in esper.get_component(Engine)}
    powered |= {mount.aircraft for entity, mount in esper.get_component(Mount) if entity in powered}
    for entity, rigid in sorted(esper.get_component(RigidBody)):
        if esper.entity_exists(entity):
            mistakes = *_in_body(entity, rigid, physics), *_in_airframe(entity, rigid.body, entity in powered)
            found += [f"Entity {entity}: {mistake}" for mistake in mistakes]
    return found


def _in_world(physics: Physics) -> Iterator[str]:
    if physics.we_step and physics.stepped_by_game:
        yield "The space is stepped both by us and by the game. Remove your space.step, or install with step=False."
    if not physics.we_step and physics.space.current_time_step == 0 and physics.frames > 60:
        yield "Nothing steps the space. Call space.step in your loop, or install with step=True."
    if len(listeners := esper.get_component(Listener)) > 1:
        yield f"There are {len(listeners)} Listeners, and only one can be heard through. Delete the others."
    for entity, zone in esper.get_component(BoundaryZone):
        if not zone.shapes:
            yield f"Entity {entity}: its BoundaryZone has no shapes, so nothing can enter it. Give it some."
    for entity, mount in esper.get_component(Mount):
        if not esper.try_component(mount.aircraft, RigidBody):
            yield f"Entity {entity}: Mount.aircraft is {mount.aircraft}, which has no RigidBody. Name the aircraft."


def _in_body(entity: int, rigid: RigidBody, physics: Physics) -> Iterator[str]:
    body, scale = rigid.body, physics.bodies.units_per_meter
    solid = [shape for shape in body.shapes if not shape.sensor]
    if not solid:
        yield "its body has no solid shape, so it hits nothing. Make one, such as pymunk.Circle(body, 1)."
    elif body.space is not None and any(shape.space is None for shape in solid):
        yield "its body is in the space, but not all of its shapes are. Add them with space.add."
    if (member := physics.bodies.by_id.get(body.id)) and body.space is None and member.rigid is rigid:
        yield "its body was taken out of the space, so it does nothing. Add it again, or repose it."
    if strays := [name for shape, name in rigid.collider_names.items() if shape not in body.shapes]:
        yield f"collider_names has {strays} for shapes that are not on its body. Use its own shapes as the keys."
    if body.body_type == pymunk.Body.STATIC:
        return

    speed, size = body.velocity.length / scale, 2 * max(map(_reach, solid), default=0) / scale
    hurt = esper.has_component(entity, DamageState) or esper.has_component(entity, CrashSound)
    if scale == 1 and (speed > FAST_FOR_METERS or (hurt and size > LARGEST)):
        yield (
            f"it is {size:.0f} m across and moves at {speed:.0f} m/s, which suggests pixels. "
            "Pass units_per_meter, the pixels in a metre, to install."
        )
    elif speed > FASTEST:
        yield f"it moves at {speed:.0f} m/s, above the {FASTEST:g} m/s that we test to. Check units_per_meter."
    if hurt and body.body_type == pymunk.Body.KINEMATIC:
        yield "its body is kinematic, and pymunk finds no contact between that and a wall. Make it dynamic."


def _in_airframe(entity: int, body: pymunk.Body, powered: bool) -> Iterator[str]:
    wing, rotor = esper.try_component(entity, FixedWing), esper.try_component(entity, Rotorcraft)
    flier, altitude = wing or rotor, esper.try_component(entity, Altitude)
    if flier is None or body.body_type == pymunk.Body.STATIC:
        return
    if wing and rotor:
        yield "it has both FixedWing and Rotorcraft, so its weight acts twice. Remove one."
    dynamic = body.body_type == pymunk.Body.DYNAMIC
    if dynamic and not math.isclose(body.mass, flier.airframe.mass, rel_tol=0.01):
        yield (
            f"its body weighs {body.mass:g} kg but flies as its airframe's {flier.airframe.mass:g} kg. "
            "Use dataclasses.replace(airframe, mass=...)."
        )
    if flier.airframe.engines and not powered:
        yield "it has an airframe but no Engine, so it has no power. Add one, or mount one on it."
    damage = esper.try_component(entity, DamageState)
    aloft = altitude and not altitude.grounded and damage and damage.spawn_pose and damage.spawn_pose.height
    if wing and aloft and damage and not damage.respawn_speed:
        yield "it respawns in the air with no speed, and will drop. Set DamageState.respawn_speed."


def _reach(shape: pymunk.Shape) -> float:
    outline = outline_of(shape)
    return max(map(abs, outline.points)) + outline.radius
