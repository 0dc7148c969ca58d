"""The few lines that `antwalk colony` prints."""

from collections.abc import Iterator

from analysis.colony.sections.choice import number_of_behaviours
from analysis.colony.sections.overview import extent, on_one_period
from analysis.colony.sections.subject import MOST_IN_WORDS, Subject, percent
from analysis.colony.sections.zones import zone_section
from analysis.words import joined


def summary_lines(subject: Subject) -> Iterator[str]:
    yield extent(subject)
    yield number_of_behaviours(subject)
    for fit in subject.mixed if len(subject.mixed) <= MOST_IN_WORDS else ():
        shares = [f"{name} {percent(share)}" for name, share in zip(fit.names, fit.shares, strict=True)]
        yield subject.about(fit.colony, f"The shares of time are {joined(shares)}.")
    if subject.scenery.zones:
        yield from zone_section(subject).findings


def doubts(subject: Subject) -> list[str]:
    """What was left out, decided or could not be determined."""
    notes = ((fit.colony, subject.reworded(note)) for fit in subject.fits for note in fit.notes)
    return [*subject.gathered(notes), *map(subject.reworded, subject.analysis.notes), *on_one_period(subject)]
