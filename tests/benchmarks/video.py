"""Moving about in long-GOP video, and writing the overlay video."""

import statistics
from functools import partial

import av
import cv2
import numpy as np

from analysis.trajectory import Status
from tests.benchmarks.films import CLIP, LONG_GOP, SHORT, UHD
from tests.benchmarks.harness import NEAR_LIMIT, PYTHON, RESPONSE_S, TWICE, WINDOW, Peer, Row, timed
from tests.benchmarks.window import Watch, opened, pause, responses, settle, wait
from tracking.overlay import ENCODER, export_overlay
from tracking.points import POINT
from tracking.video.reader import Video


def _opencv_seek(path, frame):
    capture = cv2.VideoCapture(str(path))

    def show():
        capture.set(cv2.CAP_PROP_POS_FRAMES, frame)
        assert capture.read()[0]

    return Peer("`cv2.VideoCapture` seek", timed(show), 1)


def _moving(film, steps):
    keys, title = film.scene.key_interval, film.title
    middles = [film.frames - keys // 2, keys // 2]  # half-way from one key frame to the next
    peer = _opencv_seek(film.path, middles[0])
    with opened() as window:
        player = window.workspace.player
        with Watch() as watch:
            window.open_paths([film.path])
            wait(lambda: player.picture)
        yield from watch.rows("Opening a video", title)
        window.workspace.ant.click((film.click.x, film.click.y))  # ends the search for animals
        settle(window)
        wait(lambda: not window.workspace.finder.searching)

        def busy():
            return player.picture.frame.index != player.index

        jumps = [partial(player.seek, frame) for frame in middles]
        yield from responses("Jumping to a frame", title, jumps, busy, peer)
        yield from responses("Stepping on", title, [partial(player.step, 1)] * 20, busy)
        player.seek(film.frames - keys // 4)
        wait(lambda: not busy())
        back, peer = [partial(player.step, -1)] * steps, peer._replace(least=TWICE)
        yield from responses(f"Stepping back, mean of {steps}", title, back, busy, peer, statistics.mean)
        yield from _scrubbing(player, film)


def _scrubbing(player, film):
    """A drag backwards along the whole timeline, in two seconds."""
    shown = []
    player.shown.connect(lambda: shown.append(player.picture.frame.index))
    with Watch() as watch:
        for frame in np.linspace(film.frames - 1, 0, 60).astype(int).tolist():
            player.scrub(frame)
            pause(2 / 60)
    between = watch.seconds / max(len(set(shown)), 1)
    yield Row("Scrubbing, time between pictures", WINDOW, film.title, between, most=2 * RESPONSE_S)
    yield watch.stall(film.title)


def long_gop(folder):
    yield from _moving(LONG_GOP, 150)


def ultra_hd(folder):
    yield from _moving(UHD, 40)


def _transcode(source, target):
    with av.open(str(source)) as given, av.open(str(target), "w") as container:
        old = given.streams.video[0].codec_context
        stream = container.add_stream("libx264", 25, dict(ENCODER), width=old.width, height=old.height)
        stream.codec_context.thread_type = old.thread_type = "FRAME"
        for frame in given.decode(video=0):
            frame.pict_type = av.video.frame.PictureType.NONE
            container.mux(stream.encode(frame))
        container.mux(stream.encode())


def overlay(folder):
    for film in (SHORT, CLIP):
        truth, points = film.truth, np.zeros(film.frames, POINT)
        points["frame"], points["status"] = np.arange(len(points)), Status.TRACKED
        points["x"], points["y"] = truth.xy_px[0].T
        with Video(film.path) as video:
            ours = timed(export_overlay, video, {"ant": points}, folder / "overlay.mp4", [truth.corners])
        peer = Peer("bare transcoding", timed(_transcode, film.path, folder / "bare.mp4"), NEAR_LIMIT)
        yield Row("Overlay video", PYTHON, film.title, ours, peer)


CASES = long_gop, ultra_hd, overlay
