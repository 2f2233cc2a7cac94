"""A game's own subclasses of our components."""

from dataclasses import field, fields, is_dataclass, make_dataclass

import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft import components

ARGUMENTS = {
    air.BoundaryZone: ([],),
    air.Obstacle: (5,),
    air.RigidBody: (pymunk.Body(1, 1),),
    air.Tether: (1, 5),
}
WITH_DERIVED_FIELDS = [
    kind
    for kind in vars(components).values()
    if is_dataclass(kind) and not all(each.init for each in fields(kind))
]


@pytest.mark.parametrize("base", WITH_DERIVED_FIELDS)
def test_a_plain_dataclass_subclass_has_all_of_its_bases_fields(base):
    own = make_dataclass("Own", [("extra", int, field(default=3, kw_only=True))], bases=(base,))
    component = own(*ARGUMENTS.get(base, ()))
    assert [each.name for each in fields(base) if not hasattr(component, each.name)] == []
