"""What a study keeps of the Colony view. Light to import."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from analysis.colony.counting.settings import PARQUET_ENDINGS, TEXT_ENDINGS, CountSettings
from analysis.colony.scenery import Scenery
from analysis.colony.settings import ColonySettings
from analysis.errors import AntwalkError
from analysis.paths import stored_path, whole_path
from tracking.study.store import Study
from tracking.video.options import VIDEO_SUFFIXES

FILES, TRACKS, EXAMPLE = "files", "tracks", "example"


@dataclass(frozen=True)
class ColonyWork:
    """Its paths are whole in memory, and relative to the study in its file."""

    STORED_AS: ClassVar[str] = "colony"

    source: str = ""
    """`FILES`, `TRACKS`, `EXAMPLE`, or empty while there are no positions."""
    paths: tuple[str, ...] = ()
    counting: CountSettings = field(default_factory=CountSettings)
    model: ColonySettings = field(default_factory=ColonySettings)
    scenery: Scenery = field(default_factory=Scenery)


def read_work(study: Study) -> ColonyWork:
    return _with_paths(study.settings(ColonyWork), partial(whole_path, folder=study.path.parent))


def save_work(study: Study, before: ColonyWork, after: ColonyWork) -> None:
    relative = partial(stored_path, folder=study.path.parent)
    study.edit_settings(_with_paths(before, relative), _with_paths(after, relative))


def holds_work(study: Study) -> bool:
    """Work that cannot be read counts too, so that it is never thrown away."""
    try:
        return bool(study.settings(ColonyWork).source)
    except AntwalkError:
        return True


def is_positions(path: Path, expected: bool) -> bool:
    """Whether a file or folder is for the Colony view. Text may be tracks too, so it must be `expected`."""
    endings = {each.suffix.lower() for each in path.glob("*")} if path.is_dir() else {path.suffix.lower()}
    text = endings & set(TEXT_ENDINGS) or (path.is_dir() and endings <= {""})
    return bool(endings & set(PARQUET_ENDINGS) or (expected and text)) and endings.isdisjoint(VIDEO_SUFFIXES)


def with_files(work: ColonyWork, paths: tuple[str, ...]) -> ColonyWork:
    """Files that have only moved keep their columns, settings, zones and pictures. Others start afresh."""
    same = sorted(map(os.path.basename, paths)) == sorted(map(os.path.basename, work.paths))
    moved = same and not all(map(os.path.exists, work.paths))
    return replace(work, paths=paths) if moved or paths == work.paths else ColonyWork(FILES, paths)


def _with_paths(work: ColonyWork, change: Callable[[str], str]) -> ColonyWork:
    pictures = tuple(replace(each, path=change(each.path)) for each in work.scenery.pictures)
    scenery = replace(work.scenery, pictures=pictures)
    return replace(work, paths=tuple(map(change, work.paths)), scenery=scenery)
