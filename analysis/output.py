"""Writing results so that they appear whole or not at all, and replace nothing unasked."""

import os
import shutil
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from analysis.errors import AntwalkError

Retire = Callable[[Collection[Path]], Mapping[Path, Path | None]]
"""Given the files that will arrive, the others that must go: each with a new name, or None to delete it."""


class AlreadyExists(AntwalkError):
    """An output would replace a file, and the user has not asked for that."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: already exists")
        self.path = path


def refuse_existing(paths: Iterable[Path], overwrite: bool) -> None:
    for path in paths:
        if path.exists() and not overwrite:
            raise AlreadyExists(path)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


@contextmanager
def staged_folder(
    folder: Path, overwrite: bool = False, retire: Retire = lambda arrivals: {}
) -> Iterator[Path]:
    """Yield an empty scratch folder, whose files arrive in `folder` if the block succeeds.

    A new folder appears in one step, and so does a single file. Otherwise an error takes every move back.
    """
    new = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        (home := folder.parent if new else folder).mkdir(parents=True, exist_ok=True)
        with _stage(home) as stage:
            (scratch := stage / "new").mkdir()
            yield scratch
            arrivals = {folder / file.relative_to(scratch): file for file in files_in(scratch)}
            for file in arrivals.values():
                with file.open("rb+") as written:
                    os.fsync(written.fileno())
            if folder.exists():
                refuse_existing(arrivals, overwrite)
                _arrive(arrivals, retire(arrivals), stage)
            else:
                scratch.rename(folder)
    except OSError as error:
        raise AntwalkError(f"{folder}: cannot write here: {error.strerror or error}") from error
    finally:
        remove_if_empty(new if not folder.exists() else [])


@contextmanager
def staged_file(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yield a scratch path, whose file becomes `path` if the block succeeds."""
    refuse_existing([path], overwrite)
    with staged_folder(path.parent, overwrite) as scratch:
        yield scratch / path.name


def old_name(file: Path) -> Path:
    names = (file.with_name(f"{file.name}.old{number if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not name.exists())


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


@contextmanager
def _stage(home: Path) -> Iterator[Path]:
    """Not from `tempfile`, whose files on Windows only their owner may open, even after a move."""
    (stage := home / f".antwalk-{uuid.uuid4().hex[:8]}").mkdir()
    try:
        yield stage
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _arrive(arrivals: Mapping[Path, Path], retired: Mapping[Path, Path | None], away: Path) -> None:
    """All the old files leave before a new one comes, so the two are never mixed."""
    replaced = [file for file in arrivals if file.is_file()] if len(arrivals) + len(retired) > 1 else []
    leaving = {**dict.fromkeys(replaced), **retired}
    moves = [(file, name or away / str(place)) for place, (file, name) in enumerate(leaving.items())]
    _move_all([*moves, *((source, target) for target, source in arrivals.items())])
    remove_if_empty(file.parent for file in retired)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Or none: Windows cannot move a table that is open in a spreadsheet."""
    for place, (source, target) in enumerate(moves):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
        except BaseException as error:
            for was, now in reversed(moves[: place + 1]):
                if not was.exists():
                    now.replace(was)
            if isinstance(error, OSError):
                file = target if source.name == target.name else source
                raise AntwalkError(f"{file}: cannot be replaced: {error.strerror or error}") from error
            raise
