"""A world as a sparse Markov decision process: what the solver and the loop read."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gridsight.arrays import Bools, Floats, Ints

END = -1
"""Where an exit's one action lands."""


class Kind(IntEnum):
    FLOOR = 0
    EXIT = 1
    TELEPORT = 2
    WALL = 3
    TERMINAL = 4
    RESTART = 5


class Mdp(NamedTuple):
    """Cell [row, col] is state `row * cols + col`.

    The outcomes of action a in state s are the entries from `first[s * actions + a]` up to the next `first`.
    Floor, exit and teleport cells have outcomes for every action, each with a chance above 0; other cells have none.
    The first outcome is the one without slip or gust, where there is such a one.
    Landing on END or a terminal ends the episode. Landing on a restart cell goes on from a cell drawn from `start`,
    within the same step.
    """

    rows: int
    cols: int
    actions: int
    gamma: float
    kind: Ints  # int8 [state]
    start: Floats  # [state], sums to 1
    first: Ints  # int32 [state * actions + 1]
    landing: Ints  # int32 [outcome]
    chance: Floats  # [outcome]
    reward: Floats  # [outcome]

    @property
    def states(self) -> int:
        return self.rows * self.cols

    @property
    def acts(self) -> Bools:
        """The cells that an agent can act from."""
        return np.less_equal(self.kind, Kind.TELEPORT)
