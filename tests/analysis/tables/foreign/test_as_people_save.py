import numpy as np
import pytest

from analysis.errors import AntwalkError
from analysis.tables.options import ReadOptions
from analysis.tables.sources import read_trajectories

XY = [[(ant * 40 + i + 0.5, i * i + 2.0) for i in range(12)] for ant in (1, 2)]


def table(header, row, between="", end=""):
    blocks = (
        "".join(
            row.format(a=a, i=i, n=12 * a + i - 11, x=x, y=y, once="" if i else a) + "\n"
            for i, (x, y) in enumerate(xy)
        )
        for a, xy in enumerate(XY, 1)
    )
    return f"{header}\n{between.join(blocks)}{end}"


PLAIN = ("ant,frame,x,y", "{a},{i},{x},{y}")
TABLES = {
    "write.table": table('"ant" "frame" "x" "y"', '"{n}" {a} {i} {x} {y}'),
    "write.csv": table('"","ant","frame","x","y"', '"{n}",{a},{i},{x},{y}'),
    "Manual Tracking": table(" ,Track n°,Slice n°,X,Y,Distance", "{n},{a},{i},{x},{y},-1"),
    "MTrackJ": table("Nr\tTID\tPID\tx [pixel]\ty [pixel]\tt [sec]", "{n}\t{a}\t{i}\t{x}\t{y}\t{i}"),
    "totals": table(*PLAIN, end="\n,Total,3,4\nMean:,5,6,7\n\n"),
    "joined": table(*PLAIN, between=PLAIN[0] + "\n"),
    "named once": table(PLAIN[0], "{once},{i},{x},{y}"),
    "an ant called Max": table(*PLAIN).replace("\n2,", "\nMax,"),
}


@pytest.mark.parametrize("how", TABLES)
def test_both_ants_are_read_whole(tmp_path, how):
    (path := tmp_path / "a.csv").write_text(TABLES[how], encoding="utf-8")
    tracks = read_trajectories([path], ReadOptions(fps=1, y_axis="up"), (said := []).append)
    np.testing.assert_array_equal([track.xy for track in tracks], XY)
    np.testing.assert_array_equal(tracks[1].t, np.arange(12))
    assert ("2 rows of totals or means (line 27, 28)" in said[-1]) == (how == "totals")


@pytest.mark.parametrize("text", [table("x,y", "{x},{y}", "x,y\n"), table("frame,x,y", "{n},{x},{y},{a}")])
def test_what_could_be_misread_is_refused(tmp_path, text):
    (path := tmp_path / "a.csv").write_text(text)
    with pytest.raises(AntwalkError, match=r"a\.csv: line \d+: "):
        read_trajectories([path], ReadOptions(fps=1))
