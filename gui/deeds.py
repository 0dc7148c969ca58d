"""What each action does."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QInputDialog

from gui.model.animals import without_animal, without_arena
from gui.model.arena import turned
from gui.model.session import Session
from gui.shell.dialogs import present
from gui.video import timeline, view
from tracking.video.options import IMAGE_SUFFIXES, VIDEO_SUFFIXES

if TYPE_CHECKING:
    from gui.window import Window

_MOST_ANIMALS = 200


def deeds(window: Window) -> dict[QAction, Callable[[], object]]:
    act, session, workspace, toolbox = window.act, window.session, window.workspace, window.toolbox
    player, ant, finder, review = workspace.player, workspace.ant, workspace.finder, workspace.review
    video = window.video
    return {
        act.open: partial(window.ask_paths, folder=False),
        act.open_folder: partial(window.ask_paths, folder=True),
        act.new_study: partial(window.leave_study, window.files.new),
        act.save_as: window.files.ask_name,
        act.export: window.ask_export,
        act.publish: window.ask_publish,
        act.study_view: window.views.show_study,
        act.track_view: window.views.show_track,
        **dict.fromkeys((act.analyse_view, act.back_to_analysis), window.views.show_analyse),
        act.colony_view: window.views.show_colony,
        **{action: partial(window.views.colony_deed, action) for action in window.views.colony_act.all},
        act.export_video: window.video_export.ask_path,
        act.quit: window.close,
        act.remove: window.study.remove_chosen,
        act.previous_recording: partial(window.recordings.step, -1),
        act.next_recording: partial(window.recordings.step, 1),
        act.play: player.toggle,
        act.previous_frame: partial(player.step, -1),
        act.next_frame: partial(player.step, 1),
        act.back: partial(player.skip, -1),
        act.forward: partial(player.skip, 1),
        act.first_frame: partial(player.seek, 0),
        act.last_frame: lambda: player.seek(session.recording.frames if session.recording else 0),
        act.zoom_in: partial(video.view.zoom, view.ZOOM_STEP),
        act.zoom_out: partial(video.view.zoom, 1 / view.ZOOM_STEP),
        act.zoom_fit: video.view.fit,
        act.timeline_in: partial(video.timeline.zoom, timeline.ZOOM_STEP),
        act.timeline_out: partial(video.timeline.zoom, 1 / timeline.ZOOM_STEP),
        **dict.fromkeys(
            (act.show_path, act.show_segments, act.show_arena, act.show_panes), window.show_parts
        ),
        **{action: partial(toolbox.toggle, kind) for kind, action in act.tools.items()},
        **{action: partial(window.choose_theme, action.data()) for action in act.themes.actions()},
        act.put_down: partial(_put_down, window),
        act.turn_uphill: partial(_turn_uphill, session),
        act.remove_scale: partial(session.edit_arena, "Remove the scale", calibration=None),
        act.lens: partial(_ask_checkerboard, window),
        act.remove_lens: partial(workspace.camera.set_lens, None),
        act.start_here: lambda: ant.set_start(player.index),
        act.end_here: lambda: ant.set_end(player.index),
        act.details: window.setup.show_details,
        act.track: partial(_track_or_pause, window),
        act.stop: workspace.stop,
        act.next_step: lambda: (window.setup if act.track_view.isChecked() else window.study).take_step(),
        act.find: partial(finder.find, 1),
        act.find_some: partial(_ask_count, window),
        act.find_all: partial(finder.find, None),
        act.accept: toolbox.accept,
        act.dismiss: finder.dismiss,
        **dict.fromkeys((act.delete_region, act.delete_key), workspace.regions.delete),
        act.remove_animal: partial(_remove_animal, session),
        act.remove_arena: partial(_remove_arena, session),
        act.previous_animal: partial(window.recordings.animals.step, -1),
        act.next_animal: partial(window.recordings.animals.step, 1),
        act.previous_suspect: partial(_go_to_suspect, window, -1),
        act.next_suspect: partial(_go_to_suspect, window, 1),
        act.select_from: review.select_from_here,
        act.select_to: review.select_to_here,
        act.interpolate: review.interpolate,
        act.cut: review.cut,
        act.uncorrect: review.remove_correction,
        act.demo: partial(window.leave_study, window.files.new, window.opener.open_demo),
        act.about: window.about,
    }


def _track_or_pause(window: Window) -> None:
    workspace = window.workspace
    if workspace.tracker.running:
        workspace.tracker.pause()
        return
    window.toolbox.put_down()
    workspace.finder.accept_animals()
    workspace.tracker.start()


def _put_down(window: Window) -> None:
    if window.toolbox.chosen:
        window.toolbox.put_down()
    else:
        window.workspace.review.deselect()
        window.workspace.regions.choose(None)


def _go_to_suspect(window: Window, direction: int) -> None:
    window.setup.show_page(window.setup.review)
    window.workspace.review.go_to_suspect(direction)


def _turn_uphill(session: Session) -> None:
    if calibration := session.calibration:
        session.edit_arena("Turn uphill", calibration=turned(calibration))


def _remove_animal(session: Session) -> None:
    session.confirming.emit()
    if session.recording and session.track:
        session.edit("Remove an animal", without_animal(session.recording, session.track))


def _remove_arena(session: Session) -> None:
    session.confirming.emit()
    if session.recording and session.arena:
        session.edit("Remove an arena", without_arena(session.recording, session.arena))


def _ask_count(window: Window) -> None:
    dialog = QInputDialog(window)
    dialog.setWindowTitle("Find animals")
    dialog.setLabelText("How many animals are in each arena?")
    dialog.setIntRange(1, _MOST_ANIMALS)
    dialog.setIntValue(2)
    dialog.intValueSelected.connect(window.workspace.finder.find)
    present(dialog)


def _ask_checkerboard(window: Window) -> None:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in (*IMAGE_SUFFIXES, *VIDEO_SUFFIXES))
    dialog = QFileDialog(
        window, "Pictures of a checkerboard", window.preferences.text("folder", str(Path.home()))
    )
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setNameFilters([f"Pictures and videos ({patterns})", "All files (*)"])
    dialog.filesSelected.connect(lambda names: window.workspace.camera.measure_lens([*map(Path, names)]))
    present(dialog)
