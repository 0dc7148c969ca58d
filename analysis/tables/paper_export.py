"""Writing tracks as Khuong et al. 2013 published theirs: one file per ant, one zip per inclination."""

import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.errors import AntwalkError
from analysis.output import old_name
from analysis.resample import resample
from analysis.tables import rows
from analysis.tables.inclinations import MAP_NAME, assign_indices, map_text
from analysis.tables.metadata import FIELDS, metadata_text
from analysis.tables.paper_format import HEADINGS, LAYOUTS, STATUS_COLUMNS, STATUS_SUFFIX
from analysis.trajectory import Metadata, Status, Trajectory
from analysis.words import listed

NAME_PART_LENGTH = 24


class MissingMetadata(AntwalkError):
    """The export needs something that the user can supply."""

    def __init__(self, message: str, fields: Mapping[str, tuple[str, ...]]) -> None:
        super().__init__(message)
        self.fields = dict(fields)
        """By the ant's name, what to fill in or change: "scale", or those of `metadata.FIELDS`."""


def export_paper_format(
    trajectories: Sequence[Trajectory], folder: Path, columns: int = 10, rate_hz: float | None = None
) -> None:
    """Write `Incline1.zip`, … and the map of inclinations. Nothing is written unless every ant can be."""
    if columns not in LAYOUTS:
        raise AntwalkError(f"the paper's format has 10 or 9 columns, not {columns}")
    if not trajectories:
        raise AntwalkError("there is no track to export")
    _check_complete(trajectories)
    indices = assign_indices(_degrees(track) for track in trajectories)
    stems = [_file_stem(indices[_degrees(track)], track.metadata) for track in trajectories]
    _check_distinct(trajectories, stems)
    tracks = {stem: _from_origin(track, rate_hz) for stem, track in zip(stems, trajectories, strict=True)}

    folder.mkdir(parents=True, exist_ok=True)
    (folder / MAP_NAME).write_bytes(map_text(indices).encode())
    for degrees, index in indices.items():
        incline = f"Incline{index}"
        with zipfile.ZipFile(folder / f"{incline}.zip", "w") as archive:
            for stem in sorted(stem for stem, track in tracks.items() if _degrees(track) == degrees):
                _add(archive, f"{incline}/{stem}.txt", _track_text(tracks[stem], index, columns))
                _add(archive, f"{incline}/{stem}{STATUS_SUFFIX}", _status_text(tracks[stem]))
            _add(archive, f"{incline}/{MAP_NAME}", map_text(indices))


def exported_zips(folder: Path) -> list[Path]:
    return [file for file in folder.glob("Incline*.zip") if re.fullmatch(r"Incline\d+", file.stem)]


def retired_zips(folder: Path, arrivals: Collection[Path]) -> dict[Path, Path | None]:
    """New names for an earlier export's zips that get no successor. They would pass for part of this one."""
    return {file: old_name(file) for file in exported_zips(folder) if file not in arrivals}


def _degrees(track: Trajectory) -> float:
    assert track.metadata.inclination_deg is not None
    return track.metadata.inclination_deg


def _check_complete(trajectories: Iterable[Trajectory]) -> None:
    missing: dict[str, tuple[str, ...]] = {}
    ants_lacking = defaultdict(list)
    for track in trajectories:
        fields = ("scale",) if track.unit != "m" else ()
        lacks = (
            *fields,
            *(field for field, text in metadata_text(track.metadata).items() if not text.strip()),
        )
        if lacks:
            missing[track.name] = lacks
            ants_lacking[lacks].append(track.name)
    if missing:
        causes = (f"{listed(ants)}: no {', '.join(lacks)}" for lacks, ants in ants_lacking.items())
        raise MissingMetadata(f"{'; '.join(causes)} (the paper's format needs them)", missing)


def _check_distinct(trajectories: Sequence[Trajectory], stems: Sequence[str]) -> None:
    ants_called = defaultdict(list)
    for track, stem in zip(trajectories, stems, strict=True):
        ants_called[stem.casefold()].append((track.name, stem))  # Windows and macOS ignore letter case
    if clashes := [ants for ants in ants_called.values() if len(ants) > 1]:
        names, stem = [name for name, _ in clashes[0]], clashes[0][0][1]
        more = f" ({len(clashes) - 1} more names collide)" if len(clashes) > 1 else ""
        raise MissingMetadata(
            f"{listed(names)}: would share the name {stem}.txt: give each its own individual{more}",
            {name: ("individual",) for ants in clashes for name, _ in ants},
        )


def _leading_fields(index: int, text: Mapping[str, str]) -> dict[str, str]:
    return {**text, "inclination": str(index), "date": text["date"].replace("-", "")}


def _file_stem(index: int, metadata: Metadata) -> str:
    """Six parts with a dash between them, and none within."""
    parts = _leading_fields(index, metadata_text(metadata))
    parts["temperature"] = parts["temperature"].replace("-", "m")
    if parts["individual"].isdecimal():
        parts["individual"] = parts["individual"].zfill(2)
    safe = (re.sub(r"[^\w.]|\.(?=\.)", "_", unicodedata.normalize("NFC", parts[field])) for field in FIELDS)
    return "-".join(part[:NAME_PART_LENGTH] for part in safe)


def _from_origin(track: Trajectory, rate_hz: float | None) -> Trajectory:
    """From the first position on, which moves to (0, 0) at t = 0."""
    xy, status = rows.agree_on_lost(track.xy, track.status)
    track = replace(track, xy=xy, status=status)
    if rate_hz is not None:
        track = resample(track, rate_hz)
    kept = np.flatnonzero(track.status != Status.LOST)
    if not len(kept):
        raise AntwalkError(f"{track.name}: has no position to export")
    track = track.rows(slice(kept[0], None))
    if track.t[0] != 0:  # a clock that starts at 0 already keeps its frame numbers and every digit
        track = replace(track, frame=track.frame - track.frame[0], t=np.round(track.t - track.t[0], 9))
    return replace(track, xy=track.xy - track.xy[0])


def _track_text(track: Trajectory, index: int, columns: int) -> str:
    track = track.rows(track.status != Status.LOST)
    leading = "".join(
        f"{cell}\t" for cell in _leading_fields(index, rows.metadata_cells(track.metadata)).values()
    )
    numbers = {"frame": track.frame, "t": track.t, "x": track.xy[:, 0], "y": track.xy[:, 1]}
    cells = [rows.number_cells(numbers[name]) for name in LAYOUTS[columns][len(FIELDS) :]]
    header = [HEADINGS[name] for name in LAYOUTS[columns]]
    return "\n".join(["\t".join(header), *(leading + "\t".join(row) for row in zip(*cells, strict=True)), ""])


def _status_text(track: Trajectory) -> str:
    frame, t, repeat = map(rows.number_cells, (track.frame, track.t, track.repeat))
    lines = [STATUS_COLUMNS, *zip(frame, t, rows.status_cells(track.status), repeat, strict=True)]
    return "".join(",".join(line) + "\n" for line in lines)


def _add(archive: zipfile.ZipFile, name: str, text: str) -> None:
    """With no date and no trace of the system, so that the same tracks give the same bytes."""
    member = zipfile.ZipInfo(name)
    member.create_system, member.external_attr = 3, 0o100644 << 16
    archive.writestr(member, text, zipfile.ZIP_DEFLATED, compresslevel=2)
