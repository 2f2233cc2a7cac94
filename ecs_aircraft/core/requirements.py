"""Components that mean nothing without another on the same entity, or without a system."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from .tables import Tables

T = TypeVar("T")

_NEEDED_SYSTEMS: dict[type, tuple[type, str]] = {}


def requires(*partners: type) -> Callable[[type[T]], type[T]]:
    """Decorates a component class: adding one to an entity that lacks any of `partners` is an error."""

    def declare(kind: Any) -> Any:
        kind.__partners__ = (*getattr(kind, "__partners__", ()), *partners)
        return kind

    return declare


def require_system(component: type, system: type, fix: str) -> None:
    """Make it an error to use a `component` in a simulation to which `system` has never been added.

    The message ends with `fix`, such as "Call weather.install(sim)".
    """
    _NEEDED_SYSTEMS[component] = system, fix


def check_requirements(tables: Tables, systems_added: Collection[type]) -> None:
    """Checks each component once, when it is first seen. Taking a partner or a system away just switches it off."""
    for kind, (system, fix) in _NEEDED_SYSTEMS.items():
        if system not in systems_added and (entities := tables.world.entities_with(kind)):
            raise ValueError(
                f"Entity {min(entities)} has a {kind.__name__}, which needs {system.__name__}. {fix}"
            )
    for kind in list(tables.world.component_types()):
        if partners := getattr(kind, "__partners__", ()):
            unchecked = tables.store(kind).unchecked
            for entity in list(unchecked):
                del unchecked[entity]
                present = tables.world.entities[entity]
                for partner in partners:
                    if partner not in present and not any(issubclass(each, partner) for each in present):
                        raise ValueError(
                            f"Entity {entity} has {kind.__name__} but no {_name(partner)}; add that to it"
                        )


def waive_requirements(tables: Tables) -> None:
    """For components that come back in a restore. Their partners may have been taken away since they were checked."""
    for kind in list(tables.world.component_types()):
        if hasattr(kind, "__partners__"):
            tables.store(kind).unchecked.clear()


def _name(partner: type[object]) -> str:
    """A base class that is never added itself goes by the names of its subclasses."""
    if vars(partner).get("__abstract__"):
        return " or ".join(sorted({each.__name__ for each in partner.__subclasses__()}))
    return partner.__name__
