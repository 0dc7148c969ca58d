"""The page for what the experimenter knows about the ant."""

from dataclasses import fields, replace
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QFormLayout, QWidget

from analysis.errors import AntwalkError
from analysis.tables.metadata import FIELDS, metadata_text, parse_metadata
from analysis.trajectory import Metadata
from gui.model.session import Session
from gui.shell.widgets import Field

_ATTRIBUTES = dict(zip(FIELDS, (field.name for field in fields(Metadata)), strict=False))
_WORDS = {
    "inclination": ("Inclination (°)", "The floor's slope. 0 is level.", ""),
    "colony": ("Colony", "The name or letter of the ant's colony.", ""),
    "temperature": ("Temperature (°C)", "The air's temperature during the recording.", ""),
    "humidity": ("Humidity (%)", "The relative humidity during the recording.", ""),
    "date": ("Date", "The day of the recording.", "year-month-day"),
    "individual": ("Individual", "The ant's number or name on that day.", ""),
}


def _parse(name: str, text: str) -> object:
    try:
        return getattr(parse_metadata({name: text}), _ATTRIBUTES[name])
    except AntwalkError as error:
        raise AntwalkError(str(error).removeprefix(f"{name}: ")) from None


class DetailsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.fields: dict[str, Field] = {}
        form = QFormLayout(self)
        for name in FIELDS:
            caption, tip, example = _WORDS[name]
            self.fields[name] = field = Field(partial(_parse, name), tip, example)
            field.entered.connect(partial(self._enter, name))
            form.addRow(caption, field)
        for name, following in pairwise(FIELDS):
            self.fields[name].line.returnPressed.connect(self.fields[following].setFocus)
        session.changed.connect(self._refresh)

    def first_empty(self) -> Field:
        return next((f for f in self.fields.values() if not f.line.text()), self.fields[FIELDS[0]])

    def _enter(self, name: str, value: object) -> None:
        if track := self._session.track:
            metadata = replace(track.metadata, **{_ATTRIBUTES[name]: value})  # type: ignore[arg-type]
            self._session.edit_track(f"Change the {name}", metadata=metadata)

    def _refresh(self) -> None:
        track = self._session.track
        for name, text in metadata_text(track.metadata if track else Metadata()).items():
            self.fields[name].show_value(self._session.owner, text)
