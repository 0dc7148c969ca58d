from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.errors import AntwalkError
from analysis.output import AlreadyExists
from analysis.trajectory import Status
from tests.scenes import disc_pictures, errors, write_lossless
from tracking.colour import presets
from tracking.colour.settings import Appearance, Click, MaskSettings
from tracking.colour.setup import settings_from_click
from tracking.footage import Footage
from tracking.points import POINT
from tracking.review.corrections import Correction, corrected, interpolation
from tracking.review.suspects import Suspect, find_suspects, hardest_frames
from tracking.study.recordings import new_recording, save_track_csv, track_points
from tracking.study.runs import track_recording
from tracking.study.store import Study


@pytest.fixture
def points():
    """A straight walk from frame 100, with one fault of each kind."""
    points = np.array([(100 + i, i / 25, i, 5, Status.TRACKED, 1, 1, False) for i in range(200)], POINT)
    points[20:25] = [(100 + i, i / 25, np.nan, np.nan, Status.LOST, 0, np.nan, False) for i in range(20, 25)]
    points["y"][60:] += 30
    points["size"][90:93] = 2
    points["confidence"][120] = 0.2
    points["meeting"][150:160] = True
    return points


def test_each_fault_is_a_suspect(points):
    assert find_suspects(points, 9) == [
        Suspect(120, 124, "gap"),
        Suspect(160, 160, "jump"),
        Suspect(190, 192, "size"),
        Suspect(220, 220, "confidence"),
        Suspect(250, 259, "meeting"),
    ]
    assert hardest_frames(points, 3) == [(120, 19, 5), (190, 90, 35), (220, 120, 35)]


def test_corrections_mark_their_rows_and_clear_their_suspects(points):
    corrections = [
        interpolation(points, 120, 124),
        Correction("move", 220, 220, 121, 36),
        Correction("cut", 250, 259),
    ]
    mended = corrected(points, corrections)
    assert mended["x"][20:25].tolist() == pytest.approx([20, 21, 22, 23, 24])
    assert mended["status"][[19, 20, 120, 150]].tolist() == [
        1,
        Status.INTERPOLATED,
        Status.MANUAL,
        Status.LOST,
    ]
    assert np.isnan(mended["x"][150:160]).all()
    assert [s.kind for s in find_suspects(mended, 9, corrections)] == ["jump", "size"]
    assert np.isnan(points["x"][20])


@pytest.mark.parametrize(
    ("first", "last", "cause"), [(130, 170, "limit"), (100, 103, "before"), (122, 126, "before")]
)
def test_only_a_short_gap_between_two_positions_is_bridged(points, first, last, cause):
    with pytest.raises(AntwalkError, match=cause):
        interpolation(points, first, last)
    assert np.isnan(corrected(points, [Correction("interpolate", first, last)])["x"][first - 100])


def test_corrections_outlast_new_settings_and_reach_the_export(tmp_path):
    path, other = np.linspace((20, 30), (140, 30), 60), np.linspace((20, 90), (140, 90), 60)
    video = write_lossless(tmp_path / "a.mkv", list(np.minimum(disc_pictures(path), disc_pictures(other))))
    corrections = (Correction("cut", 5, 9), Correction("retrack", 30, 30, 81, 90))
    with Footage(video) as footage, Study(tmp_path / "s.antwalk", create=True) as study:
        recording, click = new_recording(footage.video), Click(0, 20, 30)
        study.put(recording)
        for threshold in (0.3, 0.4):
            settings = replace(settings_from_click(footage, click), threshold=threshold)
            track = replace(recording.tracks[0], click=click, settings=settings, corrections=corrections)
            recording = study.edit(recording, recording.with_track(track))
            list(track_recording(study, recording, footage))
            points = study.points(study.run_for(recording))[track.id]
            assert errors(track_points(track, points), path)[10:30].max() < 0.1
            assert errors(track_points(track, points), other)[31:].max() < 0.1
    save_track_csv(tmp_path / "t.csv", recording, track, points)
    table = pd.read_csv(tmp_path / "t.csv")
    assert table.status[[4, 5, 30, 31]].tolist() == ["tracked", "lost", "manual", "tracked"]
    assert table.index[table.doubtful == 1].tolist() == [30]


@pytest.mark.parametrize("name", ["Lasius 30°", "../up", "CON", "a:b*?", "50% grey"])
def test_a_preset_keeps_its_name_and_settings(name):
    settings = MaskSettings((200, 200, 190), Appearance((30, 20, 20), 9, 3), 0.8, 1.4, 0.3, 48)
    presets.save_preset(name, settings)
    assert presets.saved_presets() == [name]
    assert presets.load_preset(name.swapcase()) == settings
    with pytest.raises(AlreadyExists):
        presets.save_preset(name.upper(), settings)
    presets.delete_preset(name)
    with pytest.raises(AntwalkError, match="no preset"):
        presets.load_preset(name)
