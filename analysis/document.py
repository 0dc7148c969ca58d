"""The whole walker analysis: its sections in reading order, and its publication."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import msgspec

from analysis.errors import AntwalkError, Progress, no_progress
from analysis.inference.wording import field_of
from analysis.publication.content import Attachment, Destination, Section
from analysis.publication.publish import Publication, Published, publish
from analysis.publication.record import Recipe
from analysis.publication.tracks import Origin, copy_of, describe
from analysis.tables.paper_export import export_paper_format
from analysis.trajectory import Trajectory
from analysis.walker.results import Analysis, analyse
from analysis.walker.settings import AnalysisSettings
from analysis.walker.tables import main_tables
from analysis.walker.wording import length_text
from analysis.words import counted

TITLE = "Boltzmann walker analysis"
COMMAND = "analyze"
MAIN_TABLES = ("summary", "sectors", "segments", "excluded")
_DRAWN_BY = ("analysis.inference.group_figure", "analysis.paper.drawing.recovery")
_BEFORE_FIGURE_5 = 4  # sections
_EXPORTED_ROWS_PER_S = 200_000


def walker_sections(analysis: Analysis, progress: Progress = no_progress) -> Iterator[Section]:
    """Each as soon as it is ready: the ants and the estimates, then the paper's figures in its order."""
    yield _ants_section(analysis)
    if analysis.groups:
        heading = field_of(analysis) + " (°)" * (field_of(analysis) == "inclination")
        yield from (_with_group_heading(section, heading) for section in _results(analysis, progress))
    progress(1.0)


def _results(analysis: Analysis, progress: Progress) -> Iterator[Section]:
    from analysis.inference.sections import inference_sections

    headline, by_heading, by_group = inference_sections(analysis, lambda share: progress(0.1 * share))
    yield from (headline, by_group)
    from analysis.paper.sections import paper_sections

    figures = paper_sections(analysis, lambda share: progress(0.1 + 0.9 * share))
    yield from islice(figures, _BEFORE_FIGURE_5)
    yield by_heading
    yield from figures


def _with_group_heading(section: Section, heading: str) -> Section:
    """People read what the groups are, where programs read `group`."""
    tables = [
        replace(table, headings={"group": heading, **table.headings}) if "group" in table.columns else table
        for table in section.tables
    ]
    return replace(section, tables=tables)


def publish_walkers(
    trajectories: Sequence[Trajectory],
    settings: AnalysisSettings,
    destination: Destination,
    origin: Origin = Origin(),  # noqa: B008 (frozen)
    progress: Progress = no_progress,
) -> tuple[Published, Analysis]:
    """Analyse the tracks, and write the data set, tables, figures, report and record."""
    settings.check()
    analyses: list[Analysis] = []

    def sections(progress: Progress) -> Iterator[Section]:
        first = 1.0 if destination.tables_only else 0.5
        analysis = analyse(trajectories, settings, lambda share: progress(first * share))
        if not analysis.groups:
            out = analysis.excluded[0]
            raise AntwalkError(f"no track can be analysed; {out.ant}: {out.reason}")
        analyses.append(analysis)
        if destination.tables_only:
            yield _ants_section(analysis)
        else:
            yield from walker_sections(analysis, lambda share: progress(first + (1 - first) * share))

    return publish_sections(sections, trajectories, settings, destination, origin, progress), analyses[0]


def publish_sections(
    sections: Callable[[Progress], Iterable[Section]],
    trajectories: Sequence[Trajectory],
    settings: AnalysisSettings,
    destination: Destination,
    origin: Origin,
    progress: Progress,
) -> Published:
    """`sections` computes the results of these tracks and settings, or returns those on the screen."""
    sources, reading = describe(trajectories, origin, destination.folder)
    chosen, read = msgspec.to_builtins(settings), msgspec.to_builtins(reading)
    recipe = Recipe(COMMAND, chosen, settings.seed, sources, read, origin.notes)
    attachments = [] if destination.tables_only else [_data_set([t for t in trajectories if not t.excluded])]
    if reading.copied:
        attachments.append(copy_of(trajectories))
    publication = Publication(TITLE, sections, recipe, MAIN_TABLES, attachments, _DRAWN_BY)
    return publish(publication, destination, progress)


def _data_set(trajectories: Sequence[Trajectory]) -> Attachment:
    return Attachment(
        "dataset",
        "Every track in the format of Khuong et al. (2013), untrimmed and at its own frame rate.",
        partial(export_paper_format, trajectories),
        sum(map(len, trajectories)) / _EXPORTED_ROWS_PER_S,
    )


def _ants_section(analysis: Analysis) -> Section:
    groups, left_out = analysis.groups, len(analysis.excluded)
    ants = sum(len(group.ants) for group in groups)
    points = sum(len(group.observed.walk) for group in groups)
    segments = sum(len(group.segments) for group in groups)
    field = field_of(analysis)
    grouping = f", in {len(groups)} groups by {field}" if len(groups) > 1 else ""
    size = f"{points:,} positions, cut into {counted(segments, 'segment')}"
    findings = [
        f"{_ants_were(ants)} analysed{grouping}: {size}." if ants else "No ant could be analysed.",
        f"{_ants_were(left_out)} left out." if left_out else "None of the chosen tracks was left out.",
    ]
    if analysis.unit == "px":
        findings.append("The tracks have no scale, so all lengths are in pixels.")
    return Section(
        "Ants",
        findings,
        tables=main_tables(analysis),
        methods=" ".join(_methods(analysis)) if groups else "",
    )


def _methods(analysis: Analysis) -> Iterator[str]:
    settings, groups = analysis.settings, analysis.groups
    ants, left_out = sum(len(group.ants) for group in groups), len(analysis.excluded)

    def length(*values: float) -> str:
        return " to ".join(dict.fromkeys(length_text(end(values), analysis.unit) for end in (min, max)))

    yield (
        f"The {'path' if ants == 1 else 'paths'} of {counted(ants, 'ant')} {'was' if ants == 1 else 'were'} "
        "described by the Boltzmann walker of Khuong et al. (2013)"
        + f", in {len(groups)} groups by {field_of(analysis)}" * (len(groups) > 1)
        + f"; {left_out} more {'was' if left_out == 1 else 'were'} left out" * bool(left_out)
        + "."
    )
    limits = []
    if settings.start_radius:
        limits.append(f"began when the ant was {length(settings.start_radius)}")
    if settings.exit_radius:
        limits.append(f"ended when {'it' if limits else 'the ant'} passed {length(settings.exit_radius)}")
    yield (
        f"Each path {' and '.join(limits)} from its first position."
        if limits
        else "No path was trimmed by a radius."
    )
    x, y = length(*(group.noise.x for group in groups)), length(*(group.noise.y for group in groups))
    yield f"The noise of the positions, from second differences over several lags, was {x} in x and {y} in y."
    origin = "as set" if settings.epsilon else "chosen from the noise and the length of a step"
    epsilon = length(*(group.observed.epsilon for group in groups))
    yield (
        "Pauses were set aside, and paths were cut into straight segments by bottom-up merging (their "
        f"Algorithm 1), with a tolerance ε of {epsilon}, {origin}"
        f"{' and then scaled by speed' * settings.scale_epsilon}. No segment or turn spans a gap in a track."
    )


def _ants_were(count: int) -> str:
    return f"{counted(count, 'ant')} {'was' if count == 1 else 'were'}"
