"""`antwalk simulate`: walkers from given or fitted parameters, written as tracks."""

import csv
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.errors import AntwalkError, Progress, Report
from analysis.output import refuse_existing, staged_folder
from analysis.paper.fitted import Fitted, read_fitted
from analysis.segmentation.noise import Noise
from analysis.tables.metadata import number_text
from analysis.tables.track_csv import write_track_csv
from analysis.trajectory import Floats, Trajectory, Unit
from analysis.walker.settings import PAPER_EXIT_RADIUS_M
from analysis.walker.simulate import Trials, Walker, walk_trials, with_noise
from analysis.walker.wording import cosine_text, figure, length_text, shown_unit
from analysis.words import counted

MOST_ROWS, MOST_RUNS, MOST_WALKERS = 20_000_000, 500_000_000, 100_000
EXITS_NAME, TRACKS_NAME = "exits.csv", "tracks"
_PAPER = Fitted("", "m", np.array([[0.010], [0.6], [0.015]]), Noise(0.0003, 0.0003), False, 0)
_TRACK_FILE = re.compile(r"walker-\d+\.csv")


@dataclass(frozen=True)
class SimulateRequest:
    """Lengths are millimetres. None takes the fitted value, or else the paper's."""

    folder: Path
    fitted: Path | None = None
    """A folder written by `antwalk analyze`."""
    group: str | None = None
    """Which group of `fitted`; not needed where it has only one."""
    by_sector: bool = False
    """Let the fitted λ, g and speed depend on the heading, as in sectors.csv."""
    free_path_mm: float | None = None
    persistence: float | None = None
    speed_mm_s: float | None = None
    noise_mm: float | None = None
    rate_hz: float = 25.0
    count: int = 10
    duration_s: float | None = None
    exit_radius_mm: float | None = None
    """A walker stops at this or at `duration_s`, whichever comes first. With neither, it is 200 mm."""
    seed: int = 0
    overwrite: bool = False


@dataclass(frozen=True, eq=False)
class _Plan:
    """Lengths are in `unit`."""

    walker: Walker
    noise: Noise
    unit: Unit
    from_release: bool
    rate_hz: float
    radius: float
    most_rows: float
    usual_rows: int


def simulate_walkers(request: SimulateRequest, progress: Progress, report: Report) -> None:
    """Write each walker's track into tracks/, and where and when each ends into exits.csv."""
    _check(request)
    refuse_existing([request.folder / EXITS_NAME], request.overwrite)
    plan = _plan(request, report)
    names = [f"walker-{i + 1:0{len(str(request.count))}d}" for i in range(request.count)]
    exits = 0
    with staged_folder(request.folder, request.overwrite) as scratch:
        (scratch / TRACKS_NAME).mkdir()
        with (scratch / EXITS_NAME).open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(f"ant exited end_t x_{plan.unit} y_{plan.unit} exit_heading_deg".split())
            for i, name in enumerate(names):
                progress(i / len(names))
                xy = _positions(plan, request.seed, i)
                track = Trajectory.from_positions(np.arange(len(xy)) / plan.rate_hz, xy, name, plan.unit)
                pixels = xy * (1, -1) if plan.unit == "px" else np.full_like(xy, np.nan)
                write_track_csv(scratch / TRACKS_NAME / f"{name}.csv", track, pixels)
                x, y = xy[-1] - xy[0]
                exited = math.hypot(x, y) > plan.radius
                heading = math.degrees(math.atan2(y, x)) % 360 if exited else math.nan
                writer.writerow([name, *map(number_text, (exited, track.t[-1], x, y, heading))])
                exits += exited
    written = set(names)
    for path in (request.folder / TRACKS_NAME).iterdir() if request.overwrite else ():
        if _TRACK_FILE.fullmatch(path.name) and path.stem not in written:  # it would be analysed with the new
            path.unlink()
    progress(1.0)
    report(_summary(request, plan, exits))


def _check(request: SimulateRequest) -> None:
    positive = {
        "--lambda": request.free_path_mm,
        "--speed": request.speed_mm_s,
        "--rate": request.rate_hz,
        "--duration": request.duration_s,
        "--exit-radius": request.exit_radius_mm,
    }
    for flag, value in positive.items():
        if value is not None and not 0 < value < math.inf:
            raise AntwalkError(f"{flag} must be above zero")
    rules = {
        "--g must lie between −1 and 1": -1 < (request.persistence or 0) < 1,
        "--noise must be zero or more": 0 <= (request.noise_mm or 0) < math.inf,
        f"--walkers must be from 1 to {MOST_WALKERS:,}": 1 <= request.count <= MOST_WALKERS,
        "--seed must be zero or more": request.seed >= 0,
        "--duration must last at least one frame": (request.duration_s or math.inf) * request.rate_hz >= 1,
        "--group and --by-sector need --fitted": request.fitted or not (request.group or request.by_sector),
    }
    for rule, kept in rules.items():
        if not kept:
            raise AntwalkError(rule)


def _plan(request: SimulateRequest, report: Report) -> _Plan:
    base = read_fitted(request.fitted, request.group, request.by_sector) if request.fitted else _PAPER
    source = request.fitted and request.fitted / "summary.csv"
    millimetres = (request.free_path_mm, request.speed_mm_s, request.noise_mm, request.exit_radius_mm)
    if base.unit == "px" and (not request.duration_s or any(value is not None for value in millimetres)):
        raise AntwalkError(f"{source}: is in pixels, so give --duration, and nothing in millimetres")
    values = base.values.copy()
    for row, given in enumerate((request.free_path_mm, request.persistence, request.speed_mm_s)):
        if given is not None:
            values[row] = given / (1000, 1, 1000)[row]
    path, g, speed = values
    if np.isnan(values).any():
        raise AntwalkError(
            f"{source}: λ and g of group {base.group!r} are undetermined; give --lambda and --g"
        )
    noise = (
        base.noise if request.noise_mm is None else Noise(request.noise_mm / 1000, request.noise_mm / 1000)
    )
    if min(path.min(), speed.min(), 1 - np.abs(g).max(), 1 - abs(noise.correlation)) <= 0:
        raise AntwalkError(f"{source}: the parameters of group {base.group!r} are not those of a walker")
    if base.borrowed:
        report(f"{base.borrowed} of {len(g)} sectors are undetermined, and take the whole group's values.")

    radius = math.inf if request.duration_s else PAPER_EXIT_RADIUS_M
    radius = request.exit_radius_mm / 1000 if request.exit_radius_mm else radius
    transport, slowest = float((path / (1 - g)).mean()), float(speed.min())
    seconds = min(request.duration_s or math.inf, radius * (radius / (2 * transport) + 1) / slowest)
    rows = seconds * request.rate_hz + 2
    runs = rows / request.rate_hz * float((speed / path).max())
    for need, most, what in ((rows, MOST_ROWS, "positions"), (runs, MOST_RUNS, "runs")):
        if need * request.count > most:
            raise AntwalkError(
                f"{request.folder}: these walkers need about {need * request.count:.2g} {what}, and the "
                f"limit is {most:,}; ask for fewer or shorter walks"
            )
    most_rows = min(np.floor((request.duration_s or math.inf) * request.rate_hz + 1e-9) + 1, MOST_ROWS)
    walker = Walker(path, g, speed)
    return _Plan(walker, noise, base.unit, base.from_release, request.rate_hz, radius, most_rows, int(rows))


def _positions(plan: _Plan, seed: int, number: int) -> Floats:
    """Up to the first position beyond the radius. A longer try begins as the shorter one did."""
    rows = plan.usual_rows
    while True:
        rows = int(min(rows, plan.most_rows))
        walking, shaking = np.random.default_rng([seed, number]).spawn(2)
        trials = Trials(np.zeros(rows, bool), from_release=plan.from_release)
        xy = with_noise(
            walk_trials(plan.walker, np.arange(rows) / plan.rate_hz, trials, walking)[0], plan.noise, shaking
        )
        beyond = np.flatnonzero(np.hypot(*(xy - xy[0]).T) > plan.radius)
        if len(beyond) or rows == plan.most_rows:
            return xy[: beyond[0] + 1] if len(beyond) else xy
        rows *= 3


def _summary(request: SimulateRequest, plan: _Plan, exits: int) -> str:
    (name, factor), walker, unit = shown_unit(plan.unit), plan.walker, plan.unit

    def span(values: float | Floats, text: Callable[[float], str] = lambda v: figure(v * factor)) -> str:
        return " to ".join(dict.fromkeys(text(float(end)) for end in (np.min(values), np.max(values))))

    passed = f"; {exits} passed {length_text(plan.radius, unit)}" if plan.radius < math.inf else ""
    return (
        f"{request.folder / TRACKS_NAME}: {counted(request.count, 'walker')} with λ "
        f"{span(walker.free_path)} {name}, g {span(walker.persistence, cosine_text)}, speed "
        f"{span(walker.speed)} {name}/s and noise {length_text(plan.noise.overall, unit)}{passed}."
    )
