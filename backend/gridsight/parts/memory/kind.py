"""What each kind of memory declares."""

from typing import Any, ClassVar, Literal

from gridsight.arrays import Ints
from gridsight.parts.part import Part
from gridsight.parts.scene import Scene
from gridsight.parts.sensors import SensorSettings
from gridsight.parts.setup import Setup
from gridsight.parts.store import Store
from gridsight.world.spec import World

BEGAN, EDITED = -1, -2
"""What came before an observation, where it was not an action."""


class MemorySettings(Part):
    kind: str

    def count(self, sensor: SensorSettings, world: World) -> int:
        """How many states the learner can have."""
        return sensor.count(world)

    def states(self, sensor: SensorSettings, scene: Scene, store: Store) -> Ints:
        """The cell that each of the learner's states appears as."""
        return sensor.states(scene, store)

    def fields(self, setup: Setup) -> dict[str, Any]:
        """What this kind sets in a Perception."""
        return {}

    def words(self, perception: Any, sensor: SensorSettings, setup: Setup) -> str:
        """What it holds now, as a sentence."""
        return ""


class Reactive(MemorySettings):
    title: ClassVar[str] = "None"
    kind: Literal["none"] = "none"
