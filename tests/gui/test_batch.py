"""The batch, the review queue and another program's work, in the window."""

import shutil
from dataclasses import replace

import pytest

from tests.gui.table.conftest import Hands
from tests.tracking.batch.studies import Film, batch_of, saved_points, study_of
from tracking.study.standing import Stage
from tracking.study.store import Study


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    return {name: Film(folder, name) for name in ("plain", "hidden")}


@pytest.fixture(scope="module")
def tracked_study(films, tmp_path_factory):
    plain, hidden = films.values()
    doubted = replace(plain.recording("doubted"), notes=("Was the camera moved?",))
    recordings = [plain.recording("clean"), doubted, hidden.recording("hidden")]
    with study_of(tmp_path_factory.mktemp("batch") / "s.antwalk", recordings) as study:
        list(batch_of(study).run())
    return study.path


@pytest.fixture
def hands(launch, tracked_study, tmp_path):
    with Study(tracked_study) as study:
        study.save_as(tmp_path / "copy.antwalk")
    return Hands(launch(study.path))


def test_track_all_sets_up_what_is_dropped_and_goes_past_a_bad_video(launch, films, tmp_path):
    for film in films.values():
        shutil.copy(film.path, tmp_path)
    hands = Hands(user := launch(tmp_path))
    (tmp_path / "hidden.mp4").write_bytes(b"spoilt since it was added")
    hands.click(1, "Colony")
    hands.type("A")
    user.keys("Ctrl+B")
    assert user.window.batch.progress.isVisible()
    hands.settle()
    assert [status.split(":")[0] for status in hands.column("Status")] == ["Failed", "Tracked"]
    assert "1 tracked, 1 failed" in user.window.statusBar().currentMessage()
    user.keys("Ctrl+Z")
    hands.settle()
    track = user.session.study.recordings()[1].tracks[0]
    assert track.metadata.colony is None and track.ready, "undoing one's own edit leaves the batch's work"
    user.keys("Ctrl+R")
    assert "Tracking failed" in user.window.batch.queue_bar.text.text()


def test_a_stopped_batch_goes_on_to_the_same_points(launch, films, tracked_study, tmp_path):
    recordings = [films["plain"].recording("clean"), films["hidden"].recording("hidden")]
    study_of(tmp_path / "s.antwalk", recordings).close()
    hands = Hands(user := launch(tmp_path / "s.antwalk"))
    user.keys("Ctrl+B")
    user.wait(lambda: user.workspace.batch.share_of(recordings[1]) is not None)
    user.keys("Ctrl+Shift+B", "Ctrl+B")
    hands.settle()
    with Study(tracked_study) as unbroken:
        assert saved_points(user.session.study) == {r.id: saved_points(unbroken)[r.id] for r in recordings}
    assert hands.column("Status") == ["Tracked"] * 2


def test_the_queue_leads_through_the_worst_first_by_keyboard(hands):
    user, bar = hands.user, hands.user.window.batch.queue_bar
    user.keys("Q")
    hands.settle()
    suspects = list(user.workspace.results.current.suspects)
    assert user.session.recording.name == "hidden" and "Review 1 of 2" in bar.text.text()
    assert user.view.isVisible() and user.player.index == suspects[0].first
    for _ in suspects:
        user.keys("Y")
        hands.settle()
    assert user.session.recording.name == "doubted" and "camera moved" in bar.text.text()
    user.keys("Y")
    hands.settle()
    assert not bar.text.isVisible() and not user.workspace.queue.worst_first()
    assert hands.view.isVisible(), "which says what comes next"
    _, doubted, hidden = user.session.study.recordings()
    assert not doubted.notes and list(hidden.tracks[0].approved) == suspects
    user.keys("Ctrl+Z")
    hands.settle()
    assert [recording.name for recording in user.workspace.queue.worst_first()] == ["doubted"]


def test_tracks_that_a_bulk_edit_outdates_are_tracked_again(hands):
    session, stages = hands.user.session, []
    hidden = session.recordings["hidden"]
    track = hidden.tracks[0]
    edited = hidden.with_track(replace(track, settings=replace(track.settings, gamma=0.9)))
    standings = hands.user.workspace.standings
    standings.changed.connect(lambda _: stages.append(standings.of(hidden).stage))
    session.edit_many("Copy", [edited])
    hands.settle()
    assert (stages[0], stages[-1]) == (Stage.OUTDATED, Stage.TRACKED)
    assert not session.study.run_for(edited).outdated


def test_another_programs_edit_is_shown_and_never_undone_unseen(hands):
    user = hands.user

    def set_colony(name):
        with Study(user.session.study.path) as other:
            first = other.recordings()[0]
            metadata = replace(first.tracks[0].metadata, colony=name)
            other.edit(first, first.with_track(replace(first.tracks[0], metadata=metadata)))

    set_colony("B")
    user.wait(lambda: hands.column("Colony")[0] == "B")
    hands.click(0, "Colony")
    hands.type("C")
    set_colony("D")
    user.keys("Ctrl+Z")
    assert "another program" in user.answer("OK")
    assert hands.saved()[0].colony == hands.column("Colony")[0] == "D"
