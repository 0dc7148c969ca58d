"""The trajectories under the paths on a command line: tables, folders, zips and studies."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from analysis.errors import AntwalkError, Report
from analysis.tables.sources import ReadOptions, read_trajectories
from analysis.trajectory import Trajectory
from tracking.study.recordings import study_trajectories
from tracking.study.store import Study, is_study
from tracking.video.options import is_video


def load_trajectories(paths: Sequence[Path], options: ReadOptions, report: Report) -> list[Trajectory]:
    tables = [path for path in paths if not is_study(path)]
    for path in tables:
        if path.is_file() and is_video(path):
            raise AntwalkError(f"{path}: is a video; track it first with `antwalk track`")
    trajectories = read_trajectories(tables, options, report) if tables else []
    for path in dict.fromkeys(path.resolve() for path in paths if is_study(path)):
        trajectories += [_rescaled(track, options) for track in _from_study(path, report)]
    return trajectories


def _from_study(path: Path, report: Report) -> list[Trajectory]:
    found = []
    with Study(path) as study:
        for recording in study.recordings():
            if not (tracks := study_trajectories(study, [recording])):
                report(f"{path}: skipped {recording.name}, as it is not tracked yet")
            found += tracks
    if not found:
        raise AntwalkError(f"{path}: nothing in this study is tracked yet")
    return found


def _rescaled(track: Trajectory, options: ReadOptions) -> Trajectory:
    if options.fps:
        track = replace(track, t=track.frame / options.fps)
    if options.scale_mm and track.unit == "px":
        track = replace(track, xy=track.xy * options.scale_mm / 1000, unit="m")
    return track
