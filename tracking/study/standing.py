"""How far each recording has come, and how good its tracks are."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

import msgspec
import numpy as np

from analysis.errors import AntwalkError
from analysis.trajectory import Status
from analysis.words import counted
from tracking.study.model import Recording, digest
from tracking.study.store import Run, Study

_AT_A_TIME = 100


class Stage(Enum):
    IMPORTED = auto()
    NEW = auto()
    READY = auto()
    TRACKING = auto()
    UNFINISHED = auto()
    OUTDATED = auto()
    TRACKED = auto()


class Quality(NamedTuple):
    lost: float
    """The share of the track's frames that have no position."""
    suspects: int
    """The doubtful stretches that are left to review."""


@dataclass(frozen=True)
class Standing:
    stage: Stage
    failure: str = ""
    """Why the latest attempt to track it as it is now failed."""
    missing: bool = False
    """A video file is not where the study has it."""
    quality: Mapping[str, Quality] = field(default_factory=dict)
    """By track id, for a recording that is tracked or imported."""


def stage_of(recording: Recording, run: Run | None) -> Stage:
    """Never `TRACKING`, which the study cannot know."""
    if not recording.files:
        return Stage.IMPORTED
    if not any(track.ready for track in recording.tracks):
        return Stage.NEW
    if not run:
        return Stage.READY
    if run.outdated:
        return Stage.OUTDATED
    return Stage.TRACKED if run.finished else Stage.UNFINISHED


def standings(study: Study, recordings: Sequence[Recording]) -> Iterator[dict[str, Standing]]:
    """By recording id, some at a time. Qualities are kept in the study, so points are read only once."""
    rest = iter(recordings)
    while some := list(islice(rest, _AT_A_TIME)):
        measured: dict[str, tuple[str, str]] = {}
        found = {recording.id: _standing(study, recording, measured) for recording in some}
        if measured:
            with suppress(AntwalkError):  # in a write-protected study they are measured each time
                study.put_remarks("quality", measured)
        yield found


def concern(recording: Recording, standing: Standing) -> tuple[float, ...] | None:
    """Greater for a recording that needs a look more, and None for one that needs none.

    Failures come first, then the share of frames lost, then the number of suspects and notes.
    """
    included = [track for track in recording.tracks if not track.excluded]
    doubted = [q for track in included if (q := standing.quality.get(track.id)) and q.suspects]
    notes = len(recording.open_notes) if standing.stage is Stage.TRACKED else 0
    if not included or not (standing.failure or doubted or notes):
        return None
    lost = max((quality.lost for quality in doubted), default=0)
    return bool(standing.failure), round(lost, 2), notes + sum(q.suspects for q in doubted), lost


def doubts_left(recording: Recording, standing: Standing | None) -> list[str]:
    """Lines for a report, on what nobody has reviewed in a recording whose tracks are used."""
    if not standing or standing.stage is not Stage.TRACKED or not concern(recording, standing):
        return []
    count = sum(q.suspects for t in recording.tracks if not t.excluded and (q := standing.quality.get(t.id)))
    stretches = [counted(count, "doubtful stretch", "doubtful stretches")] * bool(count)
    return [
        f"{recording.name}: used, but not reviewed: {doubt}" for doubt in (*recording.open_notes, *stretches)
    ]


def unreviewed(study: Study, recordings: Sequence[Recording]) -> list[str]:
    """`doubts_left` of each, without writing to the study."""
    filmed = (recording for recording in recordings if recording.files)
    return [line for each in filmed for line in doubts_left(each, _standing(study, each, {}))]


def mark_failed(study: Study, recording: Recording, cause: str) -> None:
    """The mark lasts until the recording's videos or settings change. An empty cause takes it off."""
    study.put_remarks("failure", {recording.id: (_attempt(recording), cause)})


def failure_of(study: Study, recording: Recording) -> str:
    holds_for, cause = study.remarks("failure", recording.id).get(recording.id, ("", ""))
    return cause if cause and holds_for == _attempt(recording) else ""


def _standing(study: Study, recording: Recording, measured: dict[str, tuple[str, str]]) -> Standing:
    run = study.run_for(recording) if recording.stop else None
    stage, missing = stage_of(recording, run), not all(path.exists() for path in recording.paths)
    if stage not in (Stage.TRACKED, Stage.IMPORTED):
        return Standing(stage, failure_of(study, recording), missing)
    edits = [(t.id, t.first_frame, t.end, t.release, t.corrections, t.approved) for t in recording.tracks]
    key = digest(run and (run.id, run.next_frame), edits)
    holds_for, text = study.remarks("quality", recording.id).get(recording.id, ("", ""))
    if holds_for != key:
        try:
            text = msgspec.json.encode(_quality(study, recording, run)).decode()
        except AntwalkError as error:
            return Standing(stage, str(error), missing)
        measured[recording.id] = key, text
    return Standing(stage, "", missing, msgspec.json.decode(text, type=dict[str, Quality]))


def _quality(study: Study, recording: Recording, run: Run | None) -> dict[str, Quality]:
    from tracking.study.recordings import suspects_of, track_points

    if not run:
        return {recording.tracks[0].id: Quality(_lost(study.imported(recording).status), 0)}
    found, points = {}, study.points(run)
    for track in recording.tracks:
        if track.id in points:
            rows = track_points(track, points[track.id])
            found[track.id] = Quality(_lost(rows["status"]), len(suspects_of(track, rows)))
    return found


def _lost(status: np.ndarray) -> float:
    return float(np.mean(status == Status.LOST)) if len(status) else 1.0


def _attempt(recording: Recording) -> str:
    present = [path.exists() for path in recording.paths]
    return digest(recording.tracking_key(), present, [arena.regions for arena in recording.arenas])
