"""Chooses where to go next. The arrow suggests the `nearest` call; autoplay looks further, with `planned`."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pymunk import Vec2d

from .calls import Sites
from .duty import Call, Person, Site
from .helicopter import FUEL_FLOW, MAX_LOAD, SEATS, climb_rate, cruise_speed

# Seconds spent slowing down and settling at any stop, and then on each person who is winched.
STOP, HOIST = 22.0, 8.0
# Anything higher takes a climb, m.
USUAL_HEIGHT = 30.0
# The kg of fuel that leave room for a full cabin, and that are kept in hand on reaching a pump.
USUAL_FUEL, RESERVE = 380.0, 45.0
# How many stops `planned` looks ahead.
DEPTH = 4
# In its plans: the points that a lost call is worth, and those that a second is.
LOST_CALL, SECOND = 500.0, 1.6


@dataclass(frozen=True)
class Situation:
    """How things stand now, or will after some stops."""

    sites: Sites
    position: Vec2d
    fuel: float
    aboard: tuple[Person, ...]
    calls: tuple[Call, ...]
    seconds: float = 0.0
    """From now."""

    @property
    def load(self) -> float:
        return self.fuel + sum(person.mass for person in self.aboard)

    @property
    def fuel_wanted(self) -> float:
        return min(USUAL_FUEL, MAX_LOAD - self.load + self.fuel)

    def seconds_to(self, site: Site) -> float:
        climb = max(site.height - USUAL_HEIGHT, 0.0) / climb_rate(self.load)
        return math.dist(self.position, site.position) / cruise_speed(self.load) + climb + STOP

    def takes(self, call: Call) -> int:
        """How many of a call's people there are seats and lift for."""
        room, taken = MAX_LOAD - self.load, 0
        for person in call.people[: SEATS - len(self.aboard)]:
            room -= person.mass
            taken += room >= 0
        return taken

    @property
    def spare_fuel(self) -> float:
        """What would be left on landing at the nearest pump."""
        return self.fuel - self.seconds_to(self.sites.nearest_pump(self.position)) * FUEL_FLOW

    def at(self, site: Site) -> "Situation":
        """On arriving there."""
        flown = self.seconds_to(site)
        fuel = self.fuel - flown * FUEL_FLOW
        return Situation(self.sites, site.position, fuel, self.aboard, self.calls, self.seconds + flown)

    def after(self, site: Site) -> "Situation | None":
        """On leaving there, or None if the stop is of no use or the fuel would not last."""
        there = self.at(site)
        if site.kind == "fuel":
            is_useful = there.fuel > 0 and self.fuel < there.fuel_wanted - 60
            return replace(there, fuel=there.fuel_wanted, seconds=there.seconds + 8) if is_useful else None
        if site.kind == "hospital":
            left = replace(there, aboard=(), seconds=there.seconds + 5) if self.aboard else None
        else:
            call = next(call for call in self.calls if call.site == site)
            # The fuel that is burnt on the way is not counted on for lift, as a quick pilot burns less.
            left = there._after_call(call, self.takes(call))
        return left if left and left.spare_fuel > RESERVE else None

    def _after_call(self, call: Call, taken: int) -> "Situation | None":
        if call.seconds_left < self.seconds - STOP / 2 or not taken:
            return None
        calls = [each for each in self.calls if each is not call]
        if rest := call.people[taken:]:
            calls.append(replace(call, people=rest))
        aboard, seconds = (*self.aboard, *call.people[:taken]), taken * HOIST
        fuel = self.fuel - seconds * FUEL_FLOW
        return Situation(self.sites, self.position, fuel, aboard, tuple(calls), self.seconds + seconds)


Policy = Callable[[Situation], Site | None]


def nearest(now: Situation) -> Site | None:
    """The nearest call that can be reached and lifted. Failing that the hospital, or fuel."""
    reachable = [call.site for call in now.calls if now.after(call.site)]
    if reachable:
        return min(reachable, key=now.seconds_to)
    if now.after(now.sites.hospital):
        return now.sites.hospital
    pump = now.sites.nearest_pump(now.position)
    return pump if now.fuel < now.fuel_wanted - 60 or now.spare_fuel < RESERVE else None


def planned(now: Situation) -> Site | None:
    """The first stop of the best of all short plans."""
    plans = [(_worth(then, DEPTH - 1), site) for site, then in _choices(now)]
    if not now.calls or not plans:
        return nearest(now)
    return max(plans, key=lambda plan: plan[0])[1]


def _choices(now: Situation) -> Iterator[tuple[Site, Situation]]:
    for site in (*(call.site for call in now.calls), now.sites.hospital, *now.sites.pumps):
        if then := now.after(site):
            yield site, then


def _worth(now: Situation, depth: int) -> float:
    """Less than 0: what the time that is spent, the work that is left and the calls that are lost will cost."""
    if depth and now.calls and (later := [_worth(then, depth - 1) for _, then in _choices(now)]):
        return max(later)
    seconds = now.seconds + (USUAL_FUEL - now.fuel) / USUAL_FUEL * 50
    seconds += len(now.aboard) / SEATS * now.seconds_to(now.sites.hospital)
    lost = 0.0
    for call in now.calls:
        seconds += 55 + (HOIST + 20) * len(call.people)
        if call.seconds_left < now.seconds + now.seconds_to(call.site) + 30:
            lost += LOST_CALL + sum(person.points for person in call.people)
    return -seconds * SECOND - lost
