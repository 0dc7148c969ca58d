"""The main window: it lays the views out, and joins each action to what it does."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import metadata
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import (
    QFileDialog,
    QMainWindow,
    QMessageBox,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from analysis.words import counted
from gui.deeds import deeds
from gui.model.study_guide import Deed
from gui.model.workspace import Workspace
from gui.setup.panel import SetupPanel
from gui.shell import dialogs
from gui.shell.actions import Actions
from gui.shell.analysis_strip import AnalysisStrip
from gui.shell.bars import StatusBar, ToolBar
from gui.shell.menus import fill_menus
from gui.shell.preferences import Preferences
from gui.shell.theme import THEMES, app_icon, apply_theme
from gui.shell.views import Views
from gui.shell.widgets import configured
from gui.study.batch_actions import BatchActions
from gui.study.export import Export, Obstacle
from gui.study.export_dialog import ExportDialog
from gui.study.files import StudyFiles, title_of
from gui.study.opener import Opener
from gui.study.recordings_panel import RecordingsPanel
from gui.study.table.forms import Form
from gui.study.table.view import StudyView
from gui.study.video_export import VideoExport
from gui.video.panel import VideoPanel
from gui.video.toolbox import Toolbox
from tracking.study.store import SUFFIX, Study, is_study
from tracking.video.options import IMAGE_SUFFIXES, VIDEO_SUFFIXES

_FIRST_SIZE = QSize(1440, 900)
_PARTS = "show_path", "show_segments", "show_arena", "show_panes"
_MEND = "Some typed text cannot be read. Mend it, or press Esc in it, and then"
_RUNNING = "Recordings are being tracked. What is done is saved, and Track all goes on from there next time."
_UNREAD = "Some typed text cannot be read, and so is not saved. Everything else is."


class Window(QMainWindow):
    """Starts on an empty, unnamed study. Show it, then call `begin`."""

    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.preferences = Preferences()
        self._apply_theme()
        self.setWindowIcon(app_icon())
        self.workspace = workspace = Workspace(Study.unnamed(), self)
        self.session = session = workspace.session
        self.toolbox = Toolbox(workspace, self)
        self.act = Actions(self, workspace, self.toolbox)
        self.files = StudyFiles(session, self.preferences, self)
        self.opener = Opener(session, self)
        self.video_export = VideoExport(workspace, self.preferences, self)
        self.batch = batch = BatchActions(self, workspace)
        steps: dict[Deed, QAction] = {"track": batch.track_all, "review": batch.next_in_queue}
        steps |= {"open": self.act.open_folder, "analyse": self.act.analyse_view}
        self.study = StudyView(self, workspace, self.preferences, steps, self.act.remove)
        self.study.unread.wanted.connect(self.opener.open)
        self.opener.opened.connect(self.study.unread.reread)
        self.recordings = RecordingsPanel(workspace, self.act, self.study.act)
        self.video = VideoPanel(workspace, self.toolbox, self.act)
        self.setup = SetupPanel(workspace, self.toolbox, self.act)
        self.setup.study_step_wanted.connect(self.study.take_step)
        self.strip = AnalysisStrip(workspace)
        self._may_close = self._closed = False
        self._lay_out()
        self._build_bars()
        self._join_actions()
        session.failed.connect(self._show_error)
        workspace.queue.moved.connect(self._show_review)
        workspace.queue.finished.connect(self.views.show_study)
        self.files.changed.connect(self._show_title)
        self.strip.segments_changed.connect(self._show_segments)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._show_title()
        for name in _PARTS:
            getattr(self.act, name).setChecked(self.preferences.text(name) != "hidden")
        self.show_parts()
        session.changed.emit()

    def begin(self, paths: Sequence[Path] = (), demo: bool = False) -> None:
        """Open what the command line named, in a study of its own, or else the last study."""
        self.strip.load()
        self.views.load()
        if demo:
            self.opener.open_demo()
        elif paths:
            self.open_paths(paths)
        else:
            self.files.reopen_last()

    def open_paths(self, paths: Sequence[Path]) -> None:
        """A study takes the place of the open one, and all else is added to it."""
        studies = [path for path in paths if is_study(path)]
        if len(studies) > 1:
            dialogs.tell(self, ["Open one study at a time."])
        elif studies and studies[0].resolve() != self.session.study.path:
            self.leave_study(
                partial(self._open_study_with, studies[0], [p for p in paths if p not in studies])
            )
        else:
            self._add([path for path in paths if path not in studies])

    def leave_study(self, *steps: Callable[[], object]) -> None:
        """Take the steps to another study, unless the user would rather mend text or let a batch end."""

        def leave() -> None:
            for step in steps:
                step()

        if self._show_unread():
            dialogs.ask(self, f"{_UNREAD} Leave this study without it?", "Leave", leave)
        elif self.workspace.batch.running:
            dialogs.ask(self, f"{_RUNNING} Leave this study?", "Leave", leave)
        else:
            leave()

    def _open_study_with(self, study: Path, others: Sequence[Path]) -> None:
        if self.files.open(study):
            self._add(others)

    def _add(self, paths: Sequence[Path]) -> None:
        if others := self.views.open_positions(paths):
            self.opener.open(others)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if not self._may_close and (question := self._before_quitting()):
            event.ignore()
            dialogs.ask(self, question, "Quit", self._close_anyway)
            return
        self._closed = True
        self.preferences.setValue("geometry", self.saveGeometry())
        for splitter in self._splitters:
            self.preferences.setValue(splitter.objectName(), splitter.saveState())
        for name in _PARTS:
            self.preferences.setValue(name, "shown" if getattr(self.act, name).isChecked() else "hidden")
        self.hide()
        for dialog in [*self.findChildren(ExportDialog), *self.findChildren(Form)]:
            dialog.reject()
        for part in (self.video_export, self.opener, self.setup.ant.loupe, self.setup.ant.hardest):
            part.worker.close()
        self.views.close_workers()
        self.workspace.close()
        self.strip.close_workers()
        self.files.close()

    def _before_quitting(self) -> str:
        if self._show_unread():
            return f"{_UNREAD} Quit without it?"
        if self.video_export.worker.busy:
            return "A video is being exported. Quit without it?"
        return f"{_RUNNING} Quit now?" if self.workspace.batch.running else ""

    def _close_anyway(self) -> None:
        self._may_close = True
        self.close()

    def _lay_out(self) -> None:
        row = configured(QSplitter(Qt.Orientation.Horizontal), objectName="columns")
        whole = configured(QSplitter(Qt.Orientation.Vertical), objectName="rows")
        for panel in (self.recordings, self.video, self.setup):
            row.addWidget(panel)
        whole.addWidget(row)
        whole.addWidget(self.strip)
        row.setStretchFactor(1, 1)
        whole.setStretchFactor(0, 1)
        column = QVBoxLayout(track := QWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.batch.queue_bar)
        column.addWidget(whole, 1)
        self.views = Views(self.study, track, self.strip, self.workspace, self.act, self.preferences)
        self.setCentralWidget(self.views)
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - QSize(0, 32)))
        row.setSizes([200, 600, 340])
        whole.setSizes([340, 250])
        self._splitters = row, whole
        for splitter in self._splitters:
            if isinstance(state := self.preferences.value(splitter.objectName()), QByteArray):
                splitter.restoreState(state)
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(1)
        if isinstance(geometry := self.preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _build_bars(self) -> None:
        act = self.act
        fill_menus(self.menuBar(), act, self.study.act, self.batch, self.views.colony_act)
        self.toolbar, self.status = ToolBar(self), StatusBar(self)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.opener.task_changed.connect(self.video.show_task)

    def _join_actions(self) -> None:
        act = self.act
        for action, deed in deeds(self).items():
            action.triggered.connect(lambda _=False, deed=deed: deed())
        for action in act.themes.actions():
            action.setChecked(action.data() == self.preferences.text("theme", THEMES[0]))
        act.recent.aboutToShow.connect(
            lambda: self.files.fill_recent(act.recent, lambda path: self.open_paths([path]))
        )

    def ask_paths(self, folder: bool) -> None:
        from analysis.tables.files import TABLE_SUFFIXES

        suffixes = (*VIDEO_SUFFIXES, *IMAGE_SUFFIXES, *TABLE_SUFFIXES, ".parquet", SUFFIX)
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in suffixes)
        dialog = QFileDialog(self, "Open", self.preferences.text("folder", str(Path.home())))
        dialog.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFiles)
        if not folder:
            dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
            dialog.setNameFilters([f"Videos, tables and studies ({patterns})", "All files (*)"])
        dialog.filesSelected.connect(self._open_chosen)
        dialogs.present(dialog)

    def _open_chosen(self, names: list[str]) -> None:
        self.preferences.setValue("folder", str(Path(names[0]).parent))
        self.open_paths([Path(name) for name in names])

    def ask_export(self) -> None:
        if self._show_unread():
            dialogs.tell(self, [f"{_MEND} export."])
            return
        for recording, _ in self.study.chosen()[:1]:
            self.session.select(recording.id)
        dialog = ExportDialog(self.workspace, self.preferences, self)
        dialog.all.setChecked(dialog.all.isEnabled() and not self.act.track_view.isChecked())
        dialog.remedy_wanted.connect(self._lead_to)
        dialog.exported.connect(self._report_export)
        dialogs.present(dialog)

    def ask_publish(self) -> None:
        if self._show_unread():
            dialogs.tell(self, [f"{_MEND} publish."])
        else:
            self.views.ask_publish()

    def _show_unread(self) -> bool:
        """Go to any typed text that cannot be read, and tell whether there is some."""
        self.session.confirming.emit()
        if self.setup.show_unread():
            self.views.show_track()
            return True
        return self.views.show_unread()

    def _lead_to(self, obstacle: Obstacle) -> None:
        self.views.show_track()
        self.session.select(obstacle.recording.id)
        if obstacle.animal:
            self.session.select_animal(obstacle.animal)
        if page := {"track": self.setup.ant, "scale": self.setup.scale}.get(obstacle.remedy):
            self.setup.show_page(page)
        else:
            self.setup.show_details(obstacle.remedy)

    def _show_review(self) -> None:
        self.views.show_track()
        self.setup.show_page(self.setup.review)

    def _report_export(self, export: Export) -> None:
        self.session.said.emit(f"Exported {counted(len(export.recordings), 'recording')} to {export.folder}")

    def _show_error(self, error: Exception) -> None:
        dialogs.show_error(self, error)

    def _show_title(self) -> None:
        study = self.session.study
        self.setWindowTitle(f"{title_of(study.path)} – Antwalk".replace("[*]", "[*][*]"))

    def _show_segments(self, segments: list) -> None:
        self.video.view.overlay.set_segments(segments)
        self.video.view.update()

    def show_parts(self) -> None:
        overlay = self.video.view.overlay
        overlay.show_path = self.act.show_path.isChecked()
        overlay.show_segments = self.act.show_segments.isChecked()
        overlay.show_arena = self.toolbox.show_arena = self.act.show_arena.isChecked()
        self.strip.setVisible(self.act.show_panes.isChecked())
        self.video.view.update()

    def choose_theme(self, name: str) -> None:
        self.preferences.setValue("theme", name)
        self._apply_theme()

    def _apply_theme(self) -> None:
        apply_theme(self.preferences.text("theme", THEMES[0]))

    def about(self) -> None:
        version = next((package.version for package in metadata.distributions(name="antwalk")), "")
        text = (
            f"Antwalk {version}\n\nTracks small walking animals in video, and analyses their paths as "
            "Boltzmann walkers after Khuong et al. 2013, doi:10.1371/journal.pone.0076531.\n\n"
            "Finds a colony's behaviours after Kafsi et al. 2016, doi:10.1137/1.9781611974348.51."
        )
        box = QMessageBox(QMessageBox.Icon.NoIcon, "About Antwalk", text, parent=self)
        box.setIconPixmap(app_icon().pixmap(64))
        dialogs.present(box)
