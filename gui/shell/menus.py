"""Where each action stands in the menus."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from gui.colony.actions import ColonyActions
from gui.shell.actions import Actions
from gui.study.batch_actions import BatchActions
from gui.study.table.actions import TableActions


def fill_menus(
    bar: QMenuBar, act: Actions, table: TableActions, batch: BatchActions, colony: ColonyActions
) -> None:
    themes = QMenu("The&me", bar)
    themes.addActions(act.themes.actions())
    menus = {
        "&File": [
            [act.open, act.open_folder],
            [act.new_study, act.recent.menuAction(), act.save_as],
            [act.publish, act.export, act.export_video],
            [act.quit],
        ],
        "&Edit": [
            [act.undo, act.redo],
            *table.edit_menu,
            [act.previous_recording, act.next_recording, table.open],
            [table.rename, act.remove],
        ],
        "&View": [
            [*act.views.actions(), act.back_to_analysis],
            [act.zoom_in, act.zoom_out, act.zoom_fit],
            [act.timeline_in, act.timeline_out],
            [act.show_path, act.show_segments, act.show_arena, act.show_panes],
            [themes.menuAction()],
        ],
        "&Study": [[act.next_step], *batch.batch_menu, *table.study_menu],
        "&Go": [
            [act.play],
            [act.previous_frame, act.next_frame, act.back, act.forward, act.first_frame, act.last_frame],
        ],
        "&Track": [
            [act.track, act.stop],
            [act.ant, act.background, act.start_here, act.end_here],
            [act.corners, act.line, act.turn_uphill, act.remove_scale, act.lens, act.remove_lens],
            [act.include, act.exclude, act.delete_region],
            [act.details, act.put_down],
        ],
        "&Animals": [
            [act.find, act.find_some, act.find_all, act.accept, act.dismiss],
            [act.add_animal, act.remove_animal, act.add_arena, act.remove_arena],
            [act.previous_animal, act.next_animal],
        ],
        "&Review": [
            *batch.review_menu,
            [act.next_suspect, act.previous_suspect],
            [act.move_point, act.retrack, act.swap],
            [act.select_from, act.select_to, act.interpolate, act.cut],
            [act.uncorrect],
        ],
        "&Colony": colony.menu,
        "&Help": [[act.demo, act.about]],
    }
    for title, groups in menus.items():
        fill_menu(bar.addMenu(title), groups)


def find_menu(bar: QMenuBar, act: Actions) -> QMenu:
    menu = QMenu(bar)
    fill_menu(menu, [[act.find, act.find_some, act.find_all], [act.add_animal, act.add_arena]])
    return menu


def fill_menu(menu: QMenu, groups: list[list[QAction]]) -> None:
    menu.setToolTipsVisible(True)
    for group in groups:
        menu.addSeparator()
        menu.addActions(group)
