"""Queues events and delivers them in order.

esper's own events will not do: they drop lambdas, have no order, and break when a handler unsubscribes.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from heapq import merge
from itertools import count
from operator import attrgetter
from typing import Any, ClassVar

from .esper_world import EsperWorld

Handler = Callable[[Any], object]


@dataclass(frozen=True, slots=True)
class Event:
    """Something that has happened to an entity. Subclass it for your own; subscribe to it to get every event."""

    entity: int
    outlives_entity: ClassVar[bool] = False
    """Set it on a subclass to have the event delivered even if its entity has been deleted."""


@dataclass(slots=True, eq=False)
class _Subscription:
    order: int
    kind: type[Event]
    handler: Handler
    entity: int | None = None
    generation: int = 0
    active: bool = True


@dataclass(slots=True)
class _Delivery:
    event: Event
    generation: int
    callbacks: Iterable[Handler]
    also: int | None
    waiting: deque[_Subscription] | None = None


class EventQueue:
    def __init__(self, world: EsperWorld) -> None:
        self._world = world
        self._subscriptions: dict[int | None, list[_Subscription]] = {None: []}
        self._queue: deque[_Delivery] = deque()
        self._order = count()
        self._prune_at = 64

    def subscribe(self, kind: type[Event], handler: Handler, entity: int | None = None) -> Callable[[], None]:
        if len(self._subscriptions) > self._prune_at:
            self._prune()
        subscription = _Subscription(next(self._order), kind, handler, entity, self._world.generation)
        self._subscriptions.setdefault(entity, []).append(subscription)

        def unsubscribe() -> None:
            subscription.active = False
            if subscription in self._subscriptions.get(entity, ()):
                self._subscriptions[entity].remove(subscription)

        return unsubscribe

    def _stands(self, subscription: _Subscription) -> bool:
        return subscription.entity is None or self._world.is_alive(
            subscription.entity, subscription.generation
        )

    def _prune(self) -> None:
        self._subscriptions = {
            entity: living
            for entity, group in self._subscriptions.items()
            if (living := list(filter(self._stands, group)))
        }
        self._prune_at = 2 * len(self._subscriptions) + 64

    def post(self, event: Event, callbacks: Iterable[Handler] = (), also: int | None = None) -> None:
        """`callbacks` come before the subscribers. `also` is a second entity whose subscribers get the event."""
        self._queue.append(_Delivery(event, self._world.generation, callbacks, also))

    def deliver(self, may_go_on: Callable[[], bool]) -> bool:
        """Call the handlers, and say whether there were any. What an exception leaves stays queued."""
        called, world = False, self._world
        while self._queue and may_go_on():
            delivery = self._queue[0]
            event = delivery.event
            if delivery.waiting is None:
                delivery.waiting = self._audience(delivery)
            outlives = event.outlives_entity and delivery.generation == world.generation
            if not delivery.waiting or not (outlives or world.is_alive(event.entity, delivery.generation)):
                self._queue.popleft()
                continue
            subscription = delivery.waiting.popleft()
            own = subscription.entity == event.entity and subscription.generation == delivery.generation
            if subscription.active and (own or self._stands(subscription)):
                if not callable(subscription.handler):
                    raise TypeError(f"A callback for {event} must be callable, got {subscription.handler!r}")
                called = True
                subscription.handler(event)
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
