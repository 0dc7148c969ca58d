"""A generated colony whose behaviours are known: for trying the analysis, and for testing it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from analysis.colony.counts import FORAGING, NEST
from analysis.errors import AntwalkError
from analysis.segmentation.compiled import loop
from analysis.trajectory import Floats

WIDTH, HEIGHT = 120.0, 80.0  # of each area, in mm. The foraging area lies to the right of the nest.
DOOR_Y, DOOR_REACH = 40.0, 1.5
WANDERING, COMMUTING = 1.5, 6.0  # mm/s
MEAN_REST_S, LEAST_REST_S = 200.0, 70.0
TICK_S = 2.0  # the longest step of the walk, however seldom positions are written
BATCH_ROWS = 1 << 20
X, Y, GOAL_X, GOAL_Y, HEADING, BEHAVIOUR, BOUT_LEFT, REST_LEFT, ARRIVED = range(9)


class Habit(NamedTuple):
    name: str
    active: float
    """The share of its time that an ant walks, once it has arrived."""
    haunts: tuple[tuple[float, float, float], ...]
    """Three places that it goes to, as x, y and standard deviation in mm."""


HABITS = (
    Habit("nurse", 0.26, ((27, 44, 6), (34, 48, 6), (32, 39, 7))),
    Habit("forager", 0.45, ((205, 60, 8), (190, 20, 7), (150, 40, 15))),
    Habit("patroller", 0.34, ((62, 55, 11), (66, 32, 11), (84, 48, 11))),
    Habit("cleaner", 0.40, ((92, 10, 6), (74, 10, 7), (50, 12, 8))),
    Habit("guard", 0.30, ((112, 42, 5), (110, 62, 6), (126, 40, 5))),
)
CAREER = (0, 2, 3, 4, 1)  # the order in which an ageing ant takes up the habits


@dataclass(frozen=True)
class ExampleColony:
    """Ants that switch between behaviours in bouts, by weights that drift from nursing to foraging.

    They walk from place to place, and rest for more than a minute at a time. Positions are in mm.
    """

    behaviours: int = 3
    ants: int = 40
    days: int = 8
    period_s: float = 86_400.0
    rate_hz: float = 0.1
    seed: int = 0
    two_areas: bool = True
    """If not, the same floor is one area, and the positions have no column `area`."""
    bout_s: float = 1200.0
    """The mean time for which an ant keeps to one behaviour."""
    noise: float = 0.14
    """The standard deviation of x and of y, in mm."""
    missed: float = 0.05
    """The share of positions that are missing."""
    colony: str = "example"

    def __post_init__(self) -> None:
        if not 1 <= self.behaviours <= len(HABITS):
            raise AntwalkError(f"An example colony has 1 to {len(HABITS)} behaviours")

    @property
    def ant_names(self) -> tuple[str, ...]:
        """In the order of `true_weights`, which is also that of the counts."""
        return tuple(f"ant{i + 1:0{len(str(self.ants))}}" for i in range(self.ants))

    @property
    def behaviour_names(self) -> tuple[str, ...]:
        """From the youngest ants' to the oldest's, in the order of `true_weights`."""
        return tuple(habit.name for habit in self._habits)

    @property
    def brood_zone(self) -> Floats:
        """The corners of the brood pile in the nest, shape (n, 2)."""
        angle = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        return np.column_stack([31 + 17 * np.cos(angle), 44 + 17 * np.sin(angle)])

    def positions(self) -> pa.Table:
        """`colony, ant, time, x, y, area`, in time order."""
        return pa.concat_tables(table for table, _ in self._batches())

    def write(self, path: Path) -> None:
        """Write the positions as Parquet, without holding them all."""
        tables = (table for table, _ in self._batches())
        first = next(tables)
        labels = [name for name in first.column_names if name not in ("x", "y")]
        with pq.ParquetWriter(path, first.schema, use_dictionary=labels) as writer:
            writer.write_table(first)
            for table in tables:
                writer.write_table(table)

    def true_weights(self) -> Floats:
        """The share of each ant's day that it really spent in each behaviour: (ants, days, behaviours)."""
        *_, spent = (spent for _, spent in self._batches())
        return spent / spent.sum(axis=2, keepdims=True)

    @property
    def _habits(self) -> list[Habit]:
        return [HABITS[i] for i in CAREER if i < self.behaviours]

    def _leanings(self, rng: np.random.Generator) -> Floats:
        """The chance that a bout is of each behaviour, for each ant and day."""
        last = self.behaviours - 1
        start = rng.permutation(np.linspace(-0.8, last + 0.3, self.ants))
        age = start[:, None] + rng.normal(0.6 / self.days, 0.15, (self.ants, self.days)).cumsum(axis=1)
        distance = age.clip(-0.3, last + 0.3)[..., None] - np.arange(self.behaviours)
        weights = (np.exp(-0.5 * (distance / 0.5) ** 2) + 0.005) * rng.gamma(4, size=distance.shape)
        return weights / weights.sum(axis=2, keepdims=True)

    def _batches(self) -> Iterator[tuple[pa.Table, Floats]]:
        """Stretches of positions, each with the time spent in the behaviours so far."""
        rng = np.random.default_rng(self.seed)
        leanings = self._leanings(rng).cumsum(axis=2)
        haunts = np.array([habit.haunts for habit in self._habits], float)
        active = np.array([habit.active for habit in self._habits])
        spent, state = np.zeros_like(leanings), np.zeros((self.ants, 9))
        state[:, BEHAVIOUR] = -1
        steps, stride = round(self.days * self.period_s * self.rate_hz), max(1, BATCH_ROWS // self.ants)
        for first in range(0, steps, stride):
            times = np.arange(first, min(first + stride, steps)) / self.rate_hz
            days = np.minimum(times // self.period_s, self.days - 1).astype(np.int64)
            xy = _live(rng, state, days, 1 / self.rate_hz, self.bout_s, leanings, haunts, active, spent)
            yield self._observed(rng, times, xy), spent

    def _observed(self, rng: np.random.Generator, times: Floats, xy: Floats) -> pa.Table:
        seen = np.flatnonzero(rng.random(len(xy)) >= self.missed)
        x, y = xy[seen, 0], xy[seen, 1]
        outside = (x > WIDTH) & self.two_areas
        columns = {
            "colony": _labels(np.zeros(len(seen), np.int32), (self.colony,)),
            "ant": _labels(seen % self.ants, self.ant_names),
            "time": times[seen // self.ants],
            "x": x - WIDTH * outside + rng.normal(0, self.noise, len(seen)),
            "y": y + rng.normal(0, self.noise, len(seen)),
        }
        return pa.table(columns | ({"area": _labels(outside, (NEST, FORAGING))} if self.two_areas else {}))


def _labels(codes: NDArray[np.generic], names: tuple[str, ...]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(codes.astype(np.int32), list(names))


@partial(loop, allocates=True)
def _live(
    rng: np.random.Generator,
    state: Floats,
    days: NDArray[np.int64],
    step_s: float,
    bout_s: float,
    leanings: Floats,
    haunts: Floats,
    active: Floats,
    spent: Floats,
) -> Floats:
    """Every ant's true position at each step, as rows in time order."""
    ants, ticks = len(state), int(np.ceil(step_s / TICK_S))
    xy = np.empty((len(days) * ants, 2))
    for a in range(ants):
        ant = state[a]
        for step, day in enumerate(days):
            if ant[BOUT_LEFT] <= 0 and ant[REST_LEFT] <= 0:
                _begin_bout(rng, ant, leanings[a, day], haunts)
                ant[BOUT_LEFT] = bout_s * rng.gamma(2.0, 0.5)
            z = int(ant[BEHAVIOUR])
            xy[step * ants + a, 0], xy[step * ants + a, 1] = ant[X], ant[Y]
            spent[a, day, z] += 1
            ant[BOUT_LEFT] -= step_s
            for _ in range(ticks):
                if ant[REST_LEFT] > 0:
                    ant[REST_LEFT] -= step_s / ticks
                    continue
                _walk(rng, ant, haunts[z], step_s / ticks)
                mean_walk_s = MEAN_REST_S * active[z] / (1 - active[z])
                if ant[ARRIVED] and rng.random() < step_s / ticks / mean_walk_s:
                    ant[REST_LEFT] = LEAST_REST_S + rng.exponential(MEAN_REST_S - LEAST_REST_S)
    return xy


@partial(loop, allocates=True)
def _begin_bout(rng: np.random.Generator, ant: Floats, cumulative: Floats, haunts: Floats) -> None:
    z, before = min(int(np.searchsorted(cumulative, rng.random())), len(haunts) - 1), ant[BEHAVIOUR]
    if z != before:
        ant[BEHAVIOUR], ant[ARRIVED] = z, 0
        _choose_goal(rng, ant, haunts[z])
    if before < 0:
        ant[X], ant[Y] = ant[GOAL_X], ant[GOAL_Y]


@partial(loop, allocates=True)
def _choose_goal(rng: np.random.Generator, ant: Floats, haunts: Floats) -> None:
    x, y, spread = haunts[int(rng.random() * len(haunts))]
    ant[GOAL_X] = min(max(rng.normal(x, spread), 1.0), 2 * WIDTH - 1)
    ant[GOAL_Y] = min(max(rng.normal(y, spread), 1.0), HEIGHT - 1)


@partial(loop, allocates=True)
def _walk(rng: np.random.Generator, ant: Floats, haunts: Floats, seconds: float) -> None:
    """One step of a meandering walk to the goal, by way of the door if that lies in the other area."""
    in_nest = ant[X] <= WIDTH
    by_door = in_nest != (ant[GOAL_X] <= WIDTH)
    x, y = (WIDTH + (1 if in_nest else -1), DOOR_Y) if by_door else (ant[GOAL_X], ant[GOAL_Y])
    dx, dy = x - ant[X], y - ant[Y]
    step = seconds * (WANDERING if ant[ARRIVED] else COMMUTING)
    if dx * dx + dy * dy <= max(step, DOOR_REACH * by_door) ** 2:
        ant[X], ant[Y] = x, y
        if not by_door:
            ant[ARRIVED] = 1
            _choose_goal(rng, ant, haunts)
        return
    kept = np.exp(-seconds / 3)
    ant[HEADING] = kept * ant[HEADING] + rng.normal(0, 0.5 * np.sqrt(1 - kept * kept))
    heading = np.arctan2(dy, dx) + ant[HEADING]
    least, most = (0.5, WIDTH) if in_nest else (WIDTH + 0.01, 2 * WIDTH - 0.5)
    ant[X] = min(max(ant[X] + step * np.cos(heading), least), most)
    ant[Y] = min(max(ant[Y] + step * np.sin(heading), 0.5), HEIGHT - 0.5)
