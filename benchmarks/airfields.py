"""How well autopilots fly to a `destination`.

    python benchmarks/airfields.py landings --count 250 --seeds 1 2 3 4
    python benchmarks/airfields.py carriers --count 100
    python benchmarks/airfields.py airline --minutes 120 --tick-rate 20 --seeds 1 2 3 4 5
    python benchmarks/airfields.py busy --minutes 20 --plot docs/images/airfields.png

`landings` are on a plain, on a plateau and beside a hill, in a 7 m/s crosswind with gusts. `carriers` turn and heave.
`airline` is forty mixed aircraft between three airfields. `busy` is two runways that always have traffic waiting.
"""

import argparse
import cmath
import math
import random
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import esper
import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import airfield_scenes as scenes

import ecs_aircraft as air
from ecs_aircraft import presets


class Tracks(air.System):
    """Notes where every aircraft is, once a second."""

    tables_only, run_every = True, 1

    def __init__(self, sim):
        super().__init__(sim)
        self.points = defaultdict(list)

    def process(self, dt):
        entities = self.sim.table(air.Autopilot).entities
        for entity, place in zip(entities.tolist(), self.sim.bodies(entities).position.tolist(), strict=True):
            self.points[entity].append(place)

    def plot(self, path):
        from matplotlib import pyplot

        _, axes = pyplot.subplots(1, 2, figsize=(12, 5), layout="constrained")
        for each in axes:
            for points in self.points.values():
                each.plot(np.real(points), np.imag(points), linewidth=0.6)
            each.set(aspect=1, xlabel="m")
        runway = esper.get_component(air.Runway)[0][1]
        middle = (runway.start + runway.end) / 2
        axes[1].axis((middle.x - 750, middle.x + 750, middle.y - 500, middle.y + 500))
        pyplot.savefig(path, dpi=80)


def anywhere(rng, centre):
    return centre + cmath.rect(rng.uniform(0, 4000), rng.uniform(0, math.tau))


def report_trouble(log, pilots, names):
    print("  crashes:", [(names[each.entity], each.impact) for each in log[air.Crashed]])
    print(
        f"  go-arounds: {dict(log.reasons(air.WentAround))}; refusals: {dict(log.reasons(air.DestinationRefused))}"
    )
    left = [(names[entity], pilot.phase.name) for entity, pilot in pilots.items() if pilot.phase]
    print(f"  not there yet: {[each for each in left if each[1] != 'PARKED']}")


def landings(sim, seed, options):
    rng, log = random.Random(seed), scenes.Log(sim)
    esper.create_entity(air.Wind((0, 7), gust=1.5))
    kinds = (*scenes.WINGS, presets.FLOATPLANE, presets.GLIDER, None, None)
    pilots, names, runways, along = {}, {}, {}, {}
    for index, (runway, centre) in enumerate(scenes.landing_grounds(options.count, rng)):
        preset, start = kinds[index % len(kinds)] or scenes.random_design(rng), anywhere(rng, centre)
        # A glider is given the height to get there.
        above = 450 + abs(start - centre) / 15 if preset is presets.GLIDER else rng.uniform(120, 400)
        floor = sim.physics.floor_heights(np.array([start]), radius=400).item()
        entity = scenes.launch(sim, preset, start, rng.uniform(0, math.tau), floor + above)
        pilots[entity], runways[entity] = scenes.send(entity, runway), (runway, centre)
        names[entity] = f"{preset.name} {index}"

    def note(event):
        body = sim.body_of(event.entity)
        along[event] = 0.5 + (body.position.x - runways[event.entity][1].real) / 2200 * np.sign(
            body.velocity.x
        )

    sim.on(air.Landed, note)
    scenes.run_until(
        sim, lambda: len(log[air.Arrived]) + len(log[air.Crashed]) >= options.count, 60 * options.minutes
    )
    poor = [
        (
            names[each.entity],
            each.offset and round(each.offset, 1),
            round(each.sink_rate, 1),
            round(along[each], 2),
        )
        for each in log[air.Landed]
        if each.runway is None or each.offset > 5 or each.sink_rate >= 2 or along[each] > 1 / 3
    ]
    print(
        f"seed {seed}: {len(along) - len(poor)} good landings of {options.count}, in {sim.time:.0f} s; poor: {poor}"
    )
    offset, sink = (max(getattr(each, name) or 0 for each in along) for name in ("offset", "sink_rate"))
    print(f"  worst: {offset:.1f} m off the line, {sink:.1f} m/s of sink, {max(along.values()):.0%} along")
    report_trouble(log, pilots, names)


def carriers(sim, seed, options):
    rng, log, pilots, names = random.Random(seed), scenes.Log(sim), {}, {}
    esper.create_entity(air.Wind((5, 0), gust=1.5))
    sim.add_system(scenes.Sea(sim))
    for index in range(options.count):
        centre, turn = complex(*divmod(index, 10)) * 25_000, math.radians(rng.uniform(-0.5, 0.5))
        ship = scenes.build_carrier(centre, rng.uniform(0, math.tau), rng.uniform(8, 15), turn)
        preset = scenes.WINGS[index % 3]
        entity = scenes.launch(
            sim, preset, anywhere(rng, centre), rng.uniform(0, math.tau), rng.uniform(120, 300)
        )
        pilots[entity], names[entity] = scenes.send(entity, ship), f"{preset.name} {index}"
    scenes.run_until(
        sim, lambda: len(log[air.Arrived]) + len(log[air.Crashed]) >= options.count, 60 * options.minutes
    )
    aboard = len(log[air.Arrived])
    passes = aboard + len(log[air.WentAround]) + len(log[air.Crashed])
    sink = max(each.sink_rate for each in log[air.Landed])
    print(f"seed {seed}: {aboard} of {passes} passes ended aboard, at up to {sink:.1f} m/s of sink")
    report_trouble(log, pilots, names)


def airline(sim, seed, options, **scene):
    traffic = scenes.Airline(sim, seed, **scene)
    log, begun = traffic.log, time.process_time()
    while sim.time < 60 * options.minutes - 1:
        traffic.run(min(600, 60 * options.minutes - sim.time))
        movements = Counter(each.runway for each in log[air.TookOff] + log[air.Landed] if each.runway)
        print(
            f"seed {seed}, {sim.time / 60:.0f} min: {len(log[air.Arrived]) - len(traffic.pilots)} trips, "
            f"{len(log[air.Crashed])} crashes, longest {traffic.longest_under_way() / 60:.0f} min, "
            f"movements an hour {[round(count * 3600 / sim.time) for count in movements.values()]}, "
            f"{1000 * (time.process_time() - begun) / (sim.time * options.tick_rate):.2f} ms a tick\n"
            f"  go-arounds: {dict(log.reasons(air.WentAround))}\n"
            f"  refusals: {dict(log.reasons(air.DestinationRefused))}\n"
            f"  {dict(Counter(pilot.phase and pilot.phase.name for pilot in traffic.pilots.values()))}",
            *log[air.Crashed],
            flush=True,
        )


def busy(sim, seed, options):
    airline(sim, seed, options, count=24, fields=2)


def main():
    trials = {each.__name__: each for each in (landings, carriers, airline, busy)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("trial", choices=trials)
    parser.add_argument("--count", type=int, default=100, help="aircraft, for landings and carriers")
    parser.add_argument("--minutes", type=float, default=20, help="simulated")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--tick-rate", type=float, default=30)
    parser.add_argument("--pilots-every", type=float, default=0, help="AutopilotSystem.run_every")
    parser.add_argument("--plot", type=Path, help="a picture of the tracks; it needs matplotlib")
    options = parser.parse_args()
    for seed in options.seeds:
        sim = air.install(audio=air.Silent(), tick_rate=options.tick_rate, seed=seed)
        sim.get_system(air.AutopilotSystem).run_every = options.pilots_every
        if options.plot:
            sim.add_system(tracks := Tracks(sim))
        trials[options.trial](sim, seed, options)
        if options.plot:
            tracks.plot(options.plot)
        sim.close()
        esper.clear_database()


if __name__ == "__main__":
    main()
