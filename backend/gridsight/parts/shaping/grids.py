"""Where the number for each cell comes from."""

from typing import Annotated, ClassVar, Literal

import numpy as np

from gridsight.arrays import Floats
from gridsight.parts.features.named import moves_to_goal
from gridsight.parts.painting import PaintedNumbers
from gridsight.parts.part import Part
from gridsight.parts.scene import Scene
from gridsight.schema import Bare, Kinds, Number, Shown

LAYER = "shaping"


class Grid(Part, Bare):
    bare: ClassVar[str] = "kind"

    def numbers(self, scene: Scene) -> Floats:
        """[cell], all finite."""
        raise NotImplementedError


class OptimalValues(Grid):
    title: ClassVar[str] = "Optimal values V*"
    kind: Literal["optimal"] = "optimal"

    def numbers(self, scene: Scene) -> Floats:
        return _made_finite(scene.exact.values, scene)


class Distance(Grid):
    title: ClassVar[str] = "Minus the distance to a goal"
    kind: Literal["distance"] = "distance"

    def numbers(self, scene: Scene) -> Floats:
        return _made_finite(0 - moves_to_goal(scene), scene)


class PaintedGrid(Grid):
    title: ClassVar[str] = "Painted"
    bare: ClassVar[str] = "rows"
    kind: Literal["painted"] = "painted"
    rows: Annotated[list[list[Number]], PaintedNumbers("Shaping", LAYER, "Paints each cell's number.")] = []

    def numbers(self, scene: Scene) -> Floats:
        return np.array(self.rows, float).ravel() if self.rows else np.zeros(scene.mdp.states)


def _made_finite(numbers: Floats, scene: Scene) -> Floats:
    finite = np.isfinite(numbers)
    known = numbers[finite & scene.acts]
    return np.where(finite, numbers, known.min() if len(known) else 0.0)


AnyGrid = Annotated[
    Grid, Kinds(OptimalValues, Distance, PaintedGrid), Shown("Shaping grid", "Where each cell's number comes from.")
]
