"""Refuses versions of esper and pymunk that would fail later, and obscurely."""

import re

import esper
import pymunk


def _require(name: str, installed: str, least: tuple[int, int]) -> None:
    if tuple(map(int, re.findall(r"\d+", installed)[:2])) < least:
        wanted = ".".join(map(str, least))
        raise ImportError(
            f"ecs_aircraft needs {name} {wanted} or later, but {installed} is installed. "
            f'Run pip install --upgrade "{name}>={wanted}", or see docs/troubleshooting.md if something pins it'
        )


_require("esper", esper.version, (3, 9))  # earlier ones can raise KeyError in a query
_require("pymunk", pymunk.version, (7, 4))  # earlier ones cannot report their batch layout
