"""The strip above the video that says why the review queue has come to this recording."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from gui.model.workspace import Workspace
from gui.shell.widgets import button, configured, label


class QueueBar(QWidget):
    """It has no height while the queue is not in use."""

    sighted = Signal()
    """The view that holds it came into sight, or went out of it."""

    def __init__(
        self, workspace: Workspace, approve: QAction, approve_all: QAction, onward: QAction, leave: QAction
    ) -> None:
        super().__init__()
        self.in_sight = False
        self._workspace = workspace
        self.text = label(wrap=True)
        self._frame = configured(QFrame(), objectName="guide")
        row = QHBoxLayout(self._frame)
        row.setContentsMargins(8, 3, 6, 3)
        row.addWidget(self.text, 1)
        self._onward = button(onward)
        for widget in (button(approve), button(approve_all), self._onward, button(leave, text=False)):
            widget.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            row.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._frame)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        for signal in (workspace.queue.changed, workspace.results.changed, workspace.session.changed):
            signal.connect(self._refresh)
        workspace.standings.changed.connect(lambda _: self._refresh())
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.in_sight = True
        self.sighted.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.in_sight = False
        self.sighted.emit()

    def _refresh(self) -> None:
        queue = self._workspace.queue
        self._frame.setVisible(bool(queue.keys))
        if queue.keys:
            self._onward.setText("Skip (Q)" if queue.on_show else "Back to the queue (Q)")
            reasons = " ".join(self._reasons()) if queue.on_show else "This recording is not in the queue."
            self.text.setText(f"Review {queue.place + 1} of {len(queue.keys)}. {reasons}")

    def _reasons(self) -> list[str]:
        workspace, recording = self._workspace, self._workspace.session.recording
        if not recording or not (standing := workspace.standings.of(recording)):
            return []
        if standing.failure:
            cause = standing.failure.removeprefix(f"{recording.files[0].path}: " if recording.files else "")
            return [f"Tracking failed: {cause.rstrip('.')}.", "Mend that, or exclude it (Ctrl+K)."]
        if not recording.included:
            return ["It is excluded."]
        count, lost = workspace.review.suspects, max((q.lost for q in standing.quality.values()), default=0)
        reasons = [f"Lost in {100 * lost:.2g} % of its frames." if lost < 0.995 else "Never found."] * (
            lost > 0
        )
        reasons.append(f"{count or 'No'} suspect{'s' * (count != 1)} left.")
        return [*reasons, *recording.open_notes]
