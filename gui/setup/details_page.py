"""The page for what the experimenter knows about the ant."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QWidget

from analysis.errors import AntwalkError
from analysis.tables.metadata import FIELDS, all_fields, parse_metadata, with_fields
from analysis.trajectory import Metadata
from gui.model.session import Session
from gui.shell.widgets import Field, label
from gui.study.table.columns import words_for
from gui.study.table.own_fields import OwnFields


def _checked(name: str, text: str) -> str:
    try:
        parse_metadata({name: text})
    except AntwalkError as error:
        raise AntwalkError(str(error).removeprefix(f"{name}: ")) from None
    return text


class DetailsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._own = session, OwnFields.of(session)
        self.fields: dict[str, Field] = {}
        self._form = QFormLayout(self)
        for name in FIELDS:
            self._add(name)
        self._own.changed.connect(self._show_own)
        session.confirming.connect(self._confirm_own)
        session.changed.connect(self._refresh)
        self._show_own()

    def first_empty(self) -> Field:
        return next((f for f in self.fields.values() if not f.line.text()), self.fields[FIELDS[0]])

    def _add(self, name: str) -> None:
        caption, tip = words_for(name)
        self.fields[name] = field = Field(partial(_checked, name), tip, "year-month-day" * (name == "date"))
        field.entered.connect(partial(self._enter, name))
        field.line.returnPressed.connect(partial(self._go_on, name))
        self._form.addRow(label(caption, wrap=name not in FIELDS), field)

    def _show_own(self) -> None:
        for name in [name for name in self.fields if name not in (*FIELDS, *self._own.names)]:
            self._form.removeRow(self.fields.pop(name))
        for name in self._own.names:
            if name not in self.fields:
                self._add(name)
        self._refresh()

    def _confirm_own(self) -> None:
        for field in list(self.fields.values())[len(FIELDS) :]:
            field.confirm()

    def _go_on(self, name: str) -> None:
        names = list(self.fields)
        for following in names[names.index(name) + 1 :][:1]:
            self.fields[following].setFocus()

    def _enter(self, name: str, text: str) -> None:
        if track := self._session.track:
            self._own.keep(name)
            self._session.edit_track(f"Change the {name}", metadata=with_fields(track.metadata, {name: text}))

    def _refresh(self) -> None:
        track = self._session.track
        texts = all_fields(track.metadata if track else Metadata())
        for name, field in self.fields.items():
            field.show_value(self._session.owner, texts.get(name, ""))
