"""The plots of the walker panes. They draw arrays that were prepared off the GUI thread."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPalette, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from analysis.trajectory import Floats

Curve = tuple[Floats, Floats]


@dataclass(frozen=True)
class Colours:
    """Okabe and Ito's colours, in the shades that stand out on the palette's background."""

    paper: QColor
    ink: QColor
    faint: QColor
    data: QColor
    model: QColor

    @classmethod
    def of(cls, palette: QPalette) -> Colours:
        paper, ink = palette.color(QPalette.ColorRole.Base), palette.color(QPalette.ColorRole.Text)
        data, model = ("#56B4E9", "#E69F00") if paper.lightness() < 128 else ("#0072B2", "#D55E00")
        return cls(paper, ink, translucent(ink, 0.65), QColor(data), QColor(model))


def translucent(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def small_font(widget: QWidget) -> QFont:
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * 0.88)
    return font


class Plot(QWidget):
    """A pane that says what will fill it while it is empty. Colours come from the palette at each paint."""

    def __init__(self, hint: str, tooltip: str) -> None:
        super().__init__()
        self.hint = hint
        self.setToolTip(tooltip)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def empty(self) -> bool:
        raise NotImplementedError

    def draw(self, painter: QPainter, colours: Colours) -> None:
        raise NotImplementedError

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = Colours.of(self.palette())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours.paper)
            painter.setPen(colours.faint)
            if self.empty:
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(10, 4, -10, -4), flags, self.hint)
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(small_font(self))
            self.draw(painter, colours)


def stroke(painter: QPainter, x: Floats, y: Floats, colour: QColor, bold: bool = False) -> None:
    """A line through screen points, broken at NaN. Bold is two hairlines, far cheaper than a wide pen."""
    path = pg.arrayToQPath(x, y, connect="finite")
    pen = QPen(colour, 1 / painter.device().devicePixelRatioF())
    for shift in (-0.3, 0.3) if bold else (0,):
        painter.strokePath(path.translated(shift, shift), pen)


def label(painter: QPainter, x: float, y: float, text: str, across: float = 0.5) -> None:
    """Text centred on `y`, with the share `across` of its width to the left of `x`."""
    metrics = painter.fontMetrics()
    painter.drawText(QPointF(x - across * metrics.horizontalAdvance(text), y + metrics.capHeight() / 2), text)


def round_below(value: float) -> float:
    """The largest 1, 2 or 5 times a power of ten that is no more than `value`."""
    power = 10.0 ** np.floor(np.log10(value))
    return float(max(step * power for step in (1, 2, 5) if step * power <= value * (1 + 1e-9)))


@dataclass(frozen=True, eq=False)
class Chart:
    """Measured values and the law that they should follow. Ticks are (position, text)."""

    measured: Curve
    law: Curve
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_ticks: tuple[tuple[float, str], ...]
    y_ticks: tuple[tuple[float, str], ...]
    x_label: str
    law_label: str
    filled: bool = False


class ChartPlot(Plot):
    chart: Chart | None = None

    @property
    def empty(self) -> bool:
        return self.chart is None

    def show_chart(self, chart: Chart | None) -> None:
        self.chart = chart
        self.update()

    def draw(self, painter: QPainter, colours: Colours) -> None:
        chart, metrics = self.chart, painter.fontMetrics()
        assert chart
        line = metrics.height()
        margin = max(metrics.horizontalAdvance(text) for _, text in chart.y_ticks) + 8
        area = QRectF(self.rect()).adjusted(margin, line + 8, -15, -2 * line - 5)

        def on_screen(x: Floats, y: Floats) -> Curve:
            return (
                np.interp(x, chart.x_range, (area.left(), area.right())),
                np.interp(y, chart.y_range, (area.bottom(), area.top())),
            )

        xs, ys = on_screen(*(np.array([at for at, _ in ticks]) for ticks in (chart.x_ticks, chart.y_ticks)))
        for x, (_, text) in zip(xs, chart.x_ticks, strict=True):
            painter.fillRect(QRectF(round(x), area.top(), 1, area.height()), translucent(colours.ink, 0.1))
            label(painter, x, area.bottom() + line / 2 + 2, text)
        for y, (_, text) in zip(ys, chart.y_ticks, strict=True):
            painter.fillRect(QRectF(area.left(), round(y), area.width(), 1), translucent(colours.ink, 0.1))
            label(painter, area.left() - 4, y, text, 1)
        label(painter, area.center().x(), area.bottom() + 1.5 * line + 2, chart.x_label)

        x, y = on_screen(*chart.measured)
        if chart.filled:
            painter.fillPath(pg.arrayToQPath(x, y), translucent(colours.data, 0.3))
        stroke(painter, x, y, colours.data, bold=True)
        stroke(painter, *on_screen(*chart.law), colours.model, bold=True)
        painter.setPen(colours.model)
        label(painter, self.width() - 6, line / 2 + 3, f"— {chart.law_label}", 1)


@dataclass(frozen=True, eq=False)
class Rose:
    """One value for each heading sector, from uphill anticlockwise. NaN is unknown."""

    title: str
    values: Floats
    centre: float
    rim: float
    rim_text: str
    low: Floats | None = None
    high: Floats | None = None


class PolarPlots(Plot):
    """Several roses, in one row or two, whichever draws them larger."""

    roses: tuple[Rose, ...] = ()
    up = "uphill"

    @property
    def empty(self) -> bool:
        return not self.roses

    def show_roses(self, roses: tuple[Rose, ...], up: str) -> None:
        self.roses, self.up = roses, up
        self.update()

    def draw(self, painter: QPainter, colours: Colours) -> None:
        line, count = painter.fontMetrics().height(), len(self.roses)

        def radius_in(rows: int) -> float:
            return min(self.width() * rows / count - 10, self.height() / rows - 4 * line - 8) / 2

        rows = max((1, 2), key=radius_in)
        columns, radius = count // rows, radius_in(rows)
        for i, rose in enumerate(self.roses):
            x, y = (i % columns + 0.5) * self.width() / columns, (i // columns + 0.5) * self.height() / rows
            y += line
            painter.setPen(colours.ink)
            for above, text in enumerate(reversed(rose.title.split("\n"))):
                label(painter, x, y - radius - (1.6 + above) * line, text)
            painter.setPen(colours.faint)
            label(painter, x, y - radius - 0.5 * line, f"↑ {self.up}")
            label(painter, x, y + radius + 0.65 * line, rose.rim_text)
            _draw_rose(painter, rose, QPointF(x, y), radius, colours)


def _draw_rose(painter: QPainter, rose: Rose, centre: QPointF, radius: float, colours: Colours) -> None:
    def reach(values: Floats) -> Floats:
        return np.interp(values, (rose.centre, rose.rim), (0, radius))

    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(translucent(colours.ink, 0.25))
    for ring in (radius / 2, radius):
        painter.drawEllipse(centre, ring, ring)
    width = 360 / len(rose.values)
    painter.setPen(colours.data)
    painter.setBrush(translucent(colours.data, 0.35))
    for s, r in enumerate(reach(rose.values)):
        if r > 0:
            box = QRectF(centre.x() - r, centre.y() - r, 2 * r, 2 * r)
            painter.drawPie(box, round(16 * (90 + (s - 0.5) * width)), round(16 * width))
    if rose.low is not None and rose.high is not None:
        painter.setPen(QPen(colours.model, 1.5))
        for s, (low, high) in enumerate(zip(reach(rose.low), reach(rose.high), strict=True)):
            if high > low:
                outward = QPointF(-np.sin(np.radians(s * width)), -np.cos(np.radians(s * width)))
                painter.drawLine(centre + outward * low, centre + outward * high)
