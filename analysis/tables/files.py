"""The files under a path, whether they lie in folders, in zips, or in zips within zips."""

import io
import lzma
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from analysis.errors import AntwalkError, Progress
from analysis.paths import is_hidden

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
HDF5_SUFFIXES = (".h5", ".hdf5")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, *WORKBOOK_SUFFIXES, *HDF5_SUFFIXES, ".zip")
MAX_FILE_BYTES = 300_000_000
MAX_ZIP_BYTES = 2_000_000_000  # unpacked, with the zips inside it
MAX_ZIP_FILES = 100_000
MAX_ZIP_DEPTH = 3


@dataclass(frozen=True)
class File:
    path: Path
    """As messages show it: a zip counts as a folder."""
    archive: zipfile.ZipFile | None = None
    member: str = ""
    zip_file: File | None = None
    """The zip that holds this file."""

    def read(self) -> bytes:
        with _reading(self.path):
            size = self.archive.getinfo(self.member).file_size if self.archive else self.path.stat().st_size
            if size > MAX_FILE_BYTES:
                raise AntwalkError(f"{self.path}: larger than the limit of {MAX_FILE_BYTES // 10**6} MB")
            with self.archive.open(self.member) if self.archive else self.path.open("rb") as stream:
                return stream.read(size)

    def beside(self, relative: str) -> File | None:
        """The file at this path from this one's folder, if there is one."""
        if self.archive and self.zip_file:
            member = posixpath.normpath(posixpath.join(posixpath.dirname(self.member), relative))
            if member not in self.archive.NameToInfo:
                return None
            return File(self.zip_file.path / member, self.archive, member, self.zip_file)
        path = self.path.parent / relative
        return File(path) if path.is_file() else None


def is_table(path: Path) -> bool:
    """Whether the name is that of a table or a zip, or of a folder with one somewhere inside."""
    if path.is_dir():
        return any(is_table(file) for file in _in_folder(path))
    return path.suffix.lower() in TABLE_SUFFIXES


def files_under(path: Path, progress: Progress, wanted: Callable[[Path], bool]) -> Iterator[File]:
    """Every file but the hidden ones, by name. A file in a zip can be read only until the zip's last."""
    if not path.exists():
        raise AntwalkError(f"{path}: no such file or folder")
    files = list(filter(wanted, _in_folder(path))) if path.is_dir() else [path]
    for done, file in enumerate(files):
        for inner in _unpacked(File(file), _Allowance(file)):
            progress(done / len(files))
            yield inner


def _in_folder(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    with _reading(folder):
        real, children = folder.resolve(), sorted(folder.iterdir())
    if real in above:  # a link back to a folder that holds it
        return
    for child in children:
        if not is_hidden(child.name):
            yield from _in_folder(child, above | {real}) if child.is_dir() else [child]


@dataclass
class _Allowance:
    """What one zip, with the zips inside it, has claimed so far."""

    path: Path
    size: int = 0
    files: int = 0

    def claim(self, members: list[zipfile.ZipInfo], depth: int) -> None:
        self.size += sum(member.file_size for member in members if _is_wanted(member.filename))
        self.files += len(members)
        if self.size > MAX_ZIP_BYTES or self.files > MAX_ZIP_FILES or depth > MAX_ZIP_DEPTH:
            raise AntwalkError(
                f"{self.path}: past the limit for a zip ({MAX_ZIP_BYTES // 10**9} GB of tables, "
                f"{MAX_ZIP_FILES:,} files, {MAX_ZIP_DEPTH} zips deep): unpack it first"
            )


def _is_wanted(name: str) -> bool:
    return name.lower().endswith(TABLE_SUFFIXES)


def _unpacked(file: File, allowance: _Allowance, depth: int = 1) -> Iterator[File]:
    if file.path.suffix.lower() != ".zip":
        yield file
        return
    with _reading(file.path):
        archive = zipfile.ZipFile(io.BytesIO(file.read()) if file.archive else file.path)
    with archive:
        allowance.claim(archive.infolist(), depth)
        for name in sorted(archive.namelist()):
            if not name.endswith("/") and not any(map(is_hidden, name.split("/"))):
                inner = File(file.path / name.lstrip("/"), archive, name, file)
                yield from _unpacked(inner, allowance, depth + 1)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AntwalkError(f"{path}: cannot be read: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeError) as error:
        raise AntwalkError(f"{path}: the zip is damaged: {error}") from error
    except RuntimeError as error:
        raise AntwalkError(
            f"{path}: the zip has a password or a rare compression: unpack it first"
        ) from error
