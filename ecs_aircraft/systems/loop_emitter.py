"""Plays one positional loop for each entity that has a given sound component."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import NO_ROWS, Floats, Ints, are, every
from ..audio import MAX_PITCH, Preloader
from ..components import Acoustics, Altitude, Mount
from ..core.memo import Memo
from ..core.tables import Table

if TYPE_CHECKING:
    from ..simulation import Simulation

USUAL_ACOUSTICS = Acoustics()
_CLIP_FIELD = itemgetter("clip")


class LoopEmitter:
    """Plays one positional loop for each entity that has the component `kind`, which needs a `clip` field.

    Each loop is heard from its entity's body, or from its `Mount` on an aircraft, with Doppler and `Acoustics`.
    With `scatter`, each starts at its own place in the clip, so that a crowd does not sound like one.
    To play another field than `clip`, pass `clips`: a function from the component's table to an array of clips. It
    should return the same array until a clip changes. An entity whose clip is None has no loop.
    """

    def __init__(
        self,
        sim: Simulation,
        kind: type[Any],
        group: str,
        *,
        scatter: bool = True,
        clips: Callable[[Table[Any]], NDArray[Any]] = _CLIP_FIELD,
    ) -> None:
        self._sim, self._kind, self._clips_of, self._scatter = sim, kind, clips, scatter
        self._loops = sim.mixer.loops(group, scatter=scatter)
        self._playing: Ints = NO_ROWS
        self._preloader = Preloader(sim.mixer, loop=True)
        self._assign_loops = Memo(self._assign)

    def update(
        self,
        volume: Floats,
        pitch: Floats | float = 1.0,
        brightness: Floats | float = 1.0,
        *,
        rpm: Floats | None = None,
        load: Floats | None = None,
    ) -> None:
        """Call once a frame, with arrays in the order of `sim.table(kind)`. A loop at volume 0 is not playing.

        `pitch` is a playback rate. `brightness` below 1 takes treble away. `rpm` and `load` choose
        among the layers of a `LayeredClip`.
        """
        sim, sounds = self._sim, self._sim.table(self._kind)
        if getattr(volume, "shape", ()) != sounds.entities.shape:
            raise ValueError(f"volume needs a value for each of {len(sounds)} sounds, got {np.shape(volume)}")
        clips = self._clips_of(sounds)
        self._preloader.update(clips)
        has_clip = ~are(np.asarray(clips, object), None)
        volume = volume * has_clip
        playing = (volume != 0).nonzero()[0]
        if not len(playing):
            self.stop()
            return
        if self._scatter and every(has_clip) and 0.8 * len(volume) < len(playing) < len(volume):
            # Playing a few loops at volume 0 is cheaper than picking out the rest. Their settings may be invalid.
            playing, sounding = np.arange(len(volume)), volume != 0
            pitch, brightness = np.where(sounding, pitch, 1.0), np.where(sounding, brightness, 1.0)
            rpm, load = (None if each is None else np.where(sounding, each, 0.0) for each in (rpm, load))
        if playing.tobytes() != self._playing.tobytes():  # the Memo compares by identity
            self._playing = playing
        self._assign_loops(sounds.entities, clips, self._playing, sim.generation)

        settings = self._place_and_volume(sounds.entities, volume)
        settings.update(pitch=np.minimum(pitch, MAX_PITCH), brightness=brightness, rpm=rpm, load=load)
        if len(playing) < len(volume):
            for name, each in settings.items():
                settings[name] = each[playing] if isinstance(each, np.ndarray) else each
        self._loops.set(**settings)

    def stop(self) -> None:
        """Fade every loop out. It also keeps new clips ready, so call it in a frame with nothing to play."""
        self._preloader.update(self._clips_of(self._sim.table(self._kind)))
        if len(self._playing):
            self._loops.assign([], [])
            self._playing = NO_ROWS

    def _place_and_volume(self, entities: Ints, volume: Floats) -> dict[str, Any]:
        """The arguments of `Loops.set` that come from each entity's aircraft."""
        sim = self._sim
        mounted = bool(sim.table(Mount))
        aircraft = sim.aircraft_of(entities) if mounted else entities
        bodies, altitude = sim.bodies(aircraft), sim.table(Altitude, aircraft)
        settings = {
            "volume": volume,
            "position": bodies.position,
            "placed": bodies.found,
            "height": altitude["height"],
            "velocity": bodies.velocity,
            "climb_rate": altitude["climb_rate"],
        }
        if mounted:
            settings["position"] = bodies.position + sim.table(Mount, entities)["offset"] * bodies.heading
        if sim.table(Acoustics):
            acoustics, usual = sim.table(Acoustics, aircraft), USUAL_ACOUSTICS
            settings["volume"] = volume * acoustics.get("volume", usual.volume)
            settings["reference_distance"] = acoustics.get("reference_distance", usual.reference_distance)
        return settings

    def _assign(self, entities: Ints, clips: NDArray[Any], playing: Ints, generation: int) -> None:
        self._loops.assign(entities[playing] | generation << 32, clips[playing], entities[playing])
