"""Finding a table's header among its first rows, and what each heading says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, zip_longest

from analysis.tables.foreign.formats import ANY_TABLE, Format, by_file_name, recognise
from analysis.tables.metadata import NUMBER
from analysis.tables.text_table import Row

_UNITS = {
    "px": "px|pix|pixels?",
    "um": "[uµμ]m|microns?",
    "mm": "mm|millimet(er|re)s?",
    "cm": "cm|centimet(er|re)s?",
    "m": "m|met(er|re)s?",
    "in": "in|inch(es)?",
    "s": "s|secs?|seconds?",
    "ms": "ms|msec|millis|milliseconds?",
    "us": "[uµμ]s|usec|microseconds?",
    "min": "mins?|minutes?",
    "h": "h|hrs?|hours?",
    "days": "days?",
    "frames": "frames?",
}
_BRACKETS = re.compile(r"[(\[](.*?)[)\]]")
_GLUED = "pos|position|coord|coordinate|centroid|center|centre|scaled|head|tail|body|nose|mm|cm|px"
_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)|(?<=\b[XY])(?=[A-Z][a-z])")
_GLUED_AXIS = re.compile(rf"\b(?:([xy])({_GLUED})|({_GLUED})([xy]))\b")
_TIME_OF_DAY = re.compile(r"\d:\d\d")
_HEADING_LENGTH = 200
_DEEPLABCUT_LEVELS = ("individuals", "bodyparts")


@dataclass(frozen=True)
class Heading:
    text: str
    """As written, after whatever stands above it."""
    words: str = ""
    unit: str | None = None
    """A key of `_UNITS`, or whatever else stands in brackets."""
    above: tuple[str, ...] = ()
    """The cells over it in a header of several rows, from the top."""

    @property
    def axis(self) -> tuple[str, str]:
        """x or y, and the other words."""
        parts = self.words.split()
        places = [i for i, part in enumerate(parts) if part in ("x", "y")]
        if not places:
            return "", self.words
        return parts.pop(places[-1]), " ".join(parts)


@dataclass(frozen=True)
class Header:
    format: Format
    headings: tuple[Heading, ...]
    rows: Sequence[Row]
    """The first rows of data."""
    named: bool

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] if column < len(row.cells) else "" for row in self.rows]


def words(text: str) -> str:
    """`Pos. X`, `posX` and `POS_X` are all `pos x`."""
    spaced = re.sub(r"[\W_]+", " ", _BREAKS.sub(" ", text)).lower().strip()
    return _GLUED_AXIS.sub(lambda match: " ".join(filter(None, match.groups())), spaced)


def unit_called(text: str) -> str | None:
    bare = text.strip("()[] ").lower()
    return next((unit for unit, pattern in _UNITS.items() if re.fullmatch(pattern, bare)), None)


@lru_cache(maxsize=4096)
def heading(text: str) -> Heading:
    short = text[:_HEADING_LENGTH]
    bracket = _BRACKETS.search(short)
    said = words(_BRACKETS.sub(" ", short))
    if bracket:
        return Heading(text, said, unit_called(bracket[1]) or bracket[1])
    rest, _, last = said.rpartition(" ")
    if rest and (unit := unit_called(last)):
        return Heading(text, rest.removesuffix(" in"), unit)
    return Heading(text, said)


def find_header(head: Sequence[Row], stem: str) -> Header | None:
    """None if there are no rows of numbers."""
    worded = (i for i, row in enumerate(head) if not any(map(NUMBER.fullmatch, row.cells)))
    candidates = [i for i in worded if not _values(head[i]) and _names_x_and_y(head[i])]
    if not candidates:
        return _without_x_and_y(head, stem)
    at = candidates[0]
    start = next((i for i in range(at + 1, len(head)) if _values(head[i])), len(head))
    # A title may name x and y too, but is narrower than the header.
    at = max((i for i in candidates if i < start), key=lambda i: len(head[i].cells))
    headings = _with_units([heading(cell) for cell in _names(head[at].cells)], head[at + 1 : start])
    starts = [words(row.cells[0][:_HEADING_LENGTH]) for row in head[max(at - 3, 0) : at]]
    known = recognise([each.words for each in headings] + [s for s in starts if s == "bodyparts"])
    if "bodyparts" in starts:
        levels = [
            r for r, s in zip(head[at - len(starts) : at], starts, strict=True) if s in _DEEPLABCUT_LEVELS
        ]
        headings = _stacked(headings, [["", *row.cells[1:]] for row in levels])
    elif at and sum(each.words == "x" for each in headings) > 1 and len(head[at - 1].cells) > 1:
        headings = _stacked(headings, [head[at - 1].cells])
    return Header(known, tuple(headings), head[start:], named=True)


def _values(row: Row) -> int:
    """How many cells are numbers or times."""
    return sum(bool(NUMBER.fullmatch(c) or (c[:1].isdigit() and _TIME_OF_DAY.search(c))) for c in row.cells)


def _names_x_and_y(row: Row) -> bool:
    axes = {heading(cell).axis for cell in row.cells}
    return any(axis == "x" and ("y", rest) in axes for axis, rest in axes)


def _names(cells: Sequence[str]) -> list[str]:
    """Where spaces separate columns, a comment sign and a unit in brackets come as cells of their own."""
    names: list[str] = []
    for cell in cells[1:] if cells[0] == "#" and len(cells) <= 4 else cells:
        if names and _BRACKETS.fullmatch(cell):
            names[-1] += f" {cell}"
        else:
            names.append(cell)
    return names


def _with_units(headings: list[Heading], below: Sequence[Row]) -> list[Heading]:
    for row in below:
        for column, (each, cell) in enumerate(zip(headings, row.cells, strict=False)):
            if unit := unit_called(cell):
                headings[column] = replace(each, text=f"{each.text} ({unit})", unit=unit)
    return headings


def _stacked(headings: Sequence[Heading], levels: Sequence[Sequence[str]]) -> list[Heading]:
    """A cell of an upper row also stands over the empty ones after it, as merged cells do."""
    padded = ([*level, *[""] * len(headings)][: len(headings)] for level in levels)
    filled = [list(accumulate(level, _carried)) for level in padded]
    return [
        replace(each, text=" ".join([*filter(None, above), each.text]), above=tuple(above))
        if each.text
        else heading(above[-1])
        for each, *above in zip(headings, *filled, strict=True)
    ]


def _carried(left: str, cell: str) -> str:
    return cell or left


def _without_x_and_y(head: Sequence[Row], stem: str) -> Header | None:
    counts = [_values(row) for row in head]
    if max(counts, default=0) < 2:
        return None
    start = next(i for i, count in enumerate(counts) if count >= max(2, max(counts) // 2))
    rows = head[start:]
    width = max(len(row.cells) for row in rows)
    if known := by_file_name(stem, width):
        return Header(known, tuple(map(heading, known.header)), rows, named=True)
    over = _names(head[start - 1].cells) if start and not counts[start - 1] else []
    named = len(over) >= width
    cells = zip_longest(range(width), over if named else [], fillvalue="")
    return Header(ANY_TABLE, tuple(heading(str(text)) for _, text in cells), rows, named)
