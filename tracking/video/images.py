"""A sequence of image files, read like a clip."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from analysis.errors import AntwalkError
from tracking.video import effort
from tracking.video.ahead import map_ahead
from tracking.video.geometry import Geometry
from tracking.video.options import natural_order


def _read(path: Path) -> np.ndarray | None:
    """Grey or BGR bytes, turned as the EXIF orientation says."""
    effort.reads += 1
    try:
        return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_ANYCOLOR)
    except OSError, cv2.error:
        return None


class Images:
    """Images in the natural order of their names. They have no times, and each is a key frame."""

    times = None
    period = 0.0
    fields = ()

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = sorted(paths, key=natural_order)
        self.problems: list[str] = []
        self.count = len(paths)
        self.key_frames = np.arange(self.count)
        first = next((image for image in map(_read, self.paths) if image is not None), None)
        if first is None:
            raise AntwalkError(f"{self.paths[0]}: this is not a readable image")
        self._shape = first.shape[:2]
        self.geometry = Geometry(first.shape[1], first.shape[0])

    def name(self, frame: int) -> str:
        return self.paths[frame].name

    def open(self, threaded: bool = True) -> Images:
        """Images need no decoder of their own."""
        return self

    def close(self) -> None:
        """No file is kept open."""

    def play(self, start: int) -> Iterator[tuple[int, np.ndarray]]:
        for frame, image in enumerate(map_ahead(self.key_picture, range(start, self.count)), start):
            if image is not None:
                yield frame, image

    def key_picture(self, frame: int) -> np.ndarray | None:
        image = _read(self.paths[frame])
        return image if image is not None and image.shape[:2] == self._shape else None
