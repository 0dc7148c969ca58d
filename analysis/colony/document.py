"""The whole colony analysis: its sections in reading order, and its publication."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

import msgspec

from analysis.colony.counting.settings import CountSettings
from analysis.colony.counts import Counts
from analysis.colony.model.analyse import analyse_colonies
from analysis.colony.provenance import (
    Chosen,
    Inputs,
    identify,
    kept_with_results,
    picture_copies,
    with_pictures_at,
)
from analysis.colony.results import ColonyAnalysis
from analysis.colony.scenery import Scenery
from analysis.colony.sections.behaviours import behaviours_section, stability_section
from analysis.colony.sections.choice import choice_section
from analysis.colony.sections.individuals import individuals_section
from analysis.colony.sections.overview import colonies_section
from analysis.colony.sections.pictures import picture_fault
from analysis.colony.sections.sequences import sequences_section
from analysis.colony.sections.subject import Subject
from analysis.colony.sections.zones import zone_section
from analysis.colony.settings import ColonySettings
from analysis.errors import AntwalkError, Progress, no_progress
from analysis.publication.content import Destination, Section
from analysis.publication.publish import Publication, Published, publish
from analysis.publication.record import Recipe
from analysis.words import listed

TITLE = "Latent behaviours of a colony"
COMMAND = "colony"
MAIN_TABLES = ("mixtures", "behaviours", "colonies")
_DRAWN_BY = ("analysis.colony.sections.draw_maps", "analysis.colony.sections.draw_points")
_SECTIONS = (
    colonies_section,
    choice_section,
    behaviours_section,
    stability_section,
    zone_section,
    individuals_section,
    sequences_section,
)


@dataclass(frozen=True)
class ColonyOrigin:
    """Where the positions come from. With neither paths nor studies, they are the generated example."""

    paths: Sequence[Path] = ()
    studies: Sequence[Path] = ()
    notes: Sequence[str] = ()
    """What was skipped, such as recordings that are not tracked yet."""


def colony_sections(
    counts: Sequence[Counts],
    analysis: ColonyAnalysis,
    scenery: Scenery = Scenery(),  # noqa: B008 (frozen)
    progress: Progress = no_progress,
) -> Iterator[Section]:
    """Nothing is fitted, drawn or loaded, and long tables make their rows only when they are read."""
    subject = Subject(counts, analysis, scenery)
    for done, make in enumerate(_SECTIONS, 1):
        section = make(subject)
        progress(done / len(_SECTIONS))
        if section.findings:
            yield section


def publish_colonies(
    counts: Sequence[Counts],
    analysis_or_settings: ColonyAnalysis | ColonySettings,
    counting: CountSettings,
    scenery: Scenery,
    destination: Destination,
    origin: ColonyOrigin,
    progress: Progress = no_progress,
) -> tuple[Published, ColonyAnalysis]:
    """Fit the model unless that is done, and write the tables, figures, report, counts and record."""
    given = analysis_or_settings
    settings = given.settings if isinstance(given, ColonyAnalysis) else given
    chosen = Chosen(settings, counting, with_pictures_at(scenery, picture_copies(scenery)))
    inputs = msgspec.to_builtins(identify(origin.paths, origin.studies))
    recipe = Recipe(COMMAND, msgspec.to_builtins(chosen), settings.seed, reading=inputs, notes=origin.notes)
    return publish_recipe(counts, given, scenery, recipe, destination, progress)


def publish_recipe(
    counts: Sequence[Counts],
    given: ColonyAnalysis | ColonySettings,
    scenery: Scenery,
    recipe: Recipe,
    destination: Destination,
    progress: Progress,
) -> tuple[Published, ColonyAnalysis]:
    """As `publish_colonies`, for a recipe that is already written, as when a record is repeated."""
    check_pictures(scenery)
    analyses = [given] if isinstance(given, ColonyAnalysis) else []
    source = _source(msgspec.convert(recipe.reading, Inputs))

    def sections(progress: Progress) -> Iterator[Section]:
        if isinstance(given, ColonySettings):
            analyses.append(analyse_colonies(counts, given, progress))
        first, *rest = colony_sections(counts, analyses[0], scenery)
        yield replace(first, findings=[source, *first.findings])
        yield from rest

    kept = kept_with_results(counts, scenery)
    published = publish(
        Publication(TITLE, sections, recipe, MAIN_TABLES, kept, _DRAWN_BY), destination, progress
    )
    return published, analyses[0]


def check_pictures(scenery: Scenery) -> None:
    """Raises `AntwalkError` for one that cannot be drawn."""
    for picture in scenery.pictures:
        if fault := picture_fault(picture, thorough=True):
            raise AntwalkError(fault)


def _source(inputs: Inputs) -> str:
    names = [PureWindowsPath(path).name for path in (*(file.path for file in inputs.files), *inputs.studies)]
    if names:
        return f"The positions come from {listed(names)}."
    return "This is Antwalk’s generated example. No real ant was observed."
