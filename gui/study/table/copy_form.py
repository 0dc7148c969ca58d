"""The dialog that copies one recording's set-up to others."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QRadioButton, QVBoxLayout, QWidget

from analysis.words import counted
from gui.shell.widgets import configured, label
from gui.study.table.forms import Form
from tracking.study.bulk.copying import Copying, lacks_scale, on_offer, refusal, set_up_of
from tracking.study.model import Recording

_TICKS = {
    "calibration": ("&Calibration", "The corners or the length, with their size and the lens correction"),
    "mask": ("&Mask settings", "The sliders and the colours. A batch then only has to find the animal"),
    "arenas": ("&Arenas and regions", "Where the tracker looks. They replace a recording's own regions"),
    "rate": ("&Frame-rate options", "The true frame rate, and whether both fields are read"),
}
_OWN = {"rate": "frame-rate options", "arenas": "regions"}
_NAMED = 3
_SELECTED, _ALIKE, _ALL = _SCOPES = (
    "The selected recordings",
    "Those with no scale, and the same inclination and picture size",
    "All other recordings",
)


def _other_slopes(source: Recording, takers: Sequence[Recording], what: Copying) -> list[str]:
    own = source.tracks[0].metadata.inclination_deg
    others = sum(each.tracks[0].metadata.inclination_deg not in (own, None) for each in takers)
    warning = f"The inclination differs in {others}. Does the camera see the arena alike in them?"
    return [warning] * bool(others and what.calibration and own is not None)


def _losing(name: str, source: Recording, takers: Sequence[Recording]) -> int:
    """How many have something of their own that this tick would replace."""

    def own(recording: Recording) -> object:
        if not getattr(on_offer(recording), name):
            return None
        return recording.options if name == "rate" else [arena.regions for arena in recording.arenas]

    return sum(own(each) not in (None, own(source)) for each in takers)


class CopyForm(Form):
    def __init__(
        self,
        parent: QWidget,
        sources: Sequence[Recording],
        selected: Sequence[Recording],
        everything: Sequence[Recording],
        then: Callable[[Recording, list[Recording], Copying], None],
    ) -> None:
        """The first of `sources` is proposed."""
        super().__init__(parent, "Copy a set-up", "Copy")
        self.setMinimumWidth(520)
        self._sources, self._selected, self._everything, self._then = sources, selected, everything, then
        self.source = configured(QComboBox(), toolTip="A recording that you have set up in the Track view")
        self.source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.source.addItems([each.name for each in sources])
        self.scope = configured(QComboBox(), toolTip="Each gets a copy, which you can change afterwards")
        self.scope.addItems(_SCOPES)
        if all(each.id == sources[0].id for each in selected):
            self.scope.setCurrentText(_ALIKE if on_offer(sources[0]).calibration else _ALL)
        self.ticks = {name: configured(QCheckBox(text), toolTip=tip) for name, (text, tip) in _TICKS.items()}
        self.find_corners = configured(
            QRadioButton("F&ind the corners in each recording"),
            toolTip="The batch looks for them, and takes the arena's size and uphill side from this one",
        )
        self.unmoved = configured(
            QRadioButton("The camera and arena did &not move"), toolTip="The corners are copied as they are"
        )
        self.find_corners.setChecked(True)
        self.outcome = label(wrap=True)
        form, corners = QFormLayout(), QVBoxLayout()
        corners.setContentsMargins(22, 0, 0, 0)
        corners.addWidget(self.find_corners)
        corners.addWidget(self.unmoved)
        form.addRow("From", self.source)
        form.addRow("To", self.scope)
        for name, tick in self.ticks.items():
            form.addRow("Copy" if name == "calibration" else "", tick)
            if name == "calibration":
                form.addRow("", corners)
            tick.toggled.connect(self._refresh)
        self.body.addLayout(form)
        self.body.addWidget(self.outcome)
        self.body.addStretch()
        self.source.currentIndexChanged.connect(self._offer)
        self.scope.currentIndexChanged.connect(self._refresh)
        self.ok.setFocus()
        self._offer()

    def carry_out(self) -> None:
        source, what = self._chosen(), self._what()
        self._then(source, [each for each in self._targets() if not refusal(source, each, what)], what)

    def _chosen(self) -> Recording:
        return self._sources[self.source.currentIndex()]

    def _targets(self) -> list[Recording]:
        source, scope = self._chosen(), self.scope.currentText()
        among = self._selected if scope == _SELECTED else self._everything
        if scope == _ALIKE:
            among = [r for r in among if r.included and lacks_scale(r) and set_up_of(r) == set_up_of(source)]
        return [each for each in among if each.id != source.id]

    def _what(self) -> Copying:
        ticked = {name: tick.isChecked() for name, tick in self.ticks.items()}
        return Copying(find_corners=self.find_corners.isChecked(), **ticked)

    def _offer(self) -> None:
        """What would replace a recording's own mask, rate or regions is not ticked unasked."""
        offer = on_offer(self._chosen())
        targets = self._targets()
        kept = {name: bool(_losing(name, self._chosen(), targets)) for name in _OWN}
        kept["mask"] = offer.calibration and any(t.settings for each in targets for t in each.tracks)
        for name, tick in self.ticks.items():
            tick.setEnabled(getattr(offer, name) or name in ("arenas", "rate"))
            tick.setChecked(getattr(offer, name) and not kept.get(name))
        self._refresh()

    def _refresh(self) -> None:
        source, what, targets = self._chosen(), self._what(), self._targets()
        corners = what.calibration and on_offer(source).find_corners
        self.find_corners.setEnabled(corners)
        self.unmoved.setEnabled(corners and any(arena.calibration for arena in source.arenas))
        causes = {each.id: cause for each in targets if (cause := refusal(source, each, what))}
        takers = [each for each in targets if each.id not in causes]
        words = [f"{counted(len(takers), 'recording')} will take the set-up."]
        if what.calibration and (count := sum(any(a.calibration for a in each.arenas) for each in takers)):
            words.append(f"This replaces the calibration of {count}.")
        if what.mask and (count := sum(any(t.settings for t in each.tracks) for each in takers)):
            words.append(f"This replaces the mask settings of {count}, which means new tracking.")
        for name, thing in _OWN.items():
            count = _losing(name, source, takers)
            if count and getattr(what, name):
                words.append(f"This replaces the {thing} of {count}, which means new tracking.")
            elif count and getattr(on_offer(source), name):
                words.append(f"The {thing} are not copied, as they differ in {count}.")
        lines = [f"Not {each.name}: {causes[each.id]}." for each in targets if each.id in causes]
        more = [f"Nor {len(lines) - _NAMED} more."] * (len(lines) > _NAMED)
        self.outcome.setText(" ".join(words))
        self.complain("\n".join([*_other_slopes(source, takers, what), *lines[:_NAMED], *more]))
        self.ok.setEnabled(bool(takers) and any(tick.isChecked() for tick in self.ticks.values()))
