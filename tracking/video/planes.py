"""A decoded picture as NumPy views of the decoder's memory, and the sums that turn it into RGB."""

import re
from functools import cache
from typing import NamedTuple

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

Picture = av.VideoFrame | np.ndarray
"""A decoded video frame, or an image from OpenCV (grey or BGR)."""

_FULL_RANGE = 2
_BT601 = (0.299, 0.114)
_RED_AND_BLUE = {1: (0.2126, 0.0722), 4: (0.30, 0.11), 7: (0.212, 0.087), 9: (0.2627, 0.0593)}
"""Shares of luma, by H.273 matrix number: BT.709, FCC, SMPTE 240M, BT.2020. The rest are BT.601."""
_SHIFTS = {"444": (0, 0), "422": (0, 1), "420": (1, 1), "440": (1, 0), "411": (0, 2), "410": (2, 2)}
_PACKED_RGB = {"rgb24", "bgr24", "rgba", "bgra", "argb", "abgr", "rgb0", "bgr0", "0rgb", "0bgr"}


class Planes(NamedTuple):
    channels: list[np.ndarray]
    """Grey alone; R, G and B; or Y, U and V."""
    matrix: np.ndarray | None = None
    """From (Y, U, V, 1) to RGB. None unless the channels are YUV."""
    shifts: tuple[int, int] = (0, 0)
    """How many times U and V are halved, down and across."""
    depth: int = 8


@cache
def _yuv_layout(name: str, colourspace: int, colour_range: int) -> Planes | None:
    """All but the channels, for planar YUV of up to 12 bits."""
    match = re.fullmatch(r"yuv([ja]?)(\d{3})p(?:(9|10|12)le)?", name)
    if not match:
        return None
    depth = int(match[3] or 8)
    unit = 1 << (depth - 8)
    full = match[1] == "j" or colour_range == _FULL_RANGE
    black, luma, chroma = (0, 2**depth - 1, 2**depth - 1) if full else (16 * unit, 219 * unit, 224 * unit)
    red, blue = _RED_AND_BLUE.get(colourspace, _BT601)
    u, v, green = 2 * (1 - blue), 2 * (1 - red), 1 - red - blue
    gains = np.array([[1, 0, v], [1, -u * blue / green, -v * red / green], [1, u, 0]])
    # With gains in steps of 1/1024 a level, float32 sums are exact in whatever order they are added.
    gains = np.rint(gains * 255 / [luma, chroma, chroma] * 1024 * unit) / (1024 * unit)
    matrix = np.column_stack([gains, -gains @ [black, 128 * unit, 128 * unit]]).astype(np.float32)
    return Planes([], matrix, _SHIFTS[match[2]], depth)


def _view(plane: av.video.plane.VideoPlane, item: int = 1, stride: int = 1, offset: int = 0) -> np.ndarray:
    """One channel of `item` bytes a sample, found every `stride` bytes from `offset`."""
    line, height = plane.line_size, plane.height
    if line < 0:  # stored bottom up
        offset -= line * (height - 1)
    dtype = np.uint8 if item == 1 else np.uint16
    return np.ndarray((height, plane.width), dtype, plane, offset, (line, stride))


def planes_of(picture: Picture) -> Planes:
    """Views without a copy for planar YUV, grey and packed RGB. Rarer formats are converted whole."""
    if isinstance(picture, np.ndarray):
        return Planes([picture] if picture.ndim == 2 else [picture[..., i] for i in (2, 1, 0)])
    name = picture.format.name
    if layout := _yuv_layout(name, picture.colorspace, picture.color_range):
        item = 1 if layout.depth == 8 else 2
        return Planes([_view(plane, item, item) for plane in picture.planes[:3]], *layout[1:])
    if name == "gray":
        return Planes([_view(picture.planes[0])])
    if name in _PACKED_RGB:
        order = name.removesuffix("24")
        return Planes([_view(picture.planes[0], 1, len(order), order.index(colour)) for colour in "rgb"])
    # Packed YUV keeps its own chroma lines, which may belong to fields.
    target = {"yuyv422": "yuv422p", "uyvy422": "yuv422p", "nv12": "yuv420p"}.get(name, "rgb24")
    return planes_of(VideoReformatter().reformat(picture, format=target))


def field_of(planes: Planes, field: int) -> Planes:
    """The top (0) or bottom (1) field. Lines of chroma alternate between the fields as lines of luma do."""
    return Planes([channel[field::2] for channel in planes.channels], *planes[1:])


def to_rgb(channels: list[np.ndarray], matrix: np.ndarray | None) -> np.ndarray:
    """RGB from channels of one size. A pixel's result does not depend on its place in the array."""
    if len(channels) == 1:
        return cv2.cvtColor(channels[0], cv2.COLOR_GRAY2RGB)
    merged = cv2.merge(channels)
    if matrix is None:
        return merged
    exact = cv2.transform(merged.astype(np.float32), matrix)
    cv2.threshold(exact, 0, 0, cv2.THRESH_TOZERO, exact)
    return cv2.convertScaleAbs(exact)


def enlarge(chroma: np.ndarray, shifts: tuple[int, int]) -> np.ndarray:
    """Repeat each chroma sample over the pixels that it covers."""
    if shifts == (0, 0):
        return chroma
    size = chroma.shape[1] << shifts[1], chroma.shape[0] << shifts[0]
    return cv2.resize(chroma, size, None, 0, 0, cv2.INTER_NEAREST)


def bytes_in(picture: Picture) -> int:
    return picture.nbytes if isinstance(picture, np.ndarray) else sum(p.buffer_size for p in picture.planes)
