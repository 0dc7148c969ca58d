import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import AntwalkError
from tests.scenes import errors
from tests.tracking.batch.studies import batch_of, saved_points, study_of
from tracking.batch import engine, process
from tracking.batch.engine import Batch, pending
from tracking.footage import Footage
from tracking.study.model import Recording, VideoFile
from tracking.study.runs import track_recording
from tracking.study.standing import failure_of, mark_failed
from tracking.study.store import Study


@pytest.fixture
def path(tmp_path):
    return tmp_path / "study.antwalk"


@pytest.fixture
def copy(films, tmp_path, monkeypatch):
    """Makes a recording of its own copy of a video, for the faulty worker."""
    monkeypatch.setattr(process, "COMMAND", (sys.executable, "-m", "tests.tracking.batch.faulty"))

    def recording(stem, name=None):
        video = shutil.copy(films["plain"].path, tmp_path / f"{stem}.mp4")
        return replace(films["plain"].recording(name or stem), files=(VideoFile.at(video),))

    return recording


def ends(run):
    return {news.recording: news.kind for news in run}


def in_one_pass(path, recording):
    with study_of(path.with_stem("alone"), [recording]) as study, Footage(recording.paths) as footage:
        list(track_recording(study, recording, footage))
        return saved_points(study)[recording.id]


def excluded(recording):
    return recording.with_track(replace(recording.tracks[0], excluded="limps"))


def test_a_batch_tracks_each_recording_once_and_tells_its_progress(films, path):
    with study_of(path, [films[name].recording(name, name != "plain") for name in films]) as study:
        batch, shares, kinds = batch_of(study), [], {name: [] for name in films}
        for news in batch.run():
            shares.append(batch.share)
            if news.kind == "started":
                batch.add([news.recording])
            if news.kind != "advanced":
                kinds[news.recording].append(news.kind)
        assert kinds.pop("plain") == ["started", "set up", "finished"]
        assert list(kinds.values()) == [["started", "finished"]] * 2
        assert shares == sorted(shares) and shares[-1] == 1
        for recording in study.recordings():
            points = study.points(study.run_for(recording))[recording.tracks[0].id]
            assert np.nanmedian(errors(points, films[recording.id].truth.xy_px[0])) < 0.3
        assert saved_points(study)["pair"] == in_one_pass(path, study.recording("pair"))
        assert not pending(study, study.recordings(), retry=True)


def test_what_is_pending(films, path):
    new, ready, failed, left_out = (films["plain"].recording(name, name != "new") for name in ["new", *"abc"])
    with study_of(path, [new, ready, failed, excluded(left_out), Recording("table", (), (0, 0), 3)]) as study:
        mark_failed(study, failed, "bad")
        assert pending(study, study.recordings()) == [new, ready]
        assert pending(study, study.recordings(), retry=True) == [new, ready, failed]


def test_each_bad_video_is_marked_with_its_cause_and_the_rest_go_on(copy, path, caplog):
    causes = {
        "missing": "no such file",
        "cut": "not the same video",
        "text": "not a video",
        "crash": "crashed the decoder",
        "bug": "unexpected error: ZeroDivisionError: two lines",
        "unplugged": "no such file",
        "backwards": "ends before it starts",
    }
    made = {name: copy(name) for name in [*causes, "once", "good"]}
    made["missing"].paths[0].unlink()
    made["cut"].paths[0].write_bytes(made["cut"].paths[0].read_bytes()[:9000])
    made["text"].paths[0].write_text("frame,x,y")
    made["text"] = replace(made["text"], files=(VideoFile.at(made["text"].paths[0]),))
    track = made["backwards"].tracks[0]
    made["backwards"] = made["backwards"].with_track(
        replace(track, click=replace(track.click, frame=9), end=3)
    )
    with study_of(path, list(made.values())) as study:
        outcomes = ends(batch_of(study, 2).run())
        assert outcomes == dict.fromkeys(causes, "failed") | {"once": "finished", "good": "finished"}
        for name, cause in causes.items():
            assert f"{name}.mp4: " in (mark := failure_of(study, made[name])) and cause in mark
        assert "Traceback" in caplog.text
        points = saved_points(study)
        assert points["once"] == points["good"]
        assert study.run_for(made["unplugged"]).next_frame == 20
        assert not pending(study, study.recordings())


def test_a_decoder_that_hangs_is_given_up(copy, path, monkeypatch):
    with study_of(path, [recording := copy("hang")]) as study:
        run = batch_of(study).run()
        next(news for news in run if news.kind == "advanced")
        monkeypatch.setattr(engine, "_PATIENCE_S", 1)
        assert ends(run) == {"hang": "failed"}
        assert "got no further" in failure_of(study, recording)


def test_a_worker_that_cannot_start_fails_no_recording(films, path, monkeypatch):
    monkeypatch.setattr(process, "COMMAND", (sys.executable, "-c", "pass"))
    with study_of(path, [films["plain"].recording("a")]) as study:
        with pytest.raises(AntwalkError, match="cannot start a process"):
            list(batch_of(study).run())
        assert pending(study, study.recordings())


@pytest.mark.parametrize("how", ["stop", "drop", "close"])
def test_leaving_saves_the_place_that_was_told(copy, path, how):
    with study_of(path, [recording := copy("slow"), copy("waiting")]) as study:
        batch = batch_of(study, 1)
        run = batch.run()
        share = next(news.share for news in run if news.share > 0.05)
        if how == "close":
            run.close()
        elif how == "stop":
            batch.stop()
            assert ends(run) == {"slow": "dropped"}
        else:
            batch.drop("waiting")
            batch.drop("slow")
            assert ends(run) == {"slow": "dropped", "waiting": "dropped"}
        assert round(share * recording.frames) <= study.run_for(recording).next_frame < recording.frames
        assert len(pending(study, study.recordings())) == 2


def test_edits_during_a_batch_restart_or_drop_a_recording(copy, path):
    edited, removed, left_out = copy("slow", "edited"), copy("slow", "removed"), copy("queued")
    track = edited.tracks[0]
    after = edited.with_track(replace(track, settings=replace(track.settings, threshold=0.4), end=30))
    with study_of(path, [edited, removed, left_out]) as study:
        run = batch_of(study, 2).run()
        next(news for news in run if news.kind == "advanced")
        study.apply([(edited, after), (left_out, excluded(left_out))], removed=[removed])
        assert ends(run) == {"edited": "finished", "removed": "dropped", "queued": "dropped"}
        assert saved_points(study) == {"edited": in_one_pass(path, after)}


def test_two_batches_on_one_study_finish_or_mark_each_recording_once(films, path):
    good = [films["plain"].recording(f"good {i}", clicked=i > 0) for i in range(4)]
    bad = replace(good[1], id="bad", files=(VideoFile(str(path.with_suffix(".mp4")), ""),))
    study_of(path, [bad, *good]).close()
    told = []

    def run():
        with Study(path) as study:
            told.extend(news[:2] for news in batch_of(study, 1).run() if news.kind in ("finished", "failed"))

    other = threading.Thread(target=run)
    other.start()
    run()
    other.join()
    assert sorted(told) == [("bad", "failed"), *((recording.id, "finished") for recording in good)]
    with Study(path) as study:
        points = saved_points(study)
    assert points["good 1"] == points["good 2"] == points["good 3"] == in_one_pass(path, good[1])


def test_a_full_study_ends_the_batch_and_loses_nothing(films, path):
    with study_of(path, [films["plain"].recording(name) for name in "abcdef"]) as study:
        pages = study._db.execute("PRAGMA page_count").fetchone()[0]
        study._db.execute(f"PRAGMA max_page_count = {pages + 3}")
        told = []
        with pytest.raises(AntwalkError, match="the disk is full"):
            told.extend(batch_of(study, 2).run())
    with Study(path) as study:
        finished = {news.recording for news in told if news.kind == "finished"}
        assert finished and {r.id for r in pending(study, study.recordings())} == set("abcdef") - finished
        list(batch_of(study, 1).run())
        assert list(saved_points(study).values()) == [in_one_pass(path, study.recording("a"))] * 6


def test_recordings_wait_for_memory_and_the_one_that_runs_gets_every_core(films, path, monkeypatch):
    allowed = []
    allow = process.Process.allow
    monkeypatch.setattr(engine, "usable_cores", lambda: 4)
    monkeypatch.setattr(engine, "spare_bytes", lambda: 1)
    monkeypatch.setattr(process.Process, "allow", lambda self, n: (allowed.append((self, n)), allow(self, n)))
    with study_of(path, [films["plain"].recording(name) for name in "ab"]) as study:
        batch = Batch(study)
        batch.add("ab")
        kinds = [news.kind for news in batch.run() if news.kind != "advanced"]
    assert kinds == ["started", "finished"] * 2
    assert [threads for _, threads in set(allowed)] == [4]


def test_the_engine_loads_no_decoder_and_a_worker_nothing_heavy():
    for module, unwanted in [("engine", "av cv2"), ("worker", "")]:
        code = f"import sys, tracking.batch.{module}; print(*sys.modules)"
        loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
        assert not {"PySide6", "pandas", "scipy", "numba", *unwanted.split()} & set(loaded)
