"""The world as the loop steps through it."""

from typing import NamedTuple

import numpy as np

from gridsight.arrays import Floats, Ints
from gridsight.jit import compiled, kernel
from gridsight.parts.setup import Setup
from gridsight.parts.stream import Stream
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
    cumulative: Floats
    most_outcomes: int
    starts: Ints
    start_cumulative: Floats
    max_steps: int
    rng: Stream

    def outcome(self, cell: int, action: int) -> int:
        # The last outcome's 1 stops the count, so that it needs no branch that depends on the draw.
        draw, k = self.rng.uniform(), np.int64(self.first[cell * self.actions + action])
        for _ in range(self.most_outcomes - 1):
            k += draw >= self.cumulative[k]
        return int(k)

    def draw_start(self) -> int:
        return int(self.starts[np.searchsorted(self.start_cumulative, self.rng.uniform(), side="right")])


def new_course(setup: Setup) -> Course:
    mdp, starts = setup.scene.mdp, np.flatnonzero(setup.scene.mdp.start)
    start_cumulative = np.append(np.cumsum(mdp.start[starts[:-1]]), 1.0)
    outcomes = mdp.first, mdp.landing, mdp.reward, *_lay_out(mdp)
    max_steps = setup.scene.world.max_steps or NEVER
    return Course(mdp.actions, *outcomes, starts, start_cumulative, max_steps, setup.stream("world"))


@kernel
def _lay_out(mdp: Mdp) -> tuple[Ints, Floats, int]:
    onward, cumulative, most = np.empty(len(mdp.landing), np.int32), np.empty(len(mdp.landing)), 1
    for pair in range(len(mdp.first) - 1):
        begin, end, total = mdp.first[pair], mdp.first[pair + 1], 0.0
        most = max(most, end - begin)
        for k in range(begin, end):
            to = mdp.landing[k]
            ends = to == END or mdp.kind[to] == Kind.TERMINAL
            onward[k] = ENDED if ends else RESTARTED if mdp.kind[to] == Kind.RESTART else to
            total += mdp.chance[k]
            cumulative[k] = total if k < end - 1 else 1.0
    return onward, cumulative, most
