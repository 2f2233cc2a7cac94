import gc
import math
import sys
from contextlib import ExitStack

import esper
import numpy as np
import pytest
from host_game import HABITS, HostGame
from hypothesis import given, settings
from hypothesis import strategies as st

import ecs_aircraft as air

PRESETS = [air.presets.TRAINER, air.presets.TWIN, air.presets.HELICOPTER]
PLACES = st.tuples(st.integers(-40, 40), st.integers(-40, 40))
HEIGHTS = st.sampled_from([0, 0, 6, 30])
PICK = st.integers(0, 9)
ACTIONS = st.one_of(
    st.tuples(st.just("spawn"), st.sampled_from(PRESETS), PLACES, HEIGHTS, st.integers(0, 300)),
    st.tuples(st.just("repose"), PICK, PLACES, HEIGHTS, st.integers(0, 300)),
    st.tuples(st.sampled_from(["delete", "crash", "crash"]), PICK),
    st.tuples(st.just("on_crash"), st.sampled_from(["nothing", "respawn", "delete"])),
    st.tuples(st.sampled_from(["pause", "switch"])),
)


class Scene(HostGame):
    def __init__(self, habits):
        super().__init__(habits)
        self.planes, self.policy = [], "nothing"
        self.space.add(self.segment((60, -200), (60, 200)), self.segment((-200, 60), (200, 60)))
        self.building(-20, -20, 0, 0, height=6)
        esper.create_entity(air.BoundaryZone([self.box(10, -50, 40, 50)], air.ZoneType.WATER))
        esper.create_entity(air.BoundaryZone([self.box(30, -50, 30.2, 50), self.box(-50, 20, 50, 30)]))
        self.sim.on(air.Crashed, self.crashed)

    def crashed(self, crash):
        if self.policy == "respawn":
            self.sim.respawn(crash.entity)
        elif self.policy == "delete":
            self.remove(crash.entity)

    def remove(self, plane):
        self.planes.remove(plane)
        esper.delete_entity(plane)

    def act(self, name, *details):
        if name == "spawn":
            preset, at, height, speed = details
            self.planes.append(self.spawn(preset, at, angle=speed, height=height, speed=speed, running=True))
        elif name == "pause":
            self.sim.paused = not self.sim.paused
        elif name == "on_crash":
            [self.policy] = details
        elif self.planes and name != "switch":
            plane = self.planes[details[0] % len(self.planes)]
            if name == "delete":
                self.remove(plane)
            elif name == "crash":
                self.impact(plane, 50)
            else:
                self.sim.repose(plane, self.units(details[1]), details[3], details[2], details[3])

    def check(self):
        crashed, inside = set(), set()
        for event in self.events(air.Event):
            if isinstance(event, air.Crashed):
                assert event.entity not in crashed
                crashed.add(event.entity)
            elif isinstance(event, air.Respawned):
                crashed.discard(event.entity)
            elif isinstance(event, air.BoundaryEntered | air.BoundaryExited):
                assert ((event.entity, event.zone) in inside) == isinstance(event, air.BoundaryExited)
                inside ^= {(event.entity, event.zone)}
        for plane in self.planes:
            status = esper.component_for_entity(plane, air.DamageState).status
            assert (status is air.DamageStatus.CRASHED) == (plane in crashed)
            assert all(engine.enabled != (plane in crashed) for engine in self.sim.engines(plane))
            position, angle, height = self.sim.drawn_pose(plane)
            assert math.isfinite(position.length + angle + height + self.body(plane).velocity.length)

    def check_nothing_is_left(self):
        self.sim.paused = False
        for plane in self.planes[:]:
            self.remove(plane)
        self.play(0.2)
        assert (len(self.space.shapes), len(self.space.constraints), len(list(esper.get_entities()))) == (
            3,
            1,
            3,
        )
        assert [voice.group for voice in self.sim.mixer.audible if voice.group != "Crash"] == []
        assert np.isfinite(self.audio.samples()).all()


@pytest.mark.parametrize("examples", [5, pytest.param(60, marks=pytest.mark.soak)])
def test_the_invariants_hold_through_any_sequence(examples):
    scripts = st.lists(st.tuples(ACTIONS, st.integers(0, 8)), min_size=12, max_size=30)
    settings(max_examples=examples)(given(st.sampled_from(list(HABITS.values())), scripts)(play_and_check))()


def play_and_check(habits, script):
    with ExitStack() as stack:
        scenes = [stack.enter_context(Scene(habits)) for _ in range(2)]
        for action, frames in [(("spawn", PRESETS[1], (0, 30), 0, 60), 1), *script]:
            if action == ("switch",):
                scenes.reverse()
            with scenes[0].sim.world():
                scenes[0].act(*action)
                if frames:
                    scenes[0].play(frames / 60)
                    scenes[0].check()
        for scene in scenes:
            with scene.sim.world():
                scene.check_nothing_is_left()


@pytest.mark.soak
def test_memory_is_flat_over_30_000_spawns_and_deletes(air_world):
    air_world.zone(at=(0, 0), radius=1e4, zone_type=air.ZoneType.OUT_OF_BOUNDS)
    air_world.sim.close()
    with air.install(audio=air.Silent()) as sim:

        def blocks_after(cycles):
            for _ in range(cycles // 100):
                for k in range(100):
                    height = 30 + 9 * (k % 2)  # in pairs, one above the other
                    plane = sim.spawn(PRESETS[k % 3], (k // 2 * 40, 0), height=height, speed=50, running=True)
                    sim.on(air.Crashed, print, entity=plane)
                esper.process(1 / 60)
                for plane, _ in esper.get_component(air.RigidBody):
                    esper.delete_entity(plane)
            gc.collect()
            return sys.getallocatedblocks()

        settled = blocks_after(3_000)
        assert blocks_after(27_000) - settled < 2_700  # a leak of one object a cycle would be ten times this
