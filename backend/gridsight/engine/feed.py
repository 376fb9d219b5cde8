"""The loop for steps that were recorded: it keeps the same counts as `loop.py`, and calls the same `learn`."""

from functools import cache
from typing import Any

from gridsight.arrays import Ints
from gridsight.jit import loop
from gridsight.parts.experience import Halt, keep_update, step_in


def feed(steps: Any, agent: Any, tried: Ints, status: Any, last_update: Any, stop: int, runaway: float) -> None:
    while status.steps < stop and not status.halt:
        step = step_in(steps[status.steps])
        status.steps += 1
        tried[step.state.id, step.action] += 1
        update = agent.learn(step)
        keep_update(last_update, update)
        if not abs(update.sample) + abs(update.new) < runaway:
            status.halt = Halt.DIVERGED
        status.episodes += step.last


@cache
def compiled_for(variant: str) -> Any:
    return loop(feed, variant)
