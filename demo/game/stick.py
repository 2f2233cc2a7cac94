"""What the player's hands are doing, whatever they are holding, and how that becomes `Controls`.

A key is all or nothing, so pitch is softened near the ground and near the stall. Holding the climb key
when slow, with the throttle closed, still stalls the wing.
"""

from dataclasses import dataclass

from .aircraft import Aircraft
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

    def fly_wing(self, plane: Aircraft, pull_to_climb: bool, dt: float) -> None:
        controls = plane.controls
        pitch = -self.push if pull_to_climb else self.push
        margin = plane.frame.airspeed / plane.stall_speed - 1
        if pitch < 0:
            pitch *= min(0.24 + plane.height / 80, 0.7)
        elif not plane.grounded and (margin > 0.14 or controls.throttle > 0.3):
            least = max(0.25, controls.throttle * 0.42)
            pitch *= clamp(min(margin * 1.3, 0.25 + plane.height / 40), least, 1)
        controls.throttle = clamp(controls.throttle + self.power * dt / THROTTLE_TRAVEL, 0, 1)
        controls.pitch, controls.roll, controls.yaw, controls.brake = pitch, self.turn, self.side, self.brake

    def fly_rotor(self, plane: Aircraft, clearance: float) -> None:
        controls = plane.controls
        controls.collective = max(self.power, -min(0.5 + clearance / 14, 1.0))
        controls.pitch, controls.roll, controls.yaw = -self.push, self.side, self.turn
