"""Generated tables, whose truth is the walk that they were written from."""

import datetime
import json

import h5py
import msgspec
import numpy as np
import openpyxl
import pytest

from analysis.errors import AntwalkError
from analysis.tables import workbook
from analysis.tables.foreign import sleap_hdf5
from analysis.tables.options import ReadOptions
from analysis.tables.order import without_strays
from analysis.tables.sources import read_trajectories
from main import main
from tests.analysis.tables.test_sources import AS_SAVED
from tests.analysis.tables.tracks import assert_same

N = 12
A, B = (np.random.default_rng(seed).uniform(1, 3, (N, 2)).cumsum(axis=0).round(3) for seed in (1, 2))
T = np.arange(N) / 4
DOWN = (1, -1)


def table(header, row, n=N):
    """`row` is a template for frame i, time t, and the positions (x, y) and (u, v) of two ants."""
    cells = ({"i": i, "t": T[i], "ms": 250 * i, "s": f"{T[i]:06.3f}"} for i in range(n))
    rows = (row.format(**c, x=x, y=y, u=u, v=v) for c, (x, y), (u, v) in zip(cells, A, B, strict=False))
    return "\n".join(filter(None, [header, *rows])) + "\n"


@pytest.fixture
def read(tmp_path):
    def read(data, name="walk.csv", **options):
        if data is not None:
            (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_trajectories([tmp_path / name], ReadOptions(**options), read.said.append)

    read.said = []
    return read


def check(tracks, *walks):
    assert len(tracks) == len(walks)
    for track, walk in zip(tracks, walks, strict=True):
        np.testing.assert_allclose(track.t - track.t[0], T, atol=1e-9)
        np.testing.assert_allclose(track.xy, walk)


DLC = "scorer,n,n,n,n,n,n\nindividuals,a,a,a,single,single,single\nbodyparts,p,p,p,q,q,q\ncoords" + (
    ",x,y,likelihood" * 2
)
ETHOVISION = '"Number of header lines:";"5";\n"Start time";"03/15/2021 13:54:26";\n"";\n' + (
    '"Trial time";"Recording time";"X center";"Y center";"Area";\n"s";"s";"mm";"mm";"mm²";'
)
LAYOUTS = {
    "no header": ("", "{t} {x}  {y}", {}, [A]),
    "no header, frames": ("", "{i},{x},{y}", {"fps": 4}, [A]),
    "no header, both": ("", "{i}\t{t}\t{x}\t{y}", {}, [A]),
    "comment": ("# t x y", "{t} {x} {y}", {}, [A]),
    "no clock": ("x,y", "{x},{y}", {"fps": 4}, [A]),
    "units": ("Y [cm],X [cm],Time (ms)", "{y},{x},{ms}", {}, [A / 100]),
    "units after spaces": ("t (s) x (mm) y (mm)", "{t} {x} {y}", {}, [A / 1000]),
    "units in a row": ("time,posX,posY\nms,m,m", "{ms},{x},{y}", {}, [A]),
    "pixels": ("time_s,x_px,y_px", "{t},{x},{y}", {}, [A * DOWN]),
    "two units": ("time,x_px,y_px,x_mm,y_mm", "{t},{u},{v},{x},{y}", {}, [A / 1000]),
    "velocities": ("t,vx,vy,vel_x,vel_y,xpos,ypos", "{t},1,2,3,4,{x},{y}", {}, [A]),
    "row numbers": ("id,t,x,y", "{i},{t},{x},{y}", {}, [A]),
    "clock": ("time,x,y", "1:05:{s},{x},{y}", {}, [A]),
    "minutes": ("time,x,y", "05:{s},{x},{y}", {}, [A]),
    "date-time": ("timestamp,x,y", "2024-03-01T12:00:{s}+02:00,{x},{y}", {}, [A]),
    "date-time, spaced": ("DateTime;x;y", "01/02/2024 1:00:{s} PM;{x};{y}", {}, [A]),
    "a running date": ("date,t,x,y", "2024-03-01 12:00:{s},{t},{x},{y}", {}, [A]),
    "a changing inclination": ("inclination,t,x,y", "{i},{t},{x},{y}", {}, [A]),
    "exponents": ("t,x,y", "{t:.2E},{x},{y}", {}, [A]),
    "long": ("ant,t,x,y", "a,{t},{x},{y}\nb,{t},{u},{v}", {}, [A, B]),
    "long, Antwalk's names": ("ant,frame,t,x_m,y_m", "a,{i},{t},{x},{y}\nb,{i},{t},{u},{v}", {}, [A, B]),
    "two colonies": ("colony,ant,t,x,y", "P,1,{t},{x},{y}\nQ,1,{t},{u},{v}", {}, [A, B]),
    "long parts": ("time,keypoint,x,y", "{t},head,{u},{v}\n{t},thorax,{x},{y}", {}, [A]),
    "wide": ("t,ant1_x,ant1_y,ant2_x,ant2_y", "{t},{x},{y},{u},{v}", {}, [A, B]),
    "wide, by axis": ("t,x1,x2,y1,y2", "{t},{x},{u},{y},{v}", {}, [A, B]),
    "wide, two rows": ("time,Ada,,Bea,\n,x,y,x,y", "{t},{x},{y},{u},{v}", {}, [A, B]),
    "wide, unnamed": ("t,x,y,x,y", "{t},{x},{y},{u},{v}", {}, [A, B]),
    "parts": ("t,head_x,head_y,thorax_x,thorax_y", "{t},{u},{v},{x},{y}", {}, [A]),
    "names": ("t,red_x,red_y,blue_x,blue_y", "{t},{x},{y},{u},{v}", {"body_part": "all"}, [A, B]),
    "chosen": (
        "wer,wann,quer,hoch",
        "a,{ms},{x},{y}\nb,{ms},{u},{v}",
        {"time_column": ("WANN",), "x_column": ("3",), "y_column": ("hoch",), "animal_column": ("1",)}
        | {"time_unit": "ms", "length_unit": "cm", "y_axis": "down"},
        [A * DOWN / 100, B * DOWN / 100],
    ),
    "DeepLabCut": (DLC, "{i},{x},{y},0.9,{u},{v},1", {"fps": 4}, [A * DOWN]),
    "SLEAP": (
        "track,frame_idx,instance.score,d.x,d.y,d.score",
        "f,{i},0.1,{x},{y},\nm,{i},nan,{u},{v},0.3",
        {"fps": 4},
        [A * DOWN, B * DOWN],
    ),
    "EthoVision": (ETHOVISION, '{t};{t};{x};{y};"-";', {}, [A / 1000]),
    "idtracker.ai": ("x1,y1,x2,y2", "{x},{y},{u},{v}", {"fps": 4}, [A, B]),
    "TrackMate": (
        "ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_T,FRAME\nSpot,Track,X,Y,T,Frame\n,,(mm),(mm),(sec),",
        "{i},0,{x},{y},{t},{i}",
        {},
        [A / 1000],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_walks(read, name):
    header, row, options, walks = LAYOUTS[name]
    check(read(table(header, row), **options), *walks)


CLEAN = table(
    "colony\tdate\tinclination\tant\ttime\tx_mm\ty_mm",
    "P\t2012-06-15\t30\ta\t{t}\t{x}\t{y}\nP\t2012-06-15\t30\tb\t{t}\t{u}\t{v}",
)


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_table_as_people_save_it_reads_like_the_clean_one(read, how):
    clean = CLEAN.upper() if how == "capitals" else CLEAN
    expected = read(clean)
    check(expected, A / 1000, B / 1000)
    assert (expected[1].metadata.date, expected[1].metadata.inclination_deg) == (
        datetime.date(2012, 6, 15),
        30,
    )
    for track, wanted in zip(read(AS_SAVED[how](CLEAN)), expected, strict=True):
        assert_same(track, wanted)


def test_a_name_typed_once_in_capitals_makes_no_new_ant(read):
    check(read(CLEAN.replace("\ta\t1.0", "\tA\t1.0").replace("P", "p", 1)), A / 1000, B / 1000)


PLAIN = table("t,x,y", "{t},{x},{y}")
REFUSED = {
    "ambiguous.*--no-details": CLEAN.replace("2012-06-15", "05/06/2012"),
    "--fps": table("frame,x,y", "{i},{x},{y}"),
    "unit of timestamp.*--time-unit": table("timestamp,x,y", "{ms},{x},{y}"),
    "may end in seconds": table("time,x,y", "12:{i},{x},{y}"),
    "different units": table("t,x (mm),y (cm)", "{t},{x},{y}"),
    "line 3: the times cannot be ordered": table("t,x,y", "{t},{x},{y}\n{t},{u},{v}"),
    "line 14: the times cannot be ordered": PLAIN + table("", "{t}1,{u},-{v}"),
    "--x-column": table("", "{i},7,{x},{y},{u}"),
    "line 2: x '\\?' is not a number": PLAIN.replace(str(A[0, 0]), "?"),
    "ends in the middle": PLAIN[: PLAIN.rindex(",")],
    "no rows": "t,x,y\n",
    "no valid position": table("t,x,y", "{t},NA,NA"),
    "is not a track": "",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_is_open_or_wrong_is_named_in_one_line(read, cause):
    with pytest.raises(AntwalkError, match=rf"^[^\n]*walk\.csv: [^\n]*{cause}[^\n]*$"):
        read(REFUSED[cause])


def test_missing_and_doubtful_points_stay_gaps(read):
    rows = "frame,time,X#wcentroid (cm),Y#wcentroid (cm),missing\n0,0,1,2,0\n1,inf,inf,inf,1\n2,0.2,3,4,1\n"
    (track,) = read(rows + "3,0.3,5,6,0\n4,0.4,7,8,0\n")
    assert track.frame[np.isfinite(track.xy[:, 0])].tolist() == [0, 3, 4]
    rows = "t,x,y,likelihood\n0,1,1,0.9\n1,2,2,0.5\n2,-,-,0.9\n3,4,,1\n4,5,5,0.6\n"
    assert read(rows)[0].status.tolist() == [1, 0, 0, 0, 1]
    assert read(rows, likelihood=0.4)[0].status.tolist() == [1, 1, 0, 0, 1]
    assert read("t,x,y\n0,1,1\n0.1,2,2\n0.2,3,3\n0.5,4,4\n")[0].frame.tolist() == [0, 1, 2, 5]


@pytest.mark.parametrize(("place", "time"), [(1, 99), (5, 99), (5, -1), (5, 0.75), (5, ""), (N + 1, 0.1)])
def test_a_stray_row_is_reported_and_costs_nothing_else(read, place, time):
    lines = PLAIN.splitlines()
    lines.insert(place, f"{time},500,500")
    check(read("\n".join(lines)), A)
    assert f"left out 1 row out of the order of time (line {place + 1})" in read.said[-1]


def test_rows_sorted_by_something_else_are_put_in_order(read):
    header, *lines = PLAIN.splitlines()
    check(read("\n".join([header, *np.random.default_rng(0).permutation(lines)])), A)


def test_the_rows_kept_are_the_most_that_rise():
    rng = np.random.default_rng(0)
    for _ in range(30):
        t = np.arange(200.0)
        t[rng.integers(0, 200, 4)] = rng.integers(-20, 220, 4)
        longest = np.ones(200, int)
        for i in range(200):
            longest[i] += longest[:i][t[:i] < t[i]].max(initial=0)
        kept = without_strays(t)
        assert len(kept) == longest.max() and (np.diff(t[kept]) > 0).all() and (np.diff(kept) > 0).all()


@pytest.mark.parametrize("days", [("", ""), ("2024-02-29 ", "2024-03-01 "), ("29.2.2024 ", "1 March 2024 ")])
def test_a_walk_goes_on_past_midnight(read, days):
    (track,) = read("time,x,y\n{0}23:59:58,1,1\n{0}23:59:59,2,2\n{1}00:00:00,3,3\n".format(*days))
    assert np.diff(track.t).tolist() == [1, 1]


def test_what_was_assumed_is_said_once_for_a_folder(read, tmp_path):
    (tmp_path / "other.csv").write_text(table("t,x,y", "{t},{u},{v}"))
    (tmp_path / "corners.csv").write_text("x,y\n0,0\n0,9\n9,9\n9,0\n")
    (tmp_path / "walk.csv").write_text(PLAIN)
    check(read(None, ".", fps=4), B, A)
    assert "and 1 more" in read.said[0] and "y taken to point up" in read.said[0]
    assert "corners.csv" in read.said[1] and len(read.said) == 2


def test_toxtracs_two_files_are_one_animal(read, tmp_path):
    check(read(table("", "{i}\t0\t1\t{u}\t{v}\t1"), "Tracking_0.txt", fps=4), B * DOWN)
    header = "Time (sec)\tArena\tTrack\tPos. X (mm)\tPos. Y (mm)\tLabel"
    (tmp_path / "Tracking_RealSpace_1.txt").write_text(table(header, "{t}\t1\t1\t{x}\t{y}\t1"))
    check(read(None, "."), A * DOWN / 1000)


def test_still_animals_are_not_copies_of_each_other(read, tmp_path):
    for x in (1, 2):
        (tmp_path / f"{x}.csv").write_text(table("t,x,y", f"{{t}},{x},5"))
    assert len(read(None, ".")) == 2


@pytest.fixture
def book(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the trial"])
    start = datetime.datetime(2024, 3, 1)
    for title, walk, origin in (("Ada", A, start), ("Bea", B, datetime.timedelta(0))):
        sheet = book.create_sheet(title)
        for row in (["Trial 1"], [], ["Time", "X (cm)", "Y (cm)"]):
            sheet.append(row)
        for t, (x, y) in zip(T, walk.tolist(), strict=True):
            sheet.append([origin + datetime.timedelta(seconds=t), x, y])
    book.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_each_sheet_with_a_track_is_read(read, book):
    tracks = read(None, book.name)
    check(tracks, A / 100, B / 100)
    assert [track.name for track in tracks] == ["book-Ada", "book-Bea"]
    check(read(None, book.name, sheet="bea"), B / 100)
    with pytest.raises(AntwalkError, match="only Sheet, Ada, Bea"):
        read(None, book.name, sheet="Cat")


@pytest.fixture
def poses(tmp_path):
    """In the axis order of sleap-io's `standard` preset, with no track names."""
    with h5py.File(tmp_path / "poses.h5", "w") as file:
        file["tracks"] = np.stack([B, A], axis=1)[:, None]
        file["tracks"].attrs["dims"] = json.dumps(["frame", "track", "node", "xy"])
        file["node_names"], file["track_names"] = [b"head", b"thorax"], []
    return tmp_path / "poses.h5"


def test_sleap_axes_follow_their_names(read, poses):
    check(read(None, poses.name, fps=4), A * DOWN)
    check(read(None, poses.name, fps=4, body_part="head"), B * DOWN)


@pytest.mark.parametrize("kind", ["book", "poses"])
def test_empty_truncated_and_misnamed_files(read, request, kind):
    path = request.getfixturevalue(kind)
    whole = path.read_bytes()
    for data in (b"", whole[: len(whole) // 2], PLAIN.encode()):
        with pytest.raises(AntwalkError, match=r"or a damaged one$"):
            read(data, path.name)
    with pytest.raises(AntwalkError, match="is not a track"):
        read(whole)


@pytest.mark.parametrize(
    ("kind", "module", "limit"),
    [
        ("book", workbook, "MAX_UNPACKED_BYTES"),
        ("book", workbook, "MAX_CELLS"),
        ("poses", sleap_hdf5, "MAX_NUMBERS"),
    ],
)
def test_input_past_a_limit_is_refused(read, request, monkeypatch, kind, module, limit):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(AntwalkError, match="past the limit"):
        read(None, request.getfixturevalue(kind).name)


def test_the_flags_reach_the_reader_and_can_be_recorded(tmp_path):
    (tmp_path / "w.csv").write_text(table("frame,a,b,c", "7,{ms},{x},{y}"))
    flags = "--frame-column none --time-column a --time-unit ms --x-column b --y-column 4 --y-axis down"
    details = "--inclination 0 --colony A --temperature 26 --humidity 50 --date 2012-06-15 --individual 1"
    words = f"{flags} --length-unit cm {details}".split()
    assert main(["export", str(tmp_path / "w.csv"), "-o", str(tmp_path / "out"), *words]) == 0
    check(read_trajectories([tmp_path / "out"]), (A - A[0]) * DOWN / 100)
    options = ReadOptions(frame_column=(), x_column=("b",), y_axis="down", details=False)
    assert msgspec.json.decode(msgspec.json.encode(options), type=ReadOptions) == options
