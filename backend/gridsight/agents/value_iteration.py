"""Value iteration (Bellman, 1957)."""

from typing import ClassVar, Literal

from gridsight.agents.base.planning import BACKUP, Sweeper, Sweeping
from gridsight.parts.setup import Setup


class ValueIteration(Sweeping):
    algorithm: Literal["value_iteration"] = "value_iteration"

    title: ClassVar[str] = "Value iteration"
    summary: ClassVar[str] = "Knows the model, and backs every cell up to its best action, a sweep a step."
    rank: ClassVar[int] = 0
    formula: ClassVar[str] = f"V(s) ← max_{{a}} {BACKUP}"

    def build(self, setup: Setup) -> Sweeper:
        return Sweeper(setup, self.in_place, self.initial_value)
