"""Where a colony's counts came from, and the copies from which its results can be repeated."""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec

from analysis.colony.counting.files import table_paths
from analysis.colony.counting.settings import CountSettings
from analysis.colony.counting.store import read_counts, write_counts
from analysis.colony.counts import Counts
from analysis.colony.scenery import Scenery
from analysis.colony.settings import ColonySettings
from analysis.errors import AntwalkError
from analysis.publication.content import Attachment
from analysis.publication.record import Record, checksum, kept_file
from analysis.words import listed

COUNTS_NAME, PICTURES = "counts.zip", "pictures"
MOST_HASHED_BYTES = 1 << 30
_END_BYTES = 1 << 20
_WRITTEN_ROWS_PER_S = 2_000_000


@dataclass(frozen=True)
class Chosen:
    """The record's settings. Its pictures' paths start at the record's folder."""

    model: ColonySettings
    counting: CountSettings
    scenery: Scenery


@dataclass(frozen=True)
class Input:
    """A file of positions. Only its path is known if it has gone since it was counted."""

    path: str
    size_bytes: int | None = None
    sha256: str | None = None
    ends_sha256: str | None = None
    """Of its first and last MiB, in place of `sha256` where the files together exceed `MOST_HASHED_BYTES`."""


@dataclass(frozen=True)
class Inputs:
    """The record's account of the positions. Repeating needs none of them."""

    files: Sequence[Input]
    studies: Sequence[str]


def identify(paths: Sequence[Path], studies: Sequence[Path]) -> Inputs:
    sizes = {file: file.stat().st_size if file.is_file() else None for file in table_paths(paths)}
    whole = sum(filter(None, sizes.values())) <= MOST_HASHED_BYTES
    files = [_identified(file, size, whole) for file, size in sizes.items()]
    return Inputs(files, [str(study.absolute()) for study in studies])


def _identified(path: Path, size: int | None, whole: bool) -> Input:
    known = Input(str(path.absolute()), size)
    if size is None:
        return known
    if whole:
        return replace(known, sha256=checksum(path))
    with path.open("rb") as file:
        ends = hashlib.sha256(file.read(_END_BYTES))
        file.seek(max(size - _END_BYTES, 0))
        ends.update(file.read())
    return replace(known, ends_sha256=ends.hexdigest())


def picture_copies(scenery: Scenery) -> dict[str, str]:
    """For each picture's path, that of its copy from the record's folder."""
    paths = dict.fromkeys(picture.path for picture in scenery.pictures)
    endings = ("".join(filter(str.isalnum, Path(path).suffix.lower())) or "img" for path in paths)
    return {
        path: f"{PICTURES}/{i}.{end}" for i, (path, end) in enumerate(zip(paths, endings, strict=True), 1)
    }


def with_pictures_at(scenery: Scenery, paths: Mapping[str, str]) -> Scenery:
    return replace(scenery, pictures=tuple(replace(each, path=paths[each.path]) for each in scenery.pictures))


def kept_with_results(counts: Sequence[Counts], scenery: Scenery) -> list[Attachment]:
    description = "The counts of the positions, from which the results can be repeated."
    seconds = sum(len(colony.word) for colony in counts) / _WRITTEN_ROWS_PER_S
    kept = [Attachment(COUNTS_NAME, description, partial(write_counts, colonies=counts), seconds)]
    if copies := picture_copies(scenery):
        kept.append(Attachment(PICTURES, "The pictures under the maps.", partial(_copy, copies)))
    return kept


def _copy(copies: Mapping[str, str], folder: Path) -> None:
    folder.mkdir()
    for path, copy in copies.items():
        shutil.copyfile(path, folder.parent / copy)


def recorded(record: Record, path: Path) -> tuple[list[Counts], Chosen]:
    """The counts and settings of the record at `path`, with its pictures where they now lie."""
    try:
        chosen = msgspec.convert(record.recipe.settings, Chosen)
        msgspec.convert(record.recipe.reading, Inputs)
    except (msgspec.ValidationError, AntwalkError) as error:
        raise AntwalkError(f"{path}: damaged: {error}") from error
    if unknown := sorted(set(record.recipe.settings["model"]) - set(vars(chosen.model))):
        raise AntwalkError(f"{path}: has settings that this Antwalk does not know: {listed(unknown)}")
    counts = read_counts(kept_file(record, path.parent, COUNTS_NAME, "counts"))
    places = {p.path: str(kept_file(record, path.parent, p.path, "picture")) for p in chosen.scenery.pictures}
    return counts, replace(chosen, scenery=with_pictures_at(chosen.scenery, places))
