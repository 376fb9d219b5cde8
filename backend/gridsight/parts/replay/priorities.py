"""Draws in proportion to √|difference| (Schaul, Quan, Antonoglou and Silver, 2016)."""

from typing import Any, NamedTuple

import numpy as np

from gridsight.arrays import Ints
from gridsight.jit import compiled, inline
from gridsight.parts.experience import Update
from gridsight.parts.replay.buffer import Buffer
from gridsight.parts.store import Store
from gridsight.parts.stream import Stream

_LEAST = 1e-4
"""This share of the largest reward is added to every difference, so that each step has some chance."""
_FINENESS, _HIGHEST = 64.0, 2.0**31


@compiled
class Priorities(NamedTuple):
    """They are whole numbers, so that their sums never drift."""

    sums: Ints  # A binary tree from place 1: its second half is each slot's priority, and a parent is a sum.
    unit: float
    picked: Ints
    remainders: Ints

    def note_surprise(self, ring: Any, slot: int, update: Update) -> None:
        ring[slot].surprise = surprise = abs(update.sample - update.old)
        if len(self.sums) == 0:
            return
        place = np.uint64(len(self.sums) // 2 + slot)
        change = np.int64(_priority(surprise, self.unit)) - self.sums[place]
        while place and change:
            self.sums[place] += change
            place >>= np.uint64(1)

    def pick_slots(self, count: int, rng: Stream) -> None:
        """One from each equal share of the total. All go down the tree together, with no branch to mispredict."""
        leaves, total, width = len(self.sums) // 2, self.sums[1], 1
        for index in range(count):
            self.picked[index], self.remainders[index] = 1, min(int(total / count * (index + rng.uniform())), total - 1)
        while width < leaves:
            width *= 2
            for index in range(count):
                left_child, remainder = 2 * self.picked[index], self.remainders[index]
                past_left = remainder - self.sums[np.uint64(left_child)]
                self.picked[index] = left_child + 1 + (past_left >> 63)
                self.remainders[index] = min(np.uint64(remainder), np.uint64(past_left))
        for index in range(count):
            self.picked[index] -= leaves


@inline
def _priority(surprise: Any, unit: float) -> Any:
    return np.fmin(_FINENESS * np.sqrt(1 + surprise / unit), _HIGHEST)


def new_priorities(store: Store, buffer: Buffer, wanted: bool, count: int, largest_reward: float) -> Priorities:
    unit, held = _LEAST * (largest_reward or 1.0), buffer.held_steps()
    width = 1 << (len(buffer.ring) - 1).bit_length() if wanted else 0
    sums = store.array("replay priorities", 2 * width, dtype=np.int64, used=0)
    if wanted:
        sums[width : width + held] = _priority(buffer.ring["surprise"][:held], unit)
    while width := width // 2:
        sums[width : 2 * width] = sums[2 * width : 4 * width].reshape(-1, 2).sum(axis=1)
    return Priorities(sums, unit, np.zeros(count, np.int64), np.zeros(count, np.int64))
