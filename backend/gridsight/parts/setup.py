"""What an algorithm is built from."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gridsight.arrays import Ints
from gridsight.errors import InputError
from gridsight.parts.scene import Scene
from gridsight.parts.store import Store
from gridsight.parts.stream import Stream, seed_of


@dataclass
class Setup:
    """The learner's problem: a grid seen through a sensor, or the named states of recorded episodes."""

    actions: int
    gamma: float
    cell_of: Ints
    """For each of the learner's states, the cell that it appears as, or NO_CELL. A state keeps its number for good."""
    store: Store
    seed: int = 0
    grid: Scene | None = None
    interrupted: bool = False
    """An edit has abandoned the episode, so parts drop what they hold of it."""
    longest_episode: int = 10_000
    """The steps that a learner of whole returns keeps. It treats a longer episode as cut there."""

    def __post_init__(self) -> None:
        self.tried: Ints = self.store.array("tried", (self.states, self.actions), dtype=np.int64)
        """N(s, a), counted by the loop just before the step is learned from."""
        self.status: Any = self.store.record("status", steps=int, episodes=int, explored=bool, halt=int)
        """The agent's age; whether its last choice was an exploring one; and a `Halt`, which any part may set."""

    @property
    def states(self) -> int:
        return len(self.cell_of)

    @property
    def scene(self) -> Scene:
        if self.grid is None:
            raise InputError("this setting needs a grid, which recorded episodes lack")
        return self.grid

    def stream(self, name: str) -> Stream:
        return Stream(self.store.array(f"stream {name}", 1, seed_of(self.seed, name), np.uint64))
