"""The loop for steps that were recorded: it keeps the same counts as `loop.py`, and calls the same `learn`."""

from functools import cache
from typing import Any

from numba import typeof

from gridsight.arrays import Ints
from gridsight.jit import loop
from gridsight.parts.experience import Halt, keep_update, runs_away, step_in


def feed(steps: Any, agent: Any, tried: Ints, status: Any, last_update: Any, stop: int, runaway: float) -> None:
    while status.steps < stop and not status.halt:
        step = step_in(steps[status.steps])
        status.steps += 1
        tried[step.state.id, step.action] += 1
        update = agent.learn(step)
        keep_update(last_update, update)
        if runs_away(update, runaway):
            status.halt = Halt.DIVERGED
        status.episodes += step.last


def compiled_for(variant: str, *arguments: Any) -> Any:
    """`feed` for arguments like these. It skips working out their types, which would be most of a short call."""
    return _dispatcher(variant).compile(tuple(map(typeof, arguments)))


@cache
def _dispatcher(variant: str) -> Any:
    return loop(feed, variant)
