"""Count a generated colony's positions, and compare with merely reading the same Parquet file.

python -m tests.benchmarks.colony_counting FOLDER [--millions 20] [--orders time ant shuffled pandas]

`time` is written by pyarrow and is the quickest to read. `ant` and `shuffled` are written by DuckDB.
`pandas` is in time order, with plain strings, timestamps and zstd.
The files are made once and kept in FOLDER. Each is counted in a process of its own, for its peak memory.
Times are the least of the repeats, with the loops compiled and the file in the system's cache.
"""

import argparse
import multiprocessing
import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

PAPER_ROWS = 1_817_164_800
ORDERS = {"time": "", "ant": "ant, time", "shuffled": "hash(ant, time)", "pandas": ""}


def engine():
    import duckdb

    spill = str(Path(tempfile.gettempdir(), "antwalk-benchmark"))
    connection = duckdb.connect(config={"memory_limit": "4GB", "temp_directory": spill})
    return connection.execute("SET enable_progress_bar = false")


def make(folder, millions, order):
    from analysis.colony.example import ExampleColony

    path = folder / f"by_{order}_{millions}.parquet"
    if not path.exists():
        part = path.with_suffix(".part")
        if order == "time":
            days = 2 if millions < 100 else 8
            ExampleColony(
                ants=round(millions * 1e6 / (days * 86_400 * 2 * 0.95)), days=days, rate_hz=2
            ).write(part)
        elif order == "pandas":
            as_pandas_writes(make(folder, millions, "time"), part)
        else:
            rows = engine().read_parquet(str(make(folder, millions, "time")))
            rows.order(ORDERS[order]).write_parquet(str(part), row_group_size=1 << 20)
        part.rename(path)
    return path


def as_pandas_writes(source, path):
    labels = [(name, pa.string()) for name in ("colony", "ant", "area")]
    schema = pa.schema([*labels, ("time", pa.timestamp("ns")), ("x", pa.float64()), ("y", pa.float64())])
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for batch in pq.ParquetFile(source).iter_batches(1 << 20):
            rows = batch.to_pandas()
            rows["time"] = ((rows.time + 19_000 * 86_400) * 1e9).astype("int64").astype("datetime64[ns]")
            writer.write_table(pa.Table.from_pandas(rows[schema.names]).cast(schema))


def timed(work, repeats):
    """The least seconds on the clock, and of CPU."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    return tuple(map(min, zip(*times, strict=True)))


def read(path, repeats):
    """Every column decoded in three ways, the quickest first."""
    labels = ["colony", "ant", "area"]

    def stream():
        for _ in pq.ParquetFile(path, read_dictionary=labels).iter_batches(1 << 18):
            pass

    def groups():
        def one(group):
            file = pq.ParquetFile(path, read_dictionary=labels, pre_buffer=False, buffer_size=1 << 20)
            for _ in file.iter_batches(1 << 18, [group], use_threads=False):
                pass

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(one, range(pq.read_metadata(path).num_row_groups)))

    def scan():
        engine().read_parquet(str(path)).aggregate("first(columns(*)), last(columns(*))").fetchall()

    ways = {"pyarrow": stream, "pyarrow, a thread for each core": groups, "DuckDB": scan}
    return sorted((timed(way, max(2, repeats)), name) for name, way in ways.items())


def count(path, repeats):
    from analysis.colony.counting.count import count_positions
    from analysis.colony.example import ExampleColony

    def afresh(source):
        with tempfile.TemporaryDirectory(dir=path.parent) as home:
            os.environ["ANTWALK_HOME"] = home
            count_positions([source])

    with tempfile.TemporaryDirectory() as folder:
        ExampleColony(ants=2, days=1).write(Path(folder, "small.parquet"))
        rows = pq.read_table(Path(folder, "small.parquet"))
        pq.write_table(rows.sort_by("x"), Path(folder, "small.parquet"))
        afresh(Path(folder, "small.parquet"))
    return timed(lambda: afresh(path), repeats), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def apart(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--millions", type=int, default=20)
    parser.add_argument("--orders", nargs="+", choices=ORDERS, default=list(ORDERS))
    parser.add_argument("--repeats", type=int, default=3)
    asked = parser.parse_args()
    asked.folder.mkdir(exist_ok=True)
    for order in asked.orders:
        path = apart(make, asked.folder, asked.millions, order)
        rows = pq.read_metadata(path).num_rows
        ((read_s, read_cpu), reader), *slower = apart(read, path, asked.repeats)
        (count_s, count_cpu), peak_gb = apart(count, path, asked.repeats)
        print(
            f"{rows:,} rows by {order}: read {read_s:.2f} s ({read_cpu:.2f} s of CPU; {reader}), "
            f"count {count_s:.2f} s ({count_cpu:.2f} s of CPU), {read_s / count_s:.2f} of the reading rate "
            f"({read_cpu / count_cpu:.2f} by CPU), peak {peak_gb:.2f} GB; "
            f"1.8 billion rows in {count_s * PAPER_ROWS / rows / 60:.1f} min",
            *(f"[{name}: {seconds:.2f} s, {seconds / count_s:.2f}]" for (seconds, _), name in slower),
            flush=True,
        )


if __name__ == "__main__":
    main()
