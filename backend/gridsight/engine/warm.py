"""Compiles ahead of need, into the cache on disk.

`python -m gridsight.engine.warm` compiles everything. With `-` it compiles each variant named on a line of its
input, and answers with the same line.
"""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gridsight.agents import ALGORITHMS
from gridsight.engine.api import run
from gridsight.exact import warm as exact
from gridsight.jit import cache_folder

_WORLD = {"map": ["S.", ".G"], "legend": {"G": {"terminal": True, "reward": 1}}, "max_steps": 10}


def variants() -> dict[str, dict[str, Any]]:
    """An agent for each piece of compiled code."""
    return {
        variant: {"algorithm": name, **settings}
        for name, algorithm in ALGORITHMS.items()
        for variant, settings in algorithm.variants().items()
    }


def is_compiled(variant: str) -> bool:
    return _receipt(variant).exists()


def compile_variant(variant: str) -> None:
    if not is_compiled(variant):
        exact.warm()
        run({"world": _WORLD, "sensor": "position_noise", "agents": [variants()[variant]]}, steps=30)
        _receipt(variant).touch()


def _receipt(variant: str) -> Path:
    return cache_folder() / f"{variant}.compiled"


def _compile_each(names: Iterable[str]) -> None:
    for name in names:
        compile_variant(name.strip())
        print(name.strip(), flush=True)


if __name__ == "__main__":
    _compile_each(sys.stdin if sys.argv[1:] == ["-"] else variants())
