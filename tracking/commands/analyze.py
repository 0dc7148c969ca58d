"""`antwalk analyze`: from tracks to their publication."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from analysis.document import MAIN_TABLES, publish_walkers
from analysis.errors import AntwalkError, Progress, Report
from analysis.publication.content import Destination
from analysis.publication.publish import refuse_earlier
from analysis.publication.tracks import Origin
from analysis.tables.metadata import parse_number
from analysis.tables.sources import ReadOptions
from analysis.trajectory import Trajectory
from analysis.walker.settings import LENGTHS, AnalysisSettings
from analysis.walker.tables import summary_text
from tracking.commands.sources import load_trajectories
from tracking.study.recordings import excluded_ants
from tracking.study.store import Study, is_study


@dataclass(frozen=True)
class AnalyseRequest:
    paths: Sequence[Path]
    options: ReadOptions
    choices: Mapping[str, Any]
    """Fields of `AnalysisSettings`, with lengths as typed. A single study supplies the rest."""
    destination: Destination


def analyse_paths(request: AnalyseRequest, progress: Progress, report: Report) -> str:
    """Write the publication and return its summary."""
    refuse_earlier(request.destination, MAIN_TABLES)
    skipped: list[str] = []
    trajectories = load_trajectories(request.paths, request.options, skipped.append)
    tables = [path for path in request.paths if not is_study(path)]
    studies = [path for path in request.paths if is_study(path)]
    for path in dict.fromkeys(path.resolve() for path in studies):
        with Study(path) as study:
            trajectories += excluded_ants(study.recordings())
    origin = Origin(tables, request.options, skipped, studies, copied=bool(studies))
    settings = _settings(request, trajectories[0])
    published, analysis = publish_walkers(trajectories, settings, request.destination, origin, progress)
    for line in (*skipped, *published.notes):
        report(line)
    return summary_text(analysis) + (f"\nThe report is {published.report}" if published.report else "")


def _settings(request: AnalyseRequest, track: Trajectory) -> AnalysisSettings:
    paths, choices, settings = request.paths, request.choices, AnalysisSettings()
    if len(paths) == 1 and is_study(paths[0]):
        with Study(paths[0]) as study:
            saved = study.settings(AnalysisSettings)
        in_pixels = {name: getattr(settings, name) for name in LENGTHS if track.unit == "px"}
        settings = replace(saved, **in_pixels)  # the study's lengths are metres
    lengths = {name: _length(name, choices[name], track) for name in LENGTHS if name in choices}
    return replace(settings, **{**choices, **lengths})


def _length(name: str, typed: str, track: Trajectory) -> float | None:
    """Millimetres as metres, or `3px` for tracks that have no scale."""
    flag, text = "--" + name.replace("_", "-"), typed.strip().lower()
    if name == "epsilon" and text == "auto":
        return None
    try:
        value = parse_number(text.removesuffix("px").removesuffix("mm"))
    except AntwalkError as error:
        raise AntwalkError(f"{flag}: {error}") from None
    if text.endswith("px") and track.unit != "px":
        raise AntwalkError(f"{track.name}: has a scale, so give {flag} in millimetres")
    if not text.endswith("px") and track.unit == "px":
        raise AntwalkError(
            f"{track.name}: has no scale, and {flag} is in millimetres; give --scale, or write {value:g}px"
        )
    return value if track.unit == "px" else value / 1000
