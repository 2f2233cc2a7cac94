"""Point-mass flight as array code, in SI units. It knows nothing of esper or pymunk's spaces."""
