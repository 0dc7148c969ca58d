"""Copying one recording's set-up to others. Each gets a copy, and so can differ afterwards."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from analysis.errors import AntwalkError, Progress, no_progress
from tracking.study.model import Arena, Recording, Track


@dataclass(frozen=True)
class Copying:
    """What is copied."""

    calibration: bool = False
    find_corners: bool = False
    """A batch looks for the corners in each recording, and only their size and the lens are copied."""
    mask: bool = False
    arenas: bool = False
    rate: bool = False


def on_offer(source: Recording) -> Copying:
    """What the recording has to give."""
    scales = [scale for arena in source.arenas if (scale := arena.given_scale)]
    return Copying(
        calibration=bool(scales),
        find_corners=any(scale.has_corners for scale in scales),
        mask=any(track.settings for track in source.tracks),
        arenas=any(arena.regions for arena in source.arenas),
        rate=source.options.fps is not None or source.options.both_fields,
    )


def lacks_scale(recording: Recording) -> bool:
    """And has none on the way."""
    return not any(arena.given_scale for arena in recording.arenas)


def set_up_of(recording: Recording) -> tuple[object, ...]:
    """Equal for recordings that were filmed alike, as far as the study can tell."""
    return recording.picture, recording.arenas[0].tracks[0].metadata.inclination_deg


def set_ups(recordings: Iterable[Recording]) -> list[list[Recording]]:
    """The videos that are not excluded, in groups that were filmed alike."""
    groups = defaultdict(list)
    for recording in recordings:
        if recording.files and recording.included:
            groups[set_up_of(recording)].append(recording)
    return list(groups.values())


def refusal(source: Recording, target: Recording, what: Copying) -> str:
    """Why the set-up does not fit, as far as that shows without opening the video."""
    has, wanted = len(target.arenas), len(source.arenas)
    if not target.files:
        return "it is an imported track, with no video"
    if target.picture != source.picture and (what.calibration or what.mask or what.arenas):
        return "its picture is {} × {}, not {} × {}".format(*target.picture, *source.picture)
    if has > wanted and (what.arenas or what.calibration):
        return f"it has {has} arenas, not {wanted}"
    if has < wanted and what.calibration and not what.arenas:
        return f"it lacks some of the {wanted} arenas: copy the arenas too"
    marked = any(t.click or t.corrections or t.start is not None or t.end is not None for t in target.tracks)
    if what.rate and marked and source.options.both_fields != target.options.both_fields:
        return "reading other fields would renumber its marked frames: change that on its Scale page"
    return ""


def copied(
    source: Recording, targets: Sequence[Recording], what: Copying, progress: Progress = no_progress
) -> tuple[list[Recording], list[str]]:
    """The targets that take the set-up, and a line for each that does not. Arenas pair off in order."""
    if what.calibration and what.find_corners and targets:
        _check_findable(source)
    changed, refused = [], []
    for done, target in enumerate(targets):
        if done % 20 == 0:
            progress(done / len(targets))
        try:
            if cause := refusal(source, target, what):
                raise AntwalkError(cause)
            changed.append(_with_rate(source, _with_arenas(source, target, what), what))
        except AntwalkError as error:
            refused.append(f"{target.name}: {error}")
    return changed, refused


def _check_findable(source: Recording) -> None:
    """The size of a rectangle that was marked inside the canvas must not go to other recordings' canvases."""
    from tracking.batch.canvas import marks_the_canvas
    from tracking.batch.set_up import corners_around
    from tracking.study.recordings import open_footage

    marked = [(a, a.calibration) for a in source.arenas if a.calibration and a.calibration.has_corners]
    if not marked or any(file.is_gone() for file in source.files):
        return
    with open_footage(source) as footage:
        for arena, calibration in marked:
            if (found := corners_around(footage, arena)) and not marks_the_canvas(calibration, found):
                raise AntwalkError(
                    f"{source.name}: its corners are not the canvas's own, which are what would be found in "
                    "other recordings. Mark those, or say that the camera did not move (--same-corners)."
                )


def _with_arenas(source: Recording, target: Recording, what: Copying) -> Recording:
    arenas = list(target.arenas)
    if what.arenas:
        metadata = replace(target.tracks[0].metadata, individual=None)
        arenas += [Arena(tracks=(Track(metadata=metadata),)) for _ in source.arenas[len(arenas) :]]
    for place, arena in enumerate(arenas):
        model = source.arenas[min(place, len(source.arenas) - 1)]
        if what.arenas:
            arena = replace(arena, regions=model.regions)
            _check_clicks(arena, target)
        if what.calibration and (scale := model.given_scale):
            find = scale.has_corners and (what.find_corners or not model.calibration)
            arena = replace(arena, calibration=None if find else scale, template=scale if find else None)
        masks = [t.settings for t in model.tracks if t.settings] or [
            t.settings for t in source.tracks if t.settings
        ]
        if what.mask and masks:
            tracks = (replace(t, settings=masks[min(n, len(masks) - 1)]) for n, t in enumerate(arena.tracks))
            arena = replace(arena, tracks=tuple(tracks))
        arenas[place] = arena
    return replace(target, arenas=tuple(arenas))


def _check_clicks(arena: Arena, target: Recording) -> None:
    from tracking.colour.allowed import allows

    for click in (track.click for track in arena.tracks if track.click):
        if not allows(arena.regions, target.picture, click.x, click.y):
            raise AntwalkError("its animal was clicked outside the regions that would be copied")


def _with_rate(source: Recording, target: Recording, what: Copying) -> Recording:
    from tracking.video.reader import Video

    options = source.options
    if not what.rate or options == target.options:
        return target
    if options.fps is not None and options.both_fields == target.options.both_fields:
        return replace(target, options=options)
    with Video(target.paths, options) as video:
        if options.both_fields and not video.interlaced:
            raise AntwalkError("its video is not interlaced")
        return replace(target, options=options, frames=len(video))
