"""Decides what the reference shows, and where. A name is in it as soon as it is in a public module's `__all__`."""

from functools import cache
from pathlib import Path

import griffe

PACKAGE = "ecs_aircraft"

PUBLIC_MODULES = ["audio", "combat", "extending", "kit", "testing", "tiled"]
"""The modules that users import, beside the package itself."""

SECTIONS = {
    "game.md": {
        "Setting up": ["", "physics.internal"],
        "Components": ["components"],
        "Events": ["events", "core.event_queue"],
        "Presets and design": [
            "presets",
            "flight.envelope",
            "flight.fixed_wing.design",
            "flight.rotorcraft.design",
        ],
        "Sound": ["audio"],
        "Levels and terrain": ["tiled", "heightmaps"],
        "Combat": ["combat"],
        "Saving": ["snapshots", "files"],
        "Testing": ["testing"],
    },
    "systems.md": {
        "Writing a system": ["core", "arrays", "validation", "systems.loop_emitter", "flight.engines"],
        "Physics": ["physics"],
        "Built-in systems": ["systems"],
    },
    "flight-models.md": {
        "Flight": ["flight"],
        "Control axes": ["components.axes"],
        "Navigation": ["pilots"],
    },
    "kit.md": {
        "Game, camera and effects": ["kit"],
        "Input": ["kit.input"],
        "Drawing": ["kit.render"],
        "Text and instruments": ["kit.hud"],
        "Menus": ["kit.menus"],
        "Inspector": ["kit.debug"],
    },
}
"""For each page of docs/reference, its headings, and the modules whose names go under them. The longest match wins."""


@cache
def public_names():
    """Each public object once, by the shortest path that it is imported from."""
    package = griffe.load(PACKAGE, search_paths=[Path(__file__).parent.parent])
    modules = [package, *(package[name] for name in PUBLIC_MODULES)]
    found = {}
    for module in modules:
        for name in module.exports:
            member = module[name]
            target = member.final_target if member.is_alias else member
            if target not in modules:
                found.setdefault(target.path, (member.path, target))
    return dict(found.values())


def section_of(target):
    """The page and heading for an object, from the module that defines it."""
    matches = [
        (len(module), page, heading)
        for page, headings in SECTIONS.items()
        for heading, modules in headings.items()
        for module in modules
        if f"{target.path}.".startswith(f"{PACKAGE}.{module}".rstrip(".") + ".")
    ]
    return max(matches)[1:]


def markdown(page):
    """The headings of a page of the reference, each with a mkdocstrings line for every name under it."""
    lines = []
    for heading in SECTIONS[page]:
        lines.append(f"## {heading}")
        paths = [path for path, target in public_names().items() if section_of(target) == (page, heading)]
        for path in sorted(paths):
            shown = path.removeprefix(f"{PACKAGE}.")
            shown = shown if shown.startswith(("kit.", "combat.")) else f"air.{shown}"
            lines.append(f"::: {path}\n    options:\n      heading: {shown}")
    return "\n\n".join(lines)


class HideRules(griffe.Extension):
    """Shows `Annotated[float, Range(0, 1)]` as `float`. The docstring gives the range in words."""

    def on_attribute_instance(self, *, attr, **_):
        annotation = attr.annotation
        if isinstance(annotation, griffe.ExprSubscript) and annotation.canonical_name == "Annotated":
            attr.annotation = annotation.slice.elements[0]
