"""The plots of ant-days. In each, the pointer reads one out, and a click chooses its ant."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal

from analysis.colony.results import Indices, ZoneComparison
from analysis.colony.sections.palette import simplex_corners, simplex_xy
from analysis.colony.settings import MOST_BEHAVIOURS
from analysis.trajectory import Floats
from gui.colony.explore.colony import ABSENT, Colony
from gui.colony.explore.pane import NAME_PX, NOTHING, Dots, Pane, WholeAxis
from gui.panes.plots import small_font

_EVERY_POINT = QRectF(-2, -2, 5, 6)
_DEPTH = 0.7
"""The simplex of two behaviours is a line, so the days are spread this far below it."""
_NO_WEIGHTS = "No ant has enough positions in a period to trust its weights."


class AntPane(Pane):
    hovered = Signal(object)
    """An ant-day, or None."""
    picked = Signal(object)
    colony: Colony

    def ant_day_at(self, place: QPointF) -> int | None:
        raise NotImplementedError

    def mark(self, ant_day: int | None) -> None:
        """Show the one that the pointer is on, in this plot or in another."""

    def hover(self, place: QPointF | None) -> None:
        found = None if place is None else self.ant_day_at(place)
        self.setCursor(Qt.CursorShape.ArrowCursor if found is None else Qt.CursorShape.PointingHandCursor)
        self.hovered.emit(found)

    def click(self, place: QPointF) -> None:
        self.picked.emit(self.ant_day_at(place))


class _DotsPane(AntPane):
    def __init__(self, name: str, *axes: pg.AxisItem) -> None:
        super().__init__(name, *axes)
        self.xy: Floats = NOTHING
        self.rows: Indices = np.empty(0, np.intp)
        """The ant-day of each point."""
        self.ant: int | None = None
        self._dots = self.add(Dots(_EVERY_POINT))
        self.chosen, self._ring = self.add_rings(7), self.add_rings(13)

    def ant_day_at(self, place: QPointF) -> int | None:
        return None if (found := self.nearest(self.xy, place)) is None else int(self.rows[found])

    def mark(self, ant_day: int | None) -> None:
        self._ring.setData(pos=self.xy[self.rows == ant_day])

    def show_ant(self, ant: int | None) -> None:
        self.ant = ant
        self.chosen.setData(pos=self.xy[self.colony.fit.ant[self.rows] == ant])

    def _show_dots(self, rows: Indices, xy: Floats) -> None:
        self.rows, self.xy = rows, xy
        self._dots.show_points(xy, self.colony.fit.dominant[rows], self.colony.colours)
        self.mark(None)


class SimplexPane(_DotsPane):
    """Figures 7 and 8."""

    def __init__(self) -> None:
        super().__init__("The simplex of ant-days")
        self.box.setAspectLocked()
        self._outline, self.path = self.add_line(), self.add_line(1.8)
        self._outline.setOpacity(0.4)
        self._names = [self.add_inked(pg.TextItem(anchor=(0.5, 0.5))) for _ in range(MOST_BEHAVIOURS)]
        self._ends = [self.add_inked(pg.TextItem(anchor=(0.5, 1.15))) for _ in range(2)]
        for text in self._ends:
            text.setFont(small_font(self))

    def show_colony(self, colony: Colony) -> None:
        self.colony, fit = colony, colony.fit
        rows, corners = np.flatnonzero(fit.determined), simplex_corners(len(fit.names))
        alike = "With one behaviour, every ant has the same weights."
        self.hint = alike if len(fit.names) == 1 else "" if len(rows) else _NO_WEIGHTS
        xy = simplex_xy(fit.weights[rows])
        depth = _DEPTH * (len(fit.names) == 2)
        xy[:, 1] -= depth * fit.day[rows] / fit.day.max()
        self._show_dots(rows, xy)
        self._outline.setData(*np.vstack([corners, corners[:1]]).T)
        middle, size = corners.mean(axis=0), np.ptp(corners, axis=0).max() or 1.0
        for z, text in enumerate(self._names):
            text.setVisible(z < len(corners))
            if z < len(corners):
                text.setText(fit.names[z])
                text.setPos(*(middle + 1.15 * (corners[z] - middle)))
        low, high = corners.min(axis=0) - 0.16 * size - (0, depth), corners.max(axis=0) + 0.16 * size
        self.frame(QRectF(QPointF(*low), QPointF(*high)))

    def show_ant(self, ant: int | None) -> None:
        super().show_ant(ant)
        rows = self.colony.days_of(ant)
        xy = self.xy[np.searchsorted(self.rows, rows)]
        self.path.setData(*xy.T)
        days, period = self.colony.fit.day[rows], self.colony.period
        ends = [(f"{period} {days[end]}", xy[end]) for end in (0, -1)[: len(rows)]]
        if len(rows) > 1 and (np.abs(xy[0] - xy[-1]) < (0.25, 0.08) * np.array(self.whole.width())).all():
            ends = [(f"{period}s {days[0]} and {days[-1]}", xy[0])]
        for text in self._ends:
            text.hide()
        for text, (words, place) in zip(self._ends, ends, strict=False):
            text.setText(words)
            text.setAnchor((0.5, -0.15 if place[1] > self.whole.center().y() else 1.15))
            text.setPos(*place)
            text.setVisible(True)


class ZonePane(_DotsPane):
    """Figure 5."""

    def __init__(self) -> None:
        self._left, self._bottom = pg.AxisItem("left"), pg.AxisItem("bottom")
        super().__init__("Time in the zone against weight", self._left, self._bottom)
        self.comparison: ZoneComparison | None = None
        self._left.setLabel("share of time in the zone")
        self.add_line(dashed=True).setData([0, 1], [0, 1])
        self._regression = self.add_line(1.6)
        for axis in (self._left, self._bottom):
            axis.setTicks([[(at, f"{at:g}") for at in (0, 0.5, 1)]])
        self.frame(QRectF(-0.04, -0.04, 1.08, 1.08))

    def show_comparison(self, colony: Colony, found: ZoneComparison | None, hint: str = "") -> None:
        self.colony, self.comparison = colony, found
        self.hint = hint or ("" if found and len(found.ant_days) else _NO_WEIGHTS)
        self._regression.clear()
        if found:
            self._show_dots(found.ant_days, np.column_stack([found.weight, found.share]))
            self._bottom.setLabel(f"weight of {colony.fit.names[found.behaviour]}")
            if np.isfinite(found.slope):
                self._regression.setData([0, 1], [found.intercept, found.intercept + found.slope])
        else:
            self._show_dots(self.rows[:0], NOTHING)
        self.show_ant(self.ant)
        self.viewport().update()


class ChartPane(AntPane):
    """Every ant's dominant behaviour, by day."""

    def __init__(self) -> None:
        self._ants, self._days = WholeAxis("left", 15), WholeAxis("bottom", 30)
        super().__init__("Every ant's behaviour by day", self._ants, self._days)
        self._ants.setWidth(NAME_PX + 14)
        self.box.invertY()
        self.image = self.add(pg.ImageItem(axisOrder="row-major"))
        self.image.setPos(0.5, 0.5)
        self.band, self._cell = self.add_line(1.6), self.add_line()

    def show_colony(self, colony: Colony) -> None:
        self.colony, (ants, days) = colony, colony.chart.shape
        self._ants.names, self._days.names = (
            [colony.fit.ants[ant] for ant in colony.order],
            range(1, days + 1),
        )
        self._ants.picture = None  # drawn again, though its range may be the same
        self._days.setLabel(colony.period)
        self.image.setImage(colony.chart_image(), autoLevels=False)
        self.box.setLimits(xMin=0.5, xMax=days + 0.5, yMin=0.5, yMax=ants + 0.5)
        self.frame(QRectF(0.5, 0.5, days, ants))
        self.mark(None)

    def ant_day_at(self, place: QPointF) -> int | None:
        (day, row), chart = self.in_plot(place).round().astype(int) - 1, self.colony.chart
        inside = 0 <= row < chart.shape[0] and 0 <= day < chart.shape[1]
        return int(chart[row, day]) if inside and chart[row, day] != ABSENT else None

    def show_ant(self, ant: int | None) -> None:
        self._surround(self.band, ant, 1, self.colony.chart.shape[1])

    def mark(self, ant_day: int | None) -> None:
        fit = self.colony.fit
        ant, day = (None, 0) if ant_day is None else (int(fit.ant[ant_day]), int(fit.day[ant_day]))
        self._surround(self._cell, ant, day, day)

    def _surround(self, line: pg.PlotCurveItem, ant: int | None, first: int, last: int) -> None:
        line.setData([], [])
        if ant is not None:
            row = np.argmax(self.colony.order == ant) + 0.5
            x = np.array([first - 0.5, last + 0.5])[[0, 1, 1, 0, 0]]
            line.setData(x, row + np.array([0, 0, 1, 1, 0]))


class WeightsPane(AntPane):
    """The chosen ant's weights by day, which the simplex cannot show fully beyond three behaviours."""

    def __init__(self) -> None:
        left, self._days = pg.AxisItem("left"), WholeAxis("bottom", 30)
        super().__init__("The chosen ant's weights by day", left, self._days)
        left.setLabel("weight")
        left.setTicks([[(at, f"{at:g}") for at in (0, 0.5, 1)]])
        self.box.setMouseEnabled(y=False)
        self._rows: Indices = np.empty(0, np.intp)
        self._bars = [self.add(pg.BarGraphItem(x=[], height=[], width=0.85)) for _ in range(MOST_BEHAVIOURS)]
        self._ring = self.add_rings(7)

    def show_colony(self, colony: Colony) -> None:
        self.colony, days = colony, colony.chart.shape[1]
        self._days.names = range(1, days + 1)
        self._days.setLabel(colony.period)
        self.frame(QRectF(0.4, -0.03, days + 0.2, 1.1))

    def show_ant(self, ant: int | None) -> None:
        self._rows, fit = self.colony.days_of(ant), self.colony.fit
        self.hint = "" if len(self._rows) else "This ant has too few positions in every period."
        if ant is None:
            self.hint = "Click a dot in the simplex, or a row of the chart, to follow that ant."
        weights, days = fit.weights[self._rows], fit.day[self._rows]
        for z, bars in enumerate(self._bars):
            bars.setVisible(shown := z < len(fit.names) and not self.hint)
            if shown:
                below, colour = weights[:, :z].sum(axis=1), self.colony.colours[z]
                bars.setOpts(x=days, y0=below, height=weights[:, z], brush=colour, pen=pg.mkPen(None))
        self.mark(None)
        self.viewport().update()

    def ant_day_at(self, place: QPointF) -> int | None:
        found = self._rows[self.colony.fit.day[self._rows] == round(self.in_plot(place)[0])]
        return int(found[0]) if len(found) else None

    def mark(self, ant_day: int | None) -> None:
        days = self.colony.fit.day[self._rows[self._rows == ant_day]]
        self._ring.setData(days, np.full(len(days), 1.035))

    def click(self, place: QPointF) -> None:
        """Its ant is chosen already."""
