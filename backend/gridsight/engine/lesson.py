"""What a teacher adds to an experiment. It travels in the link and the file, and never affects a run's numbers."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_serializer, model_validator

from gridsight.errors import InputError
from gridsight.schema import Cell, Settings, Whole

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]
Count = Annotated[Whole, Field(ge=1, le=10**9)]
Chart = Literal["return", "length", "regret", "error", "greedy", "earning"]
Hidden = Literal["brushes", "world", "agent", "exact"]


class Length(Settings):
    """How far a lesson runs: so many steps, or so many episodes of the first agent."""

    steps: Count | None = None
    episodes: Count | None = None

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if (self.steps is None) == (self.episodes is None):
            raise InputError("should give either 'steps' or 'episodes'")
        return self

    @model_serializer
    def _only_that_one(self) -> dict[str, Any]:
        return {key: count for key, count in self.parts().items() if count}


class Lesson(Settings):
    heading: Annotated[Name, Field(alias="title", min_length=1)]
    topic: Name = ""
    question: Annotated[str, Field(max_length=2000)] = ""
    run: Length = Length(steps=1000)
    explanation: Annotated[str, Field(max_length=5000)] = ""
    try_: Annotated[list[Annotated[str, Field(max_length=500)]], Field(alias="try", max_length=10)] = []
    layer: Name | None = None
    charts: Annotated[list[Chart], Field(max_length=5)] = []
    cell: Cell | None = None
    hide: Annotated[list[Hidden], Field(max_length=4)] = []
