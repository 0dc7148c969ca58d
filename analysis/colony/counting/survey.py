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
from analysis.trajectory import Floats

SAMPLE_ROWS = 40_000  # at most, for each colony
LATEST_S = 1e11
MICRO = 1_000_000
EARLY_S = 1e-3  # more than any rounding of a time
NOISE_LAG = 1 / 30  # of the stillness time: long enough for the body's sway to show
TRAIL = 32  # an ant's latest rows, from which the noise is measured

Records = NDArray[Any]
LAST_ROW = [("rows", "i8"), ("t", "f8"), ("x", "f8"), ("y", "f8"), ("area", "i8")]
"""How many of an ant's rows have been taken, and the last of them."""
ANT = np.dtype(
    [
        *LAST_ROW,
        *((name, "i8") for name in ("seed", "mask", "counted")),
        ("calm_until", "f8"),  # in seconds, a little before its period ends
        ("box", "f8", (2, 4)),  # for each area: the least x and y, then the greatest
        *((name, "i8") for name in ("first", "shift", "period")),  # the times in microseconds
        *((name, "i8") for name in ("empty", "repeated", "tied")),
        ("trail", "f8", (TRAIL, 3)),
    ]
)
SAMPLE = np.dtype(
    [(name, "i8") for name in ("ant", "lot", "area")]
    + [(name, "f8") for name in ("x", "y", "wait", "step", "bend", "stride", "drift")]
)
"""`wait` (s) and `step` lead from the row before. `bend` is a second difference over the length `stride`.
`drift` is the distance from as much as the stillness time before."""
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
    leaps: Floats
    """For each ant and suspect: its steps to and from that x and y, and the sum of their logarithms."""
    stood_in: NDArray[np.int64]
    """For each ant, how many of its empty rows held a stand-in."""

    @property
    def last(self) -> NDArray[np.int64]:
        """The time of each ant's last row, in microseconds."""
        return np.floor(np.nan_to_num(self.ants["t"], neginf=0) * MICRO + 0.5).astype(np.int64)


def survey(
    batches: Batches, roll: Roll, settings: CountSettings, suspects: Floats, progress: Progress
) -> Survey:
    """`suspects` are the values that, as both x and y, may stand for a missed ant."""
    period, lag = round(settings.period_s * MICRO), settings.still_s * NOISE_LAG
    ants, arrivals = np.zeros(0, ANT), [np.zeros(0, ARRIVAL)]
    samples: dict[str, list[Records]] = {}
    colonies = np.zeros(0, object)
    sampled, arrived = np.zeros(0, SAMPLE), np.zeros(0, ARRIVAL)
    masks: dict[str, int] = {}
    leaps = np.zeros((0, len(suspects), 2))
    for batch, share in batches:
        if (known := batch.ants.max() + 1) > len(ants):
            ants = np.concatenate([ants, _newcomers(roll, range(len(ants), known), masks)])
            leaps = np.concatenate([leaps, np.zeros((known - len(leaps), *leaps.shape[1:]))])
            colonies = np.array([colony for colony, _ in roll.names[:known]], object)
        if len(batch.t) > len(sampled):
            sampled, arrived = np.empty(len(batch.t), SAMPLE), np.empty(len(batch.t), ARRIVAL)
        stop, n_sampled, n_arrived = _survey(batch, ants, period, lag, sampled, arrived, suspects, leaps)
        if stop < len(batch.t):
            if abs(batch.t[stop]) > LATEST_S:
                raise Unsuitable(f"the time {batch.t[stop]:.0f} is too large to be in seconds")
            raise OutOfOrder
        arrivals.append(arrived[:n_arrived].copy())
        new = sampled[:n_sampled]
        for colony in set(colonies[np.flatnonzero(np.bincount(new["ant"]))]):
            members, parts = colonies == colony, samples.setdefault(colony, [])
            parts.append(new.compress(members[new["ant"]]))
            if sum(map(len, parts)) > SAMPLE_ROWS:
                rows = np.concatenate(parts)
                while np.count_nonzero(rows["lot"] & masks[colony] == 0) > SAMPLE_ROWS:
                    masks[colony] = 2 * masks[colony] + 1
                parts[:], ants["mask"][members] = (
                    [rows.compress(rows["lot"] & masks[colony] == 0)],
                    masks[colony],
                )
        progress(share)
    every = np.concatenate(arrivals)
    joined = {colony: np.concatenate(parts) for colony, parts in samples.items()}
    return Survey(
        ants, joined, every[np.argsort(every["ant"], kind="stable")], leaps, np.zeros(len(ants), int)
    )


def _newcomers(roll: Roll, numbers: range, masks: dict[str, int]) -> Records:
    """A row is sampled if its lot (its rank plus its seed) has none of the bits of its colony's mask."""
    ants = np.zeros(len(numbers), ANT)
    ants["box"], ants["t"] = (np.inf, np.inf, -np.inf, -np.inf), -np.inf
    ants["seed"] = [roll.seed(number) for number in numbers]
    ants["mask"] = [masks.setdefault(roll.names[number][0], 0) for number in numbers]
    ants["counted"] = [roll.is_counted(number) for number in numbers]
    return ants


@inner
def row_at(batch: Batch, i: int) -> tuple[Any, float, float, float, int]:
    """The ant's number, time, x, y and area. Unsigned indices spare a test for negative ones."""
    at = np.uint64(i)
    number, area = np.uint32(batch.ants[np.uint32(batch.who[at])]), batch.areas[np.uint32(batch.where[at])]
    return number, batch.t[at], batch.x[at], batch.y[at], area


@inner
def microseconds(seconds: float) -> int:
    return math.floor(seconds * MICRO + 0.5)


@inner
def is_whole(t: float, x: float, y: float, area: int) -> bool:
    return math.isfinite(t + x + y) and area >= 0


@inner
def is_repeated(ant: Any, t: float, x: float, y: float, area: int) -> bool:
    return t == ant.t and x == ant.x and y == ant.y and area == ant.area


@inner
def take(ant: Any, t: float, x: float, y: float, area: int) -> None:
    ant.rows += 1
    ant.t, ant.x, ant.y, ant.area = t, x, y, area


@inner
def _describe(row: Any, ant: Any, lag: float, t: float, x: float, y: float, area: int) -> None:
    row.area, row.x, row.y = area, x, y
    row.wait = row.step = row.bend = row.stride = row.drift = np.nan
    if ant.rows:
        row.wait, row.step = microseconds(t - ant.t) / MICRO, math.sqrt((x - ant.x) ** 2 + (y - ant.y) ** 2)
    trail, back = ant.trail, 1
    while 2 * back + 2 <= min(ant.rows, TRAIL) and t - trail[(ant.rows - back) % TRAIL, 0] < 0.999 * lag:
        back += 1
    near, far = (ant.rows - back) % TRAIL, (ant.rows - 2 * back) % TRAIL
    if ant.rows >= 2 and t > trail[far, 0]:
        part = (trail[near, 0] - trail[far, 0]) / (t - trail[far, 0])
        dx, dy = x - trail[far, 1], y - trail[far, 2]
        off_x, off_y = trail[near, 1] - trail[far, 1] - part * dx, trail[near, 2] - trail[far, 2] - part * dy
        row.bend, row.stride = 2 * math.sqrt(off_x**2 + off_y**2), math.sqrt(dx**2 + dy**2)
        back = min(max(2 * back, int(2 * back * lag / NOISE_LAG / (t - trail[far, 0]))), ant.rows, TRAIL)
        far = (ant.rows - back) % TRAIL
        row.drift = math.sqrt((x - trail[far, 1]) ** 2 + (y - trail[far, 2]) ** 2)


@inner
def _note_leap(leaps: Floats, number: int, suspects: Floats, ant: Any, x: float, y: float) -> None:
    length = math.sqrt((x - ant.x) ** 2 + (y - ant.y) ** 2)
    for k in range(len(suspects) if ant.rows and length > 0 else 0):
        if x == y == suspects[k] or ant.x == ant.y == suspects[k]:
            leaps[number, k, 0] += 1
            leaps[number, k, 1] += math.log(length)


@loop
def _survey(
    batch: Batch,
    ants: Records,
    period: int,
    lag: float,
    sampled: Records,
    arrived: Records,
    suspects: Floats,
    leaps: Floats,
) -> tuple[int, int, int]:
    """Returns the row at which it stopped, and how many it wrote of `sampled` and of `arrived`."""
    n_sampled = n_arrived = 0
    for i in range(len(batch.t)):
        number, t, x, y, area = row_at(batch, i)
        ant, side = ants[number], area & 1
        box = ant.box
        within = box[side, 0] <= x <= box[side, 2] and box[side, 1] <= y <= box[side, 3]
        suspect = x == y or ant.x == ant.y
        if suspect or not (within and area >= 0 and ant.t < t < ant.calm_until):
            if not is_whole(t, x, y, area):
                ant.empty += 1
                continue
            if not ant.counted:
                ant.rows += 1
                continue
            if is_repeated(ant, t, x, y, area):
                ant.repeated += 1
                continue
            if abs(t) > LATEST_S or (t, x, y, area) < (ant.t, ant.x, ant.y, ant.area):
                return i, 0, 0
            ant.tied += t == ant.t
            if suspect:
                _note_leap(leaps, number, suspects, ant, x, y)
            if ant.rows == 0:
                ant.first, ant.shift = (
                    microseconds(t),
                    microseconds(batch.offset[min(i, len(batch.offset) - 1)]),
                )
            now = (microseconds(t) + ant.shift) // period
            if ant.rows == 0 or now != ant.period:
                ant.period, ant.calm_until = now, ((now + 1) * period - ant.shift) / MICRO - EARLY_S
                arrived[n_arrived].ant, arrived[n_arrived].period = number, now
                arrived[n_arrived].rows = ant.rows
                n_arrived += 1
            box[side, 0], box[side, 1] = min(box[side, 0], x), min(box[side, 1], y)
            box[side, 2], box[side, 3] = max(box[side, 2], x), max(box[side, 3], y)
        if (ant.rows + ant.seed) & ant.mask == 0:
            sampled[n_sampled].ant, sampled[n_sampled].lot = number, ant.rows + ant.seed
            _describe(sampled[n_sampled], ant, lag, t, x, y, area)
            n_sampled += 1
        trail, at = ant.trail, ant.rows & (TRAIL - 1)
        trail[at, 0], trail[at, 1], trail[at, 2] = t, x, y
        take(ant, t, x, y, area)
    return len(batch.t), n_sampled, n_arrived
