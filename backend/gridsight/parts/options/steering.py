"""Each option's policy π: the quickest safe way across its room to its sub-goal."""

from typing import NamedTuple

import numpy as np
import scipy

from gridsight.arrays import Floats, Ints
from gridsight.exact.solution import ties
from gridsight.exact.solver import solve_mdp
from gridsight.parts.options.layout import NOWHERE, Layout
from gridsight.world.compile import compile_world
from gridsight.world.mdp import END, Kind, Mdp
from gridsight.world.spec import Tile, World

HURRY = 0.9
"""Arriving is worth 1, discounted by this. Leaving the room any other way is worth 0."""


class Steering(NamedTuple):
    """An entry for each option in each cell from which it can reach its sub-goal."""

    cell: Ints
    option: Ints
    move: Ints


def steer(world: World, layout: Layout) -> Steering:
    mdp, entries = compile_world(_without_goals(world)), [np.zeros((3, 0), np.int64)]
    # Rooms do not overlap, so one solve serves the first option of every room, another the second, and so on.
    turn = np.arange(len(layout.room)) - np.searchsorted(layout.room, layout.room)
    for options in (np.flatnonzero(turn == each) for each in np.unique(turn)):
        cell, option = _in_rooms(layout, options)
        values = _arrival_values(mdp, layout, cell, option)
        doorstep, onward = _in_doorways(layout, options)
        cell, option = np.append(cell, doorstep), np.append(option, onward)
        q = _look_ahead(mdp, layout, values, cell, option)
        useful = (q.max(axis=1) > 0) & (layout.subgoal_at[cell] != layout.subgoal[option])
        entries.append(np.stack([cell, option, ties(q, useful).argmax(axis=1)])[:, useful])
    return Steering(*np.hstack(entries))


def _without_goals(world: World) -> World:
    """An option knows nothing of the task, so it crosses a goal as it would floor. It still keeps clear of pits."""
    pay = {
        sign: tile.exit if tile.exit is not None else world.step_reward if tile.reward is None else tile.reward
        for sign, tile in world.legend.items()
        if tile.kind in (Kind.EXIT, Kind.TERMINAL) and any(sign in row for row in world.map)
    }
    best = max([*pay.values(), min(world.step_reward, 0)])
    goals = {sign: Tile() for sign in pay if pay[sign] > 0 or pay[sign] == best}
    return World.parse({**world.parts(), "legend": {**world.legend, **goals}})


def _in_rooms(layout: Layout, options: Ints) -> tuple[Ints, Ints]:
    """Each cell of those options' rooms, with its option."""
    cells = np.flatnonzero(np.isin(layout.room_at, layout.room[options]))
    return cells, options[np.searchsorted(layout.room[options], layout.room_at[cells])]


def _in_doorways(layout: Layout, options: Ints) -> tuple[Ints, Ints]:
    """Each cell of the doorways of those options' rooms, with the option."""
    cells = np.flatnonzero((layout.room_at == NOWHERE) & (layout.subgoal_at != NOWHERE))
    which, leaving = np.nonzero(layout.subgoal_at[cells, None] == layout.subgoal)
    entry, entering = np.nonzero(layout.room[leaving, None] == layout.room[options])
    return cells[which[entry]], options[entering]


def _fates(mdp: Mdp, layout: Layout, option: Ints, landing: Ints) -> tuple[Floats, Floats]:
    """For each landing, 1 if the option has arrived; and 1 if it is still on its way."""
    stands = (landing != END) & (mdp.kind[landing] != Kind.RESTART)
    arrived = stands & (layout.subgoal_at[landing] == layout.subgoal[option])
    return 1.0 * arrived, 1.0 * (stands & ~arrived & (layout.room_at[landing] == layout.room[option]))


def _arrival_values(mdp: Mdp, layout: Layout, cell: Ints, option: Ints) -> Floats:
    option_at = np.full(mdp.states, NOWHERE)
    option_at[cell] = option
    running = np.repeat(option_at, np.diff(mdp.first[:: mdp.actions]))
    arrived, going = _fates(mdp, layout, running, np.where(running == NOWHERE, END, mdp.landing))
    kind = np.where(mdp.kind == Kind.EXIT, np.int8(Kind.TERMINAL), mdp.kind)
    errand = mdp._replace(gamma=HURRY, kind=kind, reward=arrived, landing=np.where(going, mdp.landing, np.int32(END)))
    return np.nan_to_num(solve_mdp(errand).values)


def _look_ahead(mdp: Mdp, layout: Layout, values: Floats, cell: Ints, option: Ints) -> Floats:
    """[entry, move]: what each move is worth to the option."""
    outcomes = scipy.sparse.csr_array((mdp.chance, np.arange(len(mdp.chance)), mdp.first))
    each = outcomes[(cell[:, None] * mdp.actions + np.arange(mdp.actions)).ravel()].tocoo()
    landing = mdp.landing[each.col]
    arrived, going = _fates(mdp, layout, option[each.row // mdp.actions], landing)
    worth = each.data * (arrived + going * HURRY * values[landing])
    return np.bincount(each.row, worth, len(cell) * mdp.actions).reshape(-1, mdp.actions).astype(np.float64)
