import shutil
from dataclasses import replace

import pytest

from analysis.errors import Cancelled, no_progress
from analysis.tables.options import ReadOptions
from tracking.study.intake import sort_arrivals, take_in, take_in_stack
from tracking.synthetic.render import render
from tracking.synthetic.scene import Scene


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films")
    for seed in (2, 10):
        render(
            Scene(width=160, height=120, seconds=0.4, seed=seed, canvas_mm=(80, 60)), folder / f"{seed}.mp4"
        )
    return folder


def walk(path, header, step):
    path.write_text(header + "\n" + "".join(f"{i},{i * step},{i * i}\n" for i in range(6)))


def test_bad_videos_are_reported_and_tables_beside_videos_wait(films, tmp_path):
    shutil.copytree(films, tmp_path, dirs_exist_ok=True)
    (tmp_path / "3.mp4").write_text("no video")
    (tmp_path / "4.mp4").touch()
    walk(tmp_path / "2.csv", "t,x,y", 1)
    shares = []
    intake = take_in([tmp_path], shares.append, video_fps=5)
    assert [(video.name, video.options.fps) for video in intake.videos] == [("2", 5), ("10", 5)]
    assert ["3.mp4" in intake.problems[0], "4.mp4" in intake.problems[1]] == [True, True]
    assert not intake.tables and "videos only" in intake.notes[0]
    assert shares == [0.25, 0.5, 0.75, 1]


def test_taking_in_can_be_cancelled(films):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        take_in([films], cancel)


def test_one_bad_table_in_a_folder_costs_no_other(tmp_path):
    walk(tmp_path / "a.csv", "frame,x,y", 1)
    walk(tmp_path / "b.csv", "t,x,y", 2)
    intake = take_in([tmp_path], no_progress)
    assert [track.name for track in intake.tables] == ["b"] and "--fps" in intake.problems[0]
    assert len(take_in([tmp_path], no_progress, ReadOptions(fps=2)).tables) == 2


def test_tables_of_one_layout_are_asked_about_together(tmp_path):
    (tmp_path / "in").mkdir()
    for step, header in enumerate(["frame,x,y", "t,x,y", "FRAME,X,Y", "group,n,mean"], 1):
        walk(tmp_path / "in" / f"{step}.csv", header, step)
    archive = shutil.make_archive(tmp_path / "all", "zip", tmp_path / "in")
    intake = take_in([tmp_path / archive], no_progress, ask=True)
    assert [[path.stem for path in stack.files] for stack in intake.stacks] == [["1", "3"], ["2"]]
    assert not intake.tables and "4.csv" in intake.skipped[0]
    tracks = take_in_stack(intake.stacks[0], ReadOptions(fps=2), no_progress).tables
    assert [(track.name, track.t[-1], track.xy[-1, 0]) for track in tracks] == [("1", 2.5, 5), ("3", 2.5, 15)]


def test_known_videos_are_recognised_and_moved_ones_relinked(films, tmp_path):
    shutil.copytree(films, tmp_path / "old")
    first, second = take_in([tmp_path / "old"], no_progress).videos
    joined = replace(first, files=first.files + second.files)
    copies = take_in([films], no_progress).videos
    assert sort_arrivals([first], copies) == ([copies[1]], [], [(copies[0], first)])
    shutil.rmtree(tmp_path / "old")
    assert sort_arrivals([first], copies[:1]) == ([], [replace(first, files=copies[0].files)], [])
    assert sort_arrivals([joined], copies) == (
        [],
        [replace(joined, files=copies[0].files + copies[1].files)],
        [],
    )
