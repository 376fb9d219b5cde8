"""Nested dissection: an order of elimination that keeps a grid's equations sparse.

The grid is halved again and again. The cells that join two halves come after all the cells inside either.
"""

from functools import lru_cache

import numpy as np

from gridsight.arrays import Ints
from gridsight.jit import loop

_BITS = 8  # of a row or a column
_LEAF = 4  # Boxes of 2⁴ cells are not halved.
_NODE_BITS = 2 * _BITS + 1


def dissect(cols: int, nodes: int, members: Ints, source: Ints, target: Ints) -> tuple[Ints, Ints]:
    """The members in order, and for each a number that it shares with the others of its smallest box, or else -1."""
    code = _z_order(cols, nodes)
    span = np.full(nodes, 2**_LEAF - 1, np.int64)
    span[-1] = 2**_NODE_BITS - 1
    _cut(cols, code, span, source, target)
    span = span[members]
    box = code[members] | span
    keys = np.sort((box << _NODE_BITS | span) << _NODE_BITS | members)
    mask = 2**_NODE_BITS - 1
    return keys & mask, np.where(keys >> _NODE_BITS & mask < 2**_LEAF, keys >> 2 * _NODE_BITS, -1)


@lru_cache(maxsize=4)
def _z_order(cols: int, nodes: int) -> Ints:
    """Each cell's row and column with their bits interleaved, so that a box is a run of codes with one prefix."""
    spread = sum((np.arange(2**_BITS + 1) >> bit & 1) << 2 * bit for bit in range(_BITS))
    row, col = np.divmod(np.arange(nodes), cols)
    return np.take(spread, row) << 1 | np.take(spread, col)


@loop
def _cut(cols: int, code: Ints, span: Ints, source: Ints, target: Ints) -> None:
    """Widen the box of one end of each edge, `span` + 1 codes long, until it holds the other end too."""
    for edge in range(len(source)):
        tail, head = np.int64(source[edge]), np.int64(target[edge])
        apart = code[tail] ^ code[head]
        if apart > span[tail] and apart > span[head]:
            # Between neighbours always the same side, for a thin cut; else the target, which many jumps may share.
            near = abs(tail - head) == 1 or abs(tail - head) == cols
            node = tail if near and tail < head else head
            while span[node] < apart:
                span[node] = 2 * span[node] + 1
