"""Drawing Figures 7 and 8, and the chart of every ant."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from analysis.colony.results import UNDETERMINED, Indices
from analysis.colony.sections.palette import (
    UNDETERMINED_COLOUR,
    behaviour_colours,
    rgb,
    simplex_corners,
    simplex_xy,
)
from analysis.publication.canvas import Canvas, Row
from analysis.trajectory import Floats

ABSENT = UNDETERMINED - 1
KEY_ROW = Row(1, aspect=0.09, tallest_mm=7.5)
_MOST_VECTOR_DOTS = 3000
_MM_PER_ANT = 2.4
_ABOVE_CORNER_PT = 9
_GOLDEN = 0.618034  # its multiples spread evenly, without random numbers


class Days(NamedTuple):
    """Determined ant-days: those of a colony, or of one ant."""

    title: str
    names: tuple[str, ...]
    day: NDArray[np.int32]
    weights: Floats
    last_day: int
    """Of the colony."""


class Chart(NamedTuple):
    title: str
    names: tuple[str, ...]
    ants: Sequence[str]
    """Empty if there is no room to name them."""
    dominant: Indices
    """Ants by days: a behaviour, `UNDETERMINED` or `ABSENT`."""


def behaviour_key(axes: Any, names: Sequence[Sequence[str]], undetermined: bool = False) -> None:
    """In the axes of `KEY_ROW`."""
    every = list(dict.fromkeys(name for own in sorted(names, key=len, reverse=True) for name in own))
    labels = every + ["undetermined"] * undetermined
    colours = behaviour_colours(every) + [UNDETERMINED_COLOUR] * undetermined
    axes.set_axis_off()
    patches = [Patch(color=colour) for colour in colours]
    axes.legend(patches, labels, loc="center", ncols=8, handlelength=1, columnspacing=0.8).set_in_layout(
        False
    )


def dots(axes: Any, x: Floats, y: ArrayLike, colours: ArrayLike) -> None:
    """Smaller and fainter the more they are."""
    size, alpha = np.clip(100 / np.sqrt(len(x)), 1.5, 9), 0.7 if len(x) < 1000 else 0.4
    axes.scatter(x, y, size, colours, alpha=alpha, linewidths=0, rasterized=len(x) > _MOST_VECTOR_DOTS)


def draw_simplices(canvas: Canvas, panels: Sequence[Days], day: str) -> None:
    (made,) = canvas.panels(Row(len(panels), aspect=1.0, least_mm=42, tallest_mm=78))
    for axes, panel in zip(made, panels, strict=True):
        x, y = simplex_xy(panel.weights).T
        colours = rgb(behaviour_colours(panel.names))[panel.weights.argmax(axis=1)]
        if len(panel.names) == 2:
            apart = np.arange(len(x)) * _GOLDEN % 1 - 0.5
            dots(axes, x, panel.day + 0.6 * apart, colours)
            first, second = panel.names
            axes.set_xticks((0, 0.5, 1), (f"0\nall {first}", "0.5", f"1\nall {second}"))
            axes.set(xlim=(-0.04, 1.04), xlabel=f"Weight of {second}", ylim=(panel.last_day + 0.7, 0.3))
            _day_axis(axes.yaxis, day)
        else:
            _polygon(canvas, axes, panel.names)
            dots(axes, x, y, colours)
        axes.set_title(panel.title, pad=_ABOVE_CORNER_PT)


def draw_paths(canvas: Canvas, panels: Sequence[Days], day: str) -> None:
    barred = [panel.names for panel in panels if len(panel.names) != 3]
    row = Row(len(panels), aspect=0.9 if barred else 1.15, least_mm=42 if barred else 29, tallest_mm=55)
    made, *key = canvas.panels(row, *[KEY_ROW] * bool(barred))
    for axes, panel in zip(made, panels, strict=True):
        if len(panel.names) == 3:
            _path(canvas, axes, panel)
        else:
            _bars(axes, panel, day)
        axes.set_title(panel.title, pad=_ABOVE_CORNER_PT)
    if barred:
        behaviour_key(key[0][0], barred)


def draw_charts(canvas: Canvas, panels: Sequence[Chart], day: str) -> None:
    named, most = bool(panels[0].ants), max(len(panel.dominant) for panel in panels)
    height = max(most * _MM_PER_ANT, 12) + 14 if named else 52
    # A panel's height is set outright. Its aspect only keeps it from being narrowed or cut short.
    row = Row(len(panels), aspect=height / 42, least_mm=42, tallest_mm=height)
    made, (key,) = canvas.panels(row, KEY_ROW)
    for axes, panel in zip(made, panels, strict=True):
        ants, days = panel.dominant.shape
        colours = rgb([*behaviour_colours(panel.names), UNDETERMINED_COLOUR, UNDETERMINED_COLOUR])
        cells = np.dstack([colours[panel.dominant], panel.dominant != ABSENT])
        axes.imshow(cells, extent=(0.5, days + 0.5, ants + 0.5, 0.5), aspect="auto", interpolation="none")
        if named:
            axes.set_yticks(range(1, ants + 1), panel.ants)
            ground = canvas.figure.get_facecolor()
            axes.hlines(np.arange(1, ants) + 0.5, 0.5, days + 0.5, color=ground, linewidth=0.3)
            axes.set(xlim=(0.5, days + 0.5), ylim=(most + 0.5, 0.5))
            axes.tick_params(axis="y", length=0)
            axes.spines["left"].set_visible(False)
            axes.spines["bottom"].set_position(("data", ants + 0.5))
        else:
            axes.set_ylabel("Ant")
            axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
        axes.set_title(panel.title)
        _day_axis(axes.xaxis, day)
    doubtful = any((panel.dominant == UNDETERMINED).any() for panel in panels)
    behaviour_key(key, [panel.names for panel in panels], doubtful)


def _day_axis(axis: Any, day: str) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axis.set_label_text(day.capitalize())


def _polygon(canvas: Canvas, axes: Any, names: Sequence[str]) -> None:
    corners = simplex_corners(len(names))
    axes.fill(*corners.T, fill=False, color=canvas.ink, alpha=0.4, linewidth=0.5, zorder=0)
    outwards = corners - corners.mean(axis=0)
    for name, corner, way in zip(names, corners, outwards / np.hypot(*outwards[0]), strict=True):
        axes.annotate(
            name, corner, 7 * way, textcoords="offset points", ha="center", va="center", fontweight="bold"
        )
    axes.margins(0.13)
    axes.set_aspect("equal")
    axes.set_axis_off()


def _path(canvas: Canvas, axes: Any, panel: Days) -> None:
    _polygon(canvas, axes, panel.names)
    xy = simplex_xy(panel.weights)
    steps, styles = np.stack([xy[:-1], xy[1:]], axis=1), np.where(np.diff(panel.day) > 1, ":", "-").tolist()
    width = 0.7 if len(xy) <= 30 else 0.3
    if len(steps):
        axes.add_collection(
            LineCollection(list(steps), colors=canvas.ink, lw=width, linestyles=styles, zorder=1)
        )
    colours = rgb(behaviour_colours(panel.names))[panel.weights.argmax(axis=1)]
    axes.scatter(*xy.T, 14 * width, colours, linewidths=0, zorder=2)
    for end, marker in (0, "o"), (-1, "s"):
        axes.plot(*xy[end], marker, ms=5.5, mfc="none", mec=canvas.ink)


def _bars(axes: Any, panel: Days, day: str) -> None:
    tops = np.zeros((panel.last_day, len(panel.names) + 1))
    tops[panel.day - 1, 1:] = panel.weights.cumsum(axis=1)
    edges = np.arange(panel.last_day + 1) + 0.5
    for z, colour in enumerate(behaviour_colours(panel.names)):
        axes.stairs(tops[:, z + 1], edges, baseline=tops[:, z], fill=True, color=colour, linewidth=0)
    axes.set(xlim=edges[[0, -1]], ylim=(0, 1), yticks=(0, 0.5, 1), ylabel="Weight")
    _day_axis(axes.xaxis, day)
