import ast
from graphlib import TopologicalSorter

import pytest
from import_graph import import_graph, nodes_of

import ecs_aircraft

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
NODES = nodes_of(ecs_aircraft)


def imports(module):
    """The top-level names that it imports: ours, and other packages'."""
    ours, theirs = set(), set()
    for node in NODES[module]:
        if isinstance(node, ast.Import):
            theirs.update(alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level in (0, len(module)):
            names = [node.module.split(".")[0]] if node.module else [alias.name for alias in node.names]
            (ours if node.level else theirs).update(names)
    return ours, theirs


@pytest.mark.parametrize("module", NODES, ids="/".join)
def test_imports_point_one_way(module):
    ours, theirs = imports(module)
    assert [name for name in ours if LAYER[name] > LAYER[module[0]]] == []
    assert theirs.isdisjoint({"esper", "pymunk"} if module[0] == "audio" else {"pygame"})


def test_no_modules_import_one_another_in_a_ring():
    order = TopologicalSorter(import_graph(NODES)).static_order()
    assert sorted(order) == sorted(NODES)  # a ring raises CycleError
