"""Applies an aircraft's TOML file to it again whenever the file is saved."""

import os
import zlib
from contextlib import suppress
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any

import esper
import pymunk

import ecs_aircraft as air

from ..queries import aircraft_component
from ..render.outlines import local_outline

# Seconds between checks of the files.
INTERVAL = 0.25
_ENGINE_STATE = {"state", "throttle", "enabled", "rpm", "load", "condition", "power_available"}


@air.requires(air.Aircraft)
@dataclass(slots=True, eq=False)
class PresetFile:
    """The file that this aircraft was made from. Saving it retunes the aircraft in flight.

    That changes the airframe, engines, colliders and clips, and keeps any collider that the game added. Saving a
    sound file that it names counts too. A change of `model` or of the number of engines needs a restart.
    An `Inspector` or a `Retuner` does the work.
    """

    path: str
    """The preset's TOML file."""
    checksum: int | None = None
    """The CRC of the text that was last applied, so that an aircraft from an older snapshot is retuned too."""
    colliders: tuple[str, ...] = ()
    """The names of the colliders that came from the file. Any others are the game's."""


def spawn_from_file(
    sim: air.Simulation,
    path: str | os.PathLike[str],
    position: tuple[float, float],
    angle: float = 0.0,
    **options: Any,
) -> int:
    """`sim.spawn` for a preset file, with a `PresetFile` so that it can be retuned."""
    preset = air.load_preset(path)
    entity = sim.spawn(preset, position, angle, **options)
    with sim.world():
        esper.add_component(entity, PresetFile(os.fspath(path), _checksum(path), tuple(preset.colliders)))
    return entity


class Retuner:
    """Applies each `PresetFile` again when it is saved. A bad edit changes nothing. An `Inspector` has its own."""

    def __init__(self, sim: air.Simulation) -> None:
        self._sim, self._wait = sim, 0.0
        self._stamps: dict[str, object] = {}
        self._sounds: dict[str, list[str]] = {}
        """The sound files that each preset file named when it was last read."""
        self.errors: dict[str, str] = {}
        """What is wrong with each file that was last saved with a mistake."""

    def update(self, dt: float) -> list[str]:
        """Call it in each frame. It checks the files four times a second, and returns those that it applied."""
        self._wait -= dt
        if self._wait > 0:
            return []
        self._wait, applied = INTERVAL, []
        with self._sim.world():
            users = esper.get_component(PresetFile)
            for path in {file.path for _, file in users}:
                files = {entity: file for entity, file in users if file.path == path}
                if path not in self._sounds:
                    self._begin_watching(path, files)
                stamp, checksum = self._stamps_of(path), _checksum(path)
                was_saved, self._stamps[path] = self._stamps.get(path, stamp) != stamp, stamp
                is_behind = any(file.checksum not in (None, checksum) for file in files.values())
                can_catch_up = checksum is not None and path not in self.errors
                if (was_saved or (is_behind and can_catch_up)) and self._apply(path, files):
                    applied.append(path)
                    for file in files.values():
                        file.checksum = checksum
        return applied

    def _begin_watching(self, path: str, files: dict[int, PresetFile]) -> None:
        self._sounds[path] = []
        with suppress(OSError, ValueError):  # A mistake is reported when the file is applied.
            preset = air.load_preset(path)
            self._sounds[path] = _sound_files(preset)
            for file in files.values():
                file.colliders = file.colliders or tuple(preset.colliders)

    def _stamps_of(self, path: str) -> object:
        return [_stamp(each) for each in (path, *self._sounds[path])]

    def _apply(self, path: str, files: dict[int, PresetFile]) -> bool:
        try:
            preset = air.load_preset(path)
            if (sounds := _sound_files(preset)) != self._sounds[path]:
                self._sounds[path] = sounds
                self._stamps[path] = self._stamps_of(path)
            for entity in files:
                _check_fit(entity, preset, path)
        except (OSError, ValueError) as error:
            self.errors[path] = str(error)
            return False
        self.errors.pop(path, None)
        for entity, file in files.items():
            _retune(self._sim, entity, preset, {*file.colliders, *preset.colliders})
            file.colliders = tuple(preset.colliders)
        return True


def _clips(preset: air.Preset) -> tuple[air.Clip, ...]:
    return preset.start_clip, preset.running_clip, preset.light_off_clip


def _sound_files(preset: air.Preset) -> list[str]:
    """A clip that was loaded from a file has the file's absolute path for its name."""
    return [clip.name for clip in _clips(preset) if os.path.isabs(clip.name)]


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _checksum(path: str | os.PathLike[str]) -> int | None:
    try:
        return zlib.crc32(Path(path).read_bytes())
    except OSError:
        return None


def _check_fit(entity: int, preset: air.Preset, path: str) -> None:
    aircraft = aircraft_component(entity)
    assert aircraft
    if (
        type(preset.airframe) is not type(aircraft.airframe)
        or preset.airframe.engines != aircraft.airframe.engines
    ):
        raise ValueError(
            f"{path}: the model and the number of engines cannot change in flight. Start the game again"
        )


def _retune(sim: air.Simulation, entity: int, preset: air.Preset, colliders: set[str]) -> None:
    aircraft, rigid = aircraft_component(entity), esper.component_for_entity(entity, air.RigidBody)
    assert aircraft
    scale, mass = sim.units_per_meter, preset.airframe.mass + aircraft.carried_mass
    aircraft.airframe = preset.airframe
    esper.component_for_entity(entity, air.Altitude).thickness = preset.thickness
    _reshape(rigid, preset, scale, colliders)
    rigid.body.mass, rigid.body.moment = mass, preset.moment * scale**2 * mass / preset.airframe.mass
    tuned, carriers = air.Engine(**preset.engine), sim.engine_entities(entity)
    sounds = air.StartSound, air.RunningSound, air.LightOffSound
    for index, carrier in enumerate(carriers):
        engine = esper.component_for_entity(carrier, air.Engine)
        for name in signature(air.Engine).parameters.keys() - _ENGINE_STATE:
            setattr(engine, name, getattr(tuned, name))
        if mount := esper.try_component(carrier, air.Mount):
            mount.offset = 0.0, (index - (len(carriers) - 1) / 2) * preset.engine_spacing * scale
        for kind, clip in zip(sounds, _clips(preset), strict=True):
            sound: Any = esper.try_component(carrier, kind)
            if sound and sound.clip is not clip:
                sound.clip = clip


def _reshape(rigid: air.RigidBody, preset: air.Preset, scale: float, replaced: set[str]) -> None:
    body = rigid.body
    old = {shape: name for shape, name in rigid.collider_names.items() if name in replaced}
    kept = {shape: name for shape, name in rigid.collider_names.items() if name not in replaced}
    new: dict[pymunk.Shape, str] = {
        pymunk.Poly(None, [(x * scale, y * scale) for x, y in outline]): name
        for name, outline in preset.colliders.items()
    }

    def outlines(names: dict[pymunk.Shape, str]) -> dict[str, list[complex]]:
        return {name: local_outline(shape).tolist() for shape, name in names.items()}

    if not rigid.collider_names or outlines(new) == outlines(old):
        return
    by_name = {name: shape for shape, name in old.items()}
    for shape, name in new.items():
        like = by_name.get(name, next(iter(old or kept)))
        shape.body, shape.elasticity, shape.friction = body, like.elasticity, like.friction
        shape.filter, shape.collision_type = like.filter, like.collision_type
        if body.space:
            body.space.add(shape)
    for shape in old:
        if shape.space:
            shape.space.remove(shape)
        shape.body = None
    rigid.collider_names = new | kept
