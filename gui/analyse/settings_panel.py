"""A control for each setting of the analysis."""

from dataclasses import replace
from typing import Any

from analysis.tables.metadata import parse_number
from analysis.trajectory import Unit
from analysis.walker.groups import group_fields
from analysis.walker.settings import (
    LENGTHS,
    PAPER_EXIT_RADIUS_M,
    PAPER_RATE_HZ,
    PAPER_START_RADIUS_M,
    AnalysisSettings,
)
from gui.model.session import Session
from gui.results.form import SettingsForm, whole_number
from gui.shell.widgets import label

_PROTOCOL: dict[str, Any] = {"start_radius": PAPER_START_RADIUS_M, "exit_radius": PAPER_EXIT_RADIUS_M}
_COUNTS = ("sectors", "walkers", "seed")
_TIPS = {
    "group_by": "Ants with the same value are analysed together, and the groups are compared.",
    "weighting": "With segments, an ant that walks far counts for more than one that leaves at once. "
    "With ants, each counts the same.",
    "protocol": "As in Khuong et al.: leave out the path until the ant is 10 mm from its release point, "
    "and end it at 200 mm. It needs a scale.",
    "start_radius": "Leave out the path until the ant is this far from its release point, "
    "while it may still be disturbed. Empty keeps it all.",
    "exit_radius": "End the path once the ant is this far from its release point. Empty keeps it all.",
    "wall_margin": "Ants follow walls. Leave out walking within this distance of the arena's edge, or of the "
    "outline of the group's paths where no corners are marked. Empty keeps it all.",
    "rate_hz": "Bring tracks that were filmed faster down to this many positions a second. "
    "The paper has 25. Slower tracks stay as they are.",
    "automatic": "Choose ε from the jitter that is measured in the tracks.",
    "epsilon": "How far the path may stray from a straight segment. Too small, and jitter counts as turns. "
    "Too large, and real turns are missed. Type a length to fix it.",
    "scale_epsilon": "As in the paper: a group that walks half as fast as the first gets twice its ε.",
    "headings_from": "Uphill shows what the slope does to the walk. The direction back to the release point "
    "shows whether the ants head home.",
    "sectors": "Into how many equal slices the directions of travel are divided. The paper has 8.",
    "walkers": "How many walkers are simulated for each group, to predict where and when ants leave. "
    "More give smoother predictions, and take longer.",
    "seed": "The simulations start from this number. The same seed gives exactly the same results.",
}


class SettingsPanel(SettingsForm):
    """Lengths are typed in millimetres, or in pixels for tracks without a scale."""

    def __init__(self, session: Session) -> None:
        self._unit: Unit = "m"
        self._epsilon: float | None = None
        self._units = {name: label() for name in LENGTHS}
        super().__init__(session, _TIPS)
        session.settings_changed.connect(self._refresh)
        self._refresh()

    @property
    def unread(self) -> bool:
        return any(self._unit in field.unread_for for field in self.fields.values())

    @property
    def _settings(self) -> AnalysisSettings:
        return self._session.analysis_settings(self._unit)

    @property
    def _factor(self) -> int:
        return 1000 if self._unit == "m" else 1

    def show_for(self, unit: Unit, epsilon: float | None) -> None:
        """The tracks' unit, and the ε that their analysis came to."""
        self._unit, self._epsilon = unit, epsilon
        self._refresh()

    def _build(self) -> None:
        self._heading("Groups")
        self._list("group_by", "Group by", {})
        self._list("weighting", "Equal weight", {"segments": "Segments", "ants": "Ants"})
        self._heading("Part of each path")
        self._tick("protocol", "The paper's 10 to 200 mm").clicked.connect(self._tick_protocol)
        self._length("start_radius", "Start radius", "none")
        self._length("exit_radius", "Exit radius", "none")
        self._length("wall_margin", "Wall margin", "none")
        self._tick("rate_hz", "Resample to 25 Hz").clicked.connect(
            lambda ticked: self._edit(rate_hz=PAPER_RATE_HZ if ticked else None)
        )
        self._heading("Segments")
        self._tick("automatic", "Automatic ε").clicked.connect(self._tick_automatic)
        self._length("epsilon", "Tolerance ε")
        self._tick("scale_epsilon", "Scale ε by each group's speed").clicked.connect(
            lambda ticked: self._edit(scale_epsilon=ticked)
        )
        self._heading("Headings")
        self._list("headings_from", "From", {"uphill": "Uphill", "release": "Release point"})
        self._field("sectors", "Sectors")
        self._heading("Simulation")
        self._field("walkers", "Walkers")
        self._field("seed", "Seed")

    def _length(self, name: str, caption: str, empty: str = "") -> None:
        self._field(name, caption, empty, self._units[name])

    def _parse(self, name: str, text: str) -> float | None:
        text = text.strip()
        value: float | None = None
        if name in _COUNTS:
            value = whole_number(text)
        elif text:
            value = parse_number(text.removesuffix(self._units[name].text())) / self._factor
        changes: dict[str, Any] = {name: value}
        replace(self._settings, **changes).check()
        return value

    def _edit(self, **changes: Any) -> None:
        settings = replace(self._settings, **changes)
        self._session.edit_analysis(settings, self._unit)
        for name in _PROTOCOL.keys() - changes.keys():  # one radius may have been refused for the other
            if self._unit in self.fields[name].unread_for:
                for value in self.fields[name].read():
                    self._edit(**{name: value})

    def _tick_protocol(self, ticked: bool) -> None:
        for name in _PROTOCOL:
            self.fields[name].forget()
        self._edit(**(_PROTOCOL if ticked else dict.fromkeys(_PROTOCOL)))

    def _tick_automatic(self, ticked: bool) -> None:
        self.fields["epsilon"].forget()
        self._edit(epsilon=None if ticked or not self._epsilon else float(f"{self._epsilon:.3g}"))
        self._refresh()
        if not ticked:
            self.fields["epsilon"].setFocus()

    def _offer_fields(self) -> None:
        """The chosen one stays on offer, even when no ant has it any more."""
        box, recordings = self.lists["group_by"], self._session.recordings.values()
        known = group_fields(track.metadata for recording in recordings for track in recording.tracks)
        fields = list(dict.fromkeys([*known, self._settings.group_by.strip().lower()]))
        if fields != [box.itemData(row) for row in range(box.count())]:
            box.clear()
            for field in fields:
                box.addItem(field.capitalize(), field)

    def _refresh(self) -> None:
        settings, scaled = self._settings, self._unit == "m"
        self._offer_fields()
        for name, box in self.lists.items():
            box.setCurrentIndex(box.findData(getattr(settings, name).strip().lower()))
        for name, field in self.fields.items():
            value = getattr(settings, name)
            length = "" if value is None else f"{value * self._factor:.10g}"
            field.show_value(self._unit, str(value) if name in _COUNTS else length)
        for unit in self._units.values():
            unit.setText("mm" if scaled else "px")
        known = self._epsilon if settings.epsilon is None else None
        self.fields["epsilon"].line.setPlaceholderText(
            f"{known * self._factor:.3g}" if known else "automatic"
        )
        for name, ticked in {
            "protocol": scaled and replace(settings, **_PROTOCOL) == settings,
            "rate_hz": settings.rate_hz is not None,
            "automatic": settings.epsilon is None,
            "scale_epsilon": settings.scale_epsilon,
        }.items():
            self.ticks[name].setChecked(ticked)
        self.ticks["protocol"].setEnabled(scaled)
        self.ticks["rate_hz"].setText(f"Resample to {settings.rate_hz or PAPER_RATE_HZ:g} Hz")
