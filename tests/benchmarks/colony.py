"""Counting a colony's positions, fitting its behaviours, and exploring them."""

import os
import warnings
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow.parquet as pq
from scipy.sparse import csr_array

from analysis.colony.counting.count import count_positions
from analysis.colony.example import ExampleColony
from analysis.colony.model.table import word_table
from analysis.colony.scenery import Scenery, Zone
from analysis.colony.settings import ColonySettings
from tests.benchmarks.colony_counting import make, read
from tests.benchmarks.colony_em import SIZES, em, likelihood, nmf
from tests.benchmarks.harness import COMMAND, PYTHON, TWICE, Peer, Row, antwalk, kept, timed
from tests.benchmarks.window import Watch, opened, responses, wait
from tests.colonies import drawn_counts
from tests.gui.colony.conftest import click, point
from tracking.study.colony_work import FILES, ColonyWork

_EXAMPLE, _CROWD = ExampleColony(), ExampleColony(ants=640, days=11, period_s=8640, rate_hz=0.02)


def _positions(name, colony):
    return kept(name, lambda folder: colony.write(folder / "colony.parquet")) / "colony.parquet"


def counting(folder):
    def count(path):
        os.environ["ANTWALK_HOME"] = str(folder / os.urandom(4).hex())  # where no counts are kept yet
        count_positions([path])

    home = kept("positions", lambda home: None)
    for millions, order, repeats in ((2, "time", 3), (20, "time", 2), (20, "ant", 1)):
        path = make(home, millions, order)
        (seconds, _), reader = read(path, 2)[0]
        title = f"{pq.read_metadata(path).num_rows / 1e6:.0f} million rows, by {order}"
        peer = Peer(f"Parquet read ({reader})", seconds, 0.25)
        yield Row("Colony counting", PYTHON, title, timed(count, path, repeats=repeats), peer)


def fitting(folder):
    """NMF stops by its own rule, on the faster of dense and sparse counts. EM runs until it is as good."""
    for name in ("small", "large"):
        table, _ = word_table(drawn_counts(np.random.default_rng(0), **SIZES[name])[0])
        found = []
        with warnings.catch_warnings(action="ignore"):
            forms = table.toarray(), csr_array(table)
            theirs = min(
                timed(lambda counts=counts, found=found: found.append(nmf(counts, 0))) for counts in forms
            )
        cycles = np.flatnonzero(em(table, 0) >= likelihood(table, *found[0]))[0]
        title = "{:,} ant-days × {:,} words".format(*table.shape)
        peer = Peer("scikit-learn NMF", theirs, TWICE)
        yield Row("Colony fitting", PYTHON, title, timed(em, table, 0, cycles, repeats=2), peer)


def command(folder):
    seconds = antwalk("colony", _positions("colony", _EXAMPLE), "-o", folder / "out")
    yield Row("Colony analysis and publication", COMMAND, "the example, 320 ant-days", seconds)


def view(folder):
    path, title = _positions("crowd", _CROWD), "7,040 ant-days"
    zone = Zone(tuple(map(tuple, _CROWD.brood_zone.tolist())))
    work = ColonyWork(FILES, (str(path),), model=ColonySettings(3, resamples=2), scenery=Scenery((zone,)))
    work = replace(work, counting=replace(work.counting, period_s=_CROWD.period_s))
    with opened() as window:
        with Watch() as watch:
            colony = window.views.show_colony()
            colony.notebook.put("Open", work)
            wait(lambda: not colony.busy)
        yield from watch.rows("Colony counted, fitted and shown", title)
        page = colony.explore
        deeds = []
        for turn, place in enumerate(page.simplex.xy[:6000:600]):
            deeds += [partial(deed, page.simplex, place) for deed in (point, click)]
            deeds.append(partial(page.maps.panes[0].zone_moved.emit, _CROWD.brood_zone + turn))
        yield from responses("Pointing, clicking, moving a zone", title, deeds, lambda: page.comparer.busy)


CASES = counting, fitting, command, view
