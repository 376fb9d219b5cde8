"""The exact values of a given policy."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from gridsight.arrays import Floats
from gridsight.exact.solution import Solution, solution_of
from gridsight.world.mdp import END, Kind, Mdp


def evaluate(mdp: Mdp, policy: Floats) -> Solution:
    """V^π and Q^π, where `policy` holds the chance of each action in each state."""
    n = mdp.states
    pair = np.repeat(np.arange(n * mdp.actions), np.diff(mdp.first))
    to = np.where(mdp.landing == END, n + 1, np.where(mdp.kind[mdp.landing] == Kind.RESTART, n, mdp.landing))
    chance = mdp.chance * policy.ravel()[pair]
    gamma = min(mdp.gamma, 1 - 1e-13)
    moves = sparse.csc_array((gamma * chance, (pair // mdp.actions, to)), (n + 2, n + 2))
    moves += sparse.csc_array((mdp.start, (np.full(n, n), np.arange(n))), (n + 2, n + 2))
    values = spsolve(sparse.eye_array(n + 2) - moves, np.bincount(pair // mdp.actions, chance * mdp.reward, n + 2))
    q = np.bincount(pair, mdp.chance * (mdp.reward + gamma * values[to]), n * mdp.actions)
    return solution_of(mdp, values[:n], q.reshape(n, -1))
