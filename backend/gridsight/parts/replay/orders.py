"""The `replay` setting, whose kinds are the orders in which steps come back."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from gridsight.errors import InputError
from gridsight.parts.display import Layer, Score
from gridsight.parts.part import Context, Part, Subject
from gridsight.parts.replay.drawing import BACKWARD, FORWARD, PRIORITY, RECENT, UNIFORM
from gridsight.parts.replay.pictures import BUFFER_VIEWS, buffer_scores, draw_buffer, draw_stale, old_choices
from gridsight.schema import Kinds, Shown, Whole

MOST_UPDATES = 1000
MOST_STORED = 1_000_000


class Replay(Part):
    order: str
    updates: Annotated[
        Whole,
        Field(ge=0, le=MOST_UPDATES),
        Shown("Replayed updates", "How many stored steps it learns from again after each real one.", 0, 100),
    ] = 10
    capacity: Annotated[
        Whole,
        Field(ge=1, le=MOST_STORED),
        Shown("Steps stored", "Once the buffer is full, each new step pushes out the oldest.", 10, 100_000, log=True),
    ] = 10_000

    code: ClassVar[int]
    manner: ClassVar[str]
    """How the update line says that the steps were picked."""

    def check(self, context: Context) -> None:
        if context.algorithm.lambda_ and self.code not in (BACKWARD, FORWARD):
            raise InputError(
                "traces need consecutive steps, and this order shuffles them; "
                "replay whole episodes (backward or forward), or set λ to 0"
            )

    def layers(self, context: Context) -> list[Layer]:
        return [
            Layer(
                "replay",
                "Replay",
                "What the buffer holds, and what has lately been replayed.",
                draw_buffer,
                BUFFER_VIEWS,
            ),
            Layer("stale", "Stale steps", "Stored steps that the present world would no longer give.", draw_stale),
        ]

    def scores(self, subject: Subject) -> list[Score]:
        return [*buffer_scores(subject.replayer), *old_choices(subject)]


class Shuffled(Replay):
    title: ClassVar[str] = "Any step, uniformly"
    order: Literal["uniform"] = "uniform"
    code: ClassVar[int] = UNIFORM
    manner: ClassVar[str] = "drawn uniformly"


class Recent(Replay):
    title: ClassVar[str] = "Mostly recent steps"
    order: Literal["recent"] = "recent"
    code: ClassVar[int] = RECENT
    manner: ClassVar[str] = "favouring the recent"


class ByPriority(Replay):
    title: ClassVar[str] = "Surprising steps first"
    order: Literal["priority"] = "priority"
    code: ClassVar[int] = PRIORITY
    manner: ClassVar[str] = "favouring large differences"


class Backward(Replay):
    title: ClassVar[str] = "Whole episodes, backward"
    order: Literal["backward"] = "backward"
    code: ClassVar[int] = BACKWARD
    manner: ClassVar[str] = "backward through an episode"


class Forward(Replay):
    title: ClassVar[str] = "Whole episodes, forward"
    order: Literal["forward"] = "forward"
    code: ClassVar[int] = FORWARD
    manner: ClassVar[str] = "forward through an episode"


AnyReplay = Annotated[
    Annotated[Replay, Kinds(Shuffled, Recent, ByPriority, Backward, Forward, key="order")] | None,
    Shown("Experience replay", "Stores its steps, and learns from them again in this order.", folded=True, none="Off"),
]
