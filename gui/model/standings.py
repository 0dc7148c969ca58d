"""The standing of every recording, kept up to date beside the window, also with other programs' work."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from analysis.errors import Progress
from gui.model.session import Session
from gui.workers import LatestWorker
from tracking.study.model import Recording
from tracking.study.standing import Standing, standings
from tracking.study.store import Study

_LOOK_OUTSIDE_MS = 2000
_AT_A_TIME = 200


def _read(study: Study, recordings: list[Recording], _: Progress) -> dict[str, Standing]:
    return {key: standing for some in standings(study, recordings) for key, standing in some.items()}


class Standings(QObject):
    changed = Signal(list)
    """The ids of the recordings whose standing is new."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._known: dict[str, Standing] = {}
        self._due: dict[str, bool] = {}
        """By id, whether it is another program's work that is looked for."""
        self._asked: dict[str, bool] = {}
        self._version: int | None = None
        self._worker, self._lookout = LatestWorker(self), LatestWorker(self)
        self._worker.done.connect(self._take)
        self._worker.failed.connect(session.tell_of)
        self._lookout.done.connect(self._take_version)
        session.leaving.connect(self._forget)
        session.listed.connect(self._notice_listing)
        session.saved.connect(lambda key: self.reread([key]))
        session.revised.connect(lambda pairs: self.reread(after.id for _, after in pairs))
        self._timer = QTimer(self, interval=_LOOK_OUTSIDE_MS)
        self._timer.timeout.connect(self.look_outside)
        self._timer.start()
        self._notice_listing()

    @property
    def busy(self) -> bool:
        return self._worker.busy

    @property
    def complete(self) -> bool:
        return len(self._known) >= len(self._session.recordings)

    def of(self, recording: Recording) -> Standing | None:
        """None until it has been read, which takes a moment in a large study."""
        return self._known.get(recording.id)

    def reread(self, keys: Iterable[str], outside: bool = False) -> None:
        for key in keys:
            self._due[key] = outside or self._due.get(key, False)
        self._next()

    def look_outside(self) -> None:
        if not self._lookout.busy and not self.busy and not self._session.previewing:
            study = self._session.study
            self._lookout.submit(lambda _: study.outside_version())

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()
        self._lookout.close()

    def _forget(self) -> None:
        for worker in (self._worker, self._lookout):
            worker.cancel()
            worker.wait()
        self._known, self._due, self._version = {}, {}, None

    def _notice_listing(self) -> None:
        if self._version is None:
            self._version = self._session.study.outside_version()
        recordings = self._session.recordings
        self._known = {key: standing for key, standing in self._known.items() if key in recordings}
        self.reread(key for key in recordings if key not in self._known)

    def _next(self) -> None:
        recordings = self._session.recordings
        self._due = {key: outside for key, outside in self._due.items() if key in recordings}
        if self._due and not self.busy:
            self._asked = {key: self._due.pop(key) for key in list(self._due)[:_AT_A_TIME]}
            self._worker.submit(partial(_read, self._session.study, [recordings[key] for key in self._asked]))

    def _take(self, found: dict[str, Standing]) -> None:
        new = [key for key, standing in found.items() if self._known.get(key) != standing]
        self._known |= found
        for key in [key for key in new if self._asked[key]]:  # rereading a run asks anew
            if key in self._session.recordings:
                self._session.reread_run(key)
        self._next()
        if new:
            self.changed.emit(new)

    def _take_version(self, version: int) -> None:
        if version != self._version:
            self._version = version
            self._session.reread()
            self.reread(self._session.recordings, outside=True)
