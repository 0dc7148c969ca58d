"""Figures S1 and S2."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.paper.drawing.parts import ANTS, GREY, MODEL, THEORY, legend_below, short
from analysis.paper.measures.distributions import turn_centres
from analysis.paper.measures.recovery import EPSILON_FACTORS, NOISE_FACTORS, PATH_FACTORS, Recovery
from analysis.publication.canvas import Canvas, Row
from analysis.trajectory import Floats, Unit
from analysis.walker.statistics import wrapped_cauchy
from analysis.walker.wording import length_text, shown_unit

Examples = Sequence[tuple[str, Recovery]]


def draw_recovery(canvas: Canvas, examples: Examples, unit: Unit) -> None:
    name, factor = shown_unit(unit)
    rows = canvas.panels(*(Row(2, _title(*example, unit), aspect=0.9, tallest_mm=50) for example in examples))
    centres = (turn_centres() + np.pi) % (2 * np.pi) - np.pi
    order = np.argsort(centres)
    for (lengths, turns), (_, found) in zip(rows, examples, strict=True):
        path, around = found.conditions.free_path, np.linspace(-np.pi, np.pi, 181)
        reach = np.array([0, np.log(max(found.runs, 10))])
        lengths.plot(
            reach * path * factor,
            np.exp(-reach),
            color=canvas.ink,
            lw=0.6,
            ls="--",
            label="True law",
            zorder=3,
        )
        turns.plot(
            np.degrees(around),
            wrapped_cauchy(around, found.conditions.persistence),
            color=canvas.ink,
            lw=0.6,
            ls="--",
            zorder=3,
        )
        for result, colour, label in (
            (found.clean, THEORY, "No noise, tiny ε"),
            (found.filmed, MODEL, "The ants' noise and ε"),
        ):
            if result.laws:
                lengths.plot(result.laws.length * factor, result.laws.survival, color=colour, label=label)
                turns.plot(
                    np.degrees(centres[order]),
                    result.laws.turn_density[order],
                    "o-",
                    color=colour,
                    ms=1.8,
                    mew=0,
                )
        lengths.set(xlabel=f"Segment length ({name})", ylabel="Survival", yscale="log", xlim=(0, None))
        turns.set(
            xlabel="Turn (°)", ylabel="Density (per radian)", xticks=range(-180, 181, 90), ylim=(0, None)
        )
    legend_below(canvas, rows[0], 29)


def draw_sensitivity(canvas: Canvas, examples: Examples, unit: Unit) -> None:
    name, factor = shown_unit(unit)
    rows = canvas.panels(*(Row(4, _title(*example, unit), aspect=0.9, least_mm=42) for example in examples))
    for row, (_, found) in zip(rows, examples, strict=True):
        epsilon, noise = found.conditions.epsilon * factor, found.conditions.noise.overall * factor
        _sweep(row[:2], found, found.by_epsilon, EPSILON_FACTORS, epsilon, f"ε ({name})", unit)
        _sweep(row[2:], found, found.by_noise, NOISE_FACTORS, noise, f"Noise ({name})", unit)
    legend_below(canvas, rows[0], 29)


def _sweep(
    pair: Sequence[Any],
    found: Recovery,
    means: Floats,
    steps: Sequence[float],
    used: float,
    across: str,
    unit: Unit,
) -> None:
    (name, factor), (lengths, cosines) = shown_unit(unit), pair
    x = used * np.array(steps)
    for times, colour, values in zip(PATH_FACTORS, (THEORY, ANTS, MODEL), means, strict=True):
        label = "λ" if times == 1 else f"{times:g} × λ"
        lengths.plot(x, values[:, 0] * factor, "o-", color=colour, ms=2, mew=0, label=label)
        lengths.axhline(times * found.conditions.free_path * factor, color=colour, lw=0.5, ls="--")
        cosines.plot(x, values[:, 1], "o-", color=colour, ms=2, mew=0)
    cosines.axhline(found.conditions.persistence, color=GREY, lw=0.5, ls="--", label="True value")
    for axes in pair:
        axes.axvline(used, color=GREY, lw=2.5, alpha=0.35, label="In this analysis", zorder=1)
        axes.set_xlabel(across)
        axes.locator_params(nbins=4)
    lengths.set(ylabel=f"Mean segment ({name})", ylim=(0, None))
    cosines.set_ylabel("Mean cosine")


def _title(label: str, found: Recovery, unit: Unit) -> str:
    path, step = (length_text(value, unit) for value in (found.conditions.free_path, found.conditions.step))
    return f"{short(label)}: λ {path}, steps of {step}"
