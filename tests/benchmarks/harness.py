"""What the benchmarks share: the clock, the table's rows, kept inputs and the command line.

A group is a module with a tuple `CASES`. A case is a generator of `Row`s, and is given an empty folder.
"""

import importlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from analysis.folders import cache_folder

ROOT = Path(__file__).parents[2]
INPUTS = cache_folder()
"""Fixed on import, because each case then gets an ANTWALK_HOME of its own."""
PATIENCE_S = 600
COMMAND, WINDOW, PYTHON = "command", "window", "Python"
NEAR_LIMIT, TWICE = 0.9, 2
STALL_S, RESPONSE_S = 0.05, 0.1
HEADER = (
    "| Feature | Route | Input | Antwalk | Peer or limit | Ratio | Target | Result |\n"
    "| --- | --- | --- | --- | --- | --- | --- | --- |"
)


class Peer(NamedTuple):
    name: str
    seconds: float
    least: float | None = None
    """The target for its time over Antwalk's."""


@dataclass(frozen=True)
class Row:
    feature: str
    route: str = ""
    input: str = ""
    seconds: float | None = None
    peer: Peer | None = None
    most: float | None = None
    """The target in seconds."""
    note: str = ""

    def __str__(self):
        ours = "" if self.seconds is None else _duration(self.seconds)
        theirs = ratio = target = ""
        met = None
        if peer := self.peer:
            share = peer.seconds / self.seconds
            theirs, ratio = f"{peer.name}: {_duration(peer.seconds)}", f"{share:,.{2 * (share < 10)}f}"
            if peer.least:
                target, met = f"≥ {peer.least:g}", share >= peer.least
        if self.most:
            target, met = f"≤ {_duration(self.most)}", self.seconds <= self.most
        result = "; ".join(filter(None, [{True: "met", False: "**missed**"}.get(met), self.note]))
        cells = (self.feature, self.route, self.input, ours, theirs, ratio, target, result)
        return f"| {' | '.join(' '.join(cell.replace('|', '/').split()) for cell in cells)} |"


def _duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def timed(work, *arguments, repeats=1):
    """The least seconds by the clock."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - began)
    return min(times)


def kept(name, make):
    """A folder of inputs, which `make` fills the first time."""
    folder = INPUTS / f"benchmark-{name}"
    if not (done := folder / ".complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        make(folder)
        done.touch()
    return folder


def environment(caches=None):
    """That of an installed program, which keeps its bytecode. With `caches` empty, that of its first run."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    variables["PYTHONPYCACHEPREFIX"] = str(caches or INPUTS / "benchmark-bytecode")
    return variables | ({"NUMBA_CACHE_DIR": str(caches)} if caches else {})


def run(*words, caches=None):
    """What a program prints. If it fails, its last line is the error."""
    done = subprocess.run(
        list(map(str, words)),
        cwd=ROOT,
        env=environment(caches),
        capture_output=True,
        text=True,
        timeout=PATIENCE_S,
    )
    if done.returncode:
        raise RuntimeError(done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}")
    return done.stdout


def antwalk(*words, caches=None):
    """Seconds for the whole command, with its start-up."""
    return timed(lambda: run(sys.executable, "-m", "main", *words, caches=caches))


def conditions():
    busy = psutil.cpu_percent(0.5)
    return (
        f"{time.strftime('%Y-%m-%d')}: {os.cpu_count()} cores, {busy:.0f} % busy beforehand; "
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}, "
        f"Qt platform {os.environ.get('QT_QPA_PLATFORM', 'native')}."
    )


def run_group(name, only):
    """Print the rows of a group's cases, or of the one named. Exit with 1 if any failed."""
    failed = False
    try:
        module = importlib.import_module(f"tests.benchmarks.{name}")
        cases = [getattr(module, only)] if only else module.CASES
    except Exception as error:
        cases, failed = [], _report(name, error)
    for case in cases:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            os.environ["ANTWALK_HOME"] = folder
            try:
                for row in case(Path(folder)):
                    print(row, flush=True)
            except Exception as error:
                failed = _report(f"{name}.{case.__name__}", error)
    sys.exit(int(failed))


def _report(name, error):
    traceback.print_exception(error)
    print(Row(name, note=f"failed: {error!r}"[:200]), flush=True)
    return True
