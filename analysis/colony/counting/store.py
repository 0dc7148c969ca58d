"""Counts as a file, and the cache that spares a second reading of the positions."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import msgspec
import numpy as np

from analysis.colony.counting.settings import CountSettings
from analysis.colony.counts import Counts, Grid
from analysis.errors import AntwalkError
from analysis.folders import cache_folder
from analysis.output import staged_file

FORMAT = 4
"""Raise this whenever the same positions and settings would give other counts."""
CACHE_BYTES = 2 << 30
ARRAYS = ("ant", "day", "ant_day", "word", "fold", "weight")


class _About(msgspec.Struct):
    colony: str
    ants: tuple[str, ...]
    grids: tuple[Grid, ...]
    has_activity: bool
    period_s: float
    notes: tuple[str, ...]
    settings: CountSettings | None
    interval_s: float | None
    start_s: float
    dated: bool


def write_counts(path: Path, colonies: Sequence[Counts], compress: bool = True) -> None:
    """A zip of JSON and NumPy arrays. The same counts always give the same bytes."""
    about = [{f.name: getattr(c, f.name) for f in fields(c) if f.name not in ARRAYS} for c in colonies]

    def entry(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name)
        info.create_system, info.compress_type = 0, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        return info

    with staged_file(path, overwrite=True) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(entry("colonies.json"), msgspec.json.encode(about))
        for i, counts in enumerate(colonies):
            for name in ARRAYS:
                with archive.open(entry(f"{i}/{name}.npy"), "w", force_zip64=True) as file:
                    np.save(file, getattr(counts, name), allow_pickle=False)


def read_counts(path: Path) -> list[Counts]:
    try:
        with zipfile.ZipFile(path) as archive:
            return [
                Counts(
                    **msgspec.structs.asdict(about),
                    **{name: np.load(io.BytesIO(archive.read(f"{i}/{name}.npy"))) for name in ARRAYS},
                )
                for i, about in enumerate(
                    msgspec.json.decode(archive.read("colonies.json"), type=list[_About])
                )
            ]
    except OSError as error:
        raise AntwalkError(f"{path}: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, msgspec.DecodeError, KeyError, ValueError, EOFError) as error:
        raise AntwalkError(f"{path}: this is not a file of counts, or it is damaged") from error


def counts_folder() -> Path:
    folder = cache_folder() / "colony"
    folder.mkdir(exist_ok=True)
    return folder


def cache_path(paths: Sequence[Path], settings: CountSettings) -> Path:
    """Changes with the settings, and with any file's path, size or time of change."""
    files = [(ascii(p.resolve()), ascii(p.stem), p.stat().st_size, p.stat().st_mtime_ns) for p in paths]
    return (
        counts_folder() / f"{hashlib.sha256(msgspec.json.encode((FORMAT, files, settings))).hexdigest()}.zip"
    )


def recall(path: Path) -> list[Counts] | None:
    with suppress(AntwalkError, OSError):
        colonies = read_counts(path)
        path.touch()
        return colonies
    return None


def keep(path: Path, colonies: Sequence[Counts]) -> None:
    """Make room by removing the counts that were used longest ago. A full disk only means counting again."""
    with suppress(AntwalkError, OSError):
        write_counts(path, colonies, compress=False)
        size = path.stat().st_size
        for other in sorted(set(path.parent.glob("*.zip")) - {path}, key=lambda p: -p.stat().st_mtime_ns):
            size += other.stat().st_size
            if size > CACHE_BYTES:
                other.unlink()
