"""An open video, with what the tracker has learnt about it."""

import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from tracking.colour.clutter import Clutter
from tracking.colour.mask import ColourMask
from tracking.colour.settings import Appearance, Click, MaskSettings
from tracking.colour.tone import Tone
from tracking.follow.kept import KEPT_BYTES, Kept, Playback
from tracking.follow.scout import Scout
from tracking.regions import Region
from tracking.video.frame import Frame, grid_of
from tracking.video.options import VideoOptions
from tracking.video.reader import Video

_MOST_SAMPLES = 13
_FRAMES_PER_SAMPLE = 250  # a key frame costs several ordinary ones, so a short video gets fewer samples
_MOST_STILLS = 40
_DEFAULTS = VideoOptions()


class Footage:
    """Keeps what is slow to work out and does not depend on the sliders. Safe to share between threads.

    Up to `kept_bytes` go to the pixels around the path; a single pass needs none.
    """

    def __init__(
        self, paths: Path | Sequence[Path], options: VideoOptions = _DEFAULTS, kept_bytes: int = KEPT_BYTES
    ) -> None:
        self.video = Video(paths, options)
        self._lock = threading.RLock()
        self._kept = Kept(kept_bytes)
        self._stills: dict[int, Frame] = {}
        self._samples = lru_cache(1)(self._new_samples)
        self._clutter = lru_cache(128)(self._new_clutter)
        self._scout = lru_cache(128)(self._new_scout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.video.close()
        self._kept, self._stills = Kept(0), {}
        self._samples.cache_clear()
        self._clutter.cache_clear()
        self._scout.cache_clear()

    def playback(self) -> Playback:
        return Playback(self.video, self._kept)

    def stills(self, indices: Iterable[int]) -> list[Frame]:
        """Those of these frames that are readable, in order. The latest few are remembered."""
        wanted = sorted(set(indices))
        with self._lock:
            found = {index: self._stills.pop(index) for index in wanted if index in self._stills}
            found |= {frame.index: frame for frame in self.video.sample(set(wanted) - set(found))}
            self._stills = dict([*self._stills.items(), *found.items()][-_MOST_STILLS:])
        return [found[index] for index in wanted if index in found]

    def clicked_frame(self, click: Click) -> Frame:
        with self._lock:
            if click.frame not in self._stills and click.frame not in self.video.key_frames:
                self._stills[click.frame] = self.video.frame(click.frame)  # most likely just shown
            return (self.stills([click.frame]) or [self.video.frame(click.frame)])[0]

    def spread(self, count: int, first: int = 0) -> list[int]:
        """Up to `count` key frames across the recording from `first` on, with earlier ones if those are few.

        They come from one grid that is halved again and again, so that different surveys share frames.
        """
        keys, last = self.video.key_frames, len(self.video) - 1
        chosen: dict[int, None] = {}
        for parts in (2**power for power in range(len(keys).bit_length() + 3)):
            grid = keys[keys.searchsorted(np.linspace(0, last, parts + 1), "right") - 1]
            fresh = [key for key in dict.fromkeys(grid.tolist()) if key >= first and key not in chosen]
            room = count - len(chosen)
            if len(fresh) >= room:
                return sorted(
                    [*chosen, *(fresh[(2 * i + 1) * len(fresh) // (2 * room)] for i in range(room))]
                )
            chosen |= dict.fromkeys(fresh)
        earlier = keys[keys < first][::-1][: count - len(chosen)]
        return sorted([*chosen, *earlier.tolist()])

    def mask(
        self, settings: MaskSettings, clicks: tuple[Click, ...], regions: tuple[Region, ...] = ()
    ) -> ColourMask:
        """The chain for these settings, where `clicks` are animals and not dirt."""
        grid = grid_of(self.video.width, self.video.height, settings.step)
        if settings.animal is None:
            return ColourMask(settings, grid, None, regions)
        with self._lock:
            return ColourMask(
                settings, grid, self._clutter(Tone.of(settings), settings.animal, clicks), regions
            )

    def scout(self, settings: MaskSettings, clicks: tuple[Click, ...]) -> Scout:
        with self._lock:
            return self._scout(Tone.of(settings), settings.animal, clicks)

    def _new_samples(self, tone: Tone, animal: Appearance, clicks: tuple[Click, ...]) -> list[Frame]:
        """The clicked frames, and a few key frames after them. Before them, a brush may lie on the floor."""
        first, last = min(click.frame for click in clicks), len(self.video) - 1
        clicked = [self.clicked_frame(click) for click in clicks]
        wanted = self.spread(min(_MOST_SAMPLES, 3 + (last - first) // _FRAMES_PER_SAMPLE), first)
        # Other frames than key frames cost a second decoding, so they are read only if there is dirt to tell
        # from the animal.
        if len({first, *wanted}) < 3 and Scout((), (), tone, animal).look_alikes(clicked[0]) > 1:
            wanted += [(first + 2 * last) // 3, (2 * first + last) // 3, last]
        survey = [frame for frame in self.stills(wanted) if not is_blank(frame)]
        return list({frame.index: frame for frame in [*clicked, *survey]}.values())

    def _new_clutter(self, tone: Tone, animal: Appearance, clicks: tuple[Click, ...]) -> Clutter:
        return Clutter(self._samples(tone, animal, clicks), clicks, tone, animal)

    def _new_scout(self, tone: Tone, animal: Appearance, clicks: tuple[Click, ...]) -> Scout:
        return Scout(self._samples(tone, animal, clicks), clicks, tone, animal)


def is_blank(frame: Frame) -> bool:
    """Whether the picture is one flat tone, as the black frames at the start of a recording are."""
    return int(np.ptp(frame.grey(16))) < 4 and int(np.ptp(frame.grey())) < 8
