"""A layer's picture, in the types that the page draws."""

from typing import Any

import numpy as np

from gridsight.arrays import Floats
from gridsight.engine.runner import Runner
from gridsight.parts.display import Layer, Look, scale_of


def drawn(layer: Layer, runner: Runner, look: Look) -> dict[str, Any]:
    picture, scene = layer.draw(runner, look), runner.scene
    result: dict[str, Any] = {"name": layer.name, "panels": picture.panels}
    result |= {"marks_label": picture.marks_label, "marks_warn": picture.marks_warn}
    for key in ("cells", "actions", "chances"):
        if (numbers := getattr(picture, key)) is not None:
            result[key] = single(numbers)
            result[key][scene.inactive[0]] = np.nan
    for key in ("unvisited", "marks"):
        if (flags := getattr(picture, key)) is not None:
            result[key] = (flags & scene.acts).view(np.uint8)
    if picture.groups is not None:
        result["groups"] = picture.groups.astype(np.int32)
    if picture.arrows is not None:
        bits = picture.arrows.view(np.uint8) @ (1 << np.arange(scene.mdp.actions, dtype=np.uint16))
        result["arrows"] = bits * (scene.acts & ~scene.exits)
    if (numbers := result.get("cells", result.get("actions"))) is not None:
        size = picture.scale or (runner.raw_scale if picture.label == "value" else scale_of(numbers))
        one_sided = picture.label not in ("value", "error")
        low = 0 if one_sided and not (numbers < 0).any() else -size
        high = 0 if one_sided and low and not (numbers > 0).any() else size
        result["scale"] = {"low": low, "high": high, "label": picture.label}
    return result


def single(numbers: Floats) -> Any:
    """In single precision, with NaN for whatever is not finite there."""
    with np.errstate(over="ignore"):
        small = numbers.astype(np.float32)
    small[np.isinf(small)] = np.nan
    return small
