from pathlib import Path

import pytest

from analysis.errors import AntwalkError
from analysis.output import files_in, staged_folder


def write(folder, text, overwrite=False):
    with staged_folder(folder, overwrite) as scratch:
        for name in "abc":
            (scratch / name).write_text(text)


def test_a_new_folder_does_not_exist_until_it_is_whole(tmp_path):
    folder = tmp_path / "deep" / "out"
    with pytest.raises(AntwalkError, match="No space"), staged_folder(folder) as scratch:
        (scratch / "a").write_text("half")
        assert not folder.exists()
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == []
    write(folder, "new")
    assert [file.name for file in files_in(tmp_path)] == ["a", "b", "c"]


@pytest.mark.parametrize("failing", range(6))
def test_a_move_that_fails_leaves_the_earlier_files(tmp_path, monkeypatch, failing):
    write(tmp_path, "old")
    moves, replace = iter(range(99)), Path.replace

    def locked(source, target):
        if next(moves) == failing:
            raise PermissionError(13, "It is open in another program")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(AntwalkError, match="open in another program"):
        write(tmp_path, "new", overwrite=True)
    assert [file.read_text() for file in files_in(tmp_path)] == ["old"] * 3
