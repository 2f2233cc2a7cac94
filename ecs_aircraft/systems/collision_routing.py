"""The only reader of contacts. Damage, sound and the game all work from what it leaves."""

import esper

from ..components import Impact
from ..dispatch import EventQueue
from ..events import Collided
from ..physics.contacts import Contacts
from ..struck import Struck


class CollisionRoutingSystem(esper.Processor):
    def __init__(self, struck: Struck, contacts: Contacts, events: EventQueue) -> None:
        self._struck, self._contacts, self._events = struck, contacts, events

    def process(self, dt: float) -> None:
        taken = self._contacts.take()
        self._struck.replace([(member.entity, member.rigid) for member, _ in taken])
        for member, impacts in taken:
            member.rigid.impacts = impacts
            hardest: dict[object, Impact] = {}
            for impact in impacts:
                other = impact.other and impact.other.body
                if other not in hardest or impact.speed > hardest[other].speed:
                    hardest[other] = impact
            for impact in hardest.values():
                self._events.post(Collided(member.entity, impact))
