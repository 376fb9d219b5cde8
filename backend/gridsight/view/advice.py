"""The answer to "Why is it not learning?"."""

from typing import Any

import numpy as np

from gridsight.engine.learner import Learner
from gridsight.engine.runner import Runner
from gridsight.view.budget import Budget
from gridsight.view.causes import OF_LEARNERS, Case, Cause, features_cannot_fit

_CELLS_MARKED = 500


def advice_for(runner: Runner) -> dict[str, Any]:
    scene, case = runner.scene, Case(runner)
    causes = [Cause("It has stopped", runner.halted)] if runner.halted else []
    causes += [
        Cause("The world is in the way", finding.text, np.isin(np.arange(scene.mdp.states), finding.cells))
        for finding in scene.findings
    ]
    found = [check(case, runner) for check in OF_LEARNERS] if isinstance(runner, Learner) else []
    causes += [cause for cause in (*found, features_cannot_fit(case, runner)) if cause]

    def places(cause: Cause) -> list[list[int]]:
        return [] if cause.cells is None else [scene.place(at) for at in np.flatnonzero(cause.cells)[:_CELLS_MARKED]]

    return {
        "summary": f"{'' if causes else _without_a_cause(case)} {case.verdict.text}".strip(),
        "causes": [{"title": cause.title, "text": cause.text, "cells": places(cause)} for cause in causes],
    }


def _without_a_cause(case: Case) -> str:
    if not case.runner.setup.status.steps:
        return "It has not taken a step yet. Press Play."
    if case.verdict.good:
        return "All is well."
    hope = "" if case.runner.idle else " It may need more steps or, if it has stopped improving, a smaller α."
    return "None of the usual causes applies." + (hope if hasattr(case.runner.algorithm, "alpha") else "")


class Adviser:
    """Keeps an agent's advice, and while the run is moving works it out again only as time allows."""

    def __init__(self) -> None:
        self._budget = Budget()
        self._advice: dict[str, Any] | None = None
        self._about: tuple[Runner, int] | None = None

    def advice(self, runner: Runner, step: int, hurried: bool) -> dict[str, Any]:
        if not self._advice or (self._about != (runner, step) and (not hurried or self._budget.allows)):
            with self._budget.spending():
                self._advice, self._about = advice_for(runner), (runner, step)
        return self._advice
