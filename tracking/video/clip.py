"""One video file, or one transport stream in several files: what it holds and how it is shown."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
import av.filter
import numpy as np

from analysis.errors import AntwalkError
from tracking.video import index as indexing
from tracking.video.containers import is_cut_short
from tracking.video.decoder import Decoder
from tracking.video.files import BARE_STREAMS
from tracking.video.geometry import Geometry
from tracking.video.index import HIDDEN, NONE, Index

_ORDER_CHECK = 40
"""Frames that are decoded to see whether an order that the container does not state is the true one."""


class Clip:
    """`times` are seconds from 0, or None if the file has none. `fields` are in order of time (0 is top)."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths
        self.problems: list[str] = []
        with closing(Decoder(paths, threaded=False)) as decoder:
            container, stream = decoder.container, decoder.stream
            tick = float(stream.time_base or 0)
            bare = container.format.name in BARE_STREAMS
            aspect = float(stream.sample_aspect_ratio or 1)
            stated_rate = stream.guessed_rate
            self.index, picture = self._read_index(decoder)
        stamps = self.index.stamps
        timed = tick and not bare and stamps[0] != NONE and (np.diff(stamps) > 0).all()
        timed = timed and (len(stamps) > 1 or stated_rate)
        self.times = (stamps - stamps[0]) * tick if timed else None
        self.period = _usual_step(stamps) * tick if len(stamps) > 1 else float(1 / (stated_rate or 1))
        for hole in sorted(self.index.holes):
            frame = self.index.packets["frame"][:hole].max()
            self.problems.append(f"{self.name(0)}: a damaged stretch is missing after its frame {frame}")
        self.count = len(stamps)
        self.key_frames = np.union1d([0], self.index.key_frames[self.index.key_frames < self.count])
        self.geometry = _geometry(picture, aspect)
        self.fields = _fields(picture)

    def open(self, threaded: bool = True) -> ClipReader:
        return ClipReader(self, threaded)

    def name(self, frame: int) -> str:
        """The file to name when this frame is unreadable."""
        return " + ".join(path.name for path in self.paths)

    def _read_index(self, decoder: Decoder) -> tuple[Index, av.VideoFrame]:
        """The index, and the first picture."""
        packets = decoder.scan()
        if decoder.container.format.name == "avi":
            indexing.read_avi_times(decoder.stream, packets)
        if len(self.paths) > 1:
            indexing.mark_repeats(packets)
        if len(self.paths) == 1 and is_cut_short(self.paths[0], decoder.container.format.name):
            self.problems.append(f"{self.name(0)}: the file is cut short, so its end is missing")
        if not packets["key"].any():
            packets["key"][:1] = True
        first_key = int(packets["key"].argmax()) if len(packets) else 0
        packets["frame"][:first_key] = HIDDEN
        shown = packets["frame"] == 0
        first = next(decoder.decode(decoder.packets(packets, first_key)), None) if shown.any() else None
        if first is None:
            raise AntwalkError(f"{self.paths[0]}: none of its frames can be decoded")
        if indexing.has_display_times(decoder.container) and (packets["pts"][shown] != NONE).all():
            restarts = decoder.container.format.name in ("mpegts", "mpeg")
            order = stamps = indexing.steady_clock(packets) if restarts else packets["pts"]
        else:
            order, stamps = _display_order(decoder, packets, first_key), packets["dts"]
        # A file cut from a longer stream may open with frames that lean on pictures it does not hold.
        lost = shown & (order < min(order[first[0]], order[first_key]))
        packets["frame"][lost] = HIDDEN
        if unread := first_key + int(lost.sum()):
            self.problems.append(f"{self.name(0)}: {unread} frames before the first key frame are unreadable")
        resyncs = decoder.container.format.name.startswith(("mpegts", "matroska", "avi"))
        holes = indexing.find_holes(packets).tolist() if resyncs else []
        return indexing.build(packets, order, stamps, holes), first[1]


def _display_order(decoder: Decoder, packets: np.ndarray, first_key: int) -> np.ndarray:
    """A number for each packet that sorts as the frames are shown, where timestamps do not give one."""
    stored = np.arange(len(packets))
    if not decoder.stream.codec_context.has_b_frames:
        return stored
    shown = packets["frame"] == 0
    unreadable = shown & (packets["order"] == NONE)
    if unreadable.sum() < shown.sum() / 2:  # H.264, where a packet without a picture header is no frame
        packets["frame"][unreadable] = HIDDEN
        guess = packets["order"]
    else:
        guess = np.where(packets["pts"] == NONE, -NONE, packets["pts"])
    pictures = decoder.decode(decoder.packets(packets, first_key))
    seen = [number for number, _ in islice(pictures, _ORDER_CHECK)]
    distinct = len(np.unique(guess[shown])) == shown.sum()
    if distinct and decoder.stream.codec_context.name != "hevc" and (np.diff(guess[seen]) > 0).all():
        return guess
    seen += [number for number, _ in pictures]
    order = np.full(len(packets), -1)
    order[seen] = np.arange(len(seen))
    # A packet that gave no picture keeps a place, just after the latest frame decoded before it.
    return np.where(order < 0, np.maximum.accumulate(order) + stored / len(packets) / 2 + 0.25, order)


def _usual_step(stamps: np.ndarray) -> float:
    """The median step, freed of the rounding to whole ticks."""
    steps = np.diff(stamps)
    return float(steps[abs(steps - np.quantile(steps, 0.5, method="lower")) <= 1].mean())


def _geometry(picture: av.VideoFrame, aspect: float) -> Geometry:
    matrix = picture.side_data.get("DISPLAYMATRIX")
    # A stored (x, y) is shown at (a x + c y, b x + d y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist() if matrix else (1, 0, 0, 0, 1)
    transposed = abs(b) > abs(a)
    across, down = (b, c) if transposed else (a, d)
    return Geometry(picture.width, picture.height, aspect, across < 0, down < 0, transposed)


def _fields(picture: av.VideoFrame) -> tuple[int, ...]:
    """PyAV does not show which field comes first, but FFmpeg's `select` filter can test it."""
    if not picture.interlaced_frame:
        return ()
    graph = av.filter.Graph()
    source = graph.add_buffer(
        width=picture.width, height=picture.height, format=picture.format, time_base=Fraction(1)
    )
    graph.link_nodes(source, graph.add("select", "eq(interlace_type,TOPFIRST)"), graph.add("buffersink"))
    graph.configure()
    graph.push(picture)
    try:
        graph.pull()
    except BlockingIOError:
        return 1, 0
    return 0, 1


class ClipReader:
    """A clip's pictures, leaving out any of another size than the first."""

    def __init__(self, clip: Clip, threaded: bool) -> None:
        self._index = clip.index
        self._size = clip.geometry.stored_width, clip.geometry.stored_height
        self._decoder = Decoder(clip.paths, threaded)

    def close(self) -> None:
        self._decoder.close()

    def play(self, start: int) -> Iterator[tuple[int, av.VideoFrame]]:
        """Numbered pictures from `start`, or from the key frame before it, to the end."""
        for frame, picture in self._decoder.play(self._index, start):
            if (picture.width, picture.height) == self._size:
                yield frame, picture

    def key_picture(self, frame: int) -> av.VideoFrame | None:
        picture = self._decoder.key_picture(self._index, frame)
        if picture is None:
            picture = next((p if n == frame else None for n, p in self.play(frame) if n >= frame), None)
        return picture if picture and (picture.width, picture.height) == self._size else None
