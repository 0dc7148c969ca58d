"""The choices in reading a table of tracks. Quick to import."""

import math
from dataclasses import dataclass
from pathlib import Path

from analysis.errors import AntwalkError

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "min": 60.0, "h": 3600.0, "days": 86400.0}
METRES = {"um": 1e-6, "mm": 1e-3, "cm": 1e-2, "m": 1.0, "in": 0.0254}
LENGTH_UNITS = ("px", *METRES)
Y_AXES = ("up", "down")
ALL_PARTS = "all"

Chosen = tuple[str, ...] | None
"""Columns by name, or by number from 1. None leaves them to be guessed, and () says that there are none."""


@dataclass(frozen=True)
class ReadOptions:
    """None is "as the file says". Only rate, scale, sheet and hold apply to Antwalk's own formats."""

    fps: float | None = None
    """Replaces a file's times by frame / fps."""
    scale_mm: float | None = None
    """Millimetres per unit, for files that have no scale of their own."""
    time_column: Chosen = None
    frame_column: Chosen = None
    x_column: Chosen = None
    """With several, each is an animal, and they pair with the y columns in order."""
    y_column: Chosen = None
    animal_column: Chosen = None
    """With several, they name the animal together."""
    likelihood_column: Chosen = None
    time_unit: str | None = None
    length_unit: str | None = None
    y_axis: str | None = None
    """Which way y grows in the file: up (or uphill), or down as in a picture."""
    body_part: str | None = None
    likelihood: float | None = None
    """Points below it become gaps."""
    sheet: str | None = None
    details: bool = True
    """Take the colony, date and so on from columns with such names."""
    hold: bool | None = None
    """Missing rows mean that the animal stood still. Otherwise they are gaps."""

    def __post_init__(self) -> None:
        for name, value in (("frame rate", self.fps), ("scale", self.scale_mm)):
            if value is not None and not 0 < value < math.inf:
                raise AntwalkError(f"the {name} must be greater than 0, not {value}")
        if self.likelihood is not None and not 0 <= self.likelihood <= 1:
            raise AntwalkError(f"the likelihood must be from 0 to 1, not {self.likelihood:g}")
        for name, word, known in (
            ("time unit", self.time_unit, SECONDS),
            ("length unit", self.length_unit, LENGTH_UNITS),
            ("y axis", self.y_axis, Y_AXES),
        ):
            if word is not None and word not in known:
                raise AntwalkError(f"the {name} must be one of {', '.join(known)}, not {word!r}")


AS_WRITTEN = ReadOptions()


class Unread(AntwalkError):
    """Keeps the advice apart, which may name a flag or be of no use among many files."""

    def __init__(self, path: Path, cause: str, advice: str = "") -> None:
        self.cause, self.fact = cause, f"{path}: {cause}"
        super().__init__(f"{self.fact}; {advice}" if advice else self.fact)


class NotATrack(Unread):
    """A sound file that holds no track. Among other files it is skipped, and named alone it is an error."""


class Question(Unread):
    """The file can be read once the user sets `option`, a field of `ReadOptions`."""

    def __init__(self, path: Path, cause: str, option: str, condition: str = "") -> None:
        flag = "--no-details" if option == "details" else "--" + option.replace("_", "-")
        super().__init__(path, cause, f"{condition}give {flag}")
        self.option = option


class NoPositions(Question, NotATrack):
    """Another choice may find some."""
