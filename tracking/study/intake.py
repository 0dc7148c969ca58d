"""Turning paths into recordings. This is work for a worker's thread."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from analysis.errors import AntwalkError, Progress
from analysis.paths import is_hidden
from analysis.side_by_side import CORES
from analysis.tables.files import is_table
from analysis.tables.options import AS_WRITTEN, Question, ReadOptions
from analysis.tables.sources import WAITS, Gathered, Stack, gather_tracks, read_stack
from analysis.tables.twins import Walks
from analysis.trajectory import Trajectory
from tracking.calibration import Calibration
from tracking.colour.settings import Click
from tracking.colour.setup import settings_from_click
from tracking.footage import Footage
from tracking.study.model import Arena, Recording, Track
from tracking.study.recordings import imported_recording, new_recording, recording_trajectories
from tracking.study.sequels import with_sequels_noted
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
_MOST_THREADS = 8
_READ_BEFORE = (
    "skipped, as the study has this table with other positions. To replace that, remove it first or give "
    "--overwrite. If this is another ant, rename its file."
)
_CARD_FOLDERS = ("STREAM", "BDMV", "AVCHD", "PRIVATE")


@dataclass
class Intake:
    videos: list[Recording] = field(default_factory=list)
    tables: list[Trajectory] = field(default_factory=list)
    origins: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each of the `tables`, by name: its `Recording.origin`."""
    successors: dict[str, Recording] = field(default_factory=dict)
    """For those that are read anew, by name: the recording that keeps the earlier one's details."""
    without_rate: list[Source] = field(default_factory=list)
    stacks: list[Stack] = field(default_factory=list)
    """Tables to ask the user about, for `take_in_stack`."""
    problems: list[str] = field(default_factory=list)
    """Files that could not be read."""
    unread: dict[str, str] = field(default_factory=dict)
    """The cause, by path, for those among them that should have been videos."""
    skipped: list[str] = field(default_factory=list)
    """Copies, files that are no tracks, and the rows and points that tables lost."""
    notes: list[str] = field(default_factory=list)
    """How tables were understood, and which were passed over for the videos beside them."""

    def imported(self) -> dict[Recording, Trajectory]:
        return {
            self.successors.get(table.name) or imported_recording(table, self.origins[table.name]): table
            for table in self.tables
        }


class Arrivals(NamedTuple):
    new: list[Recording]
    relinked: list[Recording]
    """Known recordings whose video had gone, with the files at which it has turned up."""
    again: list[tuple[Recording, Recording]]
    """Each video that is there already, and the recording that has it."""


def take_in(
    paths: Sequence[Path],
    progress: Progress,
    options: ReadOptions = AS_WRITTEN,
    video_fps: float | None = None,
    ask: bool = False,
) -> Intake:
    """One file that cannot be read costs none of the others. With `ask`, foreign tables become `stacks`."""
    intake, tables = Intake(), []
    images = tuple(path for path in paths if is_image(path))
    sources = [images] if images else []
    for path in paths:
        if path.is_dir() and (found := list(_sources_in(path))):
            sources += found
            if is_table(path):  # they may be of the same ants, which would then count twice
                intake.notes.append(f"{path.name}: took the videos only; its tables can be opened by name.")
        elif path.is_dir() or is_table(path):
            tables.append(path)
        elif not is_image(path):
            sources.append((path,))
    share = len(tables) / max(len(tables) + len(sources), 1)
    _take_tables(gather_tracks(tables, options, lambda done: progress(done * share), ask), intake)
    return take_in_videos(sources, video_fps, lambda done: progress(share + done * (1 - share)), intake)


def take_in_stack(stack: Stack, options: ReadOptions, progress: Progress) -> Intake:
    """The user has seen how the tables are understood, and has no flags to give."""
    gathered, intake = read_stack(stack, options, progress), Intake()
    gathered.taken = [
        line.replace("give --hold", "remove it and open it alone") for line in gathered.taken if WAITS in line
    ]
    gathered.errors = [
        AntwalkError(f"{error.fact}; open it alone") if isinstance(error, Question) else error
        for error in gathered.errors
    ]
    _take_tables(gathered, intake)
    if len(stack.files) == len(stack.sheets) == 1:
        intake.skipped.clear()
    return intake


def _take_tables(gathered: Gathered, intake: Intake) -> None:
    intake.tables += gathered.tracks
    intake.origins |= gathered.origins
    intake.stacks += gathered.stacks
    intake.problems += map(str, gathered.errors)
    intake.skipped += gathered.skipped
    intake.notes += gathered.taken


def take_in_videos(
    sources: Sequence[Source], fps: float | None, progress: Progress, intake: Intake
) -> Intake:
    """On several threads, as most of the time goes to the disk and the demuxer. The order is kept."""
    pool = ThreadPoolExecutor(min(CORES, _MOST_THREADS), thread_name_prefix="antwalk")
    try:
        for done, opened in enumerate(pool.map(partial(_open, fps=fps), sources)):
            if isinstance(opened, RateUnknown):
                intake.without_rate.append(sources[done])
            elif isinstance(opened, AntwalkError):
                intake.problems.append(str(opened))
                if len(source := sources[done]) == 1 and source[0].suffix.lower() in VIDEO_SUFFIXES:
                    intake.unread[str(source[0].resolve())] = str(opened).removeprefix(f"{source[0]}: ")
            else:
                intake.videos.append(opened)
            progress((done + 1) / len(sources))
    finally:
        pool.shutdown(cancel_futures=True)
    return intake


def _open(source: Source, fps: float | None) -> Recording | AntwalkError:
    try:
        with Video(source, VideoOptions(fps)) as video:
            return new_recording(video)
    except AntwalkError as error:
        return error
    except OSError as error:
        return AntwalkError(f"{source[0]}: cannot be read: {error.strerror or error}")


def sort_arrivals(known: Iterable[Recording], videos: Sequence[Recording]) -> Arrivals:
    """Tell new videos from those that a study has, by their content and whatever their names."""
    known = list(known)
    whole = {each.fingerprints: each for each in known}
    parts: dict[tuple[str, ...], tuple[str, ...]] = {
        (part,): key for key in whole if len(key) > 1 for part in key
    }
    arrivals, relinked = Arrivals([], [], []), {}
    for video in videos:
        key = video.fingerprints
        key = key if key in whole else parts.get(key, key)
        twin = whole.setdefault(key, video)
        moved = {file.fingerprint: file for file in video.files}
        files = tuple(
            now if (now := moved.get(f.fingerprint, f)) != f and f.is_gone() else f for f in twin.files
        )
        if twin is video:
            arrivals.new.append(video)
        elif files != twin.files:
            whole[key] = relinked[key] = replace(twin, files=files)
        else:
            arrivals.again.append((video, twin))
    arrivals.relinked.extend(relinked.values())
    return arrivals._replace(new=with_sequels_noted(named_apart(arrivals.new, known)))


def named_apart(new: Sequence[Recording], known: Iterable[Recording]) -> list[Recording]:
    """A name identifies an ant in the results, but a camera calls the first video on every card 00001."""
    taken = {recording.name for recording in known}
    uses = Counter(recording.name for recording in new)
    named = []
    for recording in new:
        stem = recording.name
        if recording.files and (stem in taken or uses[stem] > 1):
            folders = (folder.name for folder in recording.paths[0].parents)
            stem = f"{next((name for name in folders if name.upper() not in _CARD_FOLDERS), '')}/{stem}"
        name = next(name for name in chain([stem], (f"{stem} ({n})" for n in count(2))) if name not in taken)
        taken.add(name)
        named.append(replace(recording, name=name))
    return named


def take_in_demo(progress: Progress) -> Intake:
    """The demo, with the ant clicked, the corners marked and the details filled in."""
    demo = demo_recording(progress)
    click = Click(0, *demo.ant)
    with Footage(demo.path) as footage:
        track = Track(metadata=demo.metadata, click=click, settings=settings_from_click(footage, click))
        arena = Arena(calibration=Calibration(demo.corners, demo.size_mm), tracks=(track,))
        return Intake([replace(new_recording(footage.video), arenas=(arena,))])


def reconcile(study: Study, intake: Intake, overwrite: bool = False) -> list[Recording]:
    """Removed videos come back with their work. A track that is there already is not a second ant.

    Nor is one whose table was read otherwise or edited. With `overwrite`, this returns what it replaces.
    """
    intake.videos = study.former(intake.videos)
    if not intake.tables:
        return []
    recordings, walks, replaced = study.recordings(), Walks(), []
    for recording in recordings:
        for track in recording_trajectories(study, recording):
            walks.add(track)
    earlier = {mark: recording for recording in recordings for mark in recording.origin}
    fresh, anew = [], []
    for table in intake.tables:
        origin = intake.origins[table.name]
        old = next((earlier[mark] for mark in origin if mark in earlier), None)
        if old and study.imported(old).packed().tobytes() != table.packed().tobytes():
            if overwrite:
                replaced.append(old)
                anew.append(replace(table, name=old.name))
                intake.successors[old.name] = replace(
                    imported_recording(table, origin), name=old.name, arenas=old.arenas
                )
            else:
                intake.skipped.append(f"{table.name}: {_READ_BEFORE}")
        elif twin := old.name if old else walks.name_of(table):
            intake.skipped.append(f"{table.name}: skipped, as the study has this track already ({twin})")
        else:
            fresh.append(table)
    named = named_apart([imported_recording(t, intake.origins[t.name]) for t in fresh], recordings)
    intake.tables = [*(replace(t, name=new.name) for t, new in zip(fresh, named, strict=True)), *anew]
    intake.origins = {recording.name: recording.origin for recording in named}
    return replaced


def _sources_in(folder: Path) -> Iterator[Source]:
    """Its videos at any depth. Without any, it may be one sequence of images."""
    files = (path for path in folder.rglob("*") if path.suffix.lower() in VIDEO_SUFFIXES)
    shown = (p for p in files if not any(map(is_hidden, p.relative_to(folder).parts)))
    videos = sorted(shown, key=natural_order)
    yield from ((path,) for path in videos)
    if not videos and is_video(folder):
        tables = sum(is_table(path) for path in folder.iterdir())
        if sum(map(is_image, folder.iterdir())) > max(tables, 1):
            yield (folder,)
