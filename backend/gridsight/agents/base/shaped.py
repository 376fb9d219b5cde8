"""Learners that can be shaped, which are those that learn values from the rewards that they are given."""

from typing import ClassVar

from gridsight.agents.base.learning import Learning, Moment
from gridsight.arrays import Floats
from gridsight.parts.display import Working, figure
from gridsight.parts.memory.history import History
from gridsight.parts.memory.kind import Reactive
from gridsight.parts.part import Subject
from gridsight.parts.setup import Setup
from gridsight.parts.shaping.kinds import AnyShaping, InitialValues
from gridsight.parts.shaping.shaper import Shaper, latest_reward


class Shaped(Learning):
    shaping: AnyShaping = None

    takes_head_start: ClassVar[bool] = False
    """It builds its values from `starting_values`."""

    def shaper(self, setup: Setup) -> Shaper:
        return self.shaping.build(setup) if self.shaping else super().shaper(setup)

    def starting_values(self, setup: Setup, initial: float) -> float | Floats:
        return initial + self.shaping.head_start(setup) if isinstance(self.shaping, InitialValues) else initial

    def why_no_head_start(self) -> str | None:
        if isinstance(self.memory, History):
            return "a history has no row to start until it is met"
        if not isinstance(self.memory, Reactive):
            return "with a memory its states are not cells"
        return None if self.takes_head_start else f"{self.title} works its values out afresh from what it has seen"

    def update_line(self, subject: Subject, moment: Moment | None) -> Working:
        latest = subject.shaper.latest
        worked = moment is not None and bool(latest.known)
        if moment and worked:
            moment = moment._replace(step=moment.step._replace(reward=latest_reward(subject.shaper)))
        story, lines = super().update_line(subject, moment)
        if not self.shaping or not (reward := self.shaping.reward_line(subject.shaper, worked)):
            return Working(story, lines)
        paid = f" That reward is shaped: the world paid R = {figure(latest.reward)}." if worked else ""
        return Working(story + paid, [reward, *lines])
