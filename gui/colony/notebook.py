"""The one route by which the colony work of the open study is edited."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from analysis.errors import AntwalkError
from gui.model.commands import Command
from gui.model.session import Session
from tracking.study.colony_work import ColonyWork, read_work, save_work


class Notebook(QObject):
    """Every edit is saved at once, and is a step on the session's undo stack."""

    changed = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.work, self._session = ColonyWork(), session
        session.settings_changed.connect(self.reread)

    def reread(self) -> None:
        before = self.work
        try:
            self.work = read_work(self._session.study)
        except AntwalkError as error:
            self.work = ColonyWork()
            self._session.failed.emit(error)
        if self.work != before:
            self.changed.emit()

    def put(self, text: str, work: ColonyWork) -> None:
        if work != (before := self.work):
            forward, back = partial(self._save, before, work), partial(self._save, work, before)
            self._session.undo_stack.push(Command(text, forward, back))

    def edit(self, text: str, **changes: Any) -> None:
        self.put(text, replace(self.work, **changes))

    def edit_scenery(self, text: str, **changes: Any) -> None:
        self.edit(text, scenery=replace(self.work.scenery, **changes))

    def _save(self, before: ColonyWork, after: ColonyWork) -> bool:
        try:
            save_work(self._session.study, before, after)
        except AntwalkError as error:
            self._session.failed.emit(error)
            self.changed.emit()
            return False
        finally:
            self._session.settings_changed.emit()
        return True
