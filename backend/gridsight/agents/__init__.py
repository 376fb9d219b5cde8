"""The algorithms, one a file. A file here is found by itself; `base` holds what they share."""

import importlib
import pkgutil
from typing import Annotated

from gridsight.agents.base.algorithm import FAMILIES, Algorithm
from gridsight.schema import Kinds

DEFAULT = "q_learning"


def _find_algorithms() -> dict[str, type[Algorithm]]:
    found = {}
    for file in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{file.name}")
        for item in vars(module).values():
            if isinstance(item, type) and issubclass(item, Algorithm) and item.__module__ == module.__name__:
                found[item.model_fields["algorithm"].default] = item
    order = sorted(found, key=lambda name: (FAMILIES.index(found[name].family), found[name].rank, name))
    return {name: found[name] for name in order}


ALGORITHMS = _find_algorithms()
ALGORITHM_KINDS = Kinds(*ALGORITHMS.values(), key="algorithm", default=DEFAULT)
AnyAlgorithm = Annotated[Algorithm, ALGORITHM_KINDS]
