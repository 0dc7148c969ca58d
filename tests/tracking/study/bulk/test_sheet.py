import datetime
import itertools

import openpyxl
import pytest

from analysis.errors import AntwalkError
from tests.tracking.study.bulk.recordings import named, outcome
from tracking.study.bulk.fields import with_values
from tracking.study.bulk.sheet import from_sheet, read_sheet, write_sheet
from tracking.study.bulk.sheet_files import from_text, to_text

RECORDINGS = named("day 1/Fourmi é.mp4", "day 1/00007.MTS", "day 2/00007.MTS")
HEADER = ["Video", "Temp (°C)", "Date", "Ant", "Mass", "Fed on"]
ROWS = [
    ["Fourmi é.mp4", 26.5, datetime.date(2012, 4, 3), "4", 1.25, datetime.date(2012, 3, 30)],
    ["day 1/00007.MTS", 25, datetime.date(2012, 6, 15), "5", 2.5, datetime.date(2012, 6, 1)],
    ["day 2/00007.MTS", 24.5, datetime.date(2012, 6, 16), "6", 3, datetime.date(2012, 6, 2)],
]
TRUTH = [
    dict(zip(("temperature", "date", "individual", "mass", "fed on"), map(str, row[1:]), strict=True))
    for row in ROWS
]


def read(path, text=None, recordings=RECORDINGS):
    if text is not None:
        path.write_text(text, "utf-8")
    filling = from_sheet(recordings, read_sheet(path, recordings))
    return outcome(recordings, filling), filling.notes


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ","), ("\t", ",")])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_reads_alike_however_it_was_saved(tmp_path, separator, mark, encoding):
    spellings = itertools.cycle(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%Y/%m/%d"])
    for end, title, case in itertools.product(["\n", "\r\n"], [[], [["Ants of 2012"], []]], [str, str.upper]):
        spelling = next(spellings)

        def cell(value, spelling=spelling):
            if isinstance(value, datetime.date):
                return value.strftime(spelling)
            return value if isinstance(value, str) else str(value).replace(".", mark)

        rows = [*title, HEADER, ROWS[0], [""] * 6, *ROWS[1:], []]
        text = "".join(case(separator.join(map(cell, row))) + end for row in rows)
        (tmp_path / "s.csv").write_bytes(text.encode(encoding))
        assert read(tmp_path / "s.csv") == (TRUTH, ())


def test_a_workbook_is_read_from_the_worksheet_that_names_the_files(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me", "first"])
    page = book.create_sheet()
    for row in (["Ants", "2012"], HEADER, *ROWS):
        page.append(row)
    book.save(tmp_path / "s.xlsx")
    assert read(tmp_path / "s.xlsx") == (TRUTH, ())


def test_rows_that_fit_none_or_several_are_named(tmp_path):
    text = "file,colony\nFOURMI É,A\nfourmi é.avi,B\n7,C\nother.mp4,D\nD:\\old\\day 2\\00007.mts,E\n"
    found, notes = read(tmp_path / "s.csv", text)
    assert found == ["rows 2, 3 are all about it, and differ", "the sheet has no row for it", {"colony": "E"}]
    assert notes == (
        "Row 4 (7) could be day 1/00007.MTS, day 2/00007.MTS.",
        "Row 5 (other.mp4) fits no recording.",
    )


def test_another_unit_is_not_taken_for_the_field(tmp_path):
    found, _ = read(tmp_path / "s.csv", "file,Temperature (°F),slope (rad)\nFourmi é,68,0.5\n")
    assert found[0] == {"temperature (°f)": "68", "slope (rad)": "0.5"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("s.csv", "", "empty"),
        ("s.xlsx", "file,colony", "not an Excel workbook"),
        ("s.ods", "x", "save the sheet as"),
        ("s.csv", "colony,diet\nA,b\n", "no column holds the names"),
        ("s.csv", "file,colony,Colony\nFourmi é,A,B\n", "two columns give the colony"),
        ("s.csv", "file;mass\nFourmi é;1,500\n", "ambiguous"),
        ("s.csv", "file,RH\nFourmi é,0.55\n", "a share or a percentage"),
        ("s.csv", "file,fed\nFourmi é,03/04/2012\n", "could be 2012-03-04 or"),
    ],
)
def test_what_is_unclear_is_refused_by_name(tmp_path, name, text, cause):
    with pytest.raises(AntwalkError, match=cause) as refusal:
        read(tmp_path / name, text)
    assert name in str(refusal.value)


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".tsv"])
def test_a_saved_sheet_reads_back_and_holds_no_formula(tmp_path, suffix):
    blank = [*RECORDINGS, *named("=pair.mp4", animals=2)]
    texts = {"colony": "=1+1", "temperature": "-2.5", "date": "2012-03-04", "name": 'a "b"; c, d'}
    tracks = [track for each in blank for track in each.tracks]
    filled = with_values(blank, {t.id: texts | {"individual": f"0{n}"} for n, t in enumerate(tracks)})
    write_sheet(path := tmp_path / f"s{suffix}", filled, ["diet"])
    assert from_sheet(blank, read_sheet(path, blank)).applied(blank) == filled
    if suffix == ".xlsx":
        assert all(cell.data_type != "f" for row in openpyxl.load_workbook(path).active for cell in row)
    else:
        assert path.read_text("utf-8").count("'=") == path.read_text("utf-8").count("=") == 7


def test_the_clipboard_keeps_empty_cells_and_formulas_as_text():
    rows = [["=A1", "-2.5"], ["", 'say "hi"']]
    assert to_text(rows).startswith("'=A1\t-2.5\n") and from_text(to_text(rows)) == rows
    assert from_text('a\r\n\r\n"two\nlines"\r\n') == [["a"], [""], ["two lines"]]


def test_inclinations_of_1_to_5_need_a_heading_that_says_what_they_are(tmp_path):
    def inclinations(heading):
        rows = f"Video,{heading}\nFourmi é.mp4,1\nday 1/00007.MTS,3\nday 2/00007.MTS,5\n"
        return [each["inclination"] for each in read(tmp_path / "a.csv", rows)[0]]

    assert inclinations("Incline (°)") == ["1", "3", "5"]
    assert inclinations("Incline index") == ["0", "30", "60"]
    with pytest.raises(AntwalkError, match="Incline may be in degrees or the paper's index"):
        inclinations("Incline")
