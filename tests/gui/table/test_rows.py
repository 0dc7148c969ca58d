import shutil

from tests.gui.table.conftest import Hands
from tests.gui.table.studies import CORNERS, MASK, write_parts


def test_excluding_offers_earlier_reasons_in_both_views(hands):
    user = hands.user
    hands.select(1, 2, "Status")
    user.keys("Ctrl+K")
    user.keys("Return")
    assert "needs a reason" in user.dialog().error.text()
    hands.type("fell off")
    assert hands.column("Status")[:4] == ["Tracked", "Excluded: fell off", "Excluded: fell off", "Tracked"]
    user.keys("Ctrl+Shift+T", "Ctrl+K")
    user.keys("Return")
    assert user.session.track.excluded == "fell off"
    assert "Excluded: fell off" in user.window.recordings.notes.toPlainText()
    user.keys("Ctrl+Shift+K")
    assert [r.tracks[0].excluded for r in user.session.study.recordings()[:2]] == [None, "fell off"]


def test_labelling_an_example_name_fills_in_the_rest(hands):
    user = hands.user
    user.keys("Ctrl+Shift+N")
    form = user.dialog()
    user.keys()
    user.type(form.labelling.boxes[0].lineEdit(), "Nest box")
    user.type(form.labelling.boxes[-1].lineEdit(), "temperature")
    hands.settle()
    assert form.pattern.text() == "{nest box}_{date}_ant{temperature}"
    assert form.summary.text() == "12 of 12 animals will be filled in · 12 values will be replaced"
    assert form.preview.preview.rows[1][1] == "26 → 2"
    user.press(form.ok)
    assert hands.column("Nest box") == list("ABC" * 4) and hands.saved()[11].temperature_c == 12
    user.keys("Ctrl+Z")
    assert hands.saved()[11].temperature_c == 26 and hands.table.columns[-1].title == "Individual"


def test_a_saved_sheet_is_filled_in_elsewhere_and_read_back(hands, tmp_path):
    user, path = hands.user, tmp_path / "table.csv"
    user.keys("Ctrl+Shift+I")
    user.choose_file(path)
    hands.settle()
    lines = path.read_text("utf-8").replace(",50,", ",65,").splitlines()
    path.write_text("\n".join([*lines[:-1], "stray.mp4,0,A,1,2,,", ""]), "utf-8")
    user.keys("Ctrl+I")
    user.choose_file(path)
    hands.settle()
    hands.settle()
    assert user.dialog().notes.toPlainText() == "Row 13 (stray.mp4) fits no recording."
    user.press(user.dialog().ok)
    assert [each.humidity_pct for each in hands.saved()] == [65] * 11 + [50]


def test_a_set_up_is_copied_to_the_selected_recordings(hands):
    user = hands.user
    for row, unmoved in ((4, False), (9, True)):
        hands.click(row, "Status")
        user.keys("Ctrl+Shift+C")
        if unmoved:
            user.press(user.dialog().unmoved)
        user.press(user.dialog().ok)
        hands.settle()
    arenas = [user.session.study.recordings()[row].arenas[0] for row in (4, 9)]
    assert [(a.calibration, a.template, a.tracks[0].settings) for a in arenas] == [
        (None, CORNERS, MASK),
        (CORNERS, None, MASK),
    ]
    assert hands.column("Scale")[4] == "corners to find"


def test_parts_are_joined_in_the_confirmed_order_and_split_again(launch, tmp_path):
    paths = write_parts(tmp_path, 3, 4, 5)
    user = launch()
    user.drop(*paths)
    hands = Hands(user)
    before = user.session.study.recordings()
    user.keys("Ctrl+A", "Ctrl+J")
    user.press(user.dialog().down)
    user.press(user.dialog().ok)
    hands.settle()
    (whole,) = user.session.study.recordings()
    assert (whole.paths, whole.frames) == ([paths[1], paths[0], paths[2]], 12)
    user.keys("Ctrl+Shift+J")
    hands.settle()
    assert hands.column("Recording") == ["part2", "part1", "part3"]
    user.keys("Ctrl+Z", "Ctrl+Z")
    assert user.session.study.recordings() == before


def test_a_batch_is_followed_in_the_table_and_its_tracks_outlast_a_move(launch, film, other_film, tmp_path):
    (folder := tmp_path / "old").mkdir()
    for each in (film, other_film):
        shutil.copy(each.path, folder)
    hands = Hands(user := launch(folder))
    seen = set()
    user.workspace.batch.changed.connect(lambda: seen.update(s.split()[0] for s in hands.column("Status")))
    user.keys("Ctrl+B")
    hands.settle()
    assert "Waiting" in seen and hands.column("Status")[0] == "Tracked"
    statuses, lost = hands.column("Status"), hands.column("Lost")
    user.close()
    moved = folder.rename(tmp_path / "new")
    (moved / film.path.name).rename(moved / "renamed.mp4")
    hands = Hands(user := launch())
    assert hands.column("Status") == ["Video missing"] * 2 and hands.column("Lost") == lost
    user.wait(hands.view.relink.isVisible)
    user.press(hands.view.relink)
    user.choose_file(moved)
    hands.settle()
    hands.settle()
    assert hands.column("Status")[0] == statuses[0] and user.session.recording.paths == [
        moved / "renamed.mp4"
    ]
