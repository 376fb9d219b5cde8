"""Features of position: φ(y, x), for a cell or for any point between cells."""

import math
from typing import NamedTuple

from gridsight.jit import inline, loop
from gridsight.parts.features.rows import FeatureRows

BY_CELL, POLYNOMIAL, FOURIER, TENTS, RBF, TILES, BELIEF = range(7)
RBF_REACH = 2
"""A bump further than this many places from the nearest one is taken as 0."""


class Encoding(NamedTuple):
    kind: int
    height: int  # Of the grid, in cells.
    width: int
    down: int = 1  # How many powers, waves, tents, bumps or tiles there are along each side.
    across: int = 1
    tilings: int = 1
    spread: float = 1.0
    lowest: float = 0.0  # A polynomial's y and x run from this to 1.


@loop
def encode(code: Encoding, row: float, col: float, out: FeatureRows, vector: int) -> None:
    """Write the features of a point. One that lies off the grid counts as the nearest on it."""
    row, col = min(max(row, 0.0), code.height - 1.0), min(max(col, 0.0), code.width - 1.0)
    y, x = row / max(code.height - 1, 1), col / max(code.width - 1, 1)
    out.clear_vector(vector)
    if code.kind == POLYNOMIAL:
        _polynomial(code, y + code.lowest * (1 - y), x + code.lowest * (1 - x), out, vector)
    elif code.kind == FOURIER:
        _fourier(code, y, x, out, vector)
    elif code.kind == TENTS:
        _tents(code, y * (code.down - 1), x * (code.across - 1), out, vector)
    elif code.kind == RBF:
        _bumps(code, y * (code.down - 1), x * (code.across - 1), out, vector)
    else:
        _tiles(code, (row + 0.5) / code.height, (col + 0.5) / code.width, out, vector)


@loop
def encode_cells(code: Encoding, out: FeatureRows) -> None:
    for cell in range(code.height * code.width):
        encode(code, float(cell // code.width), float(cell % code.width), out, cell)


@inline
def _polynomial(code: Encoding, y: float, x: float, out: FeatureRows, vector: int) -> None:
    """1, y, x, y², yx, x², …"""
    feature = 0
    for degree in range(max(code.down, code.across)):
        for j in range(degree + 1):
            if degree - j < code.down and j < code.across:
                out.add_feature(vector, feature, y ** (degree - j) * x**j)
                feature += 1


@inline
def _fourier(code: Encoding, y: float, x: float, out: FeatureRows, vector: int) -> None:
    for i in range(code.down):
        for j in range(code.across):
            out.add_feature(vector, i * code.across + j, math.cos(math.pi * (i * y + j * x)))


@inline
def _tents(code: Encoding, y: float, x: float, out: FeatureRows, vector: int) -> None:
    """Tent (i, j) peaks where y = i and x = j."""
    for i in range(int(y), min(int(y) + 2, code.down)):
        for j in range(int(x), min(int(x) + 2, code.across)):
            out.add_feature(vector, i * code.across + j, (1 - abs(y - i)) * (1 - abs(x - j)))


@inline
def _bumps(code: Encoding, y: float, x: float, out: FeatureRows, vector: int) -> None:
    """Gaussians, placed as tents are and divided by their sum."""
    total = 0.0
    for i in range(max(round(y) - RBF_REACH, 0), min(round(y) + RBF_REACH + 1, code.down)):
        for j in range(max(round(x) - RBF_REACH, 0), min(round(x) + RBF_REACH + 1, code.across)):
            bump = math.exp(-((y - i) ** 2 + (x - j) ** 2) / (2 * code.spread**2))
            out.add_feature(vector, i * code.across + j, bump)
            total += bump
    for entry in range(out.begins[vector], out.ends[vector]):
        out.amounts[entry] /= total


@inline
def _tiles(code: Encoding, y: float, x: float, out: FeatureRows, vector: int) -> None:
    """Each tiling has a spare row and column. Its shifts down and across differ, and are no other tiling's."""
    stride = code.tilings - 1 if code.tilings % 3 == 0 else 3
    for tiling in range(code.tilings):
        i = int(y * (code.down - 1) + tiling * stride % code.tilings / code.tilings)
        j = int(x * (code.across - 1) + tiling / code.tilings)
        out.add_feature(vector, (tiling * code.down + i) * code.across + j, 1.0)
