"""The exact values of a given policy."""

import numpy as np

from gridsight.arrays import Floats
from gridsight.exact.elimination import values_under
from gridsight.exact.graph import graph_of
from gridsight.exact.solution import Solution
from gridsight.exact.sweeps import looking_ahead
from gridsight.world.mdp import Mdp


def evaluate(mdp: Mdp, policy: Floats) -> Solution:
    """V^π and Q^π, where `policy` holds the chance of each action in each state that the agent can act from."""
    graph = graph_of(mdp)
    rows = graph.rows
    chances = np.where(rows, np.vstack([policy, np.ones(mdp.actions)]), 0.0)
    return looking_ahead(mdp, values_under(graph, np.flatnonzero(rows[:, 0]), chances)[:-1])
