"""Tracks as the input of a publication: their checksums, and a copy where their source will not last."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from analysis.errors import AntwalkError
from analysis.paths import is_hidden
from analysis.publication.content import Attachment
from analysis.publication.folder import earlier_outputs
from analysis.publication.record import Record, Source, kept_file, source_at
from analysis.tables.files import is_table
from analysis.tables.options import ReadOptions
from analysis.trajectory import COLUMNS, Metadata, Trajectory, Unit
from analysis.words import listed

COPY_NAME = "tracks.npz"
_Label = tuple[str, Unit, Metadata, list[list[float]] | None, str]
_COPIED_ROWS_PER_S = 700_000


@dataclass(frozen=True)
class Origin:
    """Where tracks come from. For a study, `Origin(studies=[path])` is enough."""

    paths: Sequence[Path] = ()
    """Tables, folders and zips, which must be unchanged when the results are repeated."""
    options: ReadOptions = field(default_factory=ReadOptions)
    notes: Sequence[str] = ()
    """What was skipped, such as recordings that are not tracked yet."""
    studies: Sequence[Path] = ()
    """Only named in the record: they may be edited, moved or deleted."""
    copied: bool = True
    """Keep the tracks with the results. A study needs this, since it changes with every edit."""


@dataclass(frozen=True)
class Reading:
    """The record's account of how the tracks were read."""

    options: ReadOptions
    studies: list[str]
    copied: bool
    tracks: dict[str, str]
    """The checksum of each one's numbers and metadata, as read."""


def describe(
    trajectories: Sequence[Trajectory], origin: Origin, folder: Path
) -> tuple[list[Source], Reading]:
    """For a record that will lie in `folder`."""
    earlier = {file.resolve() for file in earlier_outputs(folder)}
    sources = []
    for path in origin.paths:
        tables = [file for file in _visible_files(path) if is_table(file)]
        lasting = [file for file in tables if file.resolve() not in earlier]
        if tables and not lasting:
            raise AntwalkError(f"{path}: is part of the results in {folder}; write to another folder")
        sources.append(source_at(path, lasting, folder))
    among_inputs = any(folder.resolve().is_relative_to(path.resolve()) for path in origin.paths)
    tracks = {track.name: _track_checksum(track) for track in trajectories}
    studies = [str(study.absolute()) for study in origin.studies]
    return sources, Reading(origin.options, studies, origin.copied or among_inputs, tracks)


def _visible_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.is_file())
    return [file for file in files if not any(map(is_hidden, file.relative_to(path).parts))]


def _track_checksum(track: Trajectory) -> str:
    rows = track.packed()
    rows["xy"][np.isnan(rows["xy"])] = np.nan  # processors differ in the sign of a NaN
    return hashlib.sha256(_label(track) + rows.tobytes()).hexdigest()


def _label(track: Trajectory) -> bytes:
    arena = None if track.arena is None else track.arena.tolist()
    label = track.name, track.unit, track.metadata, arena, track.excluded
    return msgspec.json.encode(label, enc_hook=np.generic.item)


def as_recorded(trajectories: Sequence[Trajectory], recorded: Mapping[str, str]) -> list[Trajectory]:
    """The recorded tracks among those that were read again. One that reads differently now is refused."""
    same = {track.name: track for track in trajectories if recorded.get(track.name) == _track_checksum(track)}
    if changed := [name for name in recorded if name not in same]:
        raise AntwalkError(f"{listed(changed)}: no longer read as when the record was made")
    return [same[name] for name in recorded]


def copy_of(trajectories: Sequence[Trajectory]) -> Attachment:
    seconds = sum(map(len, trajectories)) / _COPIED_ROWS_PER_S
    description = "The tracks exactly as they were analysed, from which the results can be repeated."
    return Attachment(COPY_NAME, description, partial(_write_copy, trajectories), seconds)


def _write_copy(trajectories: Sequence[Trajectory], path: Path) -> None:
    columns = {name: np.concatenate([getattr(track, name) for track in trajectories]) for name in COLUMNS}
    labels = np.array([_label(track) for track in trajectories])
    ends = np.cumsum([len(track) for track in trajectories])
    np.savez_compressed(path, allow_pickle=False, labels=labels, ends=ends, **columns)


def read_copy(record: Record, folder: Path) -> list[Trajectory]:
    with np.load(kept_file(record, folder, COPY_NAME, "tracks")) as kept:
        columns = [np.split(kept[name], kept["ends"][:-1]) for name in COLUMNS]
        labels = [msgspec.json.decode(label, type=_Label) for label in kept["labels"].tolist()]
    return [
        Trajectory(name, frame, t, xy, status, repeat, unit, known, np.array(arena) if arena else None, why)
        for (name, unit, known, arena, why), frame, t, xy, status, repeat in zip(
            labels, *columns, strict=True
        )
    ]
