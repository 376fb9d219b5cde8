"""A log's text as rows of fields, with its titles, comments, header and episode headings set apart."""

import re
from dataclasses import dataclass, field
from itertools import islice

from gridsight.errors import InputError, quoted
from gridsight.worksheet.columns import Columns, heading, repeated
from gridsight.worksheet.faults import MAX_BYTES, MAX_LINES, MAX_TRANSITIONS, TOO_LARGE, LineError, some
from gridsight.worksheet.fields import Fields, is_delimited, number, transitions_on, unpacked

CUT_SHORT = "(cut short)"
"""A line that says that the episode above it stopped without ending."""

_LABEL = r"\b(?:episode|trial|trajectory|ep\.?) *+#? *+\d++"
_LABELS = re.compile(_LABEL, re.IGNORECASE)
_HEADING = re.compile(rf"""[\s#*=",;-]*+(?:{_LABEL}(?:[\s,;|:.)*="]|-(?!\d))*+)++""", re.IGNORECASE)
_BLANK = re.compile(r"""[\s,;|:"=*_()\[\]-]*+$""")
_COMMENT = re.compile(r"\s*+(?:#(?!\w++\s*+[,;\t])|//)")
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
    rows = layout.rows
    known: dict[str, list[Fields]] = {}
    for at, line in enumerate(lines[start:], start + 1):
        found = known.get(line)
        if found is None:
            if _BLANK.match(line):
                layout.gaps.add(len(rows))
                continue
            if labels := _HEADING.match(line):
                count, rest = len(_LABELS.findall(labels[0])), line[labels.end() :]
                if not (layout.header and "episode" in layout.header and rest):
                    layout.headings[len(rows)] = count
                    line = rest if is_delimited(rest) or (len(rest.split()) == 4 and by_spaces) else ""
            if line.strip() == CUT_SHORT:
                layout.cuts.add(len(rows) - 1)
                continue
            if not line or _COMMENT.match(line):
                continue
            found = _rows_on(line, by_spaces, layout.header)
            if not labels:
                known[line] = found
        rows += found
        layout.lines += [at] * len(found)
        if len(rows) > MAX_TRANSITIONS:
            raise LineError(at, f"the log goes past the limit of {MAX_TRANSITIONS:,} transitions.")
    if not rows:
        raise InputError("There is no transition here. Write one a line, such as: B, east, C, -1")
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
            layout.header = columns
            return index + 1 if start is None else start
        if start is not None or _COMMENT.match(line):
            continue
        filled = [field for row in unpacked(fields) for field in row if field]
        has_number = any(number(field) is not None for field in filled[1:])
        if _HEADING.match(line) or (len(filled) >= 3 and (has_number or not by_spaces)):
            start = index
        else:
            titles.append(index + 1)
    if titles:
        layout.warnings.append(f"Skipped as a title: line {some([str(line) for line in titles])}.")
    return (titles or [0])[-1] if start is None else start


def _rows_on(line: str, by_spaces: bool, header: Columns | None) -> list[Fields]:
    if not header and (bullet := _BULLET.match(line)):
        line = line[bullet.end() :]
    found = transitions_on(_REMARK.split(line)[0] if "#" in line else line, by_spaces)
    if header:
        # A header may come again above each episode.
        return [row for row in found if not (_may_be_header(row, header) and heading(row) == header)]
    return found if len(found[0]) == 4 and "," not in found[0][0] else [each for row in found for each in unpacked(row)]


def _may_be_header(row: Fields, header: Columns) -> bool:
    place = header.index("reward")
    return place < len(row) and row[place][:1] in ("r", "R")
