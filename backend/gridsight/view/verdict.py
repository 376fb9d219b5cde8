"""Whether what an agent has learned is right, by the exact answer."""

import math
from typing import NamedTuple

import numpy as np

from gridsight.engine.measures import value_error
from gridsight.engine.runner import Runner
from gridsight.parts.display import figure

CLOSE = 0.05
"""Within this share of the scale of the exact values, a value counts as right."""
FAR_OFF = 0.1
"""A gap of this share is too much for a good policy, and enough to spoil learning."""


class Verdict(NamedTuple):
    good: bool
    """Its greedy policy is about as good as the best or, if it has no policy, its values are right."""
    exact: bool
    """So are its values, everywhere that it has been."""
    text: str


def verdict_on(runner: Runner) -> Verdict:
    margin, errors = CLOSE * runner.value_scale, np.abs(value_error(runner))[~runner.reading.unvisited]
    errors = errors[~np.isnan(errors)]
    if not len(errors):
        return Verdict(False, False, "It has no values yet that can be compared with exact ones.")
    off, worst = int((errors > margin).sum()), f"{errors.max():.2g}"
    values = (
        f"values are off by up to {worst}, and by over {figure(margin)} in {off:,} of the {len(errors):,} cells visited"
        if off
        else f"values are within {figure(margin)} of the exact ones in every cell visited"
    )
    evaluation, best = runner.greedy_evaluation(), runner.scene.exact.start_value
    if not evaluation or runner.algorithm.evaluates or not math.isfinite(best):
        return Verdict(not off, not off, f"Its {values}.")
    worth = evaluation()
    good = worth >= best - FAR_OFF * runner.value_scale
    policy = f"Its greedy policy is worth {figure(worth)} from the start, where the best is worth {figure(best)}"
    return Verdict(good, worth >= best - margin and not off, f"{policy}. Its {values}.")
