"""Setting metadata, the user's own fields and exclusions on many tracks."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from analysis.errors import AntwalkError
from analysis.tables.metadata import FIELDS, field_name, parse_metadata, with_fields
from analysis.trajectory import Metadata
from tracking.study.model import Recording, Track

FILE, ANIMAL, INDEX = "file", "animal", "inclination index"
"""Not fields: the file and the animal that a sheet's row is about, and the paper's code for an angle."""
LONGEST_NAME = 40

Values = Mapping[str, Mapping[str, str]]
"""By track id, text by field."""


def with_tracks(
    recordings: Iterable[Recording], change: Callable[[Recording, Track], Track]
) -> list[Recording]:
    """The recordings in which `change` makes a difference."""
    changed = []
    for recording in recordings:
        new = recording
        for track in recording.tracks:
            if (other := change(recording, track)) is not track and other != track:
                new = new.with_track(other)
        if new is not recording:
            changed.append(new)
    return changed


def with_values(recordings: Iterable[Recording], values: Values) -> list[Recording]:
    """Empty text clears a field. One value that cannot be read raises, and names its recording."""

    def change(recording: Recording, track: Track) -> Track:
        if track.id not in values:
            return track
        try:
            return replace(track, metadata=with_texts(track.metadata, values[track.id]))
        except AntwalkError as error:
            raise AntwalkError(f"{recording.name}: {error}") from None

    return with_tracks(recordings, change)


def with_texts(metadata: Metadata, texts: Mapping[str, str]) -> Metadata:
    """`with_fields`, which here reads each spelling of a date only once."""
    date = _dated(texts["date"]).date if "date" in texts else metadata.date
    return replace(with_fields(metadata, {**texts, "date": ""}), date=date)


def with_exclusion(
    recordings: Iterable[Recording], tracks: Collection[str], why: str | None
) -> list[Recording]:
    """Exclude the tracks with these ids, or with None include them again."""
    if why is not None and not (why := " ".join(why.split())):
        raise AntwalkError("An exclusion needs a reason")
    return with_tracks(recordings, lambda _, t: replace(t, excluded=why) if t.id in tracks else t)


def with_field_renamed(recordings: Iterable[Recording], old: str, new: str | None) -> list[Recording]:
    """One of the user's own. Without a new name, it is removed."""

    def change(_: Recording, track: Track) -> Track:
        if not (text := dict(track.metadata.own).get(old)):
            return track
        return replace(track, metadata=with_texts(track.metadata, {old: ""} | ({new: text} if new else {})))

    return with_tracks(recordings, change)


def own_fields(recordings: Iterable[Recording]) -> list[str]:
    return sorted({name for each in recordings for track in each.tracks for name, _ in track.metadata.own})


def new_field_name(typed: str, taken: Collection[str] = ()) -> str:
    name = field_name(typed)
    if not 0 < len(name) <= LONGEST_NAME:
        raise AntwalkError(f"A field needs a name of 1 to {LONGEST_NAME} letters")
    if name in (*FIELDS, FILE, ANIMAL, INDEX) or name in taken:
        raise AntwalkError(f"The name {name!r} is in use already")
    return name


@lru_cache(maxsize=4096)
def _dated(text: str) -> Metadata:
    return parse_metadata({"date": text})
