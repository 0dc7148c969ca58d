"""Turning paths into recordings. This is work for a worker's thread."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from analysis.errors import AntwalkError, Progress
from analysis.tables.files import is_table
from analysis.tables.sources import read_trajectories
from analysis.trajectory import Trajectory
from tracking.calibration import Calibration
from tracking.colour.settings import Click
from tracking.colour.setup import settings_from_click
from tracking.footage import Footage
from tracking.study.model import Arena, Recording, Track
from tracking.study.recordings import new_recording
from tracking.study.store import Study
from tracking.synthetic.demo import demo_recording
from tracking.video.options import (
    VIDEO_SUFFIXES,
    RateUnknown,
    VideoOptions,
    is_image,
    is_video,
    natural_order,
)
from tracking.video.reader import Video

Source = tuple[Path, ...]
"""What makes one recording: a video file, a folder of images, or images."""


@dataclass
class Intake:
    videos: list[Recording] = field(default_factory=list)
    tables: list[Trajectory] = field(default_factory=list)
    without_rate: list[Source] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def take_in(paths: Sequence[Path], progress: Progress) -> Intake:
    """One path that cannot be read costs none of the others."""
    intake, tables = Intake(), []
    images = tuple(path for path in paths if is_image(path))
    sources = [images] if images else []
    for path in paths:
        if path.is_dir() and (found := list(_sources_in(path))):
            sources += found
        elif path.is_dir() or is_table(path):
            tables.append(path)
        elif not is_image(path):
            sources.append((path,))
    _read_tables(tables, intake)
    return take_in_videos(sources, None, progress, intake)


def take_in_videos(
    sources: Sequence[Source], fps: float | None, progress: Progress, intake: Intake
) -> Intake:
    for done, source in enumerate(sources):
        if done:
            progress(done / len(sources))
        try:
            with Video(source, VideoOptions(fps)) as video:
                intake.videos.append(new_recording(video))
        except RateUnknown:
            intake.without_rate.append(source)
        except AntwalkError as error:
            intake.problems.append(str(error))
    return intake


def take_in_demo(progress: Progress) -> Intake:
    """The demo, with the ant clicked, the corners marked and the details filled in."""
    demo = demo_recording(progress)
    click = Click(0, *demo.ant)
    with Footage(demo.path) as footage:
        track = Track(metadata=demo.metadata, click=click, settings=settings_from_click(footage, click))
        arena = Arena(calibration=Calibration(demo.corners, demo.size_mm), tracks=(track,))
        return Intake([replace(new_recording(footage.video), arenas=(arena,))])


def drop_known_tables(study: Study, intake: Intake) -> None:
    """A track that is opened twice must not count as two ants."""
    known = [each for each in study.recordings() if not each.files] if intake.tables else []
    for table in list(intake.tables):
        alike = (each for each in known if each.frames == len(table))
        if twin := next(
            (r for r in alike if np.array_equal(study.imported(r).xy, table.xy, equal_nan=True)), None
        ):
            intake.tables.remove(table)
            intake.problems.append(
                f"{table.name}: skipped, as the study has this track already ({twin.name})"
            )


def _sources_in(folder: Path) -> Iterator[Source]:
    """Its videos at any depth. Without any, it may be one sequence of images."""
    files = (path for path in folder.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES)
    videos = sorted((path for path in files if not path.name.startswith(".")), key=natural_order)
    yield from ((path,) for path in videos)
    if not videos and is_video(folder):
        tables = sum(is_table(path) for path in folder.iterdir())
        if sum(map(is_image, folder.iterdir())) > max(tables, 1):
            yield (folder,)


def _read_tables(paths: Sequence[Path], intake: Intake) -> None:
    """Together if possible, so that copies are found and names are told apart."""
    if not paths:
        return
    notes: list[str] = []
    try:
        intake.tables += read_trajectories(paths, report=notes.append)
        intake.problems += notes
    except AntwalkError as error:
        if len(paths) == 1:
            intake.problems.append(str(error))
        else:
            _read_tables(paths[: len(paths) // 2], intake)
            _read_tables(paths[len(paths) // 2 :], intake)
