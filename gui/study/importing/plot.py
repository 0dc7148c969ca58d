"""The paths that a table would give."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from analysis.trajectory import Floats
from gui.panes.plots import Colours, Plot, label, stroke
from gui.shell.theme import ANIMALS, YELLOW


class PathsPlot(Plot):
    def __init__(self) -> None:
        tip = "The first file's paths, each from its dot. They should look as they do in the video"
        super().__init__("The paths appear once x and y can be read.", tip)
        self.paths: Sequence[Floats] = ()
        self.setMinimumSize(260, 200)

    @property
    def empty(self) -> bool:
        return not self.paths

    def show_paths(self, paths: Sequence[Floats]) -> None:
        self.paths = paths
        self.update()

    def draw(self, painter: QPainter, colours: Colours) -> None:
        area, points = QRectF(self.rect()).adjusted(12, 26, -12, -12), np.concatenate(self.paths)
        low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
        scale = 1 / max(*(high - low) / (area.width(), area.height()), 1e-12)
        label(painter, area.center().x(), 12, "↑ uphill, or the top of the picture")
        for path, colour in zip(self.paths, cycle(colour for colour in ANIMALS if colour != YELLOW)):
            x, y = ((path - (low + high) / 2) * (scale, -scale) + (area.center().x(), area.center().y())).T
            stroke(painter, x, y, colour, bold=True)
            first = np.isfinite(x).argmax()
            painter.setPen(colour)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(x[first], y[first]), 2.5, 2.5)
