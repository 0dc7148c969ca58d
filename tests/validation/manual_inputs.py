"""Generated files, under the names that the manual's examples use."""

from dataclasses import replace

import numpy as np
import pandas as pd
from PIL import Image

from analysis.colony.example import ExampleColony
from analysis.tables.paper_export import export_paper_format
from tests.studies import import_trajectories
from tests.walkers import Ants, released_ants
from tracking.study.store import Study
from tracking.synthetic.render import render
from tracking.synthetic.scene import Scene

SCENE = Scene(width=640, height=480, seconds=20, seed=1, speed_mm_s=25)
"""The click and corners in docs/command-line.md are this scene's."""


def write_inputs(folder):
    for name in ("videos", "tracks", "dlc", "nest", "one-file-an-ant"):
        (folder / name).mkdir(parents=True)
    render(SCENE, folder / "ant.mp4")
    for ant in (1, 2):
        render(replace(SCENE, seconds=8, seed=1 + ant), folder / f"videos/3-A-26-50-20260615-0{ant}.mp4")
    tracks = [*released_ants(Ants(), 3, inclination=0), *released_ants(Ants(), 3, inclination=30)]
    export_paper_format(tracks, folder / "tracks")
    with Study(folder / "study.antwalk", create=True) as study:
        import_trajectories(study, tracks)
    write_foreign(tracks[0], folder)
    write_colonies(folder)


def write_foreign(track, folder):
    x, y = track.xy.T * 1000
    heads = [["model"], ["head", "thorax"], ["x", "y", "likelihood"]]
    columns = pd.MultiIndex.from_product(heads, names=["scorer", "bodyparts", "coords"])
    thorax = np.column_stack([1200 + 5 * x, 1200 - 5 * y, np.ones_like(x)])
    pd.DataFrame(np.hstack([np.add(thorax, (4, 0, 0)), thorax]), columns=columns).to_csv(
        folder / "dlc/ant.csv"
    )
    pd.DataFrame({"t": track.t, "x": x, "y": y}).to_csv(folder / "nest/ant.csv", header=False, index=False)
    log = pd.DataFrame({"tag": "a7", "clock": np.rint(track.t * 1000), "signal": 1, "east": x, "north": y})
    log.to_csv(folder / "log.txt", sep="\t", index=False)


def write_colonies(folder):
    ExampleColony(ants=9, days=4, rate_hz=0.002).write(folder / "positions.parquet")
    Image.linear_gradient("L").save(folder / "nest.jpg")
    brief = ExampleColony(ants=6, days=4, period_s=600, rate_hz=0.5, bout_s=200, two_areas=False)
    for ant, rows in brief.positions().to_pandas().groupby("ant", observed=True):
        rows[["time", "x", "y"]].to_csv(folder / f"one-file-an-ant/{ant}.csv", header=False, index=False)
    rows = ExampleColony(ants=12, days=8, rate_hz=1 / 86_400, two_areas=False).positions().to_pandas()
    marks = rows.ant.astype(str).replace("ant01", "XXX")
    daily = {
        "Colony": 1,
        "Nest": "tube",
        "Ant": marks,
        "Day": rows.time // 86_400 + 1,
        "x": rows.x,
        "y": rows.y,
    }
    pd.DataFrame(daily).to_csv(folder / "daily.csv", index=False)
