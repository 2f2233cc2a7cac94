"""What an aircraft sounds like, and who is listening."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from ..audio import clips
from ..audio.clip import ClipLike
from .rules import Guarded, Instance, Point, Range


@dataclass(slots=True, eq=False)
class CrashSound(Guarded):
    clips: Sequence[ClipLike] = clips.CRASHES
    base_pitch: Annotated[float, Range(0, 2)] = 0.5
    base_volume: Annotated[float, Range(0, 1)] = 0.1
    pitch_randomness: Annotated[float, Range(0, 0.5)] = 0.4
    velocity_magnitude_effect: Annotated[float, Range(0, 5)] = 1.0


@dataclass(slots=True, eq=False)
class StartSound(Guarded):
    clip: ClipLike = clips.STARTER
    base_pitch: Annotated[float, Range(0, 2)] = 0.5
    base_volume: Annotated[float, Range(0, 1)] = 0.1
    pitch_range: Annotated[float, Range(0, 4)] = 0.4


@dataclass(slots=True, eq=False)
class RunningSound(Guarded):
    clip: ClipLike = clips.PISTON
    base_volume: Annotated[float, Range(0, 1)] = 0.1


@dataclass(slots=True, eq=False)
class WindSound(Guarded):
    clip: ClipLike = clips.WIND
    base_volume: Annotated[float, Range(0, 1)] = 0.1


@dataclass(slots=True, eq=False)
class Acoustics(Guarded):
    volume: Annotated[float, Range(0)] = 1.0
    reference_distance: Annotated[float, Range(0, above=True)] = 30.0
    interior_cutoff: Annotated[float, Range(20)] = 1000.0
    interior_gain_db: Annotated[float, Range()] = -5.0


@dataclass(slots=True, eq=False)
class Listener(Guarded):
    position: Annotated[tuple[float, float], Point()] = (0.0, 0.0)
    """In the space's units."""
    velocity: Annotated[tuple[float, float], Point()] = (0.0, 0.0)
    """m/s."""
    height: Annotated[float, Range()] = 0.0
    inside: Annotated[int | None, Instance(int, optional=True)] = None
