"""The left of the window: the study's recordings, and notes on the current one."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QListView, QPlainTextEdit, QVBoxLayout, QWidget

from gui.model.workspace import Workspace
from gui.shell import theme
from gui.shell.actions import Actions
from gui.shell.widgets import configured, label, plain_tip
from gui.study.animals_panel import AnimalsPanel
from tracking.study.standing import Stage

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_MARKS = {
    Stage.IMPORTED: ("table", theme.GREEN, "A track from a table"),
    Stage.NEW: ("circle-outline", theme.GREY, "The ant is not clicked yet"),
    Stage.READY: ("target", theme.SKY, "Ready to track"),
    Stage.TRACKING: ("dots-horizontal-circle", theme.SKY, "Being tracked"),
    Stage.UNFINISHED: ("circle-half-full", theme.ORANGE, "Partly tracked"),
    Stage.OUTDATED: ("alert-circle", theme.ORANGE, "Tracked with other settings than it has now"),
    Stage.TRACKED: ("check-circle", theme.GREEN, "Tracked"),
}


class RecordingsModel(QAbstractListModel):
    """Asks for a recording's stage only when its row is drawn."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._icons = {stage: theme.icon(name, colour) for stage, (name, colour, _) in _MARKS.items()}
        self.keys = list(workspace.session.recordings)
        workspace.session.listed.connect(self._relist)

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if not (recording := self._workspace.session.recordings.get(self.keys[index.row()])):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return recording.name
        if role == Qt.ItemDataRole.DecorationRole:
            return self._icons[self._workspace.stage(recording)]
        if role == Qt.ItemDataRole.ToolTipRole:
            words = _MARKS[self._workspace.stage(recording)][2]
            return plain_tip("\n".join([words, *(file.path for file in recording.files)]))
        return None

    def _relist(self) -> None:
        self.beginResetModel()
        self.keys = list(self._workspace.session.recordings)
        self.endResetModel()


class RecordingsPanel(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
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
        self.list.addAction(delete)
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
        text = "\n\n".join(dict.fromkeys(notes))
        if text != self.notes.toPlainText():
            self.notes.setPlainText(text)
        self.notes.setVisible(bool(text))
