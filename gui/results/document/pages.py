"""Sections and plots made ready for the screen. This is work for a worker's thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from analysis.errors import AntwalkError, Progress
from analysis.output import staged_file
from analysis.publication.content import FORMATS, Plot, Section, Table
from analysis.publication.tables import Column, readable_columns
from gui.workers import collecting_afterwards


@dataclass(frozen=True, eq=False)
class Page:
    section: Section
    tables: Sequence[tuple[Table, Sequence[Column]]]


class Look(NamedTuple):
    """All that a plot's picture depends on."""

    width: int
    pixel_ratio: float
    ground: str
    ink: str


@dataclass(frozen=True, eq=False)
class Picture:
    image: QImage
    xy: NDArray[np.float64]
    """The linked points, in the image's pixels."""
    ants: NDArray[np.str_]
    t: NDArray[np.float64]


def page_of(section: Section) -> Page:
    return Page(section, [(t, readable_columns(t)) for t in section.tables if t.shown and len(t.rows)])


def picture_of(plot: Plot, look: Look, progress: Progress) -> Picture:
    from analysis.publication.figures import ScreenColours, render_plot

    with collecting_afterwards():
        drawn = render_plot(plot, look.width, look.pixel_ratio, ScreenColours(look.ground, look.ink))
    height, width, _ = drawn.rgba.shape
    image = QImage(drawn.rgba.data, width, height, QImage.Format.Format_RGBA8888)
    return Picture(
        image.convertToFormat(QImage.Format.Format_RGB32), drawn.xy, np.array(drawn.ants, str), drawn.t
    )


def save_figure(plot: Plot, path: Path, columns: int, progress: Progress) -> Path:
    from analysis.publication.figures import save_plot

    if (kind := path.suffix[1:].lower()) not in FORMATS:
        raise AntwalkError(f"{path}: a figure's name must end in .pdf, .svg or .png")
    with staged_file(path, overwrite=True) as scratch:
        save_plot(plot, scratch.parent, columns, [kind])[0].replace(scratch)
    return path
