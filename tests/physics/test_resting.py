"""Which contacts are at rest."""

import math

import pymunk
import pytest

import ecs_aircraft as air


@pytest.mark.parametrize("stopped_by", ["a handler", "a system", "a system, where bodies may sleep"])
def test_a_sliding_body_that_is_stopped_is_at_rest_in_that_very_step(air_world, stopped_by):
    sim = air_world.sim
    sim.space.sleep_time_threshold = 9 if "sleep" in stopped_by else math.inf
    wall = air_world.wall(y=1.05)
    body = air_world.body(crate := air_world.aircraft(velocity=(5, 0), size=(2, 2)))
    air_world.run(frames=3)
    resting = sim._runtime.physics.contacts._resting
    assert resting.any_touching
    assert not resting.were_resting(body, wall.body)

    if stopped_by == "a handler":
        sim.space.on_collision(pre_solve=lambda *_: setattr(body, "velocity", pymunk.Vec2d(0, 0)))
    else:

        class Brake(air.System):
            tables_only = True

            def process(self, dt):
                sim.bodies([crate]).set_motion(0j, 0.0)

        sim.add_system(Brake(sim))
    air_world.run()
    assert resting.were_resting(body, wall.body)
