"""One line of a log, cut into the fields of each transition on it."""

import re
from collections.abc import Sequence

Fields = Sequence[str]

_DELIMITERS = "\t;|,"
_SPECIAL = _DELIMITERS + " ()[]<>⟨⟩\"'"
# Inside a name, these stand in for the signs that would otherwise cut it. Unicode sets them aside for such use.
_STAND_INS = "".join(chr(0xFDD0 + index) for index in range(len(_SPECIAL)))
_HIDE, _SHOW = str.maketrans(_SPECIAL, _STAND_INS), str.maketrans(_STAND_INS, _SPECIAL)

_NEEDS_CARE = re.compile(r"""["'“‘(\[<⟨]""")
_QUOTED = re.compile(
    r"""(?<![^\s,;|(\[])(?:"((?:[^"]|"")*+)"|'([^']*+)'|“([^“”]*+)”|‘([^‘’]*+)’)(?=\s*+(?:[,;|)\]]|$)|\s)"""
)
# Up to three words in brackets, as in (2, 0) or s[3], belong to a name. Four or more are a transition.
_IN_NAME = re.compile(r"[(\[] *+(?:[^\s,;()\[\]]++(?:[ ,;]++|(?=[)\]]))){1,3}(?<![,;])[)\]]")
_TUPLE = re.compile(r"[(\[<⟨]([^()\[\]<>⟨⟩]*+)[)\]>⟩]")
_BETWEEN_TUPLES = re.compile(r"(?:[\s,;|.()\[\]→]|->)*+")
_AFTER_REWARD = re.compile(r"(?<=\d)(?:\s*+;\s*+|\s++)(?=[^\s,])|(?<=[^\s,])(?:\s*+;\s*+|\s{2,}+|\t)(?=[^\s,])")
_NUMBER = re.compile(r"([-+]?) ?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?(?: ?/ ?([1-9]\d*))?", re.ASCII)
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_DASHES = str.maketrans("−–—‐‑﹣－＋", "-------+")


def is_delimited(line: str) -> bool:
    """Whether something other than spaces parts its fields."""
    return _delimiter(_IN_NAME.sub("", line)) is not None


def transitions_on(line: str, by_spaces: bool) -> list[Fields]:
    """Usually one list of fields; several where tuples or a slide's columns stand side by side."""
    if not _NEEDS_CARE.search(line):
        return _cut(line, by_spaces)
    line = _QUOTED.sub(lambda match: match[match.lastindex or 0].replace('""', '"').translate(_HIDE), line)
    line = _IN_NAME.sub(lambda match: match[0].translate(_HIDE), line)
    tuples = _TUPLE.findall(line)
    if tuples and _BETWEEN_TUPLES.fullmatch(_TUPLE.sub("", line)):
        found = [fields for inner in tuples for fields in _cut(inner, by_spaces=True)]
    else:
        found = _cut(line, by_spaces)
    return [[field.translate(_SHOW).strip() for field in fields] for fields in found]


def shortcut(example: str, width: int) -> re.Pattern[str] | None:
    """Matches a plain line that is laid out like the example, several times as fast as `transitions_on` cuts it.

    Every second group is a field.
    """
    delimiter = _delimiter(_IN_NAME.sub("", example))
    if delimiter == "|":
        return None
    word = r"""[^\s,;|#"'“‘()\[\]<>⟨⟩]++"""
    name = rf"{word}(?: {word})*+|" if delimiter else f"{word}|"
    name += r"\(\d++, ?\d++\)|\[\d++, ?\d++\]" + "|" * bool(delimiter)
    between = f" *+{re.escape(delimiter)} *+" if delimiter else " ++"
    fields = between.join(rf"""(["']?)({name})\{2 * place + 1}""" for place in range(width))
    return re.compile(rf" *+\({fields}\),? *+" if _is_tuple(example) else rf" *+{fields} *+")


def _is_tuple(line: str) -> bool:
    return _IN_NAME.sub("", line).lstrip().startswith("(")


def unpacked(fields: Fields) -> list[Fields]:
    """The transitions in a row that holds a whole one in each cell, or a trajectory s, a, r, s′, a′, r′, s″…"""
    filled = [field for field in fields if field]
    if filled and all(field.count(",") >= 3 for field in filled):
        return [inner for field in filled for inner in transitions_on(field, by_spaces=False)]
    moves = zip(filled[1::3], filled[2::3], strict=False)
    if len(filled) > 4 and len(filled) % 3 == 1 and all(number(a) is None and number(r) is not None for a, r in moves):
        return [filled[start : start + 4] for start in range(0, len(filled) - 1, 3)]
    return [fields]


def number(field: str) -> float | None:
    """A number as people write it: +10, −2, 0,5 or 1/2. None for anything else, 1,000 included, which is ambiguous."""
    if _PLAIN_NUMBER.fullmatch(field):
        return float(field)
    text = field.translate(_DASHES).lower()
    match = len(text) < 50 and not _THOUSANDS.fullmatch(text) and _NUMBER.fullmatch(text.replace(",", "."))
    if not match:
        return None
    sign, digits, power, divisor = match.groups("")
    return float(sign + digits + power) / int(divisor or 1)


def _delimiter(line: str) -> str | None:
    for sign in _DELIMITERS:
        if sign in line and line.count(sign) >= 2:
            return sign
    return None


def _cut(line: str, by_spaces: bool) -> list[Fields]:
    delimiter = _delimiter(line)
    if delimiter is None:
        return [line.split() if by_spaces else [line.strip()]]
    if delimiter != ",":
        fields = (line.strip().strip("|") if delimiter == "|" else line).split(delimiter)
        return [[field.strip().rstrip(",") for field in fields]]
    if line.count(",") >= 6:
        columns = _AFTER_REWARD.split(line.strip())
        if all(column.count(",") == 3 for column in columns):
            return [[field.strip() for field in column.split(",")] for column in columns]
    return [[field.strip() for field in line.rstrip().removesuffix(";").split(",")]]
