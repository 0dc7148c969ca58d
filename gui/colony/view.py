"""The Colony view: its status line above, the results in the middle, and settings on the right."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QSplitter, QStackedWidget, QWidget

from gui.colony import steps
from gui.colony.actions import ColonyActions
from gui.colony.advice import advise
from gui.colony.columns_dialog import ColumnsDialog
from gui.colony.explore.page import ExplorePage
from gui.colony.fitter import Fitter
from gui.colony.notebook import Notebook
from gui.colony.settings_panel import SettingsPanel
from gui.colony.widgets import AdviceBar, Notice, describe_counts, notes_box
from gui.model.workspace import Workspace
from gui.results.catalogue import Catalogue
from gui.results.document.view import DocumentView
from gui.results.publishing import Offer, PublishDialog, Subject
from gui.results.status import FAINT, STYLE, StatusLine, stack
from gui.shell import dialogs
from gui.shell.preferences import Preferences
from gui.shell.widgets import button, label, switch
from gui.workers import LatestWorker
from tracking.study.colony_work import (
    EXAMPLE,
    FILES,
    PARQUET_ENDINGS,
    TEXT_ENDINGS,
    TRACKS,
    ColonyWork,
    with_files,
)

_WELCOME = (
    "From where identified ants were over hours or days, Antwalk finds the few behaviours that the colony "
    "shares, such as nursing and foraging: where each takes place, how much of it each ant does, and how "
    "that changes (Kafsi et al. 2016).\n\n"
    "It needs CSV or Parquet files with an ant, a time, x and y in each row, or one file for each ant."
)
_PUBLISHED = (
    "Writes the results as they are on the Report page: a report, every figure as PDF, SVG and PNG, the "
    "tables, and a record from which it can all be repeated."
)
_NO_TRACKS = "No track of this study is ready and ticked. Track a video, or tick tracks in the Analyse view."


class ColonyView(QStackedWidget):
    """Its owner passes each of the actions to `deed`."""

    def __init__(
        self, workspace: Workspace, preferences: Preferences, act: ColonyActions, publish: QAction
    ) -> None:
        super().__init__()
        self.setStyleSheet(STYLE)
        self._session, self._preferences, self._act, self._publish = (
            workspace.session,
            preferences,
            act,
            publish,
        )
        self.notebook, self.catalogue = Notebook(self._session, self), Catalogue(workspace, self)
        self.fitter = fitter = Fitter(self._session, self.notebook, self.catalogue)
        self.reader, self.publisher, self._starter = (LatestWorker(self) for _ in range(3))
        self.explore: ExplorePage | None = None
        self._reported: steps.Written | None = None
        self._building, self._builder = self._build_explore(), QTimer(self, interval=10)
        self._builder.timeout.connect(lambda: next(self._building, None))
        self._lay_out()
        self._starter.done.connect(partial(self._replace, "Open the example colony"))
        self._starter.failed.connect(self._session.failed)
        self._session.leaving.connect(self._leave)
        self._session.leaving.connect(self._forget)
        fitter.changed.connect(self._refresh)
        fitter.worker.progressed.connect(self.status.progress.show_share)
        self.status.cancel.clicked.connect(fitter.cancel)
        self.status.resume.clicked.connect(fitter.resume)
        self.advice.taken.connect(partial(self.notebook.put, "Change the colony's settings"))
        self.document.said.connect(self._session.said)
        self.document.failed.connect(self._session.failed)
        self.notebook.reread()

    @property
    def busy(self) -> bool:
        page = [self.explore.comparer, self.explore.maps.loader] if self.explore else []
        workers = self.reader, self._starter, *page
        return self.fitter.busy or self.document.busy or any(each.busy for each in workers)

    def deed(self, action: QAction) -> None:
        act, notebook = self._act, self.notebook
        deeds: dict[QAction, Callable[[], object]] = {
            act.open: partial(self._ask_paths, folder=False),
            act.open_folder: partial(self._ask_paths, folder=True),
            act.tracks: partial(self._replace, "Use the study's tracks", ColonyWork(TRACKS)),
            act.example: partial(self._starter.submit, steps.example_work),
            act.columns: lambda: self._ask_columns("Change the columns", notebook.work),
            act.again: self.fitter.start_again,
            act.cancel: self.fitter.cancel,
            act.close: partial(self._replace, "Close the positions", ColonyWork()),
            **dict.fromkeys((act.explore, act.report), self._refresh),
        }
        (deeds | (self.explore.deeds() if self.explore else {}))[action]()

    def open_paths(self, paths: Sequence[Path]) -> None:
        whole = tuple(str(path.resolve()) for path in paths)
        self._ask_columns("Open positions", with_files(self.notebook.work, whole))

    def ask_publish(self) -> None:
        self.fitter.resume()
        names = "publish/colony", "Antwalk colony results"
        subject = Subject(_PUBLISHED, *names, self._offer, self.fitter.changed)
        dialogs.present(PublishDialog(subject, self._session, self.publisher, self._preferences, self))

    def close_workers(self) -> None:
        self._leave()
        self._builder.stop()
        for each in (self.fitter, self.reader, self.publisher, self._starter):
            each.close()
        self.document.close_workers()
        if self.explore:
            self.explore.close_workers()

    def showEvent(self, event: QShowEvent) -> None:
        self.fitter.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.fitter.watch(False)

    def _lay_out(self) -> None:
        act = self._act
        self.welcome = Notice("Uncover a colony's behaviours", _WELCOME, act.menu[0])
        self.notice = Notice("", "", (act.columns, act.open, act.open_folder, act.close))
        self.status, self.advice, self.notes = StatusLine(self._publish), AdviceBar(), notes_box()
        self.status.row.insertWidget(0, switch((act.explore, act.report)))
        self.status.row.insertSpacing(1, 6)
        self.status.row.setContentsMargins(8, 2, 8, 2)
        self.document = DocumentView(self._preferences)
        self.settings = SettingsPanel(self._session, self.notebook, self.fitter)
        self._report, self._results, side = QSplitter(), QSplitter(), QSplitter()
        self._report.addWidget(stack(label("Contents", "heading"), self.document.contents))
        self._report.addWidget(self.document)
        self._report.setStretchFactor(1, 1)
        self.pages = QStackedWidget()
        self.pages.addWidget(self.notice)
        self.pages.addWidget(self._report)
        side.setOrientation(Qt.Orientation.Vertical)
        row = QHBoxLayout(sources := QWidget())
        row.setContentsMargins(10, 8, 10, 0)
        row.addWidget(button(act.columns), 1)
        row.addWidget(button(act.close, text=False))
        side.addWidget(stack(sources, self.settings))
        side.addWidget(stack(label("Notes", "heading"), self.notes))
        self._results.addWidget(stack(self.status, self.advice, self.pages))
        self._results.addWidget(side)
        self._results.setStretchFactor(0, 1)
        for splitter, sizes in ((self._report, [200, 900]), (self._results, [1090, 275]), (side, [370, 260])):
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(1)
            splitter.setSizes(sizes)
        self.addWidget(self.welcome)
        self.addWidget(self._results)

    def _build_explore(self) -> Iterator[None]:
        """While the positions are counted."""
        page = ExplorePage(self._session, self.notebook, self._act, self._preferences)
        self.pages.addWidget(page)
        yield from page.build()
        yield
        page.colony_shown.connect(self._show_notes)
        page.ensurePolished()
        self.explore = page
        self._builder.stop()

    def _leave(self) -> None:
        self._starter.cancel()
        for dialog in (*self.findChildren(ColumnsDialog), *self.findChildren(PublishDialog)):
            if dialog.isVisible():
                dialog.reject()

    def _forget(self) -> None:
        if self.explore:
            self.explore.fitted = None

    def _replace(self, text: str, work: ColonyWork) -> None:
        old, put = self.notebook.work, partial(self.notebook.put, text, work)
        if old.source == work.source != FILES:
            return
        if (
            old.source != EXAMPLE
            and (old.scenery.zones or old.scenery.pictures)
            and old.scenery != work.scenery
        ):
            question = (
                "A study holds one set of positions. Leave these, with their zones, pictures and settings? "
                "To keep them, start a new study instead."
            )
            dialogs.ask(self, question, "Leave them", put)
        else:
            put()

    def _ask_paths(self, folder: bool) -> None:
        dialog = QFileDialog(self, "Open positions", self._preferences.text("folder", str(Path.home())))
        dialog.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFiles)
        if not folder:
            patterns = " ".join(f"*{each} *{each.upper()}" for each in PARQUET_ENDINGS + TEXT_ENDINGS)
            dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
            dialog.setNameFilters([f"Tables of positions ({patterns})", "All files (*)"])
        dialog.filesSelected.connect(
            lambda names: self._preferences.setValue("folder", str(Path(names[0]).parent))
        )
        dialog.filesSelected.connect(lambda names: self.open_paths([*map(Path, names)]))
        dialogs.present(dialog)

    def _ask_columns(self, text: str, work: ColonyWork) -> None:
        self._leave()
        dialog = ColumnsDialog(work, self.reader, self)
        dialog.chosen.connect(partial(self._replace, text))
        dialog.chosen.connect(lambda _: self.fitter.catch_up())
        dialog.failed.connect(self._session.failed)
        dialogs.present(dialog)

    def _offer(self) -> Offer:
        fitter, source = self.fitter, self.notebook.work.source
        if not (written := fitter.written):
            waiting = "The analysis is still running." if fitter.busy else "There are no results yet."
            return Offer(None, fitter.problem or waiting)
        notes, doubts = (self.catalogue.notes, self.catalogue.doubts) if source == TRACKS else ([], [])
        words = f"Left out: {len(notes)} of the study's tracks. The report names them." * bool(notes)
        write = partial(steps.publish, written, self._session.study.path, [*notes, *doubts])
        return Offer(write, steps.GENERATED if source == EXAMPLE else words)

    def _refresh(self) -> None:
        fitter, work = self.fitter, self.notebook.work
        self.setCurrentWidget(self._results if work.source else self.welcome)
        self._show_results()
        on_show = self.explore.fitted.counted.positions if self.explore and self.explore.fitted else None
        earlier = (
            on_show and fitter.positions and (on_show.source, on_show.paths) == (work.source, work.paths)
        )
        if self.explore and earlier and (fitter.fitted or not fitter.problem):
            self.pages.setCurrentWidget(self._report if self._act.report.isChecked() else self.explore)
        else:
            self._show_notice()
        stopped = fitter.cancelled or bool(fitter.problem)
        self.status.show_state(self._status(), fitter.busy and not fitter.written, stopped)
        self._show_notes()
        self._offer_actions()

    def _show_results(self) -> None:
        fitter = self.fitter
        if fitter.positions and not self.explore:
            self._builder.start()
        if fitted := fitter.fitted:
            for _ in self._building:
                pass
            assert self.explore
            self.explore.show_fit(fitted, fitter.scenery)
        if self.explore:
            self.explore.setEnabled(bool(fitted))
        if (written := fitter.written) is not self._reported:
            self._reported = written
            self.document.outdate()
            if written:
                for place, page in enumerate(written.pages):
                    self.document.put(place, page)
                self.document.end_at(len(written.pages))
        counted = fitter.counted
        self.advice.offer(advise(counted, self.notebook.work) if counted else None)

    def _show_notice(self) -> None:
        fitter = self.fitter
        no_tracks = not fitter.positions and self.catalogue.settled
        problem = fitter.problem or _NO_TRACKS * no_tracks
        self.pages.setCurrentWidget(self.notice)
        title = "Cancelled" if fitter.cancelled else fitter.doing
        self.notice.title.setText("The positions cannot be analysed" if problem else title)
        self.notice.text.setText(problem)
        for action, each in self.notice.buttons.items():
            each.setVisible(
                bool(problem) and (action is not self._act.columns or self.notebook.work.source == FILES)
            )

    def _status(self) -> str:
        fitter, work, shown = self.fitter, self.notebook.work, self.pages.currentWidget()
        more = f" and {len(work.paths) - 1} more" * (len(work.paths) > 1)
        names = {TRACKS: "This study's tracks", EXAMPLE: "Generated example, not real ants"}
        name = Path(work.paths[0]).name + more if work.paths else names.get(work.source, "")
        found = f"{name}: {describe_counts(fitter.counted.counts)}." if fitter.counted else f"{name}."
        if shown is self.notice:
            return found
        faint = FAINT * (not (fitter.written if shown is self._report else fitter.fitted))
        state = "Up to date." if fitter.written else "Cancelled." if fitter.cancelled else fitter.doing
        return f"{found} {fitter.problem or state}{faint}"

    def _show_notes(self) -> None:
        fitted, work = self.fitter.fitted, self.notebook.work
        notes = [steps.GENERATED] * (work.source == EXAMPLE)
        if fitted and self.explore:
            left_out = self.catalogue.notes if work.source == TRACKS else []
            notes += [*self.explore.colony.fit.notes, *fitted.analysis.notes, *left_out]
        if (text := "\n\n".join(notes)) != self.notes.toPlainText():
            self.notes.setPlainText(text)

    def _offer_actions(self) -> None:
        act, source = self._act, self.notebook.work.source if self.isVisible() else ""
        for action in (act.again, act.close, act.explore, act.report):
            action.setEnabled(bool(source))
        act.columns.setEnabled(source == FILES)
        act.cancel.setEnabled(bool(source) and self.fitter.busy)
        if self.explore:
            self.explore.offer_actions()
