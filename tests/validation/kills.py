"""Kills while tracking, editing or saving, and a full disk: python -m tests.validation.kills [KILLS [SEED]]

The full disk is a real one where a small file system can be mounted, which takes root on Linux.
"""

import itertools
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import psutil

from tests.tracking.batch.studies import Film, batch_of, saved_points, study_of
from tracking.study import runs
from tracking.study.model import Recording
from tracking.study.standing import failure_of
from tracking.study.store import Study

ROOT = Path(__file__).parents[2]
ACTIVITIES = ("track", "edit", "track", "apply", "track", "save_as", "track", "migrate")
BYSTANDERS = 200
EDITING_S = 0.25


def confirm(*words):
    print(*words, flush=True)


def track(path):
    runs._SAVE_S = 0  # so that many kills fall inside a save
    with Study(path) as study:
        extend = study.extend_run

        def confirmed(recording, frames, *rest):
            extend(recording, frames, *rest)
            confirm(recording.id, frames.stop)

        study.extend_run = confirmed
        for news in batch_of(study).run():
            if news.kind == "set up":
                confirm(news.recording, 0)


def edit(path, count=1, then=lambda study, number: None):
    with Study(path) as study:
        for number in itertools.count(1):
            study.apply([(r, replace(r, notes=(str(number),))) for r in bystanders(study)[:count]])
            confirm("edit", number)
            then(study, number)


def apply(path):
    edit(path, BYSTANDERS)


def save_as(path):
    """To and fro between two names, so that all but the first save replace a study."""

    def move(study, number):
        study.save_as(path.with_stem("other") if number % 2 else path, overwrite=True)
        confirm("moved", number)

    edit(path, 1, move)


def migrate(path):
    Study(path).close()


def bystanders(study):
    return [recording for recording in study.recordings() if not recording.files]


class Trials:
    """Studies to start from, and what an unbroken run makes of them."""

    def __init__(self, folder, films, always_resume=True):
        self.always_resume = always_resume
        self.folder, self.path = folder, folder / "study.antwalk"
        plain, hidden, pair = (films[name] for name in ("plain", "hidden", "pair"))
        recordings = [
            hidden.recording("hidden"),
            plain.recording("unclicked", clicked=False, template=plain.calibration),
            pair.recording("pair"),
            *(Recording(f"table {i}", (), (0, 0), 0, notes=("0",)) for i in range(BYSTANDERS)),
        ]
        study_of(self.path, recordings).close()
        self.starts = {"track": self.path.read_bytes()}
        self.lasts = {"track": self._unbroken("track")}
        with Study(self.path) as study:
            self.points, self.filmed = saved_points(study), study.recordings()[:3]
        assert len(self.points) == 3
        self._reset("track")
        with Study(self.path) as study:  # the other activities work on a study that is part tracked
            batch = batch_of(study, workers=1)
            for news in batch.run():
                if (news.recording, news.kind) == ("pair", "advanced"):
                    batch.stop()
            self.begun = saved_points(study)
        self.starts |= dict.fromkeys(("edit", "apply", "save_as"), self.path.read_bytes())
        self.starts["migrate"] = self._as_version_1()
        self.lasts["migrate"] = self._unbroken("migrate")

    def kill(self, activity, share):
        """Kill it so far through. Returns whether that left a save half done."""
        child = self._start(activity)
        time.sleep(share * self.lasts.get(activity, EDITING_S))
        workers = child.children()
        child.kill()
        lines = child.communicate(timeout=10)[0].split("\n")[:-1]
        deadline = time.monotonic() + 20
        while any(map(_is_working, workers)):
            assert time.monotonic() < deadline, "a worker outlived its leader"
            time.sleep(0.02)
        torn = any(file.suffix != ".antwalk" for file in self._files())
        confirmed = {what: int(number) for what, number in map(str.split, lines)}
        if activity == "save_as":
            self._check_copies(confirmed)
        else:
            self._check(self.path, activity, confirmed)
        return torn

    def fill(self, disk, spare_bytes):
        """Run `antwalk run` with so little room, and then with enough. Returns whether it ran out."""
        self._reset("track")
        link = disk / self.path.name
        with Study(self.path) as study:
            study.save_as(link, overwrite=True)
        ballast = disk / "ballast"
        ballast.write_bytes(bytes(shutil.disk_usage(disk).free - spare_bytes))
        words = [sys.executable, "main.py", "run", link]
        done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=False)
        if done.returncode:
            assert done.returncode == 1 and "the disk is full" in done.stderr.splitlines()[-1], done.stderr
            assert "Traceback" not in done.stderr
        ballast.unlink()
        tracked = [line.split()[-2][:-1] for line in done.stderr.splitlines() if line.endswith(": tracked")]
        self._check(link, "track", {r.id: r.stop for r in self.filmed if r.id in tracked})
        link.unlink()
        return bool(done.returncode)

    def _check(self, path, activity, confirmed):
        with Study(path) as study:
            with closing(sqlite3.connect(path)) as db:
                assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            numbers = [int(recording.notes[0]) for recording in bystanders(study)]
            assert len(numbers) == BYSTANDERS
            assert numbers[0] - confirmed.get("edit", 0) in (0, 1), "a confirmed edit was lost"
            assert set(numbers[1:]) == {numbers[0] if activity == "apply" else 0}, "half of an edit was saved"
            for recording in study.recordings()[:3]:
                assert not failure_of(study, recording)
                run = study.run_for(recording)
                assert (run.next_frame if run else 0) >= confirmed.get(recording.id, 0), "points were lost"
                assert recording.stop or recording.id not in confirmed, "a set-up was lost"
            assert activity == "track" or saved_points(study) == self.begun
            if activity == "track" or self.always_resume:
                list(batch_of(study).run())
                assert saved_points(study) == self.points, "resuming gave other points"
                assert study.recordings()[:3] == self.filmed

    def _check_copies(self, confirmed):
        """The study in use has every confirmed edit. The other is its whole old or whole new self."""
        paths = [self.path, self.path.with_stem("other")]
        used, other = paths[::-1] if confirmed.get("moved", 0) % 2 else paths
        self._check(used, "save_as", confirmed)
        if other.exists() or "moved" in confirmed:
            with Study(other) as study:
                assert int(bystanders(study)[0].notes[0]) >= confirmed.get("moved", 0)
                assert saved_points(study) == self.begun

    def _as_version_1(self):
        """The study in the tables of version 1, with a large old run so that migrating takes a while."""
        old = self.folder / "old.antwalk"
        with closing(sqlite3.connect(old, isolation_level=None)) as db:
            db.executescript((ROOT / "tests/tracking/study/version1.sql").read_text(encoding="utf-8"))
            db.execute("ATTACH ? AS new", [str(self.path)])
            for table in ("settings", "recordings", "runs", "points", "imported"):
                columns = ", ".join(row[1] for row in db.execute(f"PRAGMA main.table_info({table})"))
                db.execute(f"DELETE FROM main.{table}")
                db.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
            db.execute("INSERT INTO main.runs VALUES (0, 'pair', 'old', 0, '', '[]')")
            for frame in range(40):
                db.execute("INSERT INTO main.points VALUES (0, 'old', ?, zeroblob(400000))", [frame])
        return old.read_bytes()

    def _files(self):
        return [file for file in self.folder.iterdir() if ".antwalk" in file.name or file.name[0] == "."]

    def _reset(self, activity):
        for file in self._files():
            shutil.rmtree(file) if file.is_dir() else file.unlink()
        self.path.write_bytes(self.starts[activity])

    def _start(self, activity):
        self._reset(activity)
        code = f"from tests.validation.kills import *; confirm(); {activity}(Path(sys.argv[1])); os._exit(0)"
        words = [sys.executable, "-c", code, self.path]
        child = psutil.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, text=True)
        os.read(child.stdout.fileno(), len(os.linesep))
        return child

    def _unbroken(self, activity):
        child, start = self._start(activity), time.monotonic()
        child.communicate()
        assert child.returncode == 0
        return time.monotonic() - start


def _is_working(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def full_disk(trials):
    disk = trials.folder / "disk"
    disk.mkdir()
    if sys.platform != "linux" or subprocess.call(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk]):
        print("No small file system could be mounted, so the full disk was not tried.")
        return
    try:
        outcomes = [trials.fill(disk, spare << 10) for spare in range(0, 80, 8)]
    finally:
        subprocess.check_call(["umount", disk])
    assert any(outcomes)
    print(
        f"Full disk: {sum(outcomes)} of {len(outcomes)} runs ran out of room; each said so and lost nothing."
    )


def main(kills=100, seed=0):
    chance, done, torn = random.Random(int(seed)), Counter(), Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["ANTWALK_HOME"] = name
        trials = Trials(folder, {name: Film(folder, name) for name in ("plain", "hidden", "pair")})
        for activity in itertools.islice(itertools.cycle(ACTIVITIES), int(kills)):
            done[activity] += 1
            torn[activity] += trials.kill(activity, chance.random())
        for activity, count in done.items():
            print(f"{activity}: {count} kills, {torn[activity]} of them inside a save")
        print(f"All {kills} studies opened with all confirmed work, and resumed to the same points.")
        full_disk(trials)


if __name__ == "__main__":
    main(*sys.argv[1:])
