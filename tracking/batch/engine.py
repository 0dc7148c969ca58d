"""A batch: worker processes track the recordings, and this one alone saves. See docs/batch.md."""

import math
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue

from analysis.errors import AntwalkError
from tracking.batch.messages import Failed
from tracking.batch.process import Process, bytes_for, spare_bytes, usable_cores
from tracking.batch.turn import News, Stale, Turn, frames_of, is_wanted
from tracking.study.model import Recording
from tracking.study.standing import Stage, failure_of, mark_failed, stage_of
from tracking.study.store import Study

__all__ = ["Batch", "News", "pending"]

_ROUND_S = 0.5  # how often running recordings are checked for edits
_ADVANCED_S = 0.2
_PATIENCE_S = 120.0
_MOST_CRASHES = 2  # the first may be no fault of the video's

_Task = Callable[[], Iterable[News]]


def pending(study: Study, recordings: Iterable[Recording], retry: bool = False) -> list[Recording]:
    """Those that a batch has work to do on. With `retry`, also the ones that failed before."""
    return [
        recording
        for recording in filter(is_wanted, recordings)
        if (
            recording.awaits_corners
            or stage_of(recording, study.run_for(recording) if recording.stop else None) != Stage.TRACKED
        )
        and (retry or not failure_of(study, recording))
    ]


@dataclass
class _Busy:
    process: Process
    turn: Turn
    silent_s: float = 0
    told: float = 0
    """When its progress was last passed on."""


class Batch:
    """`add`, `drop` and `stop` may be called from any thread, while one thread drains `run`.

    `workers` is the most recordings at a time. None is one for each core, as far as memory allows.
    """

    def __init__(self, study: Study, workers: int | None = None) -> None:
        self.share = 0.0
        """Of the whole batch, weighted by frames."""
        self._study, self._workers = study, workers
        self._inbox: SimpleQueue[_Task] = SimpleQueue()
        self._stopped = False
        self._queue: dict[str, str] = {}  # each id in order, with the failure that it had when it was added
        self._busy: dict[str, _Busy] = {}
        self._idle: list[Process] = []
        self._crashes: Counter[str] = Counter()
        self._weights: dict[str, int] = {}  # of what is queued or running
        self._all_frames = self._done_frames = 0

    def add(self, keys: Iterable[str]) -> None:
        """Queue recordings by id, even ones that failed before. What is queued or running is not doubled."""
        self._inbox.put(partial(self._add, list(keys)))

    def drop(self, key: str) -> None:
        """Leave a queued or running recording. Its place is saved by the time that "dropped" is told."""
        self._inbox.put(partial(self._drop, key))

    def stop(self) -> None:
        """Save every place, and end `run` for good. A signal handler may call this too."""
        self._stopped = True
        self._inbox.put(list)

    def run(self) -> Generator[News]:
        """Until nothing is left. Raises `AntwalkError` if the study cannot be written."""
        self._cores, self._spare = usable_cores(), spare_bytes()
        try:
            for news in self._work():
                if news.is_last:
                    self._done_frames += self._weights.pop(news.recording)
                running = sum(self._weights[key] * busy.turn.share for key, busy in self._busy.items())
                self.share = (self._done_frames + running) / self._all_frames
                yield news
            for key in list(self._busy):
                yield self._leave(key).news("dropped")
        finally:
            for key in list(self._busy):
                with suppress(AntwalkError):  # there is an error on its way already, or nobody to tell
                    self._leave(key)
            while self._idle:
                self._idle.pop().end()

    def _work(self) -> Iterator[News]:
        checked = time.monotonic()
        while not self._stopped and (self._queue or self._busy or not self._inbox.empty()):
            for task in self._tasks():
                yield from task()
                if self._stopped:
                    return
            if time.monotonic() > checked + _ROUND_S:
                yield from self._check()
                checked = time.monotonic()
            yield from self._fill()

    def _tasks(self) -> Iterator[_Task]:
        """Those that have come in, after a wait for the first if workers are busy."""
        with suppress(Empty):
            yield self._inbox.get(timeout=_ROUND_S if self._busy else 0)
        for _ in range(self._inbox.qsize()):
            yield self._inbox.get()

    def _add(self, keys: list[str]) -> list[News]:
        for key in keys:
            if key not in self._weights:
                recording = self._study.recording(key)
                self._queue[key] = failure_of(self._study, recording) if recording else ""
                self._weights[key] = max(len(frames_of(recording)) if recording else 0, 1)
                self._all_frames += self._weights[key]
        return []

    def _drop(self, key: str) -> Iterator[News]:
        if key in self._busy:
            yield self._leave(key).news("dropped")
        elif self._queue.pop(key, None) is not None:
            yield News(key, "dropped", 0)

    def _fill(self) -> list[News]:
        """Start queued recordings as they are saved now, and share the cores among those that run."""
        told, fresh = [], []
        while self._queue and len(self._busy) < (self._workers or self._cores):
            key = next(iter(self._queue))
            recording = self._study.recording(key)
            if recording and not self._has_memory_for(recording):
                break
            if turn := self._turn_for(recording, self._queue.pop(key)):
                self._busy[key] = _Busy(self._idle.pop() if self._idle else Process(self._hear), turn)
                fresh.append(self._busy[key])
            told.append(turn.news("started") if turn else News(key, "dropped", 0))
        for busy in self._busy.values():
            busy.process.allow(math.ceil(self._cores / len(self._busy)))
        for busy in fresh:
            busy.process.tell(busy.turn.job)
        return told

    def _turn_for(self, recording: Recording | None, known_failure: str) -> Turn | None:
        """None if it is no longer wanted, or if another program has dealt with it since it was added."""
        if not recording or not is_wanted(recording):
            return None
        failure, turn = failure_of(self._study, recording), Turn(self._study, recording)
        if turn.finished or failure not in ("", known_failure):
            return None
        if failure:
            mark_failed(self._study, recording, "")
        return turn

    def _has_memory_for(self, recording: Recording) -> bool:
        running = [busy.turn.recording for busy in self._busy.values()]
        return bool(self._workers) or not running or sum(map(bytes_for, [recording, *running])) < self._spare

    def _hear(self, process: Process, message: object) -> None:
        self._inbox.put(partial(self._heard, process, message))

    def _heard(self, process: Process, message: object) -> Iterator[News]:
        key = next((key for key, busy in self._busy.items() if busy.process is process), None)
        if key is None:
            if message is None and process in self._idle:
                self._idle.remove(process)
                process.end()
        elif message is None:
            yield from self._crashed(key)
        else:
            yield from self._answered(key, message)

    def _answered(self, key: str, message: object, sound: bool = True) -> Iterator[News]:
        busy = self._busy[key]
        busy.silent_s = 0
        try:
            news = busy.turn.take(message)
        except Stale:
            self._again(key)
            return
        if news is None or (news.kind == "advanced" and time.monotonic() < busy.told + _ADVANCED_S):
            return
        busy.told = time.monotonic()
        if news.kind == "set up" and busy.turn.finished:
            yield news
            news = busy.turn.news("finished")
        if news.kind == "set up":
            busy.process.tell(busy.turn.job)
        elif news.kind == "dropped" or not sound:
            self._leave(key)
        elif news.kind != "advanced":
            self._idle.append(self._busy.pop(key).process)
        yield news

    def _crashed(self, key: str) -> Iterator[News]:
        self._crashes[key] += 1
        if self._crashes[key] < _MOST_CRASHES:
            self._again(key)
        else:
            yield from self._give_up(key, "reading it crashed the decoder, or used up the memory")

    def _check(self) -> Iterator[News]:
        for key, busy in list(self._busy.items()):
            busy.silent_s += _ROUND_S  # counted, not timed, as the computer may have slept
            try:
                busy.turn.check()
            except Stale:
                self._again(key)
                continue
            if busy.silent_s > _PATIENCE_S:
                yield from self._give_up(key, f"reading it got no further for {_PATIENCE_S:g} s")

    def _give_up(self, key: str, cause: str) -> Iterator[News]:
        if not self._busy[key].process.started:
            raise AntwalkError(f"{self._study.path}: cannot start a process to track with")
        del self._crashes[key]
        return self._answered(key, Failed(f"{self._busy[key].turn.recording.paths[0]}: {cause}"), sound=False)

    def _again(self, key: str) -> None:
        self._leave(key)
        self._queue = {key: ""} | self._queue

    def _leave(self, key: str) -> Turn:
        busy = self._busy.pop(key)
        busy.process.end()
        busy.turn.save()
        return busy.turn
