from dataclasses import replace

import numpy as np
import pytest

from analysis.errors import AntwalkError
from analysis.trajectory import Metadata
from tests.gui.table.studies import CORNERS, MASK, write_parts
from tests.tracking.study.bulk.recordings import named
from tracking.colour.settings import Click
from tracking.points import POINT
from tracking.regions import Region
from tracking.review.corrections import Correction
from tracking.study.bulk.copying import Copying, copied
from tracking.study.bulk.joining import joined, split
from tracking.study.bulk.relinking import relinked
from tracking.study.model import Arena, Track, VideoFile
from tracking.study.recordings import new_recording, open_footage
from tracking.study.store import Study
from tracking.video.options import VideoOptions
from tracking.video.reader import Video

LEFT, RIGHT = Region.through((0, 0, 300, 400)), Region.through((320, 0, 600, 400))


def opened(*paths):
    recordings = []
    for path in paths:
        with Video(path) as video:
            recordings.append(new_recording(video))
    return recordings


def set_up(*regions):
    tracks = (Track(metadata=Metadata(colony="A"), click=Click(3, 9, 9), settings=MASK),)
    arenas = tuple(Arena(calibration=CORNERS, tracks=tracks, regions=(region,)) for region in regions)
    return replace(named("source.mp4")[0], arenas=arenas, options=VideoOptions(fps=5))


def test_only_what_is_ticked_is_copied_and_never_the_click():
    (target,) = named("a.mp4")
    (new,), _ = copied(set_up(LEFT), [target], Copying(calibration=True))
    assert new == target.with_arena(replace(target.arenas[0], calibration=CORNERS))
    (new,), _ = copied(set_up(LEFT, RIGHT), [new], Copying(True, True, True, True, True))
    assert [(a.calibration, a.template, a.regions) for a in new.arenas] == [
        (None, CORNERS, (LEFT,)),
        (None, CORNERS, (RIGHT,)),
    ]
    assert [(t.click, t.settings, t.metadata) for t in new.tracks] == [(None, MASK, Metadata())] * 2
    assert new.options.fps == 5 and new.tracks[0].id == target.tracks[0].id


def test_a_set_up_that_does_not_fit_is_refused_with_the_reason():
    small, clicked, fine = named("small.mp4", "clicked.mp4", "fine.mp4")
    clicked = clicked.with_track(replace(clicked.tracks[0], click=Click(0, 500, 100)))
    changed, refused = copied(
        set_up(LEFT), [replace(small, picture=(320, 240)), clicked, fine], Copying(arenas=True)
    )
    assert [each.name for each in changed] == ["fine"]
    assert (
        refused[0] == "small: its picture is 320 × 240, not 640 × 480" and "outside the regions" in refused[1]
    )


def test_joining_loses_and_doubles_no_frame_and_splitting_gives_the_parts(tmp_path):
    parts = opened(*write_parts(tmp_path, 7, 5, 9))
    cuts = Correction("cut", 5, 8), Correction("cut", 10, 11)
    first = parts[0].with_track(replace(parts[0].tracks[0], click=Click(1, 9, 9), end=6, corrections=cuts))
    whole = joined([first, *parts[1:]])
    with open_footage(whole) as footage:
        np.testing.assert_allclose(footage.video.times, np.arange(21) / 25, atol=1e-9)
    with Video(whole.paths) as video:
        assert [round(frame.rgb().mean() / 10) for frame in video.frames()] == list(range(21))
    assert (whole.id, whole.frames, whole.tracks[0].end) == (first.id, 21, None)
    again = split(whole)
    assert [(r.name, r.files, r.frames) for r in again] == [(r.name, r.files, r.frames) for r in parts]
    assert [r.tracks[0].click for r in again] == [Click(1, 9, 9), None, None]
    assert again[0].tracks[0].corrections == (Correction("cut", 5, 6),)


def test_unlike_files_are_not_joined(tmp_path):
    (tmp_path / "wide").mkdir()
    with pytest.raises(AntwalkError, match="its picture is 96 × 48"):
        joined(opened(*write_parts(tmp_path, 2), *write_parts(tmp_path / "wide", 2, width=96)))


def test_relinking_goes_by_content_and_not_by_name(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new" / "été"
    old.mkdir(), new.mkdir(parents=True)
    recordings = opened(*(paths := write_parts(old, 2, 3, 4, 5)))
    paths[0].rename(new / paths[1].name)
    paths[1].rename(new / "renamed.MKV")
    paths[2].unlink()
    (new / paths[2].name).write_text("another video")
    changed, lacking = relinked(recordings, new.parent)
    assert [each.paths for each in changed] == [[new / paths[1].name], [new / "renamed.MKV"]]
    assert [each.tracking_key() for each in changed] == [each.tracking_key() for each in recordings[:2]]
    assert lacking == [recordings[2]]


def test_a_renamed_folder_of_images_is_relinked(tmp_path):
    (folder := tmp_path / "stills").mkdir()
    (folder / "1.png").write_text("a picture")
    recording = replace(named("x")[0], files=(VideoFile.at(folder),))
    moved = folder.rename(tmp_path / "moved")
    assert relinked([recording], tmp_path)[0][0].paths == [moved]


def test_undoing_a_join_brings_back_the_parts_with_their_tracks(tmp_path):
    marks = {"click": Click(0, 9, 9), "settings": MASK}
    parts = [r.with_track(replace(r.tracks[0], **marks)) for r in opened(*write_parts(tmp_path, 3, 4))]
    with Study(tmp_path / "s.antwalk", create=True) as study:
        study.apply(added=parts)
        for part in parts:
            study.extend_run(
                part, range(part.frames), {part.tracks[0].id: np.zeros(part.frames, POINT)}, "", ()
            )
        study.apply([(parts[0], whole := joined(parts))], removed=parts[1:])
        assert study.run_for(whole).outdated
        study.extend_run(whole, range(7), {whole.tracks[0].id: np.zeros(7, POINT)}, "", ())
        study.apply([(whole, parts[0])], added=parts[1:])
        kept = [study.points(study.run_for(each))[each.tracks[0].id] for each in study.recordings()]
    assert list(map(len, kept)) == [3, 4]
