"""The learned model beside the true one."""

import numpy as np
import scipy

from gridsight.arrays import Floats, Ints
from gridsight.parts.display import Panel, figure, table, text
from gridsight.parts.model.counts import Model
from gridsight.parts.setup import Setup
from gridsight.world.mdp import END, Kind, Mdp

_ROWS_AN_ACTION = 6


def model_error(model: Model, setup: Setup) -> Floats:
    """½ Σ |T̂ − T| by cell and action: the share of T̂ that is misplaced. NaN where nothing has been tried."""
    mdp, size = setup.scene.mdp, setup.scene.mdp.states
    rows, columns, chances, _ = _learned(model, setup)
    shape = (size * mdp.actions, size + 1)
    learned = scipy.sparse.csr_array((chances[columns >= 0], (rows[columns >= 0], columns[columns >= 0])), shape)
    true_rows, true_columns, restarts = _true(mdp)
    true = scipy.sparse.csr_array(
        (mdp.chance[~restarts], (true_rows[~restarts], true_columns[~restarts])), shape
    ).tocsr()
    restarting = np.bincount(true_rows, mdp.chance * restarts, shape[0])
    # T̂ is 0 wherever it has no entry, so the overlap of the two can be summed over its entries alone.
    entries = learned.tocoo()
    truth = true[entries.row, entries.col] if entries.nnz else np.zeros(0)
    truth = truth + restarting[entries.row] * np.append(mdp.start, 0)[entries.col]
    overlap = np.bincount(entries.row, np.minimum(entries.data, truth), shape[0])
    tried = np.bincount(rows, minlength=shape[0]) > 0
    error: Floats = np.where(tried, np.round(1 - overlap, 12), np.nan).reshape(size, mdp.actions)
    error[setup.scene.exits] = error[setup.scene.exits, :1]
    error[~setup.scene.acts] = np.nan
    return error


def model_panel(model: Model, setup: Setup, cell: int) -> Panel:
    scene, mdp = setup.scene, setup.scene.mdp
    title = f"Model of {scene.place(cell)}"
    if cell not in setup.cell_of:
        return text(title, "Its states are not cells, so its model cannot be set beside the true one.")
    pairs, columns, chances, numbers = _learned(model, setup, cell)
    if not len(pairs):
        return text(title, "Nothing has been tried here yet.")
    names = {mdp.states: "end", mdp.states + 1: "gone"}
    rows: list[list[object]] = []
    headings = []
    for a, word in enumerate(scene.action_words(cell)):
        mine = pairs == cell * mdp.actions + a
        counted, true_chance, true_pay = model.outcomes[numbers[mine]], *_true_row(mdp, cell * mdp.actions + a)
        # The last place gathers the states that a smaller map has lost.
        times, chance, pay = (
            np.bincount(columns[mine] % len(true_chance), weights, len(true_chance))
            for weights in (counted["times"], chances[mine], chances[mine] * counted["reward"])
        )
        size = np.maximum(chance, true_chance)
        order = np.flatnonzero(size)[np.argsort(-size[size > 0], kind="stable")]
        headings.append(len(rows))
        rows.append([word, int(times.sum()), "", ""])
        for to in order[:_ROWS_AN_ACTION]:
            # A space that does not break keeps the name on one line.
            name = names.get(to) or str(scene.place(to)).replace(" ", "\N{NO-BREAK SPACE}")
            chances_shown = _beside(chance[to] if mine.any() else None, true_chance[to])
            r_hat = pay[to] / chance[to] if chance[to] else None
            r = true_pay[to] / true_chance[to] if true_chance[to] else None
            rows.append([name, int(times[to]), chances_shown, _beside(r_hat, r)])
        if len(rest := order[_ROWS_AN_ACTION:]):
            chances_shown = _beside(chance[rest].sum(), true_chance[rest].sum())
            rows.append([f"{len(rest):,} more", int(times[rest].sum()), chances_shown, ""])
    # Many fonts lose a hat over a capital in small type, and the heading would then call the estimate true.
    return table(title, ["s′", "count", "est. T (true)", "est. R (true)"], rows, headings)


def _beside(learned: float | None, true: float | None) -> str:
    shown = (
        "–" if number is None else figure(float(f"{number:.2g}") if abs(number) < 1 else number)
        for number in (learned, true)
    )
    return "{}\N{NO-BREAK SPACE}({})".format(*shown)


def _learned(model: Model, setup: Setup, cell: int | None = None) -> tuple[Ints, Ints, Floats, Ints]:
    """For each outcome: cell × actions + action; the next cell, or one past the last for an end; T̂; its number."""
    counted = model.outcomes[: model.tally.outcomes + 1]
    source = setup.cell_of[counted["pair"] // model.actions]
    numbers = np.flatnonzero((counted["times"] > 0) & (source >= 0 if cell is None else source == cell))
    pair = counted["pair"][numbers]
    columns = np.append(setup.cell_of, setup.scene.mdp.states)[counted["landing"][numbers]]
    rows = source[numbers] * model.actions + pair % model.actions
    # Several states may share a cell, and then their counts are pooled.
    times = counted["times"][numbers]
    return rows, columns, times / np.bincount(rows, times)[rows], numbers


def _arrivals(mdp: Mdp, landing: Ints) -> tuple[Ints, Ints]:
    """Landings as a learner meets them, with every ending one past the last cell, and the kind of each."""
    kind = np.where(landing == END, Kind.TERMINAL, mdp.kind[landing])
    return np.where(kind == Kind.TERMINAL, mdp.states, landing), kind


def _true(mdp: Mdp) -> tuple[Ints, Ints, Ints]:
    columns, kind = _arrivals(mdp, mdp.landing)
    return np.repeat(np.arange(len(mdp.first) - 1), np.diff(mdp.first)), columns, kind == Kind.RESTART


def _true_row(mdp: Mdp, pair: int) -> tuple[Floats, Floats]:
    """T, and T × R, for each next cell and an end."""
    span = slice(mdp.first[pair], mdp.first[pair + 1])
    columns, kind = _arrivals(mdp, mdp.landing[span])
    restarts, start = kind == Kind.RESTART, np.append(mdp.start, [0, 0])

    def spread(weights: Floats) -> Floats:
        direct = np.bincount(columns, weights * ~restarts, len(start)).astype(float)
        return direct + float(weights[restarts].sum()) * start

    return spread(mdp.chance[span]), spread(mdp.chance[span] * mdp.reward[span])
