"""Drawing a region, or the outline of another arena."""

import math
from typing import TYPE_CHECKING

from PySide6.QtGui import QPainter

from analysis.errors import AntwalkError
from gui.model.regions import Outline, spanning
from gui.video import marks
from gui.video.tools import AimedTool
from gui.video.viewport import Viewport
from tracking.calibration import Point
from tracking.regions import Region

if TYPE_CHECKING:
    from gui.video.toolbox import Toolbox


class IncludeTool(AimedTool):
    page, include, what = "regions", True, "where the animal may be"

    def __init__(self, box: Toolbox) -> None:
        super().__init__(box)
        self.outline: Outline = ()
        self.shape = self.workspace.regions.shape
        self.draws = self.shape != "polygon"
        self.hint = (
            f"Drag across {self.what}."
            if self.draws
            else f"Click round {self.what}; Enter closes the outline."
        )

    def click(self, point: Point, reach: float) -> None:
        if len(self.outline) > 2 and math.dist(point, self.outline[0]) <= reach:
            self.finish()
        elif not self.draws:
            self.outline += ((round(point[0], 2), round(point[1], 2)),)

    def drag(self, start: Point, end: Point, done: bool) -> None:
        self.outline = spanning(self.shape, start, end)
        if done:
            self.finish()

    def finish(self) -> None:
        if not (outline := self.outline):
            return
        try:
            region = Region(outline, self.include)
        except AntwalkError:
            self.outline = () if self.draws else outline
            self.workspace.session.said.emit("That outline encloses nothing.")
        else:
            self.box.put_down()
            self._keep(region)

    def paint(self, painter: QPainter, viewport: Viewport, cursor: Point | None) -> None:
        if self.outline:
            points = [*self.outline, cursor] if cursor and not self.draws else self.outline
            marks.region(painter, viewport.polygon(points), self.include)
            if not self.draws:
                marks.grips(painter, viewport.polygon(self.outline))

    def _keep(self, region: Region) -> None:
        self.workspace.regions.add(region)


class ExcludeTool(IncludeTool):
    include, what = False, "what the tracker must ignore"


class ArenaTool(IncludeTool):
    what = "the arena"

    def _keep(self, region: Region) -> None:
        self.workspace.regions.add_arena(region)
