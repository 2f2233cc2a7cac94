"""What an aircraft sounds like, and who is listening. A clip field takes a `Clip`, or a path to load."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from ..audio import REFERENCE_DISTANCE, Clip, ClipLike, Layer, as_clip, clips
from ..core.requirements import requires
from ..core.watching import watched
from ..validation import FINITE, NOT_NEGATIVE, POSITIVE, Each, Instance, Range
from .body import POINT, Altitude, EntityId, RigidBody
from .engine import Engine
from .flight import Aircraft, FixedWing, Rotorcraft


class _OneClip(NamedTuple):
    """The rule for a clip field. It loads a path."""

    optional: bool = False

    def accept(self, label: str, value: Any) -> Clip | None:
        if value is None and self.optional:
            return None
        try:
            return as_clip(value)
        except (OSError, TypeError, ValueError) as error:
            raise type(error)(f"{label}: {error}") from None


PITCH, VOLUME = Range(0, 2), Range(0, 1)
_CLIP, _OPTIONAL_CLIP = _OneClip(), _OneClip(optional=True)


class _SomeClips:
    def accept(self, label: str, value: Any) -> tuple[Any, ...]:
        given = tuple(value) if isinstance(value, list | tuple) else (value,)
        if not given:
            raise ValueError(f"{label} must hold one clip or more, got {value!r}")
        loaded = tuple(_CLIP.accept(label, each) for each in given)
        return given if given == loaded else loaded  # a fleet goes on sharing one tuple


class _Layers:
    def accept(self, label: str, value: Any) -> tuple[Layer, ...]:
        return tuple(Each(Instance(Layer)).accept(label, value))


@requires(RigidBody)
@watched()
@dataclass(slots=True, eq=False)
class CrashSound:
    """Plays at each impact of this entity's body, crash or not, in the `Crash` group.

    An impact on a wheel, or slower than 0.5 m/s, is silent. The hardest impact of a frame is played in the next,
    from the contact point. It is dropped if this entity's last crash sound is still playing, unless it is more than
    twice as loud: then it takes that sound's place.
    """

    clips: Annotated[Sequence[ClipLike], _SomeClips()] = clips.CRASHES
    """One clip or more, or their paths. One is chosen at random for each impact."""
    base_pitch: Annotated[float, PITCH] = 0.5
    """Playback rate, 0 to 2."""
    base_volume: Annotated[float, VOLUME] = 0.1
    """The volume of the hardest impacts, 0 to 1."""
    pitch_randomness: Annotated[float, Range(0, 0.5)] = 0.4
    """The share by which the pitch varies either way, 0 to 0.5."""
    velocity_magnitude_effect: Annotated[float, Range(0, 5)] = 1.0
    """How fast volume grows with speed, 0 to 5. The volume is `base_volume` times `min(speed × 0.025 ×
    velocity_magnitude_effect, 1)`, so at 1 it is full at 40 m/s."""


@requires(Engine)
@watched()
@dataclass(slots=True, eq=False)
class StartSound:
    """The starter motor, looped in the `Engine` group while this entity's engine is `STARTING` below `stall_rpm`.

    Its pitch is `base_pitch + rpm / stall_rpm × pitch_range`. In a turbine it fades into the `RunningSound` from
    `light_off_rpm` on.
    """

    clip: Annotated[ClipLike, _CLIP] = clips.STARTER
    """The loop: a `Clip`, or the path of a sound file."""
    base_pitch: Annotated[float, PITCH] = 0.5
    """Playback rate at rest, 0 to 2."""
    base_volume: Annotated[float, VOLUME] = 0.1
    """Its volume, 0 to 1."""
    pitch_range: Annotated[float, Range(0, 4)] = 0.4
    """Rate added by the time the engine reaches stall RPM, 0 to 4."""


@requires(Engine)
@watched()
@dataclass(slots=True, eq=False)
class LightOffSound:
    """A turbine's fuel catching, in the `Engine` group.

    It plays once in each start, as this entity's engine cranks past its `light_off_rpm`.
    """

    clip: Annotated[ClipLike, _CLIP] = clips.LIGHT_OFF
    """The sound: a `Clip`, or the path of a sound file."""
    base_volume: Annotated[float, VOLUME] = 0.1
    """Its volume, 0 to 1."""
    played: bool = field(default=False, kw_only=True, repr=False)
    """Whether it has been played in this start."""


@requires(Engine)
@watched()
@dataclass(slots=True, eq=False)
class RunningSound:
    """This entity's engine, looped in the `Engine` group from when it catches or lights until it stops turning.

    Its pitch is `base_pitch × rpm / max_rpm`, detuned by up to 0.6% so that two engines beat. Load makes it louder
    and adds treble.
    """

    clip: Annotated[ClipLike, _CLIP] = clips.PISTON
    """The loop that is played if there are no `layers`: a `Clip`, or the path of a sound file. The built-in
    `PISTON` plays as `PISTON_LAYERS`, stretched to the engine's `max_rpm`."""
    base_volume: Annotated[float, VOLUME] = 0.1
    """The volume at full load, 0 to 1. With no load it is 0.6 of this."""
    base_pitch: Annotated[float, Range(0, 4)] = 1.0
    """Playback rate at the engine's `max_rpm`, 0 to 4: 2 for a clip that was recorded at half that.

    With `layers`, a factor on the rate of each.
    """
    layers: Annotated[Sequence[Layer], _Layers()] = ()
    """Recordings at several RPMs and loads, cross-faded in place of `clip`. It is kept as a tuple.

    Each is pitched to the engine's RPM, and the nearest are cross-faded at constant power. If they have no loads,
    load adds treble as it does to a single clip.
    """


@requires(Rotorcraft)
@watched()
@dataclass(slots=True, eq=False)
class RotorSound:
    """The blade slap of this entity's `Rotorcraft`, looped in the `Engine` group while its rotor turns.

    There is one slap for each blade that passes, whether or not an engine drives it.
    """

    clip: Annotated[ClipLike, _CLIP] = clips.ROTOR
    """The loop: a `Clip`, or the path of a sound file."""
    base_volume: Annotated[float, VOLUME] = 0.1
    """The volume at full speed and load, 0 to 1."""
    slaps_per_second: Annotated[float, POSITIVE] = clips.ROTOR_SLAPS
    """How many slaps a second the clip has at pitch 1. Above 0."""


@requires(RigidBody)
@watched()
@dataclass(slots=True, eq=False)
class WindSound:
    """The air rushing over this entity's body, looped in the `Wind` group from 0.5 m/s of airspeed."""

    clip: Annotated[ClipLike, _CLIP] = clips.WIND
    """The loop: a `Clip`, or the path of a sound file."""
    base_volume: Annotated[float, VOLUME] = 0.03
    """The volume at `reference_speed`, 0 to 1. No speed makes it more than twice that."""
    reference_speed: Annotated[float, POSITIVE] = 60.0
    """The airspeed at which the clip plays at pitch 1, m/s, above 0. At rest the pitch is 0.5."""


@requires(RigidBody, Altitude)
@watched()
@dataclass(slots=True, eq=False)
class TyreSound:
    """The landing gear, in the `Wind` group: a chirp at touch-down, rolling, and a squeal under hard braking.

    On water it is a splash and a rush of spray instead.
    """

    clip: Annotated[ClipLike, _CLIP] = clips.TYRE_ROLL
    """Looped from 0.2 m/s over the ground, a roof or a deck, unless it is a wreck. Its pitch is 0.5 at rest, 1 at
    `reference_speed`, and at most 2."""
    base_volume: Annotated[float, VOLUME] = 0.04
    """The volume of rolling at `reference_speed` and above, 0 to 1. Below that it is in proportion to speed."""
    reference_speed: Annotated[float, POSITIVE] = 25.0
    """The speed over the floor at which each clip plays at pitch 1, m/s, above 0."""
    touchdown_clip: Annotated[ClipLike | None, _OPTIONAL_CLIP] = clips.TYRE_CHIRP
    """Played once at each touch-down on the gear, or None. Its pitch is 0.8 at rest."""
    touchdown_volume: Annotated[float, VOLUME] = 0.1
    """The chirp's volume at `reference_speed` and a sink rate of 3 m/s, 0 to 1. It is a quarter of that with no
    speed, and a quarter again with no sink."""
    brake_clip: Annotated[ClipLike | None, _OPTIONAL_CLIP] = clips.TYRE_SQUEAL
    """Looped on the ground from 0.6 of full brake and 2 m/s, or None. Its pitch is 0.85 at rest."""
    brake_volume: Annotated[float, VOLUME] = 0.05
    """The squeal's volume at full brake and 10 m/s, 0 to 1. Tyres do not squeal on grass or ice."""
    water_clip: Annotated[ClipLike | None, _OPTIONAL_CLIP] = clips.WATER_WASH
    """Looped in the place of `clip` on a liquid `Surface`, or None."""
    splash_clip: Annotated[ClipLike | None, _OPTIONAL_CLIP] = clips.SPLASH
    """Played in the place of `touchdown_clip` on a liquid `Surface`, or None."""

    @classmethod
    def skids(cls) -> "TyreSound":
        """For skids, which scrape as they slide, and neither chirp nor squeal."""
        return cls(clips.SKID_SCRAPE, 0.06, reference_speed=8.0, touchdown_clip=None, brake_clip=None)


@requires(Aircraft)
@watched()
@dataclass(slots=True, eq=False)
class ActuatorSound:
    """The motor of the flaps or the landing gear, looped in the `Wind` group while either moves."""

    clip: Annotated[ClipLike, _CLIP] = clips.ACTUATOR
    """The loop: a `Clip`, or the path of a sound file."""
    base_volume: Annotated[float, VOLUME] = 0.05
    """Its volume, 0 to 1."""
    flaps_pitch: Annotated[float, Range(0, 2, above=True)] = 1.2
    """The playback rate while the flaps move, above 0 and up to 2. It drops by a tenth as they go down."""
    gear_pitch: Annotated[float, Range(0, 2, above=True)] = 0.8
    """The same for the gear, which is the one heard while both move."""


@requires(FixedWing)
@watched()
@dataclass(slots=True, eq=False)
class StallSound:
    """The stall horn, looped in the `Wind` group.

    It sounds in the air below `(1 + margin)` times `FixedWing.stall_speed`, sooner in a bank, and for as long as
    the wing is `stalled`.
    """

    clip: Annotated[ClipLike, _CLIP] = clips.STALL_HORN
    """The loop: a `Clip`, or the path of a sound file."""
    base_volume: Annotated[float, VOLUME] = 0.05
    """Its volume, 0 to 1."""
    margin: Annotated[float, Range(0, 1)] = 0.1
    """How far above the stall speed it begins, as a share of that speed, 0 to 1."""


@watched()
@dataclass(slots=True, eq=False)
class Acoustics:
    """How all of one aircraft's sounds carry, and how things sound from inside it."""

    volume: Annotated[float, NOT_NEGATIVE] = 1.0
    """Scales all of this aircraft's sounds, 0 or more."""
    reference_distance: Annotated[float, Range(0.001)] = REFERENCE_DISTANCE
    """Within this distance its sounds are at full volume, and at twice this they are at half, m, 0.001 or more."""
    interior_cutoff: Annotated[float, Range(20)] = 1000.0
    """The cutoff of the low-pass on every group while the listener is inside, Hz, 20 or more."""
    interior_gain_db: Annotated[float, Range(-120, 24)] = -5.0
    """Added to every group while the listener is inside, -120 to 24 dB."""


@watched()
@dataclass(slots=True, eq=False)
class Listener:
    """Where the world is heard from. A world has at most one. With none, distance, Doppler and pan have no effect."""

    position: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """Its place, in the space's units."""
    velocity: Annotated[tuple[float, float], POINT] = (0.0, 0.0)
    """Its velocity, for the Doppler shift, m/s."""
    height: Annotated[float, FINITE] = 0.0
    """Its height above sea level, m."""
    inside: Annotated[int | None, EntityId(optional=True)] = None
    """An aircraft to ride in, or None. That aircraft's place and motion replace the listener's, and its `Acoustics`
    muffle every sound."""
    angle: Annotated[float, FINITE] = 0.0
    """Where the right ear points, in radians from +x towards +y. Set it to the angle of a camera that turns. It
    counts with `inside` too."""
    second: Annotated[int | None, EntityId(optional=True)] = None
    """For a split screen: the second player's aircraft, or None. Each sound is heard from the nearer of the two
    places, the listener's to the left and this one to the right."""
