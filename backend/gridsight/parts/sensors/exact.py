"""The sensor that tells the truth, which the others start from."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

import numpy as np

from gridsight.arrays import Floats, Ints
from gridsight.parts.experience import NO_CELL, Seen
from gridsight.parts.part import Part
from gridsight.parts.scene import Scene
from gridsight.parts.sensors.sensor import EXACT, Sensor
from gridsight.parts.setup import Setup
from gridsight.parts.store import Store

Behaviour = Callable[[Ints, Floats | None], Floats]
"""The chance of each action, given the states that are seen and, where there are any, the real-valued [y, x] points."""


class SensorSettings(Part):
    def require_cell(self, what: str) -> None:
        """Refuse `what` if this sensor reports no cell."""

    def states(self, scene: Scene, store: Store) -> Ints:
        """The cell that each of the learner's states appears as."""
        numbers = cell_numbers(scene, store)
        cell_of = np.full(store.array("cell count", 1, dtype=np.int64)[0], NO_CELL)
        cell_of[numbers] = np.arange(len(numbers))
        return cell_of

    def build(self, setup: Setup) -> Sensor:
        return Sensor(EXACT, cell_numbers(setup.scene, setup.store), setup.scene.exits, setup.stream("sensor"))

    def policy_by_cell(self, sensor: Sensor, behaviour: Behaviour) -> Floats:
        """π(a | true cell) of an agent that acts on what this sensor tells it."""
        return behaviour(sensor.state_of, None)

    def describe(self, seen: Seen, scene: Scene) -> dict[str, Any] | None:
        """An observation, as the page draws it."""
        return None


class Exact(SensorSettings):
    title: ClassVar[str] = "Exact"
    kind: Literal["exact"] = "exact"


def cell_numbers(scene: Scene, store: Store) -> Ints:
    """A number for each cell that it keeps through resizing, so that nothing learned needs renumbering."""
    rows, cols = scene.world.shape
    count = store.array("cell count", 1, dtype=np.int64)
    extent = store.array("cell extent", 2, dtype=np.int64)
    np.maximum(extent, (rows, cols), out=extent)
    numbers = store.array("cell numbers", tuple(extent), -1, np.int64)[:rows, :cols]
    unnumbered = numbers < 0
    numbers[unnumbered] = count[0] + np.arange(unnumbered.sum())
    count += unnumbered.sum()
    flat: Ints = numbers.flatten()
    return flat
