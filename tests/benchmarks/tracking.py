"""Tracking one recording, beside decoding it and beside other trackers."""

from collections import deque
from dataclasses import replace
from subprocess import SubprocessError

import numpy as np

from tests.benchmarks import decoders
from tests.benchmarks.decoders import bare, opencv_loop
from tests.benchmarks.films import CLIP, DIRTY, PROTOCOL, SMALL, SMALL_LONG, UHD, WALK
from tests.benchmarks.harness import COMMAND, PYTHON, ROOT, TWICE, Row, antwalk, timed
from tests.benchmarks.window import Watch, opened, settle, wait
from tests.scenes import follow
from tracking.calibration import Calibration
from tracking.colour.settings import Click
from tracking.colour.setup import settings_from_click
from tracking.follow.target import Target
from tracking.follow.tracker import Tracker
from tracking.footage import Footage

DISH = ROOT.parent / "shared/data/videos/ant_petri_dish.mp4"


def _track(folder, path, click=None):
    """Seconds, and the frame, x and y of each row."""
    flags = ("--at", f"{click.x},{click.y}", "--from-frame", click.frame) if click else ()
    seconds = antwalk("track", path, "-o", folder / "track.csv", "--overwrite", *flags)
    return seconds, np.genfromtxt(folder / "track.csv", delimiter=",", skip_header=1, usecols=(0, 2, 3))


def _command(folder, film):
    seconds, rows = _track(folder, film.path, film.click)
    errors = np.hypot(*(rows[:, 1:] - np.tile(film.truth.xy_px[0], (film.times, 1))).T)
    note = f"RMS {np.sqrt(np.nanmean(errors**2)):.2f} px, {np.isnan(errors).mean():.1%} lost"
    return Row("Tracking", COMMAND, film.title, seconds, bare(film.path), note=note)


def _in_window(film):
    with opened(film.path) as window:
        workspace = window.workspace
        workspace.ant.click((film.click.x, film.click.y))
        corners = tuple(map(tuple, film.truth.corners.tolist()))
        window.session.edit_arena("Calibrate", calibration=Calibration(corners, film.scene.canvas_mm))
        settle(window)
        with Watch() as watch:
            window.act.track.trigger()
            wait(lambda: not workspace.tracker.running)
        settle(window)
        assert len(workspace.results.current.points) == film.frames
    return watch.rows("Tracking, with the live panes", film.title, bare(film.path))


def _beside_peers(ours, film):
    yield replace(ours, peer=opencv_loop(film, 1), note="")
    try:
        python = decoders.yupi_python()
    except (RuntimeError, OSError, SubprocessError) as error:
        yield Row("Tracking beside yupi", note=f"skipped, as yupi could not be installed: {error}")
        return
    with Footage(film.path) as footage:
        settings = settings_from_click(footage, film.click)
    level = round(np.mean([settings.background, settings.animal.colour]))
    yield replace(ours, peer=decoders.yupi(python, film, level), note="")


def small(folder):
    _track(folder, SMALL.path, SMALL.click)  # leaves the bytecode
    yield _command(folder, SMALL)
    yield (
        ours := Row("Tracking", PYTHON, SMALL.title, timed(follow, SMALL.path, SMALL.click), bare(SMALL.path))
    )
    yield from _beside_peers(ours, SMALL)
    yield from _in_window(SMALL)
    yield _command(folder, SMALL_LONG)


def dish(folder):
    title, click = "the ant in a dish: 958 × 552, 2,263 frames", Click(10, 339, 247)
    if not DISH.exists():
        yield Row("Tracking", input=title, note="skipped, as the video is not here")
        return
    yield Row("Tracking", PYTHON, title, timed(follow, DISH, click, repeats=2), bare(DISH))
    yield Row("Tracking", COMMAND, title, _track(folder, DISH, click)[0], bare(DISH))


def full_hd(folder):
    yield _command(folder, DIRTY)
    yield (ours := _command(folder, WALK))
    yield from _beside_peers(ours, WALK)
    yield from _in_window(WALK)


def another_threshold(folder):
    with Footage(CLIP.path) as footage:
        click = CLIP.click
        settings = settings_from_click(footage, click)

        def track(threshold):
            target = Target(click, replace(settings, threshold=threshold), click.frame)
            deque(Tracker(footage, {"ant": target}).steps(CLIP.frames), 0)

        track(settings.threshold)
        seconds = timed(track, 1.1 * settings.threshold, repeats=3)
    yield Row("Tracking again", PYTHON, CLIP.title, seconds, bare(CLIP.path)._replace(least=TWICE))


def ultra_hd(folder):
    yield _command(folder, UHD)
    yield from _in_window(UHD)


def unclicked(folder):
    seconds, rows = _track(folder, PROTOCOL.path)
    walk = PROTOCOL.truth.walk
    note = f"frames {rows[0, 0]:.0f}–{rows[-1, 0]:.0f} for {walk[0]}–{walk[-1]}"
    peer = opencv_loop(PROTOCOL, TWICE)
    yield Row("Tracking with no click", COMMAND, PROTOCOL.title, seconds, peer, note=note)


CASES = small, dish, full_hd, another_threshold, ultra_hd, unclicked
