"""The numbers to report: corrected λ, g and speed, and the spread that follows from them."""

from collections.abc import Iterator

from analysis.inference.wording import (
    MOST_GROUPS_IN_WORDS,
    MOST_ROWS_SHOWN,
    limits,
    listed,
    opening,
    short_name,
    with_limits,
)
from analysis.publication.content import Section, Table
from analysis.walker.results import Analysis, Group
from analysis.walker.tables import gaps_text
from analysis.walker.wording import cosine_text, figure, length_text, shown_unit

_WALLS = {"arena": "the calibrated arena's outline", "hull": "the convex hull of the group's positions"}
_INDIRECT = "Gouriéroux C, Monfort A, Renault E (1993) Indirect inference. J Appl Econom 8: S85–S118."


def headline_section(analysis: Analysis) -> Section:
    groups = analysis.groups
    if len(groups) <= MOST_GROUPS_IN_WORDS:
        findings = [sentence for group in groups for sentence in _group_sentences(analysis, group)]
    else:
        findings = list(_overview(analysis))
    findings += _gaps(analysis)
    findings.append(f"{_advice(analysis)} {_weighting(analysis)}")
    findings += _choices(analysis)
    return Section(
        "The walker's parameters", findings, (), _tables(analysis), _methods(analysis), [_INDIRECT]
    )


def _group_sentences(analysis: Analysis, group: Group) -> Iterator[str]:
    unit, factor = shown_unit(analysis.unit)
    found, raw = group.correction.overall, group.raw

    def length(value: float) -> str:
        return figure(value * factor)

    speed = f"{length(group.speed)} {unit}/s (raw)"
    if found.speed:
        label = "" if group.correction.noise else " along the segments, uncorrected"
        speed = with_limits(found.speed, length, f" {unit}/s") + label
    if found.free_path and found.persistence:
        text = (
            f"mean free path λ = {with_limits(found.free_path, length, ' ' + unit)}, persistence g = "
            f"{with_limits(found.persistence, cosine_text)}, and speed while moving {speed}"
            f"{'; ' if found.note else ''}{found.note}."
        )
    else:
        text = f"the data cannot determine λ and g, as {found.note}. The speed while moving is {speed}."
    if found.transport and found.diffusion:
        diffusion = with_limits(found.diffusion, lambda value: length(value * factor), f" {unit}²/s")
        text += (
            f" The transport mean free path is {with_limits(found.transport, length, ' ' + unit)}, and the "
            f"diffusion coefficient {diffusion}."
        )
    else:
        text += " The transport mean free path and the diffusion coefficient are undetermined."
    yield (
        f"{opening(analysis, group)}: {text} Raw means: segment length {length(raw.mean_length[0])} {unit}, "
        f"cosine {cosine_text(raw.mean_cos[0])}, speed {length(raw.speed[0])} {unit}/s."
    )


def _overview(analysis: Analysis) -> Iterator[str]:
    estimates = [group.correction.overall for group in analysis.groups]
    paths = [found.free_path.value for found in estimates if found.free_path]
    persistences = [found.persistence.value for found in estimates if found.persistence]
    speeds = [group.speed for group in analysis.groups]
    unit = analysis.unit
    if paths:
        yield (
            f"In {len(paths)} of the {len(estimates)} groups, the corrected mean free path λ runs from "
            f"{length_text(min(paths), unit)} to {length_text(max(paths), unit)}, and the persistence g from "
            f"{cosine_text(min(persistences))} to {cosine_text(max(persistences))}."
        )
    if unknown := [short_name(analysis, g) for g in analysis.groups if not g.correction.overall.free_path]:
        yield f"The data cannot determine λ and g in {listed(unknown)}: the summary table's notes say why."
    slowest, fastest = length_text(min(speeds), unit), length_text(max(speeds), unit)
    yield f"Speeds while moving run from {slowest}/s to {fastest}/s."


def _gaps(analysis: Analysis) -> Iterator[str]:
    broken = [group for group in analysis.groups if gaps_text(group)]
    broken.sort(key=lambda group: -group.observed.walk.gaps()[0].sum())
    for group in broken[:MOST_GROUPS_IN_WORDS]:
        yield f"{opening(analysis, group)}: {group.time_stopped:.1f} s stopped; {gaps_text(group)}."
    if others := [short_name(analysis, group) for group in broken[MOST_GROUPS_IN_WORDS:]]:
        yield f"Less time lies in gaps in {listed(others)}, but still much of some ant's."


def _advice(analysis: Analysis) -> str:
    if any(group.correction.overall.free_path for group in analysis.groups):
        return "Report the corrected values: raw means depend on ε, noise and speed."
    return (
        "Raw means are not λ and g: they depend on ε, noise and speed. If you report them, give ε too, and "
        "compare them only between ants that were filmed alike and walk as fast."
    )


def _weighting(analysis: Analysis) -> str:
    if analysis.settings.weighting == "ants":
        return "Ants weigh equally, however long their tracks."
    return "Segments weigh equally, so long tracks count for more."


def _choices(analysis: Analysis) -> Iterator[str]:
    """What the optional settings really did."""
    settings, groups = analysis.settings, analysis.groups
    if settings.rate_hz:
        ants, resampled = sum(len(g.ants) for g in groups), sum(g.resampled for g in groups)
        rest = "; a track filmed no faster kept its own rate" * (resampled < ants)
        yield f"Resampling to {settings.rate_hz:g} Hz (linear) applied to {resampled} of {ants} tracks{rest}."
    if settings.wall_margin:
        walls = ", or else ".join(_WALLS[wall] for wall in sorted({w for g in groups for w in g.walls}))
        margin = length_text(settings.wall_margin, analysis.unit)
        yield f"Walking within {margin} of the wall was left out; the wall was {walls}."
    if settings.scale_epsilon:
        values = [length_text(group.observed.epsilon, analysis.unit) for group in groups]
        yield f"ε was scaled by the first group's speed over each group's own, to {listed(values)}."


def _remedies(analysis: Analysis) -> Iterator[str]:
    def where(names: list[str]) -> str:
        return "" if len(names) == len(analysis.groups) else f" for {listed(names)}"

    if evened := [short_name(analysis, group) for group in analysis.groups if group.correction.evened]:
        yield (
            f"The noise differed between the axes{where(evened)}, so for the correction Gaussian noise was "
            "added to the quieter axis until they matched."
        )
    swaying = [group for group in analysis.groups if (group.correction.epsilon or 0) > group.observed.epsilon]
    if swaying:
        values = listed([length_text(group.correction.epsilon or 0, analysis.unit) for group in swaying])
        names = where([short_name(analysis, group) for group in swaying])
        yield f"Slow sway of the body called for a larger ε in the correction{names}: {values}."


def _tables(analysis: Analysis) -> list[Table]:
    parameters, spreading = [], []
    for group in analysis.groups:
        found, raw = group.correction.overall, group.raw
        parameters.append(
            (
                *(group.name, len(group.ants), *limits(found.free_path), float(raw.mean_length[0])),
                *(*limits(found.persistence), float(raw.mean_cos[0])),
                *(*limits(found.speed), float(raw.speed[0])),
            )
        )
        if found.diffusion:
            spreading.append((group.name, *limits(found.transport), *limits(found.diffusion)))

    def bounded(name: str, unit: str = "") -> list[str]:
        return [f"{name}{end}{unit}" for end in ("", "_lo", "_hi")]

    u = f"_{analysis.unit}"
    columns = [
        "group",
        "n_ants",
        *bounded("lambda", u),
        f"raw_mean_segment{u}",
        *bounded("g"),
        "raw_mean_cos",
    ]
    columns += [*bounded("speed", f"{u}_s"), f"raw_speed{u}_s"]
    shown = len(parameters) <= MOST_ROWS_SHOWN
    caption = f"With 95 % limits and the raw means. What is missing is undetermined. {_weighting(analysis)}"
    determined = any(group.correction.overall.free_path for group in analysis.groups)
    title = "Corrected λ, g and speed" if determined else "Speed and raw means"
    tables = [Table("parameters", title, caption, columns, parameters, shown)]
    if spreading:
        caption = (
            "The transport mean free path is λ / (1 − g). The diffusion coefficient is half of it times the "
            "speed with pauses. Where the walk depends on the heading, both describe the nearest "
            "isotropic walker."
        )
        columns = ["group", *bounded("transport", u), *bounded("diffusion", f"{u}2_s")]
        tables.append(
            Table("transport", "Corrected transport and diffusion", caption, columns, spreading, shown)
        )
    return tables


def _methods(analysis: Analysis) -> str:
    settings = analysis.settings
    sentences = [
        *_choices(analysis),
        "The mean free path λ, the persistence g and the speed were corrected for the bias of segmentation "
        "by indirect inference (Gouriéroux et al. 1993): Boltzmann walkers were simulated with each group's "
        "frame times, gaps, pauses, changes of speed and noise on each axis, segmented as the ants were, "
        f"and adjusted until their statistics matched the ants' (seed {settings.seed}).",
        *_remedies(analysis),
        f"{settings.weighting.capitalize()} weighed equally.",
        "The 95 % intervals come from a jackknife over ants, or over blocks of the path for a lone ant, with "
        "Student's t, and include the simulation's own scatter.",
    ]
    return " ".join(sentences)
