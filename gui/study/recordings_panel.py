"""The left of the window: the study's recordings, and notes on the current one."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QListView, QPlainTextEdit, QVBoxLayout, QWidget

from gui.model.workspace import Workspace
from gui.shell.actions import Actions
from gui.shell.widgets import configured, label, plain_tip
from gui.study.animals_panel import AnimalsPanel
from gui.study.table.actions import TableActions
from gui.study.table.states import mark, state_of

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class RecordingsModel(QAbstractListModel):
    """A recording is marked as its first animal that is not excluded."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.keys = list(workspace.session.recordings)
        workspace.session.listed.connect(self._relist)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if not (recording := self._workspace.session.recordings.get(self.keys[index.row()])):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return recording.name
        if role in (Qt.ItemDataRole.DecorationRole, Qt.ItemDataRole.ToolTipRole):
            track = min(recording.tracks, key=lambda each: (each.excluded is not None, not each.ready))
            state = state_of(self._workspace, recording, track)
            if role == Qt.ItemDataRole.DecorationRole:
                return mark(state.name)
            return plain_tip("\n".join([state.text, *(file.path for file in recording.files)]))
        return None

    def _relist(self) -> None:
        self.beginResetModel()
        self.keys = list(self._workspace.session.recordings)
        self.endResetModel()


class RecordingsPanel(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions, table: TableActions) -> None:
        super().__init__()
        self._workspace = workspace
        self._model = RecordingsModel(workspace)
        self._heading = label(role="heading")
        self.list = configured(QListView(uniformItemSizes=True), objectName="recordings")
        self.list.setAccessibleName("Recordings")
        self.list.setIconSize(QSize(16, 16))
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setModel(self._model)
        self.list.selectionModel().currentChanged.connect(self._choose)
        delete = QAction(
            "Remove from the study", self.list, shortcutContext=Qt.ShortcutContext.WidgetShortcut
        )
        delete.setShortcut(QKeySequence.StandardKey.Delete)
        delete.triggered.connect(actions.remove.trigger)
        self.list.addActions((table.exclude, table.include, table.relink, delete))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.notes = configured(
            QPlainTextEdit(readOnly=True), objectName="notes", focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.notes.document().setDocumentMargin(8)
        self.notes.setToolTip("What you should know about this recording and its track")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._heading)
        layout.addWidget(self.list, 3)
        self.animals = AnimalsPanel(workspace, actions)
        layout.addWidget(self.animals, 4)
        layout.addWidget(self.notes, 2)
        self.setMinimumWidth(150)
        workspace.session.selected.connect(self._show_current)
        for signal in (workspace.changed, workspace.results.changed):
            signal.connect(self._refresh)
        for news in (workspace.standings.changed, workspace.batch.changed, workspace.session.revised):
            news.connect(self._refresh)

    def step(self, rows: int) -> None:
        row = self.list.currentIndex().row() + rows
        if 0 <= row < len(self._model.keys):
            self._workspace.session.select(self._model.keys[row])

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._workspace.session.select(self._model.keys[index.row()])

    def _show_current(self) -> None:
        if recording := self._workspace.session.recording:
            self.list.setCurrentIndex(self._model.index(self._model.keys.index(recording.id)))

    def _refresh(self) -> None:
        count, footage = len(self._model.keys), self._workspace.player.footage
        self._heading.setText(f"Recordings ({count})" if count > 1 else "Recordings")
        self.list.viewport().update()
        result = self._workspace.results.current
        notes = [*self._workspace.finder.notes, *result.notes, *(footage.video.problems if footage else ())]
        if result.outdated:
            notes.insert(0, "The path and the numbers are from earlier settings.")
        recording, track = self._workspace.session.recording, self._workspace.session.track
        if recording and track and (state := state_of(self._workspace, recording, track)).cause:
            notes.insert(0, state.text)
        notes += recording.open_notes if recording else ()
        text = "\n\n".join(dict.fromkeys(notes))
        if text != self.notes.toPlainText():
            self.notes.setPlainText(text)
        self.notes.setVisible(bool(text))
