"""The one reader of delimited text. A format looks at the first rows, then asks for typed columns.

The sniffers and Arrow are imported on first use, so that writing a table does not wait for them.
"""

import copy
import csv
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.errors import AntwalkError
from analysis.tables.metadata import to_float
from analysis.trajectory import Floats

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the first that fits is taken
SEPARATORS = ["\t", ";", ",", "|", " "]
NO_NUMBER = {"", "NA", "N/A", "#N/A", "NaN", "nan", "NAN", "na", "n/a", "null", "NULL", "-"}
HEAD_ROWS = 80
SNIFFED_LINES = 8
BLOCK_ROWS = 20_000
LINE_LENGTH = 100_000  # of the first rows, as far as they are looked at
SNIFFED_LENGTH = 1000
_DIGITS = re.compile(r"(?<![\w:])-?\d+(e[-+]\d+)?(?![\w:]|[-/]\d)")
_PADDING = re.compile(rb"(?m)^ +| +(?= |$)")
_ROW_NAME = re.compile(r'"\d+"')
_TOTAL = re.compile(
    rb'\n[\t,; ]*"?(grand )?(totals?|sum|mean|average|avg|median|sd|stdev|std|sem?|count|'
    rb'min(imum)?|max(imum)?):?"?[\t,; ]',
    re.IGNORECASE,
)


class Row(NamedTuple):
    line: int
    """From 1."""
    cells: list[str]
    """Stripped, without the empty ones at the end."""


class Labels(NamedTuple):
    """A column of text: row i holds `values[codes[i]]`."""

    values: list[str]
    codes: NDArray[np.intp]

    @classmethod
    def of(cls, cells: Sequence[str]) -> Labels:
        if len(cells) and cells.count(cells[0]) == len(cells):
            return cls([cells[0].strip()], np.zeros(len(cells), np.intp))
        code = {cell: i for i, cell in enumerate(dict.fromkeys(cells))}
        return cls([cell.strip() for cell in code], np.fromiter(map(code.__getitem__, cells), np.intp))

    def filled_down(self) -> Labels | None:
        """For a column in which each block of rows is named in its first row alone. None for any other."""
        if "" not in self.values:
            return None
        named = np.flatnonzero(np.array(list(map(bool, self.values)))[self.codes])
        sizes = np.diff(named, append=len(self.codes))
        if not len(named) or named[0] or sizes.min() < 2 or sizes.mean() < 10:
            return None
        return Labels(self.values, np.repeat(self.codes[named], sizes))


@dataclass(frozen=True)
class Columns:
    """The rows of a table that are not empty. A number that is left out is NaN."""

    path: Path
    lines: NDArray[np.int64]
    numbers: dict[str, Floats]
    labels: dict[str, Labels]

    def require(self, sound: NDArray[np.bool_], otherwise: str) -> None:
        """Name the first row that is not sound."""
        if not sound.all():
            raise AntwalkError(f"{self.path}: line {self.lines[sound.argmin()]}: {otherwise}")

    def coded(self, name: str, meanings: Mapping[str, int]) -> NDArray[np.uint8]:
        """A column of keywords, in any letter case, as their numbers."""
        values, codes = self.labels[name]
        coded = np.array([meanings.get(value.lower(), -1) for value in values], int)[codes]
        self.require(coded >= 0, f"{name} must be one of {', '.join(filter(None, meanings))}")
        return coded.astype(np.uint8)

    def rows(self, which: NDArray[np.intp]) -> Columns:
        numbers = {name: column[which] for name, column in self.numbers.items()}
        labels = {name: Labels(values, codes[which]) for name, (values, codes) in self.labels.items()}
        return Columns(self.path, self.lines[which], numbers, labels)


class TextTable:
    """Text in any usual encoding, with any usual separator and line ending."""

    def __init__(self, path: Path, data: bytes, separator: str | None = None) -> None:
        self.path = path
        data = _as_utf8(data)
        self._has_zero_bytes = b"\0" in data
        self._data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
        lines = (line[:LINE_LENGTH].decode(errors="ignore") for line in io.BytesIO(self._data))
        numbered = enumerate((line.replace("\0", "") for line in islice(lines, 5 * HEAD_ROWS)), 1)
        start = list(islice((pair for pair in numbered if pair[1].strip(' \t\n,;"')), HEAD_ROWS))
        self._separator = separator or separator_of([line for _, line in start])
        self._start = start
        self._head_text = "".join(line for _, line in start).replace('"', "").lower()

    @cached_property
    def head(self) -> list[Row]:
        """The first rows that are not empty, titles and header included."""
        return list(self._first_rows())

    def _first_rows(self) -> Iterator[Row]:
        rows = (Row(number, _trimmed(self._cells(line))) for number, line in self._start)
        top = list(islice(rows, 2))
        if len(top) == 2 and top[0].cells and self._has_row_names(top[0], top[1], self._start[1][1]):
            top[0].cells.insert(0, "")
        return (row for row in chain(top, rows) if row.cells)

    @staticmethod
    def _has_row_names(header: Row, first: Row, line: str) -> bool:
        """R's `write.table` starts each row with its number in quotes, and gives that column no heading."""
        unheaded = len(first.cells) == len(header.cells) + 1
        return unheaded and bool(_ROW_NAME.match(line)) and line.count('"') < 2 * len(first.cells)

    def without_totals(self, first: int) -> tuple[TextTable, list[int]]:
        """Without last rows such as Total or Mean, and their lines. An ant called Max has several rows."""
        data, starts = self._data, []
        end = len(data)
        while (start := data.rfind(b"\n", 0, end)) >= 0:
            if data[start:end].strip(b' \t\n,;"'):
                if not (label := _TOTAL.match(data, start, end)) or data.count(label[0]) > 1:
                    break
                starts.append(start)
            end = start
        lines = [data.count(b"\n", 0, start) + 2 for start in reversed(starts)]
        return (self._with(data[: starts[-1] + 1]), lines) if lines and lines[0] > first else (self, [])

    def with_one_header(self, first: int) -> TextTable:
        """Files that were joined end to end repeat the lines above `first`. The copies become empty."""
        data = self._data
        above = list(islice(io.BytesIO(data), first - 1))
        start = sum(map(len, above))
        for line in filter(bytes.strip, above):
            if data.find(b"\n" + line, start) >= 0:
                data = data[:start] + data[start:].replace(b"\n" + line, b"\n\n")
        return self if data is self._data else self._with(data)

    def _with(self, data: bytes) -> TextTable:
        table = copy.copy(self)
        table._data = data
        vars(table).pop("_lines", None)
        return table

    def header(self, names: Collection[str]) -> Row | None:
        """The first row that has all these lower-case names, in lower case."""
        if not all(name.replace('"', "") in self._head_text for name in names):
            return None
        rows = (Row(line, [cell.lower() for cell in cells]) for line, cells in self._first_rows())
        return next((row for row in rows if set(names) <= set(row.cells)), None)

    def columns(
        self,
        line: int,
        names: Sequence[str],
        numbers: Collection[str],
        labels: Collection[str],
        finite: bool = True,
    ) -> Columns:
        """Read from `line` on, with the columns called `names`. Those not asked for are dropped."""
        if self._has_zero_bytes:
            raise AntwalkError(f"{self.path}: the file is damaged: it holds zero bytes")
        for name in (*numbers, *labels):
            if names.count(name) > 1:
                raise AntwalkError(f"{self.path}: two columns are called {name}")
        numbers, labels = [n for n in names if n in numbers], [n for n in names if n in labels]
        columns = self._read_plain(line, names, numbers, labels) or self._read_any(
            line, names, numbers, labels
        )
        for name, column in columns.numbers.items() if finite else ():
            columns.require(~np.isinf(column), f"{name} is infinite")
        return columns

    def _read_plain(
        self, line: int, names: Sequence[str], numbers: list[str], labels: list[str]
    ) -> Columns | None:
        """The quick way, for full rows with one decimal mark. None for any other table."""
        from analysis.tables.quick_text import read_regular

        data = _PADDING.sub(b"", self._data) if self._separator == " " else self._data
        start, end = sum(map(len, islice(io.BytesIO(data), line - 1))), len(data)
        while data.endswith(b"\n", start, end):
            end -= 1
        kinds = [float if name in numbers else str if name in labels else None for name in names]
        if start >= end or not any(kinds):
            return None
        if not (read := read_regular(memoryview(data)[start:end], self._separator, kinds, NO_NUMBER)):
            return None
        found = dict(zip((name for name, kind in zip(names, kinds, strict=True) if kind), read, strict=True))
        values = {name: column for name, column in found.items() if not isinstance(column, tuple)}
        texts = {name: Labels(*column) for name, column in found.items() if isinstance(column, tuple)}
        empty = np.ones(len(read[0][1] if isinstance(read[0], tuple) else read[0]), bool)
        for column in values.values():
            empty &= np.isnan(column)
        for cells, codes in texts.values() if empty.any() else ():
            empty &= np.array([not cell for cell in cells])[codes]
        quoted = data.find(b'"', start) >= 0 and (
            len(empty) != data.count(b"\n", start, end) + 1
            or data.count(b'"', start) % 2
            or any('"' in cell for text in texts.values() for cell in text.values)
        )
        if quoted or empty.any():
            return None
        return Columns(self.path, np.arange(line, line + len(empty)), values, texts)

    @cached_property
    def _lines(self) -> list[str]:
        return io.StringIO(self._data.decode()).readlines()

    def _read_any(self, line: int, names: Sequence[str], numbers: list[str], labels: list[str]) -> Columns:
        lines: list[int] = []
        values = {name: [np.empty(0)] for name in numbers}
        texts: dict[str, list[str]] = {name: [] for name in labels}
        marks: dict[str, str] = {}
        rows = self._rows(line, len(names))
        while block := list(islice(rows, BLOCK_ROWS)):
            at, cells = zip(*block, strict=True)
            lines += at
            for name, column in zip(names, zip(*cells, strict=True), strict=True):
                if name in values:
                    values[name].append(self._numbers(name, column, at, marks))
                elif name in texts:
                    texts[name] += column
        if len(marks) > 1:
            raise AntwalkError(
                f"{self.path}: {marks[',']} and {marks['.']} leave the decimal mark ambiguous: "
                "use one mark, and no thousands separator"
            )
        joined = {name: np.concatenate(blocks) for name, blocks in values.items()}
        return Columns(
            self.path, np.array(lines, np.int64), joined, {n: Labels.of(c) for n, c in texts.items()}
        )

    def _rows(self, first: int, width: int) -> Iterator[tuple[int, list[str]]]:
        """Line numbers and cells of the rows that are not empty, each made as wide as the table."""
        reader = csv.reader(
            self._lines[first - 1 :], delimiter=self._separator, skipinitialspace=True, strict=True
        )
        line = first
        try:
            for cells in reader:
                if len(cells) != width:
                    if len(_trimmed(cells)) > width:
                        raise AntwalkError(
                            f"{self.path}: line {line}: more fields than the table has columns; "
                            "a heading may be missing"
                        )
                    if 0 < len(_trimmed(cells)) <= len(cells) < width and self._lines[line - 1][-1] != "\n":
                        raise AntwalkError(f"{self.path}: line {line}: the file ends in the middle of a row")
                    cells = (cells + [""] * width)[:width]
                if any(map(str.strip, cells)):
                    yield line, cells
                line = first + reader.line_num
        except csv.Error as error:
            raise AntwalkError(
                f"{self.path}: line {line}: a quotation mark is out of place, or never closed"
            ) from error

    def _numbers(
        self, name: str, cells: Sequence[str], lines: Sequence[int], marks: dict[str, str]
    ) -> Floats:
        """Convert cells, or name one that is no number. `marks` gathers an example of each decimal mark."""
        joined = "".join(cells)
        for mark in ",.":
            if mark in joined and mark not in marks:
                marks[mark] = next(
                    f"{c} (line {at})" for c, at in zip(cells, lines, strict=True) if mark in c
                )
        numbers = []
        for line, cell in zip(lines, map(str.strip, cells), strict=True):
            try:
                numbers.append(np.nan if cell in NO_NUMBER else to_float(cell))
            except ValueError:
                raise AntwalkError(
                    f"{self.path}: line {line}: {name} {cell[:40]!r} is not a number"
                ) from None
        return np.array(numbers)

    def _cells(self, line: str) -> list[str]:
        if '"' not in line and self._separator != " ":
            return line.split(self._separator)
        return next(csv.reader([line], delimiter=self._separator, skipinitialspace=True))


def _as_utf8(data: bytes) -> bytes:
    if data.isascii() and b"\0" not in data:  # spares two copies of a large table
        return data
    return decoded(data)[0].encode()


def decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding. Both are empty if no usual encoding fits."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False)
    reading = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    return ("", "") if reading is None else (str(reading), reading.encoding)


def separator_of(lines: Sequence[str]) -> str:
    """Without their digits, the files of one data set look alike and are sniffed once."""
    sample = (_DIGITS.sub("1", line.rstrip("\n"))[:SNIFFED_LENGTH] for line in lines[-SNIFFED_LINES:])
    return _sniff("\n".join(sample))


@lru_cache(maxsize=64)
def _sniff(sample: str) -> str:
    from clevercsv import Detector

    dialect = Detector().detect(sample + "\n", delimiters=SEPARATORS) if sample else None
    return (dialect.delimiter if dialect else "") or ","


def _trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
