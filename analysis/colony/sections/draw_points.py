"""Drawing Figures 3 and 5."""

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

from analysis.colony.results import Curve, ZoneComparison
from analysis.colony.sections.draw_ants import dots
from analysis.colony.sections.palette import behaviour_colours
from analysis.colony.sections.subject import number
from analysis.publication.canvas import COLOURS, Canvas, Row


class Scatter(NamedTuple):
    title: str
    zone: str
    behaviour: str
    found: ZoneComparison
    error: str
    """The mean squared error, as the findings give it."""


def draw_choice(canvas: Canvas, curve: Curve, colonies: Sequence[Curve]) -> None:
    (made,) = canvas.panels(Row(2 if colonies else 1, aspect=0.65, least_mm=60, tallest_mm=60))
    axes = made[0]
    best = curve.score.max()
    axes.axhline(best, color=canvas.ink, linewidth=0.4)
    axes.axhspan(best - curve.margin, best, color=canvas.ink, alpha=0.12, linewidth=0)
    axes.errorbar(curve.tried, curve.score, curve.error, marker="o", capsize=2, elinewidth=0.6)
    axes.plot(curve.chosen, curve.score[curve.chosen - 1], "o", ms=8, mfc="none", mec=COLOURS[1], mew=1)
    axes.set_ylabel("Held-out log-likelihood\n(nats per position)")
    if colonies:
        axes.set_title("All ants together")
        made[1].set(title="Each colony", ylabel="Gain over one behaviour\n(nats per position)")
    for own in colonies:
        gain = own.score - own.score[0]
        made[1].plot(own.tried, gain, color=COLOURS[0], linewidth=0.6, alpha=0.7)
        made[1].plot(own.chosen, gain[own.chosen - 1], "o", color=COLOURS[1], zorder=3)
    for axes in made:
        axes.set(xlabel="Number of behaviours, K", xticks=range(1, int(axes.dataLim.x1) + 1))


def draw_zones(canvas: Canvas, panels: Sequence[Scatter]) -> None:
    (made,) = canvas.panels(Row(len(panels), aspect=1.1, least_mm=42, tallest_mm=80))
    for axes, (title, zone, behaviour, found, error) in zip(made, panels, strict=True):
        dots(axes, found.weight, found.share, behaviour_colours([behaviour]))
        axes.plot((0, 1), (0, 1), "--", color=canvas.ink, linewidth=0.5)
        line = "no regression"
        if not isnan(found.slope):
            ends = found.weight.min(), found.weight.max()
            axes.plot(ends, [found.intercept + found.slope * x for x in ends], color=canvas.ink)
            sign = "−" if round(found.intercept, 2) < 0 else "+"
            line = f"y = {number(found.slope)} x {sign} {number(abs(found.intercept))}"
        axes.set_title(f"{title}\n" * bool(title) + f"{line}; MSE {error}", fontsize=6.5)
        axes.set(xlabel=f"Weight of {behaviour}", ylabel=f"Share of time in {zone}", aspect="equal")
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
