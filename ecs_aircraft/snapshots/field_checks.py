"""Checks that a stored object's fields fit its class as it is today, so that none is lost or left unset."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from difflib import get_close_matches
from inspect import getattr_static
from numbers import Real
from types import MemberDescriptorType
from typing import Any, get_origin

import numpy as np

from ..validation import BOOLEAN, Instance, Range, annotations_of, is_ours, rules_of, without_rule
from .attributes import Presence, declared_attributes
from .type_names import name_of


def complete_fields(
    kind: type, values: dict[str, Any], saved_as: Mapping[str, int] | None, ignored: Collection[str] | None
) -> dict[str, Any]:
    """`values`, with defaults for what the class has gained or the game ignores.

    `saved_as` is the class's `declared_attributes` when the file was saved, if the file has them. `ignored` is
    None while it is not yet known, and then a missing field passes.
    """
    declared = declared_attributes(kind)
    absent = [name for name in declared if name not in values and name not in (ignored or ())]
    gained = [name for name in absent if _is_new(declared[name], name, saved_as)]
    unknown = [name for name in values if name not in declared]
    if kind.__dictoffset__:  # an attribute that was set from outside the class is kept as it is
        if saved_as is not None:
            unknown = [name for name in unknown if name in saved_as]
        elif ignored is None or not gained:
            unknown = []
    if unknown:
        raise unknown_field(kind, unknown[0], gained or absent)
    defaults = _defaults(kind, values)
    required = {field.name for field in fields(kind)} if is_dataclass(kind) else set()
    for name in declared:
        if name in values or name in defaults or (name not in required and _has_class_default(kind, name)):
            continue
        if ignored is not None and name not in ignored and (name in gained or name in required):
            raise missing_field(kind, name)
        if declared[name] and (ignored is None or name in ignored):
            defaults[name] = None
    return defaults | values


def _is_new(presence: Presence, name: str, saved_as: Mapping[str, int] | None) -> bool:
    """Whether the class has gained this attribute since the save, or now sets it more surely than it did."""
    return (
        presence is Presence.ALWAYS if saved_as is None else presence > saved_as.get(name, Presence.OPTIONAL)
    )


def _has_class_default(kind: type, name: str) -> bool:
    member = getattr_static(kind, name, MISSING)
    return member is not MISSING and not isinstance(member, MemberDescriptorType)


def _defaults(kind: type, given: Collection[str]) -> dict[str, Any]:
    found = {}
    for field in fields(kind) if is_dataclass(kind) else ():
        if field.name not in given:
            if field.default_factory is not MISSING:
                found[field.name] = field.default_factory()
            elif field.default is not MISSING:
                found[field.name] = field.default
    return found


def unknown_field(kind: type, name: str, candidates: Sequence[str], what: str = "field") -> ValueError:
    """`candidates` are the names that it may have been given since."""
    stored = f"{name_of(kind)}.{name}"
    if is_ours(kind):
        return ValueError(f"it has {stored}, which this version of ecs-aircraft does not know")
    guess = next(iter(get_close_matches(name, candidates, 1, cutoff=0)), "new_name")
    return ValueError(
        f"it has {stored}, which is not a {what} of that class. If it has been renamed, pass "
        f'renamed={{"{stored}": "{guess}"}} to Snapshot.load, or renamed={{"{stored}": None}} to drop it'
    )


def missing_field(kind: type, name: str) -> ValueError:
    where = "" if is_dataclass(kind) or issubclass(kind, tuple) else " in the class's body"
    return ValueError(
        f"it has no {kind.__name__}.{name}; give that field a default{where}. If it had another name, pass "
        f'renamed={{"{name_of(kind)}.old_name": "{name}"}} to Snapshot.load'
    )


def _check_number(label: str, value: Any, annotation: type) -> None:
    if annotation is not float:
        Range(-(2**63), 2**63).accept(label, value)
    elif math.isnan(value) and ".autopilot_" not in label:  # there it means that no command was given
        raise ValueError(f"{label} must be a number, got {value}")


def check_values(kind: type, values: dict[str, Any]) -> None:
    """Check each value against its field's rule. Our own fields that have no rule are checked by their type."""
    rules, ours = rules_of(kind), is_ours(kind)
    for name, value in values.items():
        label, annotation = f"{kind.__name__}.{name}", without_rule(annotations_of(kind).get(name))
        if name.startswith("__"):
            raise ValueError(f"{label} cannot be loaded")
        if rules.get(name, BOOLEAN) is not BOOLEAN:  # a file from 0.2 may have any number in a bool field
            rules[name].accept(label, value)
        elif ours and annotation in (float, int, bool) and not isinstance(value, np.bool_):
            _check_number(label, Instance(Real).accept(label, value), annotation)
        elif ours and get_origin(annotation) in (list, dict):
            Instance(get_origin(annotation)).accept(label, value)
