"""The compiled sensor. Its kinds are switched at run time, so that they share each compiled loop."""

import math
from typing import NamedTuple

import numpy as np

from gridsight.arrays import Bools, Ints
from gridsight.jit import compiled
from gridsight.parts.experience import Seen
from gridsight.parts.stream import Stream

EXACT, POSITION_NOISE = range(2)
FAR = 10**6


@compiled
class Sensor(NamedTuple):
    kind: int
    state_of: Ints  # [cell]
    exits: Bools  # [cell]
    rng: Stream
    sigma: float = 0.0
    # [row, col]: the nearest column at or to the left, and to the right, whose cell may be seen; ∓FAR if none.
    left: Ints = np.zeros((0, 0), np.int64)
    right: Ints = np.zeros((0, 0), np.int64)

    def sense(self, cell: int) -> Seen:
        at = np.uint64(cell)
        if self.kind == EXACT or self.exits[at]:
            return Seen(int(self.state_of[at]), cell, bool(self.exits[at]), math.nan, math.nan)
        down, across = self.rng.normal_pair()
        y, x = cell // self.left.shape[1] + self.sigma * down, cell % self.left.shape[1] + self.sigma * across
        seen = self.nearest(y, x)
        return Seen(int(self.state_of[seen]), seen, False, y, x)

    def nearest(self, y: float, x: float) -> int:
        """The cell nearest to a point, among those that may be seen: row by row outwards, until none can be nearer."""
        rows, cols = self.left.shape
        middle, col = min(max(int(y + 0.5), 0), rows - 1), min(max(int(x + 0.5), 0), cols - 1)
        if self.left[middle, col] == col:
            return middle * cols + col
        cell, least = 0, math.inf
        for way in (1, -1):
            row = middle if way == 1 else middle - 1
            while 0 <= row < rows and (row - y) ** 2 < least:
                left, right = self.left[row, col], self.right[row, col]
                near = left if abs(x - left) <= abs(right - x) else right
                distance = (row - y) ** 2 + (near - x) ** 2
                if distance < least:
                    cell, least = row * cols + near, distance
                row += way
        return cell
