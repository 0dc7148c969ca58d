"""How positions are counted. Light to import."""

import math
from dataclasses import dataclass

from analysis.errors import AntwalkError

DAY_S = 86_400.0
PARQUET_ENDINGS, TEXT_ENDINGS = (".parquet", ".pq"), (".csv", ".tsv", ".txt", ".dat")
FILE_NAME = "(file name)"
"""Stands for a column that holds the name of each row's file, without its ending."""


@dataclass(frozen=True)
class Columns:
    """Which column holds what, in any letter case. None is guessed from the names; empty is no column."""

    colony: tuple[str, ...] | None = None
    """Several columns may name the colony together."""
    ant: str | None = None
    time: str | None = None
    """Seconds, or a date and time. Beside `day`, the time of day."""
    day: str | None = None
    """A day's number or a date."""
    x: str | None = None
    y: str | None = None
    area: str | None = None


@dataclass(frozen=True)
class CountSettings:
    """Lengths are in the positions' own unit. None is chosen for each colony from its positions."""

    cell: float | None = None
    still_s: float = 60.0
    """An ant that is still for longer is inactive, from the start of that spell."""
    tolerance: float | None = None
    """An ant is still while it keeps this near to its mean position in the spell."""
    period_s: float = DAY_S
    location_only: bool = False
    hold: bool = False
    """Hold each position until the ant's next, for trackers that write a row only on movement."""
    unread: str = ""
    """Leave out the ants whose name contains this text."""
    columns: Columns = Columns()

    def __post_init__(self) -> None:
        if self.cell is not None and not 0 < self.cell < math.inf:
            raise AntwalkError(f"The cell size must be more than 0, not {self.cell:g}")
        if self.tolerance is not None and not 0 <= self.tolerance < math.inf:
            raise AntwalkError(f"The tolerance must be 0 or more, not {self.tolerance:g}")
        for name, seconds in (("stillness time", self.still_s), ("period", self.period_s)):
            if not 0.001 <= seconds <= 1e9:
                raise AntwalkError(f"The {name} must be from 0.001 s to 30 years, not {seconds:g} s")
