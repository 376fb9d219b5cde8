"""Rates that may fall as learning goes on: α and ε."""

from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import Field

from gridsight.arrays import Ints
from gridsight.jit import compiled
from gridsight.parts.experience import Seen
from gridsight.parts.setup import Setup
from gridsight.schema import Bare, Chance, Kinds, Number, Settings, Shown, Whole

_CONSTANT, _VISITS, _STEPS, _EPISODES = range(4)


@compiled
class Schedule(NamedTuple):
    kind: int
    start: float
    end: float
    span: float
    power: float
    tried: Ints
    status: Any

    def for_pair(self, s: Seen, a: int) -> float:
        """The rate at this visit to a state and action."""
        return self.start if self.kind == _CONSTANT else self.after(self.tried[s.id, a] - 1)

    def for_state(self, s: Seen, counted: int) -> float:
        """The rate at this visit to a state. `counted` is 1 if `tried` holds this visit already, and else 0."""
        if self.kind == _CONSTANT:
            return self.start
        visits = 0
        for count in self.tried[s.id]:
            visits += count
        return self.after(visits - counted)

    def after(self, earlier_visits: int) -> float:
        if self.kind == _VISITS:
            rate = self.span / (self.span + max(0, earlier_visits))
            return rate if self.power == 1 else float(rate**self.power)
        age = self.status.episodes if self.kind == _EPISODES else self.status.steps
        return self.start + (self.end - self.start) * min(1.0, float(age / self.span))


class Constant(Bare):
    title: ClassVar[str] = "constant"
    bare: ClassVar[str] = "value"
    kind: Literal["constant"] = "constant"
    value: Annotated[Chance, Shown("")] = 0.1

    def build(self, setup: Setup) -> Schedule:
        return Schedule(_CONSTANT, self.value, self.value, 1.0, 1.0, setup.tried, setup.status)


class ByVisits(Settings):
    """(c / (c + n − 1))^p at the nth visit, which by default is 1/n."""

    title: ClassVar[str] = "falling by visit, 1/nᵖ"
    kind: Literal["visits"] = "visits"
    halving: Annotated[
        Number, Field(ge=1), Shown("Times slower", "It takes this many visits to add 1 to n.", 1, 1000, log=True)
    ] = 1.0
    power: Annotated[Chance, Shown("Power p", "At 1 the rate is 1/n. At 0.5 it is 1/√n.", 0.5, 1, folded=True)] = 1.0

    def build(self, setup: Setup) -> Schedule:
        return Schedule(_VISITS, 1.0, 0.0, self.halving, self.power, setup.tried, setup.status)


class BySteps(Settings):
    """A straight line from `start` to `end`, which then holds."""

    title: ClassVar[str] = "falling by step"
    kind: Literal["steps"] = "steps"
    start: Annotated[Chance, Shown("From")] = 1.0
    end: Annotated[Chance, Shown("To")] = 0.05
    steps: Annotated[Whole, Field(ge=1, le=10**15), Shown("Over steps", "", 100, 10**8, log=True)] = 10_000

    def build(self, setup: Setup) -> Schedule:
        return Schedule(_STEPS, self.start, self.end, float(self.steps), 1.0, setup.tried, setup.status)


class ByEpisodes(Settings):
    title: ClassVar[str] = "falling by episode"
    kind: Literal["episodes"] = "episodes"
    start: Annotated[Chance, Shown("From")] = 1.0
    end: Annotated[Chance, Shown("To")] = 0.05
    episodes: Annotated[Whole, Field(ge=1, le=10**15), Shown("Over episodes", "", 10, 10**6, log=True)] = 500

    def build(self, setup: Setup) -> Schedule:
        return Schedule(_EPISODES, self.start, self.end, float(self.episodes), 1.0, setup.tried, setup.status)


Rate = Annotated[Constant | ByVisits | BySteps | ByEpisodes, Kinds(Constant, ByVisits, BySteps, ByEpisodes)]
Alpha = Annotated[Rate, Shown("Learning rate α", "How far each estimate moves towards its sample.")]
