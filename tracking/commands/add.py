"""`antwalk add`: putting videos and tables into a study, ready for `antwalk run`."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from analysis.errors import AntwalkError, Progress, Report
from analysis.tables.options import AS_WRITTEN, ReadOptions
from tracking.batch.canvas import anywhere
from tracking.calibration import calibration_from
from tracking.colour.presets import load_preset
from tracking.study.bulk.copying import Copying, copied, on_offer
from tracking.study.bulk.fields import with_tracks, with_values
from tracking.study.bulk.filling import Filling, Reading, parse_degrees
from tracking.study.bulk.joining import joined
from tracking.study.bulk.names import from_names
from tracking.study.bulk.sheet import from_sheet, read_sheet
from tracking.study.intake import reconcile, sort_arrivals, take_in
from tracking.study.model import Arena, Recording, Track
from tracking.study.store import SUFFIX, Study, is_study
from tracking.study.unread import note_unread


@dataclass(frozen=True)
class AddRequest:
    """The flags of the command; docs/command-line.md says what each means."""

    study: Path
    paths: Sequence[Path]
    options: ReadOptions = AS_WRITTEN
    """Its rate and scale hold for videos too."""
    join: bool = False
    animals: int | None = None
    corners: Sequence[float] | None = None
    size: tuple[float, ...] | None = None
    preset: str | None = None
    like: str | None = None
    same_corners: bool = False
    pattern: str | None = None
    details: Path | None = None
    date_order: str | None = None
    inclinations: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict)
    overwrite: bool = False


def add_to_study(request: AddRequest, progress: Progress, report: Report) -> bool:
    """False if a file could not be read, which costs none of the others. After an error nothing is added."""
    _check(request)
    with ExitStack() as stack:
        study = stack.enter_context(Study(request.study)) if request.study.exists() else None
        known = {each.id: each for each in study.recordings()} if study else {}
        intake = take_in(request.paths, progress, request.options, request.options.fps)
        problems = intake.problems + [f"{s[0]}: stores no times; give --fps" for s in intake.without_rate]
        if (problems and request.join) or not (intake.videos or intake.tables):
            causes = problems or intake.skipped or [f"{request.paths[0]}: holds no video and no track"]
            raise AntwalkError(causes[0] + f" (and {len(causes) - 1} more)" * (len(causes) > 1))
        if request.join:
            intake.videos = _joined(intake.videos, known.values())
        replaced = reconcile(study, intake, request.overwrite) if study else []
        arrivals = sort_arrivals(known.values(), intake.videos)
        tables = intake.imported()
        new = [*(_with_animals(each, request.animals) for each in arrivals.new), *tables]
        moved = {each.id: each for each in arrivals.relinked}
        again = {twin.id: twin for _, twin in arrivals.again if twin.id in known} | moved
        wanted = [*new, *(_changed(each, request) for each in again.values() if request.overwrite)]
        notes: list[str] = []
        ready = _described(_set_up(wanted, request, list(known.values())), request, notes.append)
        now = moved | {each.id: each for each in ready}
        study = study or stack.enter_context(Study(request.study, create=True))
        added = {each.id: each for each in arrivals.new}
        study.apply(
            [(old, now[key]) for key, old in (known | added).items() if key in now], [*added.values()]
        )
        study.put_imported({now[recording.id]: track for recording, track in tables.items()}, replaced)
        note_unread(study, intake.unread, intake.videos)
    copies = [
        f"{v.paths[0]}: skipped, as it is the same video as {t.name}"
        for v, t in arrivals.again
        if t.id not in known
    ]
    for line in (*intake.notes, *intake.skipped, *copies, *notes, *problems):
        report(line)
    counts = {
        "added": len(new) - len(replaced),
        "read anew": len(replaced),
        "relinked": len(moved),
        "already there" + (", and updated" if request.overwrite else ""): len(again) - len(moved),
        "unreadable": len(problems),
    }
    told = (f"{count} {words}" for words, count in counts.items() if count or words == "added")
    report(f"{request.study}: {', '.join(told)}.")
    return not problems


def _check(request: AddRequest) -> None:
    if not is_study(request.study):
        raise AntwalkError(f"{request.study}: the study comes first, and its name ends in {SUFFIX}")
    if not request.study.parent.is_dir():
        raise AntwalkError(f"{request.study.parent}: no such folder")
    if other := next(filter(is_study, request.paths), None):
        raise AntwalkError(f"{other}: is a study; only videos and tables can be added")
    if request.same_corners and not request.like:
        raise AntwalkError("--same-corners goes with --like")


def _joined(videos: Sequence[Recording], known: Iterable[Recording]) -> list[Recording]:
    if len(videos) < 2:
        raise AntwalkError("--join needs two videos or more")
    parts = {video.fingerprints for video in videos}
    if part := next((each for each in known if each.fingerprints in parts), None):
        raise AntwalkError(f"{part.name}: is in the study already; join it to the others in the Study view")
    return [joined(videos)]


def _with_animals(recording: Recording, count: int | None) -> Recording:
    arena = recording.arenas[0]
    if count and (count < len(arena.tracks) or (count > len(arena.tracks) and recording.stop)):
        raise AntwalkError(f"{recording.name}: is set up already; add or remove its animals in the window")
    more = (Track() for _ in range(len(arena.tracks), count or 0))
    return recording.with_arena(replace(arena, tracks=(*arena.tracks, *more)))


def _changed(recording: Recording, request: AddRequest) -> Recording:
    options = replace(recording.options, fps=request.options.fps or recording.options.fps)
    return _with_animals(replace(recording, options=options), request.animals)


def _updated(recordings: Sequence[Recording], changed: Sequence[Recording]) -> list[Recording]:
    new = {recording.id: recording for recording in changed}
    return [new.get(recording.id, recording) for recording in recordings]


def _set_up(recordings: list[Recording], request: AddRequest, known: Sequence[Recording]) -> list[Recording]:
    videos = [recording for recording in recordings if recording.files]
    if request.like:
        source = _named(known, request.like, request.study)
        what: Copying = replace(on_offer(source), find_corners=not request.same_corners)
        videos = [video for video in videos if video.id != source.id]
        videos, refused = copied(source, videos, replace(what, rate=what.rate and not request.options.fps))
        if refused:
            raise AntwalkError(f"{refused[0]}, so it cannot be set up like {source.name}")
    if request.preset:
        settings = load_preset(request.preset)
        videos = _updated(videos, with_tracks(videos, lambda _, track: replace(track, settings=settings)))
    if request.corners or request.size or request.options.scale_mm:
        videos = [_calibrated(video, request) for video in videos]
    return _updated(recordings, videos)


def _named(recordings: Sequence[Recording], name: str, study: Path) -> Recording:
    wanted = {name.casefold(), Path(name).stem.casefold()}
    found = [recording for recording in recordings if recording.files and recording.name.casefold() in wanted]
    if len(found) != 1:
        raise AntwalkError(f"{study}: has {len(found) or 'no'} recordings called {name!r}")
    return found[0]


def _calibrated(recording: Recording, request: AddRequest) -> Recording:
    """A lens outlasts new corners, and corners outlast a new size."""

    def calibrated(arena: Arena) -> Arena:
        had, size, scale = arena.given_scale, request.size, request.options.scale_mm
        lens = had.lens if had else None
        if request.corners or scale or not size:
            calibration = calibration_from(request.corners, size, scale, lens)
            return replace(arena, calibration=calibration, template=None)
        if not (had and had.has_corners):
            return replace(
                arena, calibration=None, template=replace(anywhere(recording.picture, size), lens=lens)
            )
        resized = replace(had, size_mm=anywhere(recording.picture, size).size_along(had.points))
        return replace(arena, calibration=resized) if arena.calibration else replace(arena, template=resized)

    return replace(recording, arenas=tuple(map(calibrated, recording.arenas)))


def _described(recordings: list[Recording], request: AddRequest, report: Report) -> list[Recording]:
    """A sheet overrides the names, and a flag overrides both."""
    reading = Reading(request.date_order)
    if request.inclinations:
        reading = replace(reading, degrees=parse_degrees(request.inclinations))
    fillings: list[Filling] = []
    if request.pattern and recordings:
        fillings.append(from_names(recordings, request.pattern, reading))
    if request.details and recordings:
        fillings.append(from_sheet(recordings, read_sheet(request.details, recordings), reading))
    for filling in fillings:
        problems = filling.problems(recordings)
        if not filling.values:
            raise AntwalkError(f"no details could be filled in; {problems[-1]}")
        for line in problems:
            report(line)
        recordings = _updated(recordings, filling.applied(recordings))
    values = {track.id: request.fields for each in recordings for track in each.tracks if request.fields}
    return _updated(recordings, with_values(recordings, values))
