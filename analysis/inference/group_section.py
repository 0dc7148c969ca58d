"""Whether the groups differ, in sentences, a table and a figure."""

from collections.abc import Iterator

from analysis.errors import Progress
from analysis.inference import comparisons as compare
from analysis.inference.comparisons import Comparison, colony_names, compare_groups
from analysis.inference.group_figure import group_plots
from analysis.inference.wording import (
    HOLM,
    LEVEL,
    MOST_ROWS_SHOWN,
    field_of,
    limits,
    listed,
    p_text,
    ratio_text,
    short_name,
    signed_text,
    with_limits,
)
from analysis.publication.content import Section, Table
from analysis.walker.results import Analysis
from analysis.words import counted

TITLE = "Differences between groups"
_NAMES = {"lambda": "λ", "g": "g", "speed": "Speed", "transport": "The transport mean free path"}
_CAVEATS = {
    compare.CONFOUNDED: "No colony is in both groups, so a difference may be the colonies' own, for {}.",
    compare.SOME_COLONIES: "Ants whose colony is missing from the other group are left out of {}.",
    compare.TWO_ANTS: "Blocks of path are the unit, so the result holds for these ants alone, in {}.",
    compare.LONE_ANT: "One ant cannot stand for a group, so no test is made of {}.",
    compare.TOO_FEW: "Too few ants share a colony for a test of {}.",
}
_BELL = (
    "Bell RM, McCaffrey DF (2002) Bias reduction in standard errors for linear regression with multi-stage "
    "samples. Survey Methodology 28: 169–181."
)


def group_section(analysis: Analysis, progress: Progress) -> Section:
    count, plots = len(analysis.groups), group_plots(analysis)
    if count == 1:
        return Section(TITLE, ["There is one group, and so nothing to compare."], plots)
    if count > compare.MOST_GROUPS:
        too_many = f"{count} groups are too many to compare in pairs: the limit is {compare.MOST_GROUPS}."
        return Section(TITLE, [too_many], plots)
    comparisons = compare_groups(analysis, progress)
    findings = [_verdict(analysis, [c for c in comparisons if c.quantity == q]) for q in compare.QUANTITIES]
    findings += _caveats(analysis, comparisons)
    if all(c.p is None for c in comparisons):
        return Section(TITLE, findings, plots)
    return Section(
        TITLE, findings, plots, [_table(comparisons)], _methods(analysis, comparisons), [HOLM, _BELL]
    )


def _verdict(analysis: Analysis, family: list[Comparison]) -> str:
    quantity = family[0].quantity
    name = _NAMES[quantity]
    tested = [(c.p or 0, c.p_holm, c.effect, c) for c in family if c.effect and c.p_holm is not None]
    if not tested:
        return f"{name} cannot be compared: {'; '.join(sorted({c.note for c in family}))}."
    _, p, effect, clearest = min(tested, key=lambda test: test[0])
    first, second = (
        f"{field_of(analysis)} {short_name(analysis, group)}" for group in (clearest.first, clearest.second)
    )
    if quantity == "g":
        size = f"g for {second} less g for {first} is {with_limits(effect, signed_text)}"
    else:
        size = f"for {second} it is {ratio_text(effect, 'that for ' + first)}"
    size += f", {p_text(p)}" + f" ({compare.CONFOUNDED})" * (clearest.note == compare.CONFOUNDED)
    differing = sum(adjusted < LEVEL for _, adjusted, _, _ in tested)
    if len(family) == 1:
        return f"{name} {'differs' if differing else 'shows no clear difference'} between the groups: {size}."
    pairs = f"{counted(len(tested), 'pair')} of groups"
    pairs += " that can be tested" * (len(tested) < len(family))
    verdict = f"differs in {differing} of" if differing else "shows no clear difference in"
    return f"{name} {verdict} {pairs}, after Holm's correction. In the pair with the smallest p, {size}."


def _caveats(analysis: Analysis, comparisons: list[Comparison]) -> Iterator[str]:
    def pair(comparison: Comparison) -> str:
        return " against ".join(
            short_name(analysis, group) for group in (comparison.first, comparison.second)
        )

    everything = set(map(pair, comparisons))
    for note, caveat in _CAVEATS.items():
        if pairs := list(dict.fromkeys(pair(c) for c in comparisons if c.note == note)):
            yield caveat.format("every pair" if len(pairs) == len(everything) > 1 else listed(pairs, 4))
    unknown = sum(not name for group in analysis.groups for name in colony_names(group))
    if field_of(analysis) in ("colony", "ant") or all(c.p is None for c in comparisons):
        return
    if unknown == sum(len(group.ants) for group in analysis.groups):
        yield "No ant's colony is known, so the comparisons cannot allow for colonies."
    elif unknown:
        yield f"Ants of unknown colony ({unknown}) count as one colony."
    if any(c.colonies for c in comparisons):
        yield "Groups are compared within colonies, so the results hold for the colonies that were studied."


def _table(comparisons: list[Comparison]) -> Table:
    columns = ("quantity", "group", "against", "measure", "effect", "effect_lo", "effect_hi", "p", "p_holm")
    rows = [
        (
            *(c.quantity, c.second.name, c.first.name, "difference" if c.quantity == "g" else "ratio"),
            *(*limits(c.effect), c.p, c.p_holm, c.colonies, c.note),
        )
        for c in comparisons
    ]
    caption = (
        "Corrected parameters of each group against another. The 95 % limits are for one pair; Holm's p "
        "allows for every pair in that quantity."
    )
    shown = len(rows) <= MOST_ROWS_SHOWN
    return Table("comparisons", "Pairs of groups", caption, (*columns, "n_colonies", "note"), rows, shown)


def _methods(analysis: Analysis, comparisons: list[Comparison]) -> str:
    colony = ", with a fixed effect for each colony that both held," * any(c.colonies for c in comparisons)
    return (
        f"Groups by {field_of(analysis)} were compared in pairs on corrected log λ, g, log speed and log "
        "transport mean free path. Each ant's jackknife pseudo-value entered a linear "
        f"model{colony} in which {analysis.settings.weighting} weighed equally. Tests used robust standard "
        "errors (Bell and McCaffrey 2002) and Holm's (1979) correction over the pairs in each quantity."
    )
