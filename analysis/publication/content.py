"""What an analysis has to say. The window, the figure files and the report all show this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analysis.publication.canvas import Canvas

Cell = str | float | None
FORMATS = ("pdf", "svg", "png")
WIDTHS_MM = {1: 89, 2: 183}
"""Of a figure, by the number of a journal's columns that it spans."""


@dataclass(frozen=True, eq=False)
class Plot:
    name: str
    """The file's stem, such as `figure-4-displacement`."""
    title: str
    caption: str
    draw: Callable[[Canvas], None]
    """Only draws. It may run in another process, so it is a `partial` of a function over small data."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """The file's stem."""
    title: str
    caption: str
    columns: Sequence[str]
    """Tidy names that end in their unit, such as `speed_m_s`."""
    rows: Sequence[Sequence[Cell]]
    shown: bool = True
    """Whether it is short enough for the window and the report. Every table is written as CSV."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """For people, by the name of each column that does not speak for itself."""


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    findings: Sequence[str] = ()
    """Plain sentences, which also say what could not be determined, and why."""
    plots: Sequence[Plot] = ()
    tables: Sequence[Table] = ()
    methods: str = ""
    """Its sentences of the methods paragraph, with the settings that were really used."""
    citations: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    sections: Sequence[Section]


@dataclass(frozen=True, eq=False)
class Attachment:
    """Further files of a publication, such as its data set."""

    name: str
    """Of the file or folder."""
    description: str
    write: Callable[[Path], None]
    """Writes the path that it is given, or raises `AntwalkError` to be left out with that reason.
    Like `Plot.draw`, it may run in another process."""
    seconds: float = 0
    """Roughly how long that takes."""


@dataclass(frozen=True)
class Destination:
    folder: Path
    columns: int = 2
    """The figures' width: a key of `WIDTHS_MM`."""
    tables_only: bool = False
    """No figures and no report."""
    overwrite: bool = False
