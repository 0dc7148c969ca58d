"""The analysis and the export after edits in the Study view."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.gui.analyse.conftest import analyse_view, groups, settled
from tests.gui.driver import LEFT
from tests.gui.table.conftest import Hands


def in_study(user):
    user.keys("Ctrl+Shift+Y")
    return Hands(user)


def exported_tracks(user, folder, scope="all", replace=False):
    user.keys("Ctrl+E")
    dialog = user.dialog()
    for box in (dialog.paper, dialog.tables):
        if box.isChecked():
            user.press(box)
    user.press(getattr(dialog, scope))
    user.type(dialog.folder, str(folder))
    user.press(dialog.go)
    if replace:
        user.answer("Replace")
    user.wait(lambda: not user.dialog())
    return sorted(file.stem for file in folder.glob("tracks/*.csv"))


def test_an_ant_that_was_included_again_stays_when_another_is_unticked(six_ants, quick):
    user, hands = six_ants, in_study(six_ants)
    hands.click(0, "Status")
    user.keys("Ctrl+K")
    user.keys()
    hands.type("fell off")
    analyse_view(user)
    in_study(user).click(0, "Status")
    user.keys("Ctrl+Shift+K")
    panel = analyse_view(user).tracks
    row = panel.tree.visualItemRect(list(panel._items.values())[-1])
    QTest.mouseClick(panel.tree.viewport(), LEFT, pos=QPoint(row.left() + 9, row.center().y()))
    user.wait(lambda: user.session.undo_stack.undoText() == "Choose tracks")
    settled(user)
    assert [bool(r.tracks[0].excluded) for r in user.session.study.recordings()] == [False] * 5 + [True]


def test_the_grouping_follows_its_field_to_a_new_name(six_ants, quick):
    user, hands = six_ants, in_study(six_ants)
    user.keys("Ctrl+Shift+F")
    user.keys()
    hands.type("diet")
    hands.settle()
    hands.select(0, 5, "Diet")
    hands.type("sugar")
    user.pick(analyse_view(user).settings.lists["group_by"], "Diet")
    in_study(user).click(0, "Diet")
    user.keys("Shift+F2")
    user.keys("Ctrl+A")
    hands.type("food")
    analyse_view(user)
    assert list(groups(user)) == ["sugar"] and user.session.analysis_settings("m").group_by == "food"


def test_an_export_holds_the_selected_row_or_just_the_studys_ants(six_ants, tmp_path):
    user, hands = six_ants, in_study(six_ants)
    names = hands.column("Recording")
    hands.click(4, "Status")
    assert exported_tracks(user, tmp_path, "one") == [names[4]]
    hands.click(4, "Status")
    user.keys("Ctrl+Delete")
    (tmp_path / "tracks" / f"{names[0]}.csv").touch()
    assert exported_tracks(user, tmp_path, replace=True) == sorted({*names} - {names[4]})
    assert (tmp_path / "tracks" / f"{names[4]}.csv.old").exists()
