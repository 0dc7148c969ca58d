import av
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from analysis.trajectory import Status
from tests.scenes import errors
from tracking.points import positions


def select(user, first, last):
    places = (QPointF(user.timeline.x_of(frame), 20) for frame in (first, last))
    user.drag(user.timeline, *places, keys=Qt.KeyboardModifier.ShiftModifier)


def test_one_key_goes_through_the_suspects(tracked, hidden_film):
    user, visited = tracked, []
    suspects = user.workspace.results.current.suspects
    assert "look" in user.guide
    for _ in suspects:
        user.keys("N")
        user.settle()
        visited.append(user.player.picture.frame.index)
    assert sorted(visited) == [suspect.first for suspect in suspects]
    gap = max((each for each in suspects if each.kind == "gap"), key=lambda each: each.last - each.first)
    assert hidden_film.truth.hidden[0, gap.first : gap.last + 1].any()
    while user.player.index != gap.first:
        user.keys("P")
    assert "lost" in user.view.toast.text() and user.window.status.confidence.text() == "Lost"
    middle = QRectF(user.view.rect()).center()
    assert (user.place(hidden_film.xy[0, gap.first]) - middle).manhattanLength() < 40
    assert f"{gap.first}–{gap.last}" in user.timeline.tip_at(QPointF(user.timeline.x_of(gap.first), 7))
    user.keys("Z", "Z", "Home")
    assert len(user.timeline.shown) < 40 and 0 in user.timeline.shown
    assert user.window.status.confidence.text().startswith("Confidence")


def test_corrections_are_made_undone_and_outlast_tracking_again(tracked, hidden_film):
    user, before = tracked, tracked.points
    user.go_to(10)
    user.keys("M")
    user.click_video(moved := hidden_film.xy[0, 10] + (3, 2))
    user.keys("Esc")
    select(user, 20, 25)
    user.keys("X")
    user.go_to(22)
    assert np.isnan(user.points["x"][20:26]).all()
    user.keys("G")
    select(user, 5, 140)
    user.keys("G")
    assert "limit" in user.view.toast.text()
    user.go_to(130)
    user.keys("Esc", "I", "Right", "Right", "O", "X")
    user.window.setup.show_page(user.window.setup.ant)
    user.window.setup.ant.sliders["threshold"].setFocus()
    user.keys("Down")
    user.settle()
    status, xy = user.points["status"], positions(user.points)
    assert not np.array_equal(xy[:10], positions(before)[:10])
    assert status[10] == Status.MANUAL and np.allclose(xy[10], moved, atol=0.01)
    assert (status[20:26] == Status.INTERPOLATED).all() and np.allclose(
        xy[19:27], np.linspace(xy[19], xy[26], 8)
    )
    assert status[129:134].tolist() == [1, 0, 0, 0, 1]
    user.window.setup.show_page(user.window.setup.review)
    user.click_row(user.window.setup.review.list, 0)
    user.keys("Shift+X")
    user.settle()
    assert user.points["status"][10] == Status.TRACKED
    user.keys(*["Ctrl+Z"] * 6)
    user.settle()
    assert user.points.tobytes() == before.tobytes()


def test_re_tracking_goes_on_from_the_click(launch, pair_film):
    user = launch(pair_film.path)
    user.click_video(pair_film.ant)
    user.track()
    user.go_to(50)
    user.keys("R")
    user.click_video(pair_film.xy[1, 50])
    assert (
        errors(user.points[:50], pair_film.xy[0]).max() < 2 > errors(user.points[50:], pair_film.xy[1]).max()
    )


def test_a_video_is_exported_or_cancelled_without_a_trace(tracked, hidden_film, tmp_path, slow_video):
    user, worker = tracked, tracked.window.video_export.worker
    user.keys("Ctrl+Shift+E")
    user.choose_file(hidden_film.path)
    assert "another name" in user.answer("OK")
    user.keys("Ctrl+Shift+E")
    user.choose_file(tmp_path / "cancelled")
    user.wait(lambda: user.window.status.export_progress.bar.value() > 0)
    user.press(user.window.status.export_progress.cancel)
    user.keys("Ctrl+Shift+E")
    user.choose_file(tmp_path / "talk")
    user.wait(lambda: not worker.busy)
    assert [path.name for path in tmp_path.iterdir()] == ["talk.mp4"]
    with av.open(str(tmp_path / "talk.mp4")) as video:
        assert sum(1 for _ in video.decode(video=0)) == len(user.points)
