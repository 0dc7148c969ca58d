"""What stands in the way of an export."""

from collections.abc import Iterator
from dataclasses import dataclass

from analysis.tables.metadata import metadata_text
from gui.model.animals import label_of
from gui.model.workspace import Workspace
from tracking.study.export import Export
from tracking.study.model import Recording
from tracking.study.standing import Stage

_NOT_DONE = {
    Stage.NEW: "is not tracked yet",
    Stage.READY: "is not tracked yet",
    Stage.TRACKING: "is still being tracked",
    Stage.UNFINISHED: "is only partly tracked: resume it, move its end or exclude it",
    Stage.OUTDATED: "was tracked with other settings: track it again",
}


@dataclass(frozen=True)
class Obstacle:
    recording: Recording
    text: str
    remedy: str
    """"track", "scale", or the name of a metadata field."""
    animal: str = ""
    """The id of the track that it concerns."""


def obstacles(workspace: Workspace, export: Export) -> Iterator[Obstacle]:
    for recording in export.recordings:
        if not (tracks := [track for track in recording.tracks if not track.excluded]):
            continue
        if cause := _NOT_DONE.get(workspace.stage(recording)):
            yield Obstacle(recording, f"{recording.name} {cause}.", "track")
            continue
        scaled = any(arena.calibration for arena in recording.arenas)
        for track in tracks:
            name = recording.name
            if len(recording.tracks) > 1:
                name += f", animal {label_of(recording, track)},"
            unscaled = bool(recording.files) and not recording.arena_of(track).calibration
            empty = [field for field, text in metadata_text(track.metadata).items() if not text]
            if recording.files and not track.ready:
                yield Obstacle(
                    recording, f"{name} is not clicked: click it, or remove it.", "track", track.id
                )
            elif export.paper and (lacks := ["scale"] * unscaled + empty):
                text = f"{name} lacks what the paper's format needs: {', '.join(lacks)}."
                yield Obstacle(recording, text, lacks[0], track.id)
            elif export.tables and scaled and unscaled:
                yield Obstacle(recording, f"{name} has no scale, but other arenas have.", "scale", track.id)
