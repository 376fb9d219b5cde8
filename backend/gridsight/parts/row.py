"""The numbers of one state's choices."""

from typing import NamedTuple

import numpy as np

from gridsight.arrays import Floats
from gridsight.jit import compiled


@compiled
class Row(NamedTuple):
    """A stretch of an array. Code that cannot allocate may not return a slice, but it may return this."""

    numbers: Floats
    first: int
    size: int

    def at(self, a: int) -> float:
        # An unsigned index spares numba's check for a negative one.
        return float(self.numbers[np.uint64(self.first + a)])

    def highest(self) -> float:
        top = self.at(0)
        for a in range(1, self.size):
            top = self.at(a) if self.at(a) > top else top
        return top

    def added_up(self) -> float:
        total = 0.0
        for a in range(self.size):
            total += self.at(a)
        return total
