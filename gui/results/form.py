"""A column of settings, each with a caption and a tooltip."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QScrollArea, QWidget

from analysis.errors import AntwalkError
from gui.model.session import Session
from gui.shell.widgets import Field, configured, label, plain_tip

_WHOLE = re.compile(r"[0-9]{1,15}|[0-9]{1,3}([, .'][0-9]{3}){1,4}")


def whole_number(text: str) -> int:
    if not _WHOLE.fullmatch(text.strip()):
        raise AntwalkError("a whole number is needed here")
    return int(re.sub(r"\D", "", text))


class SettingsForm(QScrollArea):
    """A subclass adds its rows in `_build`, reads typed text in `_parse`, and saves in `_edit`."""

    def __init__(self, session: Session, tips: Mapping[str, str]) -> None:
        super().__init__(widgetResizable=True)
        self._session, self._tips = session, tips
        self.fields: dict[str, Field] = {}
        self.lists: dict[str, QComboBox] = {}
        self.ticks: dict[str, QCheckBox] = {}
        self._grid = QGridLayout(sheet := QWidget())
        self._grid.setContentsMargins(10, 0, 10, 8)
        self._grid.setVerticalSpacing(5)
        self._grid.setColumnStretch(1, 1)
        self._build()
        self._grid.setRowStretch(self._grid.rowCount(), 1)
        self.setWidget(sheet)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(sheet.minimumSizeHint().width() + 14)
        for field in self.fields.values():
            session.confirming.connect(field.confirm)
            session.leaving.connect(field.forget)

    def _build(self) -> None:
        raise NotImplementedError

    def _parse(self, name: str, text: str) -> object:
        raise NotImplementedError

    def _edit(self, **changes: Any) -> None:
        raise NotImplementedError

    def _across(self, widget: QWidget) -> None:
        self._grid.addWidget(widget, self._grid.rowCount(), 0, 1, 3)

    def _heading(self, text: str) -> None:
        heading = label(text, "caption", wrap=False)
        heading.setContentsMargins(0, 8, 0, 0)
        self._across(heading)

    def _row(self, name: str, caption: str, control: QWidget, unit: QWidget | None = None) -> None:
        row, text = self._grid.rowCount(), configured(label(caption), toolTip=plain_tip(self._tips[name]))
        (control.focusProxy() or control).setAccessibleName(caption)
        self._grid.addWidget(text, row, 0)
        self._grid.addWidget(control, row, 1, 1, 1 if unit else 2)
        if unit:
            self._grid.addWidget(unit, row, 2)

    def _tick(self, name: str, text: str) -> QCheckBox:
        self.ticks[name] = box = configured(QCheckBox(text), toolTip=plain_tip(self._tips[name]))
        self._across(box)
        return box

    def _list(self, name: str, caption: str, choices: Mapping[Any, str]) -> None:
        self.lists[name] = box = configured(QComboBox(), toolTip=plain_tip(self._tips[name]))
        for value, text in choices.items():
            box.addItem(text, value)
        box.activated.connect(lambda: self._edit(**{name: box.currentData()}))
        self._row(name, caption, box)

    def _field(self, name: str, caption: str, empty: str = "", unit: QWidget | None = None) -> None:
        self.fields[name] = field = Field(partial(self._parse, name), self._tips[name], empty)
        field.entered.connect(lambda value: self._edit(**{name: value}))
        self._row(name, caption, field, unit)
