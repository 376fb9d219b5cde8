"""Results laid out for people, in plain text that pastes into homework."""

import shutil
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Grid = Sequence[Sequence[Item]]

ARROWS = {"N": "↑", "E": "→", "S": "↓", "W": "←", "NE": "↗", "SE": "↘", "SW": "↙", "NW": "↖", "STAY": "•"}
WALL = "#"
NOTHING = "–"
LONGEST_SIDE_IN_FULL = 32
SAMPLES_A_SIDE = 8
GAP = "  "


def number(value: float | None) -> str:
    if value is None:
        return NOTHING
    return f"{value:,}" if isinstance(value, int) else f"{value + 0.0:,.6g}"


def print_grids(title: str, values: Grid[float | None], policy: Grid[list[str] | None] | None) -> None:
    """Print the values, and then the best actions with all their ties, each laid out as the world is."""
    rows, cols = _sample(len(values)), _sample(len(values[0]))
    style = _number_style([value for row in rows for col in cols if (value := values[row][col]) is not None])

    def value_at(row: int, col: int) -> str:
        if (value := values[row][col]) is not None:
            return format(value, style)
        return WALL if policy and policy[row][col] is None else NOTHING

    def print_grid(title: str, text_at: Callable[[int, int], str]) -> None:
        print_table(title, list(map(str, cols)), {str(row): [text_at(row, col) for col in cols] for row in rows})

    if (len(rows), len(cols)) != (len(values), len(values[0])):
        print(f"Showing a sample of the {len(values)} × {len(values[0])} cells; --json prints them all.\n")
    print_grid(title, value_at)
    if policy:
        print_grid("Best actions", lambda row, col: _arrows(policy[row][col]))


def print_table(title: str, headings: list[str], rows: dict[str, list[str]]) -> None:
    """Print labelled rows. Columns that the terminal has no room for continue below, since wrapping would mix them."""
    lines = [("", headings), *rows.items()]
    label_width = max(len(label) for label, _ in lines)
    width = max(len(text) for _, texts in lines for text in texts)
    fitting = max(1, (shutil.get_terminal_size((120, 24)).columns - label_width) // (width + len(GAP)))
    print(title)
    for first in range(0, len(headings), fitting):
        for label, texts in lines:
            print(label.ljust(label_width), *(text.rjust(width) for text in texts[first : first + fitting]), sep=GAP)
        print()


def _sample(count: int) -> list[int]:
    if count <= LONGEST_SIDE_IN_FULL:
        return list(range(count))
    return [round(index * (count - 1) / (SAMPLES_A_SIDE - 1)) for index in range(SAMPLES_A_SIDE)]


def _number_style(values: list[float]) -> str:
    """One style for a whole grid, so that the decimal points line up."""
    largest = max(map(abs, values), default=0)
    if largest >= 1e6 or 0 < largest < 0.01:
        return "z.2e"
    if all(value == round(value) for value in values):
        return "z.0f"
    return "z.3f" if largest < 10 else "z.2f"


def _arrows(actions: list[str] | None) -> str:
    if actions is None:
        return WALL
    return "".join(ARROWS[action] for action in actions) or NOTHING
