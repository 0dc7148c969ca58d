"""Time each feature beside its peer or limit, and print one Markdown table. docs/speed.md has the methods."""

import argparse
import multiprocessing
import os
import sys
import time

from tests.benchmarks.harness import HEADER, Row, conditions, run_group

GROUPS = ("start_up", "tracking", "batch", "video", "tables", "walker", "study", "colony")


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GROUP[.CASE]", help=f"of: {', '.join(GROUPS)}")
    asked = [name.partition(".")[::2] for name in parser.parse_args().names or GROUPS]
    if unknown := {group for group, _ in asked} - set(GROUPS):
        parser.error(f"there is no group {', '.join(sorted(unknown))}")
    if sys.platform == "linux":
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")
    print(f"{conditions()}\n\n{HEADER}", flush=True)
    began, failed = time.perf_counter(), False
    for group, case in asked:
        process = multiprocessing.get_context("spawn").Process(target=run_group, args=(group, case))
        process.start()
        process.join()
        failed |= process.exitcode != 0
        if process.exitcode not in (0, 1):
            print(Row(group, note=f"failed: its process ended with {process.exitcode}"), flush=True)
    print(f"\nThe run took {(time.perf_counter() - began) / 60:.1f} min.")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
