import math

import esper
import numpy as np
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft import combat
from ecs_aircraft.combat import CombatPilot, Tactic

TRAINER, JET, HELICOPTER = air.presets.TRAINER, air.presets.JET, air.presets.HELICOPTER
ARCADE = air.Preset(air.design_airframe(mass=500, top_speed=70, stall_speed=15, climb_rate=25, turn_rate=1.8))
DESIGNS = {
    "trainer": (TRAINER, 50),
    "jet": (JET, 120),
    "helicopter": (HELICOPTER, 20),
    "arcade": (ARCADE, 50),
}
soak = pytest.mark.soak
wing_and_rotor = pytest.mark.parametrize(
    "preset", [pytest.param(TRAINER, id="wing"), pytest.param(HELICOPTER, id="rotor", marks=soak)]
)


@pytest.fixture
def sim(request):
    """Silent and at 30 Hz, since fights are long."""
    esper.switch_world("pilots")
    sim = air.install(audio=air.Silent(), tick_rate=30, seed=3, **getattr(request, "param", {}))
    combat.install(sim)
    yield sim
    sim.close()
    esper.switch_world("default")
    esper.delete_world("pilots")


def aircraft(sim, team, at, *parts, angle=0.0, height=300, preset=TRAINER, speed=50):
    entity = sim.spawn(preset, at, angle, height=height, speed=speed, running=True)
    for part in combat.Team(team), combat.Health(), *parts:
        esper.add_component(entity, part)
    return entity


def fighter(sim, at=(0, 0), *parts, skill=1.0, team="blue", **how):
    entity = aircraft(sim, team, at, combat.Gun(), CombatPilot(skill), *parts, **how)
    return entity, esper.component_for_entity(entity, CombatPilot)


def drone(sim, at, *parts, team="red", height=320, angle=0.0):
    return aircraft(sim, team, at, air.Autopilot(height, 50, angle), *parts, height=height, angle=angle)


def truck(sim, at):
    body = pymunk.Body(body_type=pymunk.Body.STATIC)
    body.position = at
    sim.space.add(body, pymunk.Poly.create_box(body, (10, 10)))
    return esper.create_entity(air.RigidBody(body), air.Obstacle(4), combat.Team("red"), combat.Health(200))


def times_of(sim, kind):
    times = []
    sim.on(kind, lambda _: times.append(sim.time))
    return times


def run_until(sim, done, seconds):
    """Whether it came true in time."""
    end = sim.time + seconds
    while not done() and sim.time < end:
        sim.advance(0.2)
    return done()


def health(entity):
    return esper.component_for_entity(entity, combat.Health)


@pytest.mark.parametrize("sim", [{}, {"units_per_meter": 8}], indirect=True)
def test_a_pilot_shoots_down_the_enemy_ahead(sim):
    hunter, _ = fighter(sim)
    prey = drone(sim, (200 * sim.units_per_meter, 20 * sim.units_per_meter))
    assert run_until(sim, lambda: sim.is_wreck(prey), 7)
    assert health(prey).last_hit_by == hunter


@soak
@pytest.mark.parametrize("design", DESIGNS)
def test_any_design_turns_round_and_shoots_down_a_crossing_enemy_in_a_wind(sim, design):
    preset, speed = DESIGNS[design]
    esper.create_entity(air.Wind((0, 9)))
    fighter(sim, preset=preset, speed=speed)
    prey = drone(sim, (-700, 250), angle=-0.2)
    assert run_until(sim, lambda: sim.is_wreck(prey), 90)


@soak
@pytest.mark.parametrize("design", DESIGNS)
def test_any_design_strafes_until_the_target_is_destroyed_and_keeps_off_the_ground(sim, design):
    preset, speed = DESIGNS[design]
    hunter, pilot = fighter(sim, preset=preset, speed=speed, height=120, skill=0.8)
    target, tactics = truck(sim, (100, 150)), set()

    def destroyed():
        tactics.add(pilot.tactic)
        assert sim.height_of(hunter) > 25
        return health(target).destroyed

    assert run_until(sim, destroyed, 150)
    assert Tactic.STRAFE in tactics


def test_after_a_head_on_pass_it_extends_and_comes_back(sim):
    _, pilot = fighter(sim, (0, 0), combat.Gun(damage=0))
    drone(sim, (60, 0), angle=math.pi)
    assert run_until(sim, lambda: pilot.tactic is Tactic.EXTEND, 2)
    assert run_until(sim, lambda: pilot.tactic is Tactic.PURSUE, 6)


@soak
def test_a_helicopter_that_is_too_close_to_fire_makes_room_and_comes_back(sim):
    _, pilot = fighter(sim, preset=HELICOPTER, speed=5, height=60)
    target = truck(sim, (20, 0))
    assert run_until(sim, lambda: pilot.tactic is Tactic.EXTEND, 1)
    assert run_until(sim, lambda: health(target).points < 200, 60)


@wing_and_rotor
def test_it_fires_in_bursts(sim, preset):
    fighter(sim, (0, 0), combat.Gun(damage=0), preset=preset)
    drone(sim, (220, 0))
    shots = times_of(sim, combat.Fired)
    sim.advance(5)
    assert len(shots) > 25
    assert np.diff(shots).max() > 0.7


@wing_and_rotor
@pytest.mark.parametrize(("ahead", "aside", "fires"), [(120, 0, False), (350, 0, False), (120, 80, True)])
def test_it_holds_fire_while_a_friend_is_before_or_beyond_its_enemy(sim, preset, ahead, aside, fires):
    fighter(sim, preset=preset)
    drone(sim, (250, 0), height=322)
    drone(sim, (ahead, aside), team="blue", height=300 + 22 * ahead / 250)
    shots = times_of(sim, combat.Fired)
    sim.advance(1.5)
    assert bool(shots) == fires


def test_mounted_guns_fire_together_and_bombs_are_left_alone(sim):
    hunter = aircraft(sim, "blue", (0, 0), CombatPilot(1))
    guns = combat.Gun(ammo=99), combat.Gun(ammo=99), combat.Gun.bombs(ammo=99), combat.Gun(ammo=99, angle=3)
    for gun in guns:
        esper.create_entity(gun, air.Mount(hunter))
    drone(sim, (250, 0))
    sim.advance(1)
    assert [gun.ammo < 99 for gun in guns] == [True, True, False, False]


@wing_and_rotor
def test_an_ace_breaks_sooner_than_a_novice(sim, preset):
    pilots, began = [], {}
    for y, skill in (0, 1.0), (9000, 0.0):
        pilots.append(pilot := CombatPilot(skill))
        aircraft(sim, "red", (0, y), air.Autopilot(320, 50, 0), pilot, height=320, preset=preset)
        drone(sim, (-200, y), combat.Gun(trigger=True, damage=0), team="blue")
    for _ in range(15):
        sim.advance(0.2)
        began = {pilot: sim.time for pilot in pilots if pilot.tactic is Tactic.BREAK} | began
    assert began[pilots[0]] + 1 < began[pilots[1]]


@pytest.mark.parametrize(("points", "breaks"), [(100, False), (30, True)])
def test_it_breaks_off_a_head_on_attack_only_when_it_is_hurt(sim, points, breaks):
    hunter, pilot = fighter(sim, (0, 0), combat.Gun(damage=0))
    health(hunter).points = points
    drone(sim, (520, 0), combat.Gun(trigger=True, damage=0), angle=math.pi)
    assert run_until(sim, lambda: pilot.attacker != 0, 1.5)
    assert (pilot.tactic is Tactic.BREAK) == breaks


@pytest.mark.parametrize(("angle", "tactic"), [(0, Tactic.PURSUE), (math.pi, Tactic.BREAK)])
def test_a_hurt_helicopter_breaks_only_from_fire_that_it_cannot_return(sim, angle, tactic):
    slow = {"preset": HELICOPTER, "speed": 5}
    hunter, pilot = fighter(sim, (0, 0), angle=angle, **slow)
    health(hunter).points = 30
    gun = combat.Gun(trigger=True, damage=0)
    aircraft(sim, "red", (400, 0), air.Autopilot(300, 5, math.pi), gun, angle=math.pi, **slow)
    assert run_until(sim, lambda: pilot.attacker != 0, 1.5)
    assert pilot.tactic is tactic


@soak
@pytest.mark.parametrize("design", DESIGNS)
def test_it_gives_way_to_a_friend_on_its_way_to_the_enemy(sim, design):
    preset, speed = DESIGNS[design]
    hunter, pilot = fighter(sim, preset=preset, speed=speed)
    pilot.target = drone(sim, (9000, 0), height=322)
    friend = drone(sim, (700, 0), team="blue", height=300, angle=math.pi)
    assert run_until(sim, lambda: sim.body_of(hunter).position.x > sim.body_of(friend).position.x, 15)
    apart = sim.body_of(hunter).position.y - sim.body_of(friend).position.y
    assert abs(apart) > 20 or abs(sim.height_of(hunter) - sim.height_of(friend)) > 6
    assert (pilot.tactic, sim.is_wreck(hunter)) == (Tactic.PURSUE, False)


@pytest.mark.parametrize("order", [None, "separation", "right_of_way", "ignore"])
def test_its_autopilot_still_says_whether_it_gives_way(sim, order):
    friend = drone(sim, (400, 0), team="blue", height=300, angle=math.pi)
    values = {"separation": 0, "right_of_way": True, "ignore": friend}
    autopilot = air.Autopilot(300, 50, **({order: values[order]} if order else {}))
    _, pilot = fighter(sim, (0, 0), autopilot)
    pilot.target = drone(sim, (9000, 0), height=322)
    gave_way = run_until(sim, lambda: (autopilot.dodge_course, autopilot.dodge_height) != (None, None), 1)
    assert gave_way == (order is None)


@soak
def test_a_wide_separation_does_not_keep_it_from_its_enemy(sim):
    fighter(sim, (0, 0), air.Autopilot(300, 50, separation=150))
    prey = drone(sim, (500, 100))
    assert run_until(sim, lambda: sim.is_wreck(prey), 40)


@soak
def test_two_that_cannot_hurt_each_other_neither_collide_nor_drift_upwards(sim):
    fighters = [
        fighter(
            sim, (x, 20_000 * row), combat.Gun(damage=0), team=str(x), angle=angle, preset=preset, speed=speed
        )[0]
        for row, (preset, speed) in enumerate(DESIGNS.values())
        for x, angle in ((0, 0), (900, math.pi))
    ]
    sim.advance(60)
    assert not any(map(sim.is_wreck, fighters))
    assert np.mean([sim.height_of(each) for each in fighters]) == pytest.approx(300, abs=25)


@wing_and_rotor
def test_pilots_share_out_their_enemies(sim, preset):
    pilots = [fighter(sim, (0, 50 * place), preset=preset)[1] for place in range(4)]
    enemies = [drone(sim, (900 + 100 * place, 0)) for place in range(4)]
    sim.advance(0.5)
    assert sorted(pilot.enemy for pilot in pilots) == enemies


def test_a_target_outranks_nearer_enemies_until_it_is_gone(sim):
    _, pilot = fighter(sim)
    near, pilot.target = drone(sim, (900, 0)), drone(sim, (20_000, 0))
    sim.advance(0.5)
    assert pilot.enemy == pilot.target
    esper.delete_entity(pilot.target)
    sim.advance(0.5)
    assert pilot.enemy == near


def test_it_leaves_alone_friends_and_what_is_out_of_sight(sim):
    _, pilot = fighter(sim)
    pilot.sight = 500
    drone(sim, (200, 0), team="blue"), drone(sim, (600, 0))
    sim.advance(1)
    assert (pilot.enemy, pilot.tactic) == (0, Tactic.ORDERS)


@soak
@pytest.mark.parametrize("order", ["route", "follow", "destination"])
def test_it_goes_back_to_its_orders_after_a_fight(sim, order):
    leader = drone(sim, (0, -100), team="blue")
    runway = esper.create_entity(air.Runway((3500, 0), (4500, 0)))
    orders = {
        "route": {"route": [(2500, -500, 150)], "speed": 50},
        "follow": {"follow": leader, "offset": (-40, 40)},
        "destination": {"destination": runway},
    }
    hunter, _ = fighter(sim, (0, 0), air.Autopilot(**orders[order]), height=150)
    prey = drone(sim, (300, 200), angle=0.3, height=170)
    arrivals = times_of(sim, air.WaypointReached if order == "route" else air.Arrived)
    assert run_until(sim, lambda: sim.is_wreck(prey), 40)

    def is_back():
        return bool(arrivals) or sim.body_of(hunter).position.get_distance(sim.body_of(leader).position) < 70

    assert run_until(sim, is_back, 300)
    assert bool(arrivals) == (order != "follow")
    assert not sim.is_wreck(hunter)


@soak
def test_it_does_not_interrupt_a_take_off(sim):
    hunter, pilot = fighter(sim, (0, 0), air.Autopilot(200, 45, 0), height=0, speed=0)
    aircraft(sim, "red", (600, 500), air.Autopilot(100, 0), preset=HELICOPTER, height=100, speed=0)
    assert run_until(sim, lambda: pilot.tactic is not Tactic.ORDERS, 90)
    assert sim.height_of(hunter) > 39
    assert abs(sim.body_of(hunter).position.y) < 5


@soak
@pytest.mark.parametrize("design", DESIGNS)
def test_it_does_not_chase_an_enemy_into_a_hill(sim, design):
    preset, speed = DESIGNS[design]
    ridge = np.interp(np.arange(81), [45, 49, 53], [0, 300, 0])
    esper.create_entity(air.Terrain(np.tile(ridge, (81, 1)), (-4000, -4000), 100))
    hunter, pilot = fighter(sim, (-600, 0), preset=preset, speed=speed, height=100)
    pilot.target = truck(sim, (1800, 0))
    sim.advance(70)
    assert not sim.is_wreck(hunter)
    assert sim.height_of(hunter) > 200 or sim.body_of(hunter).position.x > 900


def test_it_gets_an_autopilot_that_stays_where_it_is(sim):
    hunter, _ = fighter(sim, (10, 20))
    sim.advance(0.1)
    autopilot = esper.component_for_entity(hunter, air.Autopilot)
    assert (*autopilot.target, autopilot.height) == pytest.approx((10, 20, 300), abs=3)


@pytest.mark.parametrize("how", ["removed", "autopilot off", "out of rounds"])
def test_it_lets_go_of_the_trigger(sim, how):
    gun, autopilot = combat.Gun(damage=0), air.Autopilot(300, 50)
    hunter, pilot = fighter(sim, (0, 0), gun, autopilot)
    drone(sim, (250, 0))
    assert run_until(sim, lambda: pilot.firing, 1)
    if how == "removed":
        esper.remove_component(hunter, CombatPilot)
    else:
        autopilot.enabled, gun.ammo = (False, None) if how == "autopilot off" else (True, 0)
    sim.advance(0.2)
    shots = times_of(sim, combat.Fired)
    sim.advance(0.5)
    assert (shots, gun.trigger) == ([], False)
    assert how == "removed" or pilot.tactic is Tactic.ORDERS


def test_a_pilot_that_steers_ten_times_a_second_fires_at_the_guns_full_rate(sim):
    sim.get_system(air.AutopilotSystem).run_every = 0.1
    _, pilot = fighter(sim, (0, 0), combat.Gun(damage=0, rate=100), air.Autopilot(300, 50))
    drone(sim, (250, 0))
    assert run_until(sim, lambda: pilot.firing, 1)
    shots = times_of(sim, combat.Fired)
    sim.advance(0.2)
    assert len(shots) == pytest.approx(20, abs=2)


def test_removing_the_pilots_system_lets_go_of_the_triggers(sim):
    fighter(sim, (0, 0), gun := combat.Gun(damage=0), air.Autopilot(300, 50))
    drone(sim, (250, 0))
    assert run_until(sim, lambda: gun.trigger, 1)
    sim.remove_system(combat.CombatPilotSystem)
    assert not gun.trigger


@soak
def test_an_ace_beats_a_novice_four_times_in_five_within_two_minutes(sim):
    rng = np.random.default_rng(5)
    duels = [
        [
            fighter(sim, (x, 20_000 * n), skill=skill, team=str(skill), angle=rng.uniform(0, 6))[0]
            for x, skill in ((0, 1.0), (900, 0.2))
        ]
        for n in range(50)
    ]

    def wins():
        return sum(sim.is_wreck(novice) and not sim.is_wreck(ace) for ace, novice in duels)

    assert run_until(sim, lambda: wins() >= 40, 120)


def dogfight(sim):
    fighter(sim, (0, 0), skill=0.6), fighter(sim, (0, 90), preset=HELICOPTER, speed=20)
    fighter(sim, (400, 0), team="red", angle=math.pi, height=320)


@soak
def test_a_dogfight_passes_the_snapshot_check(air_world):
    combat.install(air_world.sim)
    dogfight(air_world.sim)
    air_world.check_snapshots()


def test_a_fight_goes_on_from_a_file_as_it_would_have(sim, tmp_path):
    def carry_on():
        sim.advance(1)
        return sim.bodies(sim.table(CombatPilot).entities).position.tolist(), [
            *sim.table(combat.Health)["points"]
        ]

    dogfight(sim)
    sim.advance(1.1)
    assert sim.table(CombatPilot)["firing"].any()
    sim.snapshot().save(tmp_path / "fight")
    first = carry_on()
    sim.restore(air.Snapshot.load(tmp_path / "fight"))
    assert carry_on() == first


@pytest.mark.parametrize(
    ("field", "value"),
    [("skill", 1.5), ("skill", math.nan), ("skill", "ace"), ("target", "red"), ("sight", -1)],
)
def test_a_bad_value_names_its_field(field, value):
    with pytest.raises((TypeError, ValueError), match=f"CombatPilot.{field}"):
        CombatPilot(**{field: value})
    with pytest.raises((TypeError, ValueError), match=f"CombatPilot.{field}"):
        setattr(CombatPilot(), field, value)


def test_a_target_needs_a_team(sim):
    _, pilot = fighter(sim)
    pilot.target = sim.spawn(TRAINER, (500, 0))
    with pytest.raises(ValueError, match=r"CombatPilot\.target .* no Team"):
        sim.advance(0.5)


def test_a_pilot_needs_a_team(sim):
    hunter, _ = fighter(sim)
    esper.remove_component(hunter, combat.Team)
    with pytest.raises(ValueError, match=r"CombatPilot.*Team"):
        sim.advance(0.5)
