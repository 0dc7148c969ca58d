"""Finding videos that were moved or renamed, by their fingerprints."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from analysis.errors import AntwalkError, Progress, no_progress
from analysis.paths import is_hidden
from tracking.study.model import Recording, VideoFile
from tracking.video.options import VIDEO_SUFFIXES, is_image


def relinked(
    recordings: Sequence[Recording], folder: Path, progress: Progress = no_progress
) -> tuple[list[Recording], list[Recording]]:
    """Look for missing files under `folder`. Returns the recordings that change, and those still lacking one.

    Files with a missing one's name are tried first, and the search ends once all are found.
    Tracks stay valid, as they depend on fingerprints and not on paths.
    """
    if not folder.is_dir():
        raise AntwalkError(f"{folder}: no such folder")
    missing = {file for each in recordings for file in each.files if file.is_gone()}
    if not missing:
        return [], []
    paths = [Path(file.path) for file in missing]
    names, wanted = {path.name for path in paths}, {_identity(file) for file in missing}
    candidates = sorted(_candidates(folder, paths, progress), key=lambda path: path.name not in names)
    found: dict[tuple[str, str], VideoFile] = {}
    for done, path in enumerate(candidates):
        if len(found) == len(wanted):
            break
        if done % 20 == 0:
            progress(done / len(candidates))
        with suppress(OSError):
            if (key := _identity(file := VideoFile.at(path))) in wanted:
                found.setdefault(key, file)
    changed, lacking = [], []
    for recording in recordings:
        files = tuple(found.get(_identity(f), f) if f in missing else f for f in recording.files)
        if files != recording.files:
            changed.append(replace(recording, files=files))
        if any(file in missing and _identity(file) not in found for file in recording.files):
            lacking.append(recording)
    return changed, lacking


def _identity(file: VideoFile) -> tuple[str, str]:
    """An image's name is its place in the sequence, and so must be the same."""
    path = Path(file.path)
    return file.fingerprint, path.name if is_image(path) else ""


def _candidates(folder: Path, missing: Collection[Path], progress: Progress) -> Iterator[Path]:
    images = {path.name for path in missing if is_image(path)}
    others = {path.suffix.lower() for path in missing if not is_image(path)}
    suffixes, folders_too = {*VIDEO_SUFFIXES, *others} - {""}, bool(others - set(VIDEO_SUFFIXES))
    for root, folders, files in os.walk(folder):
        progress(0)
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        paths = [Path(root, name) for name in sorted(files) if not is_hidden(name)]
        if folders_too and any(map(is_image, paths)):
            yield Path(root)
        yield from (p for p in paths if (p.suffix.lower() in suffixes or p.name in images) and p.is_file())
