"""Reads a log of transitions, and works out where its episodes end."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from typing import TypeVar

import numpy as np

from gridsight.arrays import Bools, Floats, Ints
from gridsight.errors import InputError, quoted, unknown
from gridsight.schema import LARGEST_NUMBER
from gridsight.worksheet import columns as naming
from gridsight.worksheet.columns import ENDINGS, FLAGS, Columns
from gridsight.worksheet.faults import LONGEST_NAME, MAX_ACTIONS, MAX_STATES, LineError, some
from gridsight.worksheet.fields import number
from gridsight.worksheet.layout import Layout, lay_out

EXIT = "exit"
NO_ACTION_NAMED = "go"
Value = TypeVar("Value")


@dataclass(frozen=True)
class Log:
    """The arrays are by transition, in order, and hold indices into `states` and `actions`."""

    states: list[str]
    actions: list[str]
    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints
    ended: Bools
    last: Bools
    """The episode stops here: it ended, or it was cut short."""
    line: Ints
    notes: list[str]
    """How the text was understood."""
    warnings: list[str]


def read_log(text: str, columns: str | None = None, terminal: Sequence[str] = ()) -> Log:
    """`columns` says what each column holds, and `terminal` names states that end an episode."""
    layout = lay_out(text)
    order = naming.named(columns) if columns else layout.header or naming.inferred(layout.rows)
    table = _Table(layout, order)
    states, actions = _Names(_state_key), _Names(_action_key)
    reward = np.array(table.read("reward", _reward))
    state = np.array(table.read("state", states.required))
    next_state = np.array(table.read("next", states.index))
    action = np.array(table.read("action", actions.required, NO_ACTION_NAMED))
    done, truncated = (np.array(table.read(name, _flag)) for name in ("done", "truncated"))
    for what, count, limit in ("states", len(states.names), MAX_STATES), ("actions", len(actions.names), MAX_ACTIONS):
        if count > limit:
            raise InputError(f"The log has {count:,} different {what}, and the limit is {limit:,}.")

    begins = _episode_begins(layout, table.read("episode", str))
    truncated[[row for row in layout.cuts if row >= 0]] = True
    by_episode = _untangled(layout, state, next_state, begins)
    state, action, reward, next_state, done, truncated, line = (
        column[by_episode] for column in (state, action, reward, next_state, done, truncated, np.array(layout.lines))
    )
    closes, jumps = np.append(begins[1:], True), np.append(next_state[:-1] != state[1:], True)
    before_gap = np.isin(np.arange(1, len(state) + 1), list(layout.gaps))

    acted_from = np.bincount(state, minlength=len(states.names)) > 0
    spells_end = np.array([name.lower() in ENDINGS for name in states.names])
    exits = np.array([name.lower() == EXIT for name in actions.names])[action]
    ended = done | _named_terminal(terminal, states)[next_state] | (exits & (jumps | closes))
    # Where a column says which steps end, it has the last word on every next state that has a name.
    spells_end &= np.array([not name or "done" not in order for name in states.names])
    ended |= (spells_end & ~acted_from)[next_state]

    notes = [f"Columns: {', '.join(name for name in order if name)}.".replace("next", "next state")]
    if not (ended.any() or truncated.any() or "done" in order):
        stops = np.append(jumps[:-1], begins.any() or (jumps & before_gap)[:-1].any())
        finals = np.unique(next_state[stops & ~acted_from[next_state]])
        ended = np.isin(next_state, finals)
        if len(finals):
            notes.append(f"Taken as terminal, since nothing is done there: {some([states.names[s] for s in finals])}.")
    last = ended | truncated | closes | jumps

    warnings = [*layout.warnings, *states.lookalikes()]
    if (broken := jumps & ~(ended | truncated | closes | before_gap)).any() and (ended.any() or begins.any()):
        lines = some([str(at) for at in line[1:][broken[:-1]]])
        warnings.append(f"Line {lines}: the step does not start where the one before landed, so that one is cut short.")

    listed = np.union1d(state, next_state[~ended])
    listed = np.array(sorted(listed, key=lambda index: _in_natural_order(states.names[index])))
    place = np.zeros(len(states.names), np.int64)
    place[listed] = np.arange(len(listed))
    state = place[state]
    next_state = np.where(ended, state, place[next_state])
    names = [states.names[index] for index in listed]
    return Log(names, actions.names, state, action, reward, next_state, ended, last, line, notes, warnings)


class _Table:
    def __init__(self, layout: Layout, order: Columns) -> None:
        self._layout, self._order = layout, order
        least = 1 + max(place for place, name in enumerate(order) if name)
        for row, line in zip(layout.rows, layout.lines, strict=True):
            if len(row) != len(order) and (len(row) < least or any(row[len(order) :])):
                wanted = ", ".join(name or "(unused)" for name in order)
                found = f"{len(row)}: {quoted(', '.join(row))}"
                raise LineError(line, f"expected {len(order)} fields ({wanted}), but found {found}")

    def read(self, name: str, meaning: Callable[[str], Value], otherwise: str = "") -> list[Value]:
        """A column's values. Each spelling is worked out once."""
        if name not in self._order:
            return [meaning(otherwise)] * len(self._layout.rows)
        place = self._order.index(name)
        fields = list(map(itemgetter(place), self._layout.rows))
        values = {}
        for field in dict.fromkeys(fields):
            try:
                values[field] = meaning(field)
            except InputError as error:
                what = "next state" if name == "next" else name
                raise LineError(self._layout.lines[fields.index(field)], f"the {what} {error}.") from None
        return list(map(values.__getitem__, fields))


class _Names:
    """Numbers names as they come. Those with the same key are one, under its first spelling."""

    def __init__(self, key: Callable[[str], str]) -> None:
        self.key = key
        self.names: list[str] = []
        self.by_key: dict[str, int] = {}

    def index(self, name: str) -> int:
        if len(name) > LONGEST_NAME:
            raise InputError(f"is longer than the limit of {LONGEST_NAME} characters")
        name = _tidied(name)
        index = self.by_key.setdefault(self.key(name), len(self.names))
        if index == len(self.names):
            self.names.append(name)
        return index

    def required(self, name: str) -> int:
        if not name:
            raise InputError("is missing")
        return self.index(name)

    def lookalikes(self) -> list[str]:
        groups = defaultdict(list)
        for name in self.names:
            groups[name.lower()].append(name)
        alike = [" and ".join(group) for key, group in groups.items() if len(group) > 1 and key not in ENDINGS]
        return [f"Read as different states, though only their case differs: {some(alike)}."] if alike else []


def _tidied(name: str) -> str:
    """3.0 and 3.00E+00 are 3, as a spreadsheet or numpy may write it."""
    is_float = re.fullmatch(r"-?\d{1,15}\.0+|-?\d(\.\d+)?[eE]\+0\d", name)
    return str(int(float(name))) if is_float and float(name).is_integer() else unicodedata.normalize("NFC", name)


def _state_key(name: str) -> str:
    """(0,1) is (0, 1)."""
    return re.sub(r"(?<=[,(\[]) +| +(?=[,)\]])", "", name)


def _action_key(name: str) -> str:
    return _state_key(name.lower() if len(name) > 1 else name)


def _in_natural_order(name: str) -> list[str]:
    """s2 comes before s10."""
    return [part.zfill(LONGEST_NAME) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def _reward(field: str) -> float:
    value = number(field)
    if value is None:
        advice = ". Write it with a decimal point and no thousands mark" if "," in field else ""
        raise InputError(f"should be a number, not {quoted(field)}{advice}" if field else "is missing")
    if abs(value) > LARGEST_NUMBER:
        raise InputError(f"{quoted(field)} is beyond the limit of ±{LARGEST_NUMBER:,.0f}")
    return value


def _flag(field: str) -> bool:
    if (flag := FLAGS.get(_tidied(field).lower())) is None:
        raise InputError(f"flag should be true or false, not {quoted(field)}")
    return flag


def _named_terminal(terminal: Sequence[str], states: _Names) -> Bools:
    named = np.zeros(len(states.names), bool)
    for name in terminal:
        if states.key(name) not in states.by_key:
            raise InputError(unknown("state", name, states.names[:1000]), "terminal")
        named[states.by_key[states.key(name)]] = True
    return named


def _episode_begins(layout: Layout, labels: list[str]) -> Bools:
    """The rows that the log marks as an episode's first. An empty label continues the one above."""
    begins = np.zeros(len(labels), bool)
    begins[[row for row in layout.headings if row < len(labels)]] = True
    labelled = (row for row, label in enumerate(labels) if label)
    begins[[next(rows) for _, rows in groupby(labelled, labels.__getitem__)]] = True
    return begins


def _untangled(layout: Layout, state: Ints, next_state: Ints, begins: Bools) -> Ints:
    """The rows in the order of their episodes, which `begins` is brought up to date with.

    Under a heading that names several episodes, each has a line or else a column: whichever joins up.
    """

    def breaks(episodes: list[list[int]]) -> int:
        return sum(next_state[row] != state[after] for episode in episodes for row, after in pairwise(episode))

    order = np.arange(len(state))
    for first, stop in pairwise([*layout.headings, len(state)]):
        lines = [list(rows) for _, rows in groupby(range(first, stop), layout.lines.__getitem__)]
        count = layout.headings[first]
        if count == 1 or max(map(len, lines), default=0) < 2:
            continue
        readings = [lines] if len(lines) == count else []
        if len(lines[0]) == count >= max(map(len, lines)):
            readings.append(_in_columns(lines, state, next_state))
        readings.sort(key=breaks)
        if not readings or (len(readings) == 2 and breaks(readings[0]) == breaks(readings[1])):
            raise LineError(layout.lines[first], "these steps could belong to any of the episodes named above them. "
                            "Put each episode under a heading of its own.")  # fmt: skip
        order[first:stop] = [row for episode in readings[0] for row in episode]
        begins[first + np.cumsum([len(episode) for episode in readings[0][:-1]])] = True
    return order


def _in_columns(lines: list[list[int]], state: Ints, next_state: Ints) -> list[list[int]]:
    """On a line with fewer steps than there are columns, each goes to the next column that it continues."""
    episodes = [[row] for row in lines[0]]
    for line in lines[1:]:
        column, spare = 0, len(episodes) - len(line)
        for row in line:
            while spare and next_state[episodes[column][-1]] != state[row]:
                column, spare = column + 1, spare - 1
            episodes[column].append(row)
            column += 1
    return episodes
