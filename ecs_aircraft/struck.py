"""Which bodies have impacts in this tick, so that damage and sound need not look at every one."""

from .components import RigidBody
from .tables import Tables


class Struck:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._epoch = -1
        self._bodies: list[tuple[int, RigidBody]] = []

    def bodies(self) -> list[tuple[int, RigidBody]]:
        """With their entities. They are looked for again if the game's code has run, since it may add impacts."""
        if self._epoch != self._tables.epoch.count:
            table = self._tables[RigidBody]
            self._epoch, self._bodies = self._tables.epoch.count, []
            # Most often none has, which is quicker to see without pairing them with their ids.
            if [True for rigid in table.records if rigid.impacts]:
                self._bodies = [row for row in zip(table.ids, table.records, strict=True) if row[1].impacts]
        return self._bodies

    def replace(self, bodies: list[tuple[int, RigidBody]]) -> None:
        """Clear the last tick's impacts. These bodies are about to be given this tick's."""
        for _, rigid in self.bodies():
            rigid.impacts = []
        self._epoch, self._bodies = self._tables.epoch.count, bodies
