"""The list of a recording's animals. It shows only when there are several."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from analysis.words import counted
from gui.model.animals import label_of
from gui.model.workspace import Workspace
from gui.shell import theme
from gui.shell.actions import Actions
from gui.shell.widgets import button, configured, label, show_rows


class AnimalsPanel(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace = workspace
        self._heading = label(role="heading")
        self.list = configured(QListWidget(), objectName="recordings", accessibleName="Animals")
        self.list.setToolTip("The pages, the timeline and the panes are about the chosen animal")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(52)
        self.list.setIconSize(QSize(14, 14))
        self.list.addActions(
            (actions.add_animal, actions.remove_animal, actions.add_arena, actions.remove_arena)
        )
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.currentRowChanged.connect(self._choose)
        self._dots = [theme.dot(colour) for colour in theme.ANIMALS]
        top = QHBoxLayout()
        top.addWidget(self._heading, 1)
        for action in (actions.add_animal, actions.remove_animal):
            top.addWidget(button(action, text=False))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addWidget(self.list)
        for signal in (workspace.session.changed, workspace.results.changed):
            signal.connect(self._refresh)

    def step(self, rows: int) -> None:
        self._choose((self.list.currentRow() + rows) % self.list.count())

    def _choose(self, row: int) -> None:
        if row >= 0 and (recording := self._workspace.session.recording):
            self._workspace.session.select_animal(recording.tracks[row].id)

    def _refresh(self) -> None:
        recording, current = self._workspace.session.recording, self._workspace.session.track
        self.setVisible(bool(recording and len(recording.tracks) > 1))
        if not recording or not current:
            return
        rows = []
        for number, arena in enumerate(recording.arenas, 1):
            for track in arena.tracks:
                parts = [label_of(recording, track), *[f"arena {number}"] * (len(recording.arenas) > 1)]
                if not track.ready:
                    parts.append("no click")
                elif count := len(self._workspace.results.of(track).suspects):
                    parts.append(counted(count, "suspect"))
                rows.append(" · ".join(parts))
        self._heading.setText(f"Animals ({len(rows)})")
        with QSignalBlocker(self.list):
            show_rows(self.list, rows, recording.tracks.index(current))
        for row in range(len(rows)):
            self.list.item(row).setIcon(self._dots[row % len(self._dots)])
