import numpy as np
import pytest

from analysis.segmentation.walk import held_rows
from gui.study.importing.dialog import ImportDialog


def write(path, header, step=1):
    path.write_text(header + "\n" + "".join(f"{i},{i * step},{i * i},{i % 2}\n" for i in range(8)))
    return path


def tried(user):
    user.wait(lambda: isinstance(user.dialog(), ImportDialog) and not user.dialog().busy)
    return user.dialog()


def imported(user, count):
    user.wait(lambda: len(user.session.recordings) == count)
    return [user.session.study.imported(each) for each in user.session.recordings.values()]


def test_one_dialog_asks_what_a_folder_of_tables_lacks(launch, tmp_path):
    (folder := tmp_path / "tables").mkdir()
    for step in (1, 2, 3):
        write(folder / f"{step}.csv", "frame,x,y,size", step)
    user = launch()
    user.drop(folder)
    dialog = tried(user)
    assert [box.currentText() for box in dialog.preview.boxes.values()] == ["frame", "x", "y", "ignore"]
    assert len(dialog.plot.paths) == 1
    user.press(dialog.go)
    assert "frames were filmed" in tried(user).question.text()
    user.type(dialog.choices.fps, "12,5")
    user.type(dialog.choices.scale_mm, "2")
    user.keys("Return")
    assert "up or down" in tried(user).question.text() and not user.session.recordings
    user.pick(dialog.choices.y_axis, "down, as in a picture")
    user.press(dialog.go)
    last = imported(user, 3)[-1]
    assert [last.t[-1], *last.xy[-1]] == pytest.approx([7 / 12.5, 0.042, -0.098])
    assert user.dialog() is None


def test_roles_can_be_corrected_and_a_cancelled_layout_adds_nothing(launch, tmp_path):
    user = launch()
    user.drop(write(tmp_path / "a.csv", "t,x,y,size"), write(tmp_path / "b.csv", "wann,quer,hoch,wer", 2))
    first = tried(user)
    user.keys("Escape")
    user.wait(lambda: user.dialog() is not first)
    dialog = tried(user)
    assert "Choose x and y" in dialog.question.text()
    for column, role in enumerate(["time", "x", "y", "animal"]):
        user.pick(dialog.preview.boxes[column], role)
        tried(user)
    user.pick(dialog.choices.y_axis, "up, or uphill, as in a graph")
    assert tried(user).outcome.text().startswith("2 tracks")
    user.press(dialog.go)
    even, odd = imported(user, 2)
    assert (even.name, odd.name) == ("b-0", "b-1")
    np.testing.assert_array_equal(odd.xy, [(2 * i, i * i) for i in (1, 3, 5, 7)])


def test_missing_rows_that_look_like_rests_are_asked_about(launch, tmp_path):
    rows = "".join(f"{i / 10 + 5 * (i // 10)},{i},{i % 3}\n" for i in range(30))
    (path := tmp_path / "a.csv").write_text("time,x (px),y (px)\n" + rows)
    user = launch()
    user.drop(path)
    user.press((dialog := tried(user)).go)
    assert "stand still" in tried(user).question.text() and not user.session.recordings
    user.pick(dialog.choices.hold, "the animal stood still")
    user.press(dialog.go)
    (track,) = imported(user, 1)
    assert track.t[held_rows(track)] == pytest.approx([5.9, 11.9])
