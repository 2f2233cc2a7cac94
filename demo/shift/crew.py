"""What the crew does at a site: winches people up, walks them aboard or into the hospital, and refuels."""

from collections.abc import Callable

import esper
from pymunk import Vec2d

import ecs_aircraft as air

from ..game import chimes
from ..game.flight import Flight
from ..game.landings import grade
from . import hover, prompts
from .advice import is_in_ring
from .arrow import Arrow
from .dispatch import Situation
from .duty import LIVES, Call, Duty, Site
from .helicopter import MAX_LOAD, TANK
from .winch import Winch

# kg a second.
PUMPING = 45.0
# Seconds for one person to walk to or from the helicopter.
WALK = 1.6
# Those who see a companion lifted wait at least this many seconds more.
REASSURED = 45.0
# Points for a pick-up in which the hook never slips, and for each person who is landed softly.
CLEAN_PICK_UP, SOFT_LANDING = 50, {"Perfect": 50, "Smooth": 25}
# A lost call is forgiven for each so many people rescued.
FORGIVEN = 10


class Crew:
    def __init__(
        self, flight: Flight, duty: Duty, situation: Callable[[], Situation], winch: Winch, arrow: Arrow
    ) -> None:
        self._flight, self._plane, self._duty = flight, flight.aircraft, duty
        self._situation, self._sites, self._winch, self._arrow = situation, situation().sites, winch, arrow
        self._fuel, self._payload = esper.component_for_entity(self._plane.entity, air.Fuel), air.Payload(0)
        esper.add_component(self._plane.entity, self._payload)
        self.has_delivered = False
        """Set after each delivery, which is a good moment to save."""

    def stands_at(self, site: Site) -> bool:
        plane = self._plane
        return plane.grounded and abs(plane.height - site.height) < 3 and is_in_ring(plane, site)

    def work(self, dt: float) -> None:
        duty, plane = self._duty, self._plane
        is_held, site = plane.controls.brake > 0.5, None
        if is_held or plane.grounded:
            places = [*(call.site for call in duty.calls), self._sites.hospital, *self._sites.pumps]
            site = next((each for each in (duty.goal, *places) if each and is_in_ring(plane, each)), None)
        call = duty.call_at(site)
        if call and site != duty.goal and not duty.on_hook and self._situation().takes(call):
            self._arrow.aim(site)
        is_hovering = is_held and not plane.grounded
        if not self._flight.pilot:  # Autoplay gives the autopilot its own orders.
            hover.hold_over(plane, site if is_hovering and self._winch.is_assisted else None)
        if is_hovering and not self._winch.is_assisted:
            wind = self._flight.world.sim.wind_at(plane.position, plane.height)[:2] if duty.hook else (0, 0)
            hover.creep(plane, Vec2d(*wind))
        self._work_winch(call if is_hovering else None, dt)

        # The flight's own figure is not in a saved shift.
        duty.sink = self._flight.contacts.sink or duty.sink
        walked, duty.walked = duty.walked, 0.0
        if site and self.stands_at(site):
            if site.kind == "fuel":
                self._refuel(site, dt * is_held)
            elif self._situation().takes(call) if call else site.kind == "hospital" and duty.aboard:
                duty.walked = (walked + dt / WALK) % 1
                if duty.walked < walked and call:
                    self._take_from(call)
                    self._board()
                elif duty.walked < walked:
                    self._deliver()
        self._payload.mass = sum(person.mass for person in duty.aboard)

    def _work_winch(self, call: Call | None, dt: float) -> None:
        duty, winch = self._duty, self._winch
        if call and not duty.on_hook and self._situation().takes(call):
            if winch.lower_to(call.site, dt):
                self._take_from(call)
                self._score_pick_up()
        elif winch.reel_in(dt):
            self._board()
        winch.weigh_hook()

    def _score_pick_up(self) -> None:
        duty, flight = self._duty, self._flight
        is_clean = not duty.has_slipped and not self._winch.is_assisted
        duty.points += CLEAN_PICK_UP * is_clean
        duty.strapped_in = 0.0
        flight.tell(f"A clean pick-up: {CLEAN_PICK_UP} points" if is_clean else "On the hook")
        chimes.chime(self._flight.world.sim, chimes.HOOKED)
        if not flight.pilot and (is_clean or self._winch.is_assisted):
            flight.skills.succeed(prompts.WINCHING)

    def _take_from(self, call: Call) -> None:
        self._board()
        self._duty.on_hook = call.people.pop(0)
        call.seconds_left = max(call.seconds_left, min(REASSURED, call.patience))
        if not call.people:
            self._duty.close(call)

    def _board(self) -> None:
        duty = self._duty
        if not duty.on_hook:
            return
        duty.aboard.append(duty.on_hook)
        self._flight.tell(f"Aboard: {duty.on_hook.mass:.0f} kg heavier")
        chimes.chime(self._flight.world.sim, chimes.ABOARD)
        duty.on_hook, call = None, duty.call_at(duty.goal)
        if duty.goal and not duty.goal.is_base and not (call and self._situation().takes(call)):
            self._arrow.aim(None)

    def _deliver(self) -> None:
        duty = self._duty
        person = duty.aboard.pop()
        landing = grade(duty.sink).name
        bonus = SOFT_LANDING.get(landing, 0)
        duty.points += person.points + bonus
        duty.rescued += 1
        is_forgiven = duty.rescued % FORGIVEN == 0 and duty.lives < LIVES
        duty.lives += is_forgiven
        self._flight.tell(
            f"Safe: {person.points} points"
            + f", and {bonus} for a {landing.lower()} landing" * bool(bonus)
            + ". A lifebuoy back!" * is_forgiven
        )
        chimes.chime(self._flight.world.sim, chimes.PROGRESS if duty.aboard else chimes.FANFARE)
        if not duty.aboard:
            self.has_delivered = True
            if bonus and not self._flight.pilot:
                self._flight.skills.succeed(prompts.CRUISING)
                self._flight.skills.succeed(prompts.LANDING)
            self._arrow.finish_with(self._sites.hospital)

    def _refuel(self, pump: Site, dt: float) -> None:
        now = self._situation()
        self._fuel.amount += max(min(PUMPING * dt, TANK - now.fuel, MAX_LOAD - now.load), 0)
        self._duty.is_low_on_fuel &= not dt
        if self._fuel.amount >= now.fuel_wanted - 1 and not dt:
            self._arrow.finish_with(pump)
