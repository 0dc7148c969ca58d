from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT


def test_a_study_of_several_opens_on_its_table(hands):
    assert hands.view.isVisible()
    assert hands.column("Status")[3:5] == ["Tracked", "Not set up"]
    assert hands.column("Lost")[:5] == ["0.0 %", "1.0 %", "2.0 %", "3.0 %", ""]
    assert hands.column("Suspects")[:2] == ["0", "1"] and hands.column("Scale")[0] == "160 × 120 mm"
    hands.user.wait(lambda: hands.view.summary.text() == "12 animals: 2 not set up · 10 tracked")


def test_enter_or_a_double_click_goes_to_the_track_view(hands):
    user = hands.user
    hands.click(2, "Colony")
    user.keys("Return")
    assert user.view.isVisible() and user.session.recording.name.endswith("ant3")
    user.keys("PgDown", "Ctrl+Shift+Y")
    assert hands.grid.currentIndex().row() == 3
    QTest.mouseDClick(hands.grid.viewport(), LEFT, pos=hands.point(5, "Status"))
    assert user.view.isVisible() and user.session.recording.name.endswith("ant6")


def test_sorting_and_filtering_and_rows_that_stay_put(hands):
    hands.sort("Recording")
    assert [name.split("ant")[1] for name in hands.column("Recording")[:4]] == ["1", "4", "7", "10"]
    hands.sort("Lost")
    hands.sort("Lost")
    assert hands.column("Lost")[0] == "8.0 %" and hands.column("Lost")[-3:] == ["0.0 %", "", ""]
    hands.sort("Individual")
    assert hands.column("Individual") == [str(n) for n in range(1, 13)]
    hands.user.keys("Ctrl+L")
    hands.type("b_")
    hands.user.pick(hands.view.state, "Tracked")
    assert hands.column("Individual") == ["2", "8", "11"]
    hands.click(0, "Individual")
    hands.type("99")
    hands.type("Q")  # the key of the review queue
    assert hands.column("Individual") == ["99", "Q", "11"] and hands.view.isVisible()
    hands.user.keys("Ctrl+Delete")
    assert len(hands.saved()) == 11
    hands.user.keys("Ctrl+Z")
    assert hands.column("Individual") == ["99", "Q", "11"]


def test_typing_fills_the_selected_rows_in_one_step_and_a_bad_value_nothing(hands):
    before = hands.saved()
    hands.select(1, 3, "Temp")
    hands.type("warm")
    assert "'warm' is not a number" in hands.user.answer("OK") and hands.saved() == before
    hands.user.keys()
    hands.type("21,5")
    assert [each.temperature_c for each in hands.saved()[:5]] == [26, 21.5, 21.5, 21.5, 26]
    hands.user.keys("Ctrl+Z")
    assert hands.saved() == before


def test_fill_down_clear_copy_and_paste(hands):
    user, clipboard = hands.user, QGuiApplication.clipboard()
    hands.select(1, 3, "Incl", "Colony")
    user.keys("Ctrl+D")
    assert hands.column("Colony")[:5] == list("ABBBB") and hands.column("Incl")[3] == "20"
    user.keys("Delete")
    assert hands.column("Colony")[:5] == ["A", "", "", "", "B"]
    before = hands.saved()
    hands.click(10, "Colony")
    for text, cause in (("a\t1\nb\thot\n", "'hot'"), ("a\nb\nc\n", "has 3 rows")):
        clipboard.setText(text)
        user.keys("Ctrl+V")
        assert cause in user.answer("OK") and hands.saved() == before
    clipboard.setText("=A1\t-3\r\n<b>\t20,5\r\n")
    user.keys("Ctrl+V")
    assert [(each.colony, each.temperature_c) for each in hands.saved()[10:]] == [("=A1", -3), ("<b>", 20.5)]
    hands.select(10, 11, "Colony", "Temp")
    user.keys("Ctrl+C")
    assert clipboard.text() == "'=A1\t-3\n<b>\t20.5\n"


def test_text_that_is_being_typed_is_saved_on_closing(hands, launch):
    hands.click(0, "Colony")
    hands.type("late", confirm=False)
    hands.user.close()
    assert launch().session.track.metadata.colony == "late"


def test_a_field_of_ones_own_from_adding_to_removing(hands):
    user = hands.user
    user.keys("Ctrl+Shift+F")
    user.keys()
    hands.type("Date")
    assert "in use" in user.dialog().error.text()
    user.keys("Ctrl+A")
    hands.type("Diet")
    hands.select(0, 1, "Diet")
    hands.type("sugar")
    user.keys("Shift+F2")
    user.keys()
    hands.type("food")
    assert [each.own for each in hands.saved()[:3]] == [(("food", "sugar"),)] * 2 + [()]
    hands.click(2, "Food")
    user.keys("Return")
    user.fill_details(food="seeds")
    user.keys("Ctrl+Shift+Y")
    assert hands.column("Food")[:4] == ["sugar", "sugar", "seeds", ""]
    user.keys("Ctrl+Shift+Backspace")
    assert hands.table.columns[-1].title == "Individual" and not any(each.own for each in hands.saved())
    assert "food" not in user.window.setup.details.fields
    user.keys("Ctrl+Z")
    assert hands.column("Food")[2] == "seeds"


def test_renaming_takes_a_deliberate_key(hands):
    hands.click(0, "Recording")
    hands.type("x", confirm=False)
    assert hands.grid.editor is None
    hands.user.keys("F2")
    hands.type("first")
    assert hands.user.session.study.recordings()[0].name == "first"
