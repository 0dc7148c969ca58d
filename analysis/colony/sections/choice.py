"""How many behaviours there are (Figure 3), and how the mixture was fitted."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from analysis.colony.counts import FOLDS
from analysis.colony.model.choice import (
    FEW_CROSSINGS,
    LEAST_GAIN,
    LEAST_SHARE,
    RARE_CONTRAST,
    RARE_GAIN,
    VALLEY,
)
from analysis.colony.model.held_out import GROUPS
from analysis.colony.results import BehaviourCurve
from analysis.colony.sections.draw_points import draw_choice
from analysis.colony.sections.subject import Subject, file_table, number, percent, span
from analysis.publication.content import Cell, Plot, Section
from analysis.words import counted, joined


def choice_section(subject: Subject) -> Section:
    curve = subject.analysis.curve
    own = [(fit.colony, fit.curve) for fit in subject.fits if fit.curve]
    notes = (
        (fit.colony, subject.reworded(note))
        for counts, fit in zip(subject.counts, subject.fits, strict=True)
        for note in fit.notes
        if note not in counts.notes
    )
    findings = [number_of_behaviours(subject), *subject.gathered(notes)]
    findings += map(subject.reworded, subject.analysis.notes)
    methods = " ".join(_methods(subject))
    if not curve:
        return Section("Number of behaviours", findings, methods=methods)
    several = len(own) > 1
    caption = (
        "The log-likelihood of blocks of time that the fit has not seen, against the number of behaviours. "
        "Bars are the standard errors of the difference from the best. The band holds differences too small "
        "to matter. The ring marks the number chosen: the smallest whose bar reaches the best (line) or that "
        "lies in the band, unless the behaviours’ grounds or a slow walk speak for another."
        + " Beside all ants together, each colony’s gain has a dot at the number that it was given."
        * several
    )
    draw = partial(draw_choice, curve=curve, colonies=[each for _, each in own] if several else [])
    numbers = file_table(
        "figure-3-likelihood",
        "Figure 3: the held-out log-likelihood, in nats per position. No colony means all together",
        "colony n_behaviours log_likelihood gain difference_error margin chosen n_units allowed",
        lambda: (row for colony, each in own + [("", curve)] * several for row in _rows(colony, each)),
    )
    plot = Plot("figure-3-likelihood", "Figure 3. The number of behaviours", caption, draw)
    return Section("Number of behaviours", findings, [plot], [numbers], methods)


def _rows(colony: str, curve: BehaviourCurve) -> Iterator[list[Cell]]:
    for k, score, error in zip(curve.tried.tolist(), curve.score, curve.error, strict=True):
        chosen = str(k == curve.chosen).lower()
        allowed = str(curve.fewest <= k <= curve.most).lower()
        yield [colony, k, score, score - curve.score[0], error, curve.margin, chosen, curve.units, allowed]


def number_of_behaviours(subject: Subject) -> str:
    curve, chosen = subject.analysis.curve, [len(fit.names) for fit in subject.fits if fit.curve]
    if asked := subject.analysis.settings.behaviours:
        return (
            f"The number of behaviours, K, was set to {asked}, so the data were not asked whether they "
            "support it. Leave it automatic to get Figure 3."
        )
    if curve and len(subject.fits) == 1 and not curve.settled:
        return (
            f"These data do not settle the number of behaviours: it could be from {curve.fewest} to "
            f"{curve.most}. The results are for {curve.chosen}, the best supported."
        )
    if curve and len(subject.fits) == 1:
        gain = curve.score[curve.chosen - 1] - curve.score[0]
        return f"The held-out likelihood chooses {counted(curve.chosen, 'behaviour')}" + (
            f", which predict unseen positions better than one does by {number(gain)} nats each."
            if curve.chosen > 1
            else "."
        )
    if curve:
        tally = [
            f"{counted(k, 'behaviour')} in {counted(count, 'colony', 'colonies')}"
            for k, count in sorted(Counter(chosen).items())
        ]
        rest = len(subject.fits) - len(chosen)
        doubted = [fit.curve for fit in subject.fits if fit.curve and not fit.curve.settled]
        sentence = f"The held-out likelihood chooses {joined(tally)}."
        if doubted:
            where = counted(len(doubted), "colony", "colonies")
            sentence = (
                f"These data do not settle the number of behaviours in {where}: it could be from "
                f"{min(c.fewest for c in doubted)} to {max(c.most for c in doubted)}. "
                f"The results are for {joined(tally)}."
            )
        return sentence + f" In {rest} more it cannot be chosen." * bool(rest)
    return "The number of behaviours could not be chosen from these data, so there is no Figure 3."


def _methods(subject: Subject) -> Iterator[str]:
    settings, fits, day = subject.analysis.settings, subject.fits, subject.day
    yield (
        f"The positions of each ant in each {day} were modelled as a mixture of K behaviours, each a "
        "distribution that the whole colony shares. The mixture was fitted "
        f"{'to each colony ' * (len(fits) > 1)}by expectation–maximisation from "
        f"{counted(settings.starts, 'start')}, with α = {settings.smoothing:g} added to the expected counts."
    )
    if settings.pooling != 1:
        yield (
            f"While the behaviours were fitted, each ant-{day} was split into {FOLDS} folds of time with "
            f"weights of their own. The weights reported are the likeliest for the whole ant-{day} under "
            "those behaviours."
        )
    if any(fit.pooling > 1 for fit in fits):
        origin = "as set" if settings.pooling else "a size chosen by held-out likelihood"
        yield f"Weights were fitted on squares of {span(fit.pooling for fit in fits)} cells a side, {origin}."
    found = span(len(fit.names) for fit in fits)
    if curves := [fit.curve for fit in fits if fit.curve]:
        yield (
            f"K ({found}) was chosen from 1 to {span(int(c.tried[-1]) for c in curves)}. The likelihood "
            "favoured the smallest K whose held-out log-likelihood differed from the best by no more than "
            f"one standard error or {percent(LEAST_SHARE)} of the best’s gain over K = 1, and K = 1 if that "
            f"gain was under {LEAST_GAIN:g} nats a position. Within these margins, but not within the "
            f"standard error, a further behaviour was kept if two ants each gained {RARE_GAIN:g} nats a "
            f"position by it, and {RARE_CONTRAST} times what the second worst lost. "
            f"For this, the ants (ant-{day}s, if there were fewer than {GROUPS} ants) were dealt to {GROUPS} "
            "groups, each predicted by behaviours fitted to the others. Blocks of time were dealt to "
            f"{FOLDS} folds, each predicted with weights from the folds not next to it, blended with the "
            f"ant’s other {day}s and the colony’s mean."
        )
        yield (
            "K was at least the best-scoring number of behaviours whose grounds lay apart: half-way between "
            f"any two, the density of positions was under {percent(VALLEY)} of the geometric mean of that at "
            f"their centres. Where an ant had fewer than {FEW_CROSSINGS} independent positions in a {day}, "
            f"behaviours beyond those counted only if they predicted it better, by two standard errors, with "
            f"weights from its other {day}s alone."
        )
        if doubted := sum(not curve.settled for curve in curves):
            where = f" in {counted(doubted, 'colony', 'colonies')}" * (len(fits) > 1)
            yield f"The data did not settle K{where}."
    if settings.behaviours:
        yield (
            f"K was set to {settings.behaviours}"
            + f", and the data allowed {found}" * (found != str(settings.behaviours))
            + "."
        )
    elif unchosen := len(fits) - len(curves):
        where = f" in {counted(unchosen, 'colony', 'colonies')}" * bool(curves)
        yield f"K could not be chosen{where}, and was taken as 1."
    yield (
        f"An ant-{day} with fewer than {counted(settings.least_positions, 'position')}, or seen in only one "
        "block of time, was marked as undetermined."
    )
