"""How well an agent is doing. Measuring only reads, so it never shows in a run's numbers."""

import math

import numpy as np

from gridsight.arrays import Floats
from gridsight.engine.journal import EPISODES, LENGTH, RETURN
from gridsight.engine.learner import Learner
from gridsight.engine.runner import Runner

MEASURES = {
    "return": "Training return",
    "greedy": "Greedy value",
    "regret": "Regret",
    "error": "Value error (RMS)",
    "length": "Episode length",
    "earning": "Reward per step",
}
AVERAGED = ("return", "length", "earning")
"""These are means over a stretch of steps. The others hold at one step."""


def value_error(runner: Runner) -> Floats:
    """NaN where the agent cannot act, or where either value is not finite."""
    with np.errstate(invalid="ignore"):
        error = runner.reading.values + runner.value_shift - runner.target.values
    return np.where(runner.scene.acts & np.isfinite(error), error, np.nan)


def rms_error(runner: Runner) -> float:
    errors = value_error(runner)
    errors = errors[~np.isnan(errors)]
    return math.sqrt(np.mean(errors**2)) if len(errors) else math.nan


class Gauge:
    """Takes the `MEASURES` of one agent, time after time. Those that it lacks are left out.

    The `AVERAGED` ones cover the steps since the last reading. If no episode stopped in them, return and length stand.
    """

    def __init__(self) -> None:
        self._episodes = np.zeros(3)
        self._steps, self._earned = 0, 0.0
        self._per_episode: dict[str, float] = {}

    def read(self, runner: Runner, greedy: bool = True) -> dict[str, float]:
        found = {"error": rms_error(runner)}
        if greedy and (evaluation := runner.greedy_evaluation()):
            found["greedy"] = evaluation()
        if isinstance(runner, Learner) and not runner.halted:
            found |= self._training(runner)
        return found

    def _training(self, learner: Learner) -> dict[str, float]:
        episodes, place = learner.journal.bins[:, [EPISODES, RETURN, LENGTH]].sum(axis=0), learner.journal.place
        count, total, length = episodes - self._episodes
        if count:
            self._per_episode = {"return": total / count, "length": length / count}
        found = {"regret": learner.regret.total(), **self._per_episode}
        earned = place.earned + place.total
        if learner.steps > self._steps:
            found["earning"] = (earned - self._earned) / (learner.steps - self._steps)
        self._episodes, self._steps, self._earned = episodes, learner.steps, earned
        return found
