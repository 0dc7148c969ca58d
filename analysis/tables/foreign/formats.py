"""What sets each program's tables apart. All that a description leaves out is guessed as for any table.

Columns are named by their words, as `headings.words` gives them.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

SERIAL = "( ?(id|idx|index|n[oºr]?|num|number|name))?"
"""What may follow a noun in the heading of a column that numbers such things."""


@dataclass(frozen=True)
class Format:
    name: str
    signs: tuple[str, ...] = ()
    """Patterns that all occur among the headings, or at the start of the rows above them."""
    y_axis: str | None = "down"
    frame: str = f"(frame|slice)s?{SERIAL}|fnum|image number"
    animal: tuple[str, ...] | None = None
    """The columns that name the animal together."""
    pose: bool = False
    """Each pair of x and y is a body part, whatever its name."""
    no_animal: str | None = None
    """A pattern for the names that stand for no single animal."""
    likelihood: float = 0.6
    unseen: tuple[str, str] | None = None
    """A column, and a pattern for its values in the rows whose position was not measured."""
    length_unit: str | None = None
    census: bool = False
    """Rows come in any order, and an animal may have been noted twice at one time."""
    caveat: str = ""
    file_name: str | None = None
    """A pattern for the name of a file without a header, whose columns are `header`."""
    header: tuple[str, ...] = ()


ANY_TABLE = Format("a table", y_axis=None)
_TOXTRAC_UNSEEN = ("label", r"(?!1([.,]0*)?$).+")
_YES = r"true|1([.,]0*)?"

FORMATS = (
    Format("DeepLabCut", ("bodyparts", "coords"), frame="coords", animal=(), pose=True, no_animal="single"),
    Format("SLEAP", ("track", "frame idx", ".+ x"), animal=("track",), pose=True, likelihood=0.2),
    Format(
        "TRex",
        ("x [wp]centroid|midline offset|num pixels", "frame|time"),
        unseen=("missing", _YES),
        caveat="TRex writes cm even if cm_per_pixel was never set",
    ),
    Format("AnimalTA", ("frame", r"x arena \d+ ind \d+.*")),
    Format("AnimalTA", ("frame", "time", "arena", "ind", "x"), animal=("arena", "ind")),
    Format("idtracker.ai", ("seconds|time", "x 1", "y 1", "!(?!(seconds|time|[xy] \\d+)$).*")),
    Format("FastTrack", ("x ?body", "image ?number"), frame="image ?number", animal=("id",)),
    Format(
        "ToxTrac",
        ("arena", "track", "pos x", "label"),
        animal=("arena", "track"),
        unseen=_TOXTRAC_UNSEEN,
        caveat="ToxTrac writes mm even if it was never calibrated",
    ),
    Format(
        "ToxTrac",
        animal=("arena", "track"),
        unseen=_TOXTRAC_UNSEEN,
        file_name=r"tracking_(\d+)",
        header=("Frame", "Arena", "Track", "X", "Y", "Label"),
    ),
    Format("trackR", ("track fixed", "frame"), animal=("track fixed",), unseen=("ignore", _YES)),
    Format("trackR", ("id", "size", "frame", "track"), animal=("track",), unseen=("ignore", _YES)),
    Format("ImageJ Manual Tracking", ("track nº?", "slice nº?")),
    Format("MTrackJ", ("tid", "pid"), animal=("cid", "tid")),
    Format("EthoVision", ("trial time|recording time", "x (center|centre|nose)"), y_axis="up"),
    Format(
        "nest positions of Chism et al.",
        ("colony", "nest", "day", "color ?id", "scaled x"),
        y_axis=None,
        animal=("colony", "nest", "color ?id"),
        no_animal=r".*x[^-]*",
        length_unit="cm",
        census=True,
    ),
)


def recognise(words: Collection[str]) -> Format:
    """A sign that starts with ! must not occur."""

    def holds(sign: str) -> bool:
        return any(re.fullmatch(sign.lstrip("!"), word) for word in words) != sign.startswith("!")

    return next((each for each in FORMATS if each.signs and all(map(holds, each.signs))), ANY_TABLE)


def by_file_name(stem: str, width: int) -> Format | None:
    named = (each for each in FORMATS if each.file_name and len(each.header) == width)
    return next((each for each in named if re.fullmatch(each.file_name or "", stem.lower())), None)
