"""Telling an animal, which moves alone, from a mark on a hand, a sleeve or a brush, which moves with it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tracking.colour.clutter import Box, centred_box
from tracking.colour.setup import Sight
from tracking.colour.tone import Bytes, Tone, Values
from tracking.video.frame import Frame

_CELLS = 480  # along the picture's longer side, for the look at a distance
_RAYS = np.exp(2j * np.pi * (np.arange(32) + 0.5) / 32).astype(np.complex64)[:, None]
_LOG = np.log(np.arange(256, dtype=np.float32) + 25)  # so that dimmer light leaves an edge as it is
_NOISES, _NEAR_CELLS = 7, 40
_EDGE, _FAINT_EDGE = 0.09, 0.025  # steps in that logarithm over two cells
_EDGE_CELLS = np.arange(4)
_OPEN = 0.25  # of the picture's shorter side: so far with no edge is open floor
_STAYING = 0.55  # of the rays
_SURROUNDINGS = 4  # animal lengths to each side
_FOREIGN, _NOISE = 0.08, 5  # of the animal's depth, and levels of 255
_WITNESSES, _LEAD = 7, 3


class Motion(Enum):
    """How a spot has come to its place."""

    ALONE = auto()
    CARRIED = auto()
    """What is around it has moved too."""
    NONE = auto()
    """It is there in every frame, as dirt is."""


class Rays(NamedTuple):
    """What lies in each direction from a place: shape (rays, cells, ...)."""

    slopes: Values
    shown: NDArray[np.bool_]


class Solitude:
    """A spot is alone if another frame shows its place without it, and all that is around it as it was.

    Neither frame need show the empty arena, so it does not matter for how long a hand stays.
    """

    def __init__(self) -> None:
        self._overviews: dict[int, Bytes] = {}
        self._alone: defaultdict[int, list[Sight]] = defaultdict(list)

    def motion(self, frame: Frame, sight: Sight, others: Sequence[Frame]) -> Motion:
        """The nearest of the `others` vote, as an arm that slides along itself keeps its outline in some."""
        known = self._alone[frame.index]  # shown once is enough: the `others` may be fewer the next time
        if any(math.dist((s.x, s.y), (sight.x, sight.y)) < s.animal.length / 4 for s in known):
            return Motion.ALONE
        nearest = sorted(others, key=lambda other: abs(other.index - frame.index))
        witnesses = (other for other in nearest if other.index != frame.index and _gone(sight, frame, other))
        far = _OPEN * min(frame.grid_size(_cell(frame)))
        own, lead, shown = None, 0, False
        for other in islice(witnesses, _WITNESSES):
            own, theirs = own or self._rays(frame, sight), self._rays(other, sight)
            stays = _staying(own, theirs, far) > _STAYING
            lead += 1 if stays else -1
            if stays and not shown:  # or else it may be dirt that the hand has uncovered, or a brush's tip
                shown = _staying(theirs, own, far) > _STAYING and not _attached(sight, frame, other)
            if lead <= -_LEAD or (shown and lead >= _LEAD):
                break
        if shown and lead > 0:
            known.append(sight)
            return Motion.ALONE
        return Motion.CARRIED if own else Motion.NONE

    def _rays(self, frame: Frame, sight: Sight) -> Rays:
        cell = _cell(frame)
        if frame.index not in self._overviews:
            whole = frame.window(0, 0, *frame.grid_size(cell), cell)
            self._overviews[frame.index] = np.asarray(cv2.blur(whole, (3, 3)), np.uint8)
        overview = self._overviews[frame.index]
        height, width = overview.shape[:2]
        first = 0.6 * sight.animal.length / cell + 2
        reach = max(sight.x, sight.y, frame.width - sight.x, frame.height - sight.y) / cell
        distances = np.arange(first, max(reach, first) + 8, dtype=np.float32)
        places = np.complex64(complex(sight.x, sight.y) / cell) + _RAYS * distances
        x, y = places.real.copy(), places.imag.copy()
        levels = cv2.LUT(cv2.remap(overview, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE), _LOG)
        shown = (x >= 0) & (x <= width - 1) & (y >= 0) & (y <= height - 1)
        return Rays(levels[:, 2:] - levels[:, :-2], shown[:, 2:])


def _cell(frame: Frame) -> int:
    return math.ceil(max(frame.width, frame.height) / _CELLS)


def _staying(own: Rays, other: Rays, far: float) -> float:
    """The share of directions in which the first edge is in the other frame too, or the floor is open.

    From a hand, nearly every first edge is the hand's own outline, however plain its skin is.
    """
    steep = np.abs(own.slopes) > _EDGE
    # The hem of a sleeve of the floor's own colour is fainter than the weave, but the weave cancels out.
    green, theirs = own.slopes[..., 1], other.slopes[..., 1]
    change = np.abs(green - theirs)
    noise = _middle(change[:, :_NEAR_CELLS])
    faint = (change > max(_FAINT_EDGE, _NOISES * noise)) & (np.abs(green) > np.abs(theirs))
    edges = (steep[..., 0] | steep[..., 1] | steep[..., 2] | faint) & own.shown
    rays = np.flatnonzero(edges.any(axis=1))
    cells = np.minimum(edges[rays].argmax(axis=1)[:, None] + _EDGE_CELLS, edges.shape[1] - 1)
    here, there = own.slopes[rays[:, None], cells], other.slopes[rays[:, None], cells]
    same = np.square(here - there).sum(axis=(1, 2)) < 0.3 * np.square(here).sum(axis=(1, 2))
    clear = int(np.count_nonzero(~edges.any(axis=1) & (own.shown.sum(axis=1) > far)))
    return float(same.sum() + clear) / max(len(rays) + clear, 1)


def _gone(sight: Sight, frame: Frame, other: Frame) -> bool:
    """Whether the spot is missing from the other frame, and has not merely trembled."""
    step, tone = sight.animal.step, Tone(sight.background, sight.animal.colour)
    slack = math.ceil(max(2, 1.5 * _cell(frame)) / step)
    side = round(sight.animal.length / step) + 2 * slack + 2
    box = centred_box(sight.x, sight.y, side, step, frame.grid_size(step))
    now, then = (_contrast(tone, each.window(*box, step)) for each in (frame, other))
    own = _own(sight, box, step, 0.5)
    rise = now - cv2.dilate(then, np.ones((2 * slack + 1,) * 2, np.uint8))
    return bool(rise[own].max(initial=0) > 0.4 * now[own].max(initial=0) > 0)


def _contrast(tone: Tone, rgb: Bytes) -> Values:
    """How far each cell is from the floor towards the animal's colour, whatever the light."""
    levels = tone(rgb)
    floor = _middle(levels)
    return (levels.astype(np.float32) - floor) / ((255 - floor if tone.polarity < 0 else floor) + 4)


def _middle(values: NDArray) -> float:
    return float(np.partition(values, values.size // 2, axis=None)[values.size // 2])


def _attached(sight: Sight, frame: Frame, other: Frame) -> bool:
    """Whether what changed at the spot leads far away from it, as the handle does from a brush's tip."""
    step = min(sight.animal.step, _cell(frame))
    length = max(sight.animal.length, 8) / step
    middle = Box(round(sight.x / step), round(sight.y / step), 1, 1)
    box = middle.grown(round(_SURROUNDINGS * length), frame.grid_size(step))
    now, then = (each.window(*box, step).astype(np.float32) for each in (frame, other))
    change = now - then * ((now.mean() + 1) / (then.mean() + 1))
    sharp = cv2.absdiff(cv2.blur(change, (3, 3)), cv2.blur(change, (round(3 * length) | 1,) * 2))
    foreign = np.maximum.reduce(cv2.split(sharp)) > max(_FOREIGN * sight.depth, _NOISE)
    own = _own(sight, box, step, 0.75)
    labels = cv2.connectedComponents(cv2.dilate((foreign | own).view(np.uint8), np.ones((3, 3), np.uint8)))[1]
    joined = labels == labels[own].max(initial=0)
    return bool(joined[[0, -1]].any() or joined[:, [0, -1]].any())


def _own(sight: Sight, box: Box, step: int, lengths: float) -> NDArray[np.bool_]:
    """The cells within so many of its lengths from the spot's centre."""
    y, x = np.ogrid[box.slices]
    return np.asarray(np.hypot(x * step - sight.x, y * step - sight.y) <= lengths * sight.animal.length + 1)
