"""The limit and the peers for anything that reads video."""

import sys
from functools import cache

import av
import cv2

from tests.benchmarks.harness import NEAR_LIMIT, Peer, kept, run, timed

_LONG = 1080 * 1000  # lines of pictures
YUPI = "yupi==1.0.2"
# yupi's own loop draws each frame and waits 10 ms for a key. This is that loop without either.
_YUPI_LOOP = """
import sys, time, cv2
from yupi.tracking import ROI, ColorMatching, ObjectTracker
path, x, y, level = sys.argv[1], *map(int, sys.argv[2:])
began, capture = time.perf_counter(), cv2.VideoCapture(path)
tracker = ObjectTracker("ant", ColorMatching(0, level), ROI((40, 40), ROI.CENTER_INIT_MODE))
tracker._init_roi(capture.read()[1])
tracker.roi._centroid = tracker.roi._prev_centroid = x, y
while (frame := capture.read()[1]) is not None:
    tracker._track(frame)
print(time.perf_counter() - began, len(tracker.history) + 1)
"""


def decode(path, frames=None, threads=0):
    """Decode a video of constant rate, or these of its frames, and do nothing with the pictures."""
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.codec_context.thread_type, stream.codec_context.thread_count = "AUTO", threads
        tick = 1 / stream.average_rate / stream.time_base
        if frames:
            container.seek(stream.start_time + int(frames.start * tick), stream=stream)
        last = stream.start_time + int((frames.stop - 1) * tick) if frames else float("inf")
        for frame in container.decode(stream):
            if frame.pts >= last:
                break


@cache
def bare(path):
    seconds = timed(decode, path)
    return Peer("bare PyAV", min(seconds, timed(decode, path)) if seconds < 2 else seconds, NEAR_LIMIT)


def opencv_loop(film, least):
    """Of a long video, three stretches at its start, middle and end are timed, and stand for the whole."""
    capture, keys = cv2.VideoCapture(str(film.path)), film.scene.key_interval
    starts, count = [0], film.frames
    if film.scene.height * film.frames > _LONG:
        count = film.frames // 12
        starts = [(film.frames - count) * half // 2 // keys * keys for half in range(3)]

    def read():
        for _ in range(count):
            assert capture.read()[0]

    seconds = 0
    for start in starts:
        capture.set(cv2.CAP_PROP_POS_FRAMES, start)
        seconds += timed(read)
    return Peer("`cv2.VideoCapture` loop", seconds * film.frames / count / len(starts), least)


def yupi_python():
    """yupi brings an OpenCV with a Qt of its own, and so is kept out of Antwalk's environment."""

    def python_in(folder):
        return folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

    def install(folder):
        run(sys.executable, "-m", "venv", folder)
        run(python_in(folder), "-m", "pip", "install", YUPI)

    return python_in(kept("yupi", install))


def yupi(python, film, level):
    """Following what is darker than `level`, without the time to import yupi."""
    click = film.click
    seconds, frames = run(python, "-c", _YUPI_LOOP, film.path, int(click.x), int(click.y), level).split()[-2:]
    assert int(frames) == film.frames
    return Peer("yupi `ColorMatching`", float(seconds), 1)
