"""The questions that a table leaves open. Only those that apply to it are shown."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from analysis.errors import AntwalkError
from analysis.tables.foreign.layout import Layout
from analysis.tables.metadata import parse_number
from analysis.tables.options import ALL_PARTS, METRES
from gui.shell.widgets import Field, configured, plain_tip, positive_number

_TIME_UNITS = {
    "s": "seconds",
    "ms": "milliseconds",
    "us": "microseconds",
    "min": "minutes",
    "h": "hours",
    "days": "days",
}
_LENGTH_UNITS = {"px": "pixels", "um": "µm", "mm": "mm", "cm": "cm", "m": "metres", "in": "inches"}
_Y_AXES = {"down": "down, as in a picture", "up": "up, or uphill, as in a graph"}
_MISSING = {"gap": "the animal was not seen", "still": "the animal stood still"}


def _optional(parse: Callable[[str], float]) -> Callable[[str], float | None]:
    return lambda text: parse(text) if text.strip() else None


def _share(text: str) -> float:
    if not 0 <= (value := parse_number(text)) <= 1:
        raise AntwalkError("the number must be from 0 to 1")
    return value


class _Choice(QComboBox):
    """Shows what the file says until the user picks something, and then keeps that."""

    def __init__(self, tip: str, items: Mapping[str, str] = {}) -> None:
        super().__init__()
        self.picked: str | None = None
        self.setToolTip(plain_tip(tip))
        self.setPlaceholderText("Choose…")
        self.offer(items)
        self.activated.connect(self._pick)

    def offer(self, items: Mapping[str, str]) -> None:
        self.clear()
        for value, text in items.items():
            self.addItem(text, value)

    def suggest(self, value: str | None) -> None:
        self.setCurrentIndex(self.findData(value if self.picked is None else self.picked))

    def _pick(self) -> None:
        self.picked = self.currentData()


class Choices(QWidget):
    """Each control is named after its field of `ReadOptions`."""

    changed = Signal()

    def __init__(self, sheets: list[str]) -> None:
        super().__init__()
        titles = {"": "every sheet with tracks"} | {title: title for title in sheets}
        self.sheet = _Choice("Which sheets of the workbook to import", titles)
        self.body_part = _Choice("The point to follow. One in the middle of the body sways least")
        self.likelihood = Field(_optional(_share), "Points that the tracker was less sure of become gaps")
        self.time_unit = _Choice("The unit of the time column, or of the last field of 12:30", _TIME_UNITS)
        self.fps = Field(_optional(positive_number), "The true frame rate. It replaces the file's times")
        self.length_unit = _Choice("The unit of x and y in the file", _LENGTH_UNITS)
        self.scale_mm = Field(
            _optional(positive_number), "Without a scale, results are in pixels", "none: results in pixels"
        )
        self.y_axis = _Choice(
            "The wrong choice swaps uphill with downhill, and left turns with right", _Y_AXES
        )
        self.hold = _Choice("Some trackers write a row only when the animal moves", _MISSING)
        self.details = configured(
            QCheckBox(), checked=True, toolTip="Fill each ant's details from the columns with such names"
        )
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        rows: dict[str, QWidget] = {
            "Sheet": self.sheet,
            "Body part": self.body_part,
            "Least likelihood": self.likelihood,
            "Times are in": self.time_unit,
            "Frames per second": self.fps,
            "Lengths are in": self.length_unit,
            "Millimetres per pixel": self.scale_mm,
            "y points": self.y_axis,
            "Missing rows mean": self.hold,
            "Details": self.details,
        }
        for caption, widget in rows.items():
            form.addRow(caption, widget)
            if isinstance(widget, _Choice):
                widget.activated.connect(self.changed)
            elif isinstance(widget, Field):
                widget.line.textEdited.connect(self.changed)
        self.details.toggled.connect(self.changed)
        for widget in (self.body_part, self.likelihood, self.details):
            form.setRowVisible(widget, False)
        form.setRowVisible(self.sheet, len(sheets) > 1)
        self.sheet.suggest("")
        self.setFixedWidth(390)

    def values(self) -> dict[str, Any] | None:
        """None while a number cannot be read."""
        numbers = {name: getattr(self, name).read() for name in ("likelihood", "fps", "scale_mm")}
        if not all(numbers.values()):
            return None
        if self.length_unit.currentData() in METRES:
            numbers["scale_mm"] = [None]
        picks = ("sheet", "body_part", "time_unit", "length_unit", "y_axis")
        return {
            **{name: read[0] for name, read in numbers.items()},
            **{name: getattr(self, name).picked or None for name in picks},
            "details": self.details.isChecked(),
            "hold": self.hold.picked == "still" if self.hold.picked else None,
        }

    def show_layout(self, layout: Layout, asked: str, waits: bool) -> None:
        """`asked` is the option that is needed next, if any. With `waits`, missing rows look like rests."""
        if len(layout.parts) > 1:
            parts = {part: part or "plain x and y" for part in layout.parts}
            self.body_part.offer(parts | {ALL_PARTS: "each one is an animal"})
            self.body_part.suggest(layout.part)
        self.time_unit.suggest(None if asked == "time_unit" else layout.time_unit or "s")
        self.length_unit.suggest(layout.length_unit or "px")
        self.y_axis.suggest(layout.y_axis)
        self.hold.suggest(None if waits else "gap")
        self.likelihood.line.setPlaceholderText(f"{layout.header.format.likelihood:g}")
        self.fps.line.setPlaceholderText("needed" if asked == "fps" else "none: use the file's times")
        if layout.details:
            self.details.setText(", ".join(layout.details))
            self._form.setRowVisible(self.details, True)
        for widget, applies in (
            (self.body_part, len(layout.parts) > 1),
            (self.likelihood, any(point.likelihood is not None for point in layout.points)),
            (self.time_unit, layout.time is not None),
            (self.hold, layout.time is not None or layout.frame is not None),
            (self.scale_mm, self.length_unit.currentData() == "px"),
        ):
            self._form.setRowVisible(widget, applies)
