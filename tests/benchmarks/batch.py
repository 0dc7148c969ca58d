"""Tracking a whole study, beside a bare decoder on each core."""

import multiprocessing
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np
import psutil

from tests.benchmarks.decoders import decode
from tests.benchmarks.films import PROTOCOL, SMALL, WALK
from tests.benchmarks.harness import COMMAND, NEAR_LIMIT, ROOT, Peer, Row, environment, timed
from tests.benchmarks.window import Watch, opened, wait
from tracking.batch.process import usable_cores
from tracking.batch.turn import frames_of
from tracking.colour.setup import settings_from_click
from tracking.footage import Footage
from tracking.study.model import Arena, Track
from tracking.study.recordings import new_recording
from tracking.study.store import Study

CORES = usable_cores()


def _study(path, film, count, frames=None):
    """Clicked recordings that end after so many frames, or else unclicked ones."""
    with Footage(film.path) as footage, Study(path, create=True) as study:
        marks = {}
        if frames:
            marks = {
                "click": film.click,
                "settings": settings_from_click(footage, film.click),
                "end": frames - 1,
            }
        for _ in range(count):
            study.put(replace(new_recording(footage.video), arenas=(Arena(tracks=(Track(**marks),)),)))
    return path


def _tracked(path):
    """The frames of the first recording. All must be finished."""
    with Study(path) as study:
        assert all(study.run_for(recording).finished for recording in study.recordings())
        return frames_of(study.recordings()[0])


def _bare(film, frames, count):
    """The frames of one recording are split among running processes, at key frames. The rest are alike."""
    keys = film.scene.key_interval
    cuts = np.linspace(frames.start, frames.stop, CORES + 1)[1:-1] / keys
    parts = [range(*ends) for ends in pairwise([frames.start, *(round(c) * keys for c in cuts), frames.stop])]
    with multiprocessing.get_context("spawn").Pool(CORES) as pool:
        pool.starmap(decode, [(film.path, range(25), 1)] * 4 * CORES, 1)
        seconds = timed(pool.starmap, decode, [(film.path, part, 1) for part in parts if part], 1)
    return Peer("bare PyAV on each core", count * seconds, NEAR_LIMIT)


def _command(path, film, count, title):
    began, peak = time.perf_counter(), 0
    words = [sys.executable, "-m", "main", "run", path]
    run = psutil.Popen(
        words, cwd=ROOT, env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children()]))
        with suppress(psutil.TimeoutExpired):
            assert run.wait(0.25) == 0
            break
    seconds = time.perf_counter() - began
    peer = _bare(film, _tracked(path), count)
    return Row("Batch", COMMAND, f"{count} × {title}", seconds, peer, note=f"{peak / 1e6:.0f} MB")


def clicked(folder):
    many = _study(folder / "many.antwalk", SMALL, 10 * CORES, 500)
    yield _command(many, SMALL, 10 * CORES, "540p, 20 s, clicked")
    yield (
        ours := _command(
            _study(folder / "few.antwalk", WALK, CORES, 500), WALK, CORES, "1080p, 20 s, clicked"
        )
    )
    with opened(path := _study(folder / "window.antwalk", WALK, CORES, 500)) as window, Watch() as watch:
        window.batch.track_all.trigger()
        wait(lambda: not window.workspace.batch.busy)
    _tracked(path)
    yield from watch.rows("Batch", ours.input, ours.peer)


def minutes(folder):
    study = _study(folder / "study.antwalk", WALK, 2 * CORES, WALK.frames)
    yield _command(study, WALK, 2 * CORES, f"{WALK.title}, clicked")


def unclicked(folder):
    study = _study(folder / "study.antwalk", PROTOCOL, CORES)
    yield _command(study, PROTOCOL, CORES, f"{PROTOCOL.title}, unclicked")


CASES = clicked, minutes, unclicked
