"""Each group's corrected parameters side by side, with a point for each ant where one ant can give it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator

from analysis.inference.comparisons import MOST_GROUPS, colony_names, parameters_of
from analysis.inference.sector_figure import shortened
from analysis.inference.wording import field_of, limits, short_name
from analysis.publication.canvas import COLOURS, Canvas, Row
from analysis.publication.content import Plot
from analysis.trajectory import Floats
from analysis.walker.correction import FEWEST_SEGMENTS
from analysis.walker.groups import UNKNOWN
from analysis.walker.results import Analysis, Group
from analysis.walker.statistics import ratios, tally
from analysis.walker.sums import SPEED, TRANSPORT
from analysis.walker.wording import shown_unit

_GOLDEN = 0.618
_WIDEST_LINEAR = 3
_MARKERS = "os^Dv<>"


@dataclass(frozen=True, eq=False)
class _Panel:
    label: str
    estimates: Floats
    """Shape (groups, 3)."""
    by_ant: Floats
    """NaN where an ant has no point."""


@dataclass(frozen=True, eq=False)
class _Layout:
    field: str
    groups: Sequence[str]
    ants: Sequence[str]
    x: Floats
    colonies: np.ndarray


def group_plots(analysis: Analysis) -> list[Plot]:
    """No figure for a lone ant, whose numbers are all in the headline."""
    groups = analysis.groups
    ants = [ant for group in groups for ant in group.ants]
    if len(ants) < 2:
        return []
    unit, factor = shown_unit(analysis.unit)
    nothing = np.full(len(ants), np.nan)
    panels = []
    for label, name, scale, by_ant in (
        (f"Mean free path λ ({unit})", "free_path", factor, nothing),
        ("Persistence g", "persistence", 1, nothing),
        (f"Speed ({unit}/s)", "speed", factor, np.concatenate([_speeds(g) for g in groups])),
        (f"λ / (1 − g) ({unit})", "transport", factor, np.concatenate([_transports(g) for g in groups])),
    ):
        estimates = np.array([limits(getattr(group.correction.overall, name)) for group in groups], float)
        if np.isfinite(estimates).any() or np.isfinite(by_ant).any():
            panels.append(_Panel(label, estimates * scale, by_ant * scale))
    x = [
        i + (0.5 * ((np.arange(len(g.ants)) * _GOLDEN + 0.5) % 1) - 0.38) * (len(g.ants) > 1)
        for i, g in enumerate(groups)
    ]
    colonies = np.array([name for group in groups for name in colony_names(group)])
    names, field = [short_name(analysis, group) for group in groups], field_of(analysis)
    if names == [UNKNOWN]:
        names, field = ["All ants"], ""
    layout = _Layout(field, names, ants, np.concatenate(x), colonies)
    caption = (
        "Each group's corrected estimate with its 95 % interval, where the data determine it (a very wide "
        "one runs off the top). Small points are ants, given their group's correction: all for speed, "
        f"and those with at least {FEWEST_SEGMENTS} whole segments for the transport mean free path "
        "λ / (1 − g). One ant's path is seldom long enough to tell λ from g."
    )
    return [Plot("figure-groups", "Corrected parameters by group", caption, partial(_draw, layout, panels))]


def _speeds(group: Group) -> Floats:
    raw = ratios(tally(group.segments, group.segments.ant, len(group.ants)))[:, SPEED]
    return raw * group.speed / group.raw.speed[0]


def _transports(group: Group) -> Floats:
    values, correction, segments = np.full(len(group.ants), np.nan), group.correction, group.segments
    if correction.overall.transport and (response := correction.response):
        whole = np.bincount(segments.ant, ~segments.censored, len(values))
        if response.ants == 1:
            values[whole.argmax()] = correction.overall.transport.value
        else:
            values[: len(response.by_unit)] = np.exp(parameters_of(response, response.by_unit)[:, TRANSPORT])
        values[whole < FEWEST_SEGMENTS] = np.nan
    return values


def _draw(layout: _Layout, panels: Sequence[_Panel], canvas: Canvas) -> None:
    count = len(layout.groups)
    least = min(max(40, 12 + 2.8 * count), canvas.width_mm)
    (row,) = canvas.panels(Row(len(panels), aspect=1.15, least_mm=least, tallest_mm=58))
    colonies = np.unique(layout.colonies).tolist()
    kinds = [layout.colonies == colony for colony in colonies]
    if len(colonies) > len(COLOURS):
        kinds = [np.ones(len(layout.ants), bool)]
    for letter, axes, panel in zip("ABCD", row, panels, strict=False):
        shown = np.isfinite(panel.by_ant)
        for kind, colour, marker in zip(kinds, COLOURS, _MARKERS, strict=False):
            axes.plot(layout.x[kind], panel.by_ant[kind], marker, color=colour, ms=2.2, mew=0, alpha=0.75)
        canvas.link(axes, layout.x[shown], panel.by_ant[shown], np.array(layout.ants)[shown].tolist())
        _estimates(axes, panel, 0.27 * shown.any(), canvas.ink)
        axes.set(ylabel=panel.label, xlabel=layout.field.capitalize(), xlim=(-0.6, count - 0.4))
        axes.set_title(letter * (len(panels) > 1), loc="left", fontweight="bold")
        if len(panels) < 3 and count < 8:
            axes.set_box_aspect(1)
        names = [shortened(name, 16) for name in layout.groups]
        room = canvas.width_mm / max(int(canvas.width_mm / least), 1) - 12
        crowded = 1.45 * count * max(map(len, names)) > room
        axes.set_xticks(*((range(count), names) if count <= MOST_GROUPS else ([], [])), rotation=90 * crowded)
    if len(kinds) > 1:
        marks = [Line2D([], [], ls="", marker=m, color=c) for m, c in zip(_MARKERS, COLOURS, strict=True)]
        labels = [f"Colony {shortened(colony, 14) or 'unknown'}" for colony in colonies]
        columns = int(canvas.width_mm / (8 + 1.3 * max(map(len, labels))))
        canvas.figure.legend(marks[: len(labels)], labels, loc="outside lower center", ncols=columns)


def _estimates(axes: Any, panel: _Panel, shift: float, ink: str) -> None:
    """An interval far wider than the values runs off the top. Ants far above them call for a log scale."""
    value, low, high = panel.estimates.T
    x = np.arange(len(value)) + shift
    axes.vlines(x, low, high, color=ink, lw=0.9)
    axes.plot(x, value, "o", color=ink)
    if panel.label.endswith(" g"):
        axes.set_ylim(min(np.nanmin(low), 0), 1)
    elif np.nan_to_num(panel.by_ant).max() > _WIDEST_LINEAR * np.nan_to_num(value).max() > 0:
        axes.set_yscale("log")
        axes.yaxis.set(major_formatter="{x:g}", minor_formatter="")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    else:
        largest = np.nanmax(np.append(value, panel.by_ant))
        axes.set_ylim(0, 1.06 * max(largest, min(np.nan_to_num(high).max(), 2 * largest)))
