"""The page that a plot draws on, at a journal's column width or on the screen."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#7F7F7F")
"""After Okabe and Ito: distinct with any colour vision, on white and on a dark ground."""
MM_PER_INCH = 25.4
_SKY_BLUE = COLOURS[5]
_BETWEEN_ROWS_MM = 2
_WIDEST = 1.6
"""Width over height, beyond which a panel is not stretched to fill its row."""


class Links(NamedTuple):
    """Drawn points that stand for an ant, and perhaps for a moment of its track."""

    axes: Any
    xy: np.ndarray
    """Shape (n, 2), in the axes' data."""
    ants: Sequence[str]
    t: np.ndarray | None
    """Seconds on the trajectory's clock."""


@dataclass(eq=False)
class Canvas:
    """A figure of fixed width, which grows as rows of panels are added."""

    figure: Figure
    width_mm: float
    ink: str = "black"
    """For lines and marks that are neither data colours nor axes."""
    links: list[Links] = field(default_factory=list)

    @property
    def blue(self) -> str:
        """For the ants' own data: the shade that stands out on the ground."""
        return _SKY_BLUE if sum(to_rgb(self.ink)) > 1.5 else COLOURS[0]

    def panels(self, *rows: Row) -> list[list[Any]]:
        """Lay out the whole figure, and return the axes of each row. A long row wraps."""
        shapes = []
        for row in rows:
            lines = math.ceil(row.count / max(int(self.width_mm / row.least_mm), 1))
            shapes.append((lines, math.ceil(row.count / lines)))
        heights = [
            lines * min(self.width_mm / across * row.aspect, row.tallest_mm) + 4 * bool(row.title)
            for row, (lines, across) in zip(rows, shapes, strict=True)
        ]
        self.figure.set_size_inches(self.width_mm / MM_PER_INCH, sum(heights) / MM_PER_INCH)
        gap = _BETWEEN_ROWS_MM * len(rows) / sum(heights)
        parts = self.figure.subfigures(len(rows), 1, squeeze=False, hspace=gap, height_ratios=heights)[:, 0]
        made = []
        for part, row, shape in zip(parts, rows, shapes, strict=True):
            needed = shape[1] * row.tallest_mm * max(_WIDEST, 1 / row.aspect)
            if needed < 0.7 * self.width_mm:
                spare = (self.width_mm - needed) / 2
                part = part.subfigures(1, 3, width_ratios=(spare, needed, spare))[1]
            if row.title:
                part.suptitle(row.title, x=0.005, ha="left", fontweight="bold")
            grid = part.add_gridspec(*shape)
            made.append([part.add_subplot(grid[i], polar=row.polar) for i in range(row.count)])
        return made

    def link(
        self, axes: Any, x: ArrayLike, y: ArrayLike, ants: Sequence[str], t: ArrayLike | None = None
    ) -> None:
        """Let a click on these points show the ant in the video."""
        self.links.append(Links(axes, np.column_stack([x, y]), ants, None if t is None else np.asarray(t)))


@dataclass(frozen=True)
class Row:
    """Panels of one kind, such as one for each group."""

    count: int
    title: str = ""
    polar: bool = False
    aspect: float = 1.0
    """Height over width of a panel, with its labels."""
    least_mm: float = 32
    tallest_mm: float = 65
