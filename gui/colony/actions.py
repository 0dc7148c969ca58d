"""What the user can ask of the Colony view. The menu has these before the view is built."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QWidget

from gui.shell.actions import new_action


class ColonyActions:
    def __init__(self, window: QWidget) -> None:
        new = partial(new_action, window)
        self.open = new(
            "&Open positions…", "Ctrl+Shift+P", "file-table-outline", "Open CSV or Parquet files of positions"
        )
        self.open_folder = new(
            "Open a &folder of positions…", "Ctrl+U", "folder-open-outline", "Open all the tables in it"
        )
        self.tracks = new(
            "Use this study's &tracks", "Ctrl+Shift+R", "vector-polyline", "Those ticked in the Analyse view"
        )
        self.example = new(
            "Try a &generated example",
            "Ctrl+Shift+G",
            "flask-outline",
            "Simulated ants with known behaviours",
        )
        self.columns = new(
            "Check the &columns…", "Shift+F5", "table-cog", "Say what each column of the files holds"
        )
        self.again = new("&Read the positions again", "F5", "refresh", "Use this if the files have changed")
        self.cancel = new("Ca&ncel the analysis", "Shift+F6", "", "Stop counting or fitting")
        self.close = new(
            "C&lose the positions", "Ctrl+Shift+W", "close", "Close the positions. The files are not touched"
        )
        self.explore = new("&Explore", "F6", "", "One colony at a time, with the mouse", "Explore")
        self.report = new("Re&port", "F7", "", "Every figure and table, as they will be published", "Report")
        self.previous_colony = new("Pre&vious colony", "Ctrl+Up", "", "Go up the list of colonies")
        self.next_colony = new("Ne&xt colony", "Ctrl+Down", "", "Go down the list of colonies")
        self.previous_ant = new("Prev&ious ant", "Ctrl+Left", "", "The ant above, in the chart")
        self.next_ant = new("Next &ant", "Ctrl+Right", "", "The ant below, in the chart")
        self.follow = new(
            "S&how this ant in the report", "F8", "pin-outline", "Draw its path in the report", "In report"
        )
        self.draw = new(
            "&Draw a zone",
            "F9",
            "vector-polygon",
            "Outline a place such as the brood pile, to compare it with a behaviour",
            "Zone",
        )
        self.remove_zone = new("Remove the &zone", "Shift+F9", "delete-outline", "Remove this colony's zone")
        self.pictures = [
            new(text, keys, "image-outline", "Put a picture of this area under its map", "Picture…")
            for text, keys in (
                ("Load a pict&ure…", "F4"),
                ("Load one of the foraging area…", "Shift+F4"),
            )
        ]
        self.put_down = new("Put the tool down", "Esc", "", "As choosing it again does")
        self.align = new(
            "Align the picture &by dragging", "F3", "arrow-all", "Drag the picture, or its corners", "Align"
        )
        self.remove_pictures = new(
            "Re&move the pictures", "Shift+F3", "image-remove", "Remove the colony's pictures"
        )
        self.y_down = new(
            "Draw &y downwards", "Shift+F7", "flip-vertical", "Draw y downwards, as a camera counts pixels"
        )
        self.fit = new("Show the &whole plots", "Ctrl+9", "fit-to-screen-outline", "Undo any zooming")
        self.menu = [
            [self.open, self.open_folder, self.tracks, self.example],
            [self.columns, self.again, self.cancel, self.close],
            [self.explore, self.report],
            [self.previous_colony, self.next_colony, self.previous_ant, self.next_ant, self.follow],
            [self.draw, self.remove_zone],
            [*self.pictures, self.align, self.remove_pictures, self.y_down, self.fit],
        ]
        self.all = [*(action for group in self.menu for action in group), self.put_down]
        for action in (self.explore, self.report, self.follow, self.draw, self.align, self.y_down):
            action.setCheckable(True)
        pages = QActionGroup(window)
        pages.addAction(self.explore).setChecked(True)
        pages.addAction(self.report)
        for action in self.all:
            action.setEnabled(action in self.menu[0])
