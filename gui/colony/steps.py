"""From positions to pages, in three steps. This is work for a worker's thread."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from analysis.colony.counting.settings import CountSettings
from analysis.colony.counts import Counts
from analysis.colony.results import ColonyAnalysis
from analysis.colony.scenery import Scenery, Zone
from analysis.colony.settings import ColonySettings
from analysis.errors import AntwalkError, Progress
from analysis.folders import cache_folder
from analysis.output import staged_file
from analysis.publication.content import Destination
from analysis.trajectory import Floats
from gui.results.catalogue import Entry
from gui.results.document.pages import Page, page_of
from gui.workers import load_modules
from tracking.study.colony_work import EXAMPLE, FILES, TRACKS, ColonyWork

if TYPE_CHECKING:
    from analysis.colony.example import ExampleColony
    from analysis.publication.publish import Published

GENERATED = "This colony is generated: its ants are simulated, not observed."


@dataclass(frozen=True)
class Positions:
    """All that the counts depend on."""

    source: str
    paths: tuple[str, ...]
    entries: tuple[Entry, ...]
    settings: CountSettings


@dataclass(frozen=True, eq=False)
class Counted:
    positions: Positions
    counts: Sequence[Counts]
    files: Sequence[Path]
    stamp: object
    """Changes if any of the files does."""
    positions_per_day: Sequence[Floats]
    """For each colony's ant-days."""

    def is_current(self) -> bool:
        """Whether the files are as they were, with none added to their folders."""
        from analysis.colony.counting.sources import listed

        try:
            files = listed([Path(each) for each in self.positions.paths]) if self.files else []
        except AntwalkError:
            return False
        return files == list(self.files) and _stamp(files) == self.stamp


@dataclass(frozen=True, eq=False)
class Fitted:
    counted: Counted
    settings: ColonySettings
    analysis: ColonyAnalysis


@dataclass(frozen=True, eq=False)
class Written:
    fitted: Fitted
    scenery: Scenery
    pages: Sequence[Page]


def load_libraries() -> None:
    parts = "counting.count", "model.analyse", "model.zone", "document"
    load_modules(*(f"analysis.colony.{part}" for part in parts))


def example_colony() -> ExampleColony:
    from analysis.colony.example import ExampleColony

    return ExampleColony(colony="generated example")


def example_work(progress: Progress) -> ColonyWork:
    load_libraries()
    corners = tuple((x, y) for x, y in example_colony().brood_zone.round(2).tolist())
    return ColonyWork(EXAMPLE, scenery=Scenery((Zone(corners, name="brood pile"),), unit="mm"))


def count(positions: Positions, progress: Progress) -> Counted:
    load_libraries()
    from analysis.colony.counting.count import count_positions
    from analysis.colony.counting.sources import listed

    tracks = [replace(e.trajectory, name=e.name) for e in positions.entries if e.trajectory is not None]
    paths = [_example_file()] if positions.source == EXAMPLE else [Path(each) for each in positions.paths]
    if missing := [path for path in paths if not path.exists()]:
        more = f" So are {len(missing) - 1} more." * (len(missing) > 1)
        raise AntwalkError(
            f"{missing[0]} is missing.{more} If the positions have moved, open them in their new place: "
            "your settings, zones and pictures are kept."
        )
    files = listed(paths) if positions.source == FILES else []
    stamp = _stamp(files)
    counts = count_positions(tracks or paths, positions.settings, progress)
    totals = [np.bincount(each.ant_day, each.weight).astype(float) for each in counts]
    return Counted(positions, counts, files, stamp, totals)


def fit(counted: Counted, settings: ColonySettings, progress: Progress) -> Fitted:
    from analysis.colony.model.analyse import analyse_colonies

    return Fitted(counted, settings, analyse_colonies(counted.counts, settings, progress))


def write(fitted: Fitted, scenery: Scenery, progress: Progress) -> Written:
    from analysis.colony.document import colony_sections

    sections = colony_sections(fitted.counted.counts, fitted.analysis, scenery, progress)
    return Written(fitted, scenery, [page_of(section) for section in sections])


def publish(
    written: Written, study: Path, notes: Sequence[str], destination: Destination, progress: Progress
) -> Published:
    from analysis.colony.document import ColonyOrigin, publish_colonies

    counted, analysis = written.fitted.counted, written.fitted.analysis
    if not counted.is_current():
        raise AntwalkError(
            "The files of positions have changed or moved since they were counted. "
            "Choose “Read the positions again” in the Colony menu, and then publish."
        )
    for path in counted.positions.paths:
        if destination.folder.resolve().is_relative_to(path):
            raise AntwalkError(
                f"{destination.folder}: lies in {path}, where results would be taken for positions"
            )
    source = counted.positions.source
    origin = ColonyOrigin(counted.files, [study] * (source == TRACKS), notes)
    counting = counted.positions.settings
    return publish_colonies(
        counted.counts, analysis, counting, written.scenery, destination, origin, progress
    )[0]


def _stamp(files: Sequence[Path]) -> object:
    return [path.exists() and (path.stat().st_size, path.stat().st_mtime_ns) for path in files]


def _example_file() -> Path:
    path = cache_folder() / "generated example colony.parquet"
    if not path.exists():
        with staged_file(path, overwrite=True) as scratch:
            example_colony().write(scratch)
    return path
