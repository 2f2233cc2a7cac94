"""A player who knows nothing about flying, and does what the screen says, late, through key events."""

import math
import re
from collections import deque

import esper
import pygame
from ecs_aircraft_demo.game.world import TICK_RATE
from ecs_aircraft_demo.ui.hud import advice

import ecs_aircraft as air

KEYS = {"more": "w", "less": "s", "forward": "UP", "back": "DOWN", "left": "LEFT", "right": "RIGHT"}
KEYS |= {"brake": "SPACE", "engine": "e", "slide_left": "a", "slide_right": "d"}
OPPOSITES = [{"more", "less"}, {"forward", "back"}, {"left", "right"}, {"slide_left", "slide_right"}]


class Newcomer:
    """It is given only the HUD's words. It holds each key that they name, or taps it if they say to."""

    def __init__(self, hands, delay=0.3, tap=0.13, pause=0.37):
        self._hands, self._tap, self._beat = hands, tap, tap + pause
        self._seen = deque([[]] * round(delay * TICK_RATE))
        self._named_for, self._down = {}, set()

    def read(self, lines):
        """One tick's look at the screen. Returns the actions that it pressed."""
        self._seen.append(lines)
        asked = {
            key: how
            for line in self._seen.popleft()
            for how, key in re.findall(r"(tap |Press )?\[(\w+)\]", line)
        }
        self._named_for = {key: self._named_for.get(key, -1) + 1 for key in asked}
        down = set()
        for key, ticks in self._named_for.items():
            beat = {"tap ": self._beat, "Press ": 2.0}.get(asked[key])
            if not beat or ticks / TICK_RATE % beat < self._tap:
                down.add(key)
        changed, self._down = sorted(down ^ self._down), down
        return [action for key in changed for action in self._hands.handle(event(key, key in down))]

    def let_go(self):
        for key in self._down:
            self._hands.handle(event(key, False))


def event(action, is_down):
    name = KEYS[action]
    code, place = getattr(pygame, f"K_{name}"), getattr(pygame, f"KSCAN_{name.upper()}")
    return pygame.event.Event(pygame.KEYDOWN if is_down else pygame.KEYUP, key=code, scancode=place)


def play(islands, seconds=300, until=lambda: False, **habits):
    """Let a newcomer fly, and check all that the screen says on the way. Returns each new thing that it said."""
    flight, newcomer, said = islands.flight, Newcomer(islands.input, **habits), []
    flight.skills.fades, changes = False, []
    for _ in range(round(seconds * TICK_RATE)):
        told = advice(flight, flight.player.pull_to_climb)
        lines = [line for line in (told.headline, *told.cues) if line]
        if "engine" in newcomer.read(lines):
            flight.switch_engines()
        if not said or lines != said[-1]:
            said.append(lines)
        check(lines, told.arrow, flight.aircraft)
        if not changes or flight.guide.prompt != changes[-1][1]:
            changes.append((now := islands.world.sim.time, flight.guide.prompt))
            lately = [prompt for time, prompt in changes if time > now - 2]
            assert lately.count(flight.guide.prompt) < 3, f"it flickers: {lately}"
        esper.process(1 / TICK_RATE)
        if flight.outcome or until():
            break
    newcomer.let_go()
    return said


def ignore_the_cues(islands, keys, seconds):
    """Hold some keys, and heed only the warnings, half a second late. Returns the kinds of warning."""
    flight, newcomer, warnings = islands.flight, Newcomer(islands.input, delay=0.5), set()
    islands.run(0)
    for _ in range(round(seconds * TICK_RATE)):
        told = advice(flight)
        newcomer.read([told.headline if told.is_warning else keys])
        warnings.add(flight.hazard.partition(":")[0])
        esper.process(1 / TICK_RATE)
        if flight.outcome:
            break
    newcomer.let_go()
    return warnings - {""}


def check(lines, arrow, plane):
    named = set(re.findall(r"\[(\w+)\]", " ".join(lines)))
    assert not any(pair <= named for pair in OPPOSITES), f"it contradicts itself: {lines}"
    if arrow is not None and (side := named & {"left", "right"}):
        to_the_right = math.remainder(arrow - plane.body.angle, math.tau)
        is_dead_ahead_or_astern = abs(math.sin(to_the_right)) < 0.02
        assert side == {"right" if to_the_right > 0 else "left"} or is_dead_ahead_or_astern, (
            f"{lines}, {to_the_right}"
        )


def begin_landing(islands, key, along, across=0, height=3, speed=34, throttle=0.0, angle=0.0):
    """Be in the air at the last step of a mission, so far past the runway's threshold and right of its middle."""
    flight = islands.fly(key)
    runway, plane = flight.steps[-1].runway, flight.aircraft
    for engine in plane.engines:
        engine.state = air.EngineState.RUNNING
        engine.rpm = engine.idle_rpm + throttle * (engine.max_rpm - engine.idle_rpm)
    if key == "engine-out":
        flight.fail_engine()
    plane.controls.throttle = throttle
    islands.run(0.04)
    islands.world.sim.repose(plane.entity, runway.at(along, across), runway.angle + angle, height, speed)
    flight.step = len(flight.steps) - 1
    islands.run(0.04)
    return flight
