"""Setting a recording up unattended: what the user gave is kept, and what is doubtful is noted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from analysis.errors import AntwalkError, Progress
from tracking.batch.canvas import with_corners
from tracking.calibration import Point
from tracking.colour.setup import settings_from_click
from tracking.footage import Footage, is_blank
from tracking.propose.corners import propose_corners
from tracking.propose.movers import FIRST_LOOK
from tracking.propose.proposal import BLANK_START, propose
from tracking.study.model import Arena, Recording, Track


def set_up(footage: Footage, recording: Recording, progress: Progress) -> Recording:
    """With its animals found, unless one is clicked, and each template put on the canvas's corners."""
    clicked = any(track.click for track in recording.tracks)
    notes, corners = list(recording.open_notes), None
    if clicked:
        for track in recording.tracks:
            if track.click and not track.settings:
                settings = settings_from_click(footage, track.click)
                recording = recording.with_track(replace(track, settings=settings))
    else:
        counts = [len(arena.tracks) for arena in recording.arenas]
        proposal = propose(footage, recording, counts, progress, _frames_given(recording))
        found, corners = {track.id: track for track in proposal.recording.tracks}, proposal.corners
        notes += [note for note in proposal.notes if note != BLANK_START]
        for track in recording.tracks:
            recording = recording.with_track(_completed(track, found.get(track.id, track)))
    for number, arena in enumerate(recording.arenas, 1):
        doubts = [] if clicked else _doubts(arena)
        copied = not clicked and arena.calibration and arena.calibration.has_corners
        if copied or (arena.template and not arena.calibration):
            own = corners if len(recording.arenas) == 1 and not clicked else corners_around(footage, arena)
            arena, doubt = with_corners(arena, own, recording.picture)
            recording, doubts = recording.with_arena(arena), [*doubts, *filter(None, [doubt])]
        notes += [f"Arena {number}: {doubt}" if len(recording.arenas) > 1 else doubt for doubt in doubts]
    return replace(recording, notes=tuple(dict.fromkeys(notes)))


def _frames_given(recording: Recording) -> range:
    last = recording.frames - 1
    first = min(track.start or 0 for track in recording.tracks)
    end = max(last if track.end is None else min(track.end, last) for track in recording.tracks)
    if first > end:
        raise AntwalkError(f"{recording.paths[0]}: the track would start at frame {first}, after {end}")
    return range(first, end + 1)


def _completed(given: Track, found: Track) -> Track:
    return replace(
        given,
        click=found.click,
        release=found.release,
        settings=given.settings or found.settings,
        start=found.start if given.start is None else given.start,
        end=found.end if given.end is None else given.end,
    )


def _doubts(arena: Arena) -> list[str]:
    told_apart = len({(repr(track.metadata), track.excluded) for track in arena.tracks}) > 1
    if told_apart and any(track.click for track in arena.tracks):
        return ["The animals were numbered from the top left; check which is which."]
    return []


def corners_around(footage: Footage, arena: Arena) -> Sequence[Point] | None:
    """Those of the canvas that holds the arena's animals, or else its calibration."""
    clicks = [track.click for track in arena.tracks if track.click]
    inside = [(click.x, click.y) for click in clicks]
    if not clicks and arena.calibration:
        inside = [tuple(np.mean(arena.calibration.points, axis=0))]
    if not inside:
        return None
    frames = footage.stills(footage.spread(FIRST_LOOK, min((click.frame for click in clicks), default=0)))
    return propose_corners([frame for frame in frames if not is_blank(frame)], inside)
