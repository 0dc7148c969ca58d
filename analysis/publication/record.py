"""What a publication was made from and what it holds, so that it can be repeated and checked."""

import hashlib
import platform
from collections.abc import Iterable, Sequence
from configparser import ConfigParser
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from analysis.errors import AntwalkError
from analysis.paths import stored_path, whole_path
from analysis.words import listed

RECORD_NAME = "record.json"
FORMAT_VERSION = 1
_PACKAGES = ("antwalk", "numpy", "scipy", "numba", "pyarrow", "matplotlib", "fonttools", "pillow", "jinja2")


@dataclass(frozen=True)
class Source:
    """A file or folder that the user named."""

    path: str
    relative: str
    """From the record's folder, so that the two can move together."""
    sha256: dict[str, str]
    """Of the file, or of each file that was read in the folder."""


@dataclass(frozen=True)
class Recipe:
    """All that decides the results."""

    command: str
    settings: dict[str, Any]
    seed: int
    sources: Sequence[Source] = ()
    reading: dict[str, Any] = field(default_factory=dict)
    """How the sources were read, in the command's own terms."""
    notes: Sequence[str] = ()
    """What was skipped while they were read."""


@dataclass(frozen=True)
class Record:
    antwalk_record: int
    """The version of this format."""
    versions: dict[str, str]
    columns: int
    tables_only: bool
    recipe: Recipe
    outputs: dict[str, str]
    """The SHA-256 of each file, by its path from the record's folder."""


def versions() -> dict[str, str]:
    found = {"python": platform.python_version(), "system": f"{platform.system()} {platform.machine()}"}
    for name in _PACKAGES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = _checkout_version() if name == "antwalk" else "unknown"
    return found


def _checkout_version() -> str:
    setup = ConfigParser()
    setup.read(Path(__file__).parents[2] / "setup.cfg", "utf-8")
    return setup.get("metadata", "version", fallback="unknown")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksums(files: Iterable[Path], folder: Path) -> dict[str, str]:
    return dict(sorted((file.relative_to(folder).as_posix(), checksum(file)) for file in files))


def source_at(path: Path, files: Iterable[Path], record_folder: Path) -> Source:
    """`files` are `path` itself, or lie under it."""
    whole = str(path.parent.resolve() / path.name if path.is_file() else path.resolve())
    relative = stored_path(whole, record_folder.resolve())
    return Source(whole, relative, checksums(files, path if path.is_dir() else path.parent))


def find_unchanged(source: Source, record_folder: Path) -> Path:
    """Where the source is now, with every byte as recorded: beside the record, or where it was."""
    places = (Path(whole_path(source.relative, record_folder.resolve())), Path(source.path))
    faults = []
    for place in filter(Path.exists, dict.fromkeys(places)):
        folder = place if place.is_dir() else place.parent
        files = {folder / name: recorded for name, recorded in source.sha256.items()}
        if missing := [str(file) for file in files if not file.is_file()]:
            faults.append(f"{listed(missing)}: missing, but part of the recorded input")
        elif changed := [str(file) for file, recorded in files.items() if checksum(file) != recorded]:
            faults.append(f"{listed(changed)}: changed since the record was made")
        else:
            return place
    raise AntwalkError(faults[0] if faults else f"{source.path}: missing, but part of the recorded input")


def kept_file(record: Record, folder: Path, name: str, holds: str) -> Path:
    """A file that a publication keeps in order to be repeated, with every byte as recorded."""
    path = folder / name
    if not path.is_file():
        raise AntwalkError(f"{path}: missing; it holds the recorded {holds}, and belongs beside the record")
    if checksum(path) != record.outputs.get(name):
        raise AntwalkError(f"{path}: changed since the record was made")
    return path


def write_record(record: Record, folder: Path) -> None:
    (folder / RECORD_NAME).write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")


def read_record(path: Path) -> Record:
    try:
        record = msgspec.json.decode(path.read_bytes(), type=Record)
    except OSError as error:
        raise AntwalkError(f"{path}: cannot be read: {error.strerror or error}") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise AntwalkError(f"{path}: damaged, or not the record of a publication: {error}") from error
    if record.antwalk_record > FORMAT_VERSION:
        raise AntwalkError(f"{path}: written by a newer Antwalk; update Antwalk to use it")
    if any(name.anchor or ".." in name.parts for name in map(PureWindowsPath, record.outputs)):
        raise AntwalkError(f"{path}: damaged: it lists a file outside its folder")
    return record


def differing_outputs(recorded: Record, repeated: Record) -> list[str]:
    names = sorted(recorded.outputs | repeated.outputs)
    return [name for name in names if recorded.outputs.get(name) != repeated.outputs.get(name)]


def differing_versions(recorded: Record) -> list[str]:
    now = versions()
    return [
        f"{name} is {now[name]}, and was {then}"
        for name, then in recorded.versions.items()
        if now.get(name, then) != then
    ]
