"""A file's frames, their times and their packets, found without decoding."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from tracking.video import effort
from tracking.video.containers import display_offsets
from tracking.video.files import BARE_STREAMS
from tracking.video.h264 import Headers

NONE = -(2**62)
"""Stands for a missing timestamp or order."""
HIDDEN, SECOND_FIELD, REPEAT = -1, -2, -3
"""In place of a frame number, for a packet that is decoded but not shown; that completes the one before;
or that an earlier file also holds."""
_DEEPEST_REORDERING = 8
"""Frames. A clock that steps back by less has not been restarted."""
_AVI_CHUNK_HEAD = 8
_SMALLEST_HOLE = 256
"""Bytes; more than the headers that a container puts between packets."""
_TABLE_CHECK = 32
"""Packets that are read to confirm an MP4's own tables."""

PACKET = np.dtype(
    [(name, np.int64) for name in ("place", "size", "pts", "dts", "key", "frame", "order", "torn")],
)


@dataclass(frozen=True)
class Index:
    packets: np.ndarray
    """`PACKET` records, in stored order."""
    stamps: np.ndarray
    """Each frame's time in the stream's own units."""
    key_packets: np.ndarray
    """The packets at which decoding can begin."""
    key_frames: np.ndarray
    """For each of those, the first frame shown from its own picture on."""
    holes: frozenset[int]
    """The packets before which data was lost."""

    def key_before(self, frame: int) -> int:
        """Which of `key_packets` to begin at in order to reach this frame."""
        return max(int(self.key_frames.searchsorted(frame, "right")) - 1, 0)


def read_packets(container: InputContainer, stream: av.VideoStream) -> Iterator[av.Packet]:
    """The packets that hold data, as far as the file can be read."""
    with suppress(av.FFmpegError, OSError):
        for packet in container.demux(stream):
            if packet.size:
                effort.reads += 1
                yield packet


def has_display_times(container: InputContainer) -> bool:
    """AVI and WMV only time their packets in stored order; FFmpeg's display times for them are guesses."""
    return container.format.name not in ("avi", "asf", *BARE_STREAMS)


def scan(container: InputContainer, stream: av.VideoStream, limit: int | None = None) -> np.ndarray:
    """List the packets by reading the file. Those that show a frame have `frame` 0."""
    headers = _headers(stream)
    if headers and headers.frames_only and has_display_times(container):
        headers = None
    is_transport = container.format.name == "mpegts"

    def describe(packet: av.Packet) -> tuple[int, ...]:
        second, order = headers.read(bytes(packet)) if headers else (False, None)
        hidden = packet.is_discard or (packet.is_corrupt and not is_transport)
        place, pts, dts, order = (
            NONE if n is None else n for n in (packet.pos, packet.pts, packet.dts, order)
        )
        role = SECOND_FIELD if second else HIDDEN if hidden else 0
        return place, packet.size, pts, dts, packet.is_keyframe and not second, role, order, packet.is_corrupt

    return np.fromiter(map(describe, islice(read_packets(container, stream), limit)), PACKET)


def _headers(stream: av.VideoStream) -> Headers | None:
    codec = stream.codec_context
    return Headers(codec.extradata or b"") if codec.name == "h264" else None


def read_mp4_table(path: Path, container: InputContainer, stream: av.VideoStream) -> np.ndarray | None:
    """What `scan` would give, from an MP4's own tables. None unless they are whole and plain."""
    entries, headers = stream.index_entries, _headers(stream)
    if not 0 < len(entries) == stream.frames or (headers and not headers.frames_only):
        return None
    offsets = display_offsets(path, stream.index, len(entries))
    if offsets is None:
        return None
    rows = ((e.pos, e.size, 0, e.timestamp, e.is_keyframe, HIDDEN * e.is_discard, NONE, 0) for e in entries)
    packets = np.fromiter(rows, PACKET, len(entries))
    first = scan(container, stream, _TABLE_CHECK)
    if (
        not len(first)
        or not packets["size"].all()
        or (packets["place"] + packets["size"]).max() > container.size
    ):
        return None
    packets["dts"] += first["dts"][0] - packets["dts"][0]
    packets["pts"] = packets["dts"] + offsets + (first["pts"][0] - first["dts"][0] - offsets[0])
    first["key"] = packets["key"][: len(first)]  # a damaged key frame is a key frame only in the table
    return packets if np.array_equal(packets[:_TABLE_CHECK], first) else None


def read_avi_times(stream: av.VideoStream, packets: np.ndarray) -> None:
    """Time packets by the AVI's index. FFmpeg just counts them, which runs early after a damaged stretch."""
    stamps = {entry.pos + _AVI_CHUNK_HEAD: entry.timestamp for entry in stream.index_entries}
    listed = [stamps.get(place) for place in packets["place"].tolist()]
    if None not in listed:
        packets["dts"] = listed


def find_holes(packets: np.ndarray) -> np.ndarray:
    """The packets before which the demuxer passed over damage.

    Both time and bytes are missing there: far more bytes than sound and padding take elsewhere in that time.
    """
    known = np.flatnonzero((packets["dts"] != NONE) & (packets["place"] != NONE))
    if len(known) < 3:
        return known[:0]
    others = np.diff((packets["place"] - packets["size"].cumsum() + packets["size"])[known])
    steps = np.diff(packets["dts"][known])
    usual = max(np.median(steps), 1)
    # Matroska's stored-order times are derived, and show a gap a few packets late.
    gaps = np.lib.stride_tricks.sliding_window_view(np.pad(steps, (0, 3)), 4).max(1)
    steady = gaps < 1.5 * usual
    if not steady.any():
        return known[:0]
    allowed = others[steady].max() + 3 * max(others[steady].mean(), 0) * gaps / usual
    # A transport stream also counts its own pieces. FFmpeg flags a break a packet or two early.
    torn = np.convolve(packets["torn"][known], np.ones(3))[: len(steps)] > 0
    torn &= (steps >= 1.5 * usual) & (packets["key"][known[1:]] == 0)
    return known[1:][torn | (~steady & (others > allowed + _SMALLEST_HOLE))]


def mark_repeats(packets: np.ndarray) -> None:
    """Mark the packets with which one part of a recording repeats the end of the part before."""
    timed = np.flatnonzero(packets["pts"] != NONE)
    _, first = np.unique(packets["pts"][timed], return_index=True)
    repeats = np.delete(timed, first)
    packets["frame"][repeats] = REPEAT
    packets["key"][repeats] = False


def steady_clock(packets: np.ndarray) -> np.ndarray:
    """Display times that run on where the clock was set back, as in clips joined end to end."""
    stamps = packets["pts"].copy()
    timed = np.flatnonzero((packets["frame"] == 0) & (packets["dts"] != NONE))
    steps = np.diff(packets["dts"][timed])
    if (steps > 0).any():
        period = int(np.median(steps[steps > 0]))
        starts = timed[np.flatnonzero(steps < -_DEEPEST_REORDERING * period) + 1]
        for start, stop in zip(starts, [*starts[1:], len(stamps)], strict=False):
            before, after = timed[timed < start], timed[(timed >= start) & (timed < stop)]
            stamps[start:stop] += stamps[before].max() + period - stamps[after].min()
    return stamps


def build(packets: np.ndarray, order: np.ndarray, stamps: np.ndarray, holes: list[int]) -> Index:
    """Number the frames by `order` and time them by `stamps`; both have one value for each packet."""
    packets = packets.copy()
    shown = np.flatnonzero(packets["frame"] == 0)
    sorted_order, first = np.unique(order[shown], return_index=True)
    packets["frame"][shown] = HIDDEN  # of two frames for one instant, the first counts
    shown = shown[first]
    packets["frame"][shown] = np.arange(len(shown))
    keys = np.flatnonzero(packets["key"])
    key_frames = np.maximum.accumulate(sorted_order.searchsorted(order[keys]))
    return Index(packets, np.sort(stamps[shown]), keys, key_frames, frozenset(holes))
