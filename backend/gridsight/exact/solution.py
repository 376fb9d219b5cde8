"""An exact answer, and the rule for which actions tie."""

from typing import NamedTuple

import numpy as np

from gridsight.arrays import Bools, Floats
from gridsight.jit import kernel
from gridsight.world.mdp import Kind, Mdp

TIE = 1e-9


class Solution(NamedTuple):
    """Values are NaN at walls, 0 at terminal and restart cells, ±inf where unbounded, and NaN where a sum has no limit."""

    values: Floats  # [state]
    q: Floats  # [state, action]
    best: Bools  # [state, action]: every best action; none where the agent cannot act
    start_value: float


def solution_of(mdp: Mdp, values: Floats, q: Floats) -> Solution:
    """Blank the walls of `values` and `q`, in place, and add what follows from them."""
    walls = mdp.kind == Kind.WALL.value
    values[walls] = np.nan
    q[walls] = np.nan
    starts = mdp.start > 0
    with np.errstate(invalid="ignore"):
        start_value = float(np.sum(mdp.start[starts] * values[starts]))
    return Solution(values, q, ties(q, mdp.acts), start_value)


@kernel
def ties(q: Floats, acts: Bools) -> Bools:
    """The actions within 1e-9, relative, of each state's best. NaN ranks above -inf and below every number."""
    best = np.empty(q.shape, np.bool_)
    for s in range(len(q)):
        top, limitless = -np.inf, False
        for value in q[s]:
            limitless |= value != value
            if value > top:
                top = value
        least = top - TIE * abs(top) if top < np.inf else top
        for a, value in enumerate(q[s]):
            best[s, a] = acts[s] and (value != value if limitless and top == -np.inf else value >= least)
    return best
