"""The batch and the review queue in the window: their actions, and the strips that show them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from gui.model.workspace import Workspace
from gui.shell.actions import new_action
from gui.shell.progress import TaskProgress, time_left_text
from gui.study.queue_bar import QueueBar


class BatchActions(QObject):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        batch, queue, new = workspace.batch, workspace.queue, self._new
        self.track_all = new(
            "Track &all",
            "Ctrl+B",
            "play-box-multiple-outline",
            "Find the ant in every recording that is not tracked yet, and follow it",
            batch.start,
        )
        self.stop_batch = new(
            "&Stop the batch",
            "Ctrl+Shift+B",
            "stop-circle-outline",
            "What is done so far is kept",
            batch.stop,
        )
        self.next_in_queue = new(
            "R&eview the worst first",
            "Ctrl+R|Q",
            "playlist-check",
            "Go to the next recording that needs a look",
            partial(queue.step, 1),
        )
        self.previous_in_queue = new(
            "Go &back in the queue", "Shift+Q", "", "To the recording before", partial(queue.step, -1)
        )
        self.approve = new(
            "Leave as it is (&yes)", "Y", "check", "Approve this suspect, and go on", queue.approve
        )
        self.approve_all = new(
            "Approve the whole recor&ding",
            "Shift+Y",
            "check-all",
            "Leave all its suspects as they are, and go on",
            queue.approve_all,
        )
        self.leave_queue = new(
            "Lea&ve the queue", "Ctrl+Alt+R", "close", "Stop reviewing for now", queue.leave
        )
        for action, short in (
            (self.next_in_queue, "Review"),
            (self.approve, "Looks right (Y)"),
            (self.approve_all, "All look right (Shift+Y)"),
        ):
            action.setIconText(short)
        self.batch_menu = [[self.track_all, self.stop_batch]]
        self.review_menu = [
            [self.next_in_queue, self.previous_in_queue, self.leave_queue],
            [self.approve, self.approve_all],
        ]
        self.progress = TaskProgress()
        self.progress.cancel.setToolTip(self.stop_batch.toolTip())
        self.progress.cancel.clicked.connect(batch.stop)
        self.queue_bar = QueueBar(
            workspace, self.approve, self.approve_all, self.next_in_queue, self.leave_queue
        )
        for signal in (batch.changed, queue.changed, workspace.changed, workspace.results.changed):
            signal.connect(self._refresh)
        self.queue_bar.sighted.connect(self._refresh)
        batch.ended.connect(self._sum_up)
        self._refresh()

    def _new(self, text: str, keys: str, icon_name: str, tip: str, deed: Callable[[], object]) -> QAction:
        action = new_action(self._window, text, keys, icon_name, tip)
        action.triggered.connect(lambda: deed())
        return action

    def _refresh(self) -> None:
        workspace = self._workspace
        batch, queue, recording = workspace.batch, workspace.queue, workspace.session.recording
        self.track_all.setEnabled(bool(recording))
        self.next_in_queue.setEnabled(bool(recording))
        self.stop_batch.setEnabled(batch.running and not batch.stopping)
        for action in (self.previous_in_queue, self.leave_queue):
            action.setEnabled(bool(queue.keys))
        standing = recording and workspace.standings.of(recording)
        open_ = recording and (queue.on_show or recording.open_notes or workspace.review.suspects)
        open_ = open_ and not (standing and standing.failure)
        for action in (self.approve, self.approve_all):
            action.setEnabled(bool(open_ and self.queue_bar.in_sight))
        self.progress.show_task(self._progress_text() if batch.running else "")
        if batch.left:
            self.progress.show_share(batch.share)

    def _progress_text(self) -> str:
        batch = self._workspace.batch
        done = batch.tracked + batch.failed
        if batch.stopping or not batch.left:
            return "Stopping…" if batch.stopping else "Tracking…"
        parts = [f"{done} of {done + batch.left} done"]
        if batch.failed:
            parts.append(f"{batch.failed} failed")
        if (seconds := batch.seconds_left) is not None:
            parts.append(time_left_text(seconds))
        return " · ".join(parts)

    def _sum_up(self, whole: bool) -> None:
        batch = self._workspace.batch
        outcome = f"{batch.tracked} tracked" + f", {batch.failed} failed" * bool(batch.failed)
        ending = f"is done: {outcome}." if whole else f"was stopped: {outcome}. Track all goes on from there."
        self._workspace.session.said.emit(f"The batch {ending}")
