"""From videos and tables to recordings, and from recordings to trajectories."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from analysis.errors import AntwalkError
from analysis.tables.track_csv import write_track_csv
from analysis.trajectory import Status, Trajectory, Unit
from tracking.follow.repeats import find_repeats
from tracking.footage import Footage
from tracking.points import Points, positions
from tracking.review.corrections import corrected
from tracking.review.suspects import Suspect, doubts, find_suspects
from tracking.study.model import Arena, Recording, Track, VideoFile
from tracking.study.store import Study
from tracking.video.reader import Video

_STEPPING_OFF_S = 0.5


def new_recording(video: Video) -> Recording:
    first = video.paths[0]
    files = tuple(map(VideoFile.at, video.paths))
    name = first.name if first.is_dir() else first.stem
    return Recording(name, files, (video.width, video.height), len(video), video.options)


def check_files(recording: Recording) -> None:
    """Refuse a file that is no longer the video that was added, as its points would not fit it."""
    for file, path in zip(recording.files, recording.paths, strict=True):
        if not path.exists():
            raise AntwalkError(f"{path}: there is no such file")
        if not file.is_at(path):
            raise AntwalkError(f"{path}: not the same video as when it was added to the study")


def open_footage(recording: Recording) -> Footage:
    check_files(recording)
    return Footage(recording.paths, recording.options)


def imported_recording(track: Trajectory, origin: tuple[str, ...] = ()) -> Recording:
    """A track from a table is a recording without a video."""
    arena = Arena(tracks=(Track(metadata=track.metadata),))
    return Recording(track.name, (), (0, 0), len(track), arenas=(arena,), origin=origin)


def track_points(track: Track, points: Points) -> Points:
    """The points between the track's start and end, with its corrections."""
    points = corrected(points, track.corrections)
    last = np.inf if track.end is None else track.end
    return points[slice(*np.searchsorted(points["frame"], (track.first_frame, last + 1)))]


def suspects_of(track: Track, points: Points) -> list[Suspect]:
    """In its `track_points`. A gap while the animal steps off the brush is expected, and nothing to mend."""
    suspects = find_suspects(points, track.length_px, track.corrections, track.approved)
    if not track.release or not suspects or track.release.frame not in points["frame"]:
        return suspects
    release_t = points["t"][np.searchsorted(points["frame"], track.release.frame)]
    near = points["frame"][np.abs(points["t"] - release_t) <= _STEPPING_OFF_S]
    return [s for s in suspects if not (s.kind == "gap" and near[0] <= s.first and s.last <= near[-1])]


def trajectory(recording: Recording, track: Track, points: Points) -> Trajectory:
    """The tracker's points in the arena: in metres if it is calibrated, and else in pixels with +y up."""
    points = track_points(track, points)
    calibration = recording.arena_of(track).calibration
    xy = (
        calibration.to_metres(positions(points), recording.picture)
        if calibration
        else positions(points) * (1, -1)
    )
    status = np.where(np.isnan(xy[:, 0]), Status.LOST, points["status"]).astype(np.uint8)
    name = recording.name_of(track)
    frame, t = points["frame"].copy(), points["t"].copy()
    unit: Unit = "m" if calibration else "px"
    arena = None
    if calibration and len(calibration.points) == 4:
        arena = calibration.to_metres(np.array(calibration.points, float), recording.picture)
    return Trajectory(name, frame, t, xy, status, find_repeats(points).flags, unit, track.metadata, arena)


def recording_trajectories(study: Study, recording: Recording) -> list[Trajectory]:
    """What there is to show, even if it is unfinished or outdated."""
    if not recording.files:
        return [study.imported(recording)]
    run = study.run_for(recording)
    points = study.points(run) if run else {}
    return [
        trajectory(recording, track, points[track.id]) for track in recording.tracks if track.id in points
    ]


def study_trajectories(study: Study, recordings: Sequence[Recording] | None = None) -> list[Trajectory]:
    """What is fit to publish. The excluded and the untracked are left out; the half-done are refused."""
    trajectories = []
    for recording in study.recordings() if recordings is None else recordings:
        if not (wanted := {recording.name_of(track) for track in recording.tracks if not track.excluded}):
            continue
        run = study.run_for(recording)
        if run and run.outdated:
            raise AntwalkError(f"{recording.name}: its click or settings have changed; track it again")
        if run and not run.finished:
            raise AntwalkError(
                f"{recording.name}: its tracking is unfinished; resume it, move its end or exclude it"
            )
        trajectories += [each for each in recording_trajectories(study, recording) if each.name in wanted]
    return trajectories


def excluded_ants(recordings: Sequence[Recording]) -> list[Trajectory]:
    return [
        Trajectory.left_out(recording.name_of(track), track.metadata, track.excluded)
        for recording in recordings
        for track in recording.tracks
        if track.excluded
    ]


def save_track_csv(path: Path, recording: Recording, track: Track, points: Points) -> None:
    kept = track_points(track, points)
    doubtful = np.any([rows for kind, rows in doubts(kept, track.length_px).items() if kind != "gap"], axis=0)
    extra = {
        "confidence": kept["confidence"].astype(float).round(3),
        "doubtful": doubtful,
        "meeting": kept["meeting"],
    }
    write_track_csv(path, trajectory(recording, track, points), positions(kept), extra)
