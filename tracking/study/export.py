"""Writing a study's tracks: in the paper's format, as track tables, and as the analysis's main tables."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from analysis.errors import AntwalkError, Progress
from analysis.output import old_name, refuse_existing, staged_folder
from analysis.trajectory import Trajectory, Unit
from analysis.walker.settings import PAPER_RATE_HZ, AnalysisSettings
from tracking.study.model import Recording
from tracking.study.store import Study


@dataclass(frozen=True)
class Export:
    folder: Path
    recordings: tuple[Recording, ...]
    paper: bool
    columns: int
    at_25_hz: bool
    tracks: bool
    tables: bool
    whole: bool = False
    """It is of the whole study, so that any other track in the folder is out of date."""


def safe_name(name: str) -> str:
    """Fit to name a file on any system."""
    safe = re.sub(r'[<>:"/\\|?*\x00-\x1f]', "_", name).strip(". ")[:120] or "track"
    return "_" * bool(re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", safe, re.IGNORECASE)) + safe


def write(
    study: Study, export: Export, settings: dict[Unit, AnalysisSettings], overwrite: bool, progress: Progress
) -> None:
    """Everything appears in the folder, or nothing does. This is work for a worker's thread."""
    from analysis.tables.paper_export import export_paper_format, exported_zips, retired_zips
    from tracking.study.recordings import excluded_ants, study_trajectories

    trajectories = study_trajectories(study, export.recordings)
    if not trajectories:
        raise AntwalkError("There is no track to export.")

    def retire(arrivals: Collection[Path]) -> dict[Path, Path | None]:
        """An ant that was excluded, removed or renamed since must not stay behind in an earlier export."""
        gone = retired_zips(export.folder, arrivals) if export.paper else {}
        names = {safe_name(ant.name) for ant in excluded}
        for file in (export.folder / "tracks").glob("*.csv") if overwrite and export.tracks else ():
            if file not in arrivals and (export.whole or file.stem in names):
                gone[file] = old_name(file)
        return gone

    refuse_existing(exported_zips(export.folder) if export.paper else [], overwrite)
    excluded = excluded_ants(export.recordings)
    with staged_folder(export.folder, overwrite, retire) as folder:
        if export.paper:
            export_paper_format(
                trajectories, folder, export.columns, PAPER_RATE_HZ if export.at_25_hz else None
            )
        if export.tracks:
            _write_tracks(study, export.recordings, folder / "tracks", lambda share: progress(0.3 * share))
        if export.tables:
            chosen = settings[trajectories[0].unit]
            ants = [*trajectories, *excluded]
            _write_tables(ants, chosen, folder, lambda share: progress(0.3 + 0.7 * share))
        progress(1.0)


def _write_tables(
    trajectories: Sequence[Trajectory], settings: AnalysisSettings, folder: Path, progress: Progress
) -> None:
    from analysis.document import walker_sections
    from analysis.publication.tables import write_table
    from analysis.walker.results import analyse

    for table in next(walker_sections(analyse(trajectories, settings, progress))).tables:
        write_table(table, folder)


def _write_tracks(study: Study, recordings: Sequence[Recording], folder: Path, progress: Progress) -> None:
    from analysis.tables.track_csv import write_track_csv
    from tracking.study.recordings import save_track_csv

    folder.mkdir()
    taken: set[str] = set()

    def path_for(name: str) -> Path:
        safe = safe_name(name)
        options = (safe if n == 1 else f"{safe} ({n})" for n in range(1, len(taken) + 2))
        free = next(option for option in options if option.casefold() not in taken)
        taken.add(free.casefold())
        return folder / f"{free}.csv"

    for done, recording in enumerate(recordings):
        progress(done / len(recordings))
        if not (tracks := [track for track in recording.tracks if not track.excluded]):
            continue
        if not recording.files:
            table = study.imported(recording)
            xy_px = table.xy * ((1, -1) if table.unit == "px" else float("nan"))
            write_track_csv(path_for(recording.name), table, xy_px)
        elif run := study.run_for(recording):
            points = study.points(run)
            for track in tracks:
                suffix = recording.name_of(track).removeprefix(recording.name)
                save_track_csv(path_for(recording.name[:110] + suffix), recording, track, points[track.id])
