"""The flight models: point-mass flight as array code, in SI units. This is where the built-in ones are registered."""

from .fixed_wing import FixedWingModel
from .model import register_flight_model
from .rotorcraft import RotorcraftModel

register_flight_model(FixedWingModel)
register_flight_model(RotorcraftModel)
