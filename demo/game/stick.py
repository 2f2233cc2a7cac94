"""What the player's hands are doing, whatever they are holding, and how that becomes `Controls`."""

from dataclasses import dataclass

import ecs_aircraft as air

from .geometry import clamp

# Seconds from a closed throttle to a full one.
THROTTLE_TRAVEL = 1.4


@dataclass
class Stick:
    """Each from −1 to 1."""

    turn: float = 0.0
    push: float = 0.0
    """Up the screen: a wing climbs and a helicopter goes forward."""
    power: float = 0.0
    """Moves a wing's throttle, and is a helicopter's collective."""
    side: float = 0.0
    """A wing's rudder. A helicopter slides sideways."""
    brake: float = 0.0

    def fly_wing(self, controls: air.Controls, grounded: bool, pull_to_climb: bool, dt: float) -> None:
        controls.throttle = clamp(controls.throttle + self.power * dt / THROTTLE_TRAVEL, 0, 1)
        controls.pitch = -self.push if pull_to_climb else self.push
        controls.roll = 0.0 if grounded else self.turn
        controls.yaw = clamp(self.side + self.turn * grounded)
        controls.brake = self.brake

    def fly_rotor(self, controls: air.Controls, speed: float) -> None:
        # One pair of keys turns it at any speed: on the pedals in a hover, and by banking at a cruise.
        cruising = clamp((speed - 8) / 14, 0, 1)
        controls.collective = self.power
        controls.pitch = -self.push
        controls.roll = clamp(self.side + self.turn * cruising)
        controls.yaw = self.turn * (1 - cruising)
