"""What no single row can tell: the order of day and month, and whether clock times run over several days."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from analysis.colony.counting import values
from analysis.colony.counting.files import BATCH_ROWS, Stretches, Table, naming
from analysis.colony.counting.settings import FILE_NAME, Columns
from analysis.errors import AntwalkError, Progress
from analysis.tables.dates import ORDERS, read_dates
from analysis.trajectory import Floats

Tables = list[tuple[Table, Columns]]
FIRST_ROWS = 100
LEAST_TURN_S = 600.0
MOST_TURNS = 0.35  # of the steps from one of an ant's rows to its next. Half of shuffled rows go back.
_DATE = r"^\s*(?P<date>\d{1,2}[-/.]\d{1,2}[-/.]\d\d(?:\d\d)?)(?P<rest>(?:\D.*)?)$"


def with_dates_settled(tables: Tables, progress: Progress) -> Tables:
    """Dates such as 10/06/2020 are read in the only order that fits the others, if there is one."""
    spelt, orders = list[tuple[Table, str]](), set(ORDERS)
    for table, columns in tables:
        for name in filter(table.names.__contains__, (columns.time or "", columns.day or "")):
            with naming(table.path):
                if dates := _dates(_start(table, name)):
                    spelt.append((table, name))
                    orders = _fitting(dates, orders)
    for table, name in spelt:
        with naming(table.path):
            for cells, _ in table.read([name]) if len(orders) > 1 else ():
                progress(0.0)
                if len(orders := _fitting(_dates(cells[name]), orders)) < 2:
                    break
    if len(orders) != 1:
        return tables
    return [
        (_YearFirst(table, [name for own, name in spelt if own is table], min(orders)), columns)
        for table, columns in tables
    ]


def require_one_day(tables: Tables, progress: Progress) -> None:
    """Refuse clock times without a day if an ant's clock, otherwise in order, starts again."""
    last: dict[tuple[str, str], float] = {}
    steps, turned = np.zeros(2, int), dict[int, Table]()
    for table, columns in tables:
        with naming(table.path):
            if columns.day or not columns.time or not values.is_clock(_start(table, columns.time)):
                continue
            for step in _steps(table, columns.time, columns, last):
                progress(0.0)
                for way, onward in enumerate((-step, step)):
                    steps[way] += np.count_nonzero(onward > 0)
                    if (onward > LEAST_TURN_S).any():
                        turned.setdefault(way, table)
    if (against := int(steps.argmin())) in turned and steps[against] <= MOST_TURNS * steps.sum():
        raise AntwalkError(
            f"{turned[against].path}: the times have no date, and an ant's clock starts again, as on a "
            "new day: choose or add a column that holds the day (--day-column)"
        )


@dataclass(frozen=True)
class _YearFirst:
    """A table whose dates are written year-month-day as they are read."""

    table: Table
    dated: list[str]
    order: str

    @property
    def path(self) -> Path:
        return self.table.path

    @property
    def names(self) -> list[str]:
        return self.table.names

    def read(self, names: list[str], labels: Sequence[str] = (), rows: int = BATCH_ROWS) -> Stretches:
        for cells, share in self.table.read(names, labels, rows):
            columns = [self._respelt(cells[name]) if name in self.dated else cells[name] for name in names]
            yield pa.record_batch(columns, names), share

    def _respelt(self, column: pa.Array) -> pa.Array:
        text = column.cast(pa.string())
        parts = pc.extract_regex(text, _DATE)
        written, codes = values.labels(pc.struct_field(parts, "date"))
        dates = read_dates(filter(None, written), self.order)
        for date in dates.values():
            if isinstance(date, AntwalkError):
                raise AntwalkError(f"{date}, which the other dates have")
        days = pa.array([str(dates.get(each, "")) for each in written], pa.string()).take(codes)
        return pc.coalesce(pc.binary_join_element_wise(days, pc.struct_field(parts, "rest"), ""), text)


def _start(table: Table, name: str) -> pa.Array:
    stretches = table.read([name], rows=FIRST_ROWS)
    return next((cells[name] for cells, _ in stretches if cells.num_rows), pa.array([], pa.string()))


def _dates(column: pa.Array) -> list[str]:
    found = pc.struct_field(pc.extract_regex(column.cast(pa.string()), _DATE), "date")
    return list(pc.unique(found).drop_null().to_pylist())


def _fitting(dates: list[str], orders: set[str]) -> set[str]:
    return {
        order
        for order in orders
        if not any(isinstance(date, AntwalkError) for date in read_dates(dates, order).values())
    }


def _steps(table: Table, time: str, columns: Columns, last: dict[tuple[str, str], float]) -> Iterator[Floats]:
    """The seconds from each row to the same ant's next in that area. `last` carries over between files."""
    naming_ant = [name for name in (*(columns.colony or ()), columns.ant, columns.area) if name]
    file = table.path.stem if FILE_NAME in naming_ant else ""
    labels = [name for name in naming_ant if name != FILE_NAME]
    for cells, _ in table.read(list(dict.fromkeys([time, *labels]))):
        t = values.times(cells[time]).seconds
        parts = [cells[name].cast(pa.string()) for name in labels] or [pa.repeat("", len(t))]
        ants, who = values.labels(pc.binary_join_element_wise(*parts, "\n"))
        known = np.flatnonzero(np.isfinite(t))
        rows = known[np.argsort(who[known], kind="stable")]
        for own in np.split(rows, np.flatnonzero(np.diff(who[rows])) + 1) if len(rows) else ():
            ant = file, ants[who[own[0]]]
            yield np.diff(t[own], prepend=last.get(ant, t[own[0]]))
            last[ant] = t[own[-1]]
