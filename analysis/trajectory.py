"""One animal's path in the arena: the input of every analysis and export."""

import datetime
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Unit = Literal["m", "px"]
ROW = np.dtype([("frame", "<i8"), ("t", "<f8"), ("xy", "<f8", 2), ("status", "u1"), ("repeat", "?")])
"""A trajectory's row as studies store it and records checksum it, and so not to be changed."""
COLUMNS = ROW.names or ()


class Status(IntEnum):
    """Where a frame's position comes from. Files hold the name in lower case."""

    LOST = 0
    TRACKED = 1
    MANUAL = 2
    INTERPOLATED = 3


@dataclass(frozen=True)
class Metadata:
    """What the experimenter knows about one ant. None is unknown."""

    inclination_deg: float | None = None
    colony: str | None = None
    temperature_c: float | None = None
    humidity_pct: float | None = None
    date: datetime.date | None = None
    individual: str | None = None
    own: tuple[tuple[str, str], ...] = ()
    """The user's own fields, as name and text in the order of the names. None of them is empty."""


@dataclass(frozen=True, eq=False)
class Trajectory:
    """Positions in time order, one row per frame.

    +y is uphill, or up in the picture where there is no calibration. A lost frame has NaN
    in `xy`; a table that leaves such rows out shows the gap as a jump in `frame` and `t`.
    """

    name: str
    frame: NDArray[np.int64]
    t: Floats
    """Seconds, strictly increasing."""
    xy: Floats
    """Shape (n, 2), in `unit`."""
    status: NDArray[np.uint8]
    repeat: NDArray[np.bool_]
    """The camera repeated the picture before: the row is neither a stop nor a sample of the noise.

    With the status `INTERPOLATED`, it ends a rest for which a table has no rows (`held_rows`).
    """
    unit: Unit
    metadata: Metadata = field(default_factory=Metadata)
    arena: Floats | None = None
    """The corners of the calibrated arena, shape (n, 2), in the same coordinates as `xy`."""
    excluded: str = ""
    """Why the user has left this ant out. It then has no rows, and is only named in the results."""

    @classmethod
    def left_out(cls, name: str, metadata: Metadata, reason: str) -> Self:
        return replace(
            cls.from_positions(np.empty(0), np.empty((0, 2)), name, "m", metadata), excluded=reason
        )

    @classmethod
    def from_positions(
        cls, t: Floats, xy: Floats, name: str = "ant", unit: Unit = "m", metadata: Metadata | None = None
    ) -> Self:
        """A trajectory of consecutive frames, lost wherever a position is NaN."""
        status = np.where(np.isfinite(xy).all(axis=1), Status.TRACKED, Status.LOST).astype(np.uint8)
        frame, repeat = np.arange(len(t), dtype=np.int64), np.zeros(len(t), bool)
        return cls(name, frame, t, xy, status, repeat, unit, metadata or Metadata())

    def __len__(self) -> int:
        return len(self.t)

    def packed(self) -> NDArray[np.void]:
        """An array of `ROW`."""
        rows = np.empty(len(self), ROW)
        for name in COLUMNS:
            rows[name] = getattr(self, name)
        return rows

    def rows(self, which: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Self:
        return replace(
            self,
            frame=self.frame[which],
            t=self.t[which],
            xy=self.xy[which],
            status=self.status[which],
            repeat=self.repeat[which],
        )
