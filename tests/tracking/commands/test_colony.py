import base64
import datetime
import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from analysis.colony import provenance
from analysis.colony.counting.settings import CountSettings
from analysis.colony.document import ColonyOrigin, publish_colonies
from analysis.colony.scenery import Scenery
from analysis.colony.settings import ColonySettings
from analysis.publication.content import Destination
from analysis.trajectory import Metadata, Trajectory
from main import main
from tests.analysis.colony.sections.made import colony, together
from tests.studies import import_trajectories
from tracking.study.colony_work import TRACKS, ColonyWork, save_work
from tracking.study.store import Study

QUICK = (
    "--behaviours",
    2,
    "--pooling",
    1,
    "--starts",
    2,
    "--resamples",
    0,
    "--location-only",
    "--figure-columns",
    1,
)
AWKWARD = "=<b>$x$/../é"


def antwalk(*args):
    return main(list(map(str, args)))


def record(folder):
    return json.loads((folder / "record.json").read_text("utf-8"))


@pytest.fixture
def positions():
    """Six ants for three periods of 10 min. Ant n spends n / 5 of its time at x > 20, the rest below 10."""
    rng = np.random.default_rng(0)
    ant, time = (each.ravel() for each in np.meshgrid(range(6), np.arange(0, 1800, 6.0)))
    x = rng.uniform(0, 10, len(ant)) + 20 * (time / 6 % 5 < ant)
    names = [f"{AWKWARD}{n}" for n in ant]
    return pd.DataFrame(
        {"colony": AWKWARD, "ant": names, "time": time, "x": x, "y": rng.uniform(0, 10, len(x))}
    )


@pytest.fixture
def table(positions, tmp_path):
    positions.to_csv(tmp_path / "ants.csv", index=False)
    return tmp_path / "ants.csv"


def test_a_publication_is_repeated_from_its_own_folder_alone(table, tmp_path, capsys):
    picture, out = tmp_path / "my nest.JPG", tmp_path / "out"
    Image.linear_gradient("L").save(picture)
    scenery = (
        "--zone",
        "20,0,30,10",
        "--zone-name",
        AWKWARD,
        "--picture",
        picture,
        "--follow",
        f"{AWKWARD}2",
    )
    assert antwalk("colony", table, "-o", out, "--period", "10min", "--cell", 5, *QUICK, *scenery) == 0
    assert "6 ants of 1 colony, followed over 3 periods of 10 min" in capsys.readouterr().out
    mixtures = pd.read_csv(out / "mixtures.csv")
    assert set(mixtures.colony) == {f"'{AWKWARD}"} and mixtures.determined.all()
    zone = pd.read_csv(out / "tables/zones.csv").iloc[0]
    weights = mixtures[mixtures.behaviour == zone.behaviour].weight
    assert np.allclose(weights, np.repeat(np.arange(6) / 5, 3), atol=0.02) and zone.mean_squared_error < 1e-3
    report = (out / "report.html").read_text("utf-8")
    assert AWKWARD not in report and "=&lt;b&gt;$x$" in report and "Kafsi" in report and "ants.csv" in report
    assert any(b"=&lt;b&gt;$x$" in base64.b64decode(svg) for svg in re.findall(r'base64,([^"]+)', report))
    (source,) = record(out)["recipe"]["reading"]["files"]
    assert source["sha256"] == hashlib.sha256(table.read_bytes()).hexdigest()

    table.unlink(), picture.unlink()
    moved = out.rename(tmp_path / "moved")
    assert antwalk("repeat", moved, "-o", tmp_path / "again") == 0
    assert record(tmp_path / "again") == record(moved)
    for kept in "pictures/1.jpg", "counts.zip":
        (moved / kept).write_bytes(b"other")
        assert antwalk("repeat", moved, "-o", tmp_path / "third") == 1
        assert f"{Path(kept).name}: changed" in capsys.readouterr().err


def test_flags_reach_the_settings(positions, tmp_path):
    positions.set_axis(["Hive", "Who", "When", "u", "v"], axis=1).to_csv(tmp_path / "a.csv", index=False)
    flags = (
        "--colony-column hive --ant-column who --time-column when --x-column u --y-column v "
        "--area-column none --period 0,25h --still 90s --tolerance 0.5 --hold --unread 5 --cell auto "
        "--behaviours 1 --pooling 2 --smoothing 0 --starts 1 --resamples 0 --least-positions 7 --seed 4 "
        "--tables-only --figure-columns 1"
    )
    assert antwalk("colony", tmp_path / "a.csv", "-o", tmp_path / "out", *flags.split()) == 0
    kept = record(tmp_path / "out")
    model, counting = (kept["recipe"]["settings"][name] for name in ("model", "counting"))
    assert ColonySettings(**model) == ColonySettings(
        1, 0, 2, starts=1, resamples=0, least_positions=7, seed=4
    )
    assert counting | {"period_s": 900, "still_s": 90, "tolerance": 0.5, "hold": True} == counting
    assert pd.read_csv(tmp_path / "out/colonies.csv")[["n_ants", "n_days"]].values.tolist() == [[5, 2]]
    assert kept["columns"] == 1 and not (tmp_path / "out/figures").exists()


def test_a_studys_flags_are_millimetres_and_its_files_metres(positions, tmp_path):
    tracks = [
        Trajectory(
            f"ant {n}",
            np.arange(len(own)),
            own.time.to_numpy(),
            own[["x", "y"]].to_numpy() / 1000,
            np.ones(len(own), np.uint8),
            np.zeros(len(own), bool),
            "m",
            Metadata(date=datetime.date(2020, 5, 6)),
        )
        for n, (_, own) in enumerate(positions.groupby("ant"))
    ]
    with Study(tmp_path / "a.antwalk", create=True) as study:
        import_trajectories(study, tracks)
        save_work(study, ColonyWork(), ColonyWork(TRACKS, counting=CountSettings(0.002, location_only=True)))
    flags = "--cell", 5, "--zone", "20,0,30,10", "--tables-only", *QUICK
    assert antwalk("colony", tmp_path / "a.antwalk", "-o", tmp_path / "out", *flags) == 0
    assert pd.read_csv(tmp_path / "out/colonies.csv")[["cell", "start"]].values.tolist() == [
        [0.005, "2020-05-06 00:00:00"]
    ]
    assert np.allclose(pd.read_csv(tmp_path / "out/tables/figure-5-zone.csv").zone_share, np.arange(6) / 5)
    assert '"location_only": true' in (tmp_path / "out/record.json").read_text(), "as set in the window"
    (tmp_path / "a.antwalk").unlink()
    assert antwalk("repeat", tmp_path / "out", "-o", tmp_path / "again") == 0


@pytest.mark.parametrize("zone", ["20,0,30,10", "20,0,30,-10"])
def test_a_zone_in_pixels_also_serves_a_study_whose_y_was_negated(positions, tmp_path, zone):
    positions.rename(columns={"x": "x_px", "y": "y_px"}).to_csv(tmp_path / "a.csv", index=False)
    assert antwalk("add", tmp_path / "a.antwalk", tmp_path / "a.csv") == 0
    flags = "--cell", 5, "--zone", zone, "--tables-only", *QUICK
    assert antwalk("colony", tmp_path / "a.antwalk", "-o", tmp_path / "out", *flags) == 0
    assert np.allclose(pd.read_csv(tmp_path / "out/tables/figure-5-zone.csv").zone_share, np.arange(6) / 5)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--period 10", "10min"),
        ("--behaviours 8", "from 1 to 7"),
        ("--cell 0", "more than 0"),
        ("--cell 0.0001", "(--cell)"),
        ("--x-column none", "(--x-column)"),
        ("--zone 1,2,3", "4 numbers"),
        ("--zone-name brood", "needs --zone"),
        ("--zone 0,0,5,5 --zone-name a --zone-name b", "once for each"),
        ("--zone 0,0,5,5 --zone-colony other", "no colony is called “other”"),
        ("--zone 0,0,5,5 --zone-area foraging", "--zone-area"),
        ("--picture ants.csv", "ants.csv: cannot be read as a picture"),
        ("--follow nobody", "no ant is called “nobody”"),
    ],
)
def test_bad_flags_are_named_in_one_line_and_nothing_is_written(table, monkeypatch, capsys, flags, said):
    monkeypatch.chdir(table.parent)
    assert antwalk("colony", table, "-o", "out", *flags.split()) in (1, 2)
    (line,) = capsys.readouterr().err.splitlines()
    assert said in line and not Path("out").exists()


def test_the_output_is_refused_before_the_positions_are_read(tmp_path, capsys):
    (tmp_path / "mixtures.csv").write_text("mine")
    assert antwalk("colony", "absent.csv", "-o", tmp_path) == 1
    assert "mixtures.csv: already exists" in capsys.readouterr().err
    assert antwalk("colony", tmp_path, "-o", tmp_path / "results") == 1
    assert "taken for positions" in capsys.readouterr().err


def test_large_inputs_are_known_by_their_size_and_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(provenance, "MOST_HASHED_BYTES", 1 << 20)
    data = np.random.default_rng(0).bytes(3 << 20)
    (tmp_path / "a.csv").write_bytes(data)
    large, gone = provenance.identify([tmp_path, tmp_path / "gone.csv"], []).files
    assert (large.size_bytes, large.sha256, gone.size_bytes) == (3 << 20, None, None)
    assert large.ends_sha256 == hashlib.sha256(data[: 1 << 20] + data[2 << 20 :]).hexdigest()


def test_the_report_says_that_the_example_is_generated(tmp_path):
    counts, analysis = together(colony(behaviours=1, areas=1))
    published, _ = publish_colonies(
        counts, analysis, CountSettings(), Scenery(), Destination(tmp_path, 1), ColonyOrigin()
    )
    assert "No real ant was observed" in published.report.read_text("utf-8")


def test_the_flags_and_the_palette_import_nothing_heavy():
    code = (
        "import sys, tracking.commands.colony_flags; assert 'numpy' not in sys.modules;"
        "import analysis.colony.sections.palette;"
        "assert not {'matplotlib', 'scipy', 'numba', 'pyarrow', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])
