"""Strokes and resizing, on a whole config."""

from collections.abc import Iterator
from typing import Any

from gridsight.engine.config import Config
from gridsight.engine.paths import changed
from gridsight.engine.switching import with_settings
from gridsight.errors import InputError
from gridsight.parts.painting import Cells, Painted, painted_fields
from gridsight.parts.part import Part
from gridsight.world import strokes
from gridsight.world.spec import Tile


def with_tiles(config: Config, cells: Cells, tile: Tile, only: bool = False) -> Config:
    _check_on_map(config, cells)
    return changed(config, _in_world(strokes.painted(config.world, cells, tile, only)))


def with_marks(config: Config, path: str, cells: Cells, mark: Any) -> Config:
    _check_on_map(config, cells)
    for where, value, brush in _paintings(config):
        if where == path:
            return with_settings(config, {path: brush.marked(value, config.world.shape, cells, mark)})
    raise InputError("cannot be painted", path)


def with_size(config: Config, rows: int, cols: int) -> Config:
    fitted = {path: brush.fitted(value, (rows, cols)) for path, value, brush in _paintings(config)}
    return changed(config, _in_world(strokes.resized(config.world, rows, cols)) | fitted)


def _in_world(changes: dict[str, Any]) -> dict[str, Any]:
    return {f"world.{key}": value for key, value in changes.items()}


def _check_on_map(config: Config, cells: Cells) -> None:
    for cell in cells:
        if not config.world.holds(cell):
            raise InputError(f"The cell {list(cell)} is off the map.")


def _paintings(config: Config) -> Iterator[tuple[str, Any, Painted]]:
    waiting: list[tuple[str, Part]] = [(f"agents.{index}", agent) for index, agent in enumerate(config.agents)]
    while waiting:
        path, part = waiting.pop()
        yield from ((f"{path}.{key}".rstrip("."), value, brush) for key, value, brush in painted_fields(part))
        waiting += [(f"{path}.{key}", inner) for key, inner in part.parts().items() if isinstance(inner, Part)]
