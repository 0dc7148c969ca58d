"""Putting each ant's rows in time order, where the files do not have them so.

The rows are dealt to piles on disk, by ant, and each pile is sorted in memory when it is wanted.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from io import BufferedRandom
from pathlib import Path

import numpy as np

from analysis.colony.counting.batches import Batch, Batches
from analysis.colony.counting.sums import Ints
from analysis.colony.counting.survey import LATEST_S, Records, row_at
from analysis.colony.counting.values import NO_OFFSET
from analysis.errors import Progress
from analysis.segmentation.compiled import inner, loop
from analysis.side_by_side import ahead
from analysis.trajectory import Floats

PILES = 4096
RUN_ROWS = 1 << 20  # dealt in memory, and written together
FEWEST_SORTED, MOST_SORTED = 1 << 17, 1 << 21
"""Piles with fewer rows are sorted together, and one with more is dealt again, by time."""
ROW = np.dtype([("t", "f8"), ("x", "f8"), ("y", "f8"), ("ant", "i4"), ("rest", "i4")])
"""`rest` is four times the clock's offset in seconds, plus the area, plus 1."""
AREAS, NO_CUTS = np.arange(-1, 2), np.zeros(0)


class Piles:
    """A file of runs, in each of which the rows lie pile by pile. With `cuts`, piles are spans of time."""

    def __init__(self, path: Path, batches: Iterable[Batch], cuts: Floats = NO_CUTS) -> None:
        self._path, self._by_time = path, len(cuts) > 0
        starts, rows, written = [np.zeros(PILES + 1, int)], np.empty(0, ROW), 0
        with path.open("wb") as file:
            for run in _runs(batches):
                sizes = np.zeros(PILES + 1, int)
                for batch in run:
                    _measure(batch, cuts, sizes[1:])
                ends = np.cumsum(sizes)
                starts.append(written + ends)
                if len(rows) < (total := ends[-1]):
                    rows = np.empty(total, ROW)
                for batch in run:
                    _deal(batch, cuts, ends, rows)
                file.write(rows[:total].data)
                written += total
        self._starts = np.array(starts)
        """For each run, the row of the file at which each pile starts."""
        self._sizes = np.diff(self._starts.sum(axis=0))
        self._parts: dict[int, Piles] = {}
        self._in_order: set[int] = set()

    def sorted(self, ants: int, checkpoint: Callable[[], None]) -> Batches:
        """Every row, each ant's in time order. `ants` is how many have a number."""
        done, total = 0, self._sizes.sum()
        with closing(ahead(self._jobs(np.arange(ants, dtype=np.int32), checkpoint), threads=2)) as batches:
            for batch in batches:
                done += len(batch.t)
                yield batch, done / total

    def _jobs(self, ants: Records, checkpoint: Callable[[], None]) -> Iterator[Callable[[], Batch]]:
        for first, end in _groups(self._sizes):
            if self._sizes[first] > MOST_SORTED and not self._by_time:
                if first not in self._parts:
                    self._parts[first] = self._split(first, ants, checkpoint)
                yield from self._parts[first]._jobs(ants, checkpoint)
            else:
                yield partial(self._sort, first, end, ants)

    def _sort(self, first: int, end: int, ants: Records) -> Batch:
        """The sorted columns take the rows' place in the file. The second pass needs no offsets."""
        spans = self._starts[:, [first, end]]
        rows = self._load(spans)
        if first in self._in_order:
            return _as_batch(rows, ants, NO_OFFSET)
        columns, offset = _columns(rows, _order(rows, 1 if self._by_time else end - first))
        self._move(spans, columns, BufferedRandom.write)
        self._in_order.add(first)
        return _as_batch(columns, ants, offset)

    def _split(self, pile: int, ants: Records, checkpoint: Callable[[], None]) -> Piles:
        def pieces() -> Iterator[Records]:
            for run in self._starts[:, None, pile : pile + 2]:
                checkpoint()
                if run[0, 1] > run[0, 0]:
                    yield self._load(run)

        stride = max(MOST_SORTED // 1024, 1)
        times = np.sort(np.nan_to_num(np.concatenate([rows["t"][::stride].copy() for rows in pieces()])))
        cuts = times[:: max(MOST_SORTED // stride // 4, len(times) // PILES + 2)].copy()
        unsorted = (_columns(rows, np.arange(len(rows))) for rows in pieces())
        batches = (_as_batch(columns, ants, offset) for columns, offset in unsorted)
        return Piles(self._path.with_suffix(f".{pile}"), batches, cuts[: PILES - 1])

    def _load(self, spans: Ints) -> Records:
        rows = np.empty(np.diff(spans).sum(), ROW)
        self._move(spans, rows, BufferedRandom.readinto)
        return rows

    def _move(self, spans: Ints, rows: Records, move: Callable[[BufferedRandom, memoryview], int]) -> None:
        raw, done = rows.view(np.uint8).data, 0
        with self._path.open("r+b") as file:
            for start, end in (spans[spans[:, 1] > spans[:, 0]] * ROW.itemsize).tolist():
                file.seek(start)
                done += move(file, raw[done : done + end - start])
        if done < len(raw):
            raise OSError(0, "the file was cut short while it was in use", self._path)


def deal(batches: Batches, scratch: Path, progress: Progress) -> Piles:
    """Everything that is written goes in the folder `scratch`."""

    def reported() -> Iterator[Batch]:
        for batch, share in batches:
            yield batch
            progress(share)

    return Piles(scratch / "piles", reported())


def _runs(batches: Iterable[Batch]) -> Iterator[list[Batch]]:
    run, rows = [], 0
    for batch in batches:
        run.append(batch)
        if (rows := rows + len(batch.t)) >= RUN_ROWS:
            yield run
            run, rows = [], 0
    yield run


def _groups(sizes: Ints) -> Iterator[tuple[int, int]]:
    """The first and the end of each range of piles that are sorted together. A large pile is alone."""
    first = end = rows = 0
    for pile in np.flatnonzero(sizes).tolist():
        if rows and rows + sizes[pile] > min(FEWEST_SORTED, MOST_SORTED):
            yield first, end
            rows = 0
        first, end, rows = first if rows else pile, pile + 1, rows + sizes[pile]
    if rows:
        yield first, end


def _order(rows: Records, piles: int) -> Ints:
    """Sorting whole numbers is quickest, so each row's coarse time, ant and place are packed into one."""
    keys, bits = np.empty(len(rows), int), len(rows).bit_length()
    _pack(rows, (piles - 1).bit_length(), bits, keys)
    keys.sort()
    if _any_tied(keys, bits):
        same = np.diff(keys >> bits) == 0
        tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
        some = rows[keys[tied] & ((1 << bits) - 1)]
        exact = np.lexsort((some["rest"] & 3, some["y"], some["x"], some["t"], keys[tied] >> bits))
        keys[tied] = keys[tied[exact]]
    keys &= (1 << bits) - 1
    return keys


def _columns(rows: Records, order: Ints) -> tuple[Records, Floats]:
    """These rows column by column, in as many bytes as before, and their offsets."""
    columns = np.empty_like(rows)
    has_offset = _gather(rows, order, *_views(columns))
    return columns, rows["rest"][order] >> 2 if has_offset else NO_OFFSET


def _views(columns: Records) -> tuple[Floats, Records]:
    """t, x and y; and the ant and the area plus 1."""
    words = columns.view(np.float64).reshape(4, -1)
    return words[:3], words[3].view(np.int32).reshape(2, -1)


def _as_batch(columns: Records, ants: Records, offset: Floats) -> Batch:
    (t, x, y), (who, where) = _views(columns)
    return Batch.of(who, ants, where, AREAS, t, offset, x, y)


@inner
def _pile(number: int, t: float, cuts: Floats) -> np.uint64:
    if not len(cuts):
        return np.uint64(number & (PILES - 1))
    low, high = 0, len(cuts)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if cuts[middle] <= t else (low, middle)
    return np.uint64(low)


@loop
def _measure(batch: Batch, cuts: Floats, sizes: Ints) -> None:
    for i in range(len(batch.t)):
        number, t, _, _, _ = row_at(batch, i)
        sizes[_pile(number, t, cuts)] += 1


@loop
def _deal(batch: Batch, cuts: Floats, ends: Ints, rows: Records) -> None:
    for i in range(len(batch.t)):
        number, t, x, y, area = row_at(batch, i)
        pile, offset = _pile(number, t, cuts), batch.offset[min(i, len(batch.offset) - 1)]
        row = rows[np.uint64(ends[pile])]
        row.t, row.x, row.y, row.ant = t, x, y, number
        row.rest = 4 * int(offset if offset == offset else 0.0) + area + 1
        ends[pile] += 1


@loop
def _pack(rows: Records, ant_bits: int, bits: int, keys: Ints) -> None:
    low, high = LATEST_S, -LATEST_S
    for i in range(len(rows)):
        t = rows[i].t
        if abs(t) <= LATEST_S:
            low, high = min(low, t), max(high, t)
    scale = (1 << (62 - ant_bits - bits)) / max(high - low, 1.0)
    for i in range(len(rows)):
        t, ant = rows[i].t, rows[i].ant
        coarse = int((min(t, high) - low) * scale) if t > low and high > low else 0
        keys[i] = (coarse << ant_bits | ant & ((1 << ant_bits) - 1)) << bits | i


@loop
def _any_tied(keys: Ints, bits: int) -> bool:
    tied = False
    for i in range(len(keys) - 1):
        tied |= keys[i] >> bits == keys[i + 1] >> bits
    return tied


@loop
def _gather(rows: Records, order: Ints, numbers: Floats, codes: Records) -> bool:
    has_offset = False
    for i in range(len(order)):
        row = rows[np.uint64(order[i])]
        codes[0, i], codes[1, i] = row.ant, row.rest & 3
        numbers[0, i], numbers[1, i], numbers[2, i] = row.t, row.x, row.y
        has_offset |= row.rest >> 2 != 0
    return has_offset
