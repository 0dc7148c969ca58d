import csv
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from analysis.errors import AntwalkError
from analysis.tables.cells import from_cell, to_cell
from analysis.tables.options import ReadOptions
from analysis.tables.sources import read_trajectories
from analysis.tables.track_csv import write_track_csv
from analysis.trajectory import Metadata
from tests.analysis.tables.tracks import assert_same, eventful, walk


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fourmi é 蟻.csv"


@pytest.mark.parametrize("colony", ["A", "NA", "=1+1", "a,b;c\td", 'say "x"', "Fourmilière", "蟻", "007"])
def test_a_track_reads_back_exactly(path, colony):
    track = eventful(colony=colony)
    write_track_csv(path, track, track.xy * 2000, {"confidence": np.linspace(0, 1, len(track))})
    assert_same(*read_trajectories([path]), track)


def test_columns_and_empty_cells(path):
    track = replace(eventful(), unit="px", metadata=Metadata(colony="=A1"))
    write_track_csv(path, track, track.xy + 7, {"confidence": np.ones(len(track))})
    rows = list(csv.reader(path.read_text().splitlines()))
    assert ",".join(rows[0]) == "frame,t,x_px,y_px,x_m,y_m,status,repeat,confidence,colony"
    assert rows[1] == ["0", "0", "7", "7", "", "", "tracked", "0", "1", "'=A1"]
    assert rows[6][:7] == ["5", "0.2", "", "", "", "", "lost"]


def test_pixels_stay_pixels_until_a_scale_is_given(path):
    path.write_text("frame,t,x_px,y_px,x_m,y_m,status\n10,0,4,6,,,tracked\n11,0,8,2,,,manual\n")
    with pytest.raises(AntwalkError, match="line 3: the time is not after"):
        read_trajectories([path])
    (pixels,) = read_trajectories([path], ReadOptions(fps=2))
    assert (pixels.unit, pixels.xy.tolist(), pixels.t.tolist()) == ("px", [[4, -6], [8, -2]], [5, 5.5])
    (metres,) = read_trajectories([path], ReadOptions(fps=2, scale_mm=500))
    assert (metres.unit, metres.xy.tolist()) == ("m", [[2, -3], [4, -1]])


def test_a_scale_leaves_metres_alone(path):
    write_track_csv(path, walk(), walk().xy * 2000)
    assert_same(*read_trajectories([path], ReadOptions(scale_mm=3)), walk())


def test_a_row_marked_lost_has_no_position(path):
    path.write_text("frame,t,x_px,y_px,status\n0,0,4,6,tracked\n1,1,8,2,Lost\n")
    assert np.isnan(read_trajectories([path])[0].xy[1]).all()


@pytest.mark.parametrize("options", [{"fps": 0}, {"scale_mm": -1}, {"fps": float("nan")}])
def test_options_must_be_positive(options):
    with pytest.raises(AntwalkError):
        ReadOptions(**options)


@given(st.text("'=-%09A2\"\t\né") | st.text())
@example("%%09\t")
def test_any_text_is_one_harmless_cell(text):
    cell = to_cell(text)
    assert from_cell(cell) == text
    assert not cell.startswith(tuple("=+-@"))
    assert not set(cell) & set('\t\r\n"')


def test_writing_and_recognising_tables_loads_no_heavy_library():
    code = (
        "import sys, analysis.tables.track_csv, analysis.tables.sources, analysis.tables.paper_export;"
        "print({'pandas', 'scipy', 'clevercsv'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).strip()
        == b"set()"
    )


def test_own_fields_go_out_and_come_back_whatever_they_are_called(tmp_path):
    track = walk(own=(('=a,"b"', "NA"), ("diet", "=Sugar; 5 %"), ("status", "queen"), ("x_m", "007")))
    write_track_csv(tmp_path / "t.csv", track, track.xy)
    assert_same(*read_trajectories([tmp_path / "t.csv"]), track)


def test_of_two_copies_the_one_with_own_fields_stays_unless_they_disagree(tmp_path):
    for name, own in (("a", ()), ("b", (("diet", "sugar"),)), ("c", (("diet", "protein"),))):
        write_track_csv(tmp_path / f"{name}.csv", walk(own=own), walk().xy)
    assert [track.name for track in read_trajectories([tmp_path])] == ["b", "c"]
