"""Lets players fire their aircraft's guns."""

import esper

import ecs_aircraft as air
from ecs_aircraft import kit

from ..weapons import Gun

KEYS = {"fire": ("F", "Enter"), "bomb": ("R", "RShift")}
"""For the first player, and the second."""
BUTTONS = {"fire": ["pad A", "stick button 0"], "bomb": ["pad Y", "stick button 3"]}


def bind_keys(game: kit.Game) -> None:
    """Bind "fire" and "bomb", unless the game has. Keys and buttons that are in use are left out."""
    taken = {name for player in game.players for names in player.input.bindings.values() for name in names}
    for player in game.players:
        for action, keys in KEYS.items():
            free = [name for name in (keys[player.number], *BUTTONS[action]) if name not in taken]
            names = player.input.bindings.setdefault(action, free)
            # The second player shares the buttons that the game gave to the first, but needs a key.
            if player.number and all(name.startswith(("pad ", "stick ")) for name in names):
                names[:0] = {keys[1]} - taken


def guns_of(sim: air.Simulation, aircraft: int) -> list[tuple[int, Gun]]:
    """An aircraft's guns that a trigger works, each with its entity."""
    entities = sim.table(Gun).entities
    own = entities[sim.aircraft_of(entities) == aircraft].tolist()
    guns = [(entity, esper.component_for_entity(entity, Gun)) for entity in own]
    return [(entity, gun) for entity, gun in guns if gun.action and not (gun.traverse and gun.automatic)]


class TriggerSystem(air.System):
    """Sets the `trigger` of each gun whose `action` its pilot holds."""

    tables_only = True  # a watched field tells its table when it is assigned

    def __init__(self, sim: air.Simulation, inputs: list[kit.Input]) -> None:
        super().__init__(sim)
        self._inputs = inputs
        self._pulled: set[int] = set()
        """The guns whose triggers it holds. It releases only these, even if the player has left the aircraft."""

    def process(self, dt: float) -> None:
        pulled = {
            entity
            for aircraft, pilot in esper.get_component(kit.Pilot)
            if pilot.enabled and pilot.player < len(self._inputs)
            for entity, gun in guns_of(self.sim, aircraft)
            if self._inputs[pilot.player].held(gun.action)
        }
        for entity in pulled | self._pulled:
            if gun := esper.try_component(entity, Gun):
                gun.trigger = entity in pulled
        self._pulled = pulled

    def snapshot_state(self) -> list[int]:
        return sorted(self._pulled)

    def on_restore(self, state: list[int] | None) -> None:
        self._pulled = set(state or ())
