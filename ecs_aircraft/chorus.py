"""Hands one kind of looping sound to the mixer, for every entity at once, from where its aircraft is."""

from typing import Any

import numpy as np

from .arrays import NO_ROWS, Floats, Ints, Vectors
from .audio import Mixer
from .audio.checks import MAX_PITCH
from .components import Acoustics, Altitude
from .listening import USUAL_ACOUSTICS
from .physics.bodies import Bodies
from .tables import Table, Tables


class Chorus:
    """`kind` is a component with a `clip`."""

    def __init__(
        self, kind: type, tables: Tables, bodies: Bodies, mixer: Mixer, group: str, scatter: bool = True
    ) -> None:
        self._kind, self._tables, self._bodies, self._mixer = kind, tables, bodies, mixer
        self._loops = mixer.loops(group, scatter=scatter)
        self._clips: list[Any] = []
        self._rows: Ints = NO_ROWS
        self._aircraft: Ints = NO_ROWS

    def sounds(self) -> Table[Any]:
        return self._tables[self._kind]

    def prepare(self) -> None:
        """Have the mixer make the clips of new components ready."""
        sounds: Table[Any] = self._tables.glance(self._kind)
        for _, sound in sounds.newcomers(self):
            self._mixer.prepare(sound.clip, loop=True)

    def hush(self) -> None:
        if len(self._rows):
            self._loops.assign([], [])
            self._rows = NO_ROWS

    def sing(
        self,
        aircraft: Ints,
        volume: Floats,
        pitch: Floats,
        brightness: Floats | None = None,
        offset: Vectors | None = None,
    ) -> None:
        """Each array has the rows of `sounds()`. `offset` is on the aircraft's body. Volume 0 is not playing."""
        sounds: Table[Any] = self._tables[self._kind]
        playing = volume.nonzero()[0]
        if not len(playing):
            self.hush()
            return
        self._assign(sounds, playing)
        rows = slice(None) if len(playing) == len(volume) else playing

        # Tables keep a join for as long as they are given the same array.
        if aircraft is not self._aircraft and not np.array_equal(aircraft, self._aircraft):
            self._aircraft = aircraft
        aircraft = self._aircraft
        bodies, on_body = self._bodies, self._bodies.join(aircraft)
        position = on_body.pick(bodies.position, 0)
        if offset is not None:
            position = position + offset * on_body.pick(bodies.heading, 0)
        altitude, acoustics = self._tables[Altitude].join(aircraft), self._tables[Acoustics].join(aircraft)
        reference = acoustics.numbers("reference_distance", USUAL_ACOUSTICS.reference_distance)
        self._loops.set(
            volume=(volume * acoustics.numbers("volume", USUAL_ACOUSTICS.volume))[rows],
            pitch=np.minimum(pitch[rows], MAX_PITCH),
            brightness=1.0 if brightness is None else brightness[rows],
            position=_pairs(position[rows]),
            placed=on_body.found[rows],
            height=altitude.numbers("height")[rows],
            velocity=_pairs(on_body.pick(bodies.velocity, 0)[rows]),
            climb_rate=altitude.numbers("climb_rate")[rows],
            reference_distance=reference[rows],
        )

    def _assign(self, sounds: Table[Any], playing: Ints) -> None:
        clips = sounds.values("clip")
        if clips is not self._clips or playing.tobytes() != self._rows.tobytes():
            self._clips, self._rows = clips, playing
            # Keyed by serial, since esper may give a deleted entity's id to a new one.
            chosen = clips if len(playing) == len(clips) else [clips[row] for row in playing.tolist()]
            self._loops.assign(sounds.serials[playing], chosen, sounds.entities[playing])


def _pairs(vectors: Vectors) -> Floats:
    return np.ascontiguousarray(vectors).view(np.float64).reshape(-1, 2)
