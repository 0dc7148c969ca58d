import datetime
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from analysis.errors import AntwalkError
from analysis.trajectory import Metadata, Trajectory
from analysis.walker.settings import AnalysisSettings
from tests.scenes import click_on, errors, follow, small
from tests.studies import import_trajectories
from tracking.calibration import Calibration
from tracking.colour.setup import settings_from_click
from tracking.footage import Footage
from tracking.study import runs
from tracking.study.recordings import new_recording, open_footage, study_trajectories
from tracking.study.standing import Stage, standings
from tracking.study.store import Study
from tracking.synthetic.render import render

METADATA = Metadata(30, "é'; DROP TABLE runs; --", 26, 50, datetime.date(2012, 6, 15), "4")


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    path = tmp_path_factory.mktemp("vidéos 蟻") / "ant 1.mp4"
    return path, render(small(), path)


@pytest.fixture
def recording(filmed):
    path, truth = filmed
    with Footage(path) as footage:
        recording, click = new_recording(footage.video), click_on(truth)
        settings = settings_from_click(footage, click)
    calibration = Calibration(tuple(map(tuple, truth.corners.tolist())), small().canvas_mm)
    recording = recording.with_arena(replace(recording.arenas[0], calibration=calibration))
    return edited(recording, click=click, settings=settings, metadata=METADATA)


@pytest.fixture
def study(tmp_path, recording, monkeypatch):
    monkeypatch.setattr(runs, "_BATCH_S", 0)
    with Study(tmp_path / "s.antwalk", create=True) as study:
        study.put(recording)
        yield study


def edited(recording, **changes):
    return recording.with_track(replace(recording.tracks[0], **changes))


def track(study, recording, batches=None):
    with open_footage(recording) as footage, closing(runs.track_recording(study, recording, footage)) as run:
        for count, _ in enumerate(run, 1):
            if count == batches:
                break


def test_work_is_there_on_reopening_in_metres(study, recording, filmed):
    track(study, recording)
    study.edit_settings(AnalysisSettings(), AnalysisSettings(epsilon=0.0007))
    with Study(study.path) as again:
        assert again.recordings() == [recording]
        assert again.settings(AnalysisSettings).epsilon == 0.0007
        (trajectory,) = study_trajectories(again)
    assert trajectory.metadata == METADATA
    assert np.abs(trajectory.xy - filmed[1].xy_m[0]).max() < 0.0002


def test_resuming_equals_an_unbroken_run(study, recording, filmed):
    for batches in (1, 17, 30):
        track(study, recording, batches)
        with pytest.raises(AntwalkError, match="unfinished"):
            study_trajectories(study)
    track(study, recording)
    (points,) = study.points(study.run_for(recording)).values()
    assert points.tobytes() == follow(filmed[0], click_on(filmed[1])).tobytes()


def test_other_settings_outdate_the_points_until_they_are_undone(study, recording):
    track(study, recording)
    changed = edited(recording, settings=replace(recording.tracks[0].settings, threshold=0.5))
    with pytest.raises(AntwalkError, match="track it again"):
        study_trajectories(study, [changed])
    track(study, changed, 3)
    assert study.run_for(recording).finished
    assert not study.run_for(recording).outdated
    assert not study.run_for(edited(recording, metadata=Metadata(), start=5, end=50)).outdated


def test_start_and_end_cut_the_track_and_may_lie_before_the_click(study, recording, filmed):
    recording = edited(recording, click=click_on(filmed[1], frame=60), start=10, end=80)
    track(study, recording)
    assert study_trajectories(study, [recording])[0].frame.tolist() == list(range(10, 81))
    (points,) = study.points(study.run_for(recording)).values()
    assert errors(points, filmed[1].xy_px[0]).max() < 0.5


def test_a_removed_recording_comes_back_with_its_points(study, recording):
    track(study, recording)
    study.apply(removed=[recording])
    assert study.recordings() == []
    study.put(recording)
    assert len(study_trajectories(study)[0]) == 100


def test_an_unnamed_study_moves_to_its_name(tmp_path, recording):
    with Study.unnamed() as study:
        first = study.path
        study.put(recording)
        track(study, recording)
        assert not study.is_named
        study.save_as(tmp_path / "deep" / "named.antwalk")
        study.edit(recording, edited(recording, end=9))
        assert study.is_named
        assert not first.exists()
    with Study(tmp_path / "deep" / "named.antwalk") as study:
        assert study.recordings()[0].paths == recording.paths
        assert len(study_trajectories(study)[0]) == 10


def test_a_study_moves_with_its_videos(tmp_path, filmed):
    (tmp_path / "a").mkdir()
    with (
        Footage(shutil.copy(filmed[0], tmp_path / "a")) as footage,
        Study(tmp_path / "a/s.antwalk", True) as study,
    ):
        study.put(new_recording(footage.video))
    (tmp_path / "a").rename(tmp_path / "b")
    with Study(tmp_path / "b/s.antwalk") as study:
        (recording,) = study.recordings()
    assert recording.paths == [tmp_path / "b" / "ant 1.mp4"]
    recording.paths[0].write_bytes(b"another video")
    with pytest.raises(AntwalkError, match="not the same video"):
        open_footage(recording)


def test_imported_tracks_are_kept_whole(study):
    xy = np.random.default_rng(0).normal(size=(50, 2))
    xy[7] = np.nan
    original = Trajectory.from_positions(np.arange(50) / 25, xy, "table", metadata=METADATA)
    (kept,) = study_trajectories(study, import_trajectories(study, [original]))
    assert np.array_equal(kept.xy, xy, equal_nan=True)
    assert (kept.name, kept.unit, kept.metadata, kept.status[7]) == ("table", "m", METADATA, 0)


def test_newer_and_foreign_files_are_refused_untouched(study, tmp_path):
    with closing(sqlite3.connect(study.path)) as db:
        db.execute("PRAGMA user_version = 99")
    (tmp_path / "text.antwalk").write_text("my notes " * 50)
    for path, cause in ((study.path, "newer"), (tmp_path / "text.antwalk", "not an Antwalk study")):
        before = path.read_bytes()
        with pytest.raises(AntwalkError, match=cause):
            Study(path, create=True)
        assert path.read_bytes() == before


def test_a_study_of_format_version_1_opens_whole_without_its_video(tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.antwalk")) as db:
        db.executescript((Path(__file__).parent / "version1.sql").read_text(encoding="utf-8"))
    with Study(tmp_path / "old.antwalk") as study:
        assert [s.stage for some in standings(study, study.recordings()) for s in some.values()] == [
            Stage.TRACKED,
            Stage.IMPORTED,
        ]
        filmed, imported = study_trajectories(study)
        assert study.settings(AnalysisSettings).epsilon == 0.0007
        assert not study.recordings()[0].arenas[0].regions[0].include
    assert filmed.metadata == Metadata(30, "A", 26, 50, datetime.date(2026, 6, 15), "4")
    assert filmed.status.tolist() == [1, 1, 1, 0, 1, 2, 1, 1, 1, 1, 1]
    assert filmed.xy[[0, 5, 10]] == pytest.approx(
        np.array([[-60, 40], [-38, 28], [-20, 20]]) / 1000, abs=1e-4
    )
    assert imported.xy.tolist() == [[0, 0], [0.001, 0.002], [0.003, 0.004]]
