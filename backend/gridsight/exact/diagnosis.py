"""What is wrong with a world, in plain words."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order

from gridsight.arrays import Bools, Ints
from gridsight.exact.solution import Solution
from gridsight.world.mdp import END, Kind, Mdp


class Finding(NamedTuple):
    text: str
    cells: Ints


def diagnose(mdp: Mdp, solution: Solution) -> list[Finding]:
    """What a teacher should know before training."""
    return explain_nulls(mdp, solution)


def explain_nulls(mdp: Mdp, solution: Solution) -> list[Finding]:
    """Why some values are not finite."""
    cells = np.flatnonzero(mdp.acts & ~np.isfinite(solution.values))
    return [Finding("Some values are not finite.", cells)] if len(cells) else []


def can_end(mdp: Mdp) -> Bools:
    """The states from which some path leads to an ending."""
    n = mdp.states
    source = np.repeat(np.arange(n * mdp.actions), np.diff(mdp.first)) // mdp.actions
    kind = np.where(mdp.landing == END, Kind.TERMINAL, mdp.kind[mdp.landing])
    to = np.where(kind == Kind.TERMINAL, n + 1, np.where(kind == Kind.RESTART, n, mdp.landing))
    starts = np.flatnonzero(mdp.start)
    source, to = np.r_[source, np.full(len(starts), n)], np.r_[to, starts]
    found = breadth_first_order(sparse.csr_array((np.ones(len(to)), (to, source)), (n + 2, n + 2)), n + 1)[0]
    return np.isin(np.arange(n), found)
