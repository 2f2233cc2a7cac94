"""Taking points away, and giving them back."""

import math
from collections.abc import Sized

import esper
from pymunk import Vec2d

import ecs_aircraft as air
from ecs_aircraft.extending import EntityId

from .events import Damaged, Destroyed
from .health import Health

_POINTS, _ENTITY = air.Range(0), EntityId(optional=True)


def damage(
    sim: air.Simulation,
    entity: int,
    amount: float,
    by: int | None = None,
    part: str = "",
    point: tuple[float, float] | None = None,
) -> None:
    """Take points from an entity, as a hit does. It does nothing to one that has no `Health`, or is destroyed.

    Its `armor` is taken off the `amount`. `part` is a collider's name. `point`, in the space's units, says which of
    several engines is the nearest.
    """
    _check_sim("damage", sim)
    _POINTS.accept("damage amount", amount)
    _ENTITY.accept("damage entity", entity)
    _ENTITY.accept("damage by", by)
    if point is not None and not (isinstance(point, Sized) and len(point) == 2):
        raise TypeError(f"damage point must be (x, y), got {point!r}")
    with sim.world():
        if part not in ("", air.RIM_COLLIDER) and (rigid := esper.try_component(entity, air.RigidBody)):
            _check_collider("damage part is", entity, rigid, part)
    take_hit(sim, entity, amount, by, part, point)


def take_hit(
    sim: air.Simulation,
    entity: int,
    amount: float,
    by: int | None,
    part: str,
    point: tuple[float, float] | None,
) -> None:
    """`damage` with no checks. The part that was hit may have been shot off earlier in the tick."""
    with sim.world():
        health = esper.try_component(entity, Health) if esper.entity_exists(entity) else None
        if health is None or health.destroyed or amount <= health.armor:
            return
        amount -= health.armor
        lost = min(amount, health.points)
        health.points -= lost
        health.last_hit_by = by or health.last_hit_by
        if hit := health.part(part):
            health.part_damage[part] = min(health.part_damage.get(part, 0.0) + amount, hit.points)
            if hit.engine and (engine := _nearest_engine(sim, entity, point)):
                engine.condition = max(engine.condition - amount / hit.points, 0.0)
            if hit.controls:
                _weaken_controls(entity, health)
        sim.post(Damaged(entity, by, part, lost))
        if health.points == 0:
            _destroy(sim, entity, health)


def repair(sim: air.Simulation, entity: int, points: float | None = None) -> None:
    """Give an entity back so many points, or all of them. Its parts and engines mend in proportion.

    An engine that has stopped is not restarted. A wreck is not repaired: respawn it.
    """
    _check_sim("repair", sim)
    wanted = math.inf if points is None else _POINTS.accept("repair points", points)
    with sim.world():
        if not (esper.entity_exists(entity) and esper.has_component(entity, Health)):
            raise ValueError(f"Entity {entity!r} has no Health, so it cannot be repaired")
        if sim.is_wreck(entity) or not wanted:
            return
        health = esper.component_for_entity(entity, Health)
        missing = max(health.max_points - health.points, 0.0)
        unmended = 1 - wanted / missing if wanted < missing else 0.0
        health.points, health.destroyed = health.points + min(wanted, missing), False
        health.part_damage = {name: lost * unmended for name, lost in health.part_damage.items()}
        for engine in sim.engines(entity):
            engine.condition = 1 - (1 - engine.condition) * unmended
        _weaken_controls(entity, health)
        if not unmended:
            health.part_damage, health.last_hit_by = {}, None


class HealthSystem(air.System):
    """Destroys what has crashed or has no points left, and repairs what has respawned."""

    tables_only = True

    def __init__(self, sim: air.Simulation) -> None:
        super().__init__(sim)
        self._check_parts = air.Memo(_check_parts)
        self._unsubscribe = [sim.on(air.Crashed, self._on_crashed), sim.on(air.Respawned, self._on_respawned)]

    def process(self, dt: float) -> None:
        """Catch up with the points that the game has set for itself."""
        if not (healths := self.sim.table(Health)):
            return
        self._check_parts(healths, healths["parts"])
        for entity in healths.entities[(healths["points"] == 0) != healths["destroyed"]].tolist():
            health = esper.component_for_entity(entity, Health)
            if health.points == 0:
                _destroy(self.sim, entity, health)
            elif not self.sim.is_wreck(entity):
                health.destroyed = False

    def stop(self) -> None:
        """Stop handling events."""
        for unsubscribe in self._unsubscribe:
            unsubscribe()

    def _on_crashed(self, event: air.Crashed) -> None:
        health = esper.try_component(event.entity, Health)
        if health and not health.destroyed and self.sim.is_wreck(event.entity):
            _destroy(self.sim, event.entity, health)

    def _on_respawned(self, event: air.Respawned) -> None:
        if esper.has_component(event.entity, Health):
            for engine in self.sim.engines(event.entity):
                if engine.condition == 0:  # or it would come back in mid-air with a dead engine
                    engine.state, engine.rpm = air.EngineState.RUNNING, engine.max_rpm
            repair(self.sim, event.entity)


def _destroy(sim: air.Simulation, entity: int, health: Health) -> None:
    health.points, health.destroyed = 0.0, True
    sim.post(Destroyed(entity, health.last_hit_by))
    if esper.has_component(entity, air.DamageState):
        sim.crash(entity)


def _nearest_engine(sim: air.Simulation, entity: int, point: tuple[float, float] | None) -> air.Engine | None:
    """The working engine that is nearest to a point of the space, or to the aircraft's middle."""
    local = sim.body_of(entity).world_to_local(point) if point else Vec2d(0, 0)
    distances = {}
    for carrier in sim.engine_entities(entity):
        engine = esper.component_for_entity(carrier, air.Engine)
        mount = esper.try_component(carrier, air.Mount)
        if engine.condition > 0:
            distances[engine] = local.get_distance(mount.offset if mount else (0, 0))
    return min(distances, key=distances.__getitem__, default=None)


def _weaken_controls(entity: int, health: Health) -> None:
    """Set the fields of `ControlDamage` that the hit parts name. The others are left to the game."""
    undamaged, values = air.ControlDamage(), dict[str, float]()
    for name, lost in health.part_damage.items():
        if part := health.part(name):
            for field, ruined in part.controls.items():
                change = (ruined - getattr(undamaged, field)) * min(lost / part.points, 1.0)
                values[field] = values.get(field, getattr(undamaged, field)) + change
    if values and esper.has_component(entity, air.Controls):
        if not esper.has_component(entity, air.ControlDamage):
            esper.add_component(entity, undamaged)
        controls = esper.component_for_entity(entity, air.ControlDamage)
        for field, value in values.items():
            setattr(controls, field, min(max(value, -1.0 if field.endswith("bias") else 0.0), 1.0))


def _check_parts(healths: air.Table[Health], _: object) -> None:
    for entity, parts in zip(healths.entities.tolist(), healths["parts"], strict=True):
        if parts and (rigid := esper.try_component(entity, air.RigidBody)):
            for name in parts:
                _check_collider("Health.parts has", entity, rigid, name)


def _check_collider(label: str, entity: int, rigid: air.RigidBody, name: str) -> None:
    if name not in rigid.collider_names.values():
        colliders = sorted(set(rigid.collider_names.values()))
        raise ValueError(f"Entity {entity}: {label} {name!r}, but its colliders are {colliders}")


def _check_sim(function: str, sim: object) -> None:
    if not isinstance(sim, air.Simulation):
        raise TypeError(f"combat.{function} takes the simulation from air.install() first, got {sim!r}")
