"""Tells friend from foe, as seen from one player's aircraft."""

from collections.abc import Iterator

import esper
import numpy as np
import pygame
from pymunk import Vec2d

from ecs_aircraft import kit
from ecs_aircraft.extending import Flags, Vectors

from ..health import Health
from ..teams import NO_TEAM, Combatants, Team, in_plane

FRIEND, FOE = (90, 190, 255), (255, 72, 60)
ENEMY_TRACER = (255, 84, 56)
ARROWS = 8
"""This many of the nearest enemies get an arrow while they are out of view."""
ABOVE = 9.0
"""Metres from an aircraft's middle to its badge, as it is drawn."""
_FOE_MARKER = kit.Marker(FOE, radius=0)


class Sides:
    """Foes have a red diamond and friends a blue disc, so the shapes differ as well as the colours."""

    def __init__(self, camera: kit.Camera) -> None:
        self._camera = camera

    def draw(self, screen: pygame.Surface, camera: kit.Camera) -> None:
        """Draw a badge over each combatant in view, and a bar if it is damaged."""
        everyone, friends, foes = self._sides()
        sim, canvas = camera.sim, kit.Canvas(screen, unit=camera.unit)
        drawn = everyone.position - everyone.velocity * (sim.time - sim.drawn_time)
        pixels, scales = camera.project(self._in_space(drawn), drawn[:, 2])
        for row in ((friends | foes) & camera.shows_all(pixels)).nonzero()[0].tolist():
            x, y = pixels[row].real / camera.unit, pixels[row].imag / camera.unit
            y -= min(max(ABOVE * scales[row] * camera.enlargement / camera.unit, 14), 70)
            for color, size in (kit.paint.INK, 8), (FOE if foes[row] else FRIEND, 6):
                if foes[row]:
                    canvas.polygon(color, [(x, y - size), (x + size, y), (x, y + size), (x - size, y)])
                else:
                    canvas.disc(color, (x, y), size - 1.5)
            health = esper.try_component(everyone.entities.item(row), Health)
            if health and health.share < 1:
                canvas.panel(x - 17, y - 17, 34, 8)
                canvas.bar(x - 15, y - 15, 30, 4, health.share, FOE if foes[row] else FRIEND)

    def enemies(self) -> Iterator[tuple[kit.Marker, Vec2d, float]]:
        """The nearest foes, for the arrows. One with a `Marker` of its own has an arrow already."""
        everyone, _, foes = self._sides()
        rows = (foes & ~self._camera.sim.table(kit.Marker, everyone.entities).found).nonzero()[0]
        places = self._in_space(everyone.position[rows])
        for index in np.abs(places - complex(*self._camera.pose.position)).argsort()[:ARROWS]:
            yield (
                _FOE_MARKER,
                Vec2d(places[index].real, places[index].imag),
                everyone.position[rows[index], 2],
            )

    def dots(self) -> Iterator[tuple[tuple[float, float], tuple[int, int, int]]]:
        """Every friend and foe, for the minimap."""
        everyone, friends, foes = self._sides()
        for rows, color in (friends, FRIEND), (foes, FOE):
            for place in self._in_space(everyone.position[rows]).tolist():
                yield (place.real, place.imag), color

    def tracer_color(self, owner: int) -> tuple[int, int, int] | None:
        """Red for the rounds of this player's enemies."""
        ours, theirs = (
            esper.try_component(each, Team) if esper.entity_exists(each) else None
            for each in (self._camera.target or 0, owner)
        )
        return ENEMY_TRACER if ours and theirs and ours.name != theirs.name else None

    def _sides(self) -> tuple[Combatants, Flags, Flags]:
        """Everyone, and which are friends and foes. A player with no team takes the side of the world's first."""
        everyone, own = Combatants(self._camera.sim), self._camera.target or 0
        team = everyone.teams_of(np.array([own])).item()
        same = everyone.team == (0 if team == NO_TEAM else team)
        others = everyone.alive & (everyone.entities != own)
        return everyone, others & same, others & ~same

    def _in_space(self, positions: np.ndarray) -> Vectors:
        return in_plane(positions) * self._camera.sim.units_per_meter
