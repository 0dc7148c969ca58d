"""Pieces that several figures use."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from analysis.publication.canvas import COLOURS, Canvas
from analysis.trajectory import Floats

ANTS, MODEL, THEORY, GREY = COLOURS[0], COLOURS[1], COLOURS[2], COLOURS[-1]
_LONGEST_LABEL, _LONGEST_LINE = 24, 17


@dataclass(frozen=True, eq=False)
class Owners:
    """Whom some drawn points stand for."""

    ants: Sequence[str]
    t: Floats | None = None

    def link(self, canvas: Canvas, axes: Any, x: ArrayLike, y: ArrayLike) -> None:
        canvas.link(axes, x, y, self.ants, self.t)


def short(label: str) -> str:
    """Names that differ often do so at their ends, so the middle goes."""
    return label if len(label) <= _LONGEST_LABEL else f"{label[:8]}…{label[9 - _LONGEST_LABEL :]}"


def titled(label: str, note: str = "") -> str:
    """A small panel's title, in short lines."""
    return "\n".join([*textwrap.wrap(short(label), _LONGEST_LINE), note]).strip()


def label_edges(panels: Sequence[Any], x: str, y: str) -> None:
    """Name the x axis of each panel with none below it, and the y axis of each that begins a line."""
    across = panels[0].get_subplotspec().get_gridspec().ncols
    for i, axes in enumerate(panels):
        axes.set(xlabel=x if i + across >= len(panels) else "", ylabel="" if i % across else y)


def compass(axes: Any, radius: float) -> None:
    """A bare polar panel, with uphill at the top."""
    axes.set(xticks=[], yticks=[], ylim=(0, radius))
    # One line for the cross costs far less to draw than ticks.
    spokes = np.repeat(np.arange(4) * np.pi / 2, 3), [0, radius, np.nan] * 4
    axes.plot(*spokes, color=GREY, lw=0.3, alpha=0.6, zorder=0)
    axes.set_anchor("N")  # or the layout would leave no room for the title
    axes.spines["polar"].set_color(GREY)


def rose(density: Floats) -> tuple[Floats, Floats]:
    """The outline of equal bins, the first centred on 0. Areas show the density, and a uniform one is 1."""
    bins = len(density)
    angle = (np.arange(bins)[:, None] + np.linspace(-0.5, 0.5, 4)).ravel() * 2 * np.pi / bins
    radius = np.repeat(np.sqrt(2 * np.pi * density), 4)
    return np.append(angle, angle[0] + 2 * np.pi), np.append(radius, radius[0])


def legend_below(canvas: Canvas, panels: Sequence[Any], least_mm: float = 40) -> None:
    """One legend for the whole figure, in a strip that is added under it."""
    entries = {
        label: handle
        for axes in panels
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    add_legend(canvas, list(entries.values()), list(entries), least_mm)


def add_legend(canvas: Canvas, handles: Sequence[Any], labels: Sequence[str], least_mm: float) -> None:
    across = max(min(int(canvas.width_mm / least_mm), len(labels)), 1)
    figure = canvas.figure
    figure.set_figheight(figure.get_figheight() + 0.08 + 0.11 * -(-len(labels) // across))
    legend = figure.legend(handles, [" "] * len(labels), loc="outside lower center", ncols=across)
    for text, label in zip(legend.get_texts(), labels, strict=True):  # it would skip names that begin with _
        text.set_text(label)
