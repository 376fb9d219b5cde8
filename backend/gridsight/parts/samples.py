"""The latest samples that a learner has averaged, for the inspector."""

from typing import Any, NamedTuple

import numpy as np

from gridsight.jit import compiled
from gridsight.parts.experience import Seen
from gridsight.parts.setup import Setup

KEPT = 2**15


@compiled
class Samples(NamedTuple):
    """One ring for all states, so that its size and its cost are the same on any grid."""

    ring: Any
    written: Any

    def note_sample(self, s: Seen, sample: float, alpha: float) -> None:
        entry = self.ring[self.written.total % KEPT]
        entry.state, entry.sample, entry.alpha = s.id, sample, alpha
        self.written.total += 1


def new_samples(setup: Setup) -> Samples:
    ring = setup.store.records("samples", KEPT, state=int, sample=float, alpha=float)
    return Samples(ring, setup.store.record("samples written", total=int))


def latest_samples(samples: Samples, setup: Setup, cell: int, most: int) -> Any:
    """Newest first, of the state that last appeared as this cell."""
    count = int(samples.written.total)
    states = samples.ring["state"][:count]
    places = np.flatnonzero(setup.cell_of[states] == cell)
    places = places[np.argsort((count - 1 - places) % KEPT)]
    return samples.ring[places[states[places] == states[places[:1]]][:most]]
