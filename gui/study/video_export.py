"""Exporting the current recording as a video with its tracks drawn on it."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from analysis.errors import AntwalkError, Progress
from analysis.output import staged_file
from gui.model.animals import label_of
from gui.model.workspace import Workspace
from gui.shell.dialogs import ask, present
from gui.shell.preferences import Preferences
from gui.workers import LatestWorker
from tracking.study.export import safe_name


class VideoExport(QObject):
    """The user can work on while it runs. A cancelled export leaves no file."""

    task_changed = Signal(str)

    def __init__(self, workspace: Workspace, preferences: Preferences, window: QWidget) -> None:
        super().__init__(window)
        self._workspace, self._preferences, self._window = workspace, preferences, window
        self.worker = LatestWorker(self)
        self.worker.done.connect(self._succeed)
        self.worker.failed.connect(self._fail)

    def ask_path(self) -> None:
        if self.worker.busy:
            self._workspace.session.said.emit("A video is being exported. Wait for it, or cancel it below.")
        elif recording := self._workspace.session.recording:
            folder = Path(self._preferences.text("export/videos", str(Path.home())))
            proposal = folder / f"{safe_name(recording.name)} tracked.mp4"
            dialog = QFileDialog(self._window, "Export the video as", str(proposal), "MP4 videos (*.mp4)")
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.fileSelected.connect(lambda name: self.start(Path(name)))
            present(dialog)

    def start(self, path: Path, overwrite: bool = False) -> None:
        session, footage = self._workspace.session, self._workspace.player.footage
        path = path if path.suffix.lower() == ".mp4" else path.with_name(f"{path.name}.mp4")
        if not (recording := session.recording) or not footage or not (run := session.run_for(recording)):
            return
        if any(path.resolve() in each.paths for each in session.recordings.values()):
            session.failed.emit(
                AntwalkError(f"{path}: this is one of the study's videos; choose another name")
            )
            return
        if path.exists() and not overwrite:
            ask(
                self._window, f"{path} exists already. Replace it?", "Replace", lambda: self.start(path, True)
            )
            return
        self._preferences.setValue("export/videos", str(path.parent))
        points = session.study.points(run)
        outlines = [
            a.calibration.points for a in recording.arenas if a.calibration and a.calibration.has_corners
        ]

        def write(progress: Progress) -> Path:
            from tracking.overlay import export_overlay
            from tracking.study.recordings import track_points

            drawn = (track for track in recording.tracks if track.id in points)
            tracks = {label_of(recording, track): track_points(track, points[track.id]) for track in drawn}
            with staged_file(path, overwrite) as scratch:
                export_overlay(footage.video, tracks, scratch, outlines, progress)
            return path

        self.worker.submit(write)
        self.task_changed.emit("Exporting the video…")

    def cancel(self) -> None:
        self.worker.cancel()
        self.task_changed.emit("")

    def _succeed(self, path: Path) -> None:
        self.task_changed.emit("")
        self._workspace.session.said.emit(f"Exported the video to {path}")

    def _fail(self, error: Exception) -> None:
        self.task_changed.emit("")
        self._workspace.session.failed.emit(error)
