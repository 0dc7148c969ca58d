"""How the dominant behaviour changes from day to day (Tables 4 to 6)."""

from collections.abc import Iterator, Sequence
from math import isnan

from analysis.colony.results import Sequences, Transitions
from analysis.colony.sections.subject import MOST_IN_WORDS, Subject, file_table, percent, span, table
from analysis.publication.content import Cell, Section, Table
from analysis.words import counted, joined

TITLE = "Sequences of behaviour"
COMMONEST = 11
_LONGEST_IN_WORDS = 60


def sequences_section(subject: Subject) -> Section:
    groups, day = subject.analysis.sequences, subject.day
    if not groups:
        lack = f"two behaviours, and an ant with two determined {day}s"
        return Section(TITLE, [f"There are no sequences, and so no Tables 4 to 6: they take {lack}."])
    shown = [_commonest(groups), _orders(groups, day), _transitions(groups, day)]
    findings = list(_findings(subject))
    findings += subject.gathered(
        (colony, subject.reworded(note))
        for group in groups
        if len(group.colonies) == 1
        for colony in group.colonies
        for note in group.notes
    )
    findings += [
        f"{subject.some(group.colonies)}: {subject.reworded(note)}"
        for group in groups
        if len(group.colonies) > 1
        for note in group.notes
    ]
    findings += [
        f"{each.title[:7]} is too long to show: see {each.name}.csv." for each in shown if not each.shown
    ]
    written = [
        file_table(
            "sequences",
            "Every sequence of dominant behaviours",
            "colonies sequence n_ants",
            lambda: ((_name(group), *each) for group in groups for each in group.commonest),
        ),
        file_table(
            "loyalty",
            "Of the ants that began in each behaviour, the share never seen in another",
            "colonies behaviour share",
            lambda: ((_name(g), *each) for g in groups for each in zip(g.names, g.loyalty, strict=True)),
        ),
        file_table(
            "transitions",
            "The Markov chain of every order",
            "colonies order history next n_transitions chance error",
            lambda: (row for group in groups for row in _transition_rows(group)),
        ),
    ]
    return Section(TITLE, findings, tables=shown + written, methods=" ".join(_methods(groups, day)))


def _name(group: Sequences) -> str:
    return "; ".join(group.colonies)


def _ants(group: Sequences) -> int:
    return sum(count for _, count in group.commonest)


def _steady(group: Sequences) -> float:
    return sum(count for course, count in group.commonest if course in group.names) / _ants(group)


def _history(group: Sequences, days: Sequence[int]) -> str:
    return " → ".join(group.names[z] for z in days) or "any"


def _findings(subject: Subject) -> Iterator[str]:
    groups, day = subject.analysis.sequences, subject.day
    if len(groups) > MOST_IN_WORDS:
        yield (
            f"In the {len(groups)} sets of sequences, {span(map(_steady, groups), percent)} of the ants keep "
            "one dominant behaviour throughout."
        )
        if orders := [group.orders.chosen for group in groups if group.orders]:
            yield f"The Markov order could be chosen in {len(orders)} of them, and is {span(orders)}."
        return
    for group in groups:
        told = list(_described(group, day))
        yield from told if len(subject.fits) == 1 else [f"{subject.some(group.colonies)}: {' '.join(told)}"]


def _described(group: Sequences, day: str) -> Iterator[str]:
    loyal = [
        f"{percent(share)} of those that began in {name}"
        for name, share in zip(group.names, group.loyalty, strict=True)
        if not isnan(share)
    ]
    yield (
        f"Of {counted(_ants(group), 'ant')}, {percent(_steady(group))} keep one dominant behaviour through "
        f"all their determined {day}s: {joined(loyal)}."
    )
    changes = [(course, count) for course, count in group.commonest if course not in group.names]
    alone = len(changes) == 1 or (changes and changes[0][1] > changes[1][1])
    if alone and changes[0][1] > 1 and len(changes[0][0]) <= _LONGEST_IN_WORDS:
        yield f"The commonest sequence with a change is {changes[0][0]}, in {counted(changes[0][1], 'ant')}."
    if orders := group.orders:
        needs = {
            0: f"the {day}s before do not clearly help to predict the next",
            1: f"the last {day} helps to predict the next",
        }.get(orders.chosen, f"the last {orders.chosen} {day}s help to predict the next")
        limit = ", and earlier ones add nothing clear" * (0 < orders.chosen < int(orders.tried[-1]))
        limit += ". No higher order could be compared" * int(orders.chosen == orders.tried[-1])
        yield f"Held-out ants choose a Markov chain of order {orders.chosen}: {needs}{limit}."


def _shown_name(groups: Sequence[Sequences], group: Sequences) -> str:
    """A lone set needs no name, and that of many colonies would fill the table."""
    return _name(group) if len(groups) > 1 else ""


def _commonest(groups: Sequence[Sequences]) -> Table:
    rows: list[list[Cell]] = []
    for group in groups:
        others = sum(count for _, count in group.commonest[COMMONEST:])
        for course, count in [*group.commonest[:COMMONEST], *[("others", others)] * bool(others)]:
            rows.append([_shown_name(groups, group), course, count, count / _ants(group)])
    columns = {"colonies": "colonies", "sequence": "sequence", "n_ants": "ants", "share": "share"}
    caption = "Each ant’s dominant behaviours in order, without repeats."
    return table("table-4-sequences", "Table 4. The commonest sequences", caption, columns, rows)


def _orders(groups: Sequence[Sequences], day: str) -> Table:
    rows: list[list[Cell]] = []
    for group in groups:
        if orders := group.orders:
            name = _shown_name(groups, group)
            rows.append([name, "random", group.random_score, None, ""])
            rows += [
                [name, f"order {order}", score, error, "yes" * int(order == orders.chosen)]
                for order, score, error in zip(orders.tried, orders.score, orders.error, strict=True)
            ]
    columns = {
        "colonies": "colonies",
        "model": "model",
        "log10_likelihood": "log₁₀-likelihood",
        "difference_error": "error of the difference from the best",
        "chosen": "chosen",
    }
    caption = (
        f"The mean over {day}s, with each ant predicted by the others. Every order is scored on the same "
        f"{day}s, and the lowest within one standard error of the best is chosen."
    )
    return table("table-5-orders", "Table 5. The order of the Markov chain", caption, columns, rows)


def _transitions(groups: Sequence[Sequences], day: str) -> Table:
    names = list(dict.fromkeys(name for group in groups for name in group.names))
    columns = {
        "colonies": "colonies",
        "history": f"{day}s before",
        "n_transitions": "seen",
        "share": "share",
        **{f"to_{name}": f"to {name}" for name in names},
        **{f"error_{name}": f"error of {name}" for name in names},
    }
    rows: list[list[Cell]] = []
    for group in groups:
        chain = group.chain
        for history, counts, share, *numbers in zip(*_parts(chain), strict=True):
            by_name = [dict(zip(group.names, each, strict=True)) for each in numbers]
            about: list[Cell] = [_shown_name(groups, group), _history(group, history), sum(counts), share]
            rows.append([*about, *(each.get(name) for each in by_name for name in names)])
    caption = (
        f"The chance of each dominant behaviour in the next {day}, after those before it, oldest first, with "
        "standard errors. The chain has the chosen order or, where none could be chosen, order 1 at most."
    )
    return table("table-6-transitions", "Table 6. The transitions", caption, columns, rows)


def _parts(chain: Transitions) -> list[list]:
    parts = chain.histories, chain.counts, chain.history_shares, chain.chances, chain.errors
    return [part.tolist() for part in parts]


def _transition_rows(group: Sequences) -> Iterator[list[Cell]]:
    for chain in group.chains:
        for history, counts, _, chances, errors in zip(*_parts(chain), strict=True):
            for each in zip(group.names, counts, chances, errors, strict=True):
                yield [_name(group), len(history), _history(group, history), *each]


def _methods(groups: Sequence[Sequences], day: str) -> Iterator[str]:
    pooled = any(len(group.colonies) > 1 for group in groups)
    yield (
        f"The dominant behaviour of a determined ant-{day} was its heaviest, and no transition was counted "
        f"across a missing {day}." + " Colonies with the same named behaviours were pooled." * pooled
    )
    if highest := [int(group.orders.tried[-1]) for group in groups if group.orders]:
        yield (
            f"Markov chains of order 0 to {max(highest)}{' at most' * (min(highest) < max(highest))} were "
            f"compared on the same {day}s, with each ant in turn predicted by the others, and the lowest "
            "order within one standard error of the best was taken."
        )
