"""All that LSTD keeps, and the weights that follow from it. Solving changes nothing that a run depends on."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from gridsight.arrays import Floats
from gridsight.parts.equations.counted import counted_system, solve_counted, start_from_counts, trapped
from gridsight.parts.equations.sums import Sums, new_sums
from gridsight.parts.equations.system import System, solve, system_of
from gridsight.parts.linear import Values
from gridsight.parts.model.counts import Model, new_model
from gridsight.parts.model.solving import Solver, new_solver
from gridsight.parts.setup import Setup
from gridsight.parts.store import Store
from gridsight.parts.table import Table
from gridsight.world.mdp import END

_MOST_SOLVED_DENSELY = 256


class Ledger(NamedTuple):
    """Features have only `sums`. A table has `counts`, and `sums` as well while it has traces."""

    sums: Sums
    counts: Model
    solver: Solver
    initial: Floats
    weights: Floats  # As of `solver.state.steps`.
    status: Any


def new_ledger(setup: Setup, values: Values, initial: Floats, traced: bool) -> Ledger:
    tabular = isinstance(values, Table)
    # The model's one action is to follow the policy.
    chain = replace(setup, actions=1) if tabular else Setup(1, setup.gamma, setup.cell_of[:0], Store())
    counts, sums = new_model(chain, forgets=False), new_sums(setup, values, traced or not tabular)
    if tabular and traced and not sums.here.any():
        start_from_counts(sums, counts)
    return Ledger(sums, counts, new_solver(chain, float(initial[0])), initial, initial.copy(), setup.status)


def system_in(ledger: Ledger) -> System:
    gamma = ledger.solver.gamma
    return system_of(ledger.sums, gamma) if len(ledger.sums.b) else counted_system(ledger.counts, gamma)


def row_in(ledger: Ledger, row: int) -> tuple[Floats, float]:
    """A row of A and its entry of b, without the work of the rest."""
    sums, counts, gamma = ledger.sums, ledger.counts, ledger.solver.gamma
    if len(sums.b):
        return sums.here[:, row] - gamma * sums.ahead[:, row], float(sums.b[row])
    entries, b, number = np.zeros(len(counts.pairs)), 0.0, counts.pairs[row]["head"]
    entries[row] = counts.pairs[row]["times"]
    while number:
        outcome = counts.outcomes[number]
        entries[outcome.landing] -= gamma * outcome.times * (outcome.landing != END)
        b, number = b + outcome.times * outcome.reward, outcome.next_of_pair
    return entries, float(b)


def solution(ledger: Ledger) -> Floats:
    solver, counts, steps = ledger.solver, ledger.counts, ledger.status["steps"]
    if solver.state.steps != steps:
        if len(ledger.sums.b) or len(counts.pairs) <= _MOST_SOLVED_DENSELY:
            held = trapped(counts, solver.gamma) if len(counts.pairs) else None
            ledger.weights[:], solver.state.settled = solve(system_in(ledger), ledger.initial, held), True
        else:
            solve_counted(counts, solver)
            ledger.weights[:] = solver.values
        solver.state.steps = steps
    return ledger.weights
