"""Two programs on one study, damaged files and old formats."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from analysis.errors import AntwalkError
from analysis.tables.metadata import with_fields
from analysis.trajectory import Trajectory
from analysis.walker.settings import AnalysisSettings
from tests.studies import import_trajectories
from tracking.calibration import Calibration
from tracking.study import database
from tracking.study.merge import Conflict, merged
from tracking.study.model import Arena, Recording, Track, VideoFile
from tracking.study.recordings import study_trajectories
from tracking.study.store import Overtaken, Study


def edited(recording, **changes):
    return recording.with_track(replace(recording.tracks[0], **changes))


def described(recording, **fields):
    return edited(recording, metadata=with_fields(recording.tracks[0].metadata, fields))


@pytest.fixture
def recording(tmp_path):
    return Recording("a", (VideoFile(str(tmp_path / "a.mp4"), "f"),), (64, 48), 100)


@pytest.fixture
def two(tmp_path, recording):
    with Study(tmp_path / "s.antwalk", create=True) as first, Study(first.path) as second:
        first.put(recording)
        yield first, second


def test_edits_of_different_things_by_two_programs_both_stand(two, recording):
    first, second = two
    first.edit(recording, described(recording, colony="A"))
    version = first.outside_version()
    both = second.edit(recording, edited(described(recording, humidity="50"), end=9))
    assert first.outside_version() != version and first.recordings() == [both]
    track = both.tracks[0]
    assert (track.metadata.colony, track.metadata.humidity_pct, track.end) == ("A", 50, 9)


def test_a_second_program_cannot_undo_an_edit_even_after_reading_the_study(two, recording):
    first, second = two
    first.edit(recording, edited(recording, end=9))
    second.recordings()
    with pytest.raises(Overtaken, match="another program"):
        second.edit(recording, edited(recording, end=20))
    second.put(recording)
    assert first.recordings()[0].tracks[0].end == 9
    first.apply(removed=[recording])
    with pytest.raises(Overtaken, match="removed"):
        second.edit(recording, edited(recording, start=3))
    assert second.recordings() == []


def test_analysis_settings_merge_too(two):
    first, second, plain = *two, AnalysisSettings()
    first.edit_settings(plain, replace(plain, sectors=4))
    assert second.edit_settings(plain, replace(plain, seed=7)) == replace(plain, sectors=4, seed=7)
    with pytest.raises(Overtaken):
        second.edit_settings(plain, replace(plain, sectors=6))


def test_a_bulk_edit_is_saved_whole_or_not_at_all(two, recording):
    first, second = two
    other = replace(recording, id="other")
    first.put(other)
    second.edit(other, described(other, colony="B"))
    with pytest.raises(Overtaken):
        first.apply([(each, described(each, colony="A")) for each in (recording, other)])
    assert [each.tracks[0].metadata.colony for each in first.recordings()] == [None, "B"]


def test_animals_merge_by_identity():
    a, b, c = Track(), Track(), Track()
    before = Arena(tracks=(a, b))
    after, now = replace(before, tracks=(b,)), replace(before, tracks=(a, replace(b, end=5), c))
    assert merged(before, after, now).tracks == (replace(b, end=5), c)
    with pytest.raises(Conflict):
        merged(before, replace(before, tracks=(a,)), now)


@pytest.fixture
def filled(tmp_path):
    rng = np.random.default_rng(0)
    walks = [Trajectory.from_positions(np.arange(400) / 25, rng.normal(size=(400, 2))) for _ in range(4)]
    with Study(tmp_path / "s.antwalk", create=True) as study:
        import_trajectories(study, walks)
    return study.path, walks


@pytest.mark.parametrize("checked_whole", [True, False])
def test_a_damaged_study_gives_an_error_or_the_right_numbers_and_is_untouched(
    filled, checked_whole, monkeypatch
):
    monkeypatch.setattr(database, "_CHECKED_WHOLE_BYTES", checked_whole << 30)
    path, walks = filled
    sound, refused = path.read_bytes(), 0
    cuts = [sound[:size] for size in (0, 50, 4096, len(sound) - 4096, len(sound) - 9)]
    holes = [sound[:at] + bytes(4096) + sound[at + 4096 :] for at in range(0, len(sound), 4096)]
    for damaged in (*cuts, *holes):
        path.write_bytes(damaged)
        try:
            with Study(path) as study:
                read = study_trajectories(study)
        except AntwalkError as error:
            assert "\n" not in str(error) and path.name in str(error)
            refused += 1
        else:
            assert damaged not in cuts
            assert [track.xy.tolist() for track in read] == [walk.xy.tolist() for walk in walks]
        assert path.read_bytes() == damaged
    assert refused > len(holes) / 2


def test_a_write_protected_study_of_version_1_is_read_and_not_changed(tmp_path, monkeypatch):
    path = tmp_path / "old.antwalk"
    with closing(sqlite3.connect(path)) as db:
        db.executescript((Path(__file__).parent / "version1.sql").read_text(encoding="utf-8"))
    before, connect = path.read_bytes(), sqlite3.connect

    def protected(name, **options):  # a file's mode does not stop the superuser
        return connect(f"{name.as_uri()}?mode=ro" if name else "", uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", protected)
    with Study(path) as study:
        assert [len(track) for track in study_trajectories(study)] == [11, 3]
        first = study.recordings()[0]
        with pytest.raises(AntwalkError, match="write-protected"):
            study.edit(first, replace(first, name="new"))
    assert path.read_bytes() == before


def test_the_journal_of_a_crash_does_not_reach_a_study_that_takes_the_name(filled, tmp_path, recording):
    path, target = filled[0], tmp_path / "target.antwalk"
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE imported SET data = zeroblob(99999);")
        Path(f"{target}-journal").write_bytes(Path(f"{path}-journal").read_bytes())
    with Study.unnamed() as study:
        study.put(recording)
        study.save_as(target)
        assert study.recordings() == [recording]


def test_undoing_a_copied_scale_is_refused_once_a_batch_has_used_it(recording):
    scale = Calibration(((0, 0), (9, 0), (9, 9), (0, 9)), (100, 100))
    copied = recording.with_arena(replace(recording.arenas[0], template=scale))
    placed = recording.with_arena(replace(recording.arenas[0], calibration=scale))
    with pytest.raises(Conflict):
        merged(copied, recording, placed)
    with pytest.raises(Conflict):
        merged(recording, replace(recording, frames=200), edited(recording, end=90))


def test_a_folder_of_images_is_known_by_its_pictures_alone(tmp_path):
    for folder, content in (("a", b"one"), ("b", b"two")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "1.bmp").write_bytes(content)
    file = VideoFile.at(tmp_path / "a")
    (tmp_path / "a" / "Thumbs.db").write_bytes(b"")
    assert file.is_at(tmp_path / "a") and not file.is_at(tmp_path / "b")
