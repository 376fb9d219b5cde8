"""What Q-learning and the two Sarsas share."""

from typing import Any, ClassVar

from gridsight.agents.base.replaying import Replaying
from gridsight.parts.exploration import EpsilonGreedy, Explore
from gridsight.parts.setup import Setup


class Control(Replaying):
    family: ClassVar[str] = "Control"
    lacks: ClassVar[dict[str, str]] = {"policy": "it learns the value of its own choices"}

    explore: Explore = EpsilonGreedy()

    def chooser(self, setup: Setup) -> Any:
        return self.explore.build(setup, getattr(self, "policy", None))
