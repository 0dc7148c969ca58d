"""The trajectories under the paths on a command line: tables, folders, zips and studies."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from analysis.errors import AntwalkError, Report
from analysis.tables.sources import ReadOptions, read_trajectories
from analysis.tables.twins import Walks
from analysis.trajectory import Trajectory
from analysis.walker.groups import distinct_names
from tracking.study.recordings import study_trajectories
from tracking.study.standing import unreviewed
from tracking.study.store import Study, is_study
from tracking.video.options import is_video


def load_trajectories(
    paths: Sequence[Path], options: ReadOptions, report: Report, outputs: Collection[Path] = ()
) -> list[Trajectory]:
    """Each ant once: a study stands for its own export or copy. `outputs` are about to be replaced."""
    tables = [path for path in paths if not is_study(path)]
    for path in tables:
        if path.is_file() and is_video(path):
            raise AntwalkError(f"{path}: is a video; track it first with `antwalk track`")
    walks = Walks()

    def unseen(tracks: list[Trajectory]) -> list[Trajectory]:
        twins = [walks.name_of(track) for track in tracks]
        for track, twin in zip(tracks, twins, strict=True):
            if twin:
                report(f"{track.name}: skipped, as it is the same track as {twin} in a study")
        return [track for track, twin in zip(tracks, twins, strict=True) if not twin]

    in_studies = []
    for path in dict.fromkeys(path.resolve() for path in paths if is_study(path)):
        in_studies += (tracks := unseen(_from_study(path, options, report)))
        for track in tracks if len(paths) > 1 else ():
            walks.add(track)
    in_tables = read_trajectories(tables, options, report, outputs) if tables else []
    trajectories = [*(unseen(in_tables) if in_studies else in_tables), *in_studies]
    names = distinct_names(trajectories)
    return [replace(track, name=name) for track, name in zip(trajectories, names, strict=True)]


def _from_study(path: Path, options: ReadOptions, report: Report) -> list[Trajectory]:
    found = []
    with Study(path) as study:
        recordings = study.recordings()
        for recording in recordings:
            tracks = study_trajectories(study, [recording])
            for track in recording.tracks:
                if (name := recording.name_of(track)) not in [each.name for each in tracks]:
                    why = f"excluded: {track.excluded}" if track.excluded else "not tracked yet"
                    report(f"{path}: skipped {name}, as it is {why}")
            found += [_rescaled(track, options, 1 + recording.options.both_fields) for track in tracks]
        for line in unreviewed(study, recordings):
            report(f"{path}: {line}")
    if not found:
        raise AntwalkError(f"{path}: nothing in this study is tracked yet")
    return found


def _rescaled(track: Trajectory, options: ReadOptions, rows_per_frame: int) -> Trajectory:
    if options.fps:
        track = replace(track, t=track.frame / (options.fps * rows_per_frame))
    if options.scale_mm and track.unit == "px":
        track = replace(track, xy=track.xy * options.scale_mm / 1000, unit="m")
    return track
