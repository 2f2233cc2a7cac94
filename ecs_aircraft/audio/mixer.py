"""The mixer: starts sounds, and in each update chooses the most audible and sends them to its output."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

import numpy as np

from ..arrays import Floats, Indices
from ..validation import NOT_NEGATIVE, POSITIVE, Range
from . import sources as field
from .backend.output import Output, Played, Silent
from .backend.speakers import Speakers
from .budget import NEW_WAVE, WorkBudget
from .clip import Clip, ClipLike, as_clip
from .clips.stored import load_all
from .ear import Ear, Spatializer, pan_and_doppler_for_two
from .layers import LayeredClip
from .loops import Loops
from .mix import Mix
from .sources import HYSTERESIS, REFERENCE_DISTANCE, Sources
from .voice import Voice, checked_settings

_VOICES, _CUTOFF = Range(1), Range(20, optional=True)


@dataclass(slots=True)
class Group:
    """Sounds that share a volume, and one pygame.mixer channel."""

    volume: float = 1.0
    """Scales every sound in the group. It may exceed 1."""
    muted: bool = False
    """While set, the group's sounds go on unheard."""


@dataclass(frozen=True, slots=True)
class Audible:
    """A source that is being mixed, with the gain and pitch at which it reaches the nearer ear."""

    group: str
    """The name of its group."""
    position: tuple[float, float] | None
    """Its place in the game's units, or None if it has none."""
    gain: float
    """Its gain at the nearer ear, where 1 is the clip's own level."""
    pitch: float
    """Its playback rate, with the Doppler shift."""


class Mixer:
    """Plays any number of sounds at any pitch and place. Call `update` once a frame.

    Positions and horizontal velocities are in the game's units, and everything else is SI. It is a context manager,
    and several may be open at once.
    """

    def __init__(
        self,
        output: Output | None = None,
        *,
        groups: Iterable[str] = ("Engine", "Crash", "Wind"),
        max_voices: int = 32,
        units_per_meter: float = 1.0,
    ) -> None:
        self.output = Speakers() if output is None else output
        """Where its samples go: `Speakers` by default, a `Recorder` or `Silent`."""
        if not isinstance(self.output, Output):
            raise TypeError(f"The output must be Speakers(), a Recorder() or Silent(), got {output!r}")
        if self.output.in_use:
            raise ValueError(f"This {type(output).__name__} serves another mixer; give each its own")
        self.volume = 1.0
        """Scales every group. It may exceed 1."""
        self.paused = False
        """While set, loops are silent and keep their place. One-shots play out."""
        self.listener: Ear | None = None
        """Where the mix is heard from. With None, position and velocity make no difference."""
        self.second_listener: Ear | None = None
        """For a split screen. Each sound is heard by the nearer of the two: `listener` on the left, and this one on
        the right. Its `gain` and `cutoff` are not used."""
        self.time_scale = 1.0
        """How fast the world runs; a simulation sets it. It changes only sounds that have a position.

        Slow motion lowers their pitch, by an octave at 0.25 and below. Fast forward raises it, by half an octave at
        16 and above, and turns one-shots down, so that more of them in a second are no louder.
        """
        self.max_voices = int(_VOICES.accept("Mixer.max_voices", max_voices))
        """How many sounds are mixed, 1 or more: the most audible. One-shots have first claim on a quarter of the
        voices. The other sounds keep their place, and fade in when they are audible enough."""
        self._spatializer = Spatializer(POSITIVE.accept("Mixer.units_per_meter", units_per_meter))
        self._second_spatializer = Spatializer(units_per_meter)
        self._groups: dict[str, Group] = {}
        self._sources = Sources()
        self._budget = WorkBudget()
        self._mix = Mix(self._sources, self._budget, self.output.look_ahead)
        self._voices: list[Voice] = []
        self._waiting: list[tuple[Voice, Hashable]] = []
        """One-shots played with `next_update` since the last update, each with its label."""
        self._starting: list[tuple[Voice, Hashable]] = []
        """Those that have waited for one update, and begin in the next."""
        self._unprepared: dict[tuple[Clip, bool], None] = {}
        self._time = 0.0
        self._closed = False
        for name in groups:
            self.add_group(name)
        if not isinstance(self.output, Silent):
            load_all()
        self.output.open()

    @property
    def groups(self) -> Mapping[str, Group]:
        """The groups, by name."""
        return MappingProxyType(self._groups)

    def add_group(self, name: str) -> Group:
        """Return the group of this name, which is made if it is new."""
        if name not in self._groups:
            self._groups[name] = Group()
            self._mix.group_names.append(name)
        return self._groups[name]

    def play(
        self,
        clip: ClipLike,
        *,
        group: str,
        position: Iterable[float] | None = None,
        height: float = 0.0,
        velocity: Iterable[float] = (0.0, 0.0),
        volume: float = 1.0,
        pitch: float = 1.0,
        loop: bool = False,
        reference_distance: float = REFERENCE_DISTANCE,
        entity: Hashable = None,
        next_update: bool = False,
    ) -> Voice:
        """Play a clip or a file from the coming update. `entity` only labels it in a `Recorder`'s list.

        With `next_update`, a one-shot begins one update later. `Speakers` play it whole even if that later
        update never comes.
        """
        if loop and next_update:
            raise ValueError("next_update is for one-shots; play a loop in the frame in which it begins")
        stated = checked_settings(position, height, velocity, volume, pitch, reference_distance)
        voice = Voice(self._sources, as_clip(clip), self._group_number(group), loop, stated)
        if self._closed:
            voice.stop()
        else:
            self._voices.append(voice)
            if next_update:
                self._sources.data[field.STARTED, voice._slot] = 0
                self._waiting.append((voice, entity))
            else:
                self._log_played(entity, voice._slot)
        return voice

    def loops(self, group: str, *, scatter: bool = False) -> Loops:
        """A crowd of loops driven by arrays. With `scatter`, each starts at its own place in its clip."""
        on_begin = None if self.output.played is None else self._log_played
        return Loops(self._sources, self._group_number(group), scatter, on_begin)

    def prepare(self, clip: ClipLike | LayeredClip, *, loop: bool = False) -> None:
        """Have the coming updates make a clip's start ready, a little at a time. It may be played at once."""
        for each in [layer.clip for layer in clip.layers] if isinstance(clip, LayeredClip) else [clip]:
            self._unprepared[as_clip(each), loop] = None

    @property
    def audible(self) -> list[Audible]:
        """The sources that the last update mixed."""
        slots = self._mix.chosen
        heard = self._sources.data[field.HEARD_PITCH : field.RIGHT + 1, slots].T.tolist()
        return [
            Audible(self._group_of(slot), self._position_of(slot), max(left, right), pitch)
            for slot, (pitch, left, right) in zip(slots.tolist(), heard, strict=True)
        ]

    def update(self, dt: float) -> None:
        """Mix one frame of sound, `dt` seconds after the last. Speakers go by their own clock."""
        if self._closed:
            return
        NOT_NEGATIVE.accept("dt", dt)
        for voice, entity in self._starting:
            if not voice._ended:
                self._sources.data[field.STARTED, voice._slot] = 1
                self._log_played(entity, voice._slot)
        self._starting, self._waiting = self._waiting, []
        self._time += dt
        if self._voices and (ended := [voice for voice in self._voices if not voice.playing]):
            for voice in ended:
                voice.stop()
            self._voices = [voice for voice in self._voices if voice.playing]
        self._sources.recycle(self._mix.inputs.slots.tolist())
        self._budget.reset()
        self._listen()
        if self._groups:
            self.output.pull(self._mix, dt)
        if self._time > dt:  # a first frame has enough to do
            while self._unprepared and self._prepare_next():
                pass
            if self.output.look_ahead:
                if self._mix.is_crowd():
                    self._budget.tighten()
                self._mix.inputs.complete_short_waves()

    def close(self) -> None:
        """Stop every sound, and leave pygame.mixer as it was. A closed mixer ignores what it is asked."""
        if not self._closed:
            self._closed = True
            for voice in self._voices:
                voice.stop()
            self._mix.chosen = self._mix.chosen[:0]
            self.output.close()

    def __enter__(self) -> "Mixer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prepare_next(self) -> bool:
        """Spend this update's budget on the first clip that waits to be prepared. True if that finishes it."""
        clip, loop = next(iter(self._unprepared))
        if self._budget.spend(NEW_WAVE):
            waves = [wave for wave in clip.waves.get(loop) if wave.table_bytes]  # others keep no pages
            if all(self._budget.make_ready(wave, 0, self.output.look_ahead) for wave in waves):
                del self._unprepared[clip, loop]
                return True
        return False

    def _listen(self) -> None:
        """Choose the sources to mix, and work out how each reaches the ear."""
        data, ear, mix = self._sources.data, self.listener, self._mix
        gain = self._gains()
        mix.low_pass.cutoff = _CUTOFF.accept("Ear.cutoff", ear.cutoff) if ear else None
        mix.loops_paused = self.paused
        slots = mix.chosen = self._most_audible(gain * data[field.STARTED] if self._starting else gain)
        mix.due = slots[data[field.ONCE][slots] > 0].tolist() if self._voices else []
        if waiting := [voice._slot for voice, _ in self._starting if voice.playing and gain[voice._slot]]:
            waiting = sorted(waiting, key=gain.item, reverse=True)[: int(self.max_voices)]
            mix.due += waiting
            slots = np.concatenate((slots, waiting))
        # When all are mixed, as in most small scenes, a slice saves gathering them.
        mixed = slice(None) if len(slots) == len(gain) else slots
        pan, shift = self._pan_and_doppler(mixed)
        if self.time_scale != 1:
            shift = shift * _pitch_at(self.time_scale) ** data[field.PLACED, mixed]
        data[field.HEARD_PITCH, mixed] = data[field.PITCH, mixed] * shift
        data[field.LEFT : field.RIGHT + 1, mixed] = gain[mixed] * pan

    def _gains(self) -> Floats:
        """How loud each source is at the nearer ear, before panning."""
        data, ear = self._sources.data, self.listener
        master = NOT_NEGATIVE.accept("Mixer.volume", self.volume)
        if ear:
            master = master * NOT_NEGATIVE.accept("Ear.gain", ear.gain)
        volumes = [
            0.0 if group.muted else master * NOT_NEGATIVE.accept(f"The volume of group {name}", group.volume)
            for name, group in self._groups.items()
        ]
        gain: Floats = data[field.VOLUME] * np.sign(data[field.PITCH])  # pitch 0 is silent
        if len(set(volumes)) > 1:
            gain *= np.array(volumes).take(self._sources.groups)
        elif volumes and volumes[0] != 1:
            gain *= volumes[0]
        if self.paused:
            gain *= data[field.ONCE]
        if NOT_NEGATIVE.accept("Mixer.time_scale", self.time_scale) > 1:
            gain *= self.time_scale ** (-0.5 * data[field.ONCE] * data[field.PLACED])
        if ear:
            nearness = self._spatializer.attenuation(ear, data)
            if second := self.second_listener:
                nearness = np.maximum(nearness, self._second_spatializer.attenuation(second, data))
            gain *= nearness
        return gain

    def _pan_and_doppler(self, slots: Indices | slice) -> tuple[Floats | float, Floats | float]:
        if not self.listener:
            return 1.0, 1.0
        if self.second_listener:
            return pan_and_doppler_for_two(
                self._spatializer, self._second_spatializer, self._sources.data, slots
            )
        return self._spatializer.pan_and_doppler(self._sources.data, slots)

    def _most_audible(self, gain: Floats) -> Indices:
        most = int(_VOICES.accept("Mixer.max_voices", self.max_voices))
        sounding = (gain > 0).nonzero()[0]
        if len(sounding) <= most:
            return sounding
        score = gain * self._sources.data[field.LEVEL]
        score[self._mix.inputs.slots] *= HYSTERESIS
        # A loop can fade in later and a one-shot cannot, so a quarter of the voices go to one-shots first.
        once = [voice._slot for voice in self._voices if not voice.loop and score.item(voice._slot) > 0]
        for slot in sorted(once, key=score.item, reverse=True)[: (most + 2) // 4]:
            score[slot] = np.inf
        # Only among the sounding, since argpartition is slow on many equal zeros.
        loudest: Indices = sounding[score[sounding].argpartition(-most)[-most:]]
        loudest.sort()
        return loudest

    def _log_played(self, entity: Hashable, slot: int) -> None:
        clip = self._sources.clips[slot]
        if self.output.played is not None and clip:
            volume, pitch = self._sources.data[field.VOLUME : field.PITCH + 1, slot].tolist()
            group, position = self._group_of(slot), self._position_of(slot)
            self.output.played.append(Played(entity, group, clip, volume, pitch, position, self._time))

    def _group_number(self, name: str) -> int:
        if name not in self._groups:
            known = ", ".join(self._groups)
            raise ValueError(f"There is no group {name!r}; use one of {known}, or call add_group({name!r})")
        return self._mix.group_names.index(name)

    def _group_of(self, slot: int) -> str:
        return self._mix.group_names[int(self._sources.groups[slot])]

    def _position_of(self, slot: int) -> tuple[float, float] | None:
        column = self._sources.data[:, slot].tolist()
        return (column[field.X], column[field.Y]) if column[field.PLACED] else None


def _pitch_at(time_scale: float) -> float:
    """The true pitch would be a rumble at one end and a whistle at the other, so it only hints at the speed."""
    return float(max(time_scale, 0.25) ** 0.5 if time_scale < 1 else min(time_scale, 16) ** 0.125)
