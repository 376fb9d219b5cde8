"""numba finds a compiled method by its name alone, so a clash breaks whichever class was imported later."""

import ast
from collections import defaultdict
from pathlib import Path

import gridsight


def test_a_compiled_methods_name_has_one_number_of_parameters_and_is_no_field():
    counts, fields = defaultdict(set), set()
    for source in Path(gridsight.__file__).parent.rglob("*.py"):
        for node in ast.parse(source.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and "compiled" in map(ast.unparse, node.decorator_list):
                fields |= {item.target.id for item in node.body if isinstance(item, ast.AnnAssign)}
                for item in node.body:
                    if isinstance(item, ast.FunctionDef):
                        counts[item.name].add(len(item.args.args))
    assert counts["learn"] == {2}
    assert [name for name in counts if len(counts[name]) > 1 or name in fields] == []
