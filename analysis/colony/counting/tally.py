"""The second pass: every position goes to its ant-day, cell, activity and fold.

These four make one key: `((ant-day × places + place) × 2 + active) × FOLDS + fold`, from the colony's first.
Weights are whole numbers, of rows or of microseconds, so their sums do not depend on the order of the rows.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from analysis.colony.counting.batches import Batch, Batches
from analysis.colony.counting.plan import LONGEST_HOLD_S, Plan
from analysis.colony.counting.sums import Ints, Sums
from analysis.colony.counting.survey import (
    LAST_ROW,
    MICRO,
    Records,
    Survey,
    is_repeated,
    is_whole,
    microseconds,
    take,
)
from analysis.colony.counts import FOLDS
from analysis.errors import Progress
from analysis.segmentation.compiled import inner, loop

BLOCK = 3600 * MICRO  # an ant-day has more than one block in each fold only if they are this long
MOST_ROUNDS = 4
LONGEST_HOLD = round(LONGEST_HOLD_S * MICRO)
RECENT_BITS = 16
SPILL_ROWS = 1 << 19
NEVER = 1 << 62
ROUNDING = 1e-7  # of a cell: a spell's mean position is not exact

ANT = np.dtype(
    [
        *LAST_ROW,
        *((name, "i8") for name in ("colony", "key", "block_end", "block_rows")),  # the block it is in
        *((name, "i8") for name in ("seen", "place", "spell_rows", "still", "waiting")),  # its last sighting
        ("sum_x", "f8"),
        ("sum_y", "f8"),
        ("spell_area", "i8"),
        *((name, "i8") for name in ("first", "last", "shift", "first_day", "strays", "unheld")),
    ]
)
COLONY = np.dtype(
    [
        *((name, "i8") for name in ("activity", "still", "bridge", "interval", "first_key", "day_keys")),
        ("first_period", "i8"),
        ("first_day", "i8"),
        ("cell", "f8"),
        ("tolerance", "f8"),
        ("fence", "f8", (2, 4)),
        ("corner", "f8", (2, 2)),
        ("columns", "i8", (2,)),
        ("first_place", "i8", (2,)),
    ]
)
DAY = np.dtype([("before", "i8"), ("rows", "i8"), ("turn", "i8")])
"""An ant-day's rows, those of the ant before it, and the fold at which its blocks start."""


class Books(NamedTuple):
    """Each table of sums has rows of a key and a weight."""

    ants: Records
    colonies: Records
    days: Records
    waiting: Ints
    """For each ant, the sums of a spell that may yet prove long enough to be inactive."""
    recent: Ints
    """Sums that are still growing, each at a place that its key decides."""
    spilt: Ints
    """Those that had to make way."""
    n_spilt: Ints
    period: int
    hold: bool
    room: int
    """The most sums that one row can add."""


class Tally(NamedTuple):
    keys: Ints
    """Sorted, and each colony's from 0."""
    weights: Ints
    strays: int
    unheld: int
    """Gaps too long for a position to be held."""


def tally(batches: Batches, found: Survey, plans: list[Plan], progress: Progress) -> list[Tally]:
    books, sums = _open_books(found, plans), Sums()
    for batch, share in batches:
        row = 0
        while (row := _count(batch, row, books)) < len(batch.t):
            books = _with_room(books, sums)
        progress(share)
    for number in np.flatnonzero(books.ants["spell_rows"]):
        while not _finish(books, number):
            books = _with_room(books, sums)
    sums.add(books.spilt[: books.n_spilt[0]])
    sums.add(books.recent)
    keys, weights = sums.total()
    starts = books.colonies["first_key"]
    cuts = [*np.searchsorted(keys, starts), len(keys)]
    tallies = []
    for i, plan in enumerate(plans):
        ants, rows = books.ants[plan.ants], slice(cuts[i], cuts[i + 1])
        keys[rows] -= starts[i]
        tallies.append(Tally(keys[rows], weights[rows], int(ants["strays"].sum()), int(ants["unheld"].sum())))
    return tallies


def _with_room(books: Books, sums: Sums) -> Books:
    sums.add(books.spilt[: books.n_spilt[0]])
    books.n_spilt[0] = 0
    if books.ants["waiting"].max() + books.room > books.waiting.shape[1]:
        waiting = np.concatenate([books.waiting, books.waiting], axis=1)
        return books._replace(waiting=waiting, spilt=np.empty((SPILL_ROWS + 2 * waiting.shape[1], 2), int))
    return books


def _open_books(found: Survey, plans: list[Plan]) -> Books:
    settings = plans[0].settings
    period = round(settings.period_s * MICRO)
    ants, colonies = np.zeros(len(found.ants), ANT), np.zeros(len(plans), COLONY)
    ants["colony"], ants["block_end"] = -1, -NEVER
    ants["first"], ants["last"], ants["shift"] = found.ants["first"], found.ants["t"], found.ants["shift"]
    days = np.zeros(sum(len(plan.ants) * plan.periods for plan in plans), DAY)
    cuts = np.searchsorted(found.arrivals["ant"], np.arange(len(ants) + 1))
    key = day = 0
    for i, plan in enumerate(plans):
        colonies[i] = _rules(plan, key, day)
        for rank, number in enumerate(plan.ants):
            ants["colony"][number], ants["first_day"][number] = i, day
            arrivals, own = found.arrivals[cuts[number] : cuts[number + 1]], days[day : day + plan.periods]
            seen = arrivals["period"] - plan.first_period
            own["before"][seen] = arrivals["rows"]
            own["rows"][seen] = np.diff(arrivals["rows"], append=found.ants["rows"][number])
            own["turn"] = rank + np.cumsum(own["rows"] > 0)
            day += plan.periods
        key += len(plan.ants) * plan.periods * plan.places * 2 * FOLDS
    periods = min(LONGEST_HOLD // period, max(plan.periods for plan in plans)) + 2
    room = FOLDS * (periods + 2 * MOST_ROUNDS) if settings.hold else 1
    waiting = np.zeros((len(ants), room + 7, 2), int)
    recent, spilt = np.zeros((1 << RECENT_BITS, 2), int), np.empty((SPILL_ROWS + 2 * (room + 7), 2), int)
    return Books(ants, colonies, days, waiting, recent, spilt, np.zeros(1, int), period, settings.hold, room)


def _rules(plan: Plan, first_key: int, first_day: int) -> Records:
    settings, rules = plan.settings, np.zeros((), COLONY)
    rules["activity"], rules["tolerance"] = not settings.location_only, settings.tolerance or 0
    rules["still"], rules["interval"] = round(settings.still_s * MICRO), round(plan.interval_s * MICRO)
    rules["bridge"] = round(plan.bridge_s * MICRO)
    rules["first_key"], rules["day_keys"] = first_key, plan.places * 2 * FOLDS
    rules["first_period"], rules["first_day"] = plan.first_period, first_day
    rules["cell"], rules["fence"], rules["corner"] = settings.cell, plan.fences.reshape(2, 4), plan.corners
    rules["columns"], rules["first_place"] = plan.shapes[:, 0], (0, plan.shapes[0].prod())
    return rules


@inner
def _add(books: Books, key: int, weight: int) -> None:
    at = (np.uint64(key) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(64 - RECENT_BITS)
    if books.recent[at, 0] != key:
        n = books.n_spilt[0]
        books.spilt[n, 0], books.spilt[n, 1] = books.recent[at, 0], books.recent[at, 1]
        books.n_spilt[0] = n + 1
        books.recent[at, 0], books.recent[at, 1] = key, 0
    books.recent[at, 1] += weight


@inner
def _settle(books: Books, number: int, active: int) -> None:
    """Count what waits of the ant's spell."""
    ant = books.ants[number]
    for k in range(ant.waiting):
        _add(books, books.waiting[number, k, 0] + active * FOLDS, books.waiting[number, k, 1])
    ant.waiting = 0


@inner
def _credit(books: Books, number: int, rules: Any, weight: int) -> None:
    """Count the ant at its last place: as inactive if its spell is long enough, or else once that is known."""
    ant = books.ants[number]
    key, n = ant.key + ant.place * 2 * FOLDS, ant.waiting
    if ant.still > rules.still or not rules.activity:
        _settle(books, number, 0)
        _add(books, key, weight)
    elif n and books.waiting[number, n - 1, 0] == key:
        books.waiting[number, n - 1, 1] += weight
    else:
        books.waiting[number, n, 0], books.waiting[number, n, 1] = key, weight
        ant.waiting = n + 1


@inner
def _enter_block(books: Books, ant: Any, rules: Any, t: int) -> None:
    """Blocks are equal parts of the ant-day's rows or, where positions are held, of its time."""
    period = (t + ant.shift) // books.period
    number = ant.first_day + period - rules.first_period
    day, end = books.days[number], (period + 1) * books.period - ant.shift
    if books.hold:
        start = max(ant.first, end - books.period)
        done, whole = t - start, min(ant.last + rules.interval, end) - start
    else:
        start, done, whole = day.before, ant.rows - 1 - day.before, day.rows
    hours = whole / BLOCK if books.hold else whole * (rules.interval / BLOCK)
    blocks = FOLDS * min(max(int(hours / FOLDS), 1), MOST_ROUNDS)
    block = done * blocks // whole
    following = start + ((block + 1) * whole + blocks - 1) // blocks
    ant.block_end, ant.block_rows = (following, NEVER) if books.hold else (end, following)
    ant.key = rules.first_key + (number - rules.first_day) * rules.day_keys + (block + day.turn) % FOLDS


@inner
def _hold(books: Books, number: int, rules: Any, until: int) -> None:
    """Count the time from the ant's last sighting."""
    ant = books.ants[number]
    t = ant.seen
    if until - t > LONGEST_HOLD:
        ant.unheld += 1
        until = _last_moment(books, ant, rules)
    ant.still += until - t
    while t < until:
        if t >= ant.block_end:
            _enter_block(books, ant, rules, t)
        _credit(books, number, rules, min(until, ant.block_end) - t)
        t = ant.block_end


@inner
def _last_moment(books: Books, ant: Any, rules: Any) -> int:
    """A position that is not held lasts one usual interval, within its period."""
    left = books.period - (ant.seen + ant.shift) % books.period
    return ant.seen + min(rules.interval, left, LONGEST_HOLD)


@inner
def _is_full(books: Books, ant: Any) -> bool:
    return books.n_spilt[0] > SPILL_ROWS or ant.waiting + books.room > books.waiting.shape[1]


@loop
def _count(batch: Batch, start: int, books: Books) -> int:
    """Count from row `start` on. Returns the row at which the books had no more room."""
    for i in range(start, len(batch.t)):
        number = batch.ants[batch.who[i]]
        if number >= len(books.ants):  # the file has changed since the survey
            continue
        ant = books.ants[number]
        if ant.colony < 0 or not is_whole(batch, i):
            continue
        if _is_full(books, ant):
            return i
        t, x, y, area = microseconds(batch.t[i]), batch.x[i], batch.y[i], batch.areas[batch.where[i]]
        if is_repeated(ant, t, x, y, area):
            continue
        if t < ant.first or t > ant.last or (ant.rows and t < ant.t):  # likewise
            continue
        take(ant, t, x, y, area)
        rules = books.colonies[ant.colony]
        fence = rules.fence
        if x < fence[area, 0] or y < fence[area, 1] or x > fence[area, 2] or y > fence[area, 3]:
            ant.strays += 1
            continue
        n = ant.spell_rows
        if books.hold and n:
            _hold(books, number, rules, t)
        dx, dy, reach = n * x - ant.sum_x, n * y - ant.sum_y, n * (rules.tolerance + ROUNDING * rules.cell)
        if n and area == ant.spell_area and dx * dx + dy * dy <= reach * reach:
            if not books.hold:
                ant.still += t - ant.seen if t - ant.seen <= rules.bridge else rules.interval
            ant.spell_rows, ant.sum_x, ant.sum_y = n + 1, ant.sum_x + x, ant.sum_y + y
        else:
            _settle(books, number, 1)
            ant.spell_rows, ant.sum_x, ant.sum_y, ant.spell_area, ant.still = 1, x, y, area, 0
        column = math.floor(x / rules.cell) - int(rules.corner[area, 0])
        row = math.floor(y / rules.cell) - int(rules.corner[area, 1])
        ant.seen, ant.place = t, rules.first_place[area] + row * rules.columns[area] + column
        if not books.hold:
            if t >= ant.block_end or ant.rows > ant.block_rows:
                _enter_block(books, ant, rules, t)
            _credit(books, number, rules, 1)
    return len(batch.t)


@loop
def _finish(books: Books, number: int) -> bool:
    """End an ant's last spell. False if the books have no room."""
    ant = books.ants[number]
    if _is_full(books, ant):
        return False
    if books.hold:
        rules = books.colonies[ant.colony]
        _hold(books, number, rules, _last_moment(books, ant, rules))
    _settle(books, number, 1)
    return True
