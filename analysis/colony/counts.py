"""Where each ant was on each day, and whether it moved: all that the mixture needs of the positions."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.colony.counting.settings import CountSettings
from analysis.trajectory import Floats

NEST, FORAGING = "nest", "foraging"
FOLDS = 5


@dataclass(frozen=True)
class Grid:
    """Square cells over one area, in the positions' own unit. Cell (0, 0) has its least corner at x0, y0."""

    area: str
    """`NEST`, `FORAGING`, or empty where the positions name no area."""
    x0: float
    y0: float
    cell: float
    columns: int
    rows: int


@dataclass(frozen=True, eq=False)
class Counts:
    """One colony's time, as a sparse table with a row for each ant-day, fold and word that occurs.

    A place is a cell of a grid: the grids' cells follow one another, each grid row by row from its least y.
    A word is `2 * place + active`. The rows are sorted by ant-day, then word, then fold.
    """

    colony: str
    ants: tuple[str, ...]
    grids: tuple[Grid, ...]
    has_activity: bool
    """False if the positions are too sparse to tell, or location alone was asked for. Words are then even."""
    period_s: float
    ant: NDArray[np.int32]
    """For each ant-day, sorted by ant and then by day: its place in `ants`."""
    day: NDArray[np.int32]
    """For each ant-day: the period, counted from 1 at the colony's first."""
    ant_day: NDArray[np.int32]
    word: NDArray[np.int32]
    fold: NDArray[np.uint8]
    """Consecutive blocks of time go to consecutive folds, so that whole blocks can be held out."""
    weight: Floats
    """A number of positions. Where the last position is held, it is time, in usual sampling intervals."""
    notes: tuple[str, ...] = ()
    """Plain sentences on what was left out or decided while counting."""
    settings: CountSettings | None = None
    """Those really used for this colony: the cell size, the tolerance and the columns are filled in."""
    interval_s: float | None = None
    """The usual time between an ant's positions."""
    start_s: float = 0.0
    """When the first period begins, in the positions' seconds. If `dated`, from 1970 by the local clock."""
    dated: bool = False

    @property
    def places(self) -> int:
        return sum(grid.columns * grid.rows for grid in self.grids)
