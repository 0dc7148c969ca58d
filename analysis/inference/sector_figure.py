"""Figure 5: heading share, speed, free path and persistence in each sector."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from analysis.inference.wording import field_of, limits, short_name
from analysis.publication.canvas import COLOURS, Canvas, Row
from analysis.publication.content import Plot
from analysis.trajectory import Floats
from analysis.walker.results import Analysis, Group
from analysis.walker.statistics import sector_headings
from analysis.walker.wording import shown_unit

GROUPS_PER_FIGURE, MOST_GROUPS = 6, 12
_FEWEST_SECTORS = 3
_RAW = COLOURS[1]
_LETTERS_PER_MM = 0.62


@dataclass(frozen=True, eq=False)
class _Quantity:
    title: str
    unit: str
    values: Floats
    """Shape (groups, sectors, 4): the corrected value, its limits, and the raw value."""

    @property
    def span(self) -> tuple[float, float]:
        """Round limits that hold every value, and all but the widest intervals."""
        points = np.nan_to_num(self.values[..., [0, 3]])
        top = max(points.max(), min(np.nan_to_num(self.values[..., 2]).max(), 1.15 * points.max()))
        if not self.unit:
            return (-1.0 if points.min() < 0 else 0.0), 1.0
        return 0.0, float(np.asarray(MaxNLocator(9).tick_values(0, top or 1))[-1])


def sector_plots(analysis: Analysis) -> tuple[list[Plot], list[str]]:
    """The figures, and sentences about what they leave out."""
    if analysis.settings.sectors < _FEWEST_SECTORS:
        return [], [f"The figure by heading needs at least {_FEWEST_SECTORS} sectors."]
    groups = analysis.groups[:MOST_GROUPS]
    missing = []
    if len(groups) < len(analysis.groups):
        missing.append(f"The figures show the first {MOST_GROUPS} groups; the sectors table holds them all.")
    unit, factor = shown_unit(analysis.unit)
    values = (
        np.array([_values(group) for group in groups]) * np.array([100, factor, factor, 1])[:, None, None]
    )
    titles = ["Share of the distance", "Speed", "Mean free path λ", "Persistence g"]
    if np.isnan(values[:, 2, :, 0]).all():
        titles[2:] = "Raw segment length", "Raw mean cosine"
    units = (" %", f" {unit}/s", f" {unit}", "")
    up = "Uphill" if analysis.settings.headings_from == "uphill" else "The way back to the release point"
    caption = (
        f"{up} is at the top{f', with one circle for each {field_of(analysis)}' * (len(groups) > 1)}. Filled "
        "points are corrected by simulation, with 95 % intervals (pale bars) cut off at the rim; a sector "
        "has none where the data cannot determine it. Open points are raw: the share, speed, mean length and "
        "mean cosine of segments, which also depend on noise, speed and ε."
    )
    plots = []
    for first in range(0, len(groups), GROUPS_PER_FIGURE):
        page = slice(first, first + GROUPS_PER_FIGURE)
        quantities = [_Quantity(titles[i], units[i], values[page, i]) for i in range(4)]
        names = [short_name(analysis, group) for group in groups[page]]
        draw = partial(_draw, field_of(analysis).capitalize(), names, quantities)
        name, title = "figure-5-headings", "Figure 5. The walk in each heading"
        if first:
            name, title = f"{name}-continued", f"{title}, continued"
        plots.append(Plot(name, title, caption, draw))
    return plots, missing


def _values(group: Group) -> Floats:
    raw, sectors = group.raw_by_sector, group.correction.by_sector
    rows = (
        (group.correction.shares or [None] * len(sectors), raw.distance / raw.distance.sum()),
        ([sector.speed for sector in sectors], raw.speed),
        ([sector.free_path for sector in sectors], raw.mean_length),
        ([sector.persistence for sector in sectors], raw.mean_cos),
    )
    return np.array([[(*limits(i), r) for i, r in zip(*row, strict=True)] for row in rows], float)


def _draw(field: str, names: Sequence[str], quantities: Sequence[_Quantity], canvas: Canvas) -> None:
    quantities = [quantity for quantity in quantities if np.isfinite(quantity.values).any()]
    lettered = [f"{letter}  {quantity.title}" for letter, quantity in zip("ABCD", quantities, strict=False)]
    scales = [f"centre {q.span[0]:g}, rim {q.span[1]:g}{q.unit}".replace("-", "−") for q in quantities]
    if len(names) == 1:
        (circles,) = canvas.panels(Row(len(quantities), polar=True, aspect=1.35, least_mm=36, tallest_mm=58))
        for axes, quantity, title, scale in zip(circles, quantities, lettered, scales, strict=True):
            _circle(axes, quantity, 0, 3, canvas.blue)
            axes.set_title(f"{title}\n{scale}")
    else:
        row = partial(Row, len(names), polar=True, aspect=1.2, least_mm=14, tallest_mm=38)
        rows = canvas.panels(
            *(row(f"{title} ({scale})") for title, scale in zip(lettered, scales, strict=True))
        )
        width = canvas.width_mm / len(names)
        room = int(width * _LETTERS_PER_MM)
        if len(field) + max(map(len, names)) < room:  # or an inclination above a circle looks like a heading
            names = [f"{field} {name}" for name in names]
        for circles, quantity in zip(rows, quantities, strict=True):
            for i, (axes, name) in enumerate(zip(circles, names, strict=True)):
                _circle(axes, quantity, i, min(width / 11, 3), canvas.blue)
                axes.set_title(shortened(name, room))
    handles, labels = circles[0].get_legend_handles_labels()
    count = 3 if any(np.isfinite(quantity.values[..., 0]).any() for quantity in quantities) else 1
    canvas.figure.legend(handles[:count], labels[:count], loc="outside lower center", ncols=count)


def shortened(name: str, most: int) -> str:
    """Names tend to differ at their ends, so the middle goes."""
    return name if len(name) <= most else f"{name[: (most - 1) // 2]}…{name[-(most // 2) :]}"


def _circle(axes: Any, quantity: _Quantity, group: int, marker: float, blue: str) -> None:
    value, low, high, raw = quantity.values[group].T
    angle, span = sector_headings(len(value)), quantity.span
    closed = np.append(np.arange(len(value)), 0)
    axes.plot(angle[closed], raw[closed], "o:", color=_RAW, mfc="none", ms=marker, lw=0.6, label="Raw")
    axes.plot(angle[closed], value[closed], "o-", color=blue, ms=0.8 * marker, label="Corrected")
    bars = np.clip([low, high, np.full(len(low), np.nan)], *span)
    axes.plot(
        np.repeat(angle, 3),
        bars.T.ravel(),
        color=blue,
        lw=0.8 * marker,
        alpha=0.3,
        solid_capstyle="butt",
        zorder=1,
        label="95 % interval",
    )
    axes.set(ylim=span, xticks=[], yticks=[])
    # One line for the grid costs far less to draw than ticks.
    ring, middle = np.linspace(0, 2 * np.pi, 73), np.mean(span)
    spokes = [(quarter * np.pi / 2, r) for quarter in range(4) for r in (np.nan, *span)]
    grid = np.vstack([np.column_stack([ring, np.full(len(ring), middle)]), spokes])
    axes.plot(*grid.T, color=COLOURS[-1], lw=0.3, alpha=0.6, zorder=0)
