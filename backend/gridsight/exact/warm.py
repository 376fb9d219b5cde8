"""Compiles the solver ahead of its first use."""

import numpy as np

from gridsight.exact.diagnosis import diagnose
from gridsight.exact.evaluation import evaluate
from gridsight.exact.solver import optimal_policy, solve_mdp
from gridsight.exact.sweeps import after_sweeps
from gridsight.world.compile import compile_world
from gridsight.world.spec import World


def warm() -> None:
    """Compile every kernel of this package, or load it from the cache."""
    mdp = compile_world(World.model_validate({"map": ["S.G"], "legend": {"G": {"terminal": True}}, "gamma": 1}))
    solution = solve_mdp(mdp)
    diagnose(mdp, solution)
    evaluate(mdp, optimal_policy(mdp, solution))
    after_sweeps(mdp, 1, np.zeros((mdp.states, mdp.actions)))
