"""Putting each ant's rows in time order on disk, with DuckDB, where the files do not have them so."""

import glob
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from analysis.colony.counting.batches import Batch, Batches
from analysis.colony.counting.files import ParquetTable
from analysis.errors import Progress

MEMORY_LIMIT = "900MB"
MOST_THREADS = 4  # each needs its share of the memory
SCHEMA = pa.schema(
    [("ant", pa.int32()), ("area", pa.int32()), *((name, pa.float64()) for name in ("t", "ahead", "x", "y"))]
)


def sort(batches: Batches, scratch: Path, progress: Progress) -> Path:
    """Write a file for `sorted_batches`. Everything that is written goes in `scratch`."""
    unsorted, result = scratch / "unsorted.parquet", scratch / "sorted.parquet"
    with pq.ParquetWriter(unsorted, SCHEMA, use_dictionary=["ant", "area", "ahead"]) as writer:
        for batch, share in batches:
            arrays = [batch.ants[batch.who], batch.areas[batch.where], batch.t]
            arrays += [np.broadcast_to(batch.offset, batch.t.shape).copy(), batch.x, batch.y]
            writer.write_batch(pa.record_batch(arrays, schema=SCHEMA))
            progress(0.2 * share)
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "memory_limit": MEMORY_LIMIT,
        "threads": min(MOST_THREADS, pa.cpu_count()),
        "temp_directory": str(scratch / "spill"),
    }
    with duckdb.connect(config=config) as engine, ThreadPoolExecutor(1) as worker:
        engine.execute("SET enable_progress_bar = true; SET enable_progress_bar_print = false")
        rows = engine.read_parquet(glob.escape(str(unsorted)), hive_partitioning=False)
        job = worker.submit(rows.order("ant, t, x, y, area").write_parquet, str(result))
        share = 0.0
        try:
            while wait([job], 0.1).not_done:
                share = min(1.0, max(share, engine.query_progress() / 100))
                progress(0.2 + 0.8 * share)
        finally:
            while wait([job], 0.02).not_done:
                engine.interrupt()
        try:
            job.result()
        except duckdb.Error as error:
            raise OSError(str(error).splitlines()[0]) from error
    unsorted.unlink()
    return result


def sorted_batches(path: Path, ants: int) -> Batches:
    for cells, share in ParquetTable(path).read(SCHEMA.names):
        who, area, *rest = (column.to_numpy(zero_copy_only=False) for column in cells.columns)
        yield Batch.of(who, np.arange(ants), area + 1, np.arange(-1, 2), *rest), share
