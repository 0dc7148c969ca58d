"""The study's SQLite file: its tables, their versions, and whether a file is sound. See docs/study.md."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import msgspec

from analysis.errors import AntwalkError

_APPLICATION_ID = int.from_bytes(b"AntW")
_STEPS = (
    (
        f"PRAGMA application_id = {_APPLICATION_ID}",
        "CREATE TABLE settings (name TEXT PRIMARY KEY, document TEXT NOT NULL)",
        """CREATE TABLE recordings (
            position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, document TEXT NOT NULL,
            removed INTEGER NOT NULL DEFAULT 0)""",
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
            key TEXT NOT NULL, next_frame INTEGER NOT NULL, checkpoint TEXT NOT NULL, problems TEXT NOT NULL,
            UNIQUE (recording, key))""",
        """CREATE TABLE points (
            run INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
            track TEXT NOT NULL, first_frame INTEGER NOT NULL, data BLOB NOT NULL,
            UNIQUE (run, track, first_frame))""",
        """CREATE TABLE imported (
            recording TEXT PRIMARY KEY REFERENCES recordings (id) ON DELETE CASCADE,
            unit TEXT NOT NULL, data BLOB NOT NULL)""",
    ),
    (
        "ALTER TABLE points ADD COLUMN crc INTEGER",
        "ALTER TABLE imported ADD COLUMN crc INTEGER",
        "UPDATE points SET crc = crc32(data)",
        "UPDATE imported SET crc = crc32(data)",
        """CREATE TABLE remarks (
            recording TEXT NOT NULL REFERENCES recordings (id) ON DELETE CASCADE,
            kind TEXT NOT NULL, key TEXT NOT NULL, document TEXT NOT NULL,
            PRIMARY KEY (recording, kind))""",
    ),
)
"""The statements that lead from each format version to the next. A released step never changes."""
FORMAT_VERSION = len(_STEPS)
_CHECKED_WHOLE_BYTES = 64 << 20
_SMALL_TABLES = ("settings", "recordings", "remarks")
_WAIT_S = 10


def connect(path: Path, create: bool) -> sqlite3.Connection:
    """A connection to the study in the present format. One that is refused is not written to."""
    db = _plain(path)
    try:
        if not (create and _pragma(db, "page_count") == 0):
            _check(db, path)
        if _pragma(db, "user_version") < FORMAT_VERSION:
            db = _migrated(db)
        db.execute("PRAGMA foreign_keys = ON")
    except BaseException:
        db.close()
        raise
    return db


def settle_journal(path: Path) -> None:
    """Before another file takes this name: SQLite would apply to it the journal that a crash left here."""
    if path.exists():
        with suppress(sqlite3.DatabaseError), closing(_plain(path)) as db:
            _pragma(db, "user_version")
    Path(f"{path}-journal").unlink(missing_ok=True)


def verified(data: bytes, crc: int) -> bytes:
    if zlib.crc32(data) != crc:
        raise sqlite3.DatabaseError("a track's points are not as they were saved")
    return data


@contextmanager
def named_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        causes = {
            sqlite3.SQLITE_FULL: "the disk is full; what was saved before is safe",
            sqlite3.SQLITE_BUSY: "another program is holding it",
            sqlite3.SQLITE_READONLY: "it is write-protected, or was moved or replaced while open",
            sqlite3.SQLITE_IOERR: "the disk is full or failing; what was saved before is safe",
        }
        cause = causes.get(_code(error), error)
        raise AntwalkError(f"{path}: cannot use the study: {cause}") from error
    except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeError) as error:
        raise AntwalkError(f"{path}: damaged, or not an Antwalk study: {error}") from error


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _plain(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=_WAIT_S, isolation_level=None, check_same_thread=False)
    db.create_function("crc32", 1, zlib.crc32)
    return db


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return db.execute(f"PRAGMA {name}").fetchone()[0]


def _check(db: sqlite3.Connection, path: Path) -> None:
    """In a large study the points are checked as they are read, so that it opens at once."""
    with db:
        db.execute("BEGIN")
        version = _pragma(db, "user_version")
        if _pragma(db, "application_id") != _APPLICATION_ID or version < 1:
            raise AntwalkError(f"{path}: not an Antwalk study")
        if version > FORMAT_VERSION:
            raise AntwalkError(f"{path}: saved by a newer Antwalk; update Antwalk to open it")
        size = _pragma(db, "page_count") * _pragma(db, "page_size")
        if path.stat().st_size < size:
            raise sqlite3.DatabaseError("the file is cut short")
        whole = size <= _CHECKED_WHOLE_BYTES or version < FORMAT_VERSION
        for table in [""] if whole else [f"({name})" for name in _SMALL_TABLES]:
            if db.execute(f"PRAGMA quick_check{table}").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("its tables are broken")


def _migrated(db: sqlite3.Connection) -> sqlite3.Connection:
    """In one transaction. A write-protected study is read through a temporary copy."""
    try:
        _migrate(db)
    except sqlite3.OperationalError as error:
        if _code(error) != sqlite3.SQLITE_READONLY:
            raise
        with closing(db) as original:
            original.backup(db := _plain(""))
        _migrate(db)
        db.execute("PRAGMA query_only = ON")
    return db


def _migrate(db: sqlite3.Connection) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")
        for version in range(_pragma(db, "user_version"), FORMAT_VERSION):
            for statement in (*_STEPS[version], f"PRAGMA user_version = {version + 1}"):
                db.execute(statement)
