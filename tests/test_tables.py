import copy
import gc
import pickle
import random

import esper
import pytest

import ecs_aircraft as air
from ecs_aircraft.tables import Tables


def test_columns_and_state_follow_the_components_through_any_change(air_world):
    rng, tables, stamps = random.Random(1), Tables(), {}
    handed_out = []

    def doubled(engines):
        return engines.numbers("start_time") * 2

    for step in range(400):
        for _ in range(rng.choice([0, 1, 1, 6])):
            entity = rng.choice([*esper.get_entities(), None, None, None, None])
            if entity is None:
                esper.create_entity(air.Engine(start_time=rng.random(), rpm=rng.random()), air.Controls())
            elif (action := rng.random()) < 0.2:
                esper.delete_entity(entity, immediate=True)
            elif action < 0.4:
                esper.try_remove_component(entity, air.Engine)
            elif action < 0.6:
                esper.add_component(entity, air.Engine(start_time=rng.random()))
            elif engine := esper.try_component(entity, air.Engine):
                setattr(engine, rng.choice(["start_time", "rpm"]), rng.random())
                esper.component_for_entity(entity, air.Controls).brake = rng.random()
        tables.touch()
        table, rows = tables[air.Engine], sorted(esper.get_component(air.Engine))
        assert list(zip(table.entities, table.records, strict=True)) == rows
        for name in ("start_time", "rpm"):
            assert table.numbers(name).tolist() == [getattr(engine, name) for _, engine in rows]
        assert table.settings(doubled).tolist() == [engine.start_time * 2 for _, engine in rows]
        brakes = [esper.component_for_entity(entity, air.Controls).brake for entity, _ in rows]
        assert tables[air.Controls].join(table.entities).numbers("brake").tolist() == brakes

        rpm = table.numbers("rpm") + [rng.random() < rng.choice([0.1, 0.9]) for _ in rows]
        table.write("rpm", rpm)
        assert [engine.rpm for _, engine in rows] == rpm.tolist()

        handed_out += [engine for _, engine in table.newcomers("test")]
        born = table.state("born", -1)
        born[born < 0] = step
        assert born.tolist() == [stamps.setdefault(engine, step) for _, engine in rows]
        assert handed_out == list(stamps)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))]
)
def test_components_are_plain_records_to_copy_and_save(duplicate):
    engine = air.Engine(air.EngineState.RUNNING, 0.5, rpm=900)
    records = engine, air.DamageState(spawn_pose=air.Pose((1, 2))), air.FixedWing(air.presets.TWIN.airframe)
    assert [repr(duplicate(record)) for record in records] == [repr(record) for record in records]


def test_what_a_removed_system_wrote_is_the_games_to_set(air_world):
    plane = air_world.sim.spawn(air.presets.TRAINER, (0, 0), running=True)
    air_world.run(seconds=0.3)
    [idling] = air_world.sim.mixer.audible
    air_world.sim.remove_system(air.EngineSystem)
    esper.component_for_entity(plane, air.Engine).load = 1
    air_world.run()
    assert air_world.sim.mixer.audible[0].gain == pytest.approx(idling.gain / 0.6)


@pytest.mark.parametrize("collecting", [True, False])
def test_listing_a_crowd_again_sets_off_no_collection_and_leaves_the_collector_as_it_was(
    air_world, collecting
):
    tables = Tables()
    for _ in range(5000):
        esper.create_entity(air.Controls())
    assert len(tables[air.Controls]) == 5000
    esper.create_entity(air.Controls())
    tables.touch()
    gc.collect()
    before = gc.get_stats()[0]["collections"]
    (gc.enable if collecting else gc.disable)()
    try:
        assert len(tables[air.Controls]) == 5001
        assert gc.isenabled() == collecting
    finally:
        gc.enable()
    assert gc.get_stats()[0]["collections"] - before <= 1  # without the pause there are seven
