"""Finds a map's Tiled project and reads the classes that it defines."""

import os
from pathlib import Path
from typing import NamedTuple

from .documents import parse
from .errors import LevelError, within
from .fields import Record, normalize, parts, text


class ClassDefinition(NamedTuple):
    """A class's members with their default values, and the folder that its file members start from."""

    members: list[Record]
    folder: Path


def read_classes(map_folder: Path, project: str | os.PathLike[str] | None) -> dict[str, ClassDefinition]:
    """The classes of `project`, or else of the nearest project at or above the map, by normalized name."""
    classes: dict[str, ClassDefinition] = {}
    for path in _nearest_projects(map_folder) if project is None else [Path(project)]:
        with within(f"project {path}"):
            document = parse(path)
            if not isinstance(document, dict) or "layers" in document:
                raise LevelError("it is not a Tiled project")
            # Before Tiled 1.9, classes were "object types" in a file of their own, written on first use.
            types_file = path.parent / text(document, "objectTypesFile")
            if os.path.isfile(types_file):
                with within(types_file):
                    types = parts({"object types": parse(types_file)}, "object types")
                    classes |= _definitions(types, "properties", types_file.parent)
            classes |= _definitions(parts(document, "propertyTypes"), "members", path.parent)
    return classes


def _nearest_projects(map_folder: Path) -> list[Path]:
    for folder in (map_folder, *map_folder.parents):
        # macOS leaves a hidden "._" twin of each file in archives and on shared drives.
        if found := sorted(folder.glob("[!.]*.tiled-project")):
            return found
    return []


def _definitions(types: list[Record], key: str, folder: Path) -> dict[str, ClassDefinition]:
    return {
        normalize(text(item, "name")): ClassDefinition(parts(item, key), folder)
        for item in types
        if key in item
    }
