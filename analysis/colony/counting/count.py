"""Counting positions in two passes, in memory that does not grow with the number of rows."""

import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from analysis.colony.counting import result, store
from analysis.colony.counting.batches import (
    Batches,
    Roll,
    file_batches,
    first_time,
    read_ahead,
)
from analysis.colony.counting.days import Tables
from analysis.colony.counting.exports import exported_tracks
from analysis.colony.counting.ordering import deal
from analysis.colony.counting.plan import plans
from analysis.colony.counting.settings import Columns, CountSettings
from analysis.colony.counting.sources import listed, open_tables
from analysis.colony.counting.spans import RunsOn, Spans
from analysis.colony.counting.stand_ins import stand_ins, without
from analysis.colony.counting.survey import OutOfOrder, Survey, Unsuitable, survey
from analysis.colony.counting.tally import CHANGED, tally
from analysis.colony.counting.tracks import HELD, track_batches, track_settings
from analysis.colony.counting.units import common_unit
from analysis.colony.counts import Counts
from analysis.errors import AntwalkError, Progress, Report, no_progress
from analysis.tables.absences import STAND_INS
from analysis.trajectory import Trajectory

ABANDONED_AFTER_S = 2 * 86_400


def count_positions(
    sources: Sequence[Path] | Sequence[Trajectory],
    settings: CountSettings | None = None,
    progress: Progress = no_progress,
    report: Report | None = None,
) -> list[Counts]:
    """The counts of each colony, in the order of their names. `report` is told their notes.

    The sources are files and folders, or else tracks. Files that were counted before are not read again.
    """
    settings = settings or CountSettings()
    tracks = [source for source in sources if isinstance(source, Trajectory)]
    paths = [source for source in sources if not isinstance(source, Trajectory)]
    if tracks and paths:
        raise AntwalkError(f"{paths[0]}: files of positions and a study's tracks cannot be counted together")
    try:
        if tracks:
            colonies = _count_tracks(tracks, replace(settings, columns=Columns()), progress, tracks[0].name)
        else:
            colonies = _count_files(listed(paths), settings, progress)
    except OSError as error:
        cause = error.strerror or error
        raise AntwalkError(f"{error.filename or store.counts_folder()}: cannot count: {cause}") from error
    if report:
        for counts in colonies:
            for note in counts.notes:
                report(f"{counts.colony}: {note}" if len(colonies) > 1 else note)
    progress(1.0)
    return colonies


def _count_files(paths: list[Path], settings: CountSettings, progress: Progress) -> list[Counts]:
    kept = store.cache_path(paths, settings)
    if colonies := store.recall(kept):
        return colonies
    tables = open_tables(paths, settings.columns, lambda _: progress(0.0))
    used = replace(settings, columns=tables[0][1])
    name = str(paths[0]) + (" and the other files" if len(paths) > 1 else "")
    if tracks := exported_tracks(tables, progress):
        colonies = _count_tracks(tracks, used, progress, name)
    else:
        colonies = _count_tables(tables, used, progress, name)
    if store.cache_path(paths, settings) != kept:
        raise AntwalkError(f"{name}: {CHANGED}")
    store.keep(kept, colonies)
    return colonies


def _count_tracks(
    tracks: Sequence[Trajectory], asked: CountSettings, progress: Progress, name: str
) -> list[Counts]:
    settings = track_settings(tracks, asked)
    colonies = _count(partial(track_batches, tracks), settings, progress, name)
    return colonies if settings.hold == asked.hold else _noted(colonies, HELD)


def _count_tables(tables: Tables, settings: CountSettings, progress: Progress, name: str) -> list[Counts]:
    unit, factors = common_unit(tables)
    if len(tables) > 1:
        starts = {}
        for table, columns in tables:
            starts[table.path] = first_time(table, columns)
            progress(0.0)
        tables = sorted(tables, key=lambda table: starts[table[0].path])
    read = partial(file_batches, tables, factors, Spans())
    scales = [1, *(x for x, _ in factors.values())]
    try:
        colonies = _count(read, settings, progress, name, scales)
    except RunsOn:
        colonies = _count(read, settings, progress, name, scales)
    return (
        _noted(colonies, f"The columns differ in their units, so all lengths are in {unit}.")
        if unit
        else colonies
    )


def _noted(colonies: list[Counts], note: str) -> list[Counts]:
    return [replace(counts, notes=(*counts.notes, note)) for counts in colonies]


def _count(
    read: Callable[[Roll], Batches],
    settings: CountSettings,
    progress: Progress,
    name: str,
    scales: Sequence[float] = (1,),
) -> list[Counts]:
    """`scales` are the factors by which lengths are multiplied as they are read."""
    suspects = np.unique(np.outer(scales, STAND_INS)).astype(float)
    roll, done = Roll(settings.unread), 0.0

    def step(part: float) -> Progress:
        """Progress through the given part of the work that is left."""
        start = done

        def advance(share: float) -> None:
            nonlocal done
            done = start + (1 - start) * part * share
            progress(done)

        return advance

    def look(part: float) -> Survey:
        with closing(batches()) as rows:
            return survey(rows, roll, settings, suspects, step(part))

    def as_given() -> Batches:
        return read_ahead(read(roll))

    batches: Callable[[], Batches] = as_given
    _remove_abandoned()
    with tempfile.TemporaryDirectory(prefix="sorting-", dir=store.counts_folder()) as scratch:
        try:
            try:
                found = look(0.4)
            except OutOfOrder:
                with closing(batches()) as rows:
                    piles = deal(rows, Path(scratch), step(0.4))
                batches = partial(piles.sorted, len(roll.names), lambda: progress(done))
                found = look(0.4)
            if (missed := stand_ins(found, roll, suspects)).any():
                first, batches = found, partial(without, batches, suspects, missed, found)
                found = look(0.4)
                if len(found.ants) != len(first.ants):
                    raise Unsuitable(CHANGED)
                found = replace(found, stood_in=found.ants["empty"] - first.ants["empty"])
            made = plans(found, roll, settings)
            with closing(batches()) as rows:
                tallies = tally(rows, found, made, step(0.95))
        except Unsuitable as error:
            raise AntwalkError(f"{name}: {error}") from None
    return [
        result.counts(plan, sums, found, roll, settings) for plan, sums in zip(made, tallies, strict=True)
    ]


def _remove_abandoned() -> None:
    """A program that is killed while it sorts leaves large files behind."""
    for folder in store.counts_folder().glob("sorting-*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABANDONED_AFTER_S:
                shutil.rmtree(folder)
