"""One frame as a player shows it, converted to colour only where it is looked at."""

import cv2
import numpy as np

from tracking.video.geometry import Geometry, grid_axes, resample
from tracking.video.planes import Picture, Planes, enlarge, field_of, planes_of, to_rgb


class Frame:
    """Frame `index`, shown at `time` seconds. Pixel (0, 0) is the centre of the top-left pixel."""

    __slots__ = ("_field", "_geometry", "_picture", "_views", "height", "index", "time", "width")

    def __init__(
        self, index: int, time: float, picture: Picture, geometry: Geometry, field: int | None = None
    ) -> None:
        self.index = index
        self.time = time
        self.width, self.height = geometry.size
        self._picture = picture
        self._geometry = geometry
        self._field = field
        self._views: Planes | None = None

    def grid_size(self, step: int = 1) -> tuple[int, int]:
        """Cells across and down in the grid of every `step`-th pixel."""
        return grid_of(self.width, self.height, step)

    def window(self, x: int, y: int, w: int, h: int, step: int = 1) -> np.ndarray:
        """RGB bytes, (h, w, 3); element [j, i] is pixel ((x + i) * step, (y + j) * step).

        The rectangle must lie inside `grid_size(step)`. It equals that slice of any larger window.
        """
        if w <= 0 or h <= 0:
            return np.zeros((max(h, 0), max(w, 0), 3), np.uint8)
        planes = self._planes()
        if step == 1 and self._field is None and self._geometry.plain:
            return to_rgb(_cut(planes, x, y, w, h), planes.matrix)
        down, across = slice(y, y + h), slice(x, x + w)
        if self._geometry.transposed:
            down, across = across, down
        rows, columns = grid_axes(self._geometry, self._field, step)
        span = rows.span(down), columns.span(across)
        sharp = 3 if planes.shifts == (0, 0) else 1
        channels = [
            columns.blend(rows.blend(channel[span], down, 0), across, 1)
            for channel in planes.channels[:sharp]
        ]
        if coarse := planes.channels[sharp:]:
            lines = np.minimum(rows.nearest[down] >> planes.shifts[0], len(coarse[0]) - 1)
            places = columns.nearest[across] >> planes.shifts[1]
            left, right = sorted((places[0], places[-1]))
            places -= left
            channels += [channel[lines, left : right + 1].take(places, 1) for channel in coarse]
        return self._upright(to_rgb(channels, planes.matrix))

    def grey(self, step: int = 1) -> np.ndarray:
        """Brightness bytes over the whole grid, in the video's own range. It may be a view: do not write."""
        planes = self._planes()
        axes = grid_axes(self._geometry, self._field, step)
        if planes.matrix is None and len(planes.channels) == 3:
            colour = cv2.merge([resample(channel, *axes) for channel in planes.channels])
            grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
        else:
            grey = _to_bytes(resample(planes.channels[0], *axes), planes.depth)
        grey = grey.T if self._geometry.transposed else grey.view()
        grey.flags.writeable = False
        return grey

    def rgb(self) -> np.ndarray:
        """The whole picture for showing, (height, width, 3); within a few levels of `window`."""
        planes = self._planes()
        height, width = planes.channels[0].shape
        channels = _cut(planes, 0, 0, width, height)
        if planes.matrix is None:
            colour = to_rgb(channels, None)
        else:
            gain = 1 << (planes.depth - 8)
            merged = _to_bytes(cv2.merge(channels), planes.depth)
            colour = cv2.transform(merged, planes.matrix * [gain, gain, gain, 1])
        return self._upright(resample(colour, *grid_axes(self._geometry, self._field, 1)))

    def _planes(self) -> Planes:
        if self._views is None:
            whole = planes_of(self._picture)
            self._views = whole if self._field is None else field_of(whole, self._field)
        return self._views

    def _upright(self, colour: np.ndarray) -> np.ndarray:
        return cv2.transpose(colour) if self._geometry.transposed else np.ascontiguousarray(colour)


def grid_of(width: int, height: int, step: int) -> tuple[int, int]:
    return -(-width // step), -(-height // step)


def _to_bytes(samples: np.ndarray, depth: int) -> np.ndarray:
    return samples if depth == 8 else cv2.convertScaleAbs(samples, alpha=2.0 ** (8 - depth))


def _cut(planes: Planes, x: int, y: int, w: int, h: int) -> list[np.ndarray]:
    """A rectangle of stored pixels from each channel, with chroma at full size."""
    down, across = planes.shifts
    top, left = y >> down, x >> across
    block = slice(top, ((y + h - 1) >> down) + 1), slice(left, ((x + w - 1) >> across) + 1)
    top, left = y - (top << down), x - (left << across)
    channels = [planes.channels[0][y : y + h, x : x + w]]
    for channel in planes.channels[1:]:
        large = enlarge(channel[block], planes.shifts)
        if len(large) < top + h:  # a field can be one line of chroma short
            large = cv2.copyMakeBorder(large, 0, top + h - len(large), 0, 0, cv2.BORDER_REPLICATE)
        channels.append(large[top : top + h, left : left + w])
    return channels
