"""Where the water is."""

import ecs_aircraft as air

from ..outlines import Area, zone_key


class WaterZones:
    """The `area` of all the world's water zones."""

    def __init__(self, sim: air.Simulation) -> None:
        self._sim, self.area = sim, Area([])
        self._key: object = []

    def update(self) -> bool:
        """Returns whether the water has changed."""
        zones = [z for z in self._sim.table(air.BoundaryZone).components if z.zone_type is air.ZoneType.WATER]
        key, old = [zone_key(zone.shapes) for zone in zones], self._key
        if key != old:
            self._key, self.area = key, Area([shape for zone in zones for shape in zone.shapes])
        return key != old
