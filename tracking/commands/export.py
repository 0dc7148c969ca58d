"""`antwalk export`: from tracks to the paper's format."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from analysis.errors import Report
from analysis.output import refuse_existing, staged_folder
from analysis.tables.paper_export import export_paper_format, exported_zips, retired_zips
from analysis.tables.sources import ReadOptions
from analysis.trajectory import Metadata, Trajectory
from analysis.words import counted
from tracking.commands.sources import load_trajectories


@dataclass(frozen=True)
class ExportRequest:
    paths: Sequence[Path]
    folder: Path
    options: ReadOptions
    metadata: Metadata
    """Its known fields apply to every track."""
    columns: int
    rate_hz: float | None
    overwrite: bool


def export_paths(request: ExportRequest, report: Report) -> None:
    refuse_existing(earlier := exported_zips(request.folder), request.overwrite)
    loaded = load_trajectories(request.paths, request.options, report, earlier)
    trajectories = [_described(track, request.metadata, report) for track in loaded]
    retire = partial(retired_zips, request.folder)
    with staged_folder(request.folder, request.overwrite, retire) as scratch:
        export_paper_format(trajectories, scratch, request.columns, request.rate_hz)
    report(f"{request.folder}: {counted(len(trajectories), 'ant')} in the paper's format.")


def _described(track: Trajectory, metadata: Metadata, report: Report) -> Trajectory:
    given = {name: value for name, value in asdict(metadata).items() if value not in (None, ())}
    for name, value in given.items():
        if (own := getattr(track.metadata, name)) not in (None, value):
            report(f"{track.name}: {name.split('_')[0]} {own} is exported as {value}")
    return replace(track, metadata=replace(track.metadata, **given))
