"""A worker process. It reads videos, never the study, and ends as soon as its leader does."""

import os
import sys
import threading
import time
import traceback
from contextlib import closing
from queue import SimpleQueue
from typing import IO

import cv2

from analysis.errors import AntwalkError
from tracking.batch.messages import Advanced, Alive, Failed, Follow, Proposed, SetUp, Threads, received, send
from tracking.batch.set_up import set_up
from tracking.follow.tracker import Tracker
from tracking.footage import Footage
from tracking.study.model import Recording
from tracking.study.recordings import check_files
from tracking.study.runs import batches, piece_of
from tracking.video import effort

_PIECE_S, _PULSE_S = 0.25, 5.0


class Worker:
    def __init__(self, answers: IO[bytes]) -> None:
        self._answers, self._answering = answers, threading.Lock()
        self._jobs: SimpleQueue[SetUp | Follow] = SimpleQueue()
        self._open: tuple[object, Footage] | None = None

    def serve(self, orders: IO[bytes]) -> None:
        self._say(Alive())
        threading.Thread(target=self._listen, args=[orders], daemon=True).start()
        threading.Thread(target=self._pulse, daemon=True).start()
        while True:
            self._do(self._jobs.get())

    def _do(self, job: SetUp | Follow) -> None:
        try:
            footage = self._footage(job.recording)
            if isinstance(job, SetUp):  # the footage stays open for the tracking that comes next
                self._say(Proposed(set_up(footage, job.recording, lambda share: self._say(Advanced(share)))))
                return
            self._follow(footage, job)
        except (AntwalkError, OSError) as error:
            self._say(Failed(str(error)))
        except Exception as error:
            cause = f"{job.recording.paths[0]}: unexpected error: {type(error).__name__}: {error}"
            self._say(Failed(cause, traceback.format_exc()))
        self._close()

    def _footage(self, recording: Recording) -> Footage:
        source = recording.files, recording.options
        if not self._open or self._open[0] != source:
            self._close()
            check_files(recording)
            self._open = source, Footage(recording.paths, recording.options, kept_bytes=0)
        footage = self._open[1]
        if len(footage.video) != recording.frames:
            counts = f"{len(footage.video)} frames, but had {recording.frames}"
            raise AntwalkError(f"{recording.paths[0]}: has {counts} when it was added to the study")
        return footage

    def _close(self) -> None:
        if self._open:
            self._open[1].close()
        self._open = None

    def _follow(self, footage: Footage, job: Follow) -> None:
        tracker, stop = Tracker(footage, job.recording.targets(), job.checkpoint), job.recording.stop
        if tracker.next_frame >= stop:
            raise AntwalkError(f"{job.recording.paths[0]}: the track ends before it starts")
        problems = 0
        while tracker.next_frame < stop:
            threads = effort.threads
            with closing(batches(tracker, stop, _PIECE_S)) as source:
                for batch in source:
                    if problems != (problems := len(footage.video.problems)):
                        check_files(job.recording)  # frames on an unplugged disk are not lost frames
                    self._say(piece_of(batch, tracker, footage))
                    if effort.threads >= 2 * threads and _is_worth_a_seek(footage, tracker.next_frame, stop):
                        break  # cores have come free: go on with a new decoder

    def _say(self, message: object) -> None:
        with self._answering:
            try:
                send(self._answers, message)
            except OSError:
                os._exit(0)

    def _listen(self, orders: IO[bytes]) -> None:
        try:
            for order in received(orders):
                if isinstance(order, Threads):
                    effort.threads = order.most
                else:
                    self._jobs.put(order)
        finally:
            os._exit(0)

    def _pulse(self) -> None:
        while True:
            before = effort.reads
            time.sleep(_PULSE_S)
            if effort.reads != before:
                self._say(Alive())


def _is_worth_a_seek(footage: Footage, frame: int, stop: int) -> bool:
    keys = footage.video.key_frames
    return bool(4 * (frame - keys[keys <= frame][-1]) < stop - frame)


def main() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # so that no library prints into the pipe
    orders = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())  # on Windows, reading it halts imports
    cv2.setNumThreads(1)
    Worker(answers).serve(orders)


if __name__ == "__main__":
    main()
