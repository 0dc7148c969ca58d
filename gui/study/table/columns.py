"""What each column shows of an animal, and how it sorts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from analysis.tables.metadata import FIELDS, NUMBER, all_fields, number_text, to_float
from analysis.words import natural
from gui.model.workspace import Workspace
from gui.study.table.states import MARKS, state_of
from tracking.study.model import Recording, Track
from tracking.study.standing import Quality

FIELD_WORDS = {
    "inclination": ("Inclination (°)", "The floor's slope. 0 is level."),
    "colony": ("Colony", "The name or letter of the ant's colony."),
    "temperature": ("Temperature (°C)", "The air's temperature during the recording."),
    "humidity": ("Humidity (%)", "The relative humidity during the recording."),
    "date": ("Date", "The day of the recording."),
    "individual": ("Individual", "The ant's number or name on that day."),
}
NAME, STATUS = 0, 1
_texts = lru_cache(maxsize=1 << 14)(all_fields)
_STATE_ORDER = {name: place for place, name in enumerate(MARKS)}


@dataclass(frozen=True)
class Column:
    title: str
    tip: str
    width: int
    """At least, in widths of a digit."""
    text: Callable[[Recording, Track], str]
    field: str = ""
    """The metadata that it edits."""
    numeric: bool = False
    key: Callable[[Recording, Track], Any] | None = None
    """What it sorts by, if not by its text. None is unknown."""

    def order(self, recording: Recording, track: Track) -> Any:
        return self.key(recording, track) if self.key else _natural(self.text(recording, track))


@lru_cache(maxsize=1 << 14)
def _natural(text: str) -> tuple[int, Any] | None:
    """Numbers by their size, and then names, with `ant2` before `ant10`."""
    if NUMBER.fullmatch(text):
        return 0, to_float(text)
    return (1, natural(text.casefold())[0]) if text else None


def words_for(field: str) -> tuple[str, str]:
    """Its caption and tooltip."""
    return FIELD_WORDS.get(field) or (field[:1].upper() + field[1:], "A field of your own.")


def columns_of(workspace: Workspace, own: Sequence[str]) -> list[Column]:
    def quality(recording: Recording, track: Track) -> Quality | None:
        standing = workspace.standings.of(recording)
        return standing.quality.get(track.id) if standing else None

    def lost(recording: Recording, track: Track) -> float | None:
        return found.lost if (found := quality(recording, track)) else None

    def suspects(recording: Recording, track: Track) -> str:
        return str(found.suspects) if recording.files and (found := quality(recording, track)) else ""

    def status_order(recording: Recording, track: Track) -> tuple[int, str]:
        state = state_of(workspace, recording, track)
        return _STATE_ORDER[state.name], state.cause

    return [
        Column("Recording", "Several animals of one recording are numbered.", 24, _name),
        Column(
            "Status",
            "How far the tracking has come.",
            28,
            lambda recording, track: state_of(workspace, recording, track).text,
            key=status_order,
        ),
        Column(
            "Lost",
            "The share of the track's frames that have no position.",
            9,
            lambda recording, track: _percent(lost(recording, track)),
            numeric=True,
            key=lost,
        ),
        Column("Suspects", "The doubtful stretches that are left to review.", 0, suspects, numeric=True),
        Column(
            "Batch notes",
            "What the batch doubted when it set this up.",
            14,
            lambda r, _: " ".join(r.open_notes),
        ),
        Column("Scale", "The size of the marked arena, or of a pixel.", 14, _scale),
        *(
            Column(
                *words_for(name),
                12 if name == "date" or name not in FIELDS else 0,
                partial(_field, name),
                name,
                name in ("inclination", "temperature", "humidity"),
            )
            for name in (*FIELDS, *own)
        ),
    ]


def searched_text(workspace: Workspace, recording: Recording, track: Track) -> str:
    """What the filter looks in."""
    state, values = state_of(workspace, recording, track), _texts(track.metadata).values()
    return " ".join(
        (_name(recording, track), state.name, state.cause, *recording.open_notes, *values)
    ).casefold()


def _name(recording: Recording, track: Track) -> str:
    return recording.name_of(track)


def _field(name: str, _: Recording, track: Track) -> str:
    return _texts(track.metadata).get(name, "")


def _percent(share: float | None) -> str:
    if share is None:
        return ""
    return "< 0.1 %" if 0 < share < 0.001 else f"{100 * share:.1f} %"


def _scale(recording: Recording, track: Track) -> str:
    arena = recording.arena_of(track)
    if not (scale := arena.calibration):
        return "corners to find" if arena.template else "in pixels" * bool(recording.stop)
    if scale.has_corners:
        return " × ".join(map(number_text, scale.size_mm)) + " mm"
    return f"{scale.size_mm[0] / math.dist(*scale.points):.3g} mm/px"
