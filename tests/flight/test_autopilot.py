import math

import esper
import pytest

import ecs_aircraft as air
from ecs_aircraft.presets import HELICOPTER, JET, TRAINER, TWIN

every = pytest.mark.parametrize("preset", [TRAINER, TWIN, HELICOPTER], ids=lambda preset: preset.name)


@pytest.mark.soak
@every
def test_it_holds_height_speed_and_heading(fly, preset):
    goals = [(160, 42, 2.5), (60, 55, -3)]
    crafts = [
        fly(preset, (0, 9000 * k), height=100, speed=48, autopilot=air.Autopilot(*goal))
        for k, goal in enumerate(goals)
    ]
    crafts[0].hold(70)
    for craft, goal in zip(crafts, goals, strict=True):
        assert (craft.altitude.height, craft.airframe.airspeed, craft.body.angle) == pytest.approx(
            goal, rel=0.01
        )


@pytest.mark.soak
@every
def test_it_takes_off_and_lands(fly, preset):
    craft = fly(preset, autopilot=(autopilot := air.Autopilot(40, 42, 0)))
    assert craft.hold(60, until=lambda: craft.altitude.height > 38)
    autopilot.height = 0
    assert craft.hold(60, until=lambda: craft.altitude.grounded)
    assert [(impact.collider, impact.speed < 1.5) for impact in craft.impacts] == [(air.RIM_COLLIDER, True)]


@pytest.mark.soak
@every
def test_it_reaches_any_target_in_a_wind(fly, preset):
    esper.create_entity(air.Wind((3, -5)))
    offsets = [(1500, 0), (-400, 10), (30, 120), (300, -300), (0, 900)]
    crafts = [
        fly(preset, height=100 + 20 * k, speed=48, autopilot=air.Autopilot(100 + 20 * k, 48, target=offset))
        for k, offset in enumerate(offsets)
    ]
    nearest = [math.inf] * len(crafts)

    def all_there():
        nearest[:] = map(
            min, nearest, (c.body.position.get_distance(o) for c, o in zip(crafts, offsets, strict=True))
        )
        return max(nearest) < 20

    assert crafts[0].hold(70, until=all_there), nearest


@pytest.mark.soak
def test_a_helicopter_stops_on_its_target_facing_its_heading(fly):
    craft = fly(HELICOPTER, height=30, autopilot=air.Autopilot(30, heading=1, target=(-300, 200)))
    craft.hold(60)
    assert (*craft.body.position, craft.body.angle) == pytest.approx((-300, 200, 1), abs=0.2)


@pytest.mark.soak
def test_it_leaves_what_is_not_set_to_the_controls(fly):
    plane = fly(TRAINER, height=300, speed=50, autopilot=air.Autopilot(speed=36))
    plane.hold(50, throttle=0.1, roll=0.2)
    assert (plane.controls.throttle, plane.controls.roll) == (0.1, 0.2)
    assert (plane.airframe.airspeed, plane.altitude.climb_rate < -1) == (pytest.approx(36, rel=0.01), True)


@pytest.mark.parametrize("how", ["unset", "disabled", "removed"])
def test_the_stick_is_centred_when_it_lets_go(fly, how):
    plane = fly(TRAINER, height=300, speed=50, autopilot=(autopilot := air.Autopilot(heading=3)))
    plane.hold(1)
    assert plane.controls.roll > 0.5
    if how == "unset":
        autopilot.heading = None
    elif how == "disabled":
        autopilot.enabled = False
    else:
        esper.remove_component(plane.entity, air.Autopilot)
    plane.hold(0.1)
    assert (plane.controls.roll, plane.controls.throttle) == (0, 0.75)


@pytest.mark.soak
def test_a_wing_that_is_asked_for_too_little_speed_stays_up(fly):
    plane = fly(TRAINER, height=100, speed=45, autopilot=air.Autopilot(100, speed=10))
    assert plane.hold(90, until=lambda: plane.airframe.stalled) is None
    assert (plane.altitude.height, plane.airframe.airspeed) == pytest.approx((100, 1.1 * 26.2), rel=0.03)


@pytest.mark.soak
def test_a_helicopter_lands_on_its_target(fly):
    craft = fly(HELICOPTER, height=40, autopilot=air.Autopilot(0, target=(900, 300)))
    assert craft.hold(90, until=lambda: craft.altitude.grounded)
    assert (craft.body.position.get_distance((900, 300)) < 2, craft.impacts[0].speed < 1.5) == (True, True)


@pytest.mark.parametrize(
    ("preset", "speed", "seconds"),
    [
        (TRAINER, 33, 12),
        pytest.param(TRAINER, 29, 60, marks=pytest.mark.soak),
        pytest.param(TWIN, 38, 60, marks=pytest.mark.soak),
        pytest.param(JET, 65, 60, marks=pytest.mark.soak),
    ],
    ids=["trainer", "slowest", "twin", "jet"],
)
def test_a_wing_holds_its_height_in_a_slow_turn(fly, preset, speed, seconds):
    plane = fly(preset, height=500, speed=speed, autopilot=air.Autopilot(500, speed, target=(-900, 50)))
    assert plane.hold(seconds, until=lambda: abs(plane.altitude.height - 500) > 3) is None
    assert plane.body.angle > 0.6


@pytest.mark.soak
@pytest.mark.parametrize(
    ("airframe", "speed", "best"),
    [
        (
            air.design_airframe(mass=12000, top_speed=250, stall_speed=60, climb_rate=60, turn_rate=0.25),
            160,
            60,
        ),
        (
            air.design_airframe(
                mass=9e3, top_speed=290, stall_speed=60, climb_rate=120, turn_rate=0.2, jet=True
            ),
            170,
            120,
        ),
        (JET.airframe, 120, 22),
        (TRAINER.airframe, 39, 3.66),
        (air.design_helicopter(5000, 80, 30, stop_time=2), 20, 30),
    ],
    ids=["propeller", "fighter", "jet", "slow trainer", "gunship"],
)
def test_it_uses_the_climb_that_an_airframe_has_and_levels_off(fly, airframe, speed, best):
    top, climbs = 100 + 40 * best, []
    craft = fly(air.Preset(airframe), height=100, speed=speed, autopilot=air.Autopilot(top, speed))

    def overshot():
        climbs.append(craft.altitude.climb_rate)
        return craft.altitude.height > top + 5

    assert craft.hold(90, until=overshot) is None
    assert (max(climbs) > 0.85 * best, craft.altitude.height) == (True, pytest.approx(top, abs=1))


def test_it_holds_the_rudder_against_a_dead_engine_only_while_it_steers(fly):
    craft = fly(TWIN, height=100, speed=45, autopilot=(autopilot := air.Autopilot(100, 45, 0)))
    craft.world.sim.engines(craft.entity)[0].condition = 0
    craft.hold(10)
    assert abs(craft.controls.yaw) > 0.2
    assert craft.body.velocity.angle == pytest.approx(craft.body.angle, abs=0.01)  # no sideslip
    autopilot.heading = None
    craft.hold(0.1)
    assert craft.controls.yaw == 0
