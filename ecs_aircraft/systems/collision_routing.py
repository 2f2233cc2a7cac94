"""The only reader of contacts. Damage, sound and the game all work from what it leaves."""

from ..components import Impact
from ..core.system import System
from ..events import Collided


class CollisionRoutingSystem(System):
    """Fills `RigidBody.impacts`, and raises one `Collided` for each other body hit."""

    tables_only = True

    def process(self, dt: float) -> None:
        by_entity = self.sim.physics.take_impacts()
        self.sim.physics.set_impacts(by_entity)
        for entity, impacts in by_entity.items():
            hardest: dict[object, Impact] = {}
            for impact in impacts:
                other = impact.other and impact.other.body
                if other not in hardest or impact.speed > hardest[other].speed:
                    hardest[other] = impact
            for impact in hardest.values():
                self.sim.post(Collided(entity, impact))
