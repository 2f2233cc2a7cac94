"""Set-ups that are allowed, but that are seldom what was meant."""

import math
import time
from collections.abc import Iterator

import esper
import pymunk

from . import components
from .components import (
    Altitude,
    BoundaryZone,
    CrashSound,
    DamageState,
    Engine,
    Listener,
    Mount,
    RigidBody,
    Tether,
)
from .flight.lift_off import too_weak
from .flight.model import flight_models, models_of
from .physics.narrow_phase.outline import outline_of
from .physics.world import PhysicsWorld
from .runtime import Runtime

FASTEST = 300.0
"""Nothing is missed up to this speed, m/s."""
FAST_FOR_METERS = 150.0
"""A body that is faster than this suggests a game in pixels, m/s."""
LARGEST = 90.0
"""So does an aircraft that is wider than this, m."""
SMALL = 5.0
"""Across, m: a bullet or a crate, which is not meant to reach the sky."""
PATIENCE = 3.0
"""Seconds after which a game should have run a frame."""


def find_mistakes(runtime: Runtime) -> list[str]:
    physics = runtime.physics
    found = [*_in_loop(runtime), *_in_world(), *_in_component_types(runtime), *_in_impacts(runtime)]
    powered = {entity for entity, _ in esper.get_component(Engine)}
    powered |= {mount.aircraft for entity, mount in esper.get_component(Mount) if entity in powered}
    for entity, rigid in sorted(esper.get_component(RigidBody)):
        if esper.entity_exists(entity):
            mistakes = *_in_body(entity, rigid, physics), *_in_airframe(entity, rigid.body, entity in powered)
            found += [f"Entity {entity}: {mistake}" for mistake in mistakes]
    return found


def _in_loop(runtime: Runtime) -> Iterator[str]:
    physics, frames = runtime.physics, runtime.loop.frames
    waited = runtime.stepper.stepped_by_game > PATIENCE or time.monotonic() - runtime.installed_at > PATIENCE
    if waited and not frames:
        yield "esper.process has never been called in this world, so no system has run. Call it once a frame."
    if runtime.we_step and runtime.stepper.stepped_by_game:
        yield "The space is stepped both by us and by the game. Remove your space.step, or install with step=False."
    if not runtime.we_step and physics.space.current_time_step == 0 and frames > 60:
        yield "Nothing steps the space. Call space.step in your loop, or install with step=True."


def _in_world() -> Iterator[str]:
    if len(listeners := esper.get_component(Listener)) > 1:
        yield f"There are {len(listeners)} Listeners, and only one can be heard through. Delete the others."
    for entity, zone in esper.get_component(BoundaryZone):
        if not zone.shapes:
            yield f"Entity {entity}: its BoundaryZone has no shapes, so nothing can enter it. Give it some."
    for entity, mount in esper.get_component(Mount):
        if not esper.try_component(mount.aircraft, RigidBody):
            yield f"Entity {entity}: Mount.aircraft is {mount.aircraft}, which has no RigidBody. Name the aircraft."
    for entity, (_, altitude) in esper.get_components(Tether, Altitude):
        if not (altitude.falls or models_of(entity)):
            yield f"Entity {entity}: it is on a Tether but has no weight, so it floats. Use Altitude(falls=True)."


def _in_component_types(runtime: Runtime) -> Iterator[str]:
    """esper finds a component only by the exact type that it was added as."""
    ours = {getattr(components, name) for name in components.__all__}
    ours |= {model.component for model in flight_models()}
    for entity, own in runtime.world.entities.items():
        for kind, component in own.items():
            if isinstance(component, type) and component in ours:
                name = component.__name__
                yield f"Entity {entity}: it has the class {name}, which does nothing. Add an instance: {name}(...)."
            elif kind not in ours and (base := next((each for each in kind.__mro__ if each in ours), None)):
                if base is components.Aircraft:
                    yield f"Entity {entity}: its {kind.__name__} has no flight model. Use register_flight_model."
                elif own.get(base) is not component:
                    yield (
                        f"Entity {entity}: its {kind.__name__} is ignored, since esper does not count a subclass as a "
                        f"{base.__name__}. Use esper.add_component(entity, component, type_alias={base.__name__})."
                    )


def _in_impacts(runtime: Runtime) -> Iterator[str]:
    scale, named = runtime.physics.units_per_meter, set()
    for entity, height, impact in runtime.physics_api.impacts_high_up:
        if impact.other and entity not in named and abs(outline_of(impact.other).box[1]) / scale < SMALL / 2:
            named.add(entity)
            other = "a small shape" if impact.other_entity is None else f"entity {impact.other_entity}"
            yield (
                f"Entity {entity}: {height:.0f} m up, it hit {other}, which has no height and so reaches the sky. "
                "Give that a RigidBody with an Altitude, or with an Obstacle."
            )


def _in_body(entity: int, rigid: RigidBody, physics: PhysicsWorld) -> Iterator[str]:
    body, scale = rigid.body, physics.units_per_meter
    solid = [shape for shape in body.shapes if not shape.sensor]
    if not solid:
        yield "its body has no solid shape, so it hits nothing. Make one, such as pymunk.Circle(body, 1)."
    elif body.space is not None and any(shape.space is None for shape in solid):
        yield "its body is in the space, but not all of its shapes are. Add them with space.add."
    if (entry := physics.bodies.by_id.get(body.id)) and body.space is None and entry.rigid is rigid:
        yield "its body was taken out of the space, so it does nothing. Add it again, or repose it."
    if strays := [name for shape, name in rigid.collider_names.items() if shape not in body.shapes]:
        yield f"collider_names has {strays} for shapes that are not on its body. Use its own shapes as the keys."
    if body.body_type == pymunk.Body.STATIC:
        return

    speed, size = body.velocity.length / scale, 2 * max(map(_reach, solid), default=0) / scale
    can_crash = esper.has_component(entity, DamageState) or esper.has_component(entity, CrashSound)
    if scale == 1 and (speed > FAST_FOR_METERS or (can_crash and size > LARGEST)):
        yield (
            f"it is {size:.0f} m across and moves at {speed:.0f} m/s, which suggests pixels. "
            "Pass units_per_meter, the pixels in a metre, to install."
        )
    elif speed > FASTEST:
        yield f"it moves at {speed:.0f} m/s, above the {FASTEST:g} m/s that we test to. Check units_per_meter."


def _in_airframe(entity: int, body: pymunk.Body, powered: bool) -> Iterator[str]:
    models = models_of(entity)
    if not models or body.body_type == pymunk.Body.STATIC:
        return
    if len(models) > 1:
        names = " and ".join(model.component.__name__ for model, _ in models)
        yield f"it has both {names}, so its weight acts twice. Remove one."
    model, aircraft = models[0]
    dynamic = body.body_type == pymunk.Body.DYNAMIC
    empty = body.mass - aircraft.carried_mass
    if dynamic and not math.isclose(empty, aircraft.airframe.mass, rel_tol=0.01):
        yield (
            f"its body weighs {empty:g} kg but flies as its airframe's {aircraft.airframe.mass:g} kg. "
            "Use dataclasses.replace(airframe, mass=...)."
        )
    elif aircraft.airframe.engines and powered:
        yield from too_weak(entity, model, aircraft)
    if aircraft.airframe.engines and not powered:
        yield "it has an airframe but no Engine, so it has no power. Add one, or mount one on it."
    yield from model.diagnose(entity, aircraft)


def _reach(shape: pymunk.Shape) -> float:
    outline = outline_of(shape)
    return max(map(abs, outline.points)) + outline.radius
