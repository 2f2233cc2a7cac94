"""Where the arrow points during a shift, and the course that leads there."""

from collections.abc import Callable

from ..game import chimes
from ..game.flight import Flight
from .advice import Course, plot_course
from .dispatch import RESERVE, Policy, Situation
from .duty import Duty, Site
from .skyline import Skyline

# Seconds between workings of the course.
REPLOT = 0.2


class Arrow:
    """`policy` points it until the player does."""

    def __init__(
        self, flight: Flight, duty: Duty, situation: Callable[[], Situation], policy: Policy
    ) -> None:
        self._flight, self._plane, self._duty = flight, flight.aircraft, duty
        self._situation, self._sites, self._policy = situation, situation().sites, policy
        self._skyline = Skyline(flight.world.chart)
        self.course: Course | None = None
        self._until_replot = 0.0

    @property
    def stops(self) -> list[Site]:
        """Where the player can point the arrow."""
        hospital = [self._sites.hospital] if self._duty.carried else []
        goal = self._duty.goal
        pump = goal if goal in self._sites.pumps else self._sites.nearest_pump(self._plane.position)
        return [*(call.site for call in self._duty.calls), *hospital, *filter(None, [pump])]

    def next_stop(self) -> None:
        stops, goal = self.stops, self._duty.goal
        self.aim(stops[(stops.index(goal) + 1) % len(stops)] if goal in stops else stops[0])

    def update(self, dt: float) -> None:
        self._until_replot -= dt
        if self._until_replot <= 0:
            self._until_replot = REPLOT
            self._review_goal()
            goal = self._duty.goal
            self.course = plot_course(self._plane, goal, self._skyline, self.course) if goal else None

    def aim(self, site: Site | None) -> None:
        self._duty.goal = site
        self.course, self._until_replot = None, 0.0

    def finish_with(self, site: Site) -> None:
        if self._duty.goal == site:
            self.aim(None)

    def _review_goal(self) -> None:
        duty, now = self._duty, self._situation()
        is_low = now.spare_fuel < RESERVE
        is_nearly_done = duty.on_hook or (self.course and self.course.steady and now.spare_fuel > RESERVE / 2)
        if is_low and not duty.is_low_on_fuel and not is_nearly_done:
            duty.is_low_on_fuel = True
            if duty.goal not in self._sites.pumps:
                self._flight.tell("Low fuel: the arrow now points to a pump", good=False)
                chimes.chime(self._flight.world.sim, chimes.WARNING)
                self.aim(self._sites.nearest_pump(now.position))
        if not now.fuel:
            duty.goal = self._sites.nearest_pump(now.position)
        elif duty.goal is None:
            duty.goal = self._policy(now)
