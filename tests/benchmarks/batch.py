"""`antwalk run` on 1080p beside bare decoding: python -m tests.benchmarks.batch [RECORDINGS FOR EACH CORE]"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import av
import psutil

from tests.benchmarks.tracking import PROTOCOL, WALK, filmed
from tests.scenes import click_on
from tracking.batch.process import usable_cores
from tracking.batch.turn import frames_of
from tracking.colour.setup import settings_from_click
from tracking.footage import Footage
from tracking.study.model import Arena, Track
from tracking.study.recordings import new_recording
from tracking.study.store import Study

CORES = usable_cores()


def decode(path, frames, threads):
    """Returns its CPU seconds."""
    start = time.process_time()
    with av.open(str(path)) as container:
        stream = container.streams.video[0]
        stream.thread_type, stream.thread_count = "AUTO", threads
        tick = 1 / stream.average_rate / stream.time_base
        container.seek(stream.start_time + int(frames.start * tick), stream=stream)
        for frame in container.decode(stream):
            if frame.pts >= stream.start_time + (frames.stop - 1) * tick:
                break
    return time.process_time() - start


def bare(path, frames, count, processes, threads):
    """Wall and CPU seconds, with the processes already started."""
    with multiprocessing.get_context("spawn").Pool(processes) as pool:
        pool.starmap(decode, [(path, range(25), threads)] * 2 * processes, 1)
        start = time.perf_counter()
        cpu = sum(pool.starmap(decode, [(path, frames, threads)] * count, 1))
        return time.perf_counter() - start, cpu


def batch(path, clicked, count):
    """Wall and CPU seconds of the whole command, its peak memory in all processes, and the frames tracked."""
    with tempfile.TemporaryDirectory() as folder, Footage(path) as footage:
        file = Path(folder, "benchmark.antwalk")
        with Study(file, create=True) as study:
            for _ in range(count):
                study.put(replace(new_recording(footage.video), arenas=(Arena(tracks=(replace(clicked),)),)))
        start, before, peak = time.perf_counter(), sum(os.times()[2:4]), 0
        run = psutil.Popen([sys.executable, "main.py", "run", file], stderr=subprocess.DEVNULL)
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [run, *run.children()]))
            with suppress(psutil.TimeoutExpired):
                assert run.wait(0.1) == 0
                break
        spent = time.perf_counter() - start, sum(os.times()[2:4]) - before
        with Study(file) as study:
            assert all(study.run_for(recording).finished for recording in study.recordings())
            return spent, peak, frames_of(study.recordings()[0])


def compare(title, path, track, count):
    ours, peak, frames = batch(path, track, count)
    print(f"{count} {title}, frames {frames.start} to {frames.stop - 1} of each, on {CORES} cores")
    print(f"  antwalk run: {ours[0]:.1f} s, {ours[1]:.1f} s of CPU, {peak / 1e6:.0f} MB", flush=True)
    limits = []
    for processes, threads in dict.fromkeys([(CORES, 1), (CORES, 2), (1, 0)]):
        limits.append(spent := bare(path, frames, count, processes, threads))
        shape = f"{processes} × {threads or 'automatic'} threads"
        print(f"  bare PyAV, {shape}: {spent[0]:.1f} s, {spent[1]:.1f} s of CPU", flush=True)
    wall, cpu = map(min, zip(*limits, strict=True))
    print(f"  {wall / ours[0]:.1%} of the best bare rate by the clock, {cpu / ours[1]:.1%} by CPU time")


def main(each=2):
    walk, truth = filmed("walk", WALK)
    with Footage(walk) as footage:
        clicked = Track(click=click_on(truth), settings=settings_from_click(footage, click_on(truth)))
    compare("clicked walks", walk, clicked, int(each) * CORES)
    compare("unclicked recordings", filmed("protocol", PROTOCOL)[0], Track(), int(each) * CORES)
    for count in (CORES, 20 * CORES):
        peak = batch(walk, replace(clicked, end=24), count)[1]
        print(f"Peak memory for {count} recordings of a second: {peak / 1e6:.0f} MB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
