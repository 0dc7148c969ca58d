"""Joining the files into which a camera split one recording, and parting them again."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.errors import AntwalkError, Progress, no_progress
from tracking.study.model import Arena, Recording, Track
from tracking.study.recordings import new_recording, open_footage
from tracking.video.options import is_image


def joined(parts: Sequence[Recording]) -> Recording:
    """The first, with the others' files after its own. It takes their place, and is tracked afresh."""
    first = parts[0]
    for part in parts:
        if not part.files:
            raise AntwalkError(f"{part.name}: an imported track has no video to join")
        if is_image(part.paths[0]):
            raise AntwalkError(f"{part.name}: single images cannot be joined; open their folder instead")
        if part.options != first.options and part.options != type(part.options)():
            raise AntwalkError(f"{part.name}: its frame rate is set otherwise than that of {first.name}")
    whole = replace(first, files=tuple(file for part in parts for file in part.files))
    for track in first.tracks:
        if track.end is not None and track.end >= first.frames - 1:
            whole = whole.with_track(replace(track, end=None))
    with open_footage(whole) as footage:
        return replace(whole, frames=len(footage.video))


def split(whole: Recording, progress: Progress = no_progress) -> list[Recording]:
    """A recording for each file. The first takes the whole's place, and keeps the marks that lie in it.

    The others get the scale, regions, mask and metadata, but no click.
    """
    if len(whole.files) < 2 or is_image(whole.paths[0]):
        raise AntwalkError(f"{whole.name}: it is not joined from several videos")
    parts = []
    for done, file in enumerate(whole.files):
        progress(done / len(whole.files))
        with open_footage(replace(whole, files=(file,))) as footage:
            parts.append(new_recording(footage.video))
    first = replace(whole, files=whole.files[:1], frames=parts[0].frames)
    for track in whole.tracks:
        first = first.with_track(_before(track, first.frames))
    return [first, *(replace(part, arenas=tuple(map(_unmarked, whole.arenas))) for part in parts[1:])]


def _before(track: Track, stop: int) -> Track:
    if max(track.first_frame, track.click.frame if track.click else 0) >= stop:
        return replace(_blank(track), id=track.id)
    corrections = (
        replace(each, last=min(each.last, stop - 1)) for each in track.corrections if each.first < stop
    )
    return replace(
        track,
        end=None if track.end is None or track.end >= stop else track.end,
        corrections=tuple(corrections),
    )


def _blank(track: Track) -> Track:
    return Track(metadata=track.metadata, settings=track.settings, excluded=track.excluded)


def _unmarked(arena: Arena) -> Arena:
    return replace(arena, id=Arena().id, tracks=tuple(map(_blank, arena.tracks)))
