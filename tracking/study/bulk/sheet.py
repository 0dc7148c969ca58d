"""Metadata from a spreadsheet with one row for each recording or animal, and such a sheet from a study."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from analysis.errors import AntwalkError
from analysis.tables.dates import is_date, read_dates
from analysis.tables.metadata import FIELDS, NUMBER, all_fields, field_name, parse_number
from analysis.tables.text_table import HEAD_ROWS, NO_NUMBER, Row
from analysis.words import listed
from tracking.study.bulk.fields import ANIMAL, FILE, INDEX, LONGEST_NAME, new_field_name, own_fields
from tracking.study.bulk.file_index import FileIndex
from tracking.study.bulk.filling import Filling, Reading, checked, for_all_animals
from tracking.study.bulk.sheet_files import read_pages, write_rows
from tracking.study.model import Recording

_HEADINGS = {
    FILE: r"(video|file|recording|movie|clip|path)( ?(file|name|path)){0,2}|name",
    ANIMAL: r"animal( in the recording)?",
    INDEX: r"inclin(e|ation) index",
    "inclination": r"(inclination|incline|slope|angle|tilt)( in)?( deg(rees?)?)?",
    "colony": r"(colony|nest)( id| name| no| number)?",
    "temperature": r"(air )?temp(erature)?( deg)?( c| celsius)?",
    "humidity": r"(relative )?(humidity|hum|rh)( rh| pct| percent)?",
    "date": r"(recording )?date",
    "individual": r"(individual|ant)( id| no| number)?",
}
"""A heading with another unit, such as °F or rad, is not taken for the field."""
_SHARE = re.compile(r"0?[.,]0*[1-9]\d*|1([.,]0*)?")
"""What a spreadsheet stores for a cell that shows 50%."""


@dataclass(frozen=True)
class Sheet:
    path: Path
    headings: list[str]
    rows: list[Row]
    """As wide as the headings."""
    fields: list[str]
    """The guess for each column: a field's name, `FILE`, `ANIMAL`, `INDEX`, or nothing to leave it out."""


def read_sheet(path: Path, recordings: Sequence[Recording]) -> Sheet:
    """Of a workbook, the worksheet that names most of the recordings."""
    index = FileIndex(recordings)
    sheets = [_sheet(path, rows, index, set(own_fields(recordings))) for rows in read_pages(path)]
    return max(sheets, key=lambda found: found[0])[1]


def from_sheet(
    recordings: Sequence[Recording],
    sheet: Sheet,
    reading: Reading | None = None,
    fields: Sequence[str] | None = None,
) -> Filling:
    """`fields` corrects the sheet's guess. Rows that fit no recording, or several, are named in the notes."""
    guessed = fields is None
    reading = reading or Reading()
    fields = sheet.fields if fields is None else fields
    _check(sheet.path, fields)
    columns = {
        name: _column(name, [row.cells[place] for row in sheet.rows], sheet, reading)
        for place, name in enumerate(fields)
        if name
    }
    claims, notes = _claims(recordings, sheet, columns)
    texts, failures = {}, {}
    for track in (track for recording in recordings for track in recording.tracks):
        deepest = max((depth for depth, _, _ in claims[track.id]), default=0)
        rows = {line: given for depth, line, given in claims[track.id] if depth == deepest}
        passed_over = [line for depth, line, _ in claims[track.id] if depth != deepest]
        first = next(iter(rows.values()), None)
        if first is None:
            failures[track.id] = "the sheet has no row for it"
        elif any(given != first for given in rows.values()):
            failures[track.id] = f"rows {listed(list(map(str, rows)))} are all about it, and differ"
        else:
            texts[track.id] = first
            notes += [
                f"Row {line} is not used: row {min(rows)} names that file better." for line in passed_over
            ]
            notes += [f"Row {line} repeats row {min(rows)}." for line in list(rows)[1:]]
    if heading := _degrees_or_index(sheet, fields, columns):
        if guessed:
            raise AntwalkError(
                f"{sheet.path}: {heading} may be in degrees or the paper's index of 1 to 5: "
                "call it “inclination (deg)” or “inclination index”"
            )
        notes.append("The inclinations are read as degrees. The paper's 1 to 5 are an inclination index.")
    return checked(texts, failures, list(dict.fromkeys(notes)), reading)


def write_sheet(
    path: Path, recordings: Sequence[Recording], own: Sequence[str] = (), overwrite: bool = False
) -> None:
    """One row for each animal, which `read_sheet` reads back. `own` adds fields that have no value yet."""
    index, names = FileIndex(recordings), [*FIELDS, *dict.fromkeys([*own, *own_fields(recordings)])]
    several = any(len(recording.tracks) > 1 for recording in recordings)
    rows = [[FILE, *[ANIMAL] * several, *names]]
    for recording in recordings:
        for number, track in enumerate(recording.tracks, 1):
            texts = all_fields(track.metadata)
            rows.append(
                [index.name_for(recording), *[str(number)] * several, *(texts.get(n, "") for n in names)]
            )
    write_rows(path, rows, overwrite)


def _degrees_or_index(sheet: Sheet, fields: Sequence[str], columns: Mapping[str, Sequence[str]]) -> str:
    """The heading of inclinations that are all from 1 to 5, unless it says that they are degrees."""
    values = set(columns.get("inclination", ())) - {""}
    heading = sheet.headings[fields.index("inclination")] if values and values <= {*"12345"} else ""
    return "" if re.search("deg|[°º]", heading, re.IGNORECASE) else heading


def _meaning(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W_º]+", heading.lower()))
    return next((name for name, spellings in _HEADINGS.items() if re.fullmatch(spellings, words)), "")


def _sheet(path: Path, rows: list[Row], index: FileIndex, own: set[str]) -> tuple[int, Sheet]:
    """With the number of rows that name a recording. The header is the likeliest row above the first."""

    def names_one(cell: str) -> bool:
        return bool(cell and not _meaning(cell) and index.find(cell).recordings)

    def likeness(place: int) -> tuple[int, int]:
        cells = list(filter(None, rows[place].cells))
        return (len(set(filter(None, map(_meaning, cells)))), len(cells)) if len(cells) > 1 else (-1, 0)

    top = range(min(len(rows), HEAD_ROWS))
    header = max(top, key=likeness)
    if likeness(header)[0] < 1:
        first = next((p for p in top if any(map(names_one, rows[p].cells)) and likeness(p)[1]), len(top))
        header = max(range(first), key=likeness, default=-1)
    width = max(len(row.cells) for row in rows[max(header, 0) :])
    titles = rows[header].cells if header >= 0 else []
    titles, body = (
        _padded(titles, width),
        [Row(line, _padded(cells, width)) for line, cells in rows[header + 1 :]],
    )
    fields = [field_name(title) if field_name(title) in own else _meaning(title) for title in titles]
    # Numbers name a file only under a heading that says so: 3 is more often an ant than 00003.MTS.
    hits = [
        sum(
            names_one(c)
            for c in {row.cells[place] for row in body}
            if name == FILE or not NUMBER.fullmatch(c)
        )
        for place, name in enumerate(fields)
    ]
    key = max(range(width), key=lambda place: (hits[place], fields[place] == FILE))
    key = key if hits[key] or fields[key] == FILE else -1
    guesses: list[str] = []
    for place, (title, name) in enumerate(zip(titles, fields, strict=True)):
        exact = [field_name(other) for other in titles if other is not title]
        if name == FILE or name in guesses or name in exact or not name:
            name = field_name(title)[:LONGEST_NAME].strip()
        guesses.append(FILE if place == key else "" if name == FILE else name)
    headings = [title or f"Column {place}" for place, title in enumerate(titles, 1)]
    return max(hits), Sheet(path, headings, body, guesses)


def _padded(cells: list[str], width: int) -> list[str]:
    return [*cells, *[""] * (width - len(cells))]


def _check(path: Path, fields: Sequence[str]) -> None:
    names = ["inclination" if name == INDEX else name for name in fields if name]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise AntwalkError(f"{path}: two columns give the {twice}")
    if FILE not in names:
        raise AntwalkError(f"{path}: no column holds the names of the recordings' files")
    if not set(names) - {FILE, ANIMAL}:
        raise AntwalkError(f"{path}: no column is headed with a field's name")
    for name in set(names) - {FILE, ANIMAL, *FIELDS}:
        new_field_name(name)


def _column(name: str, cells: list[str], sheet: Sheet, reading: Reading) -> list[str]:
    """In one spelling, however the sheet was saved. The six fields' own rules come later."""
    if name == FILE:
        return cells
    if name in (ANIMAL, INDEX, "colony", "individual"):
        return [re.sub(r"^(\d+)[.,]0$", r"\1", cell) for cell in cells]
    if name == "humidity" and (share := next(filter(_SHARE.fullmatch, cells), None)):
        raise AntwalkError(
            f"{sheet.path}: humidity {share!r} could be a share or a percentage: write percentages as plain "
            "numbers, as in 50"
        )
    if name in FIELDS:
        return ["" if cell in NO_NUMBER else cell for cell in cells]
    known = {cell for cell in cells if cell not in NO_NUMBER}
    try:
        if all(map(NUMBER.fullmatch, known)):
            if not any(re.search(r"^-?0,|,(\d\d?|\d{4,})$", cell) for cell in known):
                for cell in sorted(cell for cell in known if "," in cell):
                    parse_number(cell)
            return [cell.replace(",", ".") for cell in cells]
        if all(map(is_date, known)):
            dates = read_dates(known, reading.date_order)
            for _, date in sorted(dates.items()):
                if isinstance(date, AntwalkError):
                    raise date
            return [str(dates.get(cell, cell)) for cell in cells]
    except AntwalkError as error:
        raise AntwalkError(f"{sheet.path}: {name}: {error}") from None
    return cells


_Claim = tuple[int, int, Mapping[str, str]]
"""How well a row names the file, its line, and its values."""


def _claims(
    recordings: Sequence[Recording], sheet: Sheet, columns: Mapping[str, list[str]]
) -> tuple[dict[str, list[_Claim]], list[str]]:
    """The rows about each track, by its id, and notes on the other rows."""
    index, claims, notes, elsewhere = FileIndex(recordings), defaultdict(list), [], []
    for (line, _), given in zip(sheet.rows, _records(columns), strict=True):
        name, animal = given.pop(FILE), given.pop(ANIMAL, "")
        found, depth, other_folder = index.find(name)
        if len(found) != 1:
            several = f"could be {listed([index.name_for(each) for each in found])}"
            notes.append(
                f"Row {line} ({name or 'no file name'}) {several if found else 'fits no recording'}."
            )
            continue
        tracks = {str(number): track for number, track in enumerate(found[0].tracks, 1)}
        if animal and animal not in tracks:
            notes.append(
                f"Row {line} ({name}) is about animal {animal}, but the recording has {len(tracks)}."
            )
            continue
        elsewhere += [str(line)] * other_folder
        for key, texts in (
            {tracks[animal].id: given} if animal else for_all_animals(found[0], given)
        ).items():
            claims[key].append((depth, line, texts))
    if elsewhere:
        notes.insert(0, f"Matched by file name alone, as the folder differs: row {listed(elsewhere)}.")
    return claims, notes


def _records(columns: Mapping[str, list[str]]) -> Iterator[dict[str, str]]:
    return (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
