"""Marking the arena's corners or a known length, and asking for the true size."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtGui import QPainter

from analysis.errors import AntwalkError
from gui.model.arena import clockwise
from gui.model.camera import lens_of
from gui.shell.dialogs import NumbersDialog, present
from gui.shell.preferences import Preferences
from gui.video import marks
from gui.video.tools import AimedTool
from gui.video.viewport import Viewport
from tracking.calibration import Calibration, Point

if TYPE_CHECKING:
    from gui.video.toolbox import Toolbox

CORNER_SIZES = {
    "Width (mm)": "The length of the arena's uphill side, which runs level",
    "Height (mm)": "The length of the sides that run uphill, measured along the floor",
}
LINE_SIZES = {"Length (mm)": "The true length of the line"}


class LineTool(AimedTool):
    """Gathers points, then asks for the size. The old calibration stands until that is answered."""

    page = "scale"
    hints: tuple[str, ...] = ("Click one end of a known length.", "Click its other end.")
    question = "How long is this line on the floor?"
    sizes = LINE_SIZES

    def __init__(self, box: Toolbox) -> None:
        super().__init__(box)
        self.points: tuple[Point, ...] = ()
        self.hint = self.hints[0]

    def click(self, point: Point, reach: float) -> None:
        self.take((*self.points, point))

    def take(self, points: tuple[Point, ...]) -> None:
        if len(points) < len(self.hints):
            self.points, self.hint = points, self.hints[len(points)]
        else:
            try:
                self.points = self._calibration(clockwise(points), (1.0,) * len(self.sizes)).points
                self.hint = "Enter the true size."
                self._ask_size()
            except AntwalkError:
                self.points, self.hint = (), self.hints[0]
                self.workspace.session.said.emit("Those points cannot give a scale. Click them again.")
        self.box.changed.emit()

    def paint(self, painter: QPainter, viewport: Viewport, cursor: Point | None) -> None:
        whole = len(self.points) == len(self.hints)
        points = [*self.points, cursor] if cursor and not whole else self.points
        if self.points:
            places = [viewport.to_widget(point) for point in points]
            marks.outline(painter, places, closed=len(places) == 4)
            if len(self.points) == 4:
                marks.uphill_arrow(painter, places)

    def _calibration(self, points: tuple[Point, ...], size_mm: tuple[float, ...]) -> Calibration:
        recording = self.workspace.session.recording
        return Calibration(points, size_mm, lens_of(recording) if recording else None)

    def _ask_size(self) -> None:
        session, key = self.workspace.session, f"size/{len(self.sizes)}"
        question, known = self.question, self._last_size(key)
        if known:
            question += " The last size is filled in: check it."
        dialog = NumbersDialog(self.box.window, "Scale", question, self.sizes, known)

        def calibrate() -> None:
            Preferences().setValue(key, " ".join(map(repr, dialog.values)))
            session.edit_arena("Calibrate", calibration=self._calibration(self.points, dialog.values))

        dialog.accepted.connect(calibrate)
        dialog.finished.connect(self.box.put_down)
        present(dialog)

    def _last_size(self, key: str) -> Sequence[float]:
        """This arena's, or else the study's, or else the one that was last entered in any study."""
        session = self.workspace.session
        others = (arena.calibration for each in session.recordings.values() for arena in each.arenas)
        own = session.arena and session.arena.given_scale
        if alike := [c for c in (*others, own) if c and len(c.points) == len(self.points)]:
            return alike[-1].size_along(self.points)
        with suppress(ValueError):
            return [float(word) for word in Preferences().text(key).split()]
        return ()


class CornersTool(LineTool):
    hints = (
        "Click the arena's uphill-left corner.",
        "Click the next corner, going either way round.",
        "Click the third corner.",
        "Click the last corner.",
    )
    question = "How large is the arena? Its width is the side that the uphill arrow points at."
    sizes = CORNER_SIZES
