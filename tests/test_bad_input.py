import dataclasses
import functools
import gc
import math
import re

import esper
import numpy as np
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft import combat
from ecs_aircraft.testing import AirWorld


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: air.Engine(throttle=1.5), "Engine.throttle must be from 0 to 1, got 1.5"),
        (lambda: air.Engine(stall_rpm=0), "Engine.stall_rpm must be above 0, got 0"),
        (lambda: air.Engine(max_rpm=500), "below max_rpm (500), got 750"),
        (lambda: air.Engine(state="RUNNING"), "Engine.state must be of type EngineState, got 'RUNNING'"),
        (lambda: air.Controls(pitch=math.nan), "Controls.pitch must be from -1 to 1, got nan"),
        (
            lambda: air.DamageState(impact_threshold=-1),
            "DamageState.impact_threshold must be 0 or more, got -1",
        ),
        (lambda: air.DamageState(on_crashed=print), "DamageState.on_crashed must be a list"),
        (
            lambda: air.DamageState(spawn_pose=(3, 4)),
            "DamageState.spawn_pose position must be two finite numbers",
        ),
        (lambda: air.Altitude(height="high"), "Altitude.height must be a number, got 'high'"),
        (lambda: air.RigidBody(None), "RigidBody.body must be of type Body, got None"),
        (lambda: air.BoundaryZone(pymunk.Circle(None, 1)), "BoundaryZone.shapes must be a list"),
        (lambda: air.FixedWing(air.presets.TRAINER), "FixedWing.airframe must be of type WingAirframe"),
        (lambda: setattr(air.Autopilot(), "target", (0, math.nan)), "Autopilot.target must be two finite"),
        (lambda: setattr(air.Engine(), "state", 3), "Engine.state must be of type EngineState, got 3"),
        (lambda: air.Wind((1, math.inf)), "Wind.velocity must be two finite numbers (x, y), got (1, inf)"),
        (lambda: air.out_of_bounds(pymunk.Space(), pymunk.BB(0, 9, 9, 0)), "bottom < top"),
        (
            lambda: air.Preset(air.presets.TWIN.airframe, colliders={"a": ((0, 0), (0, 0), (0, 0))}),
            "with an area",
        ),
        (
            lambda: dataclasses.replace(air.presets.TWIN.airframe, mass=-1),
            "WingAirframe.mass must be above 0",
        ),
        (
            lambda: dataclasses.replace(air.presets.TWIN.airframe, engines=1.5),
            "WingAirframe.engines must be a whole number, got 1.5",
        ),
        (
            lambda: dataclasses.replace(air.presets.HELICOPTER.airframe, blades=2.5),
            "blades must be a whole number",
        ),
        (lambda: setattr(air.Engine(), "rpm", math.nan), "Engine.rpm must be 0 or more, got nan"),
        (lambda: air.Range(high=5).accept("depth", 7), "depth must be 5 or less, got 7"),
        (lambda: air.install(units_per_meter=0), "units_per_meter must be above 0, got 0"),
        (lambda: air.install(systems=[int], audio=air.Silent()), "int is not one of the systems"),
    ],
)
def test_a_bad_value_is_named(make, message):
    with pytest.raises((TypeError, ValueError), match=re.escape(message)):
        make()


@pytest.mark.parametrize(
    ("kind", "field", "bad"),
    [
        (air.Controls, "throttle", 2),
        (air.Controls, "roll", None),
        (air.Engine, "idle_rpm", 5000),
        (air.Controls, "pitch", math.nan),
        (air.Altitude, "height", -1),
        (air.Altitude, "climb_rate", "1"),
    ],
)
def test_a_bad_value_set_later_is_named_by_the_next_tick_and_can_be_put_right(air_world, kind, field, bad):
    plane = air_world.sim.spawn(air.presets.TRAINER, (0, 0), height=50, speed=50, running=True)
    esper.add_component(plane, air.Autopilot(enabled=False))
    air_world.run()
    component = esper.component_for_entity(plane, kind)
    good = getattr(component, field)
    setattr(component, field, bad)
    with pytest.raises(
        (TypeError, ValueError), match=f"{kind.__name__}.{field} .* got {re.escape(repr(bad))}"
    ):
        air_world.run()
    setattr(component, field, good)
    air_world.run(seconds=1)
    assert air_world.body(plane).position.x == pytest.approx(52, abs=2)


SWITCHES = [
    (air.Engine, "enabled"),
    (air.Controls, "enabled"),
    (air.Altitude, "falls"),
    (air.Autopilot, "loop"),
    (combat.Gun, "trigger"),
    (functools.partial(combat.Part, 10), "engine"),
]


@pytest.mark.parametrize(("make", "field"), SWITCHES)
@pytest.mark.parametrize("bad", ["false", None, 2, 0.5, [True]])
def test_a_bool_field_refuses_what_is_not_a_truth_value(make, field, bad):
    with pytest.raises(TypeError, match=re.escape(f".{field} must be True or False, got {bad!r}")):
        make(**{field: bad})


@pytest.mark.parametrize(("make", "field"), SWITCHES)
@pytest.mark.parametrize("value", [0, 1, np.True_, np.False_, np.int64(1)])
def test_a_bool_field_takes_0_1_and_numpys_bools(make, field, value):
    assert getattr(make(**{field: value}), field) is bool(value)


def test_a_games_own_bool_field_takes_anything():
    @air.watched()
    @dataclasses.dataclass(slots=True)
    class Lamp:
        lit: bool = None

    assert Lamp().lit is None


@pytest.mark.parametrize("target", [[300, 300], np.array([300, 300]), pymunk.Vec2d(300, 300)])
def test_a_point_may_be_any_pair(air_world, target):
    plane = air_world.sim.spawn(
        air.presets.TRAINER, np.zeros(2), height=50, speed=np.float32(50), running=True
    )
    esper.add_component(plane, autopilot := air.Autopilot(target=(1, 0)))
    air_world.run()
    autopilot.target = target
    air_world.run(frames=2)
    assert esper.component_for_entity(plane, air.Controls).roll > 0.5


@pytest.mark.parametrize(
    ("make", "missing"),
    [
        (air.StartSound, "StartSound but no Engine"),
        (air.RunningSound, "RunningSound but no Engine"),
        (air.DamageState, "DamageState but no RigidBody"),
        (air.CrashSound, "CrashSound but no RigidBody"),
        (air.WindSound, "WindSound but no RigidBody"),
        (air.Altitude, "Altitude but no RigidBody"),
        (air.Autopilot, "Autopilot but no Controls"),
        (lambda: air.FixedWing(air.presets.TRAINER.airframe), "FixedWing but no RigidBody"),
        (lambda: air.Rotorcraft(air.presets.HELICOPTER.airframe), "Rotorcraft but no RigidBody"),
    ],
)
def test_a_missing_partner_is_named_once(air_world, make, missing):
    entity = esper.create_entity(make())
    with pytest.raises(ValueError, match=f"Entity {entity} has {missing}"):
        air_world.run()
    air_world.run(frames=3)
    assert air_world.sim.time == pytest.approx(3 / 60)


@pytest.mark.parametrize("name", ["position", "velocity", "angle", "angular_velocity", "force"])
def test_a_nan_names_the_entity_and_a_repose_cures_it(game, name):
    game.space.add(game.segment((5, -9), (5, 9)))
    game.plane(at=(0, 50))
    plane = game.plane()
    game.play(0.1)
    setattr(game.body(plane), name, math.nan if name.startswith("ang") else (math.nan, 0))
    with pytest.raises(ValueError, match=f"Entity {plane}: the body's .* must be finite"):
        game.play(0.1)
    game.sim.respawn(plane)
    game.play(0.1)
    assert game.where(plane) == (0, 0)


@pytest.mark.parametrize(("mass", "moment", "name"), [(0, 0, "mass"), (5, 0, "moment")])
def test_a_body_that_pymunk_cannot_step_is_refused(air_world, mass, moment, name):
    entity = esper.create_entity(air.RigidBody(pymunk.Body(mass, moment)))
    with pytest.raises(ValueError, match=f"Entity {entity}: the {name} of RigidBody.body must be"):
        air_world.run()
    esper.delete_entity(entity)
    air_world.run()
    assert len(air_world.space.bodies) == 0


def test_a_body_belongs_to_one_entity_and_one_space(air_world):
    body = air_world.body(air_world.aircraft())
    twin = esper.create_entity(air.RigidBody(body))
    with pytest.raises(ValueError, match=r"Entities 1 and 2 have the same RigidBody\.body"):
        air_world.run()
    esper.delete_entity(twin)
    (elsewhere := pymunk.Space()).add(body)
    with pytest.raises(ValueError, match="in another space"):
        air_world.run()
    assert body.space is elsewhere


def test_a_bad_repose_changes_nothing(air_world):
    plane = air_world.aircraft(at=(1, 2))
    for arguments in [((math.nan, 0),), ((0, 0), math.inf), ((0, 0), 0, 5), ((0, 0), 0, 0, -1)]:
        with pytest.raises(ValueError, match=r"repose|speed"):
            air_world.sim.repose(plane, *arguments)
    assert air_world.body(plane).position == (1, 2)


@pytest.mark.parametrize("arguments", [(), ("screen",), (-1,), (math.nan,)])
def test_a_frame_needs_its_seconds(air_world, arguments):
    with pytest.raises((TypeError, ValueError), match="the frame's seconds"):
        esper.process(*arguments)


def test_milliseconds_are_noticed(air_world):
    with pytest.raises(ValueError, match=r"esper\.process was given 17, which looks like milliseconds"):
        air_world.run(frames=3, fps=1 / 17)


def test_milliseconds_are_noticed_in_the_games_own_step():
    def play(world):
        for _ in range(3):
            world.space.step(17)
            esper.process()

    with (
        AirWorld(space=pymunk.Space()) as world,
        pytest.raises(ValueError, match=r"space\.step was given 17"),
    ):
        play(world)


def test_a_concave_collider_is_refused_even_if_garbage_is_collected_during_the_check(monkeypatch):
    area, bodies = pymunk.Poly.area.fget, []

    def collect_and_reuse_the_memory(poly):
        gc.collect()
        for _ in range(3000):
            bodies.append(pymunk.Body(1, 1))
            bodies[-1].position = 500, 500
        return area(poly)

    monkeypatch.setattr(pymunk.Poly, "area", property(collect_and_reuse_the_memory))
    with pytest.raises(ValueError, match=r"concave at \(2, 1\)"):
        air.Preset(air.presets.TRAINER.airframe, colliders={"a": ((0, 0), (4, 0), (4, 4), (2, 1), (0, 4))})
