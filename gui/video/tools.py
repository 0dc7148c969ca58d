"""What a click or a drag in the video does. Unless a tool draws, dragging moves a handle or the picture."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QPainter

from analysis.errors import AntwalkError
from gui.model.arena import moved
from gui.model.regions import Outline, distance_to_edge, grips_of, reshaped, shifted
from gui.video.viewport import Viewport
from tracking.calibration import Calibration, Point
from tracking.colour.settings import Click
from tracking.study.model import Track

if TYPE_CHECKING:
    from gui.video.toolbox import Toolbox


@dataclass(frozen=True)
class Handle:
    point: Point
    move: Callable[[Point], None]
    """Previews the change."""
    drop: Callable[[Point], None]


class Tool:
    """The plain hand: a click only chooses an animal or a region, so a stray one is harmless.

    Points are in the picture's pixels, and `reach` is how many of those count as near.
    """

    aims = draws = False
    hint = page = ""

    def __init__(self, box: Toolbox) -> None:
        self.box, self.workspace = box, box.workspace

    def click(self, point: Point, reach: float) -> None:
        if track := self.animal_at(point, reach):
            self.workspace.session.select_animal(track.id)
        else:
            self.workspace.regions.choose(self._region_at(point, reach))

    def drag(self, start: Point, end: Point, done: bool) -> None:
        """For a tool that `draws`."""

    def finish(self) -> None:
        """Enter, or a double click."""

    def paint(self, painter: QPainter, viewport: Viewport, cursor: Point | None) -> None:
        """Draw what is under way."""

    def animal_at(self, point: Point, reach: float, but: Track | None = None) -> Track | None:
        recording, frame = self.workspace.session.recording, self.workspace.player.index
        near = [
            (math.dist(place, point), number, track)
            for number, track in enumerate(recording.tracks if recording else ())
            if track != but and (place := self.workspace.place(track, frame))
        ]
        return min((each for each in near if each[0] <= reach + each[2].length_px / 2), default=(None,))[-1]

    def handle_at(self, point: Point, reach: float) -> Handle | None:
        nearest = min(self._handles(), key=lambda handle: math.dist(handle.point, point), default=None)
        if nearest and math.dist(nearest.point, point) <= reach:
            return nearest
        if not self.box.show_arena or (index := self._region_at(point, reach / 2)) is None:
            return None
        return self._region_handle(
            index, point, partial(shifted, self.workspace.regions.all[index].outline, point)
        )

    def _handles(self) -> Iterator[Handle]:
        session, finder, regions = self.workspace.session, self.workspace.finder, self.workspace.regions
        for track in finder.tracks:
            assert track.click
            move = partial(self._move_proposed, track)
            yield Handle((track.click.x, track.click.y), move, partial(finder.place, track))
        for index, point in enumerate(finder.corners or ()):
            yield Handle(point, partial(finder.move_corner, index), partial(finder.move_corner, index))
        if not self.box.show_arena:
            return
        if (chosen := regions.chosen) is not None:
            outline = regions.all[chosen].outline
            for grip, point in enumerate(grips_of(outline)):
                yield self._region_handle(chosen, point, partial(reshaped, outline, grip))
        if calibration := session.calibration:
            for index, point in enumerate(calibration.points):
                move = partial(self._move_corner, calibration, index)
                yield Handle(point, move, lambda _: session.commit("Move the calibration"))

    def _region_at(self, point: Point, reach: float) -> int | None:
        regions = self.workspace.regions.all
        away = {index: distance_to_edge(region.outline, point) for index, region in enumerate(regions)}
        return min((index for index in away if away[index] <= reach), key=away.__getitem__, default=None)

    def _region_handle(self, index: int, point: Point, outline: Callable[[Point], Outline]) -> Handle:
        return Handle(
            point,
            lambda to: self.workspace.regions.preview(index, outline(to)),
            lambda _: self.workspace.regions.commit(),
        )

    def _move_proposed(self, track: Track, point: Point) -> None:
        self.workspace.finder.edit(track, click=Click(self.workspace.player.index, *point))

    def _move_corner(self, calibration: Calibration, index: int, point: Point) -> None:
        with suppress(AntwalkError):  # the corner waits at the last place that made a true arena
            self.workspace.session.edit_arena(None, calibration=moved(calibration, index, point))


class AimedTool(Tool):
    """Nothing under the cursor can be dragged by mistake."""

    aims = True

    def handle_at(self, point: Point, reach: float) -> Handle | None:
        return None


class AntTool(Tool):
    """A click on a proposed animal accepts the proposal, and so keeps its start and end."""

    aims = True
    hint, page = "Click the middle of the ant.", "ant"

    def click(self, point: Point, reach: float) -> None:
        finder, frame = self.workspace.finder, self.workspace.player.index
        if any(
            t.click
            and t.click.frame == frame
            and math.dist((t.click.x, t.click.y), point) <= reach + t.length_px / 2
            for t in finder.tracks
        ):
            finder.accept_animals()
        elif self.box.chosen is None and self.animal_at(point, 0):
            super().click(point, reach)
        else:
            self.workspace.ant.click(point)
        self.box.put_down()


class AnimalTool(AimedTool):
    hint, page = "Click the middle of another animal.", "ant"

    def click(self, point: Point, reach: float) -> None:
        if self.animal_at(point, 0):
            self.workspace.session.said.emit("That animal is followed already.")
        else:
            self.workspace.ant.click(point, another=True)
            self.box.put_down()


class BackgroundTool(AimedTool):
    hint, page = "Click bare floor near the ant.", "ant"

    def click(self, point: Point, reach: float) -> None:
        self.workspace.ant.pick_background(point)
        self.box.put_down()


class MoveTool(AimedTool):
    """It stays in hand, for one frame after another."""

    hint, page = "Click where the animal is in this frame. ← and → go to others.", "review"

    def click(self, point: Point, reach: float) -> None:
        self.workspace.review.put_point("move", point)


class RetrackTool(AimedTool):
    hint, page = "Click the animal: it is tracked again from there.", "review"

    def click(self, point: Point, reach: float) -> None:
        self.workspace.review.put_point("retrack", point)
        self.box.put_down()


class SwapTool(AimedTool):
    hint, page = "Click the animal to swap this one with, from this frame on.", "review"

    def click(self, point: Point, reach: float) -> None:
        if other := self.animal_at(point, reach, but=self.workspace.session.track):
            self.workspace.review.swap(other)
            self.box.put_down()
