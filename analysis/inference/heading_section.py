"""Whether the walk depends on the heading, in sentences, tables and Figure 5."""

from collections.abc import Iterator
from typing import NamedTuple

from analysis.inference.predictions import PREDICTIONS, Contrast, Prediction, predictions
from analysis.inference.sector_figure import sector_plots
from analysis.inference.significance import holm
from analysis.inference.wording import (
    HOLM,
    LEVEL,
    MOST_GROUPS_IN_WORDS,
    MOST_ROWS_SHOWN,
    limits,
    listed,
    opening,
    p_text,
    ratio_text,
    short_name,
    signed_text,
    with_limits,
)
from analysis.publication.content import Section, Table
from analysis.walker.results import Analysis, Group


class _Wave(NamedTuple):
    crest: str
    trough: str
    goal: str


_WAVES = {
    "uphill": (
        _Wave("uphill", "downhill", "uphill"),
        _Wave("to the left", "to the right", "to the left of the slope"),
        _Wave("along the slope", "across it", "towards the slope's axis"),
        _Wave("on the up-left diagonal", "on the up-right one", "towards the up-left diagonal"),
    ),
    "release": (
        _Wave("towards the release point", "away from it", "towards the release point"),
        _Wave("clockwise round the release point", "anticlockwise", "clockwise round the release point"),
        _Wave("to or from the release point", "round it", "towards the line through the release point"),
        _Wave("45° left of that line", "45° right of it", "towards 45° left of the release point's line"),
    ),
}
_MAIN_WAVE = {"uphill": 2, "release": 0}
_NAMES = {"speed": "speed", "free path": "λ", "persistence": "g", "steering": "steering"}
_STAND_INS = {**_NAMES, "free path": "segment length", "persistence": "mean cosine"}
_MEASURES = {"speed": "ratio", "free path": "ratio", "persistence": "difference", "steering": "mean sine"}


class _Tested(NamedTuple):
    group: Group
    prediction: Prediction
    p_holm: float


def heading_section(analysis: Analysis) -> Section:
    found = {g: predictions(g.correction.effects) for g in analysis.groups if g.correction.effects}
    adjusted = [holm([tests[i].p for tests in found.values()]) for i in range(len(PREDICTIONS))]
    tested = [
        _Tested(group, prediction, adjusted[i][place])
        for place, (group, tests) in enumerate(found.items())
        for i, prediction in enumerate(tests)
    ]
    plots, missing = sector_plots(analysis)
    homing = analysis.settings.headings_from == "release"
    in_words = _by_group if len(analysis.groups) <= MOST_GROUPS_IN_WORDS else _by_prediction
    findings = [*in_words(analysis, tested), *missing]
    if in_words is _by_group and any(map(_seems_clear, tested)):
        findings.append(
            "An interval can suggest an effect where the test finds none, as it is for one comparison, while "
            "p allows for all that were tried. Go by p."
        )
    if tested and not homing and not all(each.inclination_deg for g in found for each in g.metadata):
        findings.append("On level ground, or with no inclination given, uphill and the slope stand for +y.")
    if homing and tested and not analysis.settings.wall_margin:
        findings.append("A wall also turns ants back. If these ants met one, set a wall margin.")
    return Section(
        "Homing" if homing else "Dependence on heading",
        findings,
        plots,
        _tables(analysis, tested) if tested else (),
        _methods(analysis, len(found) > 1) if tested else "",
        [HOLM] if len(found) > 1 else (),
    )


def _by_group(analysis: Analysis, tested: list[_Tested]) -> Iterator[str]:
    for group in analysis.groups:
        start, correction = opening(analysis, group), group.correction
        if not correction.effects:
            yield f"{start}: no test of the heading can be made, as {correction.overall.note}."
        elif not correction.effects.corrected:
            yield (
                f"{start}: λ and g are undetermined, so the length of segments and the mean cosine between "
                "them stand in, less what the nearest isotropic walker shows. An effect in one of these, or "
                "in steering, can come from another, and its size depends on ε."
            )
        yield from (_sentence(analysis, test) for test in tested if test.group is group)


def _by_prediction(analysis: Analysis, tested: list[_Tested]) -> Iterator[str]:
    for name in PREDICTIONS if tested else ():
        tests = [test for test in tested if test.prediction.name == name]
        clear = [short_name(analysis, test.group) for test in tests if test.p_holm < LEVEL]
        yield (
            f"After Holm's correction, {name} depends on the heading in {len(clear)} of the {len(tests)} "
            f"groups tested{': ' if clear else ''}{listed(clear)}."
        )
    stand_ins = {test.group for test in tested if not _corrected(test.group)}
    if stand_ins:
        yield f"In {len(stand_ins)} of them λ and g are undetermined, so the segments' own means stand in."
    if untested := [short_name(analysis, g) for g in analysis.groups if not g.correction.effects]:
        yield f"No test can be made in {listed(untested)}: the summary table's notes say why."


def _seems_clear(test: _Tested) -> bool:
    """The test finds nothing, but some interval alone would."""
    return test.prediction.p >= LEVEL and any(contrast.p < LEVEL for contrast in test.prediction.contrasts)


def _corrected(group: Group) -> bool:
    return bool(group.correction.effects and group.correction.effects.corrected)


def _name(group: Group, contrast: Contrast) -> str:
    return (_NAMES if _corrected(group) else _STAND_INS)[contrast.quantity]


def _sentence(analysis: Analysis, test: _Tested) -> str:
    """The verdict, the effect that the paper looked for, and any other that is clear."""
    prediction, frame = test.prediction, analysis.settings.headings_from
    verdict = "depends on the heading" if prediction.p < LEVEL else "shows no clear dependence on the heading"
    p = p_text(prediction.p)
    if prediction.p < LEVEL <= test.p_holm:
        verdict, p = "may depend on the heading", f"{p}, but {p_text(test.p_holm)} allowing for all groups"
    subject = "segment length" if prediction.name == "free path" and not _corrected(test.group) else ""
    shown = [c for c in prediction.contrasts if c.wave == _MAIN_WAVE[frame] or prediction.adjusted(c) < LEVEL]
    effects = "; ".join(_clause(_name(test.group, c), c, _WAVES[frame][c.wave]) for c in shown)
    return f"{opening(analysis, test.group)}: {subject or prediction.name} {verdict} ({p}): {effects}."


def _clause(name: str, contrast: Contrast, wave: _Wave) -> str:
    if contrast.quantity == "steering":
        return f"turns lean {wave.goal} by a mean sine of {with_limits(contrast.effect, signed_text)}"
    if contrast.quantity == "persistence":
        return f"{name} {wave.crest} less that {wave.trough} is {with_limits(contrast.effect, signed_text)}"
    return f"{name} {wave.crest} is {ratio_text(contrast.effect, 'that ' + wave.trough)}"


def _tables(analysis: Analysis, tested: list[_Tested]) -> list[Table]:
    frame = analysis.settings.headings_from

    def cells(test: _Tested, contrast: Contrast) -> tuple[str | float | None, ...]:
        wave = _WAVES[frame][contrast.wave]
        between = wave.goal if contrast.quantity == "steering" else f"{wave.crest} against {wave.trough}"
        names = (test.prediction.name, _name(test.group, contrast), between, _MEASURES[contrast.quantity])
        return (test.group.name, *names, *limits(contrast.effect))

    columns = ("group", "prediction", "quantity", "contrast", "measure", "effect", "effect_lo", "effect_hi")
    main = [(*cells(t, t.prediction.contrasts[_MAIN_WAVE[frame]]), t.prediction.p, t.p_holm) for t in tested]
    every = [(*cells(t, c), c.p) for t in tested for c in t.prediction.contrasts]
    caption = (
        "The main effect of each prediction, with 95 % limits. p is for any dependence on the heading, over "
        "all of the prediction's contrasts; Holm's p also allows for the number of groups."
    )
    return [
        Table(
            "predictions",
            "The three predictions",
            caption,
            (*columns, "p", "p_holm"),
            main,
            len(main) <= MOST_ROWS_SHOWN,
        ),
        Table("heading-contrasts", "Every contrast", "p is unadjusted.", (*columns, "p"), every, False),
    ]


def _methods(analysis: Analysis, several: bool) -> str:
    settings = analysis.settings
    origin = "uphill (+y)"
    if settings.headings_from == "release":
        origin = (
            "the direction from each segment's start back to the release point, in ants and walkers alike"
        )
    return (
        f"Headings were measured from {origin}, and described in {settings.sectors} sectors. Dependence on "
        "the heading was measured as the cosine and sine waves of one and two periods round the circle in "
        "log speed (against each ant's own mean), log λ, g and the mean sine of turns (steering), less "
        "those of isotropic walkers simulated with the group's noise on each axis and its speed in each "
        "heading. Where λ and g were determined, the waves were corrected for the blur of segmentation on "
        "walkers with planted waves. Each was tested with Student's t and a jackknife over ants (over "
        "blocks of the path for a lone ant). A prediction's p is the smallest of its four waves (eight for "
        "turning, which covers g and steering) with Šidák's correction."
        + " Holm's (1979) correction was applied across groups."
        * several
    )
