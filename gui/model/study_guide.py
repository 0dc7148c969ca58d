"""The next step for the study as a whole, in one line."""

from dataclasses import dataclass
from typing import Literal

from analysis.tables.metadata import number_text
from gui.model.batch import BatchRun
from gui.model.session import Session
from gui.model.standings import Standings
from tracking.study.bulk.copying import lacks_scale, set_up_of, set_ups
from tracking.study.model import NO_SCALE, Recording
from tracking.study.standing import Stage, Standing, concern

Deed = Literal["", "open", "relink", "names", "set up", "copy", "track", "review", "analyse"]

_EXAMPLES, _MOST_COMPARED = 10, 100
_DONE = (Stage.TRACKED, Stage.IMPORTED)


@dataclass(frozen=True)
class StudyStep:
    text: str
    deed: Deed = ""
    verb: str = ""
    """The deed's name on a button."""
    recording: Recording | None = None
    """The one to set up, or to copy from."""


def bears_on_next_step(edits: list[tuple[Recording, Recording]]) -> bool:
    """Whether these recordings, before and after, may differ in more than details."""

    def bearing(recording: Recording) -> object:
        arenas = [(a.calibration, a.template, [t.excluded for t in a.tracks]) for a in recording.arenas]
        return recording.name, set_up_of(recording), arenas, recording.notes

    return len(edits) > _MOST_COMPARED or any(bearing(old) != bearing(new) for old, new in edits)


class StudyGuide:
    """It reads nothing from the disk, and goes through the study only after a change that bears on it."""

    def __init__(self, session: Session, standings: Standings, batch: BatchRun) -> None:
        self._session, self._standings, self._batch = session, standings, batch
        self._steps: dict[str, StudyStep] = {}
        session.listed.connect(self._steps.clear)
        session.revised.connect(self._notice_edits)
        standings.changed.connect(lambda _: self._steps.clear())

    def next_step(self, shown: Recording | None = None) -> StudyStep:
        """The set-up of `shown` is the first to be copied."""
        if not self._session.recordings:
            return StudyStep("Drop a folder of videos here. Each animal gets a row.", "open", "Open a folder")
        if not self._standings.complete:
            return StudyStep("Reading the study…")
        if self._batch.running:
            return StudyStep("Tracking. You can work on meanwhile, or stop and go on another day.")
        if (key := shown.id if shown else "") not in self._steps:
            self._steps[key] = (self._copying(shown) or self.next_step()) if shown else self._for_all()
        return self._steps[key]

    def _for_all(self) -> StudyStep:
        recordings = self._session.recordings.values()
        known = [(r, standing) for r in recordings if r.included and (standing := self._standings.of(r))]
        if missing := sum(standing.missing for _, standing in known):
            text = (
                f"Videos are missing for {_count(missing)}. Their tracks are kept. Where are the videos now?"
            )
            return StudyStep(text, "relink", "Relink videos")
        return _before_tracking(known) or _after_tracking(known)

    def _copying(self, source: Recording) -> StudyStep | None:
        bare = filter(lacks_scale, self._session.recordings.values() if source.scaled else ())
        if count := sum(each.included and set_up_of(each) == set_up_of(source) for each in bare):
            text = f"Copy this set-up to the {_count(count)}{_where(source)} with no scale."
            return StudyStep(text, "copy", "Copy the set-up", source)
        return None

    def _notice_edits(self, pairs: list[tuple[Recording, Recording]]) -> None:
        if bears_on_next_step(pairs):
            self._steps.clear()


def _before_tracking(known: list[tuple[Recording, Standing]]) -> StudyStep | None:
    due = [
        (each, standing.stage)
        for each, standing in known
        if not standing.failure and (standing.stage not in _DONE or each.awaits_corners)
    ]
    if not due:
        return None
    if _named_as_in_the_paper([each for each, stage in due if stage is Stage.NEW]):
        text = "The files are named as in the paper, so their names can fill in the inclination and the rest."
        return StudyStep(text, "names", "Fill in from names")
    fresh = {each.id for each, stage in due if stage in (Stage.NEW, Stage.READY)}
    groups = [group for group in set_ups([each for each, _ in known]) if len(group) > 1]
    groups = [group for group in groups if any(each.id in fresh and lacks_scale(each) for each in group)]
    if step := _scale_step(groups, before_tracking=True):
        return step
    begun = " What is done so far is kept." * any(stage is Stage.UNFINISHED for _, stage in due)
    unscaled = sum(lacks_scale(each) for each, _ in due)
    later = f" No scale is set for {unscaled}; it can be added afterwards, with no new tracking."
    return StudyStep(f"Track {_count(len(due))}.{begun}{later * bool(unscaled)}", "track", "Track all")


def _after_tracking(known: list[tuple[Recording, Standing]]) -> StudyStep:
    tracked = [each for each, standing in known if standing.stage is Stage.TRACKED]
    if step := _scale_step([group for group in set_ups(tracked) if sum(map(lacks_scale, group)) > 1]):
        return step
    if doubted := sum(concern(*pair) is not None for pair in known):
        failed = sum(bool(standing.failure) for _, standing in known)
        return StudyStep(
            f"Look at {_count(doubted)}{', the worst first' * (doubted > 1)}."
            + f" Tracking failed in {failed}." * bool(failed),
            "review",
            "Review",
        )
    if step := _scale_step(set_ups(tracked)):
        return step
    return StudyStep("Everything is tracked and reviewed.", "analyse", "Analyse")


def _scale_step(groups: list[list[Recording]], before_tracking: bool = False) -> StudyStep | None:
    """Copying comes first, as it finishes what the user has just begun."""
    lacking = [(group, bare) for group in groups if (bare := [*filter(lacks_scale, group)])]
    for group, bare in lacking:
        if source := next((each for each in reversed(group) if each.scaled), None):
            text = (
                f"Copy the set-up of {source.name} to the {_count(len(bare))}{_where(source)} with no scale."
            )
            if any(NO_SCALE in note for each in bare for note in each.notes):
                text += " If no corners are found there, copy them as they are, or mark them yourself."
            return StudyStep(text, "copy", "Copy the set-up", source)
    for _, bare in lacking:
        whom = f", for the {_count(len(bare))}{_where(bare[0])}" * (len(bare) > 1)
        later = "You can also do that after tracking." if before_tracking else "That needs no new tracking."
        text = f"Mark the arena in {bare[0].name}{whom}. {later} Until then lengths are in pixels."
        return StudyStep(text, "set up", "Show it", bare[0])
    return None


def _named_as_in_the_paper(recordings: list[Recording]) -> bool:
    from tracking.study.bulk.names import from_names

    blank = [each for each in recordings if each.tracks[0].metadata.inclination_deg is None]
    return bool(blank and from_names(blank[:_EXAMPLES], "paper").values)


def _count(number: int) -> str:
    return "one recording" if number == 1 else f"{number} recordings"


def _where(recording: Recording) -> str:
    inclination = recording.tracks[0].metadata.inclination_deg
    return " of this picture size" if inclination is None else f" at {number_text(inclination)}°"
