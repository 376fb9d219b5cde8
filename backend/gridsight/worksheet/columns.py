"""Which column of a log holds what."""

import re
from collections import Counter
from collections.abc import Sequence

from gridsight.errors import InputError, quoted, unknown
from gridsight.worksheet.fields import Fields, number

Columns = tuple[str | None, ...]
"""What each column holds; None for one that is not used."""

NEXT_FIRST: Columns = ("state", "action", "next", "reward")
REWARD_FIRST: Columns = ("state", "action", "reward", "next")
ENDINGS = {"", "x", "-", "–", "—", "end", "done", "exit", "terminal", "terminated", "none", "null", "nan", "n/a", "∅"}
"""In place of a next state, these end the episode, unless the log acts from a state of that name."""
FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", ""), False),
}

_HEADINGS = {
    "state": "s st s0 state statet states obs observation from fromstate currentstate startstate",
    "action": "a at act action actiont actions move",
    "reward": "r rt rt1 r' rew reward rewardt rewards",
    "next": "s' sp s1 s2 st1 ns next nexts snext sprime state' nextstate statenext newstate nextobs nextobservation "
    "to tostate successor endstate",
    "done": "done terminal terminated isterminal isdone end ended",
    "truncated": "truncated cut timeout",
    "episode": "episode ep episodeid episodeno episodenumber trial",
}
_MEANINGS = {word: meaning for meaning, words in _HEADINGS.items() for word in words.split()}
_NEEDED = ("state", "reward", "next")
_ASK = "Add a header line, or name the columns"


def heading(fields: Fields) -> Columns | None:
    """The columns that a header names, or None if this is no header."""
    meanings = list(map(_meaning, fields))
    places = [place for place, meaning in enumerate(meanings) if meaning in ("state", "next")]
    if len(places) == 2 and meanings[places[0]] == meanings[places[1]]:  # As in s1, a, r, s2.
        meanings[places[0]], meanings[places[1]] = "state", "next"
    columns = tuple(meanings)
    # States may be called s0, s1 and so on, but a transition also has a number.
    named = all(name in columns for name in _NEEDED) and all(number(field) is None for field in fields)
    return columns if named else None


def named(text: str) -> Columns:
    """The columns that the user lists, such as `state,action,reward,next`."""
    words = re.split(r"[\s,]+", text.strip(" ()"))
    for word in words:
        if word != "skip" and not _meaning(word):
            raise InputError(unknown("column", word, [*_HEADINGS, "skip"]), "columns")
    columns = heading(words)
    if columns is None or repeated(columns):
        raise InputError(f"should name state, reward and next, once each, not {quoted(text)}", "columns")
    return columns


def repeated(columns: Columns) -> str | None:
    return next((name for name in _HEADINGS if columns.count(name) > 1), None)


def inferred(rows: Sequence[Fields]) -> Columns:
    """The columns of a log with no header. The reward is the one of the third and fourth that holds numbers."""
    rows = [row for row in rows if len(row) >= 4] or [["", "", "", "0"]]
    margin = 0
    while all(len(row) > margin + 4 and not row[margin] for row in rows):
        margin += 1
    extra = [row[margin + 4].lower() for row in rows if len(row) > margin + 4 and row[margin + 4]]
    done: Columns = ()
    if len(extra) > len(rows) / 2 and len(rows) > 1:
        if not all(flag in ("true", "false") for flag in extra):
            raise InputError(f"this log has more than four columns, and no header that names them. {_ASK}", "columns")
        done = ("done",)

    third, fourth = (Counter(row[margin + place] for row in rows) for place in (2, 3))
    states = {row[margin] for row in rows}
    could_be_rewards = [_could_be_rewards(column, states) for column in (third, fourth)]
    if all(could_be_rewards):
        raise InputError(
            "the third and fourth columns both hold numbers, so either could be the reward. "
            f"{_ASK}: state,action,next,reward or state,action,reward,next",
            "columns",
        )
    # Where neither could, the likelier is taken, so that its first fault is reported by line.
    reward_first = could_be_rewards[0] if any(could_be_rewards) else _numbers_in(third) > _numbers_in(fourth)
    return (None,) * margin + (REWARD_FIRST if reward_first else NEXT_FIRST) + done


def _could_be_rewards(column: Counter[str], states: set[str]) -> bool:
    """Mostly numbers, and the rest may be slips of the hand rather than states or endings."""
    words = [field for field in column if number(field) is None]
    numbers = column.total() - sum(column[word] for word in words)
    is_place = (field in states or field.lower() in ENDINGS for field in words)
    return numbers >= column.total() / 2 and not (words and all(is_place))


def _numbers_in(column: Counter[str]) -> int:
    return sum(count for field, count in column.items() if number(field) is not None)


def _meaning(field: str) -> str | None:
    text = re.sub("[′’ʹ`]", "'", field.lower())
    spellings = (text, re.sub(r"\(.{0,20}\)", "", text))  # As in "Reward (r)".
    return next(filter(None, (_MEANINGS.get(re.sub(r"[^a-z0-9']", "", each)) for each in spellings)), None)
