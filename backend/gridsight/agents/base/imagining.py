"""What Dyna-Q and prioritized sweeping share: after each real step, a set number of planned updates."""

from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field

from gridsight.agents.base.modelling import Modelling
from gridsight.arrays import Ints
from gridsight.parts.setup import Setup
from gridsight.schema import Shown, Whole
from gridsight.world.mdp import END

MOST_UPDATES = 1000
_MOST_DRAWN = 100


class Imagining(Modelling):
    """What it builds has `planned`: for each planned update of the last step, the number of an outcome, or 0."""

    planning: Annotated[
        Whole,
        Field(ge=0, le=MOST_UPDATES),
        Shown("Planned updates", "How many updates it makes from its model after each real step.", 0, 100),
    ] = 10

    takes_head_start: ClassVar[bool] = True

    def new_planned(self, setup: Setup) -> Ints:
        planned: Ints = setup.store.array("planned", self.planning, dtype=np.uint32)
        return planned

    def imagined(self, agent: Any) -> list[tuple[int, int]]:
        outcomes = agent.model.outcomes[agent.planned[agent.planned > 0][:_MOST_DRAWN]]
        states = outcomes["pair"] // agent.model.actions
        landings = np.where(outcomes["landing"] == END, states, outcomes["landing"])
        return list(zip(states.tolist(), landings.tolist(), strict=True))

    def planning_line(self, agent: Any, how: str) -> str:
        count = np.count_nonzero(agent.planned)
        return rf"\text{{then {count:,} planned update{'' if count == 1 else 's'}, {how}}}"
