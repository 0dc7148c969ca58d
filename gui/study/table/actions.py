"""The Study view's actions, with their words and keys."""

from functools import partial

from PySide6.QtWidgets import QWidget

from gui.shell.actions import new_action


class TableActions:
    def __init__(self, window: QWidget) -> None:
        new = partial(new_action, window)
        self.open = new(
            "Show in the Trac&k view", "Ctrl+Return", "", "Or press Enter, or double-click the name"
        )
        self.edit = new("&Edit the cell", "F2", "", "Or just type. The value goes into every selected row")
        self.copy = new("&Copy", "Ctrl+C", "", "Copy the selected cells, also for a spreadsheet")
        self.paste = new("Pa&ste", "Ctrl+V", "", "Paste cells, also from a spreadsheet")
        self.fill_down = new(
            "Fill &down", "Ctrl+D", "arrow-collapse-down", "Copy the top selected cell into those below it"
        )
        self.clear = new("C&lear", "Delete", "", "Empty the selected cells")
        self.select_all = new("Select &all", "Ctrl+A", "", "Select every row that the filter shows")
        self.filter = new("&Filter the table", "Ctrl+L", "", "Show only the rows that hold these words")
        self.rename = new("Rename the recordin&g", "Ctrl+F2", "", "The video's file is not touched")
        self.from_names = new(
            "Fill in from file &names…",
            "Ctrl+Shift+N",
            "form-textbox",
            "Read colony, date and the like from the files' names",
            "From names",
        )
        self.from_sheet = new(
            "Fill in from a s&heet…",
            "Ctrl+I",
            "table-arrow-left",
            "Read colony, date and the like from a spreadsheet",
            "From a sheet",
        )
        self.save_sheet = new(
            "Save the &table as a sheet…", "Ctrl+Shift+I", "", "To fill in elsewhere, and read back"
        )
        self.add_field = new(
            "Add a &field…",
            "Ctrl+Shift+F",
            "table-column-plus-after",
            "Add a column of your own",
            "Add a field",
        )
        self.rename_field = new(
            "Rena&me the field…", "Shift+F2", "", "Rename the current column, if it is your own"
        )
        self.remove_field = new(
            "Remo&ve the field", "Ctrl+Shift+Backspace", "", "Remove the current column, if it is your own"
        )
        self.copy_setup = new(
            "&Copy a set-up…",
            "Ctrl+Shift+C",
            "content-duplicate",
            "Give one recording's calibration and settings to others",
        )
        self.join = new(
            "&Join the recordings…", "Ctrl+J", "", "Join the files into which the camera split one"
        )
        self.split = new("S&plit into its files", "Ctrl+Shift+J", "", "Part a joined recording again")
        self.exclude = new(
            "E&xclude the animal…",
            "Ctrl+K",
            "cancel",
            "Leave it out of the results, with a reason",
            "Exclude",
        )
        self.include = new(
            "&Include it again", "Ctrl+Shift+K", "", "Take an excluded animal back into the results"
        )
        self.relink = new(
            "&Relink moved videos…",
            "Ctrl+Shift+M",
            "link-variant",
            "Find missing videos in a folder, whatever they are called now",
            "Relink videos",
        )
        self.edit_menu = [
            [self.copy, self.paste, self.fill_down, self.clear],
            [self.edit, self.select_all, self.filter],
        ]
        self.study_menu = [
            [self.from_names, self.from_sheet, self.save_sheet],
            [self.add_field, self.rename_field, self.remove_field],
            [self.copy_setup, self.join, self.split, self.relink],
            [self.exclude, self.include],
        ]
