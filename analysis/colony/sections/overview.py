"""The colonies, and how their positions were counted."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from analysis.colony.counting.settings import DAY_S, CountSettings
from analysis.colony.counts import Counts
from analysis.colony.results import ColonyFit
from analysis.colony.sections.subject import Subject, duration, file_table, span, table
from analysis.publication.content import Cell, Section
from analysis.words import counted

KAFSI = (
    "Kafsi M, Braunschweig R, Mersch D, Grossglauser M, Keller L, Thiran P (2016). Uncovering latent "
    "behaviors in ant colonies. Proceedings of the 2016 SIAM International Conference on Data Mining, "
    "450–458. doi:10.1137/1.9781611974348.51"
)


def colonies_section(subject: Subject) -> Section:
    fits, day, unit = subject.fits, subject.day, subject.scenery.unit
    findings = [
        extent(subject),
        *on_one_period(subject),
        *subject.gathered(
            (counts.colony, subject.reworded(note)) for counts in subject.counts for note in counts.notes
        ),
    ]
    columns = {
        "colony": "colony",
        "n_ants": "ants",
        "n_days": f"{day}s",
        "n_ant_days": f"ant-{day}s",
        "n_determined": "determined",
        "n_positions": "positions",
        "cell": "cell",
        "tolerance": "tolerance",
        "n_behaviours": "behaviours",
        "start": f"{day} 1 begins",
    }
    caption = (
        f"Cell size and tolerance are in {unit or 'the positions’ own unit'}."
        + " Held positions count once for each usual interval." * _held(subject)
    )
    rows = [_row(counts, fit) for counts, fit in zip(subject.counts, fits, strict=True)]
    notes = file_table(
        "notes",
        "What was left out, decided or doubted in each colony",
        "colony note",
        lambda: ((fit.colony, subject.reworded(note)) for fit in fits for note in fit.notes),
    )
    return Section(
        "Colonies",
        findings,
        tables=[table("colonies", "The colonies", caption, columns, rows), notes],
        methods=" ".join(_methods(subject)),
        citations=[KAFSI],
    )


def extent(subject: Subject) -> str:
    ant_days = sum(len(fit.day) for fit in subject.fits)
    determined = sum(int(fit.determined.sum()) for fit in subject.fits)
    how_many = "None" if not determined else "All" if determined == ant_days > 1 else f"{determined:,}"
    return (
        f"{_size(subject)} gave {counted(ant_days, f'ant-{subject.day}')}. {how_many} of them "
        f"{'has' if determined < 2 else 'have'} enough data for a determined mixture."
    )


def on_one_period(subject: Subject) -> list[str]:
    sentence = (
        f"All positions lie in one {subject.day}, so no change of behaviour can be seen. "
        "That takes a shorter period."
    )
    return subject.gathered((fit.colony, sentence) for fit in subject.fits if fit.day.max() == 1)


def _row(counts: Counts, fit: ColonyFit) -> list[Cell]:
    start = f"{counts.start_s:.12g} s"
    if counts.dated:
        start = str(datetime(1970, 1, 1) + timedelta(seconds=counts.start_s))
    elif counts.settings and counts.settings.columns.day and counts.start_s % DAY_S == 0:
        start = f"the table’s day {counts.start_s / DAY_S:.0f}"
    return [
        fit.colony,
        len(fit.ants),
        int(fit.day.max()),
        len(fit.day),
        int(fit.determined.sum()),
        round(fit.positions.sum()),
        counts.grids[0].cell,
        counts.settings.tolerance if counts.settings and counts.has_activity else None,
        len(fit.names),
        start,
    ]


def _used(subject: Subject, with_activity: bool = False) -> list[CountSettings]:
    return [c.settings for c in subject.counts if c.settings and (c.has_activity or not with_activity)]


def _held(subject: Subject) -> bool:
    return any(settings.hold for settings in _used(subject))


def _size(subject: Subject) -> str:
    fits = subject.fits
    ants = counted(sum(len(fit.ants) for fit in fits), "ant")
    days = [int(fit.day.max()) for fit in fits]
    length = f" of {duration(subject.counts[0].period_s)}" * (subject.day != "day")
    return (
        f"{ants} of {counted(len(fits), 'colony', 'colonies')}, followed over {span(days)} "
        f"{subject.day}{'s' * (max(days) > 1)}{length},"
    )


def _methods(subject: Subject) -> Iterator[str]:
    unit = subject.scenery.unit or "(in the positions’ unit)"
    yield f"The positions of {_size(subject)} were analysed with the model of Kafsi et al. (2016)."
    cells = span(counts.grids[0].cell for counts in subject.counts)
    areas = " in the nest and in the foraging area" * any(len(c.grids) > 1 for c in subject.counts)
    yield f"Location was taken on square cells of side {cells} {unit}{areas}."
    if unread := next((settings.unread for settings in _used(subject)), ""):
        yield f"Ants with “{unread}” in their name, which marks an unread tag, were left out."
    if _held(subject):
        yield "Each position was held until the ant’s next, and weighted by that time."
    if moving := _used(subject, with_activity=True):
        tolerance = span(settings.tolerance or 0 for settings in moving)
        yield (
            f"An ant was inactive throughout any spell of more than {duration(moving[0].still_s)} in which "
            f"it kept within {tolerance} {unit} of its mean position, and active otherwise."
        )
    if still := [counts.colony for counts in subject.counts if not counts.has_activity]:
        where = f" in {counted(len(still), 'colony', 'colonies')}" * (len(still) < len(subject.counts))
        yield f"Location alone was used{where}, without activity."
