"""`antwalk repeat`: make a publication again from its record, and compare the two."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from analysis import document
from analysis.errors import AntwalkError, Progress, Report
from analysis.publication.content import Destination
from analysis.publication.publish import Published, refuse_earlier
from analysis.publication.record import (
    RECORD_NAME,
    Record,
    differing_outputs,
    differing_versions,
    find_unchanged,
    read_record,
)
from analysis.publication.tracks import COPY_NAME, Origin, Reading, as_recorded, read_copy
from analysis.tables.sources import read_trajectories
from analysis.walker.settings import AnalysisSettings
from analysis.words import listed


class Verdict(NamedTuple):
    identical: bool
    text: str


def repeat_record(path: Path, folder: Path, overwrite: bool, progress: Progress, report: Report) -> Verdict:
    """`path` is a record, or the folder that holds one."""
    path = path / RECORD_NAME if path.is_dir() else path
    record = read_record(path)
    repeat = {document.COMMAND: _repeat_walkers, "colony": _repeat_colonies}.get(record.recipe.command)
    if not repeat:
        raise AntwalkError(f"{path}: made by `antwalk {record.recipe.command}`, which cannot be repeated")
    destination = Destination(folder, record.columns, record.tables_only, overwrite)
    published = repeat(record, path, destination, progress, report)
    for line in published.notes:
        report(line)
    if versions := differing_versions(record):
        report(f"Versions differ from the record's: {'; '.join(versions)}.")
    if not (different := differing_outputs(record, published.record)):
        return Verdict(True, f"{folder}: all {len(record.outputs)} files are identical to the recorded ones.")
    tables = "" if any(name.endswith(".csv") for name in different) else " Every table is identical."
    return Verdict(False, f"{folder}: not identical to the recorded files: {listed(different)}.{tables}")


def _repeat_walkers(
    record: Record, path: Path, destination: Destination, progress: Progress, report: Report
) -> Published:
    refuse_earlier(destination, document.MAIN_TABLES)
    recipe = record.recipe
    try:
        settings = msgspec.convert(recipe.settings, AnalysisSettings)
        reading = msgspec.convert(recipe.reading, Reading)
    except msgspec.ValidationError as error:
        raise AntwalkError(f"{path}: damaged: {error}") from error
    if unknown := sorted(set(recipe.settings) - set(vars(settings))):
        raise AntwalkError(f"{path}: has settings that this Antwalk does not know: {listed(unknown)}")
    paths = [find_unchanged(source, path.parent) for source in recipe.sources]
    if reading.copied:
        trajectories = read_copy(record, path.parent)
        report(f"{path.parent / COPY_NAME}: used these tracks, which were kept when the record was made.")
    else:
        trajectories = as_recorded(read_trajectories(paths, reading.options), reading.tracks)
    studies = [Path(study) for study in reading.studies]
    origin = Origin(paths, reading.options, recipe.notes, studies, reading.copied)
    return document.publish_walkers(trajectories, settings, destination, origin, progress)[0]


def _repeat_colonies(
    record: Record, path: Path, destination: Destination, progress: Progress, report: Report
) -> Published:
    from analysis.colony import document, provenance

    refuse_earlier(destination, document.MAIN_TABLES)
    counts, chosen = provenance.recorded(record, path)
    report(f"{path.parent / provenance.COUNTS_NAME}: used these counts, and not the positions.")
    return document.publish_recipe(
        counts, chosen.model, chosen.scenery, record.recipe, destination, progress
    )[0]
