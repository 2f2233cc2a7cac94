"""What an aircraft sounds like, and who is listening. A clip field takes a `Clip`, or a path to load."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from ..audio import REFERENCE_DISTANCE, Clip, ClipLike, Layer, as_clip, clips
from ..core.requirements import requires
from ..core.watching import watched
from ..validation import FINITE, NOT_NEGATIVE, POSITIVE, Each, Instance, Range
from .body import POINT, Altitude, EntityId, RigidBody
from .engine import Engine
from .flight import FixedWing, Rotorcraft

PITCH, VOLUME = Range(0, 2), Range(0, 1)


class _OneClip:
    def accept(self, label: str, value: Any) -> Clip:
        try:
            return as_clip(value)
        except (OSError, TypeError, ValueError) as error:
            raise type(error)(f"{label}: {error}") from None


class _SomeClips:
    def accept(self, label: str, value: Any) -> tuple[Clip, ...]:
        given = tuple(value) if isinstance(value, list | tuple) else (value,)
        if not given:
            raise ValueError(f"{label} must hold one clip or more, got {value!r}")
        loaded = tuple(_OneClip().accept(label, each) for each in given)
        return given if given == loaded else loaded  # a fleet goes on sharing one tuple


class _OptionalClip:
    def accept(self, label: str, value: Any) -> Clip | None:
        return None if value is None else _OneClip().accept(label, value)


class _Layers:
    def accept(self, label: str, value: Any) -> tuple[Layer, ...]:
        return tuple(Each(Instance(Layer)).accept(label, value))


@requires(RigidBody)
@watched()
@dataclass(slots=True, eq=False)
class CrashSound:
    """Sounds each impact of this entity's body, crash or not, from where it happened."""

    clips: Annotated[Sequence[ClipLike], _SomeClips()] = clips.CRASHES
    """One is chosen at random."""
    base_pitch: Annotated[float, PITCH] = 0.5
    """Playback rate, 0 to 2."""
    base_volume: Annotated[float, VOLUME] = 0.1
    """Of the hardest impacts, 0 to 1."""
    pitch_randomness: Annotated[float, Range(0, 0.5)] = 0.4
    """The share by which the pitch varies either way, 0 to 0.5."""
    velocity_magnitude_effect: Annotated[float, Range(0, 5)] = 1.0
    """How fast volume grows with speed, 0 to 5. At 1 it reaches `base_volume` at 40 m/s."""


@requires(Engine)
@watched()
@dataclass(slots=True, eq=False)
class StartSound:
    """The starter motor, looped while this entity's engine cranks."""

    clip: Annotated[ClipLike, _OneClip()] = clips.STARTER
    base_pitch: Annotated[float, PITCH] = 0.5
    """Playback rate at rest, 0 to 2."""
    base_volume: Annotated[float, VOLUME] = 0.1
    """0 to 1."""
    pitch_range: Annotated[float, Range(0, 4)] = 0.4
    """Rate added by the time the engine reaches stall RPM, 0 to 4."""


@requires(Engine)
@watched()
@dataclass(slots=True, eq=False)
class RunningSound:
    """This entity's engine, from when it catches until it has wound down. Load makes it louder and brighter."""

    clip: Annotated[ClipLike, _OneClip()] = clips.PISTON
    """Played if there are no `layers`. The built-in `PISTON` brings its own, `PISTON_LAYERS`."""
    base_volume: Annotated[float, VOLUME] = 0.1
    """At full load, 0 to 1."""
    base_pitch: Annotated[float, Range(0, 4)] = 1.0
    """Playback rate at the engine's `max_rpm`, 0 to 4: 2 for a clip that was recorded at half that.

    With `layers`, a factor on the rate of each.
    """
    layers: Annotated[Sequence[Layer], _Layers()] = ()
    """Recordings at several RPMs and loads, cross-faded in place of `clip`. It is kept as a tuple."""


@requires(Rotorcraft)
@watched()
@dataclass(slots=True, eq=False)
class RotorSound:
    """The blade slap of this entity's Rotorcraft, whether or not an engine drives it."""

    clip: Annotated[ClipLike, _OneClip()] = clips.ROTOR
    base_volume: Annotated[float, VOLUME] = 0.1
    """At full speed and load, 0 to 1."""
    slaps_per_second: Annotated[float, POSITIVE] = clips.ROTOR_SLAPS
    """In the clip, at pitch 1."""


@requires(RigidBody)
@watched()
@dataclass(slots=True, eq=False)
class WindSound:
    """The air rushing over this entity's body: silent at rest, louder and higher with airspeed."""

    clip: Annotated[ClipLike, _OneClip()] = clips.WIND
    base_volume: Annotated[float, VOLUME] = 0.03
    """At `reference_speed`, 0 to 1. No speed makes it more than twice that."""
    reference_speed: Annotated[float, POSITIVE] = 60.0
    """The airspeed at which the clip plays at pitch 1, m/s."""


@requires(RigidBody, Altitude)
@watched()
@dataclass(slots=True, eq=False)
class TyreSound:
    """The landing gear: a chirp at touch-down, rolling, and a squeal under hard braking."""

    clip: Annotated[ClipLike, _OneClip()] = clips.TYRE_ROLL
    """Looped while it moves over the ground, a roof or a deck."""
    base_volume: Annotated[float, VOLUME] = 0.04
    """Of that loop at `reference_speed` and above, 0 to 1."""
    reference_speed: Annotated[float, POSITIVE] = 25.0
    """The speed over the floor at which `clip` plays at pitch 1, m/s."""
    touchdown_clip: Annotated[ClipLike | None, _OptionalClip()] = clips.TYRE_CHIRP
    """Played once at each touch-down on the gear, or None."""
    touchdown_volume: Annotated[float, VOLUME] = 0.1
    """Of a hard, fast touch-down, 0 to 1."""
    brake_clip: Annotated[ClipLike | None, _OptionalClip()] = clips.TYRE_SQUEAL
    """Looped under hard braking, or None."""
    brake_volume: Annotated[float, VOLUME] = 0.05
    """At full brake, 0 to 1."""

    @classmethod
    def skids(cls) -> "TyreSound":
        """For skids, which scrape as they slide, and neither chirp nor squeal."""
        return cls(clips.SKID_SCRAPE, 0.06, reference_speed=8.0, touchdown_clip=None, brake_clip=None)


@requires(FixedWing)
@watched()
@dataclass(slots=True, eq=False)
class StallSound:
    """The stall horn, looped in the air from just above the stall speed, and for as long as the wing is stalled."""

    clip: Annotated[ClipLike, _OneClip()] = clips.STALL_HORN
    base_volume: Annotated[float, VOLUME] = 0.05
    """0 to 1."""
    margin: Annotated[float, Range(0, 1)] = 0.1
    """How far above the stall speed it begins, as a share of that speed, 0 to 1."""


@watched()
@dataclass(slots=True, eq=False)
class Acoustics:
    """How all of one aircraft's sounds carry, and how things sound from inside it."""

    volume: Annotated[float, NOT_NEGATIVE] = 1.0
    reference_distance: Annotated[float, Range(0.001)] = REFERENCE_DISTANCE
    """Within this its sounds are at full volume, and at twice this they are at half, m."""
    interior_cutoff: Annotated[float, Range(20)] = 1000.0
    """Of the low-pass on every group while the listener is inside, Hz."""
    interior_gain_db: Annotated[float, Range(-120, 24)] = -5.0
    """Added to every group while the listener is inside."""


@watched()
@dataclass(slots=True, eq=False)
class Listener:
    """Where the world is heard from. A world has at most one; with none, place makes no difference."""

    position: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """In the space's units."""
    velocity: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """For the Doppler shift, m/s."""
    height: Annotated[float, FINITE] = 0.0
    """m."""
    inside: Annotated[int | None, EntityId(optional=True)] = None
    """An aircraft to ride in. Its place, motion and Acoustics then count, and the fields above do not."""
    angle: Annotated[float, FINITE] = 0.0
    """Where the right ear points, in radians from +x towards +y: the camera's angle. It counts `inside` too."""
