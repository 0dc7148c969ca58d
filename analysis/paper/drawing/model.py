"""Figures 4 and 8, and the model checks. Lengths are in the unit that is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from analysis.paper.drawing.parts import (
    GREY,
    MODEL,
    THEORY,
    Owners,
    compass,
    label_edges,
    legend_below,
    rose,
    short,
    titled,
)
from analysis.paper.measures.checks import Check
from analysis.publication.canvas import Canvas, Row
from analysis.segmentation.walk import Flags
from analysis.trajectory import Floats


@dataclass(frozen=True, eq=False)
class Spread:
    label: str
    observed: Floats
    """Rows: the mean, and its low and high limits, for 1, 2, … turns."""
    simulated: Floats | None
    theory: Floats
    theory_is_raw: bool


@dataclass(frozen=True, eq=False)
class ExitHeadings:
    label: str
    note: str
    heading: Floats
    owners: Owners
    observed: Floats
    predicted: Floats
    """Densities in equal bins."""


@dataclass(frozen=True, eq=False)
class ExitTimes:
    label: str
    note: str
    time: Floats
    inside: Floats
    left: Flags
    owners: Owners
    predicted: Floats
    """Quantiles at even steps from 0 to 1, the last left out."""


def draw_spread(canvas: Canvas, panels: Sequence[Spread], unit: str) -> None:
    (row,) = canvas.panels(Row(len(panels), aspect=1.05, least_mm=29 if len(panels) > 4 else 42))
    curves = (curve for p in panels for curve in (p.observed[0], p.simulated, p.theory) if curve is not None)
    highest = max(np.nan_to_num(curve).max() for curve in curves)
    top = np.clip(max(np.nanmax(panel.observed) for panel in panels), highest, 1.5 * highest)
    for axes, panel in zip(row, panels, strict=True):
        mean, low, high = panel.observed
        turns = np.arange(1, len(mean) + 1)
        axes.fill_between(turns, low, high, color=canvas.blue, alpha=0.2, lw=0)
        axes.plot(turns, mean, "o", color=canvas.blue, ms=2, mew=0, label="Ants", zorder=3)
        if panel.simulated is not None:
            axes.plot(turns, panel.simulated, color=MODEL, label="Simulated walker, filmed alike")
        kind = "raw means" if panel.theory_is_raw else "corrected λ and g"
        axes.plot(
            turns, panel.theory, ":" if panel.theory_is_raw else "--", color=THEORY, label=f"Theory, {kind}"
        )
        axes.set(title=titled(panel.label), xlim=(0, turns[-1] + 0.5), ylim=(0, 1.04 * top))
        axes.locator_params("x", nbins=5, integer=True)
        axes.locator_params("y", nbins=4)
    label_edges(row, "Turns", f"MSD ({unit}²)")
    legend_below(canvas, row)


def draw_exit_headings(canvas: Canvas, panels: Sequence[ExitHeadings]) -> None:
    (row,) = canvas.panels(Row(len(panels), polar=True, aspect=1.15, least_mm=29, tallest_mm=60))
    top = max(rose(density)[1].max() for panel in panels for density in (panel.observed, panel.predicted))
    for axes, panel in zip(row, panels, strict=True):
        axes.fill(*rose(panel.observed), color=canvas.blue, alpha=0.45, lw=0, label="Observed")
        radius = np.sqrt(2 * np.pi * np.resize(panel.predicted, len(panel.predicted) + 1))
        axes.plot(np.linspace(0, 2 * np.pi, len(radius)), radius, color=MODEL, label="Predicted")
        rim = np.full(len(panel.heading), 1.1 * top)
        axes.plot(panel.heading, rim, "o", color=canvas.ink, ms=1.8, mew=0, alpha=0.7, label="One ant")
        panel.owners.link(canvas, axes, panel.heading, rim)
        compass(axes, 1.2 * top)
        axes.set_title(titled(panel.label, panel.note))
    legend_below(canvas, row, 25)


def draw_exit_times(canvas: Canvas, panels: Sequence[ExitTimes]) -> None:
    (row,) = canvas.panels(Row(len(panels), aspect=1.1, least_mm=29 if len(panels) > 4 else 42))
    for axes, panel in zip(row, panels, strict=True):
        share = np.linspace(1, 0, len(panel.predicted), endpoint=False)
        axes.plot(
            np.append(0, panel.time),
            np.append(1, panel.inside),
            color=canvas.blue,
            drawstyle="steps-post",
            label="Observed",
        )
        axes.plot(np.append(0, panel.predicted), np.append(1, share), color=MODEL, label="Predicted")
        axes.plot(panel.time[panel.left], panel.inside[panel.left], "o", color=canvas.blue, ms=1.6, mew=0)
        if not panel.left.all():
            lost = ~panel.left
            axes.plot(
                panel.time[lost], panel.inside[lost], "|", color=canvas.ink, ms=4, label="Last seen inside"
            )
        panel.owners.link(canvas, axes, panel.time, panel.inside)
        longest = max(panel.time[-1], np.nanmax(panel.predicted[: len(share) * 19 // 20], initial=0))
        axes.set(title=titled(panel.label, panel.note), xlim=(0, 1.05 * longest), ylim=(-0.02, 1.02))
        axes.locator_params(nbins=4)
    label_edges(row, "Time (s)", "Share still inside")
    legend_below(canvas, row, 25)


def draw_checks(canvas: Canvas, panels: Sequence[tuple[str, Sequence[Check]]]) -> None:
    names = (
        "Lengths: coefficient of variation",
        "Turns: correlation of sines",
        "Turns: correlation of cosines",
    )
    (row,) = canvas.panels(Row(3, least_mm=55, tallest_mm=20 + 4.5 * len(panels)))
    places = np.arange(len(panels))
    for k, (axes, name) in enumerate(zip(row, names, strict=True)):
        checks = [found[k] for _, found in panels]
        reach = [stdtrit(check.freedom, 0.975) * check.error for check in checks]
        axes.axvline(k == 0, color=GREY, lw=0.5, ls=":", label="Before filming and segmentation")
        expected = [check.expected for check in checks]
        axes.errorbar(
            expected, places, xerr=reach, fmt="|", color=MODEL, ms=5, label="True walkers, filmed alike"
        )
        axes.plot(
            [check.observed for check in checks], places, "o", color=canvas.blue, label="Ants", zorder=3
        )
        axes.set_yticks(places, [short(label) for label, _ in panels])
        axes.set(xlabel=name, ylim=(len(panels) - 0.5, -0.5))
        axes.locator_params("x", nbins=5)
    legend_below(canvas, row, 44)
