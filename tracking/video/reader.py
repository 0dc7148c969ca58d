"""A recording, in one file or several, as numbered frames with true times."""

import math
import threading
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from typing import Self

import numpy as np

from analysis.errors import AntwalkError
from tracking.video.ahead import in_bursts, map_ahead
from tracking.video.clip import Clip
from tracking.video.cursor import Cursor, Part
from tracking.video.files import group_parts
from tracking.video.frame import Frame
from tracking.video.images import Images
from tracking.video.options import RateUnknown, VideoOptions, is_image
from tracking.video.planes import Picture, bytes_in

__all__ = ["RateUnknown", "Video"]

_QUICK_PIXELS = 20_000_000  # that decode in a moment
CACHE_BYTES = 256 << 20
"""The most that `Video.frame` and `Video.sample` keep of decoded pictures: about 85 frames of 1080p."""
_DEFAULTS = VideoOptions()


class Video:
    """Video files in the order given, or a folder of images, or image files.

    `width` and `height` are those of the picture as a player shows it. `times` are seconds from 0, and `rate`
    is the mean number of frames a second. `problems` says what was unreadable, and grows as that is found.
    """

    def __init__(self, paths: Path | Sequence[Path], options: VideoOptions = _DEFAULTS) -> None:
        self.paths = (Path(paths),) if isinstance(paths, str | Path) else tuple(map(Path, paths))
        self.options = options
        if not self.paths:
            raise AntwalkError("No video file was given")
        if options.fps is not None and not 0 < options.fps < math.inf:
            raise AntwalkError(f"{self.paths[0]}: the frame rate must be above 0, not {options.fps:g}")
        self._parts = parts = _open_parts(self.paths)
        self._starts = [0, *accumulate(part.count for part in parts)]
        self.width, self.height = parts[0].geometry.size
        self.interlaced = any(part.fields for part in parts)
        self._split = 2 if options.both_fields and all(part.fields for part in parts) else 1
        self.times, self.rate = _timeline(parts, options.fps, self._split)
        keys = [part.key_frames + start for part, start in zip(parts, self._starts, strict=False)]
        self.key_frames = np.concatenate(keys) * self._split
        self.problems = [problem for part in parts for problem in part.problems]
        self._unreadable: set[int] = set()
        self._notes_lock, self._cache_lock, self._lock = (threading.Lock() for _ in range(3))
        self._cursor = Cursor(parts, self._starts)
        self._key_cursors: list[Cursor] = []  # idle ones, as opening a file costs as much as a key frame
        self._cache: OrderedDict[int, Picture] = OrderedDict()

    def __len__(self) -> int:
        return len(self.times)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Free the decoders and cache of `frame` and `sample`. Frames and running iterators stay valid."""
        with self._lock:
            self._cursor.close()
            with self._cache_lock:
                self._cache.clear()
            while self._key_cursors:
                self._key_cursors.pop().close()

    def frames(self, start: int = 0, stop: int | None = None) -> Generator[Frame]:
        """Play from `start` to just before `stop`, on a decoder of its own, leaving out unreadable frames."""
        indices = range(max(start, 0), len(self) if stop is None else min(stop, len(self)))
        with closing(Cursor(self._parts, self._starts)) as cursor:
            pictures = ((index, self._picture(cursor, index // self._split, keep=False)) for index in indices)
            with closing(in_bursts(pictures, self.width * self.height)) as decoded:
                yield from self._readable(decoded)

    def frame(self, index: int) -> Frame:
        """The frame that playing through gives. Raises AntwalkError if it is unreadable."""
        self._check(index)
        stored = int(index) // self._split
        with self._lock:
            picture = self._picture(self._cursor, stored)
        if picture is None:
            raise AntwalkError(self._note([int(index)]))
        return self._frame(int(index), picture)

    def stand_in(self, index: int) -> int:
        """A frame that is quick to get: this one, or else the nearest key frame."""
        keys, stored = self.key_frames, index // self._split
        start = int(keys[keys <= index].max(initial=0)) // self._split
        most = max(_QUICK_PIXELS // (self.width * self.height), 1)
        if stored - start < most or any(stored - back in self._cache for back in range(most)):
            return index
        return int(keys[np.abs(keys - index).argmin()])

    def sample(self, indices: Iterable[int]) -> Generator[Frame]:
        """These frames in order, each once, leaving out unreadable ones. Key frames are far the cheapest."""
        wanted = sorted(set(map(int, indices)))
        for index in wanted[:1] + wanted[-1:]:
            self._check(index)
        stored = {index // self._split for index in wanted}
        keys = stored.intersection((self.key_frames // self._split).tolist())

        def pictures() -> Generator[tuple[int, Picture | None]]:
            current, picture = -1, None
            for index in wanted:
                if current != (current := index // self._split):
                    picture = next(ahead) if current in keys else self._picture(cursor, current)
                yield index, picture

        with (
            closing(Cursor(self._parts, self._starts)) as cursor,
            closing(map_ahead(self._key_picture, sorted(keys))) as ahead,
        ):
            yield from self._readable(pictures())

    def _picture(self, cursor: Cursor, stored: int, keep: bool = True) -> Picture | None:
        """From the cache, or else from the cursor. With `keep`, all that it decodes on the way is cached."""
        cached = self._cache.get(stored)
        return cursor.picture(stored, self._keep if keep else None) if cached is None else cached

    def _key_picture(self, key: int) -> Picture | None:
        try:
            cursor = self._key_cursors.pop()
        except IndexError:
            cursor = Cursor(self._parts, self._starts, threaded=False)
        try:
            return cursor.key_picture(key)
        finally:
            self._key_cursors.append(cursor)

    def _check(self, index: int) -> None:
        if not 0 <= index < len(self):
            raise AntwalkError(f"{self.paths[0]}: there is no frame {index}; the last is {len(self) - 1}")

    def _frame(self, index: int, picture: Picture) -> Frame:
        stored, half = divmod(index, self._split)
        part = self._parts[bisect_right(self._starts, stored) - 1]
        field = part.fields[half] if part.fields else None
        return Frame(index, self.times.item(index), picture, part.geometry, field)

    def _readable(self, pictures: Iterable[tuple[int, Picture | None]]) -> Generator[Frame]:
        missing: list[int] = []
        for index, picture in pictures:
            if missing and (picture is not None or index != missing[-1] + 1):
                self._note(missing)
                missing = []
            if picture is None:
                missing.append(index)
            else:
                yield self._frame(index, picture)
        if missing:
            self._note(missing)

    def _note(self, run: list[int]) -> str:
        """Say that these consecutive frames are unreadable, and add it to `problems` if it is news."""
        stored = run[0] // self._split
        part = bisect_right(self._starts, stored) - 1
        name = self._parts[part].name(stored - self._starts[part])
        which = f"frame {run[0]} is" if len(run) == 1 else f"frames {run[0]}–{run[-1]} are"
        line = f"{name}: {which} unreadable (at {self.times[run[0]]:.2f} s)"
        with self._notes_lock:
            if not self._unreadable.issuperset(run):
                self._unreadable.update(run)
                self.problems.append(line)
        return line

    def _keep(self, stored: int, picture: Picture) -> None:
        with self._cache_lock:
            self._cache[stored] = picture
            self._cache.move_to_end(stored)
            while len(self._cache) > max(CACHE_BYTES // bytes_in(picture), 1):
                self._cache.popitem(last=False)


def _open_parts(paths: Sequence[Path]) -> list[Part]:
    parts: list[Part] = []
    for path in paths:
        if not path.exists():
            raise AntwalkError(f"{path}: there is no such file")
    if all(map(is_image, paths)) and not paths[0].is_dir():
        parts.append(Images(paths))
    elif all(path.is_dir() for path in paths):
        for folder in paths:
            if not (images := list(filter(is_image, folder.iterdir()))):
                raise AntwalkError(f"{folder}: the folder holds no images")
            parts.append(Images(images))
    elif still := next((path for path in paths if path.is_dir() or is_image(path)), None):
        raise AntwalkError(f"{still}: one recording cannot mix videos, images and folders")
    else:
        parts += map(Clip, group_parts(paths))
    for part in parts:
        if part.geometry.size != parts[0].geometry.size:
            sizes = ["{} × {}".format(*each.geometry.size) for each in (part, parts[0])]
            raise AntwalkError(
                f"{part.paths[0]}: its picture is {sizes[0]}, but the first file's is {sizes[1]}"
            )
    return parts


def _timeline(parts: Sequence[Part], fps: float | None, split: int) -> tuple[np.ndarray, float]:
    """Each frame's time and the mean rate. A part begins one usual period after the end of the one before."""
    if fps is not None:
        return np.arange(sum(part.count for part in parts) * split) / (fps * split), float(fps * split)
    pieces, start = [], 0.0
    for part in parts:
        if part.times is None:
            raise RateUnknown(
                f"{part.paths[0]}: the recording holds no times, so its frame rate must be given"
            )
        pieces.append(start + part.times)
        start = pieces[-1][-1] + part.period
    times = np.concatenate(pieces)
    rate = (len(times) - 1) / times[-1] if len(times) > 1 else 1 / start
    if split == 2:
        periods = np.repeat([part.period for part in parts], [part.count for part in parts])
        halves = np.minimum(np.diff(times, append=start), periods) / 2
        times = np.column_stack([times, times + halves]).ravel()
    return times, float(rate * split)
