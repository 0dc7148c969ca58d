"""A video with the tracks drawn on it, for checking them and for talks."""

import math
from collections.abc import Mapping, Sequence
from contextlib import closing
from fractions import Fraction
from functools import partial
from itertools import cycle
from pathlib import Path

import av
import cv2
import numpy as np

from analysis.errors import AntwalkError, Progress, no_progress
from analysis.side_by_side import CORES, ahead
from analysis.trajectory import Floats, Status
from tracking.calibration import Point
from tracking.points import Points, positions
from tracking.video.frame import Frame
from tracking.video.reader import Video

Colour = tuple[int, int, int]

# Okabe and Ito's colours, which colour-blind people tell apart.
COLOURS = (
    (230, 159, 0),
    (86, 180, 233),
    (0, 158, 115),
    (204, 121, 167),
    (240, 228, 66),
    (213, 94, 0),
    (0, 114, 178),
)
WHITE, BLACK = (255, 255, 255), (0, 0, 0)
TRAIL_S = 4.0
TRAIL_FRAMES = (25, 400)  # the fewest and the most, whatever the frame rate
SHADES = 12  # in which the trail fades
ENCODER = {"preset": "superfast", "crf": "21", "bf": "0"}
TICK = Fraction(1, 90_000)
BT601, BT709, LIMITED_RANGE = 6, 1, 1  # FFmpeg's codes
_DRAWERS = min(CORES, 4)
_BITS = 4  # of a pixel's fraction
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def export_overlay(
    video: Video,
    tracks: Mapping[str, Points],
    path: Path,
    outlines: Sequence[Sequence[Point]] = (),
    progress: Progress = no_progress,
) -> None:
    """Write the frames that the tracks span as H.264 in MP4. The keys of `tracks` are their labels.

    Frames keep their spacing in time. An odd width or height grows by one repeated line.
    """
    spanned = [int(frame) for points in tracks.values() if len(points) for frame in points["frame"][[0, -1]]]
    if not spanned:
        raise AntwalkError(f"{video.paths[0]}: there is no track to draw yet")
    start, stop = min(spanned), max(spanned) + 1
    if stop > len(video):
        raise AntwalkError(
            f"{video.paths[0]}: the tracks reach frame {stop - 1}, but its last is {len(video) - 1}"
        )

    def as_coded(frame: Frame) -> tuple[Frame, av.VideoFrame]:
        planes = cv2.cvtColor(_drawn(frame, tracks, outlines, video.rate), cv2.COLOR_RGB2YUV_I420)
        return frame, av.VideoFrame.from_numpy_buffer(np.asarray(planes, np.uint8), "yuv420p")

    try:
        with (
            path.open("wb"),  # so that a bad path fails before any work
            av.open(str(path), "w", "mp4", {"movflags": "+faststart"}) as container,
            closing(video.frames(start, stop)) as frames,
            closing(ahead((partial(as_coded, frame) for frame in frames), _DRAWERS, 2 * _DRAWERS)) as drawn,
        ):
            stream, tick = _add_stream(container, video), -1
            for frame, coded in drawn:
                tick = max(round((frame.time - video.times[start]) / TICK), tick + 1)
                coded.pts, coded.time_base = tick, TICK
                container.mux(stream.encode(coded))
                progress((frame.index + 1 - start) / (stop - start))
            container.mux(stream.encode())
    except (OSError, av.FFmpegError) as error:
        raise AntwalkError(f"{path}: the video could not be written: {error.strerror}") from error


def _add_stream(container: av.container.OutputContainer, video: Video) -> av.VideoStream:
    rate = Fraction(video.rate).limit_denominator(1001) or Fraction(1, 1000)
    stream = container.add_stream("libx264", rate, dict(ENCODER))
    assert isinstance(stream, av.VideoStream)
    codec = stream.codec_context
    codec.width, codec.height = video.width + video.width % 2, video.height + video.height % 2
    codec.pix_fmt, stream.time_base = "yuv420p", TICK
    codec.time_base, codec.thread_type = TICK, "FRAME"
    codec.colorspace, codec.color_range = BT601, LIMITED_RANGE  # what OpenCV converts to
    codec.color_primaries = codec.color_trc = BT709
    return stream


def _drawn(
    frame: Frame, tracks: Mapping[str, Points], outlines: Sequence[Sequence[Point]], rate: float
) -> np.ndarray:
    picture = np.require(frame.rgb(), requirements=["W", "O"])
    if frame.height % 2 or frame.width % 2:
        picture = cv2.copyMakeBorder(picture, 0, frame.height % 2, 0, frame.width % 2, cv2.BORDER_REPLICATE)
    unit = max(math.hypot(frame.width, frame.height) / 1100, 1)
    for colour, width in ((BLACK, round(unit) + 1), (WHITE, max(round(unit) - 1, 1))):
        cv2.polylines(
            picture, [_fixed(np.array(o)) for o in outlines], True, colour, width, cv2.LINE_AA, _BITS
        )
    trail = int(np.clip(TRAIL_S * rate, *TRAIL_FRAMES))
    captions: list[tuple[str, Colour]] = [(f"frame {frame.index}   {frame.time:.3f} s", WHITE)]
    found = []
    for (label, points), colour in zip(tracks.items(), cycle(COLOURS)):
        first, last = np.searchsorted(points["frame"], [frame.index - trail, frame.index + 1])
        if not len(points) or not points["frame"][0] <= frame.index <= points["frame"][-1]:
            continue
        recent = points[first:last]
        recent = recent[(recent["status"] != Status.LOST) & np.isfinite(positions(recent)).all(axis=1)]
        here = len(recent) > 0 and recent["frame"][-1] == frame.index
        _trail(picture, recent, 1 - (frame.index - recent["frame"]) / (trail + 1), colour, unit, here)
        if here:
            found.append((label, recent[-1], colour))
        else:
            captions.append((f"{label}: lost", colour))
    line = 0
    for text, colour in captions:
        line += _text(picture, text, (0, line), colour, unit)
    animals = np.array([(point["x"], point["y"]) for _, point, _ in found])
    for label, point, colour in found:
        _label(picture, label, point, colour, unit, animals)
    for _, point, colour in found:
        _mark(picture, point, colour, unit)
    return picture


def _fixed(xy: Floats) -> np.ndarray:
    return np.rint(np.clip(xy, -30_000, 30_000) * (1 << _BITS)).astype(np.int32)


def _radius(unit: float) -> float:
    return 12 * unit


def _trail(
    picture: np.ndarray, points: Points, strength: Floats, colour: Colour, unit: float, ringed: bool
) -> None:
    """A line outside the ring, dotted where interpolated and with a square on each manual point."""
    if not len(points):
        return
    xy, size = positions(points), picture.shape[1::-1]
    low, high = np.clip([xy.min(axis=0) - 5 * unit, xy.max(axis=0) + 5 * unit], 0, size).astype(int)
    under = picture[low[1] : high[1], low[0] : high[0]]
    if not under.size:
        return
    ink, fixed, width = np.zeros(under.shape[:2], np.uint8), _fixed(xy - low), round(unit) + 1
    guessed = points["status"] == Status.INTERPOLATED
    joined = (np.diff(points["frame"]) == 1) & ~guessed[1:] & ~guessed[:-1]
    steps, shades = np.stack([fixed[:-1], fixed[1:]], axis=1), np.ceil(strength * SHADES)
    for shade in np.unique(shades):
        value, now = (255 * shade / SHADES,), shades == shade
        cv2.polylines(ink, list(steps[joined & now[1:]]), False, value, width, cv2.LINE_AA, _BITS)
        for dot in fixed[now & guessed & (points["frame"] % 3 == 0)].tolist():
            cv2.circle(ink, dot, round(unit * (1 << _BITS)), value, cv2.FILLED, cv2.LINE_AA, _BITS)
        for place in xy[now & (points["status"] == Status.MANUAL)] - low:
            a, b = _fixed(place + np.array([[-3.5], [3.5]]) * unit).tolist()
            cv2.rectangle(ink, a, b, value, cv2.FILLED, cv2.LINE_AA, _BITS)
    if ringed:
        cv2.circle(
            ink, fixed[-1].tolist(), round(_radius(unit) * (1 << _BITS)), (0,), cv2.FILLED, cv2.LINE_8, _BITS
        )
    inked = np.nonzero(ink)
    under[inked] = np.rint(under[inked] + ink[inked][:, None] / 255 * (np.array(colour) - under[inked]))


def _mark(picture: np.ndarray, point: np.void, colour: Colour, unit: float) -> None:
    """A ring round a tracked point, a broken ring if it is interpolated and a square if it is manual."""
    xy, radius, status = np.array([point["x"], point["y"]]), _radius(unit), Status(point["status"])
    angles = np.linspace(0, 2 * np.pi, 49)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    shapes = {
        Status.MANUAL: [np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])],
        Status.INTERPOLATED: [ring[i : i + 4] for i in range(0, 48, 8)],
    }
    lines = [_fixed(xy + radius * shape) for shape in shapes.get(status, [ring])]
    for ink, width in ((BLACK, round(unit) + 2), (colour, round(unit) + 1)):
        cv2.polylines(picture, lines, False, ink, width, cv2.LINE_AA, _BITS)


def _label(
    picture: np.ndarray, label: str, point: np.void, colour: Colour, unit: float, animals: Floats
) -> None:
    """Above the ring or else below it, wherever it fits and hides no animal."""
    status = Status(point["status"])
    text = label if status == Status.TRACKED else f"{label} ({status.name.lower()})"
    (width, height), gap = _text_size(text, unit), _radius(unit) + 4 * unit
    left = max(min(point["x"] - width / 2, picture.shape[1] - width), 0)
    for top in (point["y"] - gap - height, point["y"] + gap):
        apart = np.abs(animals - (left + width / 2, top + height / 2)) - (width / 2, height / 2)
        if 0 <= top <= len(picture) - height and apart.max(axis=1).min() > gap / 2:
            _text(picture, text, (round(left), round(top)), colour, unit)
            return


def _text_size(text: str, unit: float) -> tuple[int, int]:
    return cv2.getTextSize(text, _FONT, 0.45 * unit, 1)[0][0] + round(8 * unit), round(18 * unit)


def _text(picture: np.ndarray, text: str, corner: tuple[int, int], colour: Colour, unit: float) -> int:
    """Write on a darkened box, and return its height."""
    (left, top), (width, height) = corner, _text_size(text, unit)
    picture[top : top + height, left : left + width] //= 4
    pale = [(2 * channel + 255) // 3 for channel in colour]
    origin = left + round(4 * unit), top + round(13 * unit)
    cv2.putText(picture, text, origin, _FONT, 0.45 * unit, pale, 1, cv2.LINE_AA)
    return height
