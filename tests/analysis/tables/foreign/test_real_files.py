"""Other programs' real files, against what pandas and h5py read from them."""

import h5py
import numpy as np
import pandas as pd
import pytest

from analysis.errors import AntwalkError
from analysis.tables.options import ReadOptions
from analysis.tables.sources import read_trajectories


@pytest.fixture
def read(shared_data):
    def read(name, said=None, **options):
        report = (said if said is not None else []).append
        return read_trajectories([shared_data / name], ReadOptions(**options), report)

    return read


def same(track, t, x, y):
    np.testing.assert_allclose(np.column_stack([track.t, track.xy]), np.column_stack([t, x, y]), rtol=1e-12)


@pytest.mark.parametrize(
    ("name", "separator", "count", "columns"),
    [
        ("animalta_multi_arena.csv", ";", 9, lambda i: ("Time", f"X_Arena{i}_Ind0", f"Y_Arena{i}_Ind0")),
        ("idtrackerai.csv", ",", 8, lambda i: ("seconds", f"x{i + 1}", f"y{i + 1}")),
    ],
)
def test_wide_tables(read, shared_data, name, separator, count, columns):
    table, tracks = pd.read_csv(shared_data / "exports" / name, sep=separator), read(f"exports/{name}")
    assert [track.unit for track in tracks] == ["px"] * count
    for i, track in enumerate(tracks):
        t, x, y = (table[column] for column in columns(i))
        same(track, t, x, -y)


@pytest.mark.parametrize(
    ("name", "separator", "animal", "frame", "x", "y"),
    [
        ("fasttrack_tracking.txt", "\t", "id", "imageNumber", "xBody", "yBody"),
        ("trackr.csv", ",", "track_fixed", "frame", "x", "y"),
        ("animalta_variable_n.csv", ";", "Ind", "Frame", "X", "Y"),
        ("sleap_minimal.analysis.csv", ",", "frame_idx", "frame_idx", "A.x", "A.y"),
    ],
)
def test_long_tables_need_a_rate(read, shared_data, name, separator, animal, frame, x, y):
    with pytest.raises(AntwalkError, match="--fps"):
        read(f"exports/{name}")
    groups = pd.read_csv(shared_data / "exports" / name, sep=separator).groupby(animal, sort=False)
    for track, (_, rows) in zip(read(f"exports/{name}", fps=30), groups, strict=True):
        same(track, rows[frame] / 30, rows[x], -rows[y])


def test_deeplabcut(read, shared_data):
    table = pd.read_csv(shared_data / "exports/deeplabcut_multi.csv", header=[1, 2, 3], index_col=0)
    tracks = read("exports/deeplabcut_multi.csv", fps=25, body_part="TAILEND", scale_mm=2)
    assert [track.metadata.individual for track in tracks] == ["individual1", "individual2"]
    for track in tracks:
        part = table[track.metadata.individual]["tailend"]
        part = part.where(part.likelihood >= 0.6)
        same(track, table.index / 25, part.x * 0.002, part.y * -0.002)
    with pytest.raises(AntwalkError, match="no valid position"):
        read("exports/deeplabcut_single.csv", fps=25)
    said = []
    assert len(read("exports/deeplabcut_single.csv", said, fps=25, likelihood=0)[0]) == 11
    assert "body part centre" in said[0]


def test_sleap_hdf5(read, shared_data):
    with h5py.File(shared_data / "exports/sleap_three_mice.analysis.h5") as file:
        xy = file["tracks"][:, :, 0]
    for track, (x, y) in zip(read("exports/sleap_three_mice.analysis.h5", fps=50), xy, strict=True):
        seen = np.flatnonzero(np.isfinite(x))
        frames = np.arange(seen[0], seen[-1] + 1)
        same(track, frames / 50, x[frames], -y[frames])


def test_tables_with_a_scale_of_their_own(read, shared_data):
    trex = pd.read_csv(shared_data / "exports/trex_beetle.csv")
    (track,) = read("exports/trex_beetle.csv", scale_mm=7)
    same(track, trex.time, trex["X#wcentroid (cm)"] / 100, trex["Y#wcentroid (cm)"] / -100)
    t, _, _, x, y, label = np.loadtxt(shared_data / "exports/toxtrac.txt", skiprows=1).T
    (track,) = read("exports/toxtrac.txt")
    same(track, t, np.where(label == 1, x, np.nan) / 1000, np.where(label == 1, y, np.nan) / -1000)
    assert track.frame[-1] == round((t[-1] - t[0]) * 29.8568)
    (track,) = read("exports/ethovision_xt14.xlsx")
    assert (len(track), track.unit) == (8992, "m")
    same(track.rows([0, -1]), [0, 599.998], [-0.187118, -0.188306], [0.194994, 0.132468])


def test_temnothorax_loses_only_its_stray_row(read, shared_data):
    said = []
    tracks = read("tracks/temnothorax", said, length_unit="mm", y_axis="down")
    for track, path in zip(tracks, sorted((shared_data / "tracks/temnothorax").iterdir()), strict=True):
        t, x, y = np.loadtxt(path)[: -1 if "ant01" in path.name else None].T
        same(track, t, x / 1000, y / -1000)
    assert any("give --hold" in line for line in said)
    (lost,) = (line for line in said if "left out" in line)
    assert "ant01.txt: left out 1 row" in lost and "line 1356" in lost


def test_unread_marks_make_no_ant(read, shared_data):
    table = pd.read_csv(shared_data / "tracks/chism_nest_positions.csv")
    key = ["Colony", "Nest", "ColorID"]
    table = table[~table.ColorID.str.contains("X", na=True)].drop_duplicates([*key, "Day"], keep=False)
    tracks = {track.metadata.individual: track for track in read("tracks/chism_nest_positions.csv")}
    assert len(tracks) == table.groupby(key).ngroups
    for (colony, nest, mark), rows in table.sort_values("Day").groupby(key):
        track = tracks[f"{colony}-{nest}-{mark}"]
        same(track, rows.Day * 86400, rows.ScaledX / 100, rows.ScaledY / 100)
        assert track.metadata.colony == str(colony)
