"""Plays one positional loop for each entity that has a given sound component."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import NO_ROWS, Floats, Ints, Vectors
from ..audio import MAX_PITCH, as_clip
from ..components import Acoustics, Altitude, Mount
from ..core.memo import Memo

if TYPE_CHECKING:
    from ..simulation import Simulation

USUAL_ACOUSTICS = Acoustics()


class LoopEmitter:
    """Plays one positional loop for each entity that has the component `kind`, which needs a `clip` field.

    Each loop is heard from its entity's body, or from its `Mount` on an aircraft, with Doppler and `Acoustics`.
    With `scatter`, each starts at its own place in the clip, so that a crowd does not sound like one.
    """

    def __init__(self, sim: Simulation, kind: type[Any], group: str, *, scatter: bool = True) -> None:
        self._sim, self._kind = sim, kind
        self._loops = sim.mixer.loops(group, scatter=scatter)
        self._playing: Ints = NO_ROWS
        self._prepared: set[Any] = set()
        self._prepare_clips = Memo(self._prepare)
        self._assign_loops = Memo(self._assign)

    def update(self, volume: Floats, pitch: Floats | float = 1.0, brightness: Floats | float = 1.0) -> None:
        """Call once a frame, with arrays in the order of `sim.table(kind)`. A loop at volume 0 is not playing.

        `pitch` is a playback rate. `brightness` below 1 takes treble away.
        """
        sim, sounds = self._sim, self._sim.table(self._kind)
        if getattr(volume, "shape", ()) != sounds.entities.shape:
            raise ValueError(f"volume needs a value for each of {len(sounds)} sounds, got {np.shape(volume)}")
        playing = volume.nonzero()[0]
        if not len(playing):
            self.stop()
            return
        if playing.tobytes() != self._playing.tobytes():
            self._playing = playing
        self._prepare_clips(sounds["clip"])
        self._assign_loops(sounds.entities, sounds["clip"], self._playing, sim.generation)
        rows = slice(None) if len(playing) == len(volume) else playing

        mounted = bool(sim.table(Mount))
        aircraft = sim.aircraft_of(sounds.entities) if mounted else sounds.entities
        bodies, altitude, acoustics = (
            sim.bodies(aircraft),
            sim.table(Altitude, aircraft),
            sim.table(Acoustics, aircraft),
        )
        position = bodies.position
        if mounted:
            position = position + sim.table(Mount, sounds.entities)["offset"] * bodies.heading
        self._loops.set(
            volume=(volume * acoustics.get("volume", USUAL_ACOUSTICS.volume))[rows],
            pitch=np.minimum(_chosen(pitch, rows), MAX_PITCH),
            brightness=_chosen(brightness, rows),
            position=_pairs(position[rows]),
            placed=bodies.found[rows],
            height=altitude["height"][rows],
            velocity=_pairs(bodies.velocity[rows]),
            climb_rate=altitude["climb_rate"][rows],
            reference_distance=acoustics.get("reference_distance", USUAL_ACOUSTICS.reference_distance)[rows],
        )

    def stop(self) -> None:
        """Fade every loop out. It also keeps new clips ready, so call it in a frame with nothing to play."""
        self._prepare_clips(self._sim.table(self._kind)["clip"])
        if len(self._playing):
            self._loops.assign([], [])
            self._playing = NO_ROWS

    def _prepare(self, clips: NDArray[Any]) -> None:
        distinct = dict.fromkeys(clips.tolist())
        for clip in distinct:
            if clip not in self._prepared:
                self._sim.mixer.prepare(as_clip(clip), loop=True)
        self._prepared = set(distinct)

    def _assign(self, entities: Ints, clips: NDArray[Any], playing: Ints, generation: int) -> None:
        self._loops.assign(entities[playing] | generation << 32, clips[playing].tolist(), entities[playing])


def _chosen(values: Floats | float, rows: slice | Ints) -> Floats | float:
    return values[rows] if isinstance(values, np.ndarray) else values


def _pairs(vectors: Vectors) -> Floats:
    return np.ascontiguousarray(vectors).view(np.float64).reshape(-1, 2)
