"""`antwalk colony`: from positions to the publication of a colony's behaviours."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from analysis.colony.counting.count import count_positions
from analysis.colony.counting.settings import Columns, CountSettings
from analysis.colony.counts import Counts
from analysis.colony.document import MAIN_TABLES, ColonyOrigin, check_pictures, publish_colonies
from analysis.colony.results import ColonyAnalysis
from analysis.colony.scenery import Picture, Scenery, Zone
from analysis.colony.sections.palette import grid_for
from analysis.colony.sections.subject import Subject
from analysis.colony.sections.summary import doubts, summary_lines
from analysis.colony.settings import ColonySettings
from analysis.errors import AntwalkError, Progress, Report
from analysis.publication.content import Destination
from analysis.publication.publish import refuse_earlier
from analysis.tables.sources import ReadOptions
from analysis.trajectory import Trajectory
from analysis.words import listed
from tracking.commands.sources import load_trajectories
from tracking.study.colony_work import TRACKS, ColonyWork, read_work
from tracking.study.store import Study, is_study

Flags = Mapping[str, Any]
_COUNTING = 0.4  # of the progress
_FLAG_FOR = {
    **{
        f"holds {role}": f"--{role.removeprefix('the ')}-column" for role in ("x", "y", "the time", "the ant")
    },
    **dict.fromkeys(("longer period", "shorter period", "period that better fits"), "--period"),
    "larger cells": "--cell",
    "Smaller cells": "--cell",
    "the colony and the ant": "--colony-column, --ant-column, --unread",
}
"""Words of the messages that the window shares, and the flags that they come to here."""


def analyse_colony_paths(
    tables: Sequence[Path], output: Path, flags: Flags, progress: Progress, report: Report
) -> str:
    """Write the publication and return its summary."""
    destination = Destination(output, flags["figure_columns"], flags["tables_only"], flags["overwrite"])
    refuse_earlier(destination, MAIN_TABLES)
    studies, skipped = [path for path in tables if is_study(path)], list[str]()
    files = [path for path in tables if path not in studies]
    if studies and files:
        raise AntwalkError(f"{files[0]}: files of positions and a study cannot be analysed together")
    work = _saved_work(studies)
    given = {field.name: flags[field.name] for field in fields(ColonySettings)}
    settings = replace(work.model, **{name: value for name, value in given.items() if value is not None})
    settings.check()
    for path in files:
        if output.resolve().is_relative_to(path.resolve()):
            raise AntwalkError(f"{output}: lies in {path}, where results would be taken for positions")
    tracks = load_trajectories(studies, ReadOptions(), skipped.append)
    unit = tracks[0].unit if tracks else flags["unit"]
    scale = 1000 if tracks and unit == "m" else 1
    counting, scenery = _counting(flags, scale, work.counting), _scenery(flags, scale, unit, work.scenery)
    if flags["zone"] and tracks:
        scenery = replace(scenery, zones=tuple(_turned_over(scenery.zones, tracks, report)))
    check_pictures(scenery)
    try:
        counts = count_positions(tracks or files, counting, lambda share: progress(_COUNTING * share))
    except AntwalkError as error:
        raise AntwalkError(_with_flag(str(error))) from error
    _check_places(scenery, counts)
    scenery = replace(scenery, followed=tuple(_followed(flags, counts)) or scenery.followed)
    published, analysis = publish_colonies(
        counts,
        settings,
        counting,
        scenery,
        destination,
        ColonyOrigin(files, studies, skipped),
        lambda share: progress(_COUNTING + (1 - _COUNTING) * share),
    )
    for line in (*skipped, *published.notes):
        report(line)
    last = f"The report is {published.report}" if published.report else f"The tables are in {output}"
    return "\n".join([*_summary(counts, analysis, scenery, report), last])


def _saved_work(studies: Sequence[Path]) -> ColonyWork:
    """What the Colony view has set for a single study's own tracks. Flags override it."""
    if len(studies) == 1:
        with Study(studies[0]) as study:
            if (work := read_work(study)).source == TRACKS:
                return work
    return ColonyWork()


def _summary(
    counts: Sequence[Counts], analysis: ColonyAnalysis, scenery: Scenery, report: Report
) -> list[str]:
    subject = Subject(counts, analysis, scenery)
    for note in doubts(subject):
        report(_with_flag(note))
    return list(map(_with_flag, summary_lines(subject)))


def _with_flag(message: str) -> str:
    flag = next((flag for words, flag in _FLAG_FOR.items() if words in message), None)
    return f"{message} ({flag})" if flag and flag not in message else message


def _counting(flags: Flags, scale: float, saved: CountSettings) -> CountSettings:
    """`scale` is the number of the flags' lengths in one of the positions'."""

    def column(name: str | None) -> str | None:
        return "" if name and name.lower() == "none" else name

    named = {field.name: flags[f"{field.name}_column"] for field in fields(Columns)}
    colony = named.pop("colony")
    columns = Columns(
        tuple(filter(column, colony)) if colony else None,
        **{role: column(name) for role, name in named.items()},
    )
    given = {
        **{name: flags[name] and flags[name] / scale for name in ("cell", "tolerance")},
        **{f"{name}_s": flags[name] for name in ("period", "still")},
        **{name: flags[name] or None for name in ("hold", "location_only", "unread")},
    }
    return replace(saved, columns=columns, **{name: v for name, v in given.items() if v is not None})


def _with_details(flags: Flags, flag: str, *details: str) -> Iterator[tuple[Any, ...]]:
    """Each use of a flag such as --zone, with its --zone-name and so on, or None for those."""
    count, columns = len(flags[flag]), [flags[flag]]
    for detail in details:
        values = flags[f"{flag}_{detail}"]
        if values and not count:
            raise AntwalkError(f"--{flag}-{detail} needs --{flag}")
        if len(values) not in (0, 1, count):
            raise AntwalkError(f"give --{flag}-{detail} once for all, or once for each --{flag}")
        columns.append(values if len(values) == count else [values[0] if values else None] * count)
    return zip(*columns, strict=True)


def _scenery(flags: Flags, scale: float, unit: str, saved: Scenery) -> Scenery:
    zones = [
        Zone(
            tuple((x / scale, y / scale) for x, y in outline),
            area,
            colony,
            behaviour and behaviour.upper(),
            name or "zone" + f" {number}" * (len(flags["zone"]) > 1),
        )
        for number, (outline, area, colony, behaviour, name) in enumerate(
            _with_details(flags, "zone", "area", "colony", "behaviour", "name"), 1
        )
    ]
    pictures = [
        Picture(str(path), edges and tuple(edge / scale for edge in edges), area, colony)
        for path, edges, area, colony in _with_details(flags, "picture", "edges", "area", "colony")
    ]
    y_down = flags["y_down"] or saved.y_down
    return Scenery(
        tuple(zones) or saved.zones, tuple(pictures) or saved.pictures, saved.followed, y_down, unit
    )


def _turned_over(zones: Sequence[Zone], tracks: Sequence[Trajectory], report: Report) -> Iterator[Zone]:
    """A study negates a y that points down. Above tracks that are all below 0, a zone must mean that y."""
    negated = not any((track.xy[:, 1] > 0).any() for track in tracks)
    for zone in zones:
        if negated and min(y for _, y in zone.corners) >= 0:
            report(f"The y of “{zone.name}” is taken to point down: the study’s points up, and is negative.")
            zone = replace(zone, corners=tuple((x, -y) for x, y in zone.corners))
        yield zone


def _named(colony: str | None, counts: Sequence[Counts], flag: str) -> list[Counts]:
    if found := [each for each in counts if colony in (None, each.colony)]:
        return found
    names = listed([f"“{each.colony}”" for each in counts])
    raise AntwalkError(f"--{flag}-colony: no colony is called “{colony}”; there are {names}")


def _check_places(scenery: Scenery, counts: Sequence[Counts]) -> None:
    """Before the fit, which is the long part."""
    for flag, laid in ("zone", scenery.zones), ("picture", scenery.pictures):
        for each in laid:
            if not any(grid_for(each.area, own.grids) for own in _named(each.colony, counts, flag)):
                raise AntwalkError(f"--{flag}-area: no position is in an area called {each.area or 'nest'}")


def _followed(flags: Flags, counts: Sequence[Counts]) -> Iterator[tuple[str, str]]:
    for ant, colony in _with_details(flags, "follow", "colony"):
        colonies = _named(colony, counts, "follow")
        if not (homes := [each.colony for each in colonies if ant in each.ants]):
            raise AntwalkError(f"--follow: no ant is called “{ant}”; there are {listed(colonies[0].ants)}")
        yield from ((home, ant) for home in homes)
