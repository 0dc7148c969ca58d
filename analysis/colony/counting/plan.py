"""Between the two passes: each colony's grid and rules, and a number for each of its ant-days."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from analysis.colony.counting import choices
from analysis.colony.counting.batches import Roll
from analysis.colony.counting.settings import CountSettings
from analysis.colony.counting.survey import MICRO, Survey, Unsuitable
from analysis.trajectory import Floats
from analysis.words import natural

MOST_CELLS = 250_000
FENCED_PER_CELL = 40  # the fences enclose more cells than the ants visit, but not without limit
MOST_PERIODS = 10_000
MOST_ANT_DAYS = 5_000_000
LONGEST_HOLD_S = 6 * 3600.0
JITTER = 1.05  # a position a minute, by a clock that runs a little slow, still shows the one-minute rule


@dataclass(frozen=True, eq=False)
class Plan:
    """How one colony is counted."""

    colony: str
    ants: NDArray[np.intp]
    """Their numbers in the roll, in the order of their names."""
    settings: CountSettings
    """With the cell size and the tolerance filled in."""
    cell: float
    interval_s: float
    fences: Floats
    """For each area, [[least x, least y], [greatest x, greatest y]]. Rows outside are strays."""
    corners: Floats
    """For each area, the least cell in x and y, counted from the origin."""
    shapes: NDArray[np.int64]
    """For each area, its columns and rows."""
    first_period: int
    periods: int

    @property
    def bridge_s(self) -> float:
        """The longest gap that counts towards a still spell, if the ant is in the same place after it."""
        return max(self.settings.still_s / 4, min(3.5 * self.interval_s, self.settings.still_s))

    @property
    def places(self) -> int:
        return int(self.shapes.prod(axis=1).sum())


def plans(found: Survey, roll: Roll, settings: CountSettings) -> list[Plan]:
    members: dict[str, list[int]] = {}
    counted = [n for n in np.flatnonzero(found.ants["rows"]).tolist() if roll.is_counted(n)]
    for number in sorted(counted, key=lambda number: tuple(map(natural, roll.names[number]))):
        members.setdefault(roll.names[number][0], []).append(number)
    if not members:
        unread = f", and {settings.unread!r} in no ant's name" if settings.unread else ""
        raise Unsuitable(f"no row has an ant, a time, x and y{unread}")
    made = [_plan(colony, np.array(ants), found, settings) for colony, ants in members.items()]
    if (ant_days := sum(len(plan.ants) * plan.periods for plan in made)) > MOST_ANT_DAYS:
        raise Unsuitable(
            f"{ant_days:,} periods of single ants are more than {MOST_ANT_DAYS:,}: "
            "choose a longer period, or check the column that names the ant"
        )
    return made


def _plan(colony: str, numbers: NDArray[np.intp], found: Survey, settings: CountSettings) -> Plan:
    ants, sample = found.ants[numbers], found.samples[colony]
    interval_s = choices.usual_interval(sample, otherwise=max(settings.period_s, 2 * LONGEST_HOLD_S))
    fences = np.stack([ants["box"][..., :2].min(axis=0), ants["box"][..., 2:].max(axis=0)], axis=1)
    present = np.flatnonzero(np.isfinite(fences[:, 0, 0]))
    reaches = []
    for area in present:
        within = sample[sample["area"] == area]
        reach, fences[area] = choices.bounds(np.column_stack([within["x"], within["y"]]), fences[area])
        reaches.append(reach)
    cell = settings.cell or choices.cell_size(reaches, int(ants["rows"].sum()), interval_s)
    corners, shapes = np.zeros((2, 2)), np.zeros((2, 2))
    corners[present] = np.floor(fences[present, 0] / cell)
    shapes[present] = np.floor(fences[present, 1] / cell) - corners[present] + 1
    needed = sum(math.prod((np.floor((reach[1] - reach[0]) / cell) + 1).tolist()) for reach in reaches)
    needed = max(needed, sum(map(math.prod, shapes.tolist())) / FENCED_PER_CELL)
    if not needed <= MOST_CELLS:
        raise Unsuitable(
            f"a cell size of {cell:g} gives {needed:.3g} cells, and the limit is {MOST_CELLS:,}: "
            "choose larger cells"
        )
    period = round(settings.period_s * MICRO)
    first, last = (ants["first"] + ants["shift"]).min(), (found.last[numbers] + ants["shift"]).max()
    periods = int(last // period - first // period + 1)
    if periods > MOST_PERIODS:
        raise Unsuitable(
            f"the times span {periods:,} periods, and the limit is {MOST_PERIODS:,}: "
            "choose a longer period, or look for a wrong time"
        )
    sparse = interval_s > (LONGEST_HOLD_S if settings.hold else JITTER * settings.still_s)
    used = replace(settings, cell=cell, location_only=settings.location_only or sparse)
    if not used.location_only and settings.tolerance is None:
        used = replace(used, tolerance=choices.tolerance(sample))
    first_period = int(first // period)
    return Plan(
        colony, numbers, used, cell, interval_s, fences, corners, shapes.astype(int), first_period, periods
    )
