"""Metadata from file names, by a pattern such as `{colony}_{date}_ant{individual}`."""

import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import groupby, takewhile
from pathlib import PurePath
from typing import NamedTuple

from analysis.errors import AntwalkError
from analysis.tables.files import TEXT_SUFFIXES
from analysis.tables.metadata import FIELDS, field_name
from tracking.study.bulk.fields import INDEX, new_field_name
from tracking.study.bulk.filling import Filling, Reading, checked, for_all_animals
from tracking.study.model import Recording
from tracking.video.options import IMAGE_SUFFIXES, VIDEO_SUFFIXES

PAPER_PATTERN = "{inclination index}-{colony}-{temperature}-{humidity}-{date}-{individual}"
_MOST_PARTS, _MOST_STARS, _MOST_FOLDERS = 24, 3, 3
_SUFFIXES = frozenset((*VIDEO_SUFFIXES, *IMAGE_SUFFIXES, *TEXT_SUFFIXES))
_NUMBER = r"\d+(?:[.,]\d+)?"
_SHAPES = {
    "date": r"\d{1,4}[-_. /]?(?:\d{1,2}|[a-z]{3,9})[-_. /]?\d{1,4}",
    "temperature": rf"(?:m|(?<![^\W_])-)?{_NUMBER}(?:°?C)?",
    "humidity": rf"{_NUMBER}%?",
    "inclination": rf"{_NUMBER}(?:°|deg)?",
    INDEX: r"\d+",
}
_SEAM = r"(?:(?<=\d)(?=\D)|(?<=\D)(?=\d)|(?-i:(?<=[a-z])(?=[A-Z])))"
_PART = re.compile(
    r"\d{4}([-_.])\d\d?\1\d\d?(?!\d)|\d\d?([-_.])\d\d?\2\d{4}(?!\d)"
    rf"|{_NUMBER}|[^\W\d_](?:(?!(?<=[a-z])[A-Z])[^\W\d_])*"
)


class Part(NamedTuple):
    """A word, number or date of an example name."""

    before: str
    """What separates it from the part before."""
    text: str


def from_names(recordings: Sequence[Recording], pattern: str, reading: Reading | None = None) -> Filling:
    """`{name}` is a field, `{}` a part to skip, `*` anything and `/` a folder. `paper` is the paper's."""
    papers = pattern.strip().lower() in ("paper", PAPER_PATTERN)
    names, shortest, longest = _compiled(PAPER_PATTERN if papers else pattern)
    texts: dict[str, Mapping[str, str]] = {}
    failures: dict[str, str] = {}
    for recording in recordings:
        name = name_of(recording)
        match, other = shortest.search(name), longest.search(name)
        if match and other and match.groups() == other.groups():
            found = dict(zip(names, match.groups(), strict=True))
            if "temperature" in found:
                found["temperature"] = found["temperature"].lower().replace("m", "-")
            if papers and found["individual"].isdecimal():  # its names have 04 where its tables have 4
                found["individual"] = str(int(found["individual"]))
            texts |= for_all_animals(recording, found)
        else:
            cause = "fits the pattern in more than one way" if match else "does not fit the pattern"
            failures |= {track.id: f"the name {cause}" for track in recording.tracks}
    return checked(texts, failures, (), reading or Reading())


def name_of(recording: Recording) -> str:
    """The first file's path with forward slashes and no suffix. An imported track has only its name."""
    path = recording.files[0].path.replace(os.sep, "/") if recording.files else recording.name
    return without_suffix(unicodedata.normalize("NFC", path))


def without_suffix(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    return stem if stem and (dot + suffix).lower() in _SUFFIXES else name


def example_parts(example: Recording, recordings: Sequence[Recording]) -> list[Part]:
    """Of its name, and of those of its folders that are not the same for all recordings."""
    folders = {PurePath(name_of(each)).parts[:-1] for each in recordings if each.files}
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*folders, strict=False))))
    levels = PurePath(name_of(example)).parts
    name = "/".join(levels[min(shared, len(levels) - 1) :][-_MOST_FOLDERS - 1 :])
    parts, end = [], 0
    for match in _PART.finditer(name):
        parts.append(Part(name[end : match.start()], match[0]))
        end = match.end()
    return [*parts, Part(name[end:], "")] if name[end:] else parts


def pattern_from(parts: Sequence[Part], labels: Sequence[str], recordings: Sequence[Recording]) -> str:
    """Neighbours with one label are one field. A word without one stays, if every name has it."""
    names = [name_of(each).casefold() for each in recordings]
    pieces = []
    for label, group in groupby(zip(parts, labels, strict=True), key=lambda pair: pair[1]):
        run = [part for part, _ in group]
        for before, text in run[:1] if label else run:
            fixed = not label and not text[:1].isdigit() and all(text.casefold() in name for name in names)
            pieces.append(re.sub("[{}]", "*", before) + (text if fixed else f"{{{label}}}"))
    pattern = "".join(pieces)
    folders, slash, _ = re.split(r"\{[^}]", pattern)[0].rpartition("/")
    return pattern[len(folders + slash) :]


def _compiled(pattern: str) -> tuple[list[str], re.Pattern[str], re.Pattern[str]]:
    """The fields, and expressions that take the least and the most for each part."""
    pattern = without_suffix(unicodedata.normalize("NFC", pattern).strip().replace("\\", "/").lstrip("/"))
    pieces = re.split(r"(\{[^{}]*\}|\*+)", pattern)
    literals, slots = pieces[::2], pieces[1::2]
    names = [field_name(slot[1:-1]) for slot in slots if slot[0] == "{" and slot[1:-1].strip()]
    if set("{}") & set("".join(literals)):
        raise AntwalkError("The pattern has a { or } without its partner")
    if not names:
        raise AntwalkError("The pattern names no field. Write one in braces, as in {colony}")
    if len(slots) > _MOST_PARTS or sum(slot[0] == "*" for slot in slots) > _MOST_STARS:
        raise AntwalkError(f"A pattern can have {_MOST_PARTS} parts, and {_MOST_STARS} of them *")
    meanings = ["inclination" if name == INDEX else name for name in names]
    if twice := next((name for name in meanings if meanings.count(name) > 1), None):
        raise AntwalkError(f"The pattern has the {twice} twice")
    for name in set(meanings) - set(FIELDS):
        new_field_name(name)
    # A field holds none of the marks that separate the parts of its file's or folder's name.
    marks = [re.escape(re.sub(r"[^\W_]", "", level) + "/") for level in "".join(literals).split("/")]

    def expression(lazy: str) -> re.Pattern[str]:
        text, level = "(?:^|/)", 0
        for place, (literal, slot) in enumerate(zip(literals, slots, strict=False)):
            text += re.escape(literal) or (_SEAM if place else "")
            name, level = field_name(slot[1:-1]), level + literal.count("/")
            shape = _SHAPES.get(name, f"[^{marks[level]}]+{lazy}")
            text += f"[^/]*{lazy}" if slot[0] == "*" else f"({shape})" if name else shape
        # A star may stand for nothing, and so needs no seam.
        star = f"[^/]*{lazy}"
        text = text.replace(_SEAM + star, f"(?:(?:{_SEAM}|(?=[\\W_])){star})?").replace(star + _SEAM, star)
        return re.compile(f"{text}{re.escape(literals[-1])}$", re.IGNORECASE)

    return names, expression("?"), expression("")
