"""The table's rows. They are sorted and filtered when the user asks, and never by an edit."""

import math
from collections import Counter
from operator import itemgetter

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from gui.model.workspace import Workspace
from gui.shell.widgets import plain_tip
from gui.study.table.columns import NAME, columns_of, searched_text
from gui.study.table.own_fields import OwnFields
from gui.study.table.states import state_of
from gui.workers import collecting_afterwards
from tracking.study.model import Recording, Track

Index = QModelIndex | QPersistentModelIndex
Key = tuple[str, str]
"""The ids of a recording and of one of its tracks."""
Animal = tuple[Recording, Track]
ROOT = QModelIndex()
_Role, _Flag = Qt.ItemDataRole, Qt.ItemFlag
_FIXED = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
_EDITABLE = _FIXED | _Flag.ItemIsEditable


class StudyModel(QAbstractTableModel):
    due = Signal()
    """Rows or fields came or went: `relist` as soon as no cell is being typed in."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self._session = workspace, workspace.session
        self.own = OwnFields.of(workspace.session)
        self.keys: list[Key] = []
        self.columns = columns_of(workspace, [])
        self._ranks: dict[Key, int] = {}
        self._hidden: set[Key] = set()
        self._session.listed.connect(self.due)
        self._session.revised.connect(self._notice_animals)
        self.own.changed.connect(self.due)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.keys)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.column() == NAME or self.columns[index.column()].field else _FIXED

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role > _Role.ToolTipRole.value or orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.ToolTipRole:
            return plain_tip(f"{self.columns[section].tip} Click to sort.")
        return self.columns[section].title if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role not in (_Role.DisplayRole, _Role.EditRole, _Role.ToolTipRole):
            return None
        if not (animal := self.animal(index.row())):
            return None
        text, is_name = self.columns[index.column()].text(*animal), index.column() == NAME
        if role == _Role.ToolTipRole:
            return text and plain_tip("\n".join([text, *(file.path for file in animal[0].files if is_name)]))
        return animal[0].name if is_name and role == _Role.EditRole else text

    def animal(self, row: int) -> Animal | None:
        """None for one that has just been removed."""
        key, wanted = self.keys[row]
        if recording := self._session.recordings.get(key):
            for arena in recording.arenas:
                for track in arena.tracks:
                    if track.id == wanted:
                        return recording, track
        return None

    def counts(self) -> Counter[str]:
        """Of the whole study, by state."""
        recordings = self._session.recordings.values()
        return Counter(
            state_of(self.workspace, r, t).name for r in recordings for a in r.arenas for t in a.tracks
        )

    @collecting_afterwards()
    def sort_by(self, column: int, descending: bool) -> None:
        """Unknown values go last either way, and equal ones keep their order. Column -1 is as added."""
        animals = self._animals()
        if column < 0:
            self._ranks = {}
        else:
            order = self.columns[column].order
            values = [(order(*animals[key]), key) for key in self._in_order(list(animals))]
            known = sorted((v for v in values if v[0] is not None), key=itemgetter(0), reverse=descending)
            ordered = [*known, *(value for value in values if value[0] is None)]
            self._ranks = {key: rank for rank, (_, key) in enumerate(ordered)}
        self.relist()

    @collecting_afterwards()
    def filter_by(self, text: str, state: str) -> None:
        """Keep the rows that hold every word and, if one is given, are in this state."""
        words, workspace = text.casefold().split(), self.workspace

        def fits(animal: Animal) -> bool:
            if state and state_of(workspace, *animal).name != state:
                return False
            return not words or all(map(searched_text(workspace, *animal).__contains__, words))

        self._hidden = {key for key, animal in self._animals().items() if not fits(animal)}
        self.relist()

    def relist(self) -> None:
        self.beginResetModel()
        keys = [(key, t.id) for key, recording in self._session.recordings.items() for t in recording.tracks]
        self.keys = self._in_order([key for key in keys if key not in self._hidden])
        self.columns = columns_of(self.workspace, self.own.names)
        self.endResetModel()

    def _animals(self) -> dict[Key, Animal]:
        recordings = self._session.recordings.items()
        return {(key, t.id): (r, t) for key, r in recordings for a in r.arenas for t in a.tracks}

    def _in_order(self, keys: list[Key]) -> list[Key]:
        return sorted(keys, key=lambda key: self._ranks.get(key, math.inf)) if self._ranks else keys

    def _notice_animals(self, pairs: list[tuple[Recording, Recording]]) -> None:
        if any([t.id for t in before.tracks] != [t.id for t in after.tracks] for before, after in pairs):
            self.due.emit()
