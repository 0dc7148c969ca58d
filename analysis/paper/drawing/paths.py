"""Figures 1 to 3. Lengths are in the unit that is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis.paper.drawing.parts import GREY, MODEL, Owners, compass, label_edges, rose, short, titled
from analysis.publication.canvas import Canvas, Row
from analysis.segmentation.walk import Flags, Indices
from analysis.trajectory import Floats


@dataclass(frozen=True, eq=False)
class Path:
    xy: Floats
    """With a row of NaN at each gap."""
    owners: Owners


@dataclass(frozen=True, eq=False)
class Rose:
    density: Floats
    ant_axes: Floats
    owners: Owners
    mean_axis: float | None
    """Where the ants share one."""
    note: str


@dataclass(frozen=True, eq=False)
class Orientation:
    label: str
    paths: Sequence[Path]
    """The first is the typical one."""
    rose: Rose | None
    reach: Floats
    owners: Owners
    note: str


@dataclass(frozen=True, eq=False)
class Excerpt:
    label: str
    points: Floats
    vertices: Floats
    owners: Owners
    """Of the segments."""
    whole: Path


@dataclass(frozen=True, eq=False)
class Strip:
    """One quantity, with a value for each ant."""

    name: str
    note: str
    values: Floats
    complete: Flags
    boxes: Floats
    """The quartiles and the median of each column, or NaN."""


def draw_orientation(canvas: Canvas, panels: Sequence[Orientation], unit: str, radius: float | None) -> None:
    headed = [(panel.label, panel.rose) for panel in panels if panel.rose]
    rows = [
        Row(len(panels), "A  Paths", aspect=1.02, least_mm=28),
        *(
            [Row(len(headed), "B  Headings", polar=True, aspect=0.95, least_mm=28, tallest_mm=50)]
            * bool(headed)
        ),
        Row(
            len(panels),
            f"{'C' if headed else 'B'}  Mean distance from the release point",
            aspect=1.15,
            least_mm=28,
        ),
    ]
    grid = _one_line(canvas, bool(headed)) if len(panels) == 1 else canvas.panels(*rows)
    extent = 1.04 * (radius or max(np.nanmax(np.abs(path.xy)) for panel in panels for path in panel.paths))
    if len(panels) == 1 and not radius:  # nothing to compare with, so the paths fill the panel
        extent = 0
    top = 1.06 * max(panel.reach.max() for panel in panels)
    for panel, on_paths, on_reach in zip(panels, grid[0], grid[-1], strict=True):
        _paths(canvas, on_paths, panel, extent, radius)
        _reach(canvas, on_reach, panel, top)
    tallest = max((rose(found.density)[1].max() for _, found in headed), default=1)
    for (label, found), axes in zip(headed, grid[1], strict=False):
        _rose(canvas, axes, label, found, tallest)
    if len(panels) == 1:
        (panel,) = panels
        notes = {
            "Paths": "",
            **({"Headings": panel.rose.note} if panel.rose else {}),
            "Mean distance": panel.note,
        }
        for (axes,), (title, note) in zip(grid, notes.items(), strict=True):
            axes.set_title(titled(title, note))
    label_edges(grid[0], f"x ({unit})", f"y ({unit})")
    label_edges(grid[-1], f"⟨|X|⟩ ({unit})", f"⟨|Y|⟩ ({unit})")


def _one_line(canvas: Canvas, headed: bool) -> list[list[Any]]:
    count = 2 + headed
    canvas.figure.set_figheight(canvas.figure.get_figwidth() / count + 0.15)
    grid = canvas.figure.add_gridspec(1, count)
    made = [canvas.figure.add_subplot(grid[i], polar=headed and i == 1) for i in range(count)]
    for letter, axes in zip("ABC", made, strict=False):
        axes.annotate(
            letter, (0, 1), (-14, 4), "axes fraction", "offset points", fontweight="bold", fontsize=8
        )
    return [[axes] for axes in made]


def _paths(canvas: Canvas, axes: Any, panel: Orientation, extent: float, radius: float | None) -> None:
    for i, path in enumerate(panel.paths):
        axes.plot(
            *path.xy.T,
            color=canvas.ink if i else canvas.blue,
            lw=(0.35 if len(panel.paths) > 3 else 0.6) if i else 0.9,
            alpha=0.5 if i else 1,
            zorder=3 - bool(i),
        )
        path.owners.link(canvas, axes, *path.xy.T)
    if radius:
        around = np.linspace(0, 2 * np.pi, 120)
        axes.plot(radius * np.cos(around), radius * np.sin(around), color=canvas.ink, lw=0.4)
    axes.plot(0, 0, "+", color=MODEL, ms=5, zorder=4)
    axes.set_title(titled(panel.label))
    if extent:
        axes.set(xlim=(-extent, extent), ylim=(-extent, extent))
    axes.set_aspect("equal", "box" if extent else "datalim")
    axes.locator_params(nbins=3 if extent else 5)


def _rose(canvas: Canvas, axes: Any, label: str, found: Rose, tallest: float) -> None:
    axes.fill(*rose(found.density), color=canvas.blue, alpha=0.55, lw=0)
    both = np.append(found.ant_axes, found.ant_axes + np.pi)
    rim = np.full(len(both), 1.1 * tallest)
    axes.plot(both, rim, "o", color=canvas.ink, ms=1.5, mew=0, alpha=0.7)
    canvas.link(axes, both, rim, [*found.owners.ants] * 2)
    if found.mean_axis is not None:
        axes.plot(found.mean_axis + np.array([0, 0, np.pi, np.pi]), [tallest, 0, 0, tallest], color=MODEL)
    compass(axes, 1.2 * tallest)
    axes.set_title(titled(label, found.note))


def _reach(canvas: Canvas, axes: Any, panel: Orientation, top: float) -> None:
    axes.plot([0, top], [0, top], color=GREY, lw=0.5)
    axes.plot(
        *panel.reach.T, "o", color=canvas.blue, ms=2.2 if len(panel.reach) > 9 else 3.5, mew=0, alpha=0.75
    )
    if len(panel.reach) > 1:
        axes.plot(*panel.reach.mean(axis=0), "D", color=MODEL, ms=3)
    panel.owners.link(canvas, axes, *panel.reach.T)
    axes.set(title=titled(panel.label, panel.note), xlim=(0, top), ylim=(0, top))
    axes.locator_params(nbins=3)


def draw_excerpts(canvas: Canvas, panels: Sequence[Excerpt], unit: str) -> None:
    """A lone excerpt stands beside the whole path that it comes from."""
    (row,) = canvas.panels(Row(max(len(panels), 2), aspect=0.9, least_mm=44, tallest_mm=80))
    if len(panels) == 1:
        _whole_path(canvas, row[0], panels[0])
    for axes, panel in zip(row[-len(panels) :], panels, strict=True):
        axes.plot(*panel.points.T, "o", color=canvas.ink, ms=1.4, mew=0, alpha=0.55)
        axes.plot(*panel.vertices.T, "o-", color=MODEL, lw=0.6, ms=3, mew=0)
        panel.owners.link(canvas, axes, *((panel.vertices[1:] + panel.vertices[:-1]) / 2).T)
        axes.set_title(panel.label)
    for axes in row:
        axes.set_aspect("equal", "datalim")
        axes.locator_params(nbins=5)
    label_edges(row, f"x ({unit})", f"y ({unit})")


def _whole_path(canvas: Canvas, axes: Any, panel: Excerpt) -> None:
    axes.plot(*panel.whole.xy.T, color=canvas.ink, lw=0.5, alpha=0.6)
    axes.plot(*panel.vertices.T, color=MODEL, lw=1.6)
    panel.whole.owners.link(canvas, axes, *panel.whole.xy.T)
    axes.set_title("The whole path, with the excerpt in orange")


def draw_strips(
    canvas: Canvas, strips: Sequence[Strip], labels: Sequence[str], field: str, place: Indices, owners: Owners
) -> None:
    """`place` is each ant's column, and `field` is what the columns differ in."""
    names = [short(label) for label in labels]
    least = 14 + 5.5 * max(len(names), 2.7)
    across = min(max(int(canvas.width_mm / least), 1), len(strips))
    slanted = 1.35 * max(map(len, names)) * len(names) > canvas.width_mm / across - 12
    (row,) = canvas.panels(Row(len(strips), aspect=max(1.05, 45 / least), least_mm=least, tallest_mm=58))
    crowd = np.bincount(place)[place]
    x = place + 0.5 * (np.arange(len(place)) * 0.618034 % 1 - 0.5) * (crowd > 1)
    for letter, axes, strip in zip("ABC", row, strips, strict=False):
        for column, (low, middle, high) in enumerate(strip.boxes):
            outline = [middle, high, high, low, low, middle, middle]
            axes.plot(column + 0.35 * np.array([-1, -1, 1, 1, -1, -1, 1]), outline, color=canvas.ink, lw=0.6)
        size = 2.2 if len(place) > 20 else 3.5
        axes.plot(
            x[strip.complete], strip.values[strip.complete], "o", color=canvas.blue, ms=size, mew=0, alpha=0.6
        )
        axes.plot(
            x[~strip.complete], strip.values[~strip.complete], "^", color=MODEL, ms=size + 0.5, mfc="none"
        )
        owners.link(canvas, axes, x, strip.values)
        axes.set_xticks(
            range(len(names)),
            names,
            **({"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}),
        )
        axes.set(xlim=(-0.6, len(names) - 0.4), xlabel=field, ylabel=strip.name, title=strip.note)
        axes.set_title(letter, loc="left", fontweight="bold", fontsize=8)
        if letter != "A" and np.nanmax(strip.values) > 10 * np.nanmin(strip.values) > 0:
            axes.set(yscale="log", ylabel=f"{strip.name}, log scale")
        else:
            axes.set_ylim(0, 1.08 * np.nanmax(strip.values) or 1)
