"""Putting a publication in its folder: whole or not at all, with nothing of an earlier one mixed in."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path

from analysis.errors import AntwalkError
from analysis.output import old_name, staged_folder
from analysis.publication.record import RECORD_NAME, checksum, read_record


def earlier_outputs(folder: Path) -> dict[Path, str]:
    """The files that the folder's record lists, with their checksums."""
    try:
        outputs = read_record(folder / RECORD_NAME).outputs
    except AntwalkError:
        return {}
    return {folder / name: recorded for name, recorded in outputs.items()}


def publication_folder(folder: Path, overwrite: bool) -> AbstractContextManager[Path]:
    """Yield a scratch folder, whose files replace the publication in `folder` if the block succeeds.

    A file of the earlier publication that has no successor is deleted, or renamed NAME.old if it was edited.
    """

    def retire(arrivals: Collection[Path]) -> dict[Path, Path | None]:
        earlier = earlier_outputs(folder) if overwrite else {}
        stale = [file for file in earlier if file not in arrivals and file.is_file()]
        return {file: None if checksum(file) == earlier[file] else old_name(file) for file in stale}

    return staged_folder(folder, overwrite, retire)
