"""The second pass: every position goes to its ant-day, cell, activity and fold."""

from typing import Any, NamedTuple

import numpy as np

from analysis.colony.counting.batches import Batch, Batches
from analysis.colony.counting.books import (
    LONGEST_HOLD,
    MOST_ROUNDS,
    NEVER,
    ROUNDING,
    SPILL_ROWS,
    Books,
    open_books,
    with_room,
)
from analysis.colony.counting.plan import Plan
from analysis.colony.counting.sums import Ints, Sums
from analysis.colony.counting.survey import (
    EARLY_S,
    MICRO,
    Survey,
    Unsuitable,
    is_repeated,
    is_whole,
    microseconds,
    row_at,
    take,
)
from analysis.colony.counts import FOLDS
from analysis.errors import Progress
from analysis.segmentation.compiled import inner, loop

BLOCK = 3600 * MICRO  # an ant-day has more than one block in each fold only if they are this long
CHANGED = "the positions changed while they were counted"


class Tally(NamedTuple):
    keys: Ints
    """Sorted, and each colony's from 0."""
    weights: Ints
    strays: int
    unheld: int
    """Gaps too long for a position to be held."""


def tally(batches: Batches, found: Survey, plans: list[Plan], progress: Progress) -> list[Tally]:
    books, sums = open_books(found, plans), Sums()
    for batch, share in batches:
        if batch.ants.max() >= len(books.ants):
            raise Unsuitable(CHANGED)
        row = 0
        while (row := _count(batch, row, books)) < len(batch.t):
            books = with_room(books, sums)
        progress(share)
    for number in np.flatnonzero(books.ants["spell_rows"]):
        while not _finish(books, number):
            books = with_room(books, sums)
    sums.add(books.spilt[: books.n_spilt[0]])
    keys, weights = sums.total()
    starts = books.colonies["first_key"]
    cuts = [*np.searchsorted(keys, starts), len(keys)]
    tallies = []
    for i, plan in enumerate(plans):
        ants, rows = books.ants[plan.ants], slice(cuts[i], cuts[i + 1])
        keys[rows] -= starts[i]
        tallies.append(Tally(keys[rows], weights[rows], int(ants["strays"].sum()), int(ants["unheld"].sum())))
    return tallies


@inner
def _add(books: Books, key: int, weight: int) -> None:
    n = books.n_spilt[0]
    books.spilt[np.uint64(n), 0], books.spilt[np.uint64(n), 1] = key, weight
    books.n_spilt[0] = n + (weight > 0)


@inner
def _follow(books: Books, number: int, t: int, x: float, y: float, area: int) -> None:
    """The activity rule. A spell lasts while the ant keeps near its mean position in that spell."""
    ant = books.ants[number]
    n, wait = ant.spell_rows, t - ant.seen
    dx, dy, reach = n * x - ant.sum_x, n * y - ant.sum_y, n * ant.tolerance
    if dx * dx + dy * dy < reach * reach and area == ant.spell_area:
        ant.still += 0 if books.hold else wait if wait <= ant.bridge else ant.interval
        ant.spell_rows, ant.sum_x, ant.sum_y = n + 1, ant.sum_x + x, ant.sum_y + y
    else:
        _decide(books, number)
        ant.spell_rows, ant.sum_x, ant.sum_y, ant.spell_area, ant.still = 1, x, y, area, 0
    ant.seen = t


@inner
def _decide(books: Books, number: int) -> None:
    """The whole of the spell so far is inactive if it is long enough, and otherwise active."""
    ant = books.ants[number]
    active = int(ant.still <= ant.longest_active)
    ant.active += active * ant.undecided
    ant.inactive += (1 - active) * ant.undecided
    ant.undecided = 0
    while ant.waiting:
        ant.waiting = last = ant.waiting - 1
        _add(books, books.waiting[number, last, 0] + active * FOLDS, books.waiting[number, last, 1])


@inner
def _leave(books: Books, number: int) -> None:
    """Hand in the ant's weights, before its key changes."""
    ant = books.ants[number]
    key = ant.block_key + ant.place * 2 * FOLDS
    if ant.still > ant.longest_active:
        _decide(books, number)
    elif ant.undecided:
        books.waiting[number, ant.waiting, 0], books.waiting[number, ant.waiting, 1] = key, ant.undecided
        ant.waiting += 1
    _add(books, key, ant.inactive)
    _add(books, key + FOLDS, ant.active)
    ant.inactive = ant.active = ant.undecided = 0


@inner
def _enter_cell(ant: Any, colony: Any, x: float, y: float, area: int) -> None:
    cell, fence = colony.cell, colony.fence
    column, row = np.floor(x / cell), np.floor(y / cell)
    across, up = int(column - colony.corner[area, 0]), int(row - colony.corner[area, 1])
    ant.place = colony.first_place[area] + up * colony.columns[area] + across
    ant.left = max((column + ROUNDING) * cell, fence[area, 0])
    ant.right = min((column + 1 - ROUNDING) * cell, fence[area, 2])
    ant.low = max((row + ROUNDING) * cell, fence[area, 1])
    ant.high = min((row + 1 - ROUNDING) * cell, fence[area, 3])


@inner
def _enter_block(books: Books, ant: Any, t: int) -> None:
    """Blocks are equal parts of the ant-day's rows or, where positions are held, of its time."""
    colony, period = books.colonies[ant.colony], (t + ant.shift) // books.period
    number = ant.first_day + period - colony.first_period
    day, end = books.days[number], (period + 1) * books.period - ant.shift
    if books.hold:
        start = max(ant.first, end - books.period)
        done, whole = t - start, min(ant.last + ant.interval, end) - start
    else:
        start, done, whole = day.before, ant.rows - day.before, max(day.rows, 1)
    hours = whole / BLOCK if books.hold else whole * (ant.interval / BLOCK)
    blocks = FOLDS * min(max(int(hours / FOLDS), 1), MOST_ROUNDS)
    block = done * blocks // whole
    following = start + ((block + 1) * whole + blocks - 1) // blocks
    ant.block_end, ant.block_rows = (following, 0) if books.hold else (end, following)
    ant.calm_until = end / MICRO - EARLY_S
    ant.block_key = (
        colony.first_key + (number - colony.first_day) * colony.day_keys + (block + day.turn) % FOLDS
    )


@inner
def _hold(books: Books, number: int, until: int) -> None:
    """Count the time from the ant's last sighting. A position that is not held lasts one usual interval."""
    ant = books.ants[number]
    t = ant.seen
    if until - t > LONGEST_HOLD:
        ant.unheld += until != NEVER
        until = t + min(ant.interval, books.period - (t + ant.shift) % books.period, LONGEST_HOLD)
    ant.still += until - t
    while t < until:
        if t >= ant.block_end:
            _leave(books, number)
            _enter_block(books, ant, t)
        ant.undecided += min(until, ant.block_end) - t
        t = ant.block_end


@inner
def _is_full(books: Books, ant: Any) -> bool:
    return books.n_spilt[0] > SPILL_ROWS or ant.waiting + books.room > books.waiting.shape[1]


@loop
def _count(batch: Batch, start: int, books: Books) -> int:
    """Count from row `start` on. Returns the row at which the books had no more room."""
    for i in range(start, len(batch.t)):
        number, t, x, y, area = row_at(batch, i)
        ant = books.ants[number]
        same_cell = ant.left <= x <= ant.right and ant.low <= y <= ant.high and area == ant.spell_area
        if not (same_cell and ant.t < t < ant.calm_until and ant.rows < ant.block_rows):
            if ant.colony < 0 or not is_whole(t, x, y, area) or is_repeated(ant, t, x, y, area):
                continue
            if _is_full(books, ant):
                return i
            colony, now = books.colonies[ant.colony], microseconds(t)
            fence = colony.fence
            inside = fence[area, 0] <= x <= fence[area, 2] and fence[area, 1] <= y <= fence[area, 3]
            # The times can be wrong only if the file has changed since the survey.
            if not (inside and (not ant.spell_rows or now >= ant.seen) and ant.first <= now <= ant.last):
                ant.strays += 1
                take(ant, t, x, y, area)
                continue
            if books.hold and ant.spell_rows:
                _hold(books, number, now)
            _leave(books, number)
            _enter_cell(ant, colony, x, y, area)
            if not books.hold and (now >= ant.block_end or ant.rows >= ant.block_rows):
                _enter_block(books, ant, now)
        _follow(books, number, microseconds(t), x, y, area)
        ant.undecided += not books.hold
        take(ant, t, x, y, area)
    return len(batch.t)


@loop
def _finish(books: Books, number: int) -> bool:
    """End an ant's last spell. False if the books have no room."""
    if _is_full(books, books.ants[number]):
        return False
    if books.hold:
        _hold(books, number, NEVER)
    _decide(books, number)
    _leave(books, number)
    return True
