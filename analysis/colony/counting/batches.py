"""Positions from any source, as stretches of plain arrays."""

import math
import zlib
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from analysis.colony.counting import values
from analysis.colony.counting.columns import used
from analysis.colony.counting.files import BATCH_ROWS, Table, naming
from analysis.colony.counting.settings import FILE_NAME, Columns
from analysis.colony.counting.spans import Spans
from analysis.colony.counting.units import Factors
from analysis.colony.counts import FORAGING, NEST
from analysis.errors import AntwalkError
from analysis.side_by_side import ahead
from analysis.trajectory import Floats

UNNAMED = "colony"
AREAS = (NEST, FORAGING)
AREA_CODES = {"": -1, "na": -1, NEST: 0, "nest area": 0, FORAGING: 1, "foraging area": 1, "forage": 1}
Codes = NDArray[np.int32]


class Batch(NamedTuple):
    """Row i is of ant `ants[who[i]]`, in area `areas[where[i]]`. An area of -1 is not known."""

    who: Codes
    ants: Codes
    where: Codes
    areas: Codes
    t: Floats
    offset: Floats
    x: Floats
    y: Floats

    @classmethod
    def of(cls, *arrays: NDArray[Any]) -> Batch:
        """With arrays of one kind, whatever their source, so that the loops are compiled once."""
        views = [np.ascontiguousarray(a, np.int32 if i < 4 else float).view() for i, a in enumerate(arrays)]
        for view in views:
            view.flags.writeable = False
        return cls(*views)


Batches = Generator[tuple[Batch, float]]
"""Each with the share of the input that has been read."""


class Roll:
    """Numbers the ants as they turn up."""

    def __init__(self, unread: str) -> None:
        self.names: list[tuple[str, str]] = []
        """Colony and ant. Either is empty where a row leaves it out."""
        self.dated: set[bool] = set()
        self._numbers: dict[tuple[str, str], int] = {}
        self._unread = unread

    def number(self, colony: str, ant: str) -> int:
        if (colony, ant) not in self._numbers:
            self._numbers[colony, ant] = len(self.names)
            self.names.append((colony, ant))
        return self._numbers[colony, ant]

    def is_unread(self, number: int) -> bool:
        return bool(self._unread) and self._unread in self.names[number][1]

    def is_counted(self, number: int) -> bool:
        return all(self.names[number]) and not self.is_unread(number)

    def seed(self, number: int) -> int:
        """A number that depends on the ant's name alone."""
        return zlib.crc32(self.names[number][1].encode(errors="replace"))


def read_ahead(batches: Batches) -> Batches:
    with closing(batches), closing(ahead(repeat(lambda: next(batches, None)), threads=1)) as coming:
        while batch := next(coming):
            yield batch


def file_batches(
    tables: Sequence[tuple[Table, Columns]], factors: Factors, spans: Spans, roll: Roll
) -> Batches:
    sizes = [table.path.stat().st_size for table, _ in tables]
    done, total = 0, sum(sizes)
    for (table, columns), size in zip(tables, sizes, strict=True):
        for batch, share in _read(table, columns, roll, spans, BATCH_ROWS):
            if (factor := factors.get(table.path, (1, 1))) != (1, 1):
                x, y = np.round(batch.x * factor[0], 9), np.round(batch.y * factor[1], 9)
                batch = Batch.of(*batch._replace(x=x, y=y))
            yield batch, (done + share * size) / total
        done += size
    spans.settle()


def first_time(table: Table, columns: Columns) -> float:
    """Files are read in this order, so that a file for each day needs no sorting."""
    for batch, _ in _read(table, columns, Roll(""), Spans(), 100):
        return float(np.fmin.reduce(batch.t, initial=math.inf))
    return math.inf


def _read(
    table: Table, columns: Columns, roll: Roll, spans: Spans, rows: int
) -> Iterator[tuple[Batch, float]]:
    labels = [name for name in (*(columns.colony or ()), columns.ant, columns.area) if name in table.names]
    with naming(table.path):
        for cells, share in table.read(used(columns), list(filter(None, labels)), rows):
            if cells.num_rows:
                yield _batch(cells, table.path.stem, columns, roll, spans), share


def _batch(cells: pa.RecordBatch, file: str, columns: Columns, roll: Roll, spans: Spans) -> Batch:
    same = np.zeros(cells.num_rows, np.int32)

    def column(name: str | None) -> pa.Array | None:
        if name == FILE_NAME:
            return pa.DictionaryArray.from_arrays(same, [file])
        return cells[name] if name else None

    names, who = _combined([values.labels(column(name)) for name in (*(columns.colony or ()), columns.ant)])
    ants = [
        roll.number((" ".join(colony) or UNNAMED) if all(colony) else "", "" if ant == "NA" else ant)
        for *colony, ant in names
    ]
    areas, where = values.labels(column(columns.area)) if columns.area else ([NEST], same)
    for area in areas:
        if area.lower() not in AREA_CODES:
            raise AntwalkError(f"{columns.area} {area[:40]!r} is neither {NEST} nor {FORAGING}")
    t, offset, dated = values.times(column(columns.time)) if columns.time else values.NO_TIMES
    if columns.day and not dated:
        days, day, dated = values.midnights(column(columns.day))
        if columns.time:
            pairs, pair = _combined([(list(map(roll.names.__getitem__, ants)), who), (days.tolist(), day)])
            t = spans.since_midnight(pairs, pair, t)
        t, offset = days[day] + t, values.NO_OFFSET
    if np.isfinite(t[0]):
        roll.dated.add(dated)
    if len(roll.dated) > 1:
        raise AntwalkError(values.PARTLY_DATED)
    measures = [column(columns.x), column(columns.y)]
    values.require_one_decimal_mark(measures + ([column(columns.time)] if columns.time and not dated else []))
    x, y = map(values.numbers, measures, "xy", strict=True)
    codes = np.array([AREA_CODES[area.lower()] for area in areas])
    return Batch.of(who, np.array(ants), where, codes, t, offset, x, y)


def _combined(columns: list[tuple[list[Any], Codes]]) -> tuple[list[tuple[Any, ...]], Codes]:
    """The combinations of labels that occur, and each row's place among them."""
    names: list[tuple[Any, ...]] = [(name,) for name in columns[0][0]]
    codes = columns[0][1]
    for more, more_codes in columns[1:]:
        if len(names) == 1 or len(more) == 1:
            codes = more_codes if len(names) == 1 else codes
            names = [(*name, other) for name in names for other in more]
        else:
            pairs = pa.array(codes * np.int64(len(more)) + more_codes).dictionary_encode()
            codes = pairs.indices.to_numpy()
            names = [
                (*names[pair // len(more)], more[pair % len(more)]) for pair in pairs.dictionary.to_pylist()
            ]
    return names, codes
