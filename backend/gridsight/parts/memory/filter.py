"""The Bayes filter: b′(s′) ∝ O(o | s′) Σ T(s, a, s′) b(s)."""

from typing import Any, NamedTuple

import numpy as np

from gridsight.arrays import Bools, Floats, Ints
from gridsight.jit import inline, loop, records
from gridsight.parts.experience import NO_CELL, Seen
from gridsight.parts.features.rows import FeatureRows, blank_rows
from gridsight.parts.memory.kind import BEGAN, EDITED
from gridsight.parts.sensors.exact import numbered
from gridsight.parts.sensors.sensor import Sensor
from gridsight.parts.setup import Setup
from gridsight.world.mdp import END, Kind, Mdp

SLOTS = 3
"""The beliefs kept: before a step, after it, and at the start of the next episode."""
NEGLIGIBLE = 1e-18
"""A cell with less of the belief is dropped, so that a step costs only as much as the agent is unsure."""
_IMPOSSIBLE = 1e-200
_TALLY: dict[str, type] = {"slot": int, "restarts": int}


class Filter(NamedTuple):
    mdp: Mdp
    starts: Ints
    seeable: Bools  # [cell]: it can be acted from, and is no exit.
    state_of: Ints
    cell_of: Ints
    beliefs: FeatureRows  # See `belief_rows`.
    sizes: Ints  # [slot]
    mass: Floats  # [cell]; all 0 between steps.
    reached: Ints  # The cells that have some mass.
    tally: Any


@loop
def believe(bayes: Filter, sensor: Sensor, action: int, seen: Seen) -> int:
    """Update the belief for an action and the observation that followed, and return its likeliest state."""
    count = _put(bayes, 0, seen.cell, 1.0) if seen.exit else _predict(bayes, action)
    total = 1.0 if seen.exit else _correct(bayes, sensor, seen, count)
    if total < _IMPOSSIBLE:
        bayes.tally.restarts += 1
        count = len(bayes.mass)
        for cell in range(count):
            bayes.reached[cell], bayes.mass[cell] = cell, 1.0
        total = _correct(bayes, sensor, seen, count)
    return _keep(bayes, count, total)


@inline
def present_entries(bayes: Filter) -> tuple[np.uint64, np.uint64]:
    """Where in `beliefs` the present one begins and ends."""
    vector = len(bayes.beliefs.ends) - 1 - bayes.tally.slot
    return np.uint64(bayes.beliefs.begins[vector]), np.uint64(bayes.beliefs.ends[vector])


@inline
def _predict(bayes: Filter, action: int) -> int:
    """Σ T(s, a, s′) b(s), leaving out the endings, since the episode is known to go on."""
    mdp, count, restarting = bayes.mdp, 0, 1.0 if action == BEGAN else 0.0
    begin, end = present_entries(bayes)
    for entry in range(begin, begin if action == BEGAN else end):
        cell, chance = bayes.cell_of[bayes.beliefs.features[entry]], bayes.beliefs.amounts[entry]
        if action == EDITED:
            count = count if cell == NO_CELL else _put(bayes, count, cell, chance)
            continue
        pair = np.uint64(cell * mdp.actions + action)
        for k in range(np.uint64(mdp.first[pair]), np.uint64(mdp.first[pair + np.uint64(1)])):
            to = mdp.landing[k]
            if to != END and mdp.kind[np.uint64(to)] == Kind.RESTART:
                restarting += chance * mdp.chance[k]
            elif to != END:
                count = _put(bayes, count, to, chance * mdp.chance[k])
    if restarting:
        for start in bayes.starts:
            count = _put(bayes, count, start, restarting * mdp.start[start])
    return count


@inline
def _put(bayes: Filter, count: int, cell: int, chance: float) -> int:
    at = np.uint64(cell)
    bayes.reached[np.uint64(count)] = cell
    first_time = (bayes.mass[at] == 0) & (chance > 0)
    bayes.mass[at] += chance
    return count + int(first_time)


@inline
def _correct(bayes: Filter, sensor: Sensor, seen: Seen, count: int) -> float:
    """Multiply by O(o | s′), and return the total."""
    total = 0.0
    for index in range(count):
        cell = bayes.reached[np.uint64(index)]
        at = np.uint64(cell)
        bayes.mass[at] *= sensor.likelihood(seen, cell) if bayes.seeable[at] else 0.0
        total += bayes.mass[at]
    return total


@inline
def _keep(bayes: Filter, count: int, total: float) -> int:
    """Normalise the mass into the next slot."""
    bayes.tally.slot = slot = (bayes.tally.slot + 1) % SLOTS
    rows, likeliest, most = bayes.beliefs, 0, 0.0
    vector = len(rows.ends) - 1 - slot
    end = np.uint64(rows.begins[vector])
    for index in range(count):
        at = np.uint64(bayes.reached[np.uint64(index)])
        chance, bayes.mass[at] = bayes.mass[at] / total, 0.0
        if chance >= NEGLIGIBLE:
            rows.features[end], rows.amounts[end] = bayes.state_of[at], chance
            end += np.uint64(1)
        if chance > most:
            likeliest, most = bayes.state_of[at], chance
    rows.ends[vector], bayes.sizes[slot] = end, end - rows.begins[vector]
    return likeliest


def belief_rows(setup: Setup) -> FeatureRows:
    """Vectors over the states: certainty of each cell in turn, and then the slots, counted from the end."""
    store, numbers = setup.store, numbered(setup.scene, setup.store)[0]
    states = store.array("belief states", (1 + SLOTS, setup.states), dtype=np.uint32)
    chances = store.array("belief chances", (1 + SLOTS, setup.states))
    states[0, : len(numbers)], chances[0] = numbers, 1
    begins = np.append(np.arange(len(numbers)), np.arange(SLOTS, 0, -1) * setup.states).astype(np.uint32)
    ends = store.array("belief ends", len(begins), dtype=np.uint32)
    ends[:] = begins + np.append(np.ones(len(numbers)), store.array("belief sizes", SLOTS, dtype=np.int64)[::-1])
    return FeatureRows(begins, ends, states.reshape(-1), chances.reshape(-1))


def new_filter(setup: Setup) -> Filter:
    scene, store, cells = setup.scene, setup.store, setup.scene.mdp.states
    places = np.flatnonzero(scene.mdp.start), scene.acts & ~scene.exits, *numbered(scene, store)
    beliefs = belief_rows(setup), store.array("belief sizes", SLOTS, dtype=np.int64)
    scratch = np.zeros(cells), np.zeros(cells + 1, np.int64)
    return Filter(scene.mdp, *places, *beliefs, *scratch, store.record("belief tally", **_TALLY))


def no_filter(setup: Setup) -> Filter:
    none, tally = np.zeros(0, np.int64), records(1, **_TALLY)[0]
    return Filter(
        setup.scene.mdp, none, setup.scene.exits, none, none, blank_rows(0, 0), none, np.zeros(0), none, tally
    )


def belief_by_cell(bayes: Filter) -> Floats:
    entries = slice(*map(int, present_entries(bayes)))
    cells = bayes.cell_of[bayes.beliefs.features[entries]]
    belief: Floats = np.bincount(cells, bayes.beliefs.amounts[entries], bayes.mdp.states).astype(float)
    return belief
