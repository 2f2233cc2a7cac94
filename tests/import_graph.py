"""Which of a package's modules import which. A module is the parts of its path, such as ("ui", "hud")."""

import ast
from importlib.util import resolve_name
from pathlib import Path


def nodes_of(package):
    folder = Path(package.__file__).parent
    return {
        path.relative_to(folder).with_suffix("").parts: list(ast.walk(ast.parse(path.read_text("utf-8"))))
        for path in sorted(folder.rglob("*.py"))
    }


def import_graph(nodes, for_types=True):
    """`for_types` includes what is imported under `if TYPE_CHECKING`."""
    graph = {module: set() for module in nodes}
    for module, imported in graph.items():
        package = ".".join(("root", *module[:-1]))
        guards = [
            node
            for node in nodes[module]
            if getattr(getattr(node, "test", None), "id", "") == "TYPE_CHECKING"
        ]
        skipped = [] if for_types else [node for guard in guards for node in guard.body]
        for node in nodes[module]:
            if isinstance(node, ast.ImportFrom) and node.level and node not in skipped:
                source = tuple(resolve_name("." * node.level + (node.module or ""), package).split(".")[1:])
                for alias in node.names:
                    candidates = (
                        (*source, alias.name),
                        (*source, alias.name, "__init__"),
                        source,
                        (*source, "__init__"),
                    )
                    imported.add(next(each for each in candidates if each in nodes))
    return graph
