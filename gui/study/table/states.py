"""The one word for where an animal stands, with its mark."""

from functools import cache
from typing import NamedTuple

from PySide6.QtGui import QIcon

from gui.model.workspace import Workspace
from gui.shell import theme
from tracking.study.model import Recording, Track
from tracking.study.standing import Stage

MARKS = {
    "failed": ("close-circle", theme.VERMILION),
    "video missing": ("link-variant-off", theme.VERMILION),
    "not set up": ("circle-outline", theme.GREY),
    "ready": ("target", theme.SKY),
    "waiting": ("clock-outline", theme.SKY),
    "tracking": ("dots-horizontal-circle", theme.SKY),
    "partly tracked": ("circle-half-full", theme.ORANGE),
    "outdated": ("alert-circle", theme.ORANGE),
    "tracked": ("check-circle", theme.GREEN),
    "imported": ("table", theme.GREEN),
    "excluded": ("cancel", theme.GREY),
    "checking": ("dots-horizontal", theme.GREY),
}
"""In the order in which the table sorts them."""


class State(NamedTuple):
    name: str
    """A key of `MARKS`."""
    cause: str = ""
    share: float | None = None

    @property
    def text(self) -> str:
        if self.share is not None:
            return f"Tracking {int(100 * self.share)} %"
        return self.name.capitalize() + (f": {self.cause}" if self.cause else "")


_OF_STAGE = {
    Stage.IMPORTED: State("imported"),
    Stage.NEW: State("not set up"),
    Stage.READY: State("ready"),
    Stage.TRACKING: State("tracking"),
    Stage.UNFINISHED: State("partly tracked"),
    Stage.OUTDATED: State("outdated"),
    Stage.TRACKED: State("tracked"),
}
_CHECKING, _WAITING, _MISSING = State("checking"), State("waiting"), State("video missing")


def state_of(workspace: Workspace, recording: Recording, track: Track) -> State:
    """It reads nothing from the disk."""
    if track.excluded is not None:
        return State("excluded", track.excluded)
    if (share := workspace.batch.share_of(recording)) is not None:
        return State("tracking", share=share)
    if workspace.tracker.is_on(recording):
        return State("tracking", share=news.share if (news := workspace.tracker.news) else 0)
    if workspace.batch.is_waiting(recording):
        return _WAITING
    if not (standing := workspace.standings.of(recording)):
        return _CHECKING
    if standing.missing:
        return _MISSING
    if standing.failure:
        paths = (f"{file.path}: " for file in recording.files[:1])
        return State("failed", standing.failure.removeprefix(next(paths, "")))
    return _OF_STAGE[standing.stage if track.ready or not recording.files else Stage.NEW]


@cache
def mark(name: str) -> QIcon:
    return theme.icon(*MARKS[name])
