"""Queues events and delivers them in order.

esper's own events will not do: they drop lambdas, have no order, and break when a handler unsubscribes.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from heapq import merge
from itertools import count
from operator import attrgetter
from typing import Any

import esper

from .events import Event

Handler = Callable[[Any], object]


class Identity:
    """An entity, known by its components too, because `clear_database` hands its id out again."""

    __slots__ = ("_components", "entity")

    def __init__(self, entity: int) -> None:
        self.entity = entity
        self._components: tuple[object, ...] = (
            esper.components_for_entity(entity) if esper.entity_exists(entity) else ()
        )

    def alive(self) -> bool:
        if not esper.entity_exists(self.entity):
            return False
        now: tuple[object, ...] = esper.components_for_entity(self.entity)
        if self._components and set(map(id, now)).isdisjoint(map(id, self._components)):
            return False
        self._components = now
        return True


@dataclass(slots=True, eq=False)
class _Subscription:
    order: int
    kind: type[Event]
    handler: Handler
    about: Identity | None = None
    active: bool = True


@dataclass(slots=True)
class _Delivery:
    event: Event
    about: Identity
    callbacks: Iterable[Handler]
    also: int | None
    waiting: deque[_Subscription] | None = None


class EventQueue:
    def __init__(self) -> None:
        self._subscriptions: dict[int | None, list[_Subscription]] = {None: []}
        self._queue: deque[_Delivery] = deque()
        self._order = count()
        self._prune_at = 64

    def subscribe(self, kind: type[Event], handler: Handler, entity: int | None = None) -> Callable[[], None]:
        if len(self._subscriptions) > self._prune_at:
            self._prune()
        about = None if entity is None else Identity(entity)
        subscription = _Subscription(next(self._order), kind, handler, about)
        self._subscriptions.setdefault(entity, []).append(subscription)

        def unsubscribe() -> None:
            subscription.active = False
            if subscription in self._subscriptions.get(entity, ()):
                self._subscriptions[entity].remove(subscription)

        return unsubscribe

    def _prune(self) -> None:
        self._subscriptions = {
            entity: living
            for entity, group in self._subscriptions.items()
            if (living := [each for each in group if each.about is None or each.about.alive()])
        }
        self._prune_at = 2 * len(self._subscriptions) + 64

    def post(self, event: Event, callbacks: Iterable[Handler] = (), also: int | None = None) -> None:
        """`callbacks` come before the subscribers. `also` is a second entity whose subscribers get the event."""
        self._queue.append(_Delivery(event, Identity(event.entity), callbacks, also))

    def deliver(self, may_go_on: Callable[[], bool]) -> bool:
        """Call the handlers, and say whether there were any. What an exception leaves stays queued."""
        called = False
        while self._queue and may_go_on():
            delivery = self._queue[0]
            if delivery.waiting is None:
                delivery.waiting = self._audience(delivery)
            if not delivery.waiting or not delivery.about.alive():
                self._queue.popleft()
                continue
            subscription = delivery.waiting.popleft()
            if subscription.active and (subscription.about is None or subscription.about.alive()):
                if not callable(subscription.handler):
                    raise TypeError(
                        f"A callback for {delivery.event} must be callable, got {subscription.handler!r}"
                    )
                called = True
                subscription.handler(delivery.event)
        return called

    def _audience(self, delivery: _Delivery) -> deque[_Subscription]:
        event = delivery.event
        subscribed: Iterable[_Subscription] = self._subscriptions.get(None, ())
        for entity in {event.entity, delivery.also or event.entity}:
            if own := self._subscriptions.get(entity):
                subscribed = merge(subscribed, own, key=attrgetter("order"))
        audience = deque(_Subscription(0, Event, callback) for callback in delivery.callbacks)
        audience.extend(each for each in subscribed if isinstance(event, each.kind))
        return audience

    def clear(self) -> None:
        self._subscriptions = {None: []}
        self._queue.clear()
