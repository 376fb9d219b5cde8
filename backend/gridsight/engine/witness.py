"""Which states a learner has been in at each true cell. The page reads values by cell through this; no learner does."""

from typing import NamedTuple

import numpy as np
import scipy

from gridsight.arrays import Floats, Ints
from gridsight.jit import compiled
from gridsight.parts.setup import Setup

GOLDEN = (5**0.5 - 1) / 2
"""Its multiples, less their whole parts, cover 0 to 1 evenly."""
_ROOM = 2**18
_FEWEST, _MOST = 8, 256


@compiled
class Witness(NamedTuple):
    latest: Ints  # [cell, a ring whose length is a power of 2]: 1 + a state, or 0.
    arrivals: Ints  # [cell]

    def note_state(self, cell: int, state: int) -> None:
        at = np.uint64(cell)
        self.latest[at, np.uint64(self.arrivals[at] & (self.latest.shape[1] - 1))] = state + 1
        self.arrivals[at] += 1

    def even_share(self, cell: int) -> float:
        """A number below 1, which falls evenly over a cell's visits."""
        return float((self.arrivals[cell] + 1) * GOLDEN % 1)


def new_witness(setup: Setup, wanted: bool) -> Witness:
    shape, cells = setup.scene.world.shape, setup.scene.mdp.states
    if not wanted:
        return Witness(np.zeros((0, 0), np.int32), np.zeros(0, np.int64))
    kept = min(max(1 << (_ROOM // cells).bit_length() - 1, _FEWEST), _MOST)
    latest = setup.store.array("witnessed states", (*shape, kept), dtype=np.int32)
    return Witness(latest.reshape(cells, kept), setup.store.array("arrivals", shape, dtype=np.int64).reshape(-1))


def shares_of(witness: Witness, states: int) -> "scipy.sparse.csr_array":
    """[cell, state]: the state's share of the cell's latest visits."""
    filled = witness.latest > 0
    counts, columns = filled.sum(axis=1), witness.latest[filled] - 1
    shares = scipy.sparse.csr_array(
        (np.ones(len(columns)), columns, np.append(0, counts.cumsum())), (len(counts), states)
    )
    shares.sum_duplicates()
    shares.data /= np.repeat(counts, np.diff(shares.indptr))
    return shares


def weighted_mean(shares: "scipy.sparse.csr_array", by_state: Floats) -> Floats:
    """By cell, over the states that have a number; NaN where none has."""
    finite = np.isfinite(by_state)
    with np.errstate(invalid="ignore"):
        mean: Floats = (shares @ np.where(finite, by_state, 0.0)) / (shares @ finite.astype(float))
    return mean
