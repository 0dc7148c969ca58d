import math

import cv2
import numpy as np
import pandas as pd
import pytest

from main import main
from tests.scenes import disc_pictures, errors, small, write_lossless
from tests.tracking.follow.test_hard_footage import run
from tests.tracking.follow.test_kept import decoded  # noqa: F401
from tracking.footage import Footage
from tracking.propose.proposal import NoAnimal, propose
from tracking.study.recordings import new_recording
from tracking.synthetic.render import render


def track(video, folder, *flags):
    assert main(["track", str(video), "-o", str(folder / "t.csv"), *flags]) == 0
    return [pd.read_csv(path, index_col="frame") for path in sorted(folder.glob("t*.csv"))]


def within(track, reference, pixels):
    x, y = (reference[column] for column in reference)
    return (np.hypot(track.x_px - x, track.y_px - y).reindex(reference.index) <= pixels).mean()


@pytest.mark.parametrize(
    "changes",
    [{"seed": 20}, {"seed": 21, "dirt": 10, "brush_s": 18, "walk_s": 7}, {"seed": 22, "light_on_dark": True}],
)
def test_the_walk_is_found_between_the_brush_and_the_edge(tmp_path, changes, decoded):  # noqa: F811
    scene = small(**{"seconds": 30, "brush_s": 10, "walk_s": 12, "key_interval": 12, **changes})
    truth = render(scene, tmp_path / "a.mp4")
    with Footage(tmp_path / "a.mp4") as footage:
        proposal = propose(footage, new_recording(footage.video))
        assert len(decoded) < 40
        (found,) = proposal.recording.tracks
        points = run(footage, *proposal.recording.targets().values())
    assert truth.walk.start - 15 <= found.start <= truth.walk.start
    assert found.end == pytest.approx(truth.walk.stop - 1, abs=3)
    assert np.abs(np.array(proposal.corners) - truth.corners).max() < 0.5
    walking = np.isin(points["frame"], truth.walk[8:-3])
    assert np.mean(errors(points, truth.xy_px[0])[walking] <= 2) >= 0.99


def test_a_size_alone_calibrates_by_the_found_corners(tmp_path):
    truth = render(small(seconds=8, seed=3, rest=(0.0, 5)), tmp_path / "a.mp4")
    (table,) = track(tmp_path / "a.mp4", tmp_path, "--size", "170,170", "--overlay", str(tmp_path / "o.mp4"))
    assert np.abs(table[["x_m", "y_m"]].to_numpy() - truth.xy_m[0]).max() < 0.0003
    with Footage(tmp_path / "o.mp4") as overlay:
        assert len(overlay.video) == 200


def test_dirt_that_a_hand_covers_for_a_while_is_no_animal(tmp_path):
    scene = small(seconds=20, seed=3, brush_s=3, hand=(9, 2), dirt=12, key_interval=12)
    truth = render(scene, tmp_path / "a.mp4")
    with Footage(tmp_path / "a.mp4") as footage:
        (found,) = propose(footage, new_recording(footage.video), animals=None).recording.tracks
    assert math.dist(truth.xy_px[0, found.click.frame], (found.click.x, found.click.y)) < 2


def test_a_slow_animal_that_is_covered_at_the_end_has_not_left(tmp_path):
    path = np.linspace((65, 60), (95, 60), 100)
    path[90:] = np.nan
    (table,) = track(write_lossless(tmp_path / "a.mkv", disc_pictures(path)), tmp_path)
    assert table.status.tolist() == ["tracked"] * 90 + ["lost"] * 10


def test_an_empty_canvas_has_no_animal(tmp_path):
    render(small(seconds=10, ants=0, dirt=20, fade=0.5), tmp_path / "a.mp4")
    with Footage(tmp_path / "a.mp4") as footage, pytest.raises(NoAnimal):
        propose(footage, new_recording(footage.video))


def test_the_empty_chamber(shared_data, tmp_path, capsys):
    assert main(["track", str(shared_data / "videos/empty_chamber.wmv"), "-o", str(tmp_path / "t.csv")]) == 1
    assert "no moving animal" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_real_ant(shared_data, tmp_path):
    (table,) = track(shared_data / "videos/ant_petri_dish.mp4", tmp_path)
    reference = pd.read_csv(shared_data / "videos/ant_petri_dish.reference.csv", index_col="frame")
    assert within(table, reference, 10) >= 0.99
    assert table.index[0] == 10


def test_the_mouse(shared_data, tmp_path):
    (table,) = track(shared_data / "videos/mouse.mp4", tmp_path)
    assert (
        within(table, pd.read_csv(shared_data / "videos/mouse.reference.csv")[["pos_x", "pos_y"]], 15) >= 0.97
    )


def test_two_flies_that_rest_and_then_court(shared_data, tmp_path):
    tables = track(shared_data / "videos/flies_pair_arena.mp4", tmp_path, "--animals", "all")
    labels = pd.read_csv(shared_data / "videos/flies_pair_arena.reference.csv", index_col="frame")
    assert len(tables) == 2
    for _, fly in labels.groupby("track"):
        assert max(within(table, fly[["thorax_x", "thorax_y"]].dropna(), 15) for table in tables) >= 0.99


def test_no_fly_leaves_its_tube(shared_data, tmp_path):
    tables = track(shared_data / "videos/flies_in_tubes.mp4", tmp_path, "--animals", "all")
    tubes = [set(zip(t.x_px.dropna() > 617, (t.y_px.dropna() - 150) // 62.7, strict=True)) for t in tables]
    assert all(len(tube) == 1 for tube in tubes)
    assert len(set().union(*tubes)) == len(tables) >= 15


def test_one_animal_in_each_of_several_arenas(shared_data, tmp_path, capsys):
    arenas = {"90,152,560,208": (364, 176), "90,340,560,396": (476, 380), "640,710,1180,775": (895, 750)}
    flags = [word for arena in (*arenas, "700,0,1100,120") for word in ("--arena", arena)]
    tables = track(shared_data / "videos/flies_in_tubes.mp4", tmp_path, "--to-frame", "50", *flags)
    starts = [table[["x_px", "y_px"]].iloc[0] for table in tables]
    assert np.abs(np.array(starts) - list(arenas.values())).max() < 10
    assert "Arena 4: no moving animal" in capsys.readouterr().err


def test_a_fingertip_at_the_pictures_edge_is_no_animal(tmp_path):
    path = np.linspace((30, 60), (370, 200), 90)
    pictures = [np.full((300, 400, 3), 110, np.uint8) for _ in path]
    for index, (picture, place) in enumerate(zip(pictures, path.round().astype(int).tolist(), strict=True)):
        cv2.circle(picture, place, 3, (20, 20, 20), -1)
        if index < 30:
            cv2.circle(picture, (60 + 8 * index, 299), 18, (250, 250, 250), -1)
    with Footage(write_lossless(tmp_path / "a.mkv", pictures)) as footage:
        click = propose(footage, new_recording(footage.video)).recording.tracks[0].click
    assert math.dist((click.x, click.y), path[click.frame]) < 2
