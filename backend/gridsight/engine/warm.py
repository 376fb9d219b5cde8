"""Compiles ahead of need, into the cache on disk: `python -m gridsight.engine.warm`."""

import os
from argparse import ArgumentParser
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


def _main() -> None:
    parser = ArgumentParser()
    parser.add_argument("variants", nargs="*", help="all of them, if none is named")
    parser.add_argument("--gently", action="store_true", help="use only the time that nothing else wants")
    arguments = parser.parse_args()
    if arguments.gently and hasattr(os, "nice"):
        os.nice(19)
    for variant in arguments.variants or variants():
        compile_variant(variant)


if __name__ == "__main__":
    _main()
