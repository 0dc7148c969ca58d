"""Seeing, in any one frame, where the animals are and whether they are still on the brush."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tracking.colour.clutter import Box, Clutter, centred_box
from tracking.colour.mask import ColourMask, Pixels
from tracking.colour.settings import MaskSettings
from tracking.colour.spots import Body
from tracking.colour.tone import OTHER_HUE, Bytes, Tone, Values, hue_of
from tracking.follow.judge import Judge
from tracking.follow.memory import Memory
from tracking.follow.scout import Scout
from tracking.propose.movers import Mover, median_of_three
from tracking.propose.solitude import Motion, Solitude
from tracking.video.frame import Frame

_SIZES = (0.4, 2.3)  # wide enough for the male and the female
_FAINTEST = 0.28  # of the animal's depth; most creases of the hand are fainter
_FOREIGN = 0.12  # of the animal's depth: a difference from the empty arena
_SURROUNDINGS = 8  # animal lengths
_PLAINER = 0.6
_FEW = 4


class Footing(NamedTuple):
    """How an animal stands to things that do not belong to the empty arena."""

    on_something: bool
    by_something: bool
    perched: bool = False
    """It is on something small of another hue, whether or not that ever leaves."""


class Lookout:
    """Knows one kind of animal, and the arena as `samples` show it where none of them has an animal."""

    def __init__(
        self, samples: Sequence[Frame], settings: MaskSettings, movers: Sequence[Mover], solitude: Solitude
    ) -> None:
        assert settings.animal is not None
        tone, animal, grid = Tone.of(settings), settings.animal, samples[0].grid_size(settings.step)
        clutter = Clutter(samples, (), tone, animal)
        example = movers[0].click
        self._samples, self._sight, self._solitude = samples, movers[0].sight, solitude
        self._floor = np.median([mover.sight.background for mover in movers], axis=0)
        self.length = animal.length
        self._scout = Scout(samples, (), tone, animal)
        self._judge = Judge(ColourMask(settings, grid, clutter), Memory(example.x, example.y, missed=1))
        self._judge.learn(next(f for f in samples if f.index == example.frame), example.x, example.y)
        self._step, self._grid, self._depth = settings.step, grid, tone.depth
        self._late = samples[-3:]  # the brush has gone by then, or at least by the last

    def animals(self, frame: Frame) -> list[Body]:
        """Each animal that stands apart, the clearest first."""
        places = self._scout.sightings(frame, _FAINTEST)
        if len(places) > _FEW:
            places = [place for place in places if not self._on_skin(frame, *place)]
        finds = [self._judge.at(frame, x, y, sizes=_SIZES) for x, y in places]
        bodies: list[Body] = []
        for find in sorted(filter(None, finds), key=lambda find: -find.confidence):
            if all(body.distance(find.body.x, find.body.y) > self.length / 3 for body in bodies):
                bodies.append(find.body)
        return bodies

    def motion(self, frame: Frame, body: Body) -> Motion:
        return self._solitude.motion(frame, self._sight._replace(x=body.x, y=body.y), self._samples)

    def footing(self, frame: Pixels, body: Body) -> Footing:
        step = self._step
        box = centred_box(body.x, body.y, round(_SURROUNDINGS * self.length / step), step, self._grid)
        rgb = frame.window(*box, step)
        change = cv2.blur(rgb - self._empty(box), (3, 3))
        foreign = np.abs(change - np.median(change, axis=(0, 1))).max(axis=2) > _FOREIGN * self._depth
        length, width = (axis / step / 2 for axis in body.axes)
        centre = body.x / step - box.x, body.y / step - box.y

        def outline(margin: float) -> np.ndarray:
            size = 2 * (length + margin), 2 * (width + margin)
            picture = np.zeros(foreign.shape, np.uint8)
            return cv2.ellipse(picture, (centre, size, np.degrees(body.angle)), (1,), -1) > 0

        own = outline(2)
        ring = outline(2 + max(1.5, width / 2)) & ~own
        if self._perch(rgb, ring):
            return Footing(True, True, perched=True)
        touching = foreign[ring].mean()
        # A brush is large, or has a handle that leads out of the surroundings. Another animal is neither.
        labels = cv2.connectedComponents((foreign | own).view(np.uint8))[1]
        joined = labels == labels[own][0]
        leads_out = joined[[0, -1]].any() or joined[:, [0, -1]].any()
        large = joined.sum() > (2 if leads_out else 4) * own.sum()
        return Footing(bool(large and touching > 0.55), bool(large and touching > 0.1))

    def _perch(self, rgb: Bytes, ring: NDArray[np.bool_]) -> bool:
        """Whether the `ring` around an animal has neither the usual floor's hue nor its surroundings'.

        This shows a brush that never leaves, and so is part of the empty arena.
        """
        hues = hue_of(
            np.array([np.median(rgb[ring], axis=0), np.median(rgb[::4, ::4], axis=(0, 1)), self._floor])
        )
        return bool(np.linalg.norm(hues[1:] - hues[0], axis=1).min() > OTHER_HUE)

    def _on_skin(self, frame: Frame, x: float, y: float) -> bool:
        """Whether the floor is far from its hue in each late sample. This spares the judge most creases."""
        box = centred_box(x, y, round(3 * self.length / self._step), self._step, self._grid)
        hues = hue_of(
            np.array([cv2.mean(each.window(*box, self._step))[:3] for each in (frame, *self._late)])
        )
        return bool(np.linalg.norm(hues[1:] - hues[0], axis=1).min() > 1.5 * OTHER_HUE)

    def _empty(self, box: Box) -> Values:
        """The arena as it usually is in the end, or as it last is if something large has left by then."""
        late = [frame.window(*box, self._step) for frame in self._late]
        usual = median_of_three(*late) if len(late) == 3 else cv2.addWeighted(late[0], 0.5, late[-1], 0.5, 0)
        plainer = _unevenness(late[-1]) < _PLAINER * _unevenness(usual)
        return (late[-1] if plainer else usual).astype(np.float32)


def _unevenness(rgb: np.ndarray) -> float:
    mean, deviation = cv2.meanStdDev(rgb)
    return float(deviation.sum() / (mean.sum() + 60))
