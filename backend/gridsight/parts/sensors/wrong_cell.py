"""The true cell, or now and then one beside it."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from gridsight.arrays import Floats
from gridsight.parts.experience import NO_CELL
from gridsight.parts.sensors.confusion import Confusing
from gridsight.parts.sensors.exact import Behaviour, shifted
from gridsight.parts.sensors.sensor import WRONG_CELL, Sensor
from gridsight.parts.setup import Setup
from gridsight.schema import Chance, Shown
from gridsight.world.actions import ACTIONS


class WrongCell(Confusing):
    title: ClassVar[str] = "Wrong cell"
    kind: Literal["wrong_cell"] = "wrong_cell"
    chance: Annotated[Chance, Shown("Chance of a wrong cell", "How often it is told a neighbouring cell.")] = 0.2

    def build(self, setup: Setup) -> Sensor:
        scene = setup.scene
        cells, seeable = np.arange(scene.mdp.states), scene.acts & ~scene.exits
        grid = np.where(seeable, cells, NO_CELL).reshape(scene.world.shape)
        beside = np.stack([shifted(grid, *ACTIONS[side][:2], NO_CELL) for side in "NESW"], axis=1)
        beside = np.where(seeable[:, None], -np.sort(-beside), NO_CELL)
        # An exit, or a cell with no neighbour, can be mistaken only for itself.
        beside[:, 0] = np.where(beside[:, 0] == NO_CELL, cells, beside[:, 0])
        neighbours = np.column_stack([(beside != NO_CELL).sum(axis=1), beside]).astype(np.int32)
        return super().build(setup)._replace(kind=WRONG_CELL, chance=self.chance, neighbours=neighbours)

    def policy_by_cell(self, sensor: Sensor, behaviour: Behaviour) -> Floats:
        truthful, counts, beside = behaviour(sensor.state_of, None), sensor.neighbours[:, :1], sensor.neighbours[:, 1:]
        mistaken: Floats = (truthful[beside] * (beside != NO_CELL)[..., None]).sum(axis=1) / counts
        return (1 - self.chance) * truthful + self.chance * mistaken
