"""One action that writes an analysis's tables, figures, report and record."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from analysis.errors import AntwalkError, Progress, no_progress
from analysis.output import files_in, refuse_existing
from analysis.publication.content import WIDTHS_MM, Attachment, Destination, Document, Plot, Section
from analysis.publication.folder import publication_folder
from analysis.publication.record import (
    FORMAT_VERSION,
    RECORD_NAME,
    Recipe,
    Record,
    checksums,
    versions,
    write_record,
)
from analysis.publication.tables import write_table
from analysis.publication.workshop import Workshop
from analysis.words import listed

REPORT_NAME = "report.html"
FIGURES, TABLES = "figures", "tables"
FIGURE_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class Publication:
    title: str
    sections: Callable[[Progress], Iterable[Section]]
    """Computes them. A section's figures are drawn while the next is computed."""
    recipe: Recipe
    main_tables: Collection[str] = ()
    """The names of those that go at the top of the folder."""
    attachments: Sequence[Attachment] = ()
    drawn_by: Sequence[str] = ()
    """If there will be many plots, their modules: processes import them while sections are computed."""


@dataclass(frozen=True)
class Published:
    record: Record
    report: Path | None
    notes: Sequence[str]
    """For the user: what was left out, and why."""


def refuse_earlier(destination: Destination, main_tables: Collection[str]) -> None:
    """Raise `AlreadyExists` before the work, and not after it."""
    names = (*(f"{name}.csv" for name in main_tables), RECORD_NAME, REPORT_NAME)
    refuse_existing((destination.folder / name for name in names), destination.overwrite)


def publish(
    publication: Publication, destination: Destination, progress: Progress = no_progress
) -> Published:
    """Everything appears in the folder, or nothing does. This may run on any thread."""
    if destination.columns not in WIDTHS_MM:
        raise AntwalkError(f"Figures are 1 or 2 columns wide, not {destination.columns}.")
    refuse_earlier(destination, publication.main_tables)
    with publication_folder(destination.folder, destination.overwrite) as scratch:
        document, left_out, boxes = _write_parts(publication, destination, scratch, progress)
        if not destination.tables_only:
            from analysis.publication.report import report_html

            html = report_html(document, scratch, publication.recipe, publication.attachments, left_out)
            (scratch / REPORT_NAME).write_bytes(html.encode())
        outputs = checksums(files_in(scratch), scratch)
        record = Record(
            FORMAT_VERSION,
            versions(),
            destination.columns,
            destination.tables_only,
            publication.recipe,
            outputs,
        )
        write_record(record, scratch)
        progress(1.0)
    notes = [f"{name} is left out: {reason}" for name, reason in left_out.items()]
    if boxes:
        notes.append(f"No font was found for {listed(sorted(boxes))}: the PDF and PNG figures show boxes.")
    if others := _not_ours(destination.folder, record):
        notes.append(f"{destination.folder}: not part of these results, and left alone: {listed(others)}")
    return Published(record, None if destination.tables_only else destination.folder / REPORT_NAME, notes)


def _write_parts(
    publication: Publication, destination: Destination, scratch: Path, progress: Progress
) -> tuple[Document, dict[str, str], set[str]]:
    """Also returns why attachments are left out, and the letters for which the figures have no font."""
    computing = 0.95 if destination.tables_only else 0.6
    sections: list[Section] = []
    with Workshop() as workshop:
        if publication.drawn_by and not destination.tables_only:
            workshop.prepare(("analysis.publication.figures", *publication.drawn_by))
        for section in publication.sections(lambda share: progress(computing * share)):
            # Not earlier, since the work before the first section keeps every core busy, and may fail.
            for extra in () if sections else publication.attachments:
                workshop.add(extra.name, partial(_attach, extra, scratch.absolute()), extra.seconds)
            sections.append(section)
            for plot in () if destination.tables_only else section.plots:
                job = partial(_draw, plot, scratch.absolute() / FIGURES, destination.columns)
                workshop.add(f"{FIGURES}/{plot.name}", job, FIGURE_SECONDS)
            for table in section.tables:
                write_table(table, scratch if table.name in publication.main_tables else scratch / TABLES)
        results = workshop.finish(lambda share: progress(computing + (0.99 - computing) * share))
    reasons = {extra.name: why for extra in publication.attachments if (why := results.pop(extra.name))}
    return Document(publication.title, sections), reasons, set().union(*results.values())


def _draw(plot: Plot, folder: Path, columns: int) -> set[str]:
    from analysis.publication.figures import missing_letters, save_plot

    save_plot(plot, folder, columns)
    return missing_letters(folder / f"{plot.name}.svg")


def _attach(attachment: Attachment, folder: Path) -> str | None:
    try:
        attachment.write(folder / attachment.name)
    except AntwalkError as error:
        return str(error)
    return None


def _not_ours(folder: Path, record: Record) -> list[str]:
    """Files that lie among the results and could be taken for them."""
    places = {FIGURES, TABLES} | {name.split("/")[0] for name in record.outputs}
    files = [folder / REPORT_NAME, *(file for place in sorted(places) for file in files_in(folder / place))]
    names = (file.relative_to(folder).as_posix() for file in files if file.is_file() and file.name[0] != ".")
    return [name for name in names if name not in record.outputs]
