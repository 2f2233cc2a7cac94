"""Puts a player at the controls of an aircraft."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

import esper

import ecs_aircraft as air

from ..paint import clamp
from ..queries import aircraft_component, clearance_of
from .bindings import default_bindings, device_of, give_way
from .inputs import Input

# Seconds from a closed throttle to a full one.
THROTTLE_TRAVEL = 1.4
# Seconds for which "engine" is held to stop the engines in the air.
STOP_HOLD = 1.0
# Presses from flaps up to flaps fully down.
FLAP_NOTCHES = 3
LIVE = (air.EngineState.STARTING, air.EngineState.RUNNING)


@air.requires(air.Controls, air.Altitude)
@air.watched()
@dataclass(slots=True, eq=False)
class Pilot:
    """A player flies this aircraft. An `Autopilot` overrides the axes that it holds."""

    player: Annotated[int, air.Range(0)] = 0
    """Which of the `PilotSystem`'s inputs flies it, counted from 0."""
    pull_to_climb: bool = False
    """Whether an aeroplane climbs on "back" and dives on "forward". A flight stick always works that way."""
    assisted: bool = True
    """Whether to soften pitch near the ground and the stall, and a helicopter's last descent, to suit a keyboard."""
    starts_engines: bool = True
    """Whether "engine" starts and stops the engines. Turn it off to give that action rules of your own."""
    enabled: bool = True
    """Whether the player has control. A crash that disables the `Controls` disables this too."""
    stop_progress: Annotated[float, air.Range(0, 1)] = 0.0
    """Read: how much of the second's hold that stops the engines in the air has been done, 0 to 1."""


class PilotSystem(air.System):
    """Writes the `Controls` of each aircraft that has a `Pilot`. Add it before `AutopilotSystem`.

    `default_bindings` lists what each action does. Your own flight model is flown as a helicopter, and "forward"
    and "back" also move its throttle.
    """

    tables_only = True

    def __init__(self, sim: air.Simulation, *inputs: Input, y_up: bool = False) -> None:
        super().__init__(sim)
        self.inputs = list(inputs)
        """Each player's `Input`, by `Pilot.player`."""
        self._right = -1 if y_up else 1
        self._presses: dict[Input, Counter[str]] = {}

    def process(self, dt: float) -> None:
        """Apply each player's input for one tick."""
        if len(self.inputs) > 1:
            self._share_keyboard()
        for entity, (pilot, controls) in esper.get_components(Pilot, air.Controls):
            if pilot.player >= len(self.inputs):
                raise ValueError(
                    f"Entity {entity} has Pilot(player={pilot.player}), but there are {len(self.inputs)} inputs"
                )
            damage, player_input = esper.try_component(entity, air.DamageState), self.inputs[pilot.player]
            if damage and air.Controls in (parts := damage.disable_while_crashed) and Pilot not in parts:
                damage.disable_while_crashed = (*parts, Pilot)
            if pilot.enabled and controls.enabled:
                for axis, position in self._commands(entity, pilot, controls, player_input, dt).items():
                    if position != getattr(controls, axis):
                        self.sim.table(air.Controls, [entity])[axis] = position
                self._work_flaps_and_gear(entity, controls, player_input)
                if pilot.starts_engines:
                    self._work_engines(entity, pilot, player_input, dt)
            elif pilot.stop_progress:
                pilot.stop_progress = 0.0
        self.ignore_presses()

    def ignore_presses(self) -> None:
        """Forget presses that no tick has seen. Call it while the game is paused."""
        self._presses = {player_input: player_input.presses.copy() for player_input in self.inputs}

    def _new_presses(self, player_input: Input, action: str) -> int:
        return player_input.presses[action] - self._presses.get(player_input, Counter())[action]

    def _share_keyboard(self) -> None:
        """Every input hears the keyboard, so a key for the flaps or gear goes to whoever else has it, or the first."""
        for player_input in reversed(self.inputs):
            others = [each.bindings for each in self.inputs if each is not player_input]
            names = {name for bindings in others for names in bindings.values() for name in names}
            keys = [name for name in names if device_of(name) == "keyboard"]
            give_way(player_input.bindings, default_bindings(), keys)

    def _work_flaps_and_gear(self, entity: int, controls: air.Controls, player_input: Input) -> None:
        """Move the flaps by notches, and switch the gear, which cannot be selected up on the ground."""
        notches = self._new_presses(player_input, "flaps_down") - self._new_presses(player_input, "flaps_up")
        switches_gear = self._new_presses(player_input, "landing_gear") % 2
        if not (notches or switches_gear) or not (aircraft := aircraft_component(entity)):
            return
        if notches and aircraft.airframe.has_flaps:
            controls.flaps = clamp((round(controls.flaps * FLAP_NOTCHES) + notches) / FLAP_NOTCHES, 0.0, 1.0)
        if switches_gear and aircraft.airframe.retractable_gear:
            controls.gear = float(
                controls.gear < 1 or esper.component_for_entity(entity, air.Altitude).grounded
            )

    def _commands(
        self, entity: int, pilot: Pilot, controls: air.Controls, player_input: Input, dt: float
    ) -> dict[str, float]:
        """The position of each control that this kind of aircraft uses."""
        turn = player_input.axis("left", "right") * self._right
        slide = player_input.axis("slide_left", "slide_right") * self._right
        push, power = player_input.axis("back", "forward"), player_input.axis("less", "more")
        commands = {"brake": player_input.value("brake")}
        if wing := esper.try_component(entity, air.FixedWing):
            pulls = (
                pilot.pull_to_climb or player_input.is_on_stick("forward") or player_input.is_on_stick("back")
            )
            pitch = -push if pulls else push
            if pilot.assisted:
                pitch *= self._pitch_scale(entity, wing, pitch, controls.throttle)
            commands.update(pitch=pitch, roll=turn, yaw=slide)
        else:
            if pilot.assisted and power < 0:
                power = max(power, -0.5 - clearance_of(self.sim, entity) / 14)
            commands.update(collective=power, pitch=-push, roll=slide, yaw=turn)
            if esper.has_component(entity, air.Rotorcraft):
                return commands
            power = push  # A game's own kind of aircraft may go forward by its throttle.
        if (throttle := player_input.lever("throttle")) is None:
            throttle = clamp(controls.throttle + power * dt / THROTTLE_TRAVEL, 0.0, 1.0)
        return commands | {"throttle": throttle}

    def _pitch_scale(self, entity: int, wing: air.FixedWing, pitch: float, throttle: float) -> float:
        """The share of `pitch` that assistance lets through. With the throttle closed, a player can still stall."""
        if not pitch:
            return 1.0
        margin, clearance = wing.airspeed / wing.stall_speed - 1, clearance_of(self.sim, entity)
        if pitch < 0:
            return min(0.24 + clearance / 80, 0.7)
        if not esper.component_for_entity(entity, air.Altitude).grounded and (
            margin > 0.14 or throttle > 0.3
        ):
            return clamp(min(margin * 1.3, 0.25 + clearance / 40), max(0.25, throttle * 0.42), 1)
        return 1.0

    def _work_engines(self, entity: int, pilot: Pilot, player_input: Input, dt: float) -> None:
        """Start those that are not running, so that a failed engine never costs the good one. Else stop all."""
        is_pressed = self._new_presses(player_input, "engine") % 2
        if not (is_pressed or pilot.stop_progress):
            return
        engines = [engine for engine in self.sim.engines(entity) if engine.enabled]
        stopped = [engine for engine in engines if engine.state not in LIVE]
        if is_pressed and (stopped or esper.component_for_entity(entity, air.Altitude).grounded):
            for engine in stopped or engines:
                engine.state = air.EngineState.STARTING if stopped else air.EngineState.STOPPING
        elif not (engines and player_input.value("engine")):
            pilot.stop_progress = 0.0
        elif (progress := pilot.stop_progress + dt / (self.sim.time_scale or 1) / STOP_HOLD) < 1:
            pilot.stop_progress = progress
        else:
            pilot.stop_progress = 0.0
            for engine in engines:
                engine.state = air.EngineState.STOPPING
