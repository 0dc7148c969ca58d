import re
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import AntwalkError
from analysis.tables import files
from analysis.tables.options import ReadOptions
from analysis.tables.paper_export import export_paper_format
from analysis.tables.sources import is_table, read_trajectories
from analysis.tables.track_csv import write_track_csv
from analysis.trajectory import Metadata
from tests.analysis.tables.tracks import assert_same, eventful, walk

NAME = "3-A-26-50-20120615-04.txt"
PAPER = "a\tb\tc\td\te\tf\tg\th\ti\tj\n" + "".join(
    f"3\tA\t26\t50\t20120615\t4\t{i}\t{i / 25}\t{x}\t{y}\n" for i, (x, y) in enumerate(walk().xy.tolist())
)


@pytest.fixture(params=["paper", "csv"])
def clean(request, tmp_path):
    """The text of one track, with tabs, in either format."""
    write_track_csv(tmp_path / "clean.csv", walk(), walk().xy * 2000)
    return PAPER if request.param == "paper" else (tmp_path / "clean.csv").read_text().replace(",", "\t")


def read(tmp_path, data, name="track.txt", **options):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_trajectories([tmp_path / name], ReadOptions(**options))


AS_SAVED = {
    "commas": lambda text: text.replace("\t", ","),
    "spaces": lambda text: text.replace("\t", " "),
    "padded": lambda text: text.replace("\t", " ; "),
    "decimal commas": lambda text: text.replace(".", ","),
    "semicolons": lambda text: text.replace("\t", ";").replace(".", ","),
    "quoted": lambda text: '"' + text.replace(".", ",").replace("\t", '","').replace("\n", '"\n"')[:-1],
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CR": lambda text: text.replace("\n", "\r"),
    "title": lambda text: f"Fourmis, été 2012\n\n{text}".encode("cp1252"),
    "empty rows": lambda text: text.replace("\n", "\n\n\t\t\t\n  \n"),
    "empty column": lambda text: text.replace("\n", "\t\n"),
    "empty columns in some rows": lambda text: text[:-1] + "\t\t\n",
    "capitals": lambda text: text.upper(),
    "no last line break": lambda text: text[:-1],
    "date": lambda text: text.replace("20120615", "15/06/2012").replace("2012-06-15", "June 15, 2012"),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(tmp_path, clean, how):
    assert_same(*read(tmp_path, AS_SAVED[how](clean)), walk())


DAMAGE = {
    r"line 4: t '0\.o8' is not a number": lambda text: text.replace("\t0.08\t", "\t0.o8\t"),
    "line 4: the time is not after": lambda text: re.sub(r"\t0\.(08|2)\t", "\t0.04\t", text),
    "line 4: the time is missing": lambda text: text.replace("\t0.08\t", "\t\t").replace("\t0.2\t", "\t\t"),
    "line 4: t is infinite": lambda text: text.replace("\t0.08\t", "\tinf\t"),
    "line 4: the frame is not after": lambda text: re.sub(r"\d(\t0\.(08|2)\t)", r"1\1", text),
    "line 4: more fields": lambda text: text.replace("\t0.08\t", "\t0\t08\t"),
    "decimal mark ambiguous": lambda text: text.replace("\t0.08\t", "\t0,08\t"),
    "line 31: the file ends in the middle": lambda text: text[: text.rindex("\t1.16\t") + 4],
    "zero bytes": lambda text: text + "\0" * 50,
    "never closed": lambda text: text.replace("\t0.08\t", '\t"0.08\t'),
    "is ambiguous": lambda text: text.replace("20120615", "5/6/2012").replace("2012-06-15", "5/6/2012"),
    "more than one temperature": lambda text: text.replace("\tA\t26\t", "\tA\t27\t", 1),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_track_in_a_folder_is_an_error(tmp_path, clean, cause):
    (tmp_path / "track.txt").write_text(DAMAGE[cause](clean))
    with pytest.raises(AntwalkError, match=rf"track\.txt: .*{cause}"):
        read_trajectories([tmp_path])


@pytest.mark.parametrize("stray", ["2\t0.04\t", "2\t\t", "2\t99\t", "1\t0.08\t"])
def test_a_stray_row_is_reported_and_costs_no_other(tmp_path, clean, stray):
    (path := tmp_path / "track.txt").write_text(clean.replace("2\t0.08\t", stray))
    (track,) = read_trajectories([path], report=(said := []).append)
    assert said == [f"{path}: left out 1 row out of the order of time (line 4)"]
    assert_same(track, walk().rows(walk().frame != 2))


def test_no_header_is_needed_and_a_damaged_first_row_is_not_taken_for_one(tmp_path):
    bare = PAPER.partition("\n")[2]
    assert_same(*read(tmp_path, bare), walk())
    with pytest.raises(AntwalkError, match="line 1: x '\\?' is not a number"):
        read(tmp_path, bare.replace("0.0\t0.0\n", "?\t0.0\n", 1))


@pytest.mark.parametrize("text", ["", PAPER[:20], "\x01\x02\x03"])
def test_an_emptied_file_with_a_tracks_name_is_an_error(tmp_path, text):
    with pytest.raises(AntwalkError, match="named like a track"):
        read(tmp_path, text, NAME)


def test_joined_files_come_apart_but_a_slip_makes_no_new_ant(tmp_path):
    second = PAPER.partition("\n")[2].replace("\tA\t", "\tB\t")
    tracks = read(tmp_path, PAPER + second)
    assert [(t.name, t.metadata.colony, len(t)) for t in tracks] == [
        ("track", "A", 30),
        ("track (2)", "B", 30),
    ]
    with pytest.raises(AntwalkError, match=r"line 4: .* changes while the time runs on"):
        read(tmp_path, PAPER.replace("\t4\t2\t", "\t5\t2\t"))


def test_a_rate_replaces_the_papers_times(tmp_path):
    assert read(tmp_path, PAPER, fps=2)[0].t[:3].tolist() == [0, 0.5, 1]


def test_zips_within_zips_within_folders(tmp_path):
    with zipfile.ZipFile(tmp_path / "Incline3.zip", "w") as inner:
        inner.writestr(f"Incline3/{NAME}", PAPER)
        inner.writestr(f"__MACOSX/Incline3/{NAME}", b"\0\5\x16\7")
        inner.writestr(f"Incline3/._{NAME}", b"\0\5\x16\7")
    (tmp_path / "a/b").mkdir(parents=True)
    with zipfile.ZipFile(tmp_path / "a/b/S1.ZIP", "w") as outer:
        outer.write(tmp_path / "Incline3.zip", "Incline3.zip")
    assert_same(*read_trajectories([tmp_path / "a"], report=pytest.fail), walk())


def test_an_ant_met_again_counts_once_and_other_files_are_reported(tmp_path):
    export_paper_format([eventful()], tmp_path)
    shutil.unpack_archive(tmp_path / "Incline3.zip", tmp_path)
    shifted = replace(eventful(), t=eventful().t + 3, xy=eventful().xy + 0.1, metadata=Metadata())
    write_track_csv(tmp_path / "A.csv", shifted, shifted.xy)
    (tmp_path / "summary.csv").write_text("group,n_ants\n30,1\n")
    (tmp_path / "ant.mp4").touch()
    said = []
    assert_same(*read_trajectories([tmp_path], report=said.append), eventful())
    assert [sum(word in line for line in said) for word in ("the same track", "summary.csv", ".mp4")] == [
        2,
        1,
        1,
    ]
    assert len(said) == 4


def test_different_ants_of_one_file_name_are_told_apart(tmp_path):
    for seed, folder in enumerate("ab"):
        (tmp_path / folder).mkdir()
        write_track_csv(tmp_path / folder / "track.csv", walk(seed), walk(seed).xy)
    said = []
    assert [track.name for track in read_trajectories([tmp_path], report=said.append)] == [
        "a/track",
        "b/track",
    ]
    assert "both are kept" in said[0]


def test_a_named_path_must_hold_a_track(tmp_path):
    with pytest.raises(AntwalkError, match="holds no track"):
        read_trajectories([tmp_path])
    with pytest.raises(AntwalkError, match="no such file"):
        read_trajectories([tmp_path / "gone.csv"])
    with pytest.raises(AntwalkError, match=r"notes\.txt: is not a track"):
        read(tmp_path, "a,b\n1,2\n", "notes.txt")
    with pytest.raises(AntwalkError, match=r"a\.zip: the zip is damaged"):
        read(tmp_path, "PK", "a.zip")


@pytest.mark.parametrize("limit", ["MAX_ZIP_BYTES", "MAX_ZIP_FILES", "MAX_ZIP_DEPTH", "MAX_FILE_BYTES"])
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    export_paper_format([walk()], tmp_path)
    monkeypatch.setattr(files, limit, 0)
    with pytest.raises(AntwalkError, match="limit"):
        read_trajectories([tmp_path])


def test_tables_are_told_from_videos_and_image_folders(tmp_path):
    (tmp_path / "0001.png").touch()
    assert not is_table(tmp_path) and not is_table(tmp_path / "a.mp4")
    (tmp_path / "a.TXT").touch()
    assert is_table(tmp_path) and is_table(tmp_path / "a.zip")


HEADED = "Incline\tColony\tTemperature\tHumidity\tDate\tAnt\tFrame\tTime\tX\tY\n" + PAPER.partition("\n")[2]


def with_columns(text, order):
    return "".join("\t".join(line.split("\t")[i] for i in order) + "\n" for line in text.splitlines())


def test_columns_may_move_under_a_known_header(tmp_path):
    assert_same(*read(tmp_path, with_columns(HEADED, [9, 8, 7, 6, 5, 4, 3, 2, 1, 0])), walk())


@pytest.mark.parametrize(
    ("text", "gone"), [(HEADED, 7), (HEADED, 9), (PAPER, 9)], ids=["time", "Y", "unnamed y"]
)
def test_ten_columns_less_one_are_not_read_as_nine(tmp_path, text, gone):
    with pytest.raises(AntwalkError, match="is missing"):
        read(tmp_path, with_columns(text, [i for i in range(10) if i != gone]))


def test_a_plain_table_of_a_real_ant(shared_data):
    path = shared_data / "tracks/trajr_polyrhachis_3542.csv"
    written = np.genfromtxt(path, delimiter=",", skip_header=1, usecols=(0, 1, 3, 4))
    (track,) = read_trajectories([path], ReadOptions(scale_mm=220 / 720))
    assert track.unit == "m"
    assert np.column_stack([track.frame, track.t]).tolist() == written[:, :2].tolist()
    assert track.xy == pytest.approx(written[:, 2:] * 0.22 / 720)
