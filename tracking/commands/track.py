"""`antwalk track`: from a video to track CSVs, with no study."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from analysis.errors import AntwalkError, Progress, Report
from analysis.output import refuse_existing, staged_file
from analysis.trajectory import Metadata
from tracking.calibration import Point, calibration_from
from tracking.colour.allowed import allows
from tracking.colour.presets import load_preset
from tracking.colour.settings import PRESETS, Click, MaskSettings
from tracking.colour.setup import colour_at, settings_from_click, with_background
from tracking.follow.report import track_notes
from tracking.follow.tracker import Tracker
from tracking.footage import Footage
from tracking.lens import lens_from_checkerboard
from tracking.overlay import export_overlay
from tracking.points import Points
from tracking.propose.corners import propose_corners
from tracking.propose.movers import FIRST_LOOK
from tracking.propose.proposal import propose
from tracking.regions import Region
from tracking.review.suspects import find_suspects
from tracking.study.model import Arena, Recording, Track
from tracking.study.recordings import new_recording, save_track_csv, track_points
from tracking.study.runs import batches
from tracking.video.options import VideoOptions


@dataclass(frozen=True)
class TrackRequest:
    """The flags of the command; docs/command-line.md says what each means."""

    videos: Sequence[Path]
    output: Path
    at: Sequence[Point] = ()
    animals: int | None = 1
    """How many to find in each arena when `at` is empty. None is all."""
    from_frame: int | None = None
    to_frame: int | None = None
    arenas: Sequence[Region] = ()
    regions: Sequence[Region] = ()
    preset: str = "default"
    background: Point | None = None
    sliders: Mapping[str, float] = field(default_factory=dict)
    """Fields of `MaskSettings` that replace the derived ones."""
    corners: Sequence[float] | None = None
    size: tuple[float, ...] | None = None
    scale: float | None = None
    lens: Sequence[Path] = ()
    options: VideoOptions = field(default_factory=VideoOptions)
    metadata: Metadata = field(default_factory=Metadata)
    overlay: Path | None = None
    overwrite: bool = False


def track_video(request: TrackRequest, progress: Progress, report: Report) -> None:
    """Write one CSV for one animal, and `NAME-1.csv`, `NAME-2.csv`, … for several."""
    _check(request, [request.output])
    with Footage(request.videos, request.options, kept_bytes=0) as footage, ExitStack() as staging:
        recording = _set_up(footage, request, report)
        tracks, path = recording.tracks, request.output
        numbered = [path.with_stem(f"{path.stem}-{n}") for n in range(1, len(tracks) + 1)]
        outputs = _check(request, numbered if len(tracks) > 1 else [path])
        scratch = [staging.enter_context(staged_file(output, overwrite=True)) for output in outputs]
        share = 0.4 if request.overlay else 1
        points = _follow(footage, recording, lambda done: progress(share * done))
        for track, file in zip(tracks, scratch, strict=False):
            save_track_csv(file, recording, track, points[track.id])
        kept = {
            output.stem: track_points(t, points[t.id]) for t, output in zip(tracks, outputs, strict=False)
        }
        if request.overlay:
            outlines = [region.outline for region in (*request.arenas, *request.regions)]
            export_overlay(
                footage.video, kept, scratch[-1], outlines, lambda done: progress(0.4 + 0.6 * done)
            )
    for line in footage.video.problems:
        report(line)
    unit = "pixels and metres" if recording.arenas[0].calibration else "pixels only, with no calibration"
    for track, output, rows in zip(tracks, outputs, kept.values(), strict=False):
        report(f"{output}: frames {rows['frame'][0]} to {rows['frame'][-1]}, in {unit}.")
        for note in track_notes(rows):
            report(f"  {note}")
        if doubts := [s for s in find_suspects(rows, track.length_px) if s.kind != "gap"]:
            report(f"  Doubtful stretches: {len(doubts)}, the first at frame {doubts[0].first}.")


def _check(request: TrackRequest, tables: list[Path]) -> list[Path]:
    outputs = [*tables, *filter(None, [request.overlay])]
    inputs = [path.resolve() for path in (*request.videos, *request.lens)]
    for output in outputs:
        if output.resolve() in inputs:
            raise AntwalkError(f"{output}: is the video itself; choose another name")
        inputs.append(output.resolve())
    refuse_existing(outputs, request.overwrite)
    if request.to_frame is not None and request.to_frame < (request.from_frame or 0):
        raise AntwalkError("--to-frame comes before --from-frame")
    return outputs


def _set_up(footage: Footage, request: TrackRequest, report: Report) -> Recording:
    recording = new_recording(footage.video)
    lens = lens_from_checkerboard(request.lens, recording.picture) if request.lens else None
    by_proposal = bool(request.size and not request.corners and request.scale is None)
    calibration = (
        None if by_proposal else calibration_from(request.corners, request.size, request.scale, lens)
    )
    if request.arenas and any(region.include for region in request.regions):
        raise AntwalkError("--arena already says where to look; use it with --exclude, not --include")
    outlines: list[tuple[Region, ...]] = [(arena,) for arena in request.arenas] or [()]
    arenas = tuple(Arena(calibration=calibration, regions=(*own, *request.regions)) for own in outlines)
    recording = replace(recording, arenas=arenas)
    if request.at:
        recording = _clicked(recording, request)
        frames = footage.stills(footage.spread(FIRST_LOOK, request.from_frame or 0)) if by_proposal else []
        corners: Sequence[Point] | None = propose_corners(frames, request.at)
    else:
        proposal = propose(footage, recording, request.animals)
        recording, corners = proposal.recording, proposal.corners
        for note in proposal.notes:
            report(note)
    if by_proposal:
        if corners is None:
            raise AntwalkError(f"{request.videos[0]}: the canvas's corners were not found; give --corners")
        flat = np.round(corners, 2).ravel().tolist()
        calibration = calibration_from(flat, request.size, None, lens)
        report(f"Found --corners {','.join(map(str, flat))}, with uphill at the top of the picture.")
    arenas = tuple(
        replace(
            arena, calibration=calibration, tracks=tuple(_finished(footage, t, request) for t in arena.tracks)
        )
        for arena in recording.arenas
        if arena.tracks[0].click
    )
    return replace(recording, arenas=arenas)


def _clicked(recording: Recording, request: TrackRequest) -> Recording:
    """Give each click to the first arena that holds it."""
    tracks: dict[str, list[Track]] = {}
    for x, y in request.at:
        arena = next((a for a in recording.arenas if allows(a.regions, recording.picture, x, y)), None)
        if arena is None:
            raise AntwalkError(f"{request.videos[0]}: ({x:g}, {y:g}) is outside the regions to look in")
        tracks.setdefault(arena.id, []).append(Track(click=Click(request.from_frame or 0, x, y)))
    arenas = {arena.id: arena for arena in recording.arenas}
    return replace(
        recording, arenas=tuple(replace(arenas[key], tracks=tuple(own)) for key, own in tracks.items())
    )


def _finished(footage: Footage, track: Track, request: TrackRequest) -> Track:
    assert track.click is not None
    track = replace(
        track,
        metadata=request.metadata,
        settings=replace(_settings(footage, track.click, track.settings, request), **request.sliders),  # type: ignore[arg-type]
        start=track.start if request.from_frame is None else request.from_frame,
        end=track.end if request.to_frame is None else request.to_frame,
    )
    if track.first_frame > (last := len(footage.video) - 1 if track.end is None else track.end):
        raise AntwalkError(
            f"{request.videos[0]}: the track would start at frame {track.first_frame}, after {last}"
        )
    return track


def _settings(
    footage: Footage, click: Click, proposed: MaskSettings | None, request: TrackRequest
) -> MaskSettings:
    preset = request.preset.lower()
    colour = request.background and colour_at(footage.clicked_frame(click), *request.background)
    if preset not in PRESETS:
        settings = load_preset(preset)
    elif preset == "paper" and colour:
        settings = MaskSettings(colour)
    else:
        settings = (preset == "default" and proposed) or settings_from_click(footage, click, preset)
    return with_background(settings, colour) if colour else settings


def _follow(footage: Footage, recording: Recording, progress: Progress) -> dict[str, Points]:
    tracker, parts = Tracker(footage, recording.targets()), []
    for batch in batches(tracker, recording.stop):
        parts.append(batch.points)
        progress(batch.share)
    return {name: np.concatenate([part[name] for part in parts]) for name in tracker.names}
