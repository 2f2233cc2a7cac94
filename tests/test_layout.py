import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import ecs_aircraft

PACKAGE = Path(ecs_aircraft.__file__).parent
LAYERS = [
    "audio arrays",
    "components",
    "tables dispatch events",
    "physics flight",
    "lives mounts engines struck chorus listening",
    "systems",
    "runner schedule clock trail partners",
    "simulation mistakes spawning presets",
    "pytest_plugin testing envelope tiled",
    "__init__",
]
LAYER = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
MODULES = sorted(path.relative_to(PACKAGE).with_suffix("").parts for path in PACKAGE.rglob("*.py"))


def tree(module):
    return ast.parse(PACKAGE.joinpath(*module).with_suffix(".py").read_text("utf-8"))


def imports(module):
    """The top-level names that it imports: ours, and other packages'."""
    ours, theirs = set(), set()
    for node in ast.walk(tree(module)):
        if isinstance(node, ast.Import):
            theirs.update(alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level in (0, len(module)):
            names = [node.module.split(".")[0]] if node.module else [alias.name for alias in node.names]
            (ours if node.level else theirs).update(names)
    return ours, theirs


@pytest.mark.parametrize("module", MODULES, ids="/".join)
def test_imports_point_one_way(module):
    ours, theirs = imports(module)
    assert [name for name in ours if LAYER[name] > LAYER[module[0]]] == []
    assert theirs.isdisjoint({"esper", "pymunk"} if module[0] == "audio" else {"pygame"})


def test_no_modules_import_one_another_in_a_ring():
    names = {".".join(("ecs_aircraft", *module)).removesuffix(".__init__"): module for module in MODULES}
    graph = {name: set() for name in names}
    for name, module in names.items():
        package = ".".join(("ecs_aircraft", *module[:-1]))
        for node in ast.walk(tree(module)):
            if isinstance(node, ast.ImportFrom) and node.level:
                source = resolve_name("." * node.level + (node.module or ""), package)
                inner = (f"{source}.{alias.name}" for alias in node.names)
                graph[name].update(each if each in names else source for each in inner)
    assert sorted(TopologicalSorter(graph).static_order()) == sorted(names)  # a ring raises CycleError
