"""Everything the user can ask for, with its words, icon and key, and when it is on offer."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from gui.model.camera import lens_of
from gui.model.workspace import Workspace
from gui.shell.theme import THEMES, icon
from gui.video.region_tools import ArenaTool, ExcludeTool, IncludeTool
from gui.video.scale_tools import CornersTool, LineTool
from gui.video.toolbox import Toolbox
from gui.video.tools import AnimalTool, AntTool, BackgroundTool, MoveTool, RetrackTool, SwapTool
from tracking.study.standing import Stage

_Keys = QKeySequence.StandardKey


def new_action(window: QWidget, text: str, keys: str, icon_name: str, tip: str, short: str = "") -> QAction:
    """`keys` are parted by |, and `short` is its name on a button."""
    action = QAction(text, window)
    action.setIconText(short)
    action.setShortcuts([QKeySequence(key) for key in keys.split("|")])
    action.setToolTip(f"{tip} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
    if icon_name:
        action.setIcon(icon(icon_name))
        action.setIconVisibleInMenu(False)
    return action


class Actions:
    def __init__(self, window: QWidget, workspace: Workspace, toolbox: Toolbox) -> None:
        self._window, self._workspace, self._toolbox = window, workspace, toolbox
        self._new = partial(new_action, window)
        new, stack = self._new, workspace.session.undo_stack
        self.open = new("&Open…", "Ctrl+O", "folder-open-outline", "Open videos, tables of tracks or a study")
        self.open_folder = new("Open a &folder…", "Ctrl+Shift+O", "", "Open its videos, images or tables")
        self.new_study = new(
            "&New study", "Ctrl+N", "", "Start afresh. This study stays under Recent studies"
        )
        self.save_as = new(
            "&Save study as…", "Ctrl+S|Ctrl+Shift+S", "", "Work saves itself; this names its file"
        )
        self.export = new("&Export…", "Ctrl+E", "tray-arrow-up", "Write the paper's format, tracks or tables")
        self.quit = new("&Quit", "Ctrl+Q", "", "Everything is saved")
        self.undo, self.redo = (
            stack.createUndoAction(window, "&Undo"),
            stack.createRedoAction(window, "&Redo"),
        )
        for action, keys, name in ((self.undo, _Keys.Undo, "Undo"), (self.redo, _Keys.Redo, "Redo")):
            action.setShortcuts(keys)
            action.setIcon(icon(name.lower()))
            action.setIconText(name)
        self.remove = new("Re&move from the study", "Ctrl+Delete", "", "The video's file is not touched")
        self.next_step = new("Take the next st&ep", "Ctrl+G", "", "Do what the blue line at the top says")
        self.previous_recording = new("&Previous recording", "PgUp", "", "Go up the list")
        self.next_recording = new("&Next recording", "PgDown", "", "Go down the list")

        self.play = new("&Play", "Space", "play", "Play or pause the video")
        self.previous_frame = new("Pre&vious frame", "Left", "step-backward", "One frame back")
        self.next_frame = new("&Next frame", "Right", "step-forward", "One frame on")
        self.back = new("&Back a second", "Shift+Left", "", "One second back")
        self.forward = new("&Forward a second", "Shift+Right", "", "One second on")
        self.first_frame = new("F&irst frame", "Home", "", "Go to the video's first frame")
        self.last_frame = new("&Last frame", "End", "", "Go to the video's last frame")
        self.zoom_in = new("Zoom &in", "+|=|Ctrl++", "magnify-plus-outline", "Zoom in; the wheel zooms too")
        self.zoom_out = new("Zoom &out", "-|Ctrl+-", "magnify-minus-outline", "Zoom out")
        self.zoom_fit = new("&Fit the video", "0|Ctrl+0", "fit-to-screen-outline", "Show the whole picture")
        self.show_path = new("&Path", "Ctrl+1", "", "Draw the path over the video")
        self.show_segments = new("&Segments", "Ctrl+2", "", "Draw the straight segments over the video")
        self.show_arena = new("&Arena", "Ctrl+3", "", "Draw the calibration over the video")
        self.show_panes = new("A&nalysis panes", "Ctrl+4", "", "Hide them for a larger video")
        for action in (self.show_path, self.show_segments, self.show_arena, self.show_panes):
            action.setCheckable(True)
            action.setChecked(True)
        self.themes = QActionGroup(window)
        for name in THEMES:
            self.themes.addAction(QAction(f"&{name.title()}", window, checkable=True)).setData(name)

        self.ant = new("Click the &ant", "A", "target", "Show Antwalk the ant; it sets the sliders from it")
        self.background = new("Pick the &background", "B", "eyedropper", "Click the floor to take its colour")
        self.background.setIconText("Background")
        self.corners = new("Mark the &corners", "C", "vector-square", "Click a rectangle's four corners")
        self.line = new("Mark a &length", "L", "ruler", "Click the two ends of something of known length")
        self._add_setting_up()
        self._add_reviewing()
        self._add_views()
        self.tools = {
            AnimalTool: self.add_animal,
            ArenaTool: self.add_arena,
            IncludeTool: self.include,
            ExcludeTool: self.exclude,
            MoveTool: self.move_point,
            RetrackTool: self.retrack,
            SwapTool: self.swap,
            AntTool: self.ant,
            BackgroundTool: self.background,
            CornersTool: self.corners,
            LineTool: self.line,
        }
        for action in self.tools.values():
            action.setCheckable(True)
        self.put_down = new("Put the tool do&wn", "Esc", "", "Stop marking, or select nothing")
        self.turn_uphill = new("Turn &uphill", "U", "rotate-right", "Turn the uphill arrow a quarter turn")
        self.remove_scale = new("&Remove the scale", "Shift+C", "close", "Go back to pixels")
        self.remove_scale.setIconText("Remove")
        self.start_here = new("&Start at this frame", "[|S", "", "Leave out what comes before this frame")
        self.end_here = new("&End at this frame", "]|E", "", "Leave out what comes after this frame")
        self.details = new("Fill in the &details", "D", "", "Inclination, colony, date and the like")
        self.details.setIconText("Details")
        self.track = new(
            "&Track", "Ctrl+T", "play-circle-outline", "Follow the ant, or pause and resume that"
        )
        self.stop = new(
            "St&op", "Ctrl+.", "stop-circle-outline", "Stop tracking. What is done so far is kept"
        )
        self.demo = new(
            "Try the &demo", "Ctrl+Shift+D", "flask-outline", "Open a generated ant in a new study"
        )
        self.about = new("&About Antwalk", "F1", "", "The version, and the paper that Antwalk follows")
        self.recent = QMenu("&Recent studies", window)
        self._icons = {
            name: icon(name) for name in ("play", "pause", "play-circle-outline", "pause-circle-outline")
        }
        for model in (workspace, toolbox, workspace.results, workspace.review, workspace.batch):
            model.changed.connect(self._refresh)
        workspace.player.playing_changed.connect(self._refresh)
        workspace.player.moved.connect(lambda: self._offer(self.uncorrect, workspace.review.correction))

    def show_view(self, view: QAction) -> None:
        view.setChecked(True)
        self.back_to_analysis.setVisible(False)
        self._refresh()

    def _add_views(self) -> None:
        new = self._new
        self.study_view = new("Stud&y view", "Ctrl+Shift+Y", "", "All recordings, in a table", "Study")
        self.track_view = new("&Track view", "Ctrl+Shift+T", "", "One recording and its video", "Track")
        self.analyse_view = new(
            "Analys&e view", "Ctrl+Shift+A", "", "Many tracks, analysed together", "Analyse"
        )
        self.colony_view = new(
            "&Colony view", "Ctrl+Shift+H", "", "The behaviours of a whole colony, over days", "Colony"
        )
        self.views = QActionGroup(self._window)
        for view in (self.study_view, self.track_view, self.analyse_view, self.colony_view):
            self.views.addAction(view).setCheckable(True)
        self.track_view.setChecked(True)
        self.back_to_analysis = new(
            "&Back to the analysis", "Alt+Left", "arrow-left", "Return to the plot that you clicked"
        )
        self.back_to_analysis.setVisible(False)
        self.publish = new(
            "&Publish…", "Ctrl+P", "file-document-outline", "Write the report, figures, tables and data set"
        )

    def _offer(self, action: QAction, offered: object) -> None:
        """What acts on the video is off while that is out of sight, which also frees its keys."""
        anywhere = action in (self.export, self.publish, self.stop)
        under_way = action is self.track and self._workspace.tracker.recording
        in_table = action is self.remove and self.study_view.isChecked()
        action.setEnabled(
            bool(offered and (self.track_view.isChecked() or anywhere or under_way or in_table))
        )

    def _add_setting_up(self) -> None:
        new = self._new
        self.find = new("&Find one animal", "F", "auto-fix", "Find one in each arena, with no click", "Find")
        self.find_some = new("Find a &number of animals…", "Shift+F", "", "Say how many each arena holds")
        self.find_all = new("Find a&ll animals", "Ctrl+F", "", "Find as many as there are")
        self.accept = new(
            "A&ccept the proposal", "Return|Enter", "check", "Accept what is proposed", "Accept"
        )
        self.dismiss = new("&Dismiss the proposal", "Shift+Esc", "close", "Dismiss this, and stop looking")
        self.add_animal = new("&Add an animal", "Shift+A", "plus", "Click another animal to follow")
        self.remove_animal = new("&Remove this animal", "Shift+Delete", "minus", "Remove the chosen animal")
        self.add_arena = new(
            "Add an ar&ena",
            "Shift+E",
            "shape-rectangle-plus",
            "Outline an arena with its own animals and scale",
        )
        self.remove_arena = new("Re&move this arena", "Ctrl+Shift+Delete", "", "Remove it with its animals")
        self.previous_animal = new("&Previous animal", "Shift+PgUp", "", "Choose the animal before this one")
        self.next_animal = new("Ne&xt animal", "Shift+PgDown", "", "Choose the animal after this one")
        self.include = new("&Include a region", "K", "selection", "Draw where the animal may be", "Include")
        self.exclude = new("E&xclude a region", "Shift+K", "selection-off", "Draw what to ignore", "Exclude")
        self.delete_region = new(
            "Delete the re&gion", "Backspace", "delete-outline", "Delete the chosen region"
        )
        self.delete_key = new("Delete the region", "Delete", "", "")
        self.delete_key.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.lens = new(
            "Correct the le&ns…",
            "Shift+L",
            "checkerboard",
            "Once there is a scale: undo the lens's distortion, from a picture of a checkerboard",
        )
        self.remove_lens = new(
            "Re&move the lens correction", "Ctrl+Shift+L", "close", "Take it off", "Remove"
        )

    def _add_reviewing(self) -> None:
        new = self._new
        self.next_suspect = new("&Next suspect", "N", "chevron-right", "Go to the next doubtful stretch")
        self.previous_suspect = new(
            "&Previous suspect", "P|Shift+N", "chevron-left", "Go to the doubtful stretch before", "Previous"
        )
        self.move_point = new(
            "&Move the point", "M", "cursor-move", "Click to move this frame's point", "Move"
        )
        self.retrack = new(
            "&Re-track from here", "R", "restart", "Click the animal to go on from", "Re-track"
        )
        self.swap = new("S&wap two animals", "W", "swap-horizontal", "Swap identities from here on", "Swap")
        self.select_from = new("Select &from this frame", "I", "", "Or hold Shift and drag on the timeline")
        self.select_to = new("Select &to this frame", "O", "", "Or hold Shift and drag on the timeline")
        self.interpolate = new(
            "&Interpolate",
            "G",
            "vector-line",
            "Bridge this short gap, or the selection, with a straight line",
        )
        self.cut = new(
            "&Cut the selection", "X", "content-cut", "Remove the selected frames' positions", "Cut"
        )
        self.uncorrect = new(
            "Remove the c&orrection", "Shift+X", "eraser", "Remove the correction at this frame", "Remove"
        )
        self.timeline_in = new(
            "Stretch the time&line", "Z", "arrow-expand-horizontal", "Zoom the timeline in"
        )
        self.timeline_out = new("S&hrink the timeline", "Shift+Z", "arrow-collapse-horizontal", "Zoom it out")
        self.export_video = new(
            "Export a &video with the tracks…",
            "Ctrl+Shift+E",
            "movie-outline",
            "Write an MP4 with the overlay",
        )

    def _refresh(self) -> None:
        session, player, tracker = self._workspace.session, self._workspace.player, self._workspace.tracker
        recording, track, calibration = session.recording, session.track, session.calibration
        workspace, arena, video = self._workspace, session.arena, bool(player.footage)
        finder, review, results = workspace.finder, workspace.review, workspace.results
        stage = workspace.stage(recording) if recording else None
        tracked, several = video and len(results.current.points), recording and len(recording.tracks) > 1
        proposed = finder.animals or finder.corners
        offers = {
            (self.export, self.remove, self.details, self.previous_recording, self.next_recording): recording,
            (self.publish,): recording or self.colony_view.isChecked(),
            (self.play, self.previous_frame, self.next_frame, self.back, self.forward): video,
            (self.first_frame, self.last_frame, self.zoom_in, self.zoom_out, self.zoom_fit): video,
            (self.corners, self.line, self.start_here, self.end_here): video,
            (self.ant, self.add_animal, self.add_arena, self.include, self.exclude): video,
            (self.find, self.find_some, self.find_all, self.timeline_in, self.timeline_out): video,
            (self.accept,): proposed or isinstance(self._toolbox.chosen, IncludeTool),
            (self.dismiss,): proposed or finder.searching or finder.found_none,
            (self.previous_animal, self.next_animal): several,
            (self.remove_animal,): track and arena and (track.ready or len(arena.tracks) > 1),
            (self.remove_arena,): recording and len(recording.arenas) > 1,
            (self.delete_region, self.delete_key): workspace.regions.chosen is not None,
            (self.lens,): video and calibration and not workspace.camera.busy,
            (self.remove_lens,): recording and lens_of(recording),
            (self.next_suspect, self.previous_suspect): video
            and any(len(r.points) for r in results.all.values()),
            (
                self.move_point,
                self.retrack,
                self.select_from,
                self.select_to,
                self.interpolate,
                self.cut,
            ): tracked,
            (self.swap,): tracked and arena and len(arena.tracks) > 1,
            (self.uncorrect,): review.correction,
            (self.export_video,): video and stage is Stage.TRACKED,
            (self.background,): video and track and track.ready,
            (self.turn_uphill,): calibration and calibration.has_corners,
            (self.remove_scale,): calibration,
            (self.put_down,): self._toolbox.chosen
            or review.selection
            or workspace.regions.chosen is not None,
            (self.track,): tracker.running
            or ((tracker.can_start or finder.animals) and not workspace.ant.busy),
            (self.stop,): tracker.recording or (workspace.batch.running and not workspace.batch.stopping),
        }
        for actions, offered in offers.items():
            for action in actions:
                self._offer(action, offered)
        for kind, action in self.tools.items():
            action.setChecked(type(self._toolbox.tool) is kind)
        unfinished = stage is Stage.UNFINISHED
        for action, text, name in (
            (self.play, *(("&Pause", "pause") if player.playing else ("&Play", "play"))),
            (self.track, "&Pause", "pause-circle-outline")
            if tracker.running
            else (self.track, "&Resume" if unfinished else "&Track", "play-circle-outline"),
        ):
            if action.text() != text:
                action.setText(text)
                action.setIcon(self._icons[name])
