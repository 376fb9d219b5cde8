"""Iterative policy evaluation."""

from typing import ClassVar, Literal

from gridsight.agents.base.planning import BACKUP, Sweeper, Sweeping
from gridsight.parts.policy import GivenPolicy, Policy, Uniform
from gridsight.parts.setup import Setup


class PolicyEvaluation(Sweeping):
    algorithm: Literal["policy_evaluation"] = "policy_evaluation"
    policy: Policy = Uniform()

    title: ClassVar[str] = "Policy evaluation"
    summary: ClassVar[str] = "Knows the model, and finds the values of a given policy, a sweep a step."
    rank: ClassVar[int] = 2
    formula: ClassVar[str] = f"V(s) ← Σ_{{a}} π(a|s) {BACKUP}"

    @property
    def evaluates(self) -> GivenPolicy:
        return self.policy

    def build(self, setup: Setup) -> Sweeper:
        return Sweeper(setup, self.in_place, self.initial_value, self.policy.chances(setup.scene))
