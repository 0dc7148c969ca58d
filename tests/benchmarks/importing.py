"""Read tables beside pandas.read_csv, and take in a folder of videos. Prints the best of three runs."""

import os
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.errors import no_progress
from analysis.tables.paper_export import export_paper_format
from analysis.tables.sources import read_trajectories
from tests.analysis.tables.tracks import walk
from tracking.study.intake import take_in
from tracking.synthetic.render import render
from tracking.synthetic.scene import Scene


def timed(label, work, runs=3):
    times = []
    for _ in range(runs):
        start = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    wall, cpu = np.min(times, axis=0) * 1000
    print(f"{label}: {wall:,.1f} ms ({cpu:,.1f} ms of CPU)")


def with_pandas(path):
    """The least that gives each ant's arrays."""
    return [rows[["time", "x", "y"]].to_numpy() for _, rows in pd.read_csv(path).groupby("ant")]


def long_table(folder, rows, ants):
    path, each = folder / f"{rows}.csv", np.arange(rows)
    x, y = np.random.default_rng(0).normal(0, 1, (2, rows)).cumsum(axis=1).round(4)
    pd.DataFrame({"time": each // ants / 25, "ant": each % ants, "x": x, "y": y}).to_csv(path, index=False)
    timed(f"{rows:,} rows, Antwalk", lambda: read_trajectories([path]))
    timed(f"{rows:,} rows, pandas.read_csv alone", lambda: pd.read_csv(path))
    timed(f"{rows:,} rows, pandas.read_csv and groupby", lambda: with_pandas(path))


def paper_files(folder):
    export_paper_format([walk(i, 2450, individual=str(i)) for i in range(345)], folder / "zips")
    with zipfile.ZipFile(folder / "zips/Incline3.zip") as archive:
        archive.extractall(folder / "bare", [name for name in archive.namelist() if name.endswith(".txt")])
    paths = list((folder / "bare").rglob("*.txt"))
    timed("345 files of the paper's, Antwalk", lambda: read_trajectories([folder / "bare"]))
    timed("345 files of the paper's, pandas.read_csv", lambda: [pd.read_csv(p, sep="\t") for p in paths])


def videos(folder):
    render(Scene(width=320, height=240, seconds=10, canvas_mm=(160, 120)), folder / "film.mp4")
    for count in (345, 3450):
        (many := folder / str(count)).mkdir()
        for number in range(count):
            os.link(folder / "film.mp4", many / f"{number}.mp4")
        timed(f"{count:,} videos of 10 s", lambda many=many: take_in([many], no_progress), runs=1)


def main():
    with tempfile.TemporaryDirectory() as name:
        long_table(Path(name), 2000, 2)
        long_table(Path(name), 2_000_000, 20)
        paper_files(Path(name))
        videos(Path(name))


if __name__ == "__main__":
    main()
