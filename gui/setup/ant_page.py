"""The page for the click, the preset, the four sliders and their loupes."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPixmap, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSlider, QVBoxLayout, QWidget

from gui.model.workspace import Workspace
from gui.setup.hardest import HardestStrip
from gui.setup.loupe import LoupeView
from gui.setup.preset_box import PresetBox
from gui.shell.actions import Actions
from gui.shell.widgets import button, configured, label, plain_tip
from tracking.colour import settings as mask

_POSITIONS = 400


@dataclass(frozen=True)
class Scale:
    """One of `MaskSettings`' numbers on a slider, where equal moves multiply it equally."""

    name: str
    limits: tuple[float, float]
    tip: str
    unit: str = ""

    def value(self, position: int) -> float:
        low, high = self.limits
        value = low * (high / low) ** (position / _POSITIONS)
        return round(value) if self.unit else float(f"{value:.3g}")

    def position(self, value: float) -> int:
        low, high = self.limits
        return round(_POSITIONS * math.log(value / low) / math.log(high / low))


SCALES = (
    Scale("gamma", mask.GAMMA_RANGE, "Lower values brighten the dark tones, and spread them apart."),
    Scale("contrast", mask.CONTRAST_RANGE, "Higher values push light and dark further apart."),
    Scale(
        "threshold",
        mask.THRESHOLD_RANGE,
        "How unlike the background a pixel must be to count as ant. "
        "Lower it if the ant fades from the mask; raise it if the floor shows.",
    ),
    Scale(
        "window",
        mask.WINDOW_RANGE,
        "The side of the square that is searched in each frame. It must hold the ant after its fastest step.",
        " px",
    ),
)


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a slider must not outdate a track."""
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()


class AntPage(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace = workspace
        self.loupe = LoupeView(workspace)
        self.hardest, self.preset = HardestStrip(workspace), PresetBox(workspace)
        self._swatch = label()
        self._swatch.setToolTip("The background colour")
        self._swatch.setFixedSize(14, 14)
        top = QHBoxLayout()
        top.setSpacing(4)
        top.addWidget(button(actions.ant))
        top.addWidget(button(actions.background))
        top.addWidget(self._swatch)
        top.addWidget(self.preset, 1)
        self._tuning = QWidget()
        grid = QGridLayout(self._tuning)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        self.sliders = {scale.name: self._slider(scale) for scale in SCALES}
        self._values = {scale.name: label() for scale in SCALES}
        for row, scale in enumerate(SCALES):
            value = self._values[scale.name]
            value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            value.setFixedWidth(self.fontMetrics().horizontalAdvance("1000 px") + 2)
            for column, widget in enumerate((label(scale.name.title()), self.sliders[scale.name], value)):
                widget.setToolTip(plain_tip(scale.tip))
                grid.addWidget(widget, row, column)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self.loupe, 100)
        layout.addWidget(self._tuning)
        layout.addWidget(self.hardest)
        layout.addStretch(1)
        workspace.changed.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.hardest.refresh()

    def _slider(self, scale: Scale) -> QSlider:
        session, text = self._workspace.session, f"Change the {scale.name}"
        slider = configured(_Slider(Qt.Orientation.Horizontal), maximum=_POSITIONS, singleStep=6, pageStep=20)
        slider.setAccessibleName(scale.name)
        slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

        def move(position: int) -> None:
            if session.track and (settings := session.track.settings):
                settings = replace(settings, **{scale.name: scale.value(position)})  # type: ignore[arg-type]
                session.edit_track(None if slider.isSliderDown() else text, settings=settings)

        slider.valueChanged.connect(move)
        slider.sliderReleased.connect(lambda: session.commit(text))
        return slider

    def _refresh(self) -> None:
        workspace, track = self._workspace, self._workspace.session.track
        settings = track.settings if track else None
        self._tuning.setEnabled(bool(workspace.player.footage and settings))
        swatch = QPixmap(self._swatch.size())
        swatch.fill(QColor(*map(round, settings.background)) if settings else Qt.GlobalColor.transparent)
        self._swatch.setPixmap(swatch)
        for scale in SCALES:
            slider, value = self.sliders[scale.name], getattr(settings, scale.name, None)
            self._values[scale.name].setText(
                "" if value is None else f"{float(f'{value:.3g}'):g}{scale.unit}"
            )
            if not slider.isSliderDown():
                with QSignalBlocker(slider):
                    slider.setValue(0 if value is None else scale.position(value))
