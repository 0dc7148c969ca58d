"""Stray rows: the few that break the order of time."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.errors import Report
from analysis.tables.text_table import Columns
from analysis.trajectory import Floats
from analysis.words import counted, listed

Indices = NDArray[np.intp]
STRAY_SHARE = 0.02
_FEWEST_ROWS = 5  # among which one can be told to be the stray


def without_strays(clock: Floats) -> Indices | None:
    """The most rows that rise as they stand, if the others are few. A row with no time is a stray."""
    if (clock[1:] > clock[:-1]).all() and np.isfinite(clock[[0, -1]]).all():
        return np.arange(len(clock))
    allowed = max(STRAY_SHARE * len(clock), len(clock) >= _FEWEST_ROWS)
    if np.count_nonzero(clock[1:] <= clock[:-1]) > allowed:
        return None
    # Patience sorting: `ends[n]` is the row with the earliest time at which a run of n + 1 rows ends.
    times: list[float] = []
    ends: list[int] = []
    before = np.full(len(clock), -1)
    timed = np.flatnonzero(np.isfinite(clock))
    for row, time in zip(timed.tolist(), clock[timed].tolist(), strict=True):
        place = bisect_left(times, time) if times and time <= times[-1] else len(times)
        if place == len(times) or time < times[place]:
            before[row] = ends[place - 1] if place else -1
            times[place : place + 1], ends[place : place + 1] = [time], [row]
    if len(clock) - len(ends) > allowed:
        return None
    for place in range(len(ends) - 1, 0, -1):
        ends[place - 1] = before[ends[place]]
    return np.array(ends)


def in_order(columns: Columns, clocks: Sequence[str], report: Report) -> Columns:
    """Leave out the strays of each of these columns. Rows that cannot be ordered all stay."""
    kept = columns
    for name in clocks:
        if name in kept.numbers:
            if (rising := without_strays(kept.numbers[name])) is None:
                return columns
            kept = kept.rows(rising) if len(rising) < len(kept.lines) else kept
    if kept is not columns:
        report(f"{columns.path}: {rows_left_out(np.setdiff1d(columns.lines, kept.lines).tolist())}")
    return kept


def rows_left_out(lines: Sequence[int], why: str = "out of the order of time") -> str:
    return f"left out {counted(len(lines), 'row')} {why} (line {listed(lines)})"
