"""Which stored steps are replayed next."""

import math
from typing import Any, NamedTuple

import numpy as np

from gridsight.arrays import Floats
from gridsight.jit import compiled
from gridsight.parts.replay.buffer import Buffer
from gridsight.parts.store import Store
from gridsight.parts.stream import Stream

UNIFORM, RECENT, PRIORITY, BACKWARD, FORWARD = range(5)
DRAWS_KEPT = 2**12


@compiled
class Drawer(NamedTuple):
    order: int
    draws: Any
    """A ring of the latest: each one's `slot`, its `age` in steps, and whether it `opens` an episode's replay."""
    cursor: Any
    """How many were `drawn` in all and in the `latest` step; the `next` step of an episode and how many are `left`."""
    sums: Floats  # A binary tree from place 1: its second half is each slot's priority, and a parent is a sum.
    least: float  # Added to every surprise, so that each step has some chance.
    rng: Stream

    def draw_replays(self, buffer: Buffer, count: int) -> int:
        """Add up to `count` draws, and say how many. All come before any update, so that waits for memory overlap."""
        held, newest = buffer.held_steps(), buffer.slot_for(buffer.tally.total - 1)
        if self.order == PRIORITY:
            self.draw_by_priority(count, held, newest)
        elif self.order >= BACKWARD:
            count = self.draw_episodes(buffer, count)
        else:
            for index in range(count):
                draw, share = self.coming_draw(index), self.rng.uniform()
                draw.age = age = int(held * (share * share * share if self.order == RECENT else share))
                draw.slot = newest - age + (held if age > newest else 0)
        self.cursor.latest = count
        return count

    def coming_draw(self, index: int) -> Any:
        return self.draws[np.uint64((self.cursor.drawn + index) & (DRAWS_KEPT - 1))]

    def draw_episodes(self, buffer: Buffer, count: int) -> int:
        """Go on through a finished episode. The next is the newest if that is new, and else that of a random step."""
        cursor, total = self.cursor, buffer.tally.total
        oldest, finished = total - buffer.held_steps(), total - buffer.tally.running
        if finished <= oldest:
            return 0
        for index in range(count):
            draw = self.coming_draw(index)
            draw.opens = cursor.left == 0 or cursor.next < oldest
            if draw.opens:
                chosen = finished - 1 if cursor.finished < finished else oldest + self.rng.below(finished - oldest)
                entry = buffer.ring[buffer.slot_for(chosen)]
                first, final = max(oldest, chosen - entry.earlier), chosen + entry.later
                cursor.finished, cursor.left = finished, final - first + 1
                cursor.next = final if self.order == BACKWARD else first
            draw.slot, draw.age = buffer.slot_for(cursor.next), total - 1 - cursor.next
            cursor.next += -1 if self.order == BACKWARD else 1
            cursor.left -= 1
        return count

    def draw_by_priority(self, count: int, held: int, newest: int) -> None:
        """One draw from each equal share of the total priority. All go down the tree together, a level at a time."""
        leaves, width = len(self.sums) // 2, 1
        for index in range(count):
            draw = self.coming_draw(index)
            draw.slot, draw.mass = 1, self.sums[1] * (index + self.rng.uniform()) / count
        while width < leaves:
            width *= 2
            for index in range(count):
                draw = self.coming_draw(index)
                left = self.sums[np.uint64(2 * draw.slot)]
                goes_right = draw.mass >= left
                draw.slot, draw.mass = 2 * draw.slot + goes_right, draw.mass - left * goes_right
        for index in range(count):
            draw = self.coming_draw(index)
            draw.slot = slot = min(draw.slot - leaves, held - 1)
            draw.age = newest - slot + (held if slot > newest else 0)

    def prioritise(self, slot: int, surprise: float) -> None:
        """The chance goes as the root of the surprise (Schaul, Quan, Antonoglou and Silver, 2016)."""
        place, total = np.uint64(len(self.sums) // 2 + slot), math.sqrt(surprise + self.least)
        while place:
            self.sums[place] = total
            total += self.sums[place ^ np.uint64(1)]
            place >>= np.uint64(1)


def new_drawer(store: Store, order: int, buffer: Buffer, least: float, rng: Stream) -> Drawer:
    # Another order or capacity begins its draws anew.
    name, capacity = f"replay {order} of {len(buffer.ring)}", len(buffer.ring)
    draws = store.records(f"{name} draws", DRAWS_KEPT if capacity else 0, slot=int, age=int, mass=float, opens=bool)
    cursor = store.record(f"{name} cursor", drawn=int, latest=int, next=int, left=int, finished=int, carried=float)
    width = 1 << (capacity - 1).bit_length() if order == PRIORITY else 0
    sums = store.array("replay priorities", 2 * width, used=0)
    if width:
        held = buffer.held_steps()
        sums[width : width + held] = np.sqrt(buffer.ring["surprise"][:held] + least)
    while width := width // 2:
        sums[width : 2 * width] = sums[2 * width : 4 * width].reshape(-1, 2).sum(axis=1)
    return Drawer(order, draws, cursor, sums, least, rng)


def latest_draws(drawer: Drawer, count: int = DRAWS_KEPT) -> Any:
    """Oldest first."""
    drawn = int(drawer.cursor.drawn)
    return drawer.draws[np.arange(max(0, drawn - count), drawn) % DRAWS_KEPT]
