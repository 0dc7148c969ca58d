"""`antwalk run`: track whatever is pending in a study."""

import signal
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from analysis.errors import Report
from tracking.batch.engine import Batch, News, pending
from tracking.batch.turn import is_wanted
from tracking.study.model import Recording
from tracking.study.standing import Stage, concern, standings
from tracking.study.store import Study

_MOST_NAMES = 8


def run_study(path: Path, workers: int | None, retry: bool, report: Report) -> bool:
    """False if a recording of the study is left failed. Ctrl+C and SIGTERM raise `KeyboardInterrupt`."""
    with Study(path) as study:
        names = {recording.id: recording.name for recording in pending(study, study.recordings(), retry)}
        batch, finished = Batch(study, workers), []
        batch.add(names)
        with (
            _stopped_by_signals(batch) as signals,
            _progress(batch, names, report) as show,
            closing(batch.run()) as run,
        ):
            for news in run:
                show(news)
                finished += [news.recording] * (news.kind == "finished")
        if signals:
            report(f"Stopped with {len(finished)} of {len(names)} tracked. Run it again to go on from here.")
            raise KeyboardInterrupt
        return _summarise(study, set(finished), report)


@contextmanager
def _stopped_by_signals(batch: Batch) -> Iterator[list[int]]:
    caught: list[int] = []

    def stop(number: int, frame: object) -> None:
        caught.append(number)
        batch.stop()

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _progress(batch: Batch, names: Mapping[str, str], report: Report) -> Iterator[Callable[[News], None]]:
    """Bars on a terminal, and else a line for each start and end."""
    ended: set[str] = set()

    def line(news: News) -> None:
        if news.is_last:
            ended.add(news.recording)
        if news.kind != "advanced":
            what = {"dropped": "left as it is", "finished": "tracked"}.get(news.kind, news.kind)
            report(f"[{len(ended)}/{len(names)}, {batch.share:.0%}] {names[news.recording]}: {what}")

    if not (names and sys.stderr.isatty()):
        yield line
        return

    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        speed_estimate_period=120,
    ) as bars:
        whole, tasks = bars.add_task(f"0 of {len(names)} recordings", total=1), {}

        def show(news: News) -> None:
            key = news.recording
            if key not in tasks:
                tasks[key] = bars.add_task(f"  {names[key]}", total=1)
            bars.update(tasks[key], completed=news.share)
            if news.is_last:
                ended.add(key)
                bars.remove_task(tasks.pop(key))
            if news.kind == "failed":
                bars.console.out(f"{names[key]}: failed", highlight=False)
            bars.update(whole, completed=batch.share, description=f"{len(ended)} of {len(names)} recordings")

        yield show


def _summarise(study: Study, finished: set[str], report: Report) -> bool:
    recordings = list(filter(is_wanted, study.recordings()))
    standing = {key: value for some in standings(study, recordings) for key, value in some.items()}
    failed = [r for r in recordings if standing[r.id].failure]
    tracked = [r for r in recordings if standing[r.id].stage == Stage.TRACKED and not standing[r.id].failure]

    report(f"Tracked: {len(finished)} now, {len(tracked)} of {len(recordings)} in all.")
    for recording in tracked:
        if recording.id in finished and (run := study.run_for(recording)):
            for line in (*run.problems, *recording.open_notes):
                report(f"  {recording.name}: {line}")
    if failed:
        report(f"Failed: {len(failed)}. Once the cause is put right, run again with --retry.")
        for recording in failed:
            report(f"  {recording.name}: {standing[recording.id].failure}")
    _list("Still pending", pending(study, recordings), report)
    _list("Without a scale", [r for r in tracked if not all(a.calibration for a in r.arenas)], report)
    _list("Left to review", [r for r in tracked if concern(r, standing[r.id])], report)
    return not failed


def _list(title: str, recordings: Sequence[Recording], report: Report) -> None:
    if recordings:
        names = ", ".join(recording.name for recording in recordings[:_MOST_NAMES])
        report(f"{title}: {len(recordings)} ({names}{', …' * (len(recordings) > _MOST_NAMES)}).")
