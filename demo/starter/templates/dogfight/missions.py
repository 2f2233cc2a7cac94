"""The levels and their rules. All that changes is in components, so a snapshot is a whole saved game."""

from dataclasses import dataclass

import esper
import fleet

import ecs_aircraft as air
from ecs_aircraft import combat, kit

LEVELS = [
    {"fighters": 3, "skill": 0.2, "flak": 2, "gunboats": 0, "islands": [(1100, 420), (2200, -800)]},
    {"fighters": 5, "skill": 0.3, "flak": 3, "gunboats": 2, "islands": [(1300, -420), (1700, 440)]},
]
ASTERN = (-1200, 0)  # where an autopilot begins its approach, from the middle of the carrier


@dataclass
class Mission:
    level: int
    players: int
    carrier: int
    target: int
    flight: list[int]
    """Our aircraft that are left. The first is the leader."""
    kills: int = 0
    won: bool = False

    @property
    def is_target_sunk(self):
        return esper.component_for_entity(self.target, combat.Health).destroyed


def current():
    return esper.get_component(Mission)[0][1]


def build(sim, number, players):
    """Fill an empty world with a level. The players fly the first aircraft of the mission's `flight`."""
    level = LEVELS[number]
    fleet.sea(level["islands"])
    carrier = fleet.carrier()
    flak = [combat.Gun.flak(range=650, rate=0.5, spread=0.1) for _ in range(level["flak"])]
    target = fleet.warship((3000, -300), 150, combat.Health(600, armor=20), flak)
    esper.add_component(target, kit.Marker("orange", "TARGET", 0))
    for index in range(level["gunboats"]):
        fleet.warship((2600, 500 * index - 500), 50, combat.Health(150), [combat.Gun.turret(spread=0.05)])
    for index in range(level["fighters"]):
        post = (1900 + 1100 * (index // 3), 250 * (index % 3) - 250)
        enemy = fleet.fighter(sim, "red", post, 3.14, height=130, speed=60)
        esper.add_component(enemy, combat.CombatPilot(level["skill"], sight=1000))

    flight = []
    for player in range(players):
        plane = fleet.fighter(sim, "blue", (-70, 22 * player - 11 * (players - 1)), height=16)
        flight.append(seat(player, plane))
    for side in -1, 1:
        wingman = fleet.fighter(sim, "blue", (-110, 15 * side), height=16)
        formation = air.Autopilot(follow=flight[0], offset=(-45, 20 * side), clearance=30)
        flight.append(fleet.add(wingman, formation, combat.CombatPilot(0.4, sight=600)))
    esper.create_entity(Mission(number, players, carrier, target, flight))


def seat(player, plane):
    """A player's gun swings a little towards its target, since keys are too coarse to aim with."""
    gun = esper.component_for_entity(plane, combat.Gun)
    gun.traverse, gun.automatic = 0.15, False
    return fleet.add(plane, kit.Pilot(player))


def fly_home(plane):
    """Hand a player's aircraft to an autopilot, or take it back."""
    if esper.has_component(plane, air.Autopilot):
        esper.remove_component(plane, air.Autopilot)
    else:
        esper.add_component(plane, air.Autopilot(60, 75, follow=current().carrier, offset=ASTERN))


class MissionSystem(air.System):
    """Sink the target and stop on the carrier to win. Its deck also repairs and rearms."""

    def __init__(self, sim):
        super().__init__(sim)
        sim.on(air.BoundaryEntered, self.on_water)
        sim.on(combat.Destroyed, self.on_destroyed)

    def process(self, dt):
        mission = current()
        for plane, _ in esper.get_component(kit.Pilot):
            if self.is_parked_on(mission.carrier, plane):
                mission.won = mission.is_target_sunk
                combat.repair(self.sim, plane, 100 * dt)
                fleet.bomb_rack(plane).ammo = fleet.BOMBS
        for plane, (_, autopilot) in esper.get_components(kit.Pilot, air.Autopilot):
            self.guide_home(plane, autopilot, mission.carrier)
        for plane, damage in esper.get_component(air.DamageState):
            if damage.time_since_crash > 3 and mission.flight:
                self.replace(plane, mission)

    def guide_home(self, plane, autopilot, carrier):
        """Hurry to astern, turn in and land. A `destination` alone would fly a long, slow circuit."""
        from_carrier = self.sim.body_of(carrier).local_to_world
        if autopilot.follow and abs(self.sim.body_of(plane).position - from_carrier(ASTERN)) < 400:
            autopilot.follow, autopilot.speed = None, 30
            autopilot.route = [(*from_carrier((-800, 0)), 55), (*from_carrier((-300, 0)), 45)]
        elif not (autopilot.follow or autopilot.route):
            autopilot.destination = carrier

    def is_parked_on(self, ship, plane):
        is_aboard = esper.component_for_entity(plane, air.Altitude).standing_on == ship
        rolling = self.sim.body_of(plane).velocity - self.sim.body_of(ship).velocity
        return is_aboard and abs(rolling) < 2 and not self.sim.is_wreck(plane)

    def replace(self, wreck, mission):
        """A player who was shot down takes over a wingman. The other wingmen follow whoever now leads."""
        wingmen = [plane for plane in mission.flight if esper.has_component(plane, combat.CombatPilot)]
        if wingmen and (pilot := esper.try_component(wreck, kit.Pilot)):
            plane = seat(pilot.player, wingmen.pop(0))
            esper.remove_component(plane, combat.CombatPilot)
            esper.remove_component(plane, air.Autopilot)
        for wingman in wingmen:
            esper.component_for_entity(wingman, air.Autopilot).follow = mission.flight[0]
        esper.delete_entity(wreck)

    def on_water(self, event):
        if esper.has_component(event.entity, air.Aircraft):
            self.sim.crash(event.entity)

    def on_destroyed(self, event):
        mission = current()
        if event.entity == mission.target:
            esper.remove_component(mission.target, kit.Marker)
        if event.entity in mission.flight:
            mission.flight.remove(event.entity)
        elif event.by in mission.flight:
            mission.kills += 1
