"""`gridsight.solve` and `gridsight.run`."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Annotated, Any

from pydantic import Field

from gridsight.engine.experiment import MAX_STEPS, Seed, StepCount
from gridsight.engine.learner import Learner
from gridsight.engine.load import Source, load
from gridsight.engine.pace import Pace
from gridsight.engine.results import AgentResult, RunResult, SolveResult
from gridsight.engine.timeline import Run
from gridsight.errors import InputError
from gridsight.exact.diagnosis import diagnose, explain_nulls
from gridsight.exact.evaluation import evaluate
from gridsight.exact.solver import solve_mdp
from gridsight.exact.sweeps import after_sweeps
from gridsight.exact.warm import warm
from gridsight.parts.part import Context
from gridsight.parts.policy import AnyPolicy
from gridsight.parts.scene import Scene
from gridsight.parts.sensors import Exact
from gridsight.schema import Settings, Whole

LONGEST_EPISODE = 50_000_000
"""Running by episodes gives up on one that has gone on for this many steps."""
Progress = Callable[[float], None]


class _Request(Settings):
    sweeps: Annotated[Whole, Field(ge=0, le=10**9)] | None = None
    policy: AnyPolicy | None = None
    steps: StepCount | None = None
    episodes: StepCount | None = None
    seed: Seed | None = None


def solve(experiment: Source, sweeps: int | None = None, policy: Any = None) -> SolveResult:
    """The exact values of an experiment's world, after all its edits.

    With `sweeps`, the values after that many synchronous sweeps from zero. With `policy` ("uniform", "optimal" or
    rows of arrows), the values of that policy in place of the optimal ones.
    """
    request = _Request.parse({"sweeps": sweeps, "policy": policy})
    scene = Scene(load(experiment).config_at().world)
    chances = None
    if request.policy:
        try:
            request.policy.check(Context(scene.world, Exact(), None))
        except InputError as error:
            raise error.within("policy") from None
        chances = request.policy.chances(scene)
    _load_solver()
    started = time.perf_counter()
    if request.sweeps is not None:
        solution = after_sweeps(scene.mdp, request.sweeps, chances)
    else:
        solution = solve_mdp(scene.mdp) if chances is None else evaluate(scene.mdp, chances)
    seconds = time.perf_counter() - started
    optimal = request.sweeps is None and chances is None
    return SolveResult.of(scene, solution, (diagnose if optimal else explain_nulls)(scene.mdp, solution), seconds)


def run(
    experiment: Source,
    steps: int | None = None,
    episodes: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> RunResult:
    """Run every agent for `steps` steps, or until it has completed `episodes` episodes.

    `seed` replaces the experiment's own. `progress` is called now and then with the share that is done.
    """
    request = _Request.parse({"steps": steps, "episodes": episodes, "seed": seed})
    if (steps is None) == (episodes is None):
        raise InputError("Give either a number of steps or a number of episodes.")
    loaded = load(experiment)
    if request.seed is not None:
        loaded = replace(loaded, seed=request.seed)
    report = progress or (lambda share: None)
    if request.episodes is None:
        return _for_steps(Run(loaded), request.steps or 0, report)
    runs = [_for_episodes(Run(loaded), index, request.episodes, report) for index in range(len(loaded.base.agents))]
    return RunResult.of(runs[-1][0], [result for _, result in runs])


def _for_steps(run: Run, steps: int, progress: Progress) -> RunResult:
    pace = Pace(0.1)
    while run.steps < steps:
        with pace.slice(steps - run.steps) as count:
            run.advance(count)
        progress(run.steps / steps)
    return RunResult.of(run)


def _for_episodes(run: Run, index: int, episodes: int, progress: Progress) -> tuple[Run, AgentResult]:
    """Agents finish at different steps, so each has a run of its own."""
    pace, agents = Pace(0.1), len(run.stage.runners)
    while (learner := _episodic(run, index)).episodes < episodes and not learner.halted:
        _check_that_it_can_end(learner, run)
        with pace.slice(MAX_STEPS) as count:
            run.advance(count, episodes=episodes, leader=index)
        progress((index + learner.episodes / episodes) / agents)
    return run, AgentResult.of(learner, run.steps)


def _episodic(run: Run, index: int) -> Learner:
    if index >= len(run.stage.runners):
        raise InputError(f"An edit removes agent {index} before it completes its episodes. Run by steps.")
    runner = run.stage.runners[index]
    if not isinstance(runner, Learner):
        raise InputError(f"{runner.algorithm.title} plans and has no episodes. Run it by steps.")
    return runner


def _check_that_it_can_end(learner: Learner, run: Run) -> None:
    scene = learner.scene
    if scene.world.max_steps or any(edit.step > run.steps for edit in run.experiment.edits):
        return
    advice = "Run by steps, or set world.max_steps."
    if not scene.can_end[learner.cell]:
        raise InputError(
            f"Episodes do not end here: no ending can be reached from {scene.place(learner.cell)}. {advice}"
        )
    if learner.journal.place.length >= LONGEST_EPISODE:
        episode = f"Episode {learner.episodes + 1:,} of {learner.algorithm.title}"
        raise InputError(f"{episode} did not end in {LONGEST_EPISODE:,} steps. {advice}")


_load_solver = cache(warm)
"""Keeps compiling out of `seconds`."""
