"""A quick look at files of positions, for choosing their columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from analysis.colony.counting.columns import guess, match
from analysis.colony.counting.days import Tables, require_one_day, with_dates_settled
from analysis.colony.counting.exports import export_columns, is_export
from analysis.colony.counting.files import Table, naming, open_table, table_paths
from analysis.colony.counting.settings import Columns
from analysis.errors import AntwalkError, Progress, no_progress

PREVIEW_ROWS = 20


@dataclass(frozen=True)
class Description:
    """The names and rows are those of the first file."""

    files: tuple[Path, ...]
    size_bytes: int
    names: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    columns: Columns
    """What would be used. A column that cannot be guessed is empty."""
    problem: str
    """Why these columns would not do, or empty."""


def describe(sources: Sequence[Path], chosen: Columns | None = None) -> Description:
    """Reads only the start of the first file."""
    paths = listed(sources)
    table = open_table(paths[0])
    with naming(paths[0]):
        columns, problem = _guess(table, chosen or Columns(), len(paths) > 1), ""
    try:
        match(table.names, columns)
    except AntwalkError as error:
        problem = f"{paths[0]}: {error}"
    names = list(dict.fromkeys(table.names))
    with naming(paths[0]):
        size = sum(path.stat().st_size for path in paths)
        start = next((cells for cells, _ in table.read(names, rows=PREVIEW_ROWS)), None)
        rows = start[:PREVIEW_ROWS].to_pylist() if start else []
    texts = tuple(tuple("" if row[name] is None else str(row[name]) for name in names) for row in rows)
    return Description(tuple(paths), size, tuple(names), texts, columns, problem)


def listed(sources: Sequence[Path]) -> list[Path]:
    paths = table_paths([Path(source) for source in sources])
    if not paths:
        raise AntwalkError("There are no positions to count")
    for path in paths:
        with naming(path):
            path.stat()
    return paths


def open_tables(paths: Sequence[Path], chosen: Columns, progress: Progress = no_progress) -> Tables:
    """Each file with its own spelling of the columns. All must tell the same things."""
    tables: Tables = []
    for path in paths:
        table = open_table(path)
        with naming(path):
            columns = match(table.names, _guess(table, chosen, len(paths) > 1))
            tables.append((table, columns))
            for role in ("colony", "area", "day"):
                if bool(getattr(columns, role)) != bool(getattr(tables[0][1], role)):
                    raise AntwalkError(
                        f"of this file and {paths[0].name}, only one has a column for the {role}"
                    )
    require_one_day(tables, progress)
    return with_dates_settled(tables, progress)


def _guess(table: Table, chosen: Columns, several_files: bool) -> Columns:
    return guess(table.names, chosen, several_files, export_columns(table) if is_export(table) else {})
