"""The page for lengths and time: the calibration, the lens, the true frame rate and the fields."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QPushButton, QWidget

from gui.model.camera import lens_of
from gui.model.workspace import Workspace
from gui.shell.actions import Actions
from gui.shell.widgets import Field, button, configured, label, plain_tip, positive_number
from gui.video.scale_tools import CORNER_SIZES, LINE_SIZES
from tracking.calibration import Calibration

RATE_TIP = (
    "How many frames were filmed in each second. Set it for time-lapse or slow motion; "
    "left empty, the video's own clock is used."
)
FIELDS_TIP = (
    "This video is interlaced: each frame holds two half pictures, taken one after the other. "
    "Reading both gives twice as many positions a second. Frame numbers double."
)


def _summary(calibration: Calibration | None, template: bool) -> str:
    if calibration is None and template:
        return "A set-up was copied here. Track all finds the corners for it, or you can mark them."
    if calibration is None:
        return (
            "No scale yet, so lengths are in pixels. Corners also undo perspective and say where uphill is."
        )
    if calibration.has_corners:
        return "Drag a corner in the video to adjust it."
    return f"{calibration.size_mm[0] / math.dist(*calibration.points):.4g} mm per pixel. Uphill is up."


class ScalePage(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace = workspace
        self._summary = label(role="quiet", wrap=True)
        self.sizes = {name: Field(positive_number, tip) for name, tip in (CORNER_SIZES | LINE_SIZES).items()}
        self.rate = Field(lambda text: positive_number(text) if text.strip() else None, RATE_TIP)
        self.rate.entered.connect(self._set_rate)
        self.both_fields = configured(
            QCheckBox("Read both fields, for twice the rate"), toolTip=plain_tip(FIELDS_TIP)
        )
        self.both_fields.clicked.connect(workspace.camera.read_both_fields)
        self.lens = label(role="quiet", wrap=True)
        self.same_lens = QPushButton("As before")
        self.same_lens.hide()
        self.same_lens.clicked.connect(self._use_known_lens)
        self._remove_lens = button(actions.remove_lens)
        marking, self._changing, self._lens_row = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        for widget in (button(actions.lens), self.same_lens, self._remove_lens):
            self._lens_row.addWidget(widget)
        for row, pair in (
            (marking, (actions.corners, actions.line)),
            (self._changing, (actions.turn_uphill, actions.remove_scale)),
        ):
            for action in pair:
                row.addWidget(button(action))
        self._form = form = QFormLayout(self)
        form.addRow(marking)
        form.addRow(self._summary)
        for name, field in self.sizes.items():
            form.addRow(name, field)
            field.entered.connect(partial(self._set_size, name))
        form.addRow(self._changing)
        form.addRow(self._lens_row)
        form.addRow(self.lens)
        form.addRow("True rate (frames/s)", self.rate)
        form.addRow(self.both_fields)
        workspace.changed.connect(self._refresh)

    def _set_size(self, name: str, size: float) -> None:
        session = self._workspace.session
        if (calibration := session.calibration) and name in (sizes := self._sizes()):
            size_mm = tuple({**sizes, name: size}.values())
            session.edit_arena("Change the scale", calibration=replace(calibration, size_mm=size_mm))

    def _set_rate(self, fps: float | None) -> None:
        session = self._workspace.session
        if recording := session.recording:
            options = replace(recording.options, fps=fps)
            session.edit("Change the frame rate", replace(recording, options=options))

    def _use_known_lens(self) -> None:
        if known := self._workspace.camera.known_lens():
            self._workspace.camera.set_lens(known[1])

    def _show_camera(self) -> None:
        session, camera, footage = (
            self._workspace.session,
            self._workspace.camera,
            self._workspace.player.footage,
        )
        recording = session.recording
        lens, both = recording and lens_of(recording), bool(recording and recording.options.both_fields)
        known = camera.known_lens() if session.calibration and not lens else None
        self._form.setRowVisible(self._lens_row, bool(session.calibration))
        self._remove_lens.setVisible(bool(lens))
        self.same_lens.setVisible(bool(known))
        self.same_lens.setToolTip(
            plain_tip(f"Take the lens of {known[0]}, if camera and zoom were the same") if known else ""
        )
        fit = f"Lens corrected. The checkerboard fits to {lens.residual_px:.2f} px (RMS)." if lens else ""
        self.lens.setText("One moment…" if camera.busy else fit)
        self._form.setRowVisible(self.lens, bool(self.lens.text()))
        self._form.setRowVisible(self.both_fields, both or bool(footage and footage.video.interlaced))
        self.both_fields.setEnabled(not camera.busy)
        if not camera.busy:
            self.both_fields.setChecked(both)

    def _sizes(self) -> dict[str, float]:
        if not (calibration := self._workspace.session.calibration):
            return {}
        return dict(
            zip(CORNER_SIZES if calibration.has_corners else LINE_SIZES, calibration.size_mm, strict=True)
        )

    def _refresh(self) -> None:
        session, footage = self._workspace.session, self._workspace.player.footage
        recording, sizes = session.recording, self._sizes()
        owner, fps = (recording.id, recording.options.fps) if recording else ("", None)
        self._summary.setText(_summary(session.calibration, bool(session.arena and session.arena.template)))
        self._form.setRowVisible(self._changing, bool(sizes))
        for name, field in self.sizes.items():
            self._form.setRowVisible(field, name in sizes)
            field.show_value(
                f"{owner}/{session.arena.tracks[0].id}" if session.arena else "",
                f"{sizes[name]:.10g}" if name in sizes else "",
            )
        self.rate.show_value(owner, f"{fps:.10g}" if fps else "")
        self._show_camera()
        split = 2 if recording and recording.options.both_fields else 1
        self.rate.line.setPlaceholderText(
            f"{footage.video.rate / split:.5g}, as recorded" if footage and not fps else ""
        )
