"""The whole colony analysis, from the counts."""

from collections.abc import Iterator, Sequence

import numpy as np

from analysis.colony.counts import Counts
from analysis.colony.model.choice import behaviour_curve
from analysis.colony.model.fit import fit_colony
from analysis.colony.model.jobs import stretch
from analysis.colony.model.labels import comparable
from analysis.colony.model.sequences import analyse_sequences
from analysis.colony.results import ColonyAnalysis, ColonyFit, Curve
from analysis.colony.settings import ColonySettings
from analysis.errors import AntwalkError, Progress, no_progress


def analyse_colonies(
    counts: Sequence[Counts], settings: ColonySettings, progress: Progress = no_progress
) -> ColonyAnalysis:
    """A colony's fit depends only on its counts and the settings: not on the others, nor on the cores."""
    settings.check()
    if not counts:
        raise AntwalkError("There is no colony to analyse.")
    for colony in counts:
        if not colony.weight.any():
            raise AntwalkError(f"Colony “{colony.colony}” has no positions to analyse.")
    marks = np.linspace(0, 1, len(counts) + 1).tolist()
    fitted = [
        fit_colony(c, settings, stretch(progress, marks[i], marks[i + 1])) for i, c in enumerate(counts)
    ]
    fits = tuple(fit for fit, _ in fitted)
    scores = [own for _, own in fitted if own]
    curve = behaviour_curve(scores) if scores else None
    notes, sequences = list(_on_pooling(fits, curve)), []
    without: list[str] = []
    for group in _comparable_groups(fits):
        colonies = tuple(fit.colony for fit in group)
        if found := analyse_sequences([fit.dominant_by_day for fit in group], group[0].names, colonies):
            sequences.append(found)
        else:
            without += colonies
    if without:
        where = f" in {_named(without)}" if len(without) < len(fits) else ""
        notes.append(f"There are no sequences{where}: no ant has two determined days.")
    progress(1.0)
    return ColonyAnalysis(settings, fits, curve, tuple(sequences), tuple(notes))


def _comparable_groups(fits: Sequence[ColonyFit]) -> list[list[ColonyFit]]:
    groups: dict[object, list[ColonyFit]] = {}
    for i, fit in enumerate(fits):
        if len(fit.names) > 1:
            groups.setdefault(fit.names if comparable(fit.names) else i, []).append(fit)
    return list(groups.values())


def _named(colonies: Sequence[str]) -> str:
    if len(colonies) > 2:
        return f"{len(colonies)} colonies"
    return ("colony " if len(colonies) == 1 else "colonies ") + " and ".join(f"“{c}”" for c in colonies)


def _on_pooling(fits: Sequence[ColonyFit], curve: Curve | None) -> Iterator[str]:
    if curve and len({len(fit.names) for fit in fits}) > 1:
        own = "; ".join(
            f"K = {k} in {_named([fit.colony for fit in fits if len(fit.names) == k])}"
            for k in sorted({len(fit.names) for fit in fits})
        )
        yield (
            f"The colonies differ in their number of behaviours ({own}), and only those that agree share "
            f"their sequences. All their ants together favour {curve.chosen}: set that to fit them alike."
        )
    if len(fits) > 1 and any(len(fit.names) > 1 and not comparable(fit.names) for fit in fits):
        yield (
            "Without both areas, behaviours cannot be matched between colonies: B1 in one need not be B1 in "
            "another, so their sequences are kept apart."
        )
    if all(len(fit.names) == 1 for fit in fits):
        yield "With one behaviour there are no sequences to compare."
