"""The world as the loop steps through it."""

from typing import NamedTuple

import numpy as np

from gridsight.arrays import Floats, Ints
from gridsight.jit import compiled, kernel
from gridsight.parts.setup import Setup
from gridsight.parts.stream import CERTAIN, Stream
from gridsight.world.mdp import END, Kind, Mdp

ENDED, RESTARTED = -1, -2
NEVER = 2**62


@compiled
class Course(NamedTuple):
    """The arrays from `landing` to `cumulative` are by outcome, as in the MDP."""

    actions: int
    first: Ints
    landing: Ints
    reward: Floats
    onward: Ints  # The cell to go on from, ENDED or RESTARTED.
    cumulative: Ints  # Out of CERTAIN, with one spare entry at the end.
    starts: Ints
    start_cumulative: Floats
    max_steps: int
    rng: Stream

    def outcome(self, cell: int, action: int) -> np.uint64:
        draw, k = self.rng.bits(), np.uint64(self.first[np.uint64(cell * self.actions + action)])
        # Each step waits on this, so the usual three outcomes are told apart at once, in integers, with no branch.
        past_first, past_second = draw >= self.cumulative[k], draw >= self.cumulative[k + np.uint64(1)]
        k += np.uint64(past_first) + np.uint64(past_first & past_second)
        while draw >= self.cumulative[k]:
            k += np.uint64(1)
        return k

    def draw_start(self) -> int:
        return int(self.starts[np.searchsorted(self.start_cumulative, self.rng.uniform(), side="right")])


def new_course(setup: Setup) -> Course:
    mdp, starts = setup.scene.mdp, np.flatnonzero(setup.scene.mdp.start)
    start_cumulative = np.append(np.cumsum(mdp.start[starts[:-1]]), 1.0)
    outcomes = mdp.first, mdp.landing, mdp.reward, *_lay_out(mdp)
    max_steps = setup.scene.world.max_steps or NEVER
    return Course(mdp.actions, *outcomes, starts, start_cumulative, max_steps, setup.stream("world"))


@kernel
def _lay_out(mdp: Mdp) -> tuple[Ints, Ints]:
    onward, cumulative = np.empty(len(mdp.landing), np.int32), np.zeros(len(mdp.landing) + 1, np.int64)
    for pair in range(len(mdp.first) - 1):
        begin, end, total = mdp.first[pair], mdp.first[pair + 1], 0.0
        for k in range(begin, end):
            to = mdp.landing[k]
            ends = to == END or mdp.kind[to] == Kind.TERMINAL
            onward[k] = ENDED if ends else RESTARTED if mdp.kind[to] == Kind.RESTART else to
            total += mdp.chance[k]
            cumulative[k] = int(total * CERTAIN) if k < end - 1 else CERTAIN
    return onward, cumulative
