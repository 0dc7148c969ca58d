"""Opening local video files, and nothing else that FFmpeg could be led to open."""

import io
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import av
from av.container import InputContainer

from analysis.errors import AntwalkError

BARE_STREAMS = ("h264", "hevc", "m4v", "mpegvideo", "mjpeg", "jpeg_pipe")
"""Formats with no timestamps. FFmpeg would make some up at 25 frames/s."""
_CONTAINERS = ("mov", "avi", "mpegts", "matroska", "asf", "mpeg", "flv", "mxf", "dv")
# Playlists and scripts are left out, because they name other files and addresses.
_LOCAL_ONLY = {"protocol_whitelist": "file", "format_whitelist": ",".join(_CONTAINERS + BARE_STREAMS)}
_LONGEST_SEAM = 2.0
"""Seconds by which one part of a transport stream may seem to miss the end of the part before."""


class _Joined(io.RawIOBase):
    """Several files read as one."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._starts = [0, *accumulate(path.stat().st_size for path in paths)]
        self._place = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._place = offset + (0, self._place, self._starts[-1])[whence]
        return self._place

    def read(self, size: int = -1) -> bytes:
        part = bisect_right(self._starts, self._place) - 1
        if part >= len(self._paths):
            return b""
        with self._paths[part].open("rb") as file:
            file.seek(self._place - self._starts[part])
            data = file.read(size)
        self._place += len(data)
        return data


def open_video(paths: Sequence[Path]) -> tuple[InputContainer, av.VideoStream]:
    """Open one file, or the parts of one transport stream. The caller closes the container."""
    path = paths[0]
    try:
        if path.stat().st_size == 0:
            raise AntwalkError(f"{path}: the file is empty")
        source = f"file:{path.absolute()}" if len(paths) == 1 else _Joined(paths)
        container = av.open(source, "r", container_options=dict(_LOCAL_ONLY), buffer_size=1 << 18)
    except (FileNotFoundError, PermissionError) as error:
        raise AntwalkError(f"{path}: {error.strerror}") from error
    except (av.FFmpegError, OSError) as error:
        raise AntwalkError(f"{path}: this is not a video, or it is too damaged to open") from error
    moving = [s for s in container.streams.video if not s.disposition & av.stream.Disposition.attached_pic]
    if not moving or moving[0].codec_context is None:
        container.close()
        cause = "its video is in a format that cannot be decoded" if moving else "the file holds no video"
        raise AntwalkError(f"{path}: {cause}")
    return container, moving[0]


def group_parts(paths: Sequence[Path]) -> list[list[Path]]:
    """Gather the files that carry on one transport stream.

    Camcorders cut it anywhere, so the first frames of a part decode only after the part before.
    """
    if len(paths) == 1:
        return [list(paths)]
    groups: list[list[Path]] = []
    before = None
    for path in paths:
        span = _transport_span(path)
        if before and span and span[0] > before[0] and abs(span[0] - before[1]) < _LONGEST_SEAM:
            groups[-1].append(path)
        else:
            groups.append([path])
        before = span
    return groups


def _transport_span(path: Path) -> tuple[float, float] | None:
    """The first and last second on a transport stream's own clock."""
    container, stream = open_video([path])
    with container:
        if container.format.name != "mpegts" or stream.start_time is None or not stream.time_base:
            return None
        start = float(stream.start_time * stream.time_base)
        return start, start + float((stream.duration or 0) * stream.time_base)
