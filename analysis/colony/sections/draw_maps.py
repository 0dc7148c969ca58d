"""Drawing Figures 4 and 6."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm
from matplotlib.patheffects import withStroke
from matplotlib.ticker import LogLocator, MaxNLocator

from analysis.colony.counts import Grid
from analysis.colony.sections.draw_ants import KEY_ROW, behaviour_key
from analysis.colony.sections.palette import grid_edges, mixed_colours
from analysis.colony.sections.pictures import grey_pixels
from analysis.publication.canvas import Canvas, Row
from analysis.trajectory import Floats

SURE_POSITIONS = 50
"""In Figure 6, a cell with fewer is fainter, unless most cells have fewer still."""
_FAINTEST = 0.3
_PICTURE_DPI = 300
_OVER_PICTURE = 0.75
_PAGE_MM, _TALLEST_MM = 215, 95  # for all the maps of a figure, and for one
_LETTERING_MM = 10  # round a panel, for its title, ticks and labels
_SCALE = "viridis"


class Floor(NamedTuple):
    """One area of one colony."""

    title: str
    grid: Grid
    picture: tuple[str, tuple[float, float, float, float]] | None
    """Its path and its edges."""
    zones: Sequence[Sequence[tuple[float, float]]]
    y_down: bool
    unit: str

    @property
    def limits(self) -> Floats:
        """[[least x, greatest x], [least y, greatest y]] of the grid and the picture."""
        edges = np.array([grid_edges(self.grid), *(self.picture or ())[1:]]).reshape(-1, 2, 2)
        return np.column_stack([edges.min(axis=(0, 2)), edges.max(axis=(0, 2))])


class Map(NamedTuple):
    floor: Floor
    names: tuple[str, ...]
    chance: Floats
    """Rows by columns for one behaviour. For several, one such array for each."""
    positions: Floats | None = None
    """In each cell, where several behaviours are mixed."""
    title: str = ""


def draw_top_places(canvas: Canvas, panels: Sequence[Map], in_rows: bool) -> None:
    """`in_rows` gives each floor a row of its own."""
    rows = [list(row) for _, row in groupby(panels, lambda panel: id(panel.floor))] if in_rows else [panels]
    least, room = 28 if in_rows else 42, _PAGE_MM / len(rows)
    *made, (key,) = canvas.panels(
        *(_row(canvas, row, least, room, row[0].floor.title * in_rows) for row in rows),
        Row(1, aspect=0.16, tallest_mm=11),
    )
    low, high = (end(np.concatenate([p.chance.ravel() for p in panels])) for end in (np.nanmin, np.nanmax))
    low = min(low, high / 3)
    scale = LogNorm(low, high)
    pixels = cache(grey_pixels)
    for axes, panel in zip((axes for row in made for axes in row), panels, strict=True):
        _draw_map(canvas, axes, panel.floor, pixels, panel.chance, cmap=_SCALE, norm=scale)
        axes.set_title(panel.title if in_rows else f"{panel.floor.title}\n{panel.title}".strip())
        if in_rows and not axes.get_subplotspec().is_first_col():
            axes.tick_params(labelleft=False)
    bar = canvas.figure.colorbar(ScalarMappable(scale, _SCALE), cax=key, orientation="horizontal")
    steps = (1, 2, 3, 5, 7) if high < 10 * low else (1, 2, 5) if high < 300 * low else (1,)
    ticks = [t for t in LogLocator(subs=steps, numticks=20).tick_values(low, high) if low <= t <= high]
    bar.set_ticks(ticks, labels=[f"{tick:g}" for tick in ticks])
    bar.minorticks_off()
    bar.set_label("Chance of being in the cell, p(x | z)")


def draw_mixed_maps(canvas: Canvas, panels: Sequence[Map]) -> None:
    least = 60 if len(panels) <= 2 else 42
    made, (key,) = canvas.panels(_row(canvas, panels, least, _PAGE_MM), KEY_ROW)
    pixels = cache(grey_pixels)
    for axes, panel in zip(made, panels, strict=True):
        colours = mixed_colours(np.moveaxis(panel.chance, 0, -1), panel.names)
        if panel.positions is not None:
            sure = min(SURE_POSITIONS, float(np.median(panel.positions[panel.positions > 0])))
            colours[..., 3] *= np.interp(panel.positions, (0, sure), (_FAINTEST, 1))
        _draw_map(canvas, axes, panel.floor, pixels, colours)
        axes.set_title(panel.floor.title)
    behaviour_key(key, [panel.names for panel in panels])


def _row(canvas: Canvas, panels: Sequence[Map], least_mm: float, room_mm: float, title: str = "") -> Row:
    sides = np.array([np.ptp(panel.floor.limits, axis=1) for panel in panels])
    shape = float(np.clip(np.median(sides[:, 1] / sides[:, 0]), 0.25, 1.5))
    lines = np.ceil(len(panels) / max(int(canvas.width_mm / least_mm), 1))
    width = canvas.width_mm / np.ceil(len(panels) / lines)
    height = (width - _LETTERING_MM) * shape + _LETTERING_MM + 5
    return Row(
        len(panels),
        title,
        aspect=height / width,
        least_mm=least_mm,
        tallest_mm=min(room_mm / lines, _TALLEST_MM),
    )


def _draw_map(canvas: Canvas, axes: Any, floor: Floor, pixels: Any, cells: Floats, **colouring: Any) -> None:
    if floor.picture:
        path, edges = floor.picture
        side = round(max(axes.bbox.size) / canvas.figure.dpi * _PICTURE_DPI)
        axes.imshow(pixels(path, side), cmap="gray", extent=edges, interpolation="none")
    alpha = _OVER_PICTURE if floor.picture else None
    axes.imshow(
        cells, origin="lower", extent=grid_edges(floor.grid), interpolation="none", alpha=alpha, **colouring
    )
    for corners in floor.zones:
        halo = withStroke(linewidth=1.5, foreground="white")
        axes.fill(*np.transpose(corners), fill=False, color="black", linewidth=0.6, path_effects=[halo])
    x, y = floor.limits
    unit = f" ({floor.unit})" * bool(floor.unit)
    axes.set(xlim=x, ylim=y[::-1] if floor.y_down else y)
    place = axes.get_subplotspec()
    axes.set(xlabel=f"x{unit}" * place.is_last_row(), ylabel=f"y{unit}" * place.is_first_col())
    axes.spines[:].set_visible(True)
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
