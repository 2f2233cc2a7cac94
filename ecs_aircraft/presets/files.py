"""Reads a preset from a TOML file."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from inspect import Parameter, signature
from pathlib import Path
from typing import Any

from ..audio import Clip, clips
from ..components import Engine
from ..files.missing import case_hint
from ..flight.model import FlightModel, flight_models
from ..validation import Point, without_rule
from .keys import advice, check_keys
from .preset import ENGINE_FIGURES, Polygon, Preset
from .toml_text import BACKSLASH, read_toml
from .units import check_power, check_units

_TABLES = "design", "airframe", "engine", "colliders"
_NUMBERS = float, int, float | None, int | None, "float", "int"


def load_preset(path: str | os.PathLike[str]) -> Preset:
    """Read an aircraft from a TOML file. Any mistake in it is a `ValueError` that names the file and the key.

    The built-in presets are such files, in `ecs_aircraft/presets/`, to copy.
    """
    file = Path(path)
    try:
        return _preset(read_toml(file), file)
    except ArithmeticError:
        raise ValueError(f"{file}: a figure is too large or too small to work with") from None
    except RecursionError:
        raise ValueError(
            f"{file}: it is nested too deeply: the limit is a table of lists of [x, y]"
        ) from None
    except (TypeError, ValueError) as error:
        raise ValueError(f"{file}: {error}") from None


def _preset(document: dict[str, Any], file: Path) -> Preset:
    check_keys(document, ["model", "design", *signature(Preset).parameters], "a preset file")
    for name in _TABLES:
        if not isinstance(document.get(name, {}), dict):
            raise TypeError(f"{name} must be a table, headed [{name}], got {document[name]!r}")
    model = _model(document.pop("model", None))
    for name in "design", "airframe":
        check_units(model.component.__name__, f"[{name}]", document.get(name, {}))
    airframe = _airframe(model, document.pop("design", None), document.pop("airframe", {}))
    check_power(model.component.__name__, airframe)
    check_keys(document.get("engine", ()), ENGINE_FIGURES, "[engine]")
    _check_numbers(document.get("engine", {}), Engine, "[engine]")
    _check_numbers(document, Preset, "its")
    if "colliders" in document:
        document["colliders"] = {name: _outline(name, each) for name, each in document["colliders"].items()}
    for key in document:
        if key.endswith("_clip"):
            document[key] = _clip(key, document[key], file.parent)
    document.setdefault("name", file.stem)
    return Preset(airframe, **document)


def _model(name: object) -> FlightModel:
    models = {model.component.__name__: model for model in flight_models()}
    if not isinstance(name, str) or name not in models:
        problem = "model is missing" if name is None else f"model {name!r} is not a flight model"
        raise ValueError(f"{problem}. {advice(name, models)}")
    return models[name]


def _airframe(model: FlightModel, outcomes: dict[str, Any] | None, figures: dict[str, Any]) -> Any:
    if outcomes is None:
        return _call(model.airframe, figures, "[airframe]")
    if (design := model.design_for(outcomes)) is None:
        raise ValueError(f"a {model.component.__name__} has no [design]: give its figures under [airframe]")
    check_keys(figures, signature(model.airframe).parameters, "[airframe]")
    _check_numbers(figures, model.airframe, "[airframe]")
    return replace(_call(design, outcomes, "[design]"), **figures)


def _call(make: Callable[..., Any], given: Mapping[str, Any], where: str) -> Any:
    parameters = signature(make).parameters
    check_keys(given, parameters, where)
    _check_numbers(given, make, where)
    needed = [name for name, each in parameters.items() if each.default is Parameter.empty]
    if missing := [name for name in needed if name not in given]:
        raise ValueError(f"{where} needs {', '.join(missing)}")
    return make(**given)


def _check_numbers(given: Mapping[str, Any], make: Callable[..., Any], where: str) -> None:
    """Refuse true or false for a number. Python would take them for 1 and 0, but in a file they are a mistake."""
    for key, parameter in signature(make).parameters.items():
        if isinstance(given.get(key), bool) and without_rule(parameter.annotation) in _NUMBERS:
            raise TypeError(f"{where} {key} must be a number, got {str(given[key]).lower()}")


def _outline(name: str, corners: object) -> Polygon:
    if not isinstance(corners, list) or any(map(_has_bool, corners)):
        raise TypeError(f"[colliders] {name} must be a list of [x, y], got {corners!r}")
    return tuple(Point().accept(f"Each corner of [colliders] {name}", corner) for corner in corners)


def _has_bool(corner: object) -> bool:
    return isinstance(corner, list) and any(isinstance(each, bool) for each in corner)


def _clip(key: str, name: object, folder: Path) -> Clip:
    if not isinstance(name, str):
        raise TypeError(f"{key} must be the name of a built-in clip or of a file, got {name!r}")
    built_in = [each for each in clips.__all__ if isinstance(getattr(clips, each), Clip)]
    if name in built_in:
        return clips.built_in(name)
    if any(letter < " " for letter in name):
        raise ValueError(f"{key} {name!r} has a control character in it. {BACKSLASH}")
    file = folder / name.replace("\\", "/")
    if not file.is_file():
        known = [*built_in, *sorted(each.name for each in file.parent.glob("*.*") if each.suffix != ".toml")]
        raise ValueError(
            f"{key} {name!r} is not a built-in clip, and there is no {file}{case_hint(file)}. {advice(name, known)}"
        )
    try:
        return Clip.load(file)
    except ValueError as error:
        raise ValueError(f"{key}: {error}") from None
