"""Temporal-difference learning of a given policy's values (Sutton, 1988)."""

from typing import Any, ClassVar, Literal, NamedTuple

from gridsight.agents.base.temporal_difference import TemporalDifference
from gridsight.jit import compiled
from gridsight.parts.experience import Seen, Step, Update
from gridsight.parts.linear import Values
from gridsight.parts.policy import Follower, GivenPolicy, Policy, Uniform
from gridsight.parts.schedules import Schedule
from gridsight.parts.setup import Setup
from gridsight.parts.traces import Accumulating, TraceKind, Traces


@compiled
class TdLearner(NamedTuple):
    v: Values
    policy: Follower
    alpha: Schedule
    traces: Traces
    gamma: float

    def act(self, s: Seen) -> int:
        return self.policy.follow(s)

    def learn(self, step: Step) -> Update:
        s, r, s_next = step.state, step.reward, step.next_state
        old, alpha = self.v.value(s, 0), self.alpha.for_state(s, 1)

        future = 0.0 if step.ended else self.v.value(s_next, 0)
        sample = r + self.gamma * future
        self.v.nudge(s, 0, alpha * (sample - old))

        self.traces.pass_back(self.v, s, 0, alpha, sample - old, step.last)
        return Update(old, future, sample, alpha, self.v.value(s, 0))


class Td(TemporalDifference):
    algorithm: Literal["td"] = "td"
    traces: TraceKind = Accumulating()
    policy: Policy = Uniform()

    title: ClassVar[str] = "TD learning"
    family: ClassVar[str] = "Passive"
    summary: ClassVar[str] = "Follows a given policy, and moves each value towards the reward plus the next value."
    rank: ClassVar[int] = 1
    rule: ClassVar[Any] = TdLearner
    estimated: ClassVar[str] = "V(s)"
    has_policy: ClassVar[bool] = False
    has_q: ClassVar[bool] = False

    @property
    def evaluates(self) -> GivenPolicy:
        return self.policy

    def chooser(self, setup: Setup) -> Follower:
        return self.policy.build(setup)

    def future(self) -> str:
        return "V(s′)"
