"""Reading a stack's first file as the dialog's choices stand. This is work for a worker's thread."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from analysis.errors import AntwalkError
from analysis.tables.foreign.headings import find_header
from analysis.tables.foreign.layout import Layout, lay_out
from analysis.tables.foreign.reader import Reading, read_table
from analysis.tables.options import AS_WRITTEN, Question, ReadOptions
from analysis.tables.sources import Stack, chosen_sheets
from analysis.trajectory import Floats

_DRAWN_POINTS = 30_000
_DRAWN_TRACKS = 200


@dataclass
class Trial:
    options: ReadOptions
    layout: Layout | None = None
    reading: Reading = field(default_factory=Reading)
    error: AntwalkError | None = None
    paths: list[Floats] = field(default_factory=list)
    """Thinned for drawing. They are there even while the rate is not."""


def try_reading(stack: Stack, options: ReadOptions) -> Trial:
    """Of several sheets, the first with x and y stands for all."""
    trial = Trial(options)
    try:
        sheets = chosen_sheets(next(iter(stack.files)), stack.sheets, options.sheet).values()
        headed = [(table, header) for table in sheets if (header := find_header(table.head, table.path.stem))]
        if not headed:
            raise AntwalkError("this sheet has no rows of numbers")
        table, header = max(headed, key=lambda pair: bool(lay_out(pair[0].path, pair[1], AS_WRITTEN).points))
        trial.layout = layout = lay_out(table.path, header, options)
        trial.reading = read_table(table, layout, options, "")
        trial.paths = _thinned(trial.reading)
    except AntwalkError as error:
        trial.error = error
        if isinstance(error, Question) and error.option == "fps":
            with suppress(AntwalkError):
                trial.paths = _thinned(read_table(table, layout, replace(options, fps=1), ""))
    return trial


def _thinned(reading: Reading) -> list[Floats]:
    tracks = reading.tracks[:_DRAWN_TRACKS]
    step = sum(map(len, tracks)) // _DRAWN_POINTS + 1
    return [track.xy if step == 1 else track.xy[np.isfinite(track.xy[:, 0])][::step] for track in tracks]
