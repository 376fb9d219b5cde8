"""A log's text as rows of fields, with its titles, comments, header and episode headings set apart."""

import re
from dataclasses import dataclass, field
from itertools import islice

from gridsight.errors import InputError, quoted
from gridsight.worksheet.columns import Columns, heading, repeated
from gridsight.worksheet.faults import MAX_BYTES, MAX_LINES, MAX_TRANSITIONS, TOO_LARGE, LineError, some
from gridsight.worksheet.fields import Fields, is_delimited, number, shortcut, transitions_on, unpacked

CUT_SHORT = "(cut short)"
"""A line that says that the episode above it stopped without ending."""

_EXAMPLE = "Write one a line, such as: B, east, C, -1"
_LABEL = r"\b(?:episode|trial|trajectory|ep\.?) *+#? *+\d++"
_LABELS = re.compile(_LABEL, re.IGNORECASE)
_HEADING = re.compile(rf"""[\s#*=",;-]*+(?:{_LABEL}(?:[\s,;|:.)*="]|-(?!\d))*+)++""", re.IGNORECASE)
_BLANK = re.compile(r"""[\s,;|:"=*_()\[\]-]*+$""")
_COMMENT = re.compile(r"\s*+(?:#(?![^\s,;]++ *+[,;\t])|//|```)")  # A first field such as #1 or #N/A is none.
_MAY_BE_MARKED = re.compile(r"""(?![(\["']{0,2}+(?!ep|tr|cut )(?:[a-z]|\d++ ?[,;\t]))""", re.IGNORECASE)
"""Fails at once for most lines that are just transitions."""
_MOST_KNOWN = 20_000
_REMARK = re.compile(r"(?<=[^\s,;|]) ++# ")
_BULLET = re.compile(r" *+(?:[•▪◦*-]|\d++[.):]) ++(?=[^\s,;|])")
_NOT_TEXT = re.compile("[\x00\ufffd]")
_INVISIBLE = re.compile("[\ufeff\u200b]")


@dataclass
class Layout:
    rows: list[Fields] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    """The line that each row is on."""
    header: Columns | None = None
    header_line: str = ""
    headings: dict[int, int] = field(default_factory=dict)
    """For each row that follows a heading, how many episodes the heading names."""
    gaps: set[int] = field(default_factory=set)
    """The rows that follow an empty line."""
    cuts: set[int] = field(default_factory=set)
    """The rows that CUT_SHORT follows."""
    warnings: list[str] = field(default_factory=list)


def lay_out(text: str) -> Layout:
    lines, layout = _lines_of(text), Layout()
    sample = list(islice(filter(str.strip, lines), 200))
    by_spaces = sum(map(is_delimited, sample)) <= len(sample) // 10
    start = _find_start(lines, by_spaces, layout)
    rows, usual = layout.rows, None
    # A header may come again above each episode.
    known: dict[str, list[Fields]] = {layout.header_line: []} if layout.header else {}
    for at, line in enumerate(lines[start:], start + 1):
        found = known.get(line)
        if found is None:
            if _MAY_BE_MARKED.match(line) and not (line := _past_marks(line, by_spaces, layout)):
                continue
            if usual and (match := usual.fullmatch(line)):
                found = [match.groups()[1::2]]
            else:
                found = _rows_on(line, by_spaces, layout.header)
                if not rows and len(found) == 1 and 3 <= len(found[0]) <= (30 if layout.header else 6):
                    usual = shortcut(line, len(found[0]))
            if len(known) < _MOST_KNOWN:
                known[line] = found
        rows += found
        layout.lines += [at] * len(found)
        if len(rows) > MAX_TRANSITIONS:
            raise LineError(at, f"the log goes past the limit of {MAX_TRANSITIONS:,} transitions.")
    if not rows:
        raise InputError(f"There is no transition here. {_EXAMPLE}")
    return layout


def _lines_of(text: str) -> list[str]:
    if len(text) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    text = _INVISIBLE.sub("", text).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if stray := _NOT_TEXT.search(text):
        line = text.count("\n", 0, stray.start()) + 1
        raise LineError(line, "this is not UTF-8 text. Save the log as UTF-8 text or CSV, or paste it.")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"The log is longer than the limit of {MAX_LINES:,} lines.")
    return text.replace("\xa0", " ").split("\n")


def _find_start(lines: list[str], by_spaces: bool, layout: Layout) -> int:
    """The index of the first line past any titles. Notes the header, which may also follow an episode's heading."""
    titles: list[int] = []
    start = None
    for index, line in enumerate(lines[:50]):
        if _BLANK.match(line):
            continue
        fields = transitions_on(line.lstrip("#"), by_spaces)[0]
        if columns := heading(fields):
            if name := repeated(columns):
                raise LineError(index + 1, f"the header {quoted(line)} has two columns for the {name}.")
            layout.header, layout.header_line = columns, line
            return index + 1 if start is None else start
        if start is not None or _COMMENT.match(line):
            continue
        filled = [field for row in unpacked(fields) for field in row if field]
        has_number = any(number(field) is not None for field in filled[1:])
        if _HEADING.match(line) or (len(filled) >= 3 and (has_number or not by_spaces)):
            start = index
        else:
            titles.append(index + 1)
    if titles and start is None and all(map(_BLANK.match, lines[50:])):
        raise LineError(titles[0], f"there is no transition in {quoted(lines[titles[0] - 1])}. {_EXAMPLE}")
    if titles:
        layout.warnings.append(f"Skipped as a title: line {some([str(line) for line in titles])}.")
    return (titles or [0])[-1] if start is None else start


def _past_marks(line: str, by_spaces: bool, layout: Layout) -> str:
    """What is left of a line for transitions, once any mark on it is noted."""
    row = len(layout.rows)
    if _BLANK.match(line):
        layout.gaps.add(row)
        return ""
    if line.strip() == CUT_SHORT:
        layout.cuts.add(row - 1)
        return ""
    if labels := _HEADING.match(line):
        rest = line[labels.end() :]
        if layout.header and "episode" in layout.header and rest:
            return line
        layout.headings[row] = len(_LABELS.findall(labels[0]))
        return rest if is_delimited(rest) or (by_spaces and len(rest.split()) == 4) else ""
    if not layout.header and (bullet := _BULLET.match(line)):
        return line[bullet.end() :]
    return "" if _COMMENT.match(line) else line


def _rows_on(line: str, by_spaces: bool, header: Columns | None) -> list[Fields]:
    found = transitions_on(_REMARK.split(line)[0] if "#" in line else line, by_spaces)
    return found if header else [each for row in found for each in unpacked(row)]
