"""The first pass: who is there and when, and a sample of rows from which the grid and the noise are told.

Whether a row is sampled depends on its ant's name and its rank in time, and so not on the order of the rows.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.colony.counting.batches import Batch, Batches, Roll
from analysis.colony.counting.settings import CountSettings
from analysis.errors import Progress
from analysis.segmentation.compiled import inner, loop

SAMPLE_ROWS = 60_000  # at most, for each colony
LATEST_S = 1e11
MICRO = 1_000_000
NOISE_LAG = 1 / 30  # of the stillness time: long enough for the body's sway to show
LOTS = 1 << 52

Records = NDArray[Any]
LAST_ROW = [("rows", "i8"), ("t", "i8"), ("x", "f8"), ("y", "f8"), ("area", "i8")]
"""How many of an ant's rows have been taken, and the last of them. Times are in microseconds."""
ANT = np.dtype(
    [
        *LAST_ROW,
        *((name, "i8") for name in ("seed", "bar", "period_end", "next_mark", "marks", "first", "shift")),
        *((name, "i8") for name in ("empty", "repeated", "tied")),
        ("box", "f8", (2, 4)),  # for each area: the least x and y, then the least -x and -y
        ("mark", "f8", (3, 3)),  # time, x and y of three earlier rows, the latest first
    ]
)
SAMPLE = np.dtype(
    [(name, "i8") for name in ("ant", "lot", "area")]
    + [(name, "f8") for name in ("x", "y", "wait", "step", "bend", "stride")]
)
"""`wait` (s) and `step` lead from the row before. `bend` is a second difference over the length `stride`."""
ARRIVAL = np.dtype([("ant", "i8"), ("period", "i8"), ("rows", "i8")])
"""An ant's first row in a period, with the number of its rows before."""


class Unsuitable(Exception):
    """The positions as a whole cannot be counted. The message lacks the name of their file."""


class OutOfOrder(Exception):
    """An ant's rows go back in time."""


@dataclass(frozen=True)
class Survey:
    ants: Records
    """By their numbers in the roll. The `shift` is what makes a time local."""
    samples: dict[str, Records]
    """By colony."""
    arrivals: Records
    """Sorted by ant, then by period."""


def survey(batches: Batches, roll: Roll, settings: CountSettings, progress: Progress) -> Survey:
    period, lag = round(settings.period_s * MICRO), round(settings.still_s * NOISE_LAG * MICRO)
    ants, arrivals = np.zeros(0, ANT), [np.zeros(0, ARRIVAL)]
    samples: dict[str, list[Records]] = {}
    colonies = np.zeros(0, object)
    sampled, arrived = np.zeros(0, SAMPLE), np.zeros(0, ARRIVAL)
    bars: dict[str, int] = {}
    for batch, share in batches:
        if (known := batch.ants.max() + 1) > len(ants):
            ants = np.concatenate([ants, _newcomers(roll, range(len(ants), known), bars)])
            colonies = np.array([colony for colony, _ in roll.names[:known]], object)
        if len(batch.t) > len(sampled):
            sampled, arrived = np.empty(len(batch.t), SAMPLE), np.empty(len(batch.t), ARRIVAL)
        stop, n_sampled, n_arrived = _survey(batch, ants, period, lag, sampled, arrived)
        if stop < len(batch.t):
            if abs(batch.t[stop]) > LATEST_S:
                raise Unsuitable(f"the time {batch.t[stop]:.0f} is too large to be in seconds")
            raise OutOfOrder
        arrivals.append(arrived[:n_arrived].copy())
        new = sampled[:n_sampled]
        for colony in set(colonies[np.unique(new["ant"])]):
            members, parts = colonies == colony, samples.setdefault(colony, [])
            parts.append(new[members[new["ant"]]])
            if sum(map(len, parts)) > SAMPLE_ROWS:
                rows = np.concatenate(parts)
                while np.count_nonzero(rows["lot"] < bars[colony]) > SAMPLE_ROWS:
                    bars[colony] //= 2
                parts[:], ants["bar"][members] = [rows[rows["lot"] < bars[colony]]], bars[colony]
        progress(share)
    every = np.concatenate(arrivals)
    joined = {colony: np.concatenate(parts) for colony, parts in samples.items()}
    return Survey(ants, joined, every[np.argsort(every["ant"], kind="stable")])


def _newcomers(roll: Roll, numbers: range, bars: dict[str, int]) -> Records:
    """Rows whose lot is under their colony's bar are sampled. An ant that is not counted has a bar of -1."""
    ants = np.zeros(len(numbers), ANT)
    ants["box"] = np.inf
    ants["seed"] = [roll.seed(number) for number in numbers]
    ants["bar"] = [bars.setdefault(roll.names[n][0], LOTS) if roll.is_counted(n) else -1 for n in numbers]
    return ants


@inner
def microseconds(seconds: float) -> int:
    return math.floor(seconds * MICRO + 0.5)


@inner
def is_whole(batch: Batch, i: int) -> bool:
    return math.isfinite(batch.t[i] + batch.x[i] + batch.y[i]) and batch.areas[batch.where[i]] >= 0


@inner
def is_repeated(ant: Any, t: int, x: float, y: float, area: int) -> bool:
    return t == ant.t and ant.rows > 0 and x == ant.x and y == ant.y and area == ant.area


@inner
def take(ant: Any, t: int, x: float, y: float, area: int) -> None:
    ant.rows += 1
    ant.t, ant.x, ant.y, ant.area = t, x, y, area


@inner
def _lot(seed: int, rank: int) -> int:
    """Spread evenly from 0 to `LOTS`."""
    mixed = np.uint64(rank + (seed << 31)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(mixed >> np.uint64(12))  # type: ignore[return-value]


@inner
def _describe(row: Any, ant: Any, t: int, x: float, y: float, area: int) -> None:
    row.area, row.x, row.y = area, x, y
    row.wait = row.step = row.bend = row.stride = np.nan
    if ant.rows:
        row.wait, row.step = (t - ant.t) / MICRO, math.hypot(x - ant.x, y - ant.y)
    if ant.marks == 3:
        mark, near = ant.mark, 0 if t >= ant.next_mark else 1
        part = (mark[near, 0] - mark[near + 1, 0]) / (t - ant.first - mark[near + 1, 0])
        dx, dy = x - mark[near + 1, 1], y - mark[near + 1, 2]
        off_x, off_y = mark[near, 1] - mark[near + 1, 1], mark[near, 2] - mark[near + 1, 2]
        row.bend, row.stride = 2 * math.hypot(off_x - part * dx, off_y - part * dy), math.hypot(dx, dy)


@loop
def _survey(
    batch: Batch, ants: Records, period: int, lag: int, sampled: Records, arrived: Records
) -> tuple[int, int, int]:
    """Returns the row at which it stopped, and how many it wrote of `sampled` and of `arrived`."""
    n_sampled = n_arrived = 0
    for i in range(len(batch.t)):
        number = batch.ants[batch.who[i]]
        ant = ants[number]
        if not is_whole(batch, i):
            ant.empty += 1
            continue
        if ant.bar < 0:
            ant.rows += 1
            continue
        if abs(batch.t[i]) > LATEST_S:
            return i, 0, 0
        t, x, y, area = microseconds(batch.t[i]), batch.x[i], batch.y[i], batch.areas[batch.where[i]]
        if ant.rows == 0:
            ant.first, ant.shift = t, microseconds(batch.offset[min(i, len(batch.offset) - 1)])
            ant.period_end = ant.next_mark = t
        elif t <= ant.t:
            if is_repeated(ant, t, x, y, area):
                ant.repeated += 1
                continue
            if t < ant.t or (x, y, area) < (ant.x, ant.y, ant.area):
                return i, 0, 0
            ant.tied += 1
        if t >= ant.period_end:
            arrival = arrived[n_arrived]
            arrival.ant, arrival.period, arrival.rows = number, (t + ant.shift) // period, ant.rows
            ant.period_end = (arrival.period + 1) * period - ant.shift
            n_arrived += 1
        lot = _lot(ant.seed, ant.rows)
        if lot < ant.bar:
            sampled[n_sampled].ant, sampled[n_sampled].lot = number, lot
            _describe(sampled[n_sampled], ant, t, x, y, area)
            n_sampled += 1
        if t >= ant.next_mark:
            for k in range(3):
                ant.mark[2, k], ant.mark[1, k] = ant.mark[1, k], ant.mark[0, k]
            ant.mark[0, 0], ant.mark[0, 1], ant.mark[0, 2] = t - ant.first, x, y
            ant.next_mark, ant.marks = t + lag, min(ant.marks + 1, 3)
        box = ant.box
        if x < box[area, 0] or y < box[area, 1] or -x < box[area, 2] or -y < box[area, 3]:
            box[area, 0], box[area, 1] = min(box[area, 0], x), min(box[area, 1], y)
            box[area, 2], box[area, 3] = min(box[area, 2], -x), min(box[area, 3], -y)
        take(ant, t, x, y, area)
    return len(batch.t), n_sampled, n_arrived
