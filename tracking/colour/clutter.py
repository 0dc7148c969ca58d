"""The marks that stay where they are, such as dirt, scratches and the weave of the canvas."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tracking.colour.settings import Appearance, Click
from tracking.colour.tone import OTHER_HUE, Bytes, Tone, floor_of, hue_of, paired
from tracking.video.frame import Frame

_TILE, _PATCH = 64, 8
_AGREE = 0.3  # of the animal's depth: samples this close show the same mark
_HUE_CELLS = 8
_COVERED = 0.3  # of the animal's depth: a floor this far from its usual tone is a hand or a shadow
_LEFT = 0.13  # of the clicked spot: this much less in another sample shows that the animal has left


class Box(NamedTuple):
    """A rectangle of cells."""

    x: int
    y: int
    w: int
    h: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.h), slice(self.x, self.x + self.w)

    def grown(self, margin: int, grid: tuple[int, int]) -> Box:
        """Larger on each side, as far as the grid's width and height allow."""
        x, y = max(self.x - margin, 0), max(self.y - margin, 0)
        return Box(
            x, y, min(self.x + self.w + margin, grid[0]) - x, min(self.y + self.h + margin, grid[1]) - y
        )

    def within(self, outer: Box) -> tuple[slice, slice]:
        return Box(self.x - outer.x, self.y - outer.y, self.w, self.h).slices


def centred_box(x: float, y: float, side: int, step: int, grid: tuple[int, int]) -> Box:
    """The square of `side` cells around pixel (x, y), moved inside the grid."""
    w, h = min(side, grid[0]), min(side, grid[1])
    left = min(max(round(x / step) - side // 2, 0), grid[0] - w)
    return Box(left, min(max(round(y / step) - side // 2, 0), grid[1] - h), w, h)


class Clutter:
    """The empty arena, made from a few frames across the recording, and only where the animal goes.

    A mark counts if three quarters of the samples show it, and so does each frame that was clicked
    (without clicks, every sample). So an animal that rests for most of the video does not become part of it.
    No slider changes it.
    """

    def __init__(
        self, samples: Sequence[Frame], clicks: Sequence[Click], tone: Tone, animal: Appearance
    ) -> None:
        self._samples, self._tone, self._animal = samples, tone, animal
        clicked = {click.frame for click in clicks}
        self._anchors = [i for i, frame in enumerate(samples) if frame.index in clicked or not clicks]
        # What is usual is put to the vote, with a say for the clicked frame that settles any tie.
        extra = (1 if len(samples) % 2 == 0 else 2 * (len(samples) > 3)) * self._anchors[:1]
        self._voters = [*range(len(samples)), *extra]
        self._grid = width, height = samples[0].grid_size(animal.step)
        self._pairs = np.empty((height, width), "<u2")
        self._known: set[tuple[int, int]] = set()
        self._colours: dict[tuple[int, int], NDArray[np.float64]] = {}
        self._weight = tone.distances(1 / 2.2)
        self._depth = tone.animal_distance(1 / 2.2)
        light = np.array([frame.grey(16).mean() for frame in samples], np.float32) + 1
        self._gains = (light[self._anchors[0]] / light)[:, None, None] if tone.polarity else 1
        self._black = 255 * (tone.polarity < 0)  # its tone
        self._near_click = np.zeros((height, width), bool)
        self._unmoved = np.zeros((height, width), bool)
        for click in clicks:
            self._clear_animal(click)

    def pairs(self, box: Box) -> NDArray[np.uint16]:
        """The empty arena's tones, `paired` with its floor."""
        for row in range(box.y // _TILE, (box.y + box.h - 1) // _TILE + 1):
            for column in range(box.x // _TILE, (box.x + box.w - 1) // _TILE + 1):
                if (row, column) not in self._known:
                    tile = Box(column * _TILE, row * _TILE, _TILE, _TILE).grown(0, self._grid)
                    self._pairs[tile.slices] = self._empty_arena(tile)
                    self._known.add((row, column))
        return self._pairs[box.slices]

    def colour(self, box: Box) -> NDArray[np.float64]:
        """The usual colour of the floor around the middle of the box."""
        cell = (box.x + box.w // 2) // _PATCH, (box.y + box.h // 2) // _PATCH
        if cell not in self._colours:
            patch = Box(cell[0] * _PATCH, cell[1] * _PATCH, _PATCH, _PATCH).grown(_PATCH // 2, self._grid)
            means = [cv2.mean(frame.window(*patch, self._animal.step))[:3] for frame in self._samples]
            self._colours[cell] = np.median(np.array(means)[self._voters], axis=0)
        return self._colours[cell]

    def _empty_arena(self, box: Box) -> NDArray[np.uint16]:
        marks, floor = self._marks(box)
        ranked = np.sort(marks, axis=0)
        quartile = np.take_along_axis(ranked, (np.isfinite(marks).sum(0, keepdims=True) - 1) // 4, 0)[0]
        level = np.where(self._near_click[box.slices], ranked[0], quartile)
        for anchor in self._anchors:  # widened, because the camera may be nudged while the ant is put down
            level = np.minimum(level, cv2.dilate(marks[anchor], np.ones((5, 5))))
        agree = marks <= np.maximum(level, ranked[0]) + _AGREE * self._depth
        mark = np.where(agree, marks, 0).sum(0) / agree.sum(0)
        mark[self._unmoved[box.slices]] = 0
        return paired(self._tone_at(mark, floor), floor)

    def _marks(self, box: Box) -> tuple[NDArray[np.float32], Bytes]:
        """Each sample's distance from its floor (infinite where it is covered), and the usual floor."""
        outer = box.grown(self._animal.span, self._grid)
        colours = [frame.window(*outer, self._animal.step) for frame in self._samples]
        tones = np.array([self._tone(rgb) for rgb in colours])
        floors = np.array([floor_of(tone, self._animal.span) for tone in tones])
        marks = self._weight.take(paired(tones, floors))
        sums = np.array(
            [*map(_floor_sums, colours, (marks < _AGREE * self._depth).view(np.uint8), strict=True)]
        )
        hues = hue_of(255 * sums[..., :3] / np.maximum(sums[..., 3:], 1))
        strange = np.linalg.norm(hues - np.median(hues[self._voters], axis=0), axis=-1) > OTHER_HUE
        inner = (slice(None), *box.within(outer))
        floors, marks = floors[inner], marks[inner]
        relit = (floors - np.float32(self._black)) * self._gains + self._black
        usual = np.sort(relit[self._voters], axis=0)[len(self._voters) // 2]
        covered = np.abs(relit - usual) > _COVERED * self._tone.depth
        strange = np.array([cv2.dilate(blocks.view(np.uint8), np.ones((3, 3))) > 0 for blocks in strange])
        covered |= strange.repeat(_HUE_CELLS, 1).repeat(_HUE_CELLS, 2)[inner]
        marks[covered & ~covered.all(axis=0)] = np.inf
        return marks, usual.round().clip(0, 255).astype(np.uint8)

    def _tone_at(self, mark: NDArray[np.float32], floor: Bytes) -> Bytes:
        """The tone that lies `mark` from `floor`. At this gamma, distance is close to linear in tone."""
        top = self._weight[:, 255].take(floor)
        rise = np.minimum(mark / np.maximum(top, 1e-6), 1) * (255 - floor)
        return (floor + np.rint(rise)).astype(np.uint8)

    def _clear_animal(self, click: Click) -> None:
        """Under a clicked animal, trust the emptiest sample; if there is none, take the floor to be clean."""
        step = self._animal.step
        side = int(2 * self._animal.length / step) + 5
        box = centred_box(click.x, click.y, side, step, self._grid)
        self._near_click[box.slices] = True
        marks, _ = self._marks(box)
        clicked = marks[row := [frame.index for frame in self._samples].index(click.frame)]
        solid = np.isfinite(clicked) & (clicked > _AGREE * self._depth)
        if not solid.any():
            return
        _, labels = cv2.connectedComponents(
            cv2.dilate(solid.view(np.uint8), np.ones((2, 2)))
        )  # across a thin waist
        rows, columns = np.nonzero(solid)
        away = np.hypot(columns + box.x - click.x / step, rows + box.y - click.y / step)
        nearest = away.argmin()
        body = solid & (labels == labels[rows[nearest], columns[nearest]])
        # An animal that only shifts leaves as much behind as before. One that walks off leaves less, and
        # what is left is dirt that it touched.
        near = cv2.dilate(body.view(np.uint8), np.ones((side // 8 * 2 + 1,) * 2)) > 0
        areas = (marks[:, near] > np.percentile(clicked[body], 90) / 2).sum(axis=1)
        under_click = marks[:, rows, columns][:, away < away.min() + 2]
        emptied = under_click.max(axis=1).min() < _AGREE * self._depth
        moved = emptied or areas.min() < areas[row] - _LEFT * body.sum()
        never_bare = body & (np.isfinite(marks).sum(axis=0) == 1) if moved else body
        self._unmoved[box.slices] |= cv2.dilate(never_bare.view(np.uint8), np.ones((5, 5))) > 0


def _floor_sums(rgb: Bytes, bare: Bytes) -> NDArray:
    """The bare floor's colour and share, for each block of `_HUE_CELLS` square and the blocks around it."""
    weighed = cv2.copyTo(cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA), bare)
    size = -(-bare.shape[1] // _HUE_CELLS), -(-bare.shape[0] // _HUE_CELLS)
    return cv2.blur(cv2.resize(weighed.astype(np.float32), size, interpolation=cv2.INTER_AREA), (3, 3))
