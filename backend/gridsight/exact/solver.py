"""The best values and actions of a world."""

import numpy as np

from gridsight.arrays import Floats
from gridsight.exact.evaluation import evaluate
from gridsight.exact.solution import Solution
from gridsight.world.mdp import Mdp


def solve_mdp(mdp: Mdp) -> Solution:
    """V*, Q* and every best action."""
    solution = evaluate(mdp, np.full((mdp.states, mdp.actions), 1 / mdp.actions))
    for _ in range(200):
        previous, solution = solution, evaluate(mdp, optimal_policy(mdp, solution))
        if np.allclose(previous.values, solution.values, 1e-11, 0, equal_nan=True):
            break
    return solution


def optimal_policy(mdp: Mdp, solution: Solution) -> Floats:
    """The chance of each action under a policy that attains V*."""
    chances: Floats = solution.best / np.maximum(solution.best.sum(axis=1, keepdims=True), 1)
    return chances
