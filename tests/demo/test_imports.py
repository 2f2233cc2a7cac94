import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import ecs_aircraft_demo

import ecs_aircraft as air

PACKAGE = Path(ecs_aircraft_demo.__file__).parent
LAYERS = ["__init__ game saves", "view inputs", "ui window", "app", "cli", "__main__"]
LAYER = {name: level for level, names in enumerate(LAYERS) for name in names.split()}
NODES = {
    path.relative_to(PACKAGE).with_suffix("").parts: list(ast.walk(ast.parse(path.read_text("utf-8"))))
    for path in PACKAGE.rglob("*.py")
}


def imports(module):
    """The demo's modules that it imports, even if only for their types."""
    package = ".".join(("demo", *module[:-1]))
    for node in NODES[module]:
        if isinstance(node, ast.ImportFrom) and node.level:
            source = tuple(resolve_name("." * node.level + (node.module or ""), package).split(".")[1:])
            yield from [source] if source in NODES else [(*source, alias.name) for alias in node.names]


def statements(module):
    return [ast.unparse(node) for node in NODES[module] if isinstance(node, ast.Import | ast.ImportFrom)]


def test_imports_point_one_way():
    graph = {module: set(imports(module)) for module in NODES}
    assert [(a, b) for a in graph for b in graph[a] if LAYER[b[0]] > LAYER[a[0]]] == []
    assert set(TopologicalSorter(graph).static_order()) == set(NODES)


def test_the_rules_never_import_pygame():
    lines = [line for module in NODES if module[0] == "game" for line in statements(module)]
    assert "import esper" in lines
    assert [line for line in lines if "pygame" in line] == []


def test_the_demo_uses_only_the_librarys_public_names():
    lines = {line for module in NODES for line in statements(module) if "ecs_aircraft" in line}
    assert lines == {"import ecs_aircraft as air"}
    attributes = [node for nodes in NODES.values() for node in nodes if isinstance(node, ast.Attribute)]
    used = {node.attr for node in attributes if ast.unparse(node.value) == "air"}
    assert "install" in used
    assert used <= set(air.__all__)
