"""The names of the user's own fields."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from analysis.walker.settings import AnalysisSettings
from gui.model.commands import Command
from gui.model.session import Session
from tracking.study.bulk.fields import new_field_name, with_field_renamed
from tracking.study.model import Recording


def _names(recordings: Iterable[Recording]) -> Counter[str]:
    return Counter(name for each in recordings for track in each.tracks for name, _ in track.metadata.own)


class OwnFields(QObject):
    """The study keeps values only, so a field that has none lasts until the study is closed."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.names: list[str] = []
        self._session = session
        self._kept: set[str] = set()
        self._used: Counter[str] = Counter()
        session.leaving.connect(self._forget)
        session.listed.connect(self._count)
        session.revised.connect(self._recount)
        self._count()

    @classmethod
    def of(cls, session: Session) -> OwnFields:
        return session.findChild(cls) or cls(session)

    def keep(self, name: str) -> None:
        """A field that is being typed in must not vanish with its last value."""
        self._kept |= {name} & set(self.names)

    def add(self, typed: str) -> None:
        self._step("Add a field", None, new_field_name(typed, self.names))

    def rename(self, old: str, typed: str) -> None:
        if (new := new_field_name(typed, set(self.names) - {old})) != old:
            self._step("Rename a field", old, new)

    def remove(self, name: str) -> None:
        self._step("Remove a field", name, None)

    def _step(self, text: str, old: str | None, new: str | None) -> None:
        session = self._session
        session.confirming.emit()
        session.undo_stack.beginMacro(text)
        if old:
            session.edit_many(text, with_field_renamed(session.recordings.values(), old, new))
            if (settings := session.analysis_settings("m")).group_by.strip().lower() == old:
                session.edit_analysis(replace(settings, group_by=new or AnalysisSettings().group_by), "m")
        session.undo_stack.push(Command(text, partial(self._swap, old, new), partial(self._swap, new, old)))
        session.undo_stack.endMacro()

    def _swap(self, old: str | None, new: str | None) -> bool:
        self._kept = self._kept - {old} | ({new} if new else set())
        self._tell()
        return True

    def _forget(self) -> None:
        self._kept = set()

    def _count(self) -> None:
        self._used = _names(self._session.recordings.values())
        self._tell()

    def _recount(self, pairs: list[tuple[Recording, Recording]]) -> None:
        self._used += _names(after for _, after in pairs)
        self._used -= _names(before for before, _ in pairs)
        self._tell()

    def _tell(self) -> None:
        if (names := sorted(self._kept.union(self._used))) != self.names:
            self.names = names
            self.changed.emit()
