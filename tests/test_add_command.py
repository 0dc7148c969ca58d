import shutil
from dataclasses import replace

import numpy as np
import pytest

from main import main
from tests.scenes import small
from tracking.study.bulk.relinking import relinked
from tracking.study.recordings import study_trajectories
from tracking.study.store import Study
from tracking.synthetic.render import render

NAMES = ("1-A-26-50-20120615-01.mp4", "3-B-25-48-20120616-02.mp4")
SIZE = ",".join(map(str, small().canvas_mm))


def antwalk(*arguments):
    return main(list(map(str, arguments)))


def recordings(path):
    with Study(path) as study:
        return study.recordings()


@pytest.fixture(scope="module")
def filmed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vidéos 蟻")
    return folder, [render(replace(small(), seed=n), folder / name) for n, name in enumerate(NAMES, 1)]


@pytest.fixture
def videos(filmed, tmp_path):
    return shutil.copytree(filmed[0], tmp_path / "videos")


@pytest.fixture
def study(tmp_path):
    return tmp_path / "étude 1.antwalk"


def test_a_folder_is_added_tracked_and_exported_with_no_click(filmed, videos, study, tmp_path, capsys):
    (videos / "broken.mp4").write_bytes(b"not a video")
    before = {file: file.read_bytes() for file in videos.iterdir()}
    assert antwalk("add", study, videos, "--pattern", "paper", "--size", SIZE, "--field", "Diet=sugar") == 3
    said = capsys.readouterr().err
    assert "broken.mp4" in said and "2 added, 1 unreadable" in said
    assert antwalk("run", study) == 0
    with Study(study) as opened:
        tracks = study_trajectories(opened)
    assert [(t.metadata.inclination_deg, t.metadata.colony, t.metadata.own) for t in tracks] == [
        (0, "A", (("diet", "sugar"),)),
        (30, "B", (("diet", "sugar"),)),
    ]
    for track, truth in zip(tracks, filmed[1], strict=True):
        assert len(track) > 90 and np.abs(track.xy - truth.xy_m[0][track.frame]).max() < 0.0005
    assert antwalk("export", study, "-o", tmp_path / "out") == 0
    assert {file: file.read_bytes() for file in videos.iterdir()} == before


def test_adding_again_doubles_nothing_relinks_and_changes_details_only_when_asked(videos, study, tmp_path):
    assert antwalk("add", study, videos, "--colony", "A") == 0
    moved = videos.rename(tmp_path / "elsewhere")
    sheet = tmp_path / "details.csv"
    sheet.write_text(f"My ants\n\nFile;Colony;Temperature\n{NAMES[0]};C;25,5\n{NAMES[1].upper()};D;26\n")
    assert antwalk("add", study, moved, "--details", sheet) == 0
    assert [(r.paths[0].parent, r.tracks[0].metadata.colony) for r in recordings(study)] == [(moved, "A")] * 2
    assert antwalk("add", study, moved, "--details", sheet, "--overwrite") == 0
    known = [recording.tracks[0].metadata for recording in recordings(study)]
    assert [(each.colony, each.temperature_c) for each in known] == [("C", 25.5), ("D", 26)]


def test_a_set_up_is_copied_parts_are_joined_and_tables_come_in(videos, study, tmp_path):
    first, second = sorted(videos.iterdir())
    assert antwalk("add", study, first, "--scale", "0,5") == 0
    table = tmp_path / "t.csv"
    table.write_text("time,x_mm,y_mm\n" + "".join(f"{n / 10},{n},{n * n}\n" for n in range(9)))
    assert antwalk("add", study, second, table, "--like", first.name, "--animals", 2) == 0
    a, b, imported = recordings(study)
    assert a.arenas[0].calibration == b.arenas[0].calibration is not None
    assert (len(b.tracks), imported.frames) == (2, 9)
    assert antwalk("add", tmp_path / "j.antwalk", first, second, "--join") == 0
    assert [each.frames for each in recordings(tmp_path / "j.antwalk")] == [a.frames + b.frames]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--corners", "0,0,10,10,20,20,30,30", "--size", "10,10"], "line"),
        (["--pattern", "{colony}_{date}"], "does not fit"),
        (["--date", "03/04/2012"], "ambiguous"),
        (["--like", "other"], "no recordings called"),
    ],
)
def test_a_bad_flag_is_one_line_and_makes_no_study(videos, study, flags, cause, capsys):
    assert antwalk("add", study, videos, *flags) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not study.exists()


def test_a_video_is_never_taken_for_the_study(videos, capsys):
    first, second = sorted(videos.iterdir())
    before = first.read_bytes()
    assert antwalk("add", first, second) == 1
    assert ".antwalk" in capsys.readouterr().err and first.read_bytes() == before


def test_a_tracked_recording_gets_its_corners_and_a_true_rate_afterwards(videos, study):
    assert antwalk("add", study, videos / NAMES[0]) == antwalk("run", study) == 0
    assert antwalk("add", study, videos / NAMES[0], "--size", SIZE, "--overwrite") == 0
    assert antwalk("run", study) == 0
    assert recordings(study)[0].arenas[0].calibration.size_mm == small().canvas_mm
    assert antwalk("add", study, videos / NAMES[0], "--fps", 50, "--overwrite") == 0
    assert recordings(study)[0].options.fps == 50


def test_no_ant_counts_twice_and_no_work_is_lost_by_adding_again(videos, study, tmp_path, capsys):
    assert antwalk("add", study, videos, "--pattern", "paper", "--scale", 1) == antwalk("run", study) == 0
    tracked = recordings(study)
    assert antwalk("export", study, "-o", tmp_path / "out") == antwalk("add", study, tmp_path / "out") == 0
    assert antwalk("add", study, videos, "--join") == 1
    assert recordings(study) == tracked
    with Study(study) as opened:
        opened.apply(removed=tracked)
    moved = videos.rename(tmp_path / "moved")
    assert antwalk("add", study, moved) == 0
    with Study(study) as opened:
        assert len(study_trajectories(opened)) == 2 and opened.recordings()[0].paths[0].parent == moved
        first, second = opened.recordings()
        opened.edit(first, replace(first, notes=("Was the camera moved?",)))
        opened.edit(second, second.with_track(replace(second.tracks[0], excluded="injured")))
    capsys.readouterr()
    assert antwalk("export", study, "-o", tmp_path / "again") == 0
    said = capsys.readouterr().err
    assert "not reviewed: Was the camera moved?" in said and "excluded: injured" in said


def test_videos_of_one_name_are_told_apart_and_the_trash_is_left(videos, study):
    for card, name in zip(("day 1", "day 2"), NAMES, strict=True):
        (folder := videos / card / "BDMV" / "STREAM").mkdir(parents=True)
        (videos / name).rename(folder / "00001.mp4")
    (videos / ".Trashes").mkdir()
    (videos / ".Trashes" / "deleted.mp4").write_bytes(b"")
    assert antwalk("add", study, videos) == 0
    assert [recording.name for recording in recordings(study)] == ["day 1/00001", "day 2/00001"]


def test_a_table_that_is_read_otherwise_replaces_its_ant_and_keeps_its_details(study, tmp_path, capsys):
    (table := tmp_path / "a.csv").write_text("time,x,y\n" + "".join(f"{n},{n},{n * n}\n" for n in range(9)))

    def tracks():
        with Study(study) as opened:
            return [(t.name, t.xy[-1, 1], t.metadata.colony) for t in study_trajectories(opened)]

    assert antwalk("add", study, table, "--colony", "C") == 0
    assert antwalk("add", study, table, "--y-axis", "down") == 0
    assert "with other positions" in capsys.readouterr().err and tracks() == [("a", 64, "C")]
    assert antwalk("add", study, table, "--y-axis", "down", "--overwrite") == 0
    assert tracks() == [("a", -64, "C")]
    table.write_text(table.read_text().replace(",64", ",65"))
    assert antwalk("add", study, table, "--y-axis", "down", "--overwrite") == 0
    assert tracks() == [("a", -65, "C")]


def test_a_new_size_keeps_the_corners_and_so_the_uphill_side(videos, study):
    corners = "400,10,400,340,70,340,70,10"
    assert antwalk("add", study, videos / NAMES[0], "--corners", corners, "--size", "120,160") == 0
    assert antwalk("add", study, videos, "--like", NAMES[0], "--same-corners", "--overwrite") == 0
    marked = recordings(study)[0].arenas[0].calibration
    assert antwalk("add", study, videos, "--size", "170,130", "--overwrite") == 0
    assert {each.arenas[0].calibration for each in recordings(study)} == {replace(marked, size_mm=(130, 170))}


@pytest.mark.parametrize("inset", [1, 0.9])
def test_corners_are_sought_in_others_only_if_they_are_the_canvas_corners(
    filmed, videos, study, inset, capsys
):
    corners = filmed[1][0].corners
    corners = ",".join(map(str, (corners.mean(axis=0) * (1 - inset) + corners * inset).ravel()))
    assert antwalk("add", study, videos / NAMES[0], "--corners", corners, "--size", SIZE) == 0
    (before,) = recordings(study)
    status = antwalk("add", study, videos, "--like", NAMES[0], "--overwrite")
    source, *others = recordings(study)
    assert source == before and [each.awaits_corners for each in others] == [True] * (inset == 1)
    assert ("not the canvas's own" in capsys.readouterr().err) == bool(status) == (inset < 1)


def test_videos_whose_names_were_swapped_are_known_by_their_content(videos, study):
    assert antwalk("add", study, videos) == 0
    first, second = (videos / name for name in NAMES)
    aside = first.rename(videos / "aside")
    second.rename(first)
    aside.rename(second)
    found, lacking = relinked(recordings(study), videos)
    assert antwalk("add", study, videos) == 0
    assert [each.paths[0].name for each in found] == [*NAMES[::-1]] and not lacking
    assert recordings(study) == found


@pytest.mark.parametrize("flags", [["--join"], ["--fps", 100]])
def test_removed_recordings_come_back_joined_and_at_their_true_rate(videos, study, flags):
    assert antwalk("add", study, videos, "--colony", "C", *flags) == 0
    before = recordings(study)
    for again in ([], flags):
        with Study(study) as opened:
            opened.apply(removed=before)
        assert antwalk("add", study, videos, *again) == 0
        assert recordings(study) == before
