import pytest

from tracking.study.model import Recording, VideoFile
from tracking.study.sequels import with_sequels_noted


def noted(folder, names):
    videos = [Recording(name, (VideoFile(str(folder / f"{name}.mp4"), name),), (8, 8), 9) for name in names]
    return {
        video.name: video.notes[0].split("?")[0][20:] for video in with_sequels_noted(videos) if video.notes
    }


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["ant 1", "ant 2", "GH010007", "GH010008", "Sept 1", "Sept 2"], {}),
        (["a part1", "a part2", "b part2"], {"a part2": "a part1"}),
        (["GH010007", "GH010008", "GH020007"], {"GH020007": "GH010007"}),
        (["GOPR0007", "GP010007"], {"GP010007": "GOPR0007"}),
    ],
)
def test_names_show_which_files_go_on_from_others(tmp_path, names, expected):
    assert noted(tmp_path, names) == expected


def test_the_file_after_a_full_one_may_be_its_rest(tmp_path, monkeypatch):
    monkeypatch.setattr("tracking.study.sequels._LIMITS", [1000])
    for name, size in (("00001", 995), ("00002", 300), ("00003", 700)):
        (tmp_path / f"{name}.mp4").write_bytes(bytes(size))
    assert noted(tmp_path, ["00001", "00002", "00003"]) == {"00002": "00001"}
