"""The pixels around the path, kept so that tracking again needs no decoding."""

from collections.abc import Generator

from analysis.errors import AntwalkError
from tracking.colour.clutter import Box
from tracking.colour.tone import Bytes
from tracking.follow.scout import Scout, Sightings
from tracking.video.frame import Frame
from tracking.video.reader import Video

KEPT_BYTES = 600 << 20
"""About 25 minutes of one small ant at 25 Hz."""
_MARGIN = 16  # cells around the window, for another path or a larger window
_ENTRY_BYTES = 400


class Kept:
    """What passes over one video have looked at. When it is full it takes no more.

    A pass reads from start to end, so dropping the oldest would drop what is needed next.
    """

    def __init__(self, limit_bytes: int) -> None:
        self.free_bytes = limit_bytes
        self.patches: dict[int, list[tuple[int, Box, Bytes]]] = {}
        self.sightings: dict[tuple[object, int], Sightings] = {}


class Playback:
    """One pass over a video, which decodes a frame only when something is asked that was not kept."""

    def __init__(self, video: Video, kept: Kept) -> None:
        self.video, self.kept = video, kept
        self._frames: Generator[Frame] | None = None
        self._latest: Frame | None = None
        self._before: Frame | None = None
        self._reached = 0

    def close(self) -> None:
        if self._frames:
            self._frames.close()
        self._frames = None

    def view(self, index: int) -> View | None:
        """None if the frame is unreadable."""
        readable = index in self.kept.patches or (0 <= index < len(self.video) and self.decode(index))
        return View(self, index) if readable else None

    def decoded(self, index: int) -> Frame | None:
        """The frame, if it is at hand."""
        for frame in (self._latest, self._before):
            if frame and frame.index == index:
                return frame
        return None

    def decode(self, index: int) -> Frame | None:
        if frame := self.decoded(index):
            return frame
        keys = self.video.key_frames
        far = index > self._reached + 8 and keys[keys.searchsorted(index, "right") - 1] > self._reached + 8
        if self._frames is None or index < self._reached or far:
            self.close()
            self._frames, self._latest = self.video.frames(index), None
        while self._latest is None or self._latest.index < index:
            self._before, self._latest = self._latest, next(self._frames, None)
            if self._latest is None:
                break
        self._reached = index
        return self.decoded(index)


class Rewind(Playback):
    """A short pass in either direction, through the video's cache of whole frames."""

    def __init__(self, video: Video) -> None:
        super().__init__(video, Kept(0))

    def decode(self, index: int) -> Frame | None:
        try:
            return self.video.frame(index)
        except AntwalkError:
            return None


class View:
    """One readable frame of a playback. It answers exactly as the decoded frame would."""

    __slots__ = ("_playback", "index")

    def __init__(self, playback: Playback, index: int) -> None:
        self._playback, self.index = playback, index

    def window(self, x: int, y: int, w: int, h: int, step: int = 1) -> Bytes:
        kept = self._playback.kept
        for kept_step, (left, top, width, height), patch in kept.patches.get(self.index, ()):
            if kept_step == step and left <= x <= left + width - w and top <= y <= top + height - h:
                return patch[y - top : y - top + h, x - left : x - left + w]
        frame = self._frame()
        if kept.free_bytes <= 0:
            return frame.window(x, y, w, h, step)
        box = Box(x, y, w, h)
        around = box.grown(_MARGIN, frame.grid_size(step))
        patch = frame.window(*around, step)
        kept.patches.setdefault(self.index, []).append((step, around, patch))
        kept.free_bytes -= patch.nbytes + _ENTRY_BYTES
        return patch[box.within(around)]

    def sightings(self, scout: Scout) -> Sightings:
        kept = self._playback.kept
        found = kept.sightings.get((scout.key, self.index))
        if found is None:
            found = scout.sightings(self._frame())
            if kept.free_bytes > 0:
                kept.sightings[scout.key, self.index] = found
                kept.free_bytes -= _ENTRY_BYTES + 100 * len(found)
        return found

    def _frame(self) -> Frame:
        return self._playback.decode(self.index) or self._playback.video.frame(self.index)
