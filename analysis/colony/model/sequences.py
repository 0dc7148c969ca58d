"""How an ant's dominant behaviour changes from day to day (Tables 4 to 6)."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import betaincinv

from analysis.colony.model.held_out import ratio_error
from analysis.colony.results import UNDETERMINED, Curve, Indices, Sequences, Transitions
from analysis.trajectory import Floats

HIGHEST_ORDER = 5
LEAST_ANTS = 5
_LEAST_SHARE = 0.25  # of the days that follow another: an order that would leave fewer to score is not tried
_PRIOR = 0.5  # days added to each transition, or one that no other ant made would score minus infinity


def analyse_sequences(
    charts: Sequence[Indices], names: tuple[str, ...], colonies: tuple[str, ...]
) -> Sequences | None:
    """From each colony's dominant behaviours, as ants by days. None if no ant has two determined days."""
    ants = [row for chart in charts for row in chart if np.sum(row != UNDETERMINED) > 1]
    if not ants:
        return None
    steps = [_steps(ants, order) for order in range(HIGHEST_ORDER + 1)]
    steps = [(ant, days) for ant, days in steps if len(ant)]
    comparable = [
        (ant, days)
        for ant, days in steps[1:]
        if len(set(ant)) >= LEAST_ANTS and len(ant) >= _LEAST_SHARE * len(steps[1][0])
    ]
    seen = [row[row != UNDETERMINED] for row in ants]
    began = np.array([row[0] for row in seen])
    stayed = np.array([np.all(row == row[0]) for row in seen], float)
    with np.errstate(invalid="ignore"):
        loyalty = np.bincount(began, stayed, len(names)) / np.bincount(began, minlength=len(names))
    tally = Counter(_course(row, names) for row in ants)
    return Sequences(
        colonies=colonies,
        names=names,
        commonest=tuple(sorted(tally.items(), key=lambda item: (-item[1], len(item[0]), item[0]))),
        loyalty=loyalty,
        orders=_compare_orders(*comparable[-1], len(names)) if comparable else None,
        chains=tuple(_chain(ant, days, len(names)) for ant, days in steps),
        notes=_notes(ants, sum(len(chart) for chart in charts), len(comparable)),
    )


def _steps(ants: Sequence[Indices], order: int) -> tuple[Indices, Indices]:
    """Every run of `order` + 1 determined days in a row: its ant, and its behaviours."""
    joined = np.concatenate([np.append(row, [UNDETERMINED] * (order + 1)) for row in ants])
    ant = np.repeat(np.arange(len(ants)), [len(row) + order + 1 for row in ants])
    windows = np.lib.stride_tricks.sliding_window_view(joined, order + 1)
    whole = np.flatnonzero((windows != UNDETERMINED).all(axis=1))
    return ant[whole], windows[whole]


def _course(row: Indices, names: tuple[str, ...]) -> str:
    """The behaviours without repeats. `?` stands for missing days across which the behaviour changed."""
    days = np.flatnonzero(row != UNDETERMINED)
    course = [names[row[days[0]]]]
    for before, after in pairwise(days):
        if row[after] != row[before]:
            course += ["?"] * bool(after > before + 1) + [names[row[after]]]
    return " → ".join(course)


def _codes(days: Indices, behaviours: int) -> Indices:
    return days @ behaviours ** np.arange(days.shape[1])[::-1]


def _among_other_ants(ant: Indices, code: Indices) -> Indices:
    """For each run, how often the other ants made the same one."""
    _, which, own = np.unique(ant * (code.max() + 1) + code, return_inverse=True, return_counts=True)
    return np.bincount(code)[code] - own[which]


def _compare_orders(ant: Indices, days: Indices, behaviours: int) -> Curve:
    """Each ant in turn is predicted by the others. Every order is fitted to, and scored on, the same days."""
    ant = np.unique(ant, return_inverse=True)[1]
    by_order = []
    for order in range(days.shape[1]):
        code = _codes(days[:, -order - 1 :], behaviours)
        made, offered = _among_other_ants(ant, code), _among_other_ants(ant, code // behaviours)
        by_order.append(np.bincount(ant, np.log10((made + _PRIOR) / (offered + _PRIOR * behaviours))))
    totals, sizes = np.array(by_order, np.float64), np.bincount(ant).astype(float)
    score = totals.sum(axis=1) / sizes.sum()
    error = ratio_error(totals - totals[score.argmax()], sizes)
    return Curve(np.arange(len(score)), score, error, 0.0, len(sizes))


def _chain(ant: Indices, days: Indices, behaviours: int) -> Transitions:
    _, first, history = np.unique(_codes(days[:, :-1], behaviours), return_index=True, return_inverse=True)
    pairs, pair = np.unique(ant * len(first) + history, return_inverse=True)
    by_ant = np.zeros((len(pairs), behaviours), np.intp)
    np.add.at(by_ant, (pair, days[:, -1]), 1)
    counts = np.zeros((len(first), behaviours), np.intp)
    np.add.at(counts, pairs % len(first), by_ant)
    ranked = np.argsort(-counts.sum(axis=1), kind="stable")
    return Transitions(
        days[first, :-1][ranked], counts[ranked], _errors(counts, by_ant, pairs % len(first))[ranked]
    )


def _errors(counts: Indices, by_ant: Indices, history: Indices) -> Floats:
    """The larger of the standard error between ants and the binomial one.

    The latter is the longer arm of the exact 95 % interval over 1.96, as √(p(1 − p)/n) is too small for
    rare transitions, and 0 for unseen ones.
    """
    total = counts.sum(axis=1, keepdims=True)
    squares = np.zeros(counts.shape)
    np.add.at(squares, history, (by_ant - (counts / total)[history] * by_ant.sum(axis=1, keepdims=True)) ** 2)
    rarer = np.minimum(counts, total - counts)
    arm = betaincinv(rarer + 1, total - rarer, 0.975) - rarer / total
    return np.maximum(np.sqrt(squares) / total, arm / 1.96)


def _notes(ants: Sequence[Indices], in_all: int, highest: int) -> tuple[str, ...]:
    notes = []
    if len(ants) < in_all:
        notes.append(
            f"{in_all - len(ants):,} of {in_all:,} ants have no sequence: that takes two determined days."
        )
    if broken := sum(bool(np.any(np.diff(np.flatnonzero(row != UNDETERMINED)) > 1)) for row in ants):
        notes.append(
            f"{broken:,} of {len(ants):,} sequences have missing days. No transition is counted across them, "
            "and “?” marks those across which the behaviour changed."
        )
    if highest == 0:
        notes.append(
            f"The Markov order cannot be chosen: that takes {LEAST_ANTS} ants with two determined days "
            "in a row."
        )
    elif highest < HIGHEST_ORDER:
        notes.append(
            f"Markov orders above {highest} were not compared: too few ants have {highest + 2} determined "
            "days in a row."
        )
    return tuple(notes)
