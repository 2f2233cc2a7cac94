import subprocess
import sys

import esper
import numpy as np
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


def contents(space):
    return list(space.bodies), list(space.shapes), list(space.constraints)


def loudness(world, seconds=0.1):
    return np.abs(world.audio.samples()[-round(seconds * 44100) :]).max()


def test_installing_twice_is_an_error(air_world):
    with pytest.raises(RuntimeError, match="already installed in the esper world"):
        air.install()


def test_close_leaves_the_space_as_it_was_and_allows_another_install(game):
    game.sim.close()
    game.space.add(game.segment((99, -9), (99, 9)))
    before = contents(game.space)
    game.building(-9, -9, 9, 9, height=5)
    for _ in range(2):
        with air.install(
            game.space, step=not game.habits.steps, units_per_meter=game.scale, audio=air.Silent()
        ) as sim:
            plane = sim.spawn(air.presets.TWIN, (0, 0), height=30, speed=40, running=True)
            game.play(0.1)
            assert game.where(plane).x > 3
        assert contents(game.space) == before
        esper.delete_entity(plane)
    with pytest.raises(RuntimeError, match="closed"):
        sim.respawn(plane)


def test_closing_in_a_handler_skips_none_of_the_games_processors(air_world):
    class Draw(esper.Processor):
        frames = 0

        def process(self, dt):
            self.frames += 1

    esper.add_processor(draw := Draw(), -1)
    air_world.sim.on(air.Crashed, lambda _: air_world.sim.close())
    air_world.impact(air_world.aircraft(), 20)
    air_world.run(frames=3)
    assert (draw.frames, contents(air_world.space)) == (3, ([], [], []))


def test_a_handler_may_close_and_install_afresh_on_the_same_space(air_world):
    def restart(_):
        air_world.sim.close()
        sims.append(air.install(air_world.space, step=True, audio=air.Silent()))

    plane, sims = air_world.aircraft(velocity=(60, 0)), []
    air_world.sim.on(air.Crashed, restart)
    air_world.impact(plane, 20)
    air_world.run(frames=3)
    assert (air_world.body(plane).position.x, sims[0].time) == pytest.approx((3, 2 / 60))


def test_closing_in_their_collision_callback_is_safe(game):
    game.space.add(wall := game.segment((10, -9), (10, 9)))
    game.space.on_collision(begin=lambda *_: game.sim.close())
    game.plane(velocity=(30, 0))
    game.play(1)
    assert contents(game.space) == ([], [wall], [])


def test_two_worlds_run_side_by_side():
    with AirWorld() as first, AirWorld() as second:
        for world, speed in ((first, 20), (second, 30)):
            with world.sim.world():
                world.aircraft(velocity=(speed, 0))
                world.wall(x=10)
        for world in [first, second] * 30:
            with world.sim.world():
                world.run()
        first.sim.respawn(1)  # while the second is current
        second.run()
        assert [[crash.speed for crash in world.events(air.Crashed)] for world in (first, second)] == [
            [20],
            [30],
        ]
        assert [next(iter(world.space.bodies)).position.x > 5 for world in (first, second)] == [False, True]
        assert second.events(air.Respawned) == []


def test_a_handler_may_switch_world_and_nothing_is_lost(air_world):
    home = esper.current_world
    planes = [air_world.aircraft(at=(0, y)) for y in (0, 50)]
    air_world.sim.on(air.Crashed, lambda _: esper.switch_world("game over"), entity=planes[0])
    for plane in planes:
        air_world.impact(plane, 20)
    esper.process(0.1)
    assert (esper.current_world, list(esper.get_entities())) == ("game over", [])
    esper.switch_world(home)
    esper.delete_world("game over")
    air_world.run()
    assert [crash.entity for crash in air_world.events(air.Crashed)] == planes
    assert len(air_world.space.bodies) == 2


def test_a_deleted_world_leaves_nothing_to_one_remade_under_its_name(air_world):
    home, space = esper.current_world, pymunk.Space()
    for _ in range(2):
        esper.switch_world("level")
        sim = air.install(space, audio=air.Recorder())
        assert sim.spawn(air.presets.TRAINER, (0, 0), running=True) == 1
        for _ in range(5):
            space.step(1 / 60)
            esper.process()
        assert (len(space.shapes), len(sim.mixer.audible)) == (3, 1)
        esper.switch_world(home)
        esper.delete_world("level")
        assert (contents(space), sim.mixer.audible) == (([], [], []), [])


def test_after_clear_database_a_reused_id_inherits_nothing(air_world):
    old = air_world.sim.spawn(air.presets.TRAINER, (0, 0), running=True)
    damage = esper.component_for_entity(old, air.DamageState)
    damage.auto_respawn_delay, damage.disable_while_crashed = 0.5, ()
    air_world.zone(at=(0, 0), radius=50)
    air_world.impact(old, 20, collider=air.RIM_COLLIDER)
    air_world.run(seconds=0.2)
    air_world.sim.on(air.Event, (for_old := []).append, entity=old)
    air_world.sim.respawn(old)
    air_world.impact(old, 30)
    assert loudness(air_world) > 0
    seen = len(air_world.events(air.Event))

    esper.clear_database()
    new = air_world.aircraft(at=(0, 9))
    lake = air_world.zone(at=(0, 0), radius=50)
    air_world.run(seconds=1)
    assert (new, for_old, len(air_world.space.shapes), loudness(air_world)) == (old, [], 1, 0)
    assert air_world.events(air.Event)[seen:] == [air.BoundaryEntered(new, lake, air.ZoneType.WATER)]


@pytest.mark.soak
@pytest.mark.parametrize(
    "ending", ["", "sim.close()", "import gc; del sim, space; gc.collect()", "raise SystemExit"]
)
def test_with_no_pygame_it_warns_once_simulates_and_exits_cleanly(ending):
    program = f"""
import sys
sys.modules["pygame"] = None
import esper, pymunk, ecs_aircraft as air
space = pymunk.Space()
sim = air.install(space)
plane = sim.spawn(air.presets.TRAINER, (0, 0), height=50, speed=50, running=True)
for _ in range(60):
    esper.process()
    space.step(1 / 60)
print(round(sim.drawn_pose(plane).position.x))
{ending}
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stdout) == (0, "50\n")
    assert (result.stderr.count("Warning"), "Exception" in result.stderr) == (1, False)
    assert "install" in result.stderr
