import esper
import pymunk
import pytest

import ecs_aircraft as air
from ecs_aircraft.testing import AirWorld


def test_it_steps_a_space_that_it_is_given_and_takes_any_output():
    with AirWorld(space=pymunk.Space(), audio=air.Recorder(rate=8000)) as world:
        world.run(seconds=1)
        assert (world.sim.time, len(world.audio.samples())) == pytest.approx((1, 8000), abs=1e-6)


def test_it_leaves_esper_as_it_was_even_if_it_cannot_be_made():
    before = esper.current_world, esper.list_worlds()
    with AirWorld():
        assert esper.current_world != before[0]
    with pytest.raises(ValueError, match="tick_rate"):
        AirWorld(tick_rate=0)
    assert (esper.current_world, esper.list_worlds()) == before


@pytest.mark.parametrize("space", [lambda: None, pymunk.Space], ids=["we step", "it steps"])
@pytest.mark.parametrize(("seconds", "fps"), [(6, 0.5), (2, 1), (1.5, 3), (0.1, 144), (0.05, 7)])
def test_it_simulates_the_seconds_asked_for_at_any_frame_rate(space, seconds, fps):
    with AirWorld(space=space(), audio=air.Silent()) as world:
        world.run(seconds, fps=fps)
        assert world.sim.time == pytest.approx(seconds)


def test_the_components_to_leave_out_may_be_any_iterable(air_world):
    box = air_world.aircraft(without=iter([air.DamageState, air.CrashSound]))
    assert list(map(type, esper.components_for_entity(box))) == [air.RigidBody]
