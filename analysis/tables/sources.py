"""From the paths that a user names to trajectories, whatever wrote the files."""

import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from analysis.errors import AntwalkError, Progress, Report, no_progress
from analysis.publication.folder import earlier_outputs
from analysis.publication.record import RECORD_NAME
from analysis.tables.absences import with_holds
from analysis.tables.files import (
    HDF5_SUFFIXES,
    TABLE_SUFFIXES,
    WORKBOOK_SUFFIXES,
    File,
    files_under,
    is_table,
)
from analysis.tables.foreign.formats import ANY_TABLE
from analysis.tables.foreign.headings import find_header
from analysis.tables.foreign.layout import is_evident, lay_out
from analysis.tables.foreign.reader import Table, read_table
from analysis.tables.foreign.sleap_hdf5 import PoseTable
from analysis.tables.inclinations import MAP_NAME
from analysis.tables.options import AS_WRITTEN, NotATrack, Question, ReadOptions
from analysis.tables.paper_format import STATUS_SUFFIX, read_paper_format
from analysis.tables.text_table import TextTable
from analysis.tables.track_csv import read_track_csv
from analysis.tables.twins import Found, distinct
from analysis.tables.workbook import read_sheets
from analysis.trajectory import Trajectory

__all__ = ["ReadOptions", "is_table", "read_trajectories"]

EXPECTED = f"expected a table of time or frame, x and y ({', '.join(TABLE_SUFFIXES)})"
WAITS = (
    "rows seem to be missing while the animal is still, but count as gaps, so the time stopped is too "
    "short and the overall speed too high; if it was still, give --hold"
)


@dataclass
class Stack:
    """Foreign tables of one layout, which wait for the user to say how they are to be read."""

    sheets: dict[str, Table]
    """Of the first file."""
    evident: bool
    """Whether they are surely tracks."""
    files: dict[Path, Path] = field(default_factory=dict)
    """Each one's path, and the file on disk that it is or that holds it."""


@dataclass
class Gathered:
    tracks: list[Trajectory] = field(default_factory=list)
    origins: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By the track's name."""
    taken: list[str] = field(default_factory=list)
    """How foreign tables were understood."""
    skipped: list[str] = field(default_factory=list)
    """The files, animals and rows that were left out."""
    errors: list[AntwalkError] = field(default_factory=list)
    stacks: list[Stack] = field(default_factory=list)


def read_trajectories(
    paths: Sequence[Path],
    options: ReadOptions = AS_WRITTEN,
    report: Report = lambda line: None,
    outputs: Collection[Path] = (),
) -> list[Trajectory]:
    """Read files, folders and zips. `report` is told, a line at a time, what is assumed or left out.

    A damaged track is an error, and so is a path that holds no track.
    Earlier results, and these `outputs`, are read only where a folder holds no other track.
    """
    gathered = _Gatherer(options, strict=True, outputs=outputs).gather(paths, no_progress)
    for line in (*gathered.taken, *gathered.skipped):
        report(line)
    return gathered.tracks


def gather_tracks(paths: Sequence[Path], options: ReadOptions, progress: Progress, ask: bool) -> Gathered:
    """Here a bad file costs no other. With `ask`, foreign tables are not read but sorted into stacks."""
    return _Gatherer(options, ask=ask).gather(paths, progress)


def read_stack(stack: Stack, options: ReadOptions, progress: Progress) -> Gathered:
    return _Gatherer(options, only=stack.files).gather(list(dict.fromkeys(stack.files.values())), progress)


def open_sheets(path: Path, data: bytes) -> dict[str, Table]:
    """By title, which is empty for all but a workbook."""
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return dict(read_sheets(path, data))
    return {"": (PoseTable if suffix in HDF5_SUFFIXES else TextTable)(path, data)}


def chosen_sheets(path: Path, sheets: dict[str, Table], wanted: str | None) -> dict[str, Table]:
    """`wanted` is a title, or failing that a number from 1."""
    if wanted is None or "" in sheets:
        return sheets
    titles = {str(i): title for i, title in enumerate(sheets, 1)} | {t.casefold(): t for t in sheets}
    if (title := titles.get(wanted.casefold())) is None:
        raise Question(path, f"has no sheet {wanted!r}, only {', '.join(sheets)}", "sheet")
    return {title: sheets[title]}


@dataclass
class _Gatherer:
    options: ReadOptions
    strict: bool = False
    ask: bool = False
    only: Collection[Path] | None = None
    outputs: Collection[Path] = ()
    result: Gathered = field(default_factory=Gathered)
    found: list[Found] = field(default_factory=list)
    stacks: dict[object, Stack] = field(default_factory=dict)
    accounts: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))

    def gather(self, paths: Sequence[Path], progress: Progress) -> Gathered:
        def within(done: int, share: float) -> None:
            progress((done + share) / len(paths))

        for done, path in enumerate(paths):
            try:
                self._read_path(path, partial(within, done))
            except AntwalkError as error:
                self._fail(error)
        result = self.result
        found = distinct(self.found, result.skipped.append)
        result.tracks = [each.track for each in found]
        result.origins = {each.track.name: each.origin for each in found}
        for account, files in self.accounts.items():
            more = f" and {len(files) - 1} more" * (len(files) > 1)
            result.taken.append(f"{files[0]}{more}: {account}")
        # A table that may be anything is only asked about if there is nothing else.
        others = result.tracks or any(stack.evident for stack in self.stacks.values())
        for stack in self.stacks.values():
            if stack.evident or not others or not set(paths).isdisjoint(stack.files):
                result.stacks.append(stack)
            else:
                result.skipped += [f"{path}: is not a track (skipped)" for path in stack.files]
        return result

    def _fail(self, error: AntwalkError) -> None:
        if self.strict:
            raise error
        self.result.errors.append(error)

    def _read_path(self, path: Path, progress: Progress) -> None:
        made = _results_under(path, self.outputs) if path.is_dir() else set()
        others = files_under(path, progress, lambda file: not made or file.resolve() not in made)
        held = self._read_files(path, others)
        if made and held:
            self.result.skipped.append(f"{path}: skipped the files of earlier results")
        elif made:
            held = self._read_files(path, files_under(path, progress, lambda file: file.resolve() in made))
        if not held:
            verb = "holds no track" if path.is_dir() or path.suffix.lower() == ".zip" else "is not a track"
            raise AntwalkError(f"{path}: {verb}: {EXPECTED}")

    def _read_files(self, path: Path, files: Iterable[File]) -> bool:
        """Whether any was a track, be it a damaged one."""
        held, others = False, Counter[str]()
        for file in files:
            if self.only is not None and file.path not in self.only:
                continue
            if file.path.suffix.lower() not in TABLE_SUFFIXES:
                others[file.path.suffix.lower() or "no suffix"] += 1
            elif file.path.name != MAP_NAME and not file.path.name.endswith(STATUS_SUFFIX):
                try:
                    self._read_file(file, named=file.path == path or self.only is not None)
                    held = True
                except AntwalkError as error:
                    if isinstance(error, NotATrack) and file.path != path:
                        self.result.skipped.append(f"{error.fact} (skipped)")
                    else:
                        self._fail(error)
                        held = True
        if held and others:
            kinds = ", ".join(f"{count} × {suffix}" for suffix, count in sorted(others.items()))
            self.result.skipped.append(f"{path}: skipped files that are not tables ({kinds})")
        return held

    def _read_file(self, file: File, named: bool) -> None:
        """All of its tracks or none."""
        if not named and (twin := _in_millimetres(file)):
            raise NotATrack(file.path, f"{twin.path.name} has the same tracks")
        sheets = chosen_sheets(file.path, open_sheets(file.path, data := file.read()), self.options.sheet)
        tracks, refusals = [], []
        for title, table in sheets.items():
            stem = f"{file.path.stem}-{title}" if len(sheets) > 1 else file.path.stem
            if own := self._read_own(table, file):
                tracks += [replace(track, name=stem) for track in own]
                continue
            try:
                if self.ask:
                    self._stack(file, sheets)
                    return
                tracks += self._read_foreign(table, stem, named and len(sheets) == 1)
            except NotATrack as refusal:
                refusals.append(refusal)
        if not tracks:
            raise refusals[0] if refusals else NotATrack(file.path, "has no sheet")
        marks = zlib.crc32(data), zlib.crc32(os.fsencode(file.path.absolute()))
        self.found += [Found(file.path, t, tuple(f"{mark} {t.name}" for mark in marks)) for t in tracks]
        self.result.skipped += [f"{refusal.fact} (skipped)" for refusal in refusals]

    def _read_own(self, table: Table, file: File) -> list[Trajectory]:
        if not isinstance(table, TextTable):
            return []
        options, report = self.options, self.result.skipped.append
        track = read_track_csv(table, options, report)
        tracks = [track] if track is not None else read_paper_format(table, file, options, report)
        return list(map(with_holds, tracks)) if options.hold else tracks

    def _read_foreign(self, table: Table, stem: str, named: bool) -> list[Trajectory]:
        if (header := find_header(table.head, table.path.stem)) is None:
            raise NotATrack(table.path, "is not a track", EXPECTED)
        layout = lay_out(table.path, header, self.options)
        if layout.points and not named and not is_evident(layout, self.options):
            raise NotATrack(table.path, "has neither times nor frames")
        reading = read_table(table, layout, self.options, stem)
        if not named and header.format == ANY_TABLE and max(map(len, reading.tracks)) == 1:
            raise NotATrack(table.path, "has only one position for each animal")
        self.accounts[f"read as {header.format.name}: {'; '.join(reading.taken)}"].append(table.path)
        if reading.waits and self.options.hold is None:
            self.accounts[WAITS].append(table.path)
        self.result.skipped += [f"{table.path}: {line}" for line in reading.skipped]
        return reading.tracks

    def _stack(self, file: File, sheets: dict[str, Table]) -> None:
        headers = (find_header(table.head, table.path.stem) for table in sheets.values())
        layouts = [lay_out(file.path, header, AS_WRITTEN) for header in headers if header and header.rows]
        if not layouts:
            raise NotATrack(file.path, "is not a track", EXPECTED)
        layout = max(layouts, key=lambda layout: is_evident(layout, AS_WRITTEN))
        names = tuple(each.text.casefold() for each in layout.header.headings)
        key = (layout.header.format, names, layout.time, layout.frame)
        stack = self.stacks.setdefault(key, Stack(sheets, is_evident(layout, AS_WRITTEN)))
        outermost = file
        while outermost.zip_file:
            outermost = outermost.zip_file
        stack.files[file.path] = outermost.path


def _results_under(folder: Path, outputs: Collection[Path]) -> set[Path]:
    """A track that has been deleted must not come back from the data set of an earlier analysis."""
    listed = (file for record in folder.rglob(RECORD_NAME) for file in earlier_outputs(record.parent))
    files = {file.resolve() for file in (*listed, *outputs) if file.is_file()}
    return {file for file in files if file.is_relative_to(folder.resolve())}


def _in_millimetres(file: File) -> File | None:
    """ToxTrac writes each arena twice: in pixels, counting from 0, and in mm, counting from 1."""
    match = re.fullmatch(r"Tracking_(\d+)\.txt", file.path.name)
    return file.beside(f"Tracking_RealSpace_{int(match[1]) + 1}.txt") if match else None
