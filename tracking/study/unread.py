"""Videos that were offered to a study and could not be read. They are remembered so that none is missed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from tracking.study.model import Recording
from tracking.study.store import Study


@dataclass(frozen=True)
class Unread:
    STORED_AS: ClassVar[str] = "unread"

    causes: dict[str, str] = field(default_factory=dict)
    """By the path at which each was tried."""


def note_unread(study: Study, causes: Mapping[str, str], read: Iterable[Recording]) -> None:
    """Add these, and strike off those that could be read this time."""
    before, paths = study.settings(Unread), {file.path for each in read for file in each.files}
    after = Unread({path: cause for path, cause in {**before.causes, **causes}.items() if path not in paths})
    if after != before:
        study.edit_settings(before, after)
