"""Import and export, beside pandas."""

import os
import zipfile

import numpy as np
import pandas as pd

from analysis.tables.paper_export import export_paper_format
from analysis.tables.sources import read_trajectories
from gui.study.export_dialog import ExportDialog
from tests.benchmarks.ants import ant_files, ant_study, generated_ants
from tests.benchmarks.harness import COMMAND, PYTHON, TWICE, Peer, Row, antwalk, kept, timed
from tests.benchmarks.window import Watch, opened, settle, wait
from tracking.synthetic.render import render
from tracking.synthetic.scene import Scene


def _long_table(rows, ants):
    def make(folder):
        each, (x, y) = (
            np.arange(rows),
            np.random.default_rng(0).normal(0, 1, (2, rows)).cumsum(axis=1).round(4),
        )
        table = pd.DataFrame({"time": each // ants / 25, "ant": each % ants, "x": x, "y": y})
        table.to_csv(folder / "table.csv", index=False)

    return kept(f"table-{rows}", make) / "table.csv"


def _grouped(path):
    """The least that gives each ant's arrays."""
    return [rows[["time", "x", "y"]].to_numpy() for _, rows in pd.read_csv(path).groupby("ant")]


def _unzipped(folder):
    for path in folder.glob("*.zip"):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                if name.endswith(".txt") and "/" in name:
                    pd.read_csv(archive.open(name), sep="\t")


def _zipped(tracks, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, track in enumerate(tracks):
            columns = dict.fromkeys("abcdef", 1) | {"t": track.t, "x": track.xy[:, 0], "y": track.xy[:, 1]}
            archive.writestr(f"{number}.txt", pd.DataFrame(columns).round(6).to_csv(sep="\t"))


def long_tables(folder):
    for rows, ants in ((2000, 2), (2_000_000, 20)):
        path = _long_table(rows, ants)
        ours = timed(read_trajectories, [path], repeats=3)
        peer = Peer("pandas `read_csv`, `groupby`", timed(_grouped, path, repeats=3), TWICE)
        yield Row("Import", PYTHON, f"one CSV of {rows:,} rows", ours, peer)


def importing(folder):
    zips, title = ant_files(345), "345 ants in the paper's zips"
    peer = Peer("pandas `read_csv`", timed(_unzipped, zips))
    yield Row("Import", PYTHON, title, timed(read_trajectories, [zips]), peer._replace(least=TWICE))
    yield Row("Import into a study", COMMAND, "1 ant", antwalk("add", folder / "one.antwalk", ant_files(1)))
    yield Row("Import into a study", COMMAND, title, antwalk("add", folder / "all.antwalk", zips), peer)
    with opened() as window, Watch() as watch:
        window.open_paths([zips])
        wait(lambda: not window.opener.worker.busy)
        assert len(window.session.recordings) == 345
    yield from watch.rows("Import into a study", title, peer)


def adding_videos(folder):
    def make(home):
        render(Scene(width=320, height=240, seconds=10, canvas_mm=(160, 120)), home / "0.mp4")
        for number in range(1, 345):
            os.link(home / "0.mp4", home / f"{number}.mp4")

    videos = kept("videos", make)
    yield Row("Adding videos", COMMAND, "345 of 10 s", antwalk("add", folder / "videos.antwalk", videos))


def exporting(folder):
    tracks, title = generated_ants(345), "345 ants"
    peer = Peer("pandas `to_csv` into a zip", timed(_zipped, tracks, folder / "pandas.zip"))
    ours = timed(export_paper_format, tracks, folder / "python")
    yield Row("Export", PYTHON, title, ours, peer._replace(least=TWICE))
    yield Row("Export", COMMAND, "1 ant", antwalk("export", ant_files(1), "-o", folder / "one"))
    study = ant_study(345, folder)
    yield Row("Export", COMMAND, title, antwalk("export", study, "-o", folder / "command"), peer)
    with opened(study) as window:
        window.act.export.trigger()
        dialog = window.findChild(ExportDialog)
        for box, ticked in ((dialog.all, True), (dialog.tracks, False), (dialog.tables, False)):
            box.setChecked(ticked)
        dialog.folder.line.setText(str(folder / "window"))
        settle(window)
        assert dialog.go.isEnabled()
        with Watch() as watch:
            dialog.go.click()
            wait(lambda: not window.findChild(ExportDialog) or not dialog.isVisible())
    assert len(list((folder / "window").glob("*.zip"))) == 5
    yield from watch.rows("Export", title, peer)


CASES = long_tables, importing, adding_videos, exporting
