"""The study file: SQLite, where every change is one transaction. The format is in docs/study.md."""

import datetime
import os
import sqlite3
import tempfile
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal, Protocol, Self

import msgspec
import numpy as np

from analysis.errors import AntwalkError
from analysis.folders import data_folder
from analysis.output import staged_file
from analysis.trajectory import COLUMNS, ROW, Trajectory
from tracking.points import POINT, Points
from tracking.study.database import connect, named_errors, settle_journal, verified
from tracking.study.documents import decode, encode, to_json
from tracking.study.merge import Conflict, merged
from tracking.study.model import Recording
from tracking.study.removed import brought_back

SUFFIX = ".antwalk"
_RUNS_KEPT = 6
RemarkKind = Literal["failure", "quality"]


class Stored(Protocol):
    STORED_AS: ClassVar[str]


class Overtaken(AntwalkError):
    """An edit was not saved, as what it changes has been changed since."""


@dataclass(frozen=True)
class Run:
    """One pass of the tracker over a recording, whole or begun."""

    id: int
    next_frame: int
    checkpoint: str
    problems: tuple[str, ...]
    outdated: bool
    """It was made with another click or other settings than the recording has now."""
    finished: bool


class Study:
    """An open study. Every method saves at once, and may be called from any thread."""

    def __init__(self, path: Path, create: bool = False) -> None:
        self._lock = threading.RLock()
        self._decoded: dict[str, tuple[str, Recording]] = {}
        self._open(path, create)

    @classmethod
    def unnamed(cls) -> Self:
        """A new study in the user's data folder, which holds the work until it is given a name."""
        day = datetime.datetime.now().strftime("%Y-%m-%d %H.%M ")
        handle, name = tempfile.mkstemp(SUFFIX, day, unnamed_folder())
        os.close(handle)
        return cls(Path(name), create=True)

    @property
    def is_named(self) -> bool:
        return self.path.parent != unnamed_folder()

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def save_as(self, path: Path, overwrite: bool = False) -> None:
        """Carry on in a copy at `path`. An unnamed original is deleted."""
        path = path.resolve()
        if path == self.path:
            return
        with self._lock:
            with (
                named_errors(path),
                staged_file(path, overwrite) as scratch,
                closing(sqlite3.connect(scratch)) as copy,
            ):
                self._db.backup(copy)
                for key, document in copy.execute("SELECT id, document FROM recordings").fetchall():
                    moved = encode(decode(document, self.path.parent), path.parent)
                    copy.execute("UPDATE recordings SET document = ? WHERE id = ?", (moved, key))
                copy.commit()
                settle_journal(path)
            original, was_named = self.path, self.is_named
            self._db.close()
            self._open(path, create=False)
            if not was_named:
                with suppress(OSError):  # on Windows another program may be reading it
                    original.unlink()

    def outside_version(self) -> int:
        """A number that changes whenever another program saves something."""
        with self._transaction() as db:
            return db.execute("PRAGMA data_version").fetchone()[0]

    def recordings(self) -> list[Recording]:
        with self._transaction() as db:
            rows = db.execute("SELECT id, document FROM recordings WHERE NOT removed ORDER BY position")
            return [self._recording(*row) for row in rows.fetchall()]

    def recording(self, key: str) -> Recording | None:
        """As it is saved now, or None if it has been removed."""
        with self._transaction() as db:
            return self._stored(db, key)

    def former(self, videos: Sequence[Recording]) -> list[Recording]:
        """The videos, with removed recordings of them in their places, to bring back with all their work."""
        with self._transaction() as db:
            rows = db.execute("SELECT id, document FROM recordings WHERE removed ORDER BY removed, position")
            gone = {key: self._recording(key, document) for key, document in rows.fetchall()}
        found = brought_back(list(gone.values()), videos)
        if moved := [each for each in found if gone.get(each.id, each) != each]:
            with self._transaction(write=True) as db:
                documents = [(encode(each, self.path.parent), each.id) for each in moved]
                db.executemany("UPDATE recordings SET document = ? WHERE id = ? AND removed", documents)
        return found

    def has_points(self) -> bool:
        """Whether anything was ever tracked here, be it in a removed recording."""
        with self._transaction() as db:
            return bool(db.execute("SELECT 1 FROM runs LIMIT 1").fetchone())

    def put(self, recording: Recording) -> None:
        """Add a recording, or bring a removed one back under this name, and otherwise as it was."""
        self.apply(added=[recording])

    def edit(self, before: Recording, after: Recording) -> Recording:
        return self.apply([(before, after)])[0]

    def apply(
        self,
        edits: Sequence[tuple[Recording, Recording]] = (),
        added: Sequence[Recording] = (),
        removed: Sequence[Recording] = (),
    ) -> list[Recording]:
        """Save all of it or none, and return the edited recordings as they now are.

        An edit is a recording before and after. Only what differs is changed, so whatever else was saved
        meanwhile stays. If that touched the same thing, this raises `Overtaken`.
        """
        with self._transaction(write=True) as db:
            self._add(db, added)
            saved = [self._edit(db, *edit) for edit in edits]
            _remove(db, removed)
        return saved

    def put_imported(
        self, imported: Mapping[Recording, Trajectory], removed: Sequence[Recording] = ()
    ) -> None:
        """Add recordings that have a track from a table and no video."""
        with self._transaction(write=True) as db:
            _remove(db, removed)
            for recording, trajectory in imported.items():
                data = trajectory.packed().tobytes()
                self._add(db, [recording])
                row = (recording.id, trajectory.unit, data, zlib.crc32(data))
                db.execute("INSERT INTO imported VALUES (?, ?, ?, ?)", row)

    def imported(self, recording: Recording) -> Trajectory:
        with self._transaction() as db:
            query = "SELECT unit, data, crc FROM imported WHERE recording = ?"
            unit, data, crc = db.execute(query, [recording.id]).fetchone()
            rows = np.frombuffer(verified(data, crc), ROW)
        frame, t, xy, status, repeat = (rows[name].copy() for name in COLUMNS)
        return Trajectory(recording.name, frame, t, xy, status, repeat, unit, recording.tracks[0].metadata)

    def settings[Settings: Stored](self, kind: type[Settings]) -> Settings:
        """A frozen dataclass with defaults, whose `STORED_AS` names it in the study."""
        with self._transaction() as db:
            return _settings(db, kind)

    def edit_settings[Settings: Stored](self, before: Settings, after: Settings) -> Settings:
        """As `edit` does for a recording."""
        with self._transaction(write=True) as db:
            try:
                settings = merged(before, after, _settings(db, type(after)))
            except Conflict:
                raise Overtaken(f"{self.path}: not saved, as another program changed that setting") from None
            db.execute("REPLACE INTO settings VALUES (?, ?)", (after.STORED_AS, to_json(settings)))
        return settings

    def remarks(self, kind: RemarkKind, key: str | None = None) -> dict[str, tuple[str, str]]:
        """For each recording, or the one with this id: what the remark holds for, and its text."""
        query = "SELECT recording, key, document FROM remarks WHERE kind = ?"
        with self._transaction() as db:
            rows = db.execute(query + " AND recording = ?", (kind, key)) if key else db.execute(query, [kind])
            return {recording: (holds_for, text) for recording, holds_for, text in rows}

    def put_remarks(self, kind: RemarkKind, remarks: Mapping[str, tuple[str, str]]) -> None:
        with self._transaction(write=True) as db:
            rows = [(recording, kind, *remark) for recording, remark in remarks.items()]
            db.executemany("REPLACE INTO remarks VALUES (?, ?, ?, ?)", rows)

    def run_for(self, recording: Recording) -> Run | None:
        """The run made with the recording's present settings, or else its latest one."""
        with self._transaction() as db:
            row = db.execute(
                "SELECT id, next_frame, checkpoint, problems, key != ? AS outdated FROM runs"
                " WHERE recording = ? ORDER BY outdated, id DESC LIMIT 1",
                (recording.tracking_key(), recording.id),
            ).fetchone()
            if row is None:
                return None
            number, next_frame, checkpoint, problems, outdated = row
            problems = msgspec.json.decode(problems, type=tuple[str, ...])
        return Run(number, next_frame, checkpoint, problems, bool(outdated), next_frame >= recording.stop)

    def points(self, run: Run) -> dict[str, Points]:
        """The tracker's own points, by track id."""
        chunks = defaultdict(list)
        with self._transaction() as db:
            query = "SELECT track, data, crc FROM points WHERE run = ? ORDER BY first_frame"
            for track, data, crc in db.execute(query, [run.id]).fetchall():
                chunks[track].append(verified(data, crc))
        return {track: np.frombuffer(b"".join(data), POINT) for track, data in chunks.items()}

    def extend_run(
        self,
        recording: Recording,
        frames: range,
        points: Mapping[str, Points],
        checkpoint: str,
        problems: tuple[str, ...],
    ) -> None:
        """Add the points of `frames`, with the tracker's state after them, to the recording's run."""
        key = recording.tracking_key()
        with self._transaction(write=True) as db:
            row = db.execute(
                "SELECT id, next_frame FROM runs WHERE recording = ? AND key = ?", (recording.id, key)
            ).fetchone()
            if row and row[1] != frames.start:
                raise Overtaken(f"{self.path}: another program is tracking {recording.name}")
            state = (frames.stop, checkpoint, to_json(problems))
            if row:
                run = row[0]
                db.execute(
                    "UPDATE runs SET next_frame = ?, checkpoint = ?, problems = ? WHERE id = ?", (*state, run)
                )
            else:
                insert = "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?)"
                run = db.execute(insert, (recording.id, key, *state)).lastrowid
            chunks = ((track, rows.tobytes()) for track, rows in points.items())
            db.executemany(
                "INSERT INTO points VALUES (?, ?, ?, ?, ?)",
                [(run, track, frames.start, data, zlib.crc32(data)) for track, data in chunks],
            )
            if frames.stop >= recording.stop:  # only a whole run may push older ones out
                db.execute(
                    "DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE recording = ? AND id != ?"
                    " ORDER BY id DESC LIMIT -1 OFFSET ?)",
                    (recording.id, run, _RUNS_KEPT - 1),
                )

    def _open(self, path: Path, create: bool) -> None:
        self.path = path.resolve()
        if not create and not self.path.is_file():
            raise AntwalkError(f"{path}: no such study")
        self._decoded.clear()
        with named_errors(self.path):
            self._db = connect(self.path, create)

    def _recording(self, key: str, document: str) -> Recording:
        if self._decoded.get(key, ("",))[0] != document:
            self._decoded[key] = document, decode(document, self.path.parent)
        return self._decoded[key][1]

    def _stored(self, db: sqlite3.Connection, key: str) -> Recording | None:
        row = db.execute("SELECT document FROM recordings WHERE id = ? AND NOT removed", [key]).fetchone()
        return self._recording(key, row[0]) if row else None

    def _add(self, db: sqlite3.Connection, recordings: Sequence[Recording]) -> None:
        db.executemany(
            "INSERT INTO recordings (id, document) VALUES (?, ?) ON CONFLICT (id) DO UPDATE"
            " SET removed = 0, document = iif(removed, json_set(document, '$.name', ?), document)",
            [(each.id, encode(each, self.path.parent), each.name) for each in recordings],
        )

    def _edit(self, db: sqlite3.Connection, before: Recording, after: Recording) -> Recording:
        folder = self.path.parent
        if not (now := self._stored(db, before.id)):
            raise Overtaken(f"{self.path}: not saved, as {before.name} has been removed from the study")
        if now != before:
            try:
                # Through JSON, so that only differences that can be saved count.
                was, wanted = (decode(encode(each, folder), folder) for each in (before, after))
                after = merged(was, wanted, now)
            except Conflict:
                cause = f"a batch or another program has changed that part of {before.name}"
                raise Overtaken(f"{self.path}: not saved, as {cause}") from None
        db.execute("UPDATE recordings SET document = ? WHERE id = ?", (encode(after, folder), after.id))
        return after

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock, named_errors(self.path), self._db:
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self._db


def unnamed_folder() -> Path:
    folder = data_folder().resolve() / "Unnamed studies"
    folder.mkdir(exist_ok=True)
    return folder


def is_study(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def _remove(db: sqlite3.Connection, recordings: Sequence[Recording]) -> None:
    """Removals are numbered, so that the latest can be told."""
    if recordings:
        (turn,) = db.execute("SELECT coalesce(max(removed), 0) + 1 FROM recordings").fetchone()
        db.executemany("UPDATE recordings SET removed = ? WHERE id = ?", [(turn, r.id) for r in recordings])


def _settings[Settings: Stored](db: sqlite3.Connection, kind: type[Settings]) -> Settings:
    row = db.execute("SELECT document FROM settings WHERE name = ?", [kind.STORED_AS]).fetchone()
    return msgspec.json.decode(row[0], type=kind) if row else kind()
