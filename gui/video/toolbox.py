"""Which tool is in hand."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.model.workspace import Workspace
from gui.video.region_tools import IncludeTool
from gui.video.scale_tools import CornersTool
from gui.video.tools import AntTool, SwapTool, Tool


class Toolbox(QObject):
    """Holds the tool that the user chose. With none chosen, an ant that is not yet clicked can be."""

    changed = Signal()

    def __init__(self, workspace: Workspace, window: QWidget) -> None:
        super().__init__(window)
        self.workspace, self.window = workspace, window
        self.chosen: Tool | None = None
        self.show_arena = True
        """What is hidden cannot be dragged."""
        self._hand, self._ant = Tool(self), AntTool(self)
        workspace.session.selected.connect(self.put_down)
        workspace.regions.changed.connect(self._follow_shape)

    @property
    def tool(self) -> Tool:
        track = self.workspace.session.track
        return self.chosen or (self._ant if track and not track.ready else self._hand)

    def toggle(self, kind: type[Tool]) -> None:
        self.workspace.player.pause()
        track, arena = self.workspace.session.track, self.workspace.session.arena
        if kind is SwapTool and arena and len(others := [t for t in arena.tracks if t != track]) == 1:
            self.workspace.review.swap(others[0])
            self.chosen = None
        else:
            self.chosen = None if type(self.chosen) is kind else kind(self)
        self.changed.emit()

    def accept(self) -> None:
        """End what is being drawn, or else accept all that is proposed."""
        if isinstance(self.chosen, IncludeTool):
            self.chosen.finish()
            return
        finder = self.workspace.finder
        finder.accept_animals()
        if (corners := finder.corners) and not finder.accept_copied_corners():
            self.chosen = tool = CornersTool(self)
            tool.take(corners)

    def put_down(self) -> None:
        self.chosen = None
        self.changed.emit()

    def _follow_shape(self) -> None:
        if isinstance(self.chosen, IncludeTool) and self.chosen.shape != self.workspace.regions.shape:
            self.chosen = type(self.chosen)(self)
            self.changed.emit()
