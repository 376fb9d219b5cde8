"""Array types, and arrays as plain data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Index = int | np.integer[Any]
Bools = NDArray[np.bool_]


def plain(numbers: ArrayLike | None) -> Any:
    """A number or nested lists for JSON, with None for whatever is not finite."""
    if numbers is None:
        return None
    array = np.asarray(numbers)
    return np.where(np.isfinite(array), array.astype(object), np.array(None)).tolist()
