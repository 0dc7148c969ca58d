"""A control for each setting of the counting and of the model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QToolButton

from analysis.colony.settings import MOST_BEHAVIOURS
from analysis.errors import AntwalkError
from analysis.tables.metadata import parse_number
from gui.colony.advice import TIME_UNITS, in_unit
from gui.colony.fitter import Fitter
from gui.colony.notebook import Notebook
from gui.model.session import Session
from gui.results.form import SettingsForm, whole_number
from gui.shell.theme import icon
from gui.shell.widgets import configured, label, plain_tip
from tracking.study.colony_work import TRACKS, ColonyWork

_AUTOMATIC = ("cell", "tolerance", "pooling")
_WHOLE = ("pooling", "starts", "resamples", "least_positions", "seed")
TIPS = {
    "cell": "The floor is divided into squares this wide, in the unit of the positions. About an ant's "
    "length is usual. Smaller squares need more positions. Empty chooses it from the positions.",
    "period_s": "An ant is taken to keep the same mix of behaviours for this long. The paper uses a day, "
    "which evens out day and night. Use minutes for a short recording.",
    "still_s": "An ant that stays in one place for longer than this is inactive. The paper has 60 seconds.",
    "tolerance": "An ant counts as still while it keeps this near to one place. It should be more than the "
    "tracker's jitter. Empty measures that jitter.",
    "hold": "For trackers that write a row only when an ant moves: the ant is taken to rest where it was "
    "last seen. Leave this off if gaps are times when the ant could not be seen.",
    "location_only": "Describe behaviours by where ants are, and not by whether they move. Use it for "
    "positions that were noted only now and then.",
    "behaviours": "How many behaviours the colony has. Automatic takes the fewest that predict unseen "
    "positions about as well as any number does. The paper found 3.",
    "least_positions": "An ant with fewer positions than this in a period gets no weights for that period.",
    "smoothing": "Each behaviour is given this many imaginary visits to every square, so that no place is "
    "impossible. The paper's α is 0.1.",
    "pooling": "With few positions, neighbouring squares are joined, this many a side, to find each ant's "
    "weights. The maps stay fine. 1 gives the paper's own fit. Empty chooses it from the positions.",
    "starts": "The search begins from this many random guesses, and keeps the best result.",
    "resamples": "How often the ants are drawn again at random, to test whether each behaviour is stable. "
    "0 is quicker, and leaves the test out.",
    "seed": "The random guesses start from this number. The same seed gives exactly the same results.",
    "unit": "The unit of x and y in the files, such as mm or px. It labels the maps, and converts nothing.",
}


def _changed(work: ColonyWork, changes: dict[str, Any]) -> ColonyWork:
    parts: dict[str, Any] = {"counting": work.counting, "model": work.model, "scenery": work.scenery}
    for name, part in parts.items():
        parts[name] = replace(part, **{key: value for key, value in changes.items() if hasattr(part, key)})
    parts["model"].check()
    return replace(work, **parts)


def _range_text(values: Sequence[float | None]) -> str:
    """What the colonies came to."""
    if not (known := [value for value in values if value is not None]):
        return ""
    return f"{known[0]:g}" if min(known) == max(known) else f"{min(known):g}–{max(known):g}"


class SettingsPanel(SettingsForm):
    def __init__(self, session: Session, notebook: Notebook, fitter: Fitter) -> None:
        self._notebook, self._fitter = notebook, fitter
        self._units = {name: label() for name in ("cell", "tolerance")}
        self._period_s = 0.0
        super().__init__(session, TIPS)
        self._fold(False)
        fitter.changed.connect(self._refresh)

    @property
    def unread(self) -> bool:
        return bool(self._notebook.work.source) and any(field.unread_for for field in self.fields.values())

    def _build(self) -> None:
        self.period_unit = configured(
            QComboBox(), toolTip=plain_tip(TIPS["period_s"]), accessibleName="The period's unit"
        )
        self.period_unit.addItems(list(TIME_UNITS))
        self.period_unit.activated.connect(self._change_unit)
        self._heading("Place and time")
        self._field("cell", "Cell size", unit=self._units["cell"])
        self._field("period_s", "Period", unit=self.period_unit)
        self._heading("Activity")
        self._field("still_s", "Still for", unit=label("seconds"))
        self._field("tolerance", "Within", unit=self._units["tolerance"])
        for name, text in (("hold", "Hold the last position"), ("location_only", "Location alone")):
            self._tick(name, text).clicked.connect(lambda ticked, name=name: self._edit(**{name: ticked}))
        self._heading("Behaviours")
        self._list(
            "behaviours",
            "Number K",
            {None: "Automatic", **{k + 1: str(k + 1) for k in range(MOST_BEHAVIOURS)}},
        )
        self.more = configured(QToolButton(autoRaise=True), text="More settings", toolTip="Seldom needed")
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.more.clicked.connect(lambda: self._fold(self.fields["seed"].isHidden()))
        self._across(self.more)
        self._first_folded = self._grid.count()
        self._field("least_positions", "Fewest", unit=label("positions"))
        self._field("smoothing", "Smoothing")
        self._field("pooling", "Pooling", unit=label("cells"))
        self._field("starts", "Starts")
        self._field("resamples", "Resamples")
        self._field("seed", "Seed")
        self._field("unit", "Unit of x, y", "not named")

    def _fold(self, shown: bool) -> None:
        self.more.setIcon(icon("chevron-down" if shown else "chevron-right"))
        for place in range(self._first_folded, self._grid.count()):
            if (item := self._grid.itemAt(place)) and (widget := item.widget()):
                widget.setVisible(shown)

    def _parse(self, name: str, text: str) -> object:
        text = text.strip()
        if name == "unit":
            return text
        if not text and name not in _AUTOMATIC:
            raise AntwalkError("a number is needed here")
        value = (whole_number(text) if name in _WHOLE else parse_number(text)) if text else None
        if value and name == "period_s":
            value *= TIME_UNITS[self.period_unit.currentText()]
        _changed(self._notebook.work, {name: value})
        return value

    def _edit(self, **changes: Any) -> None:
        self._period_s = changes.get("period_s", self._period_s)
        self._notebook.put("Change the colony's settings", _changed(self._notebook.work, changes))

    def _change_unit(self) -> None:
        for seconds in self.fields["period_s"].read():
            self._edit(period_s=seconds)

    def _refresh(self) -> None:
        work, fitter = self._notebook.work, self._fitter
        values: dict[str, Any] = vars(work.counting) | vars(work.model) | {"unit": fitter.scenery.unit}
        if self._period_s != work.counting.period_s:  # it was not typed here, in a unit that should stay
            self._period_s = work.counting.period_s
            self.period_unit.setCurrentText(in_unit(self._period_s)[1])
        values["period_s"] /= TIME_UNITS[self.period_unit.currentText()]
        for name, field in self.fields.items():
            value = values[name]
            field.show_value(
                "", f"{value:.10g}" if isinstance(value, float) else "" if value is None else str(value)
            )
        for name, box in self.ticks.items():
            box.setChecked(values[name])
        for unit in self._units.values():
            unit.setText(values["unit"][:8])
        for name in ("still_s", "tolerance"):
            self.fields[name].setEnabled(not work.counting.location_only)
        self.fields["unit"].setEnabled(work.source != TRACKS)
        self.lists["behaviours"].setCurrentIndex(work.model.behaviours or 0)
        self._show_automatic()

    def _show_automatic(self) -> None:
        counted, fitted = self._fitter.counted, self._fitter.fitted
        used = [counts.settings for counts in counted.counts if counts.settings] if counted else []
        fits = fitted.analysis.colonies if fitted else ()
        for name in _AUTOMATIC:
            found = _range_text([getattr(each, name) for each in (fits if name == "pooling" else used)])
            line = self.fields[name].line
            words = found if "–" in found else f"auto: {found}"
            line.setPlaceholderText(words if found and not line.text() else "auto")
        found = "" if self._notebook.work.model.behaviours else _range_text([len(fit.names) for fit in fits])
        self.lists["behaviours"].setItemText(0, f"Automatic: {found}" if found else "Automatic")
