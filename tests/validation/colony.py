"""Recovery of K and of the weights on generated colonies, and of the Markov chain of Table 6.

python -m tests.validation.colony [NAME ...] [--seeds N] [--first-seed N]
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.colony.example import ExampleColony
from analysis.colony.model.analyse import analyse_colonies
from analysis.colony.model.sequences import analyse_sequences
from analysis.colony.settings import ColonySettings
from tests.colonies import TABLE_6, Roamers, counted, table_6_sequences, weight_error

EXAMPLE, ROAMERS = ExampleColony(ants=16, days=3, rate_hz=0.05), Roamers(ants=16, days=3)
COLONIES = {
    "example": EXAMPLE,
    "roamers": ROAMERS,
    "slow": replace(ROAMERS, memory_s=900, bout_s=5000),
    "generalists": replace(ROAMERS, concentration=2),
    "example-long-bouts": replace(EXAMPLE, bout_s=7200, two_areas=False),
    "few": replace(ROAMERS, ants=8),
    "sparse": replace(ROAMERS, ants=30, step_s=300, memory_s=300, bout_s=3600),
    "long-bouts": replace(ROAMERS, bout_s=10_000),
    "overlapping": replace(ROAMERS, spread=14),
    "example-2h-days": replace(EXAMPLE, ants=30, period_s=7200, rate_hz=0.5, bout_s=400),
    "switching": replace(ROAMERS, change=1),
    "one-day": replace(ROAMERS, ants=24, days=1),
    "strong-generalists": replace(ROAMERS, concentration=8),
    "near-alike": replace(ROAMERS, concentration=20),
    "very-slow": replace(ROAMERS, memory_s=3600, bout_s=20_000),
    "very-slow-one-day": replace(ROAMERS, ants=24, days=1, memory_s=3600, bout_s=20_000),
    "crawling": replace(ROAMERS, memory_s=10_000, bout_s=40_000),
}
QUICK = ColonySettings(resamples=0)  # Resampling changes neither K nor the weights.


def recovery(name, seeds, folder):
    for k in 1, 2, 3, 4:
        chosen, errors, poolings, unsettled = [], [], [], 0
        for seed in seeds:
            counts, truth = counted(replace(COLONIES[name], behaviours=k, seed=10 * seed + k), folder)
            (fit,) = analyse_colonies([counts], QUICK).colonies
            chosen.append(len(fit.names))
            unsettled += not fit.curve.settled
            if len(fit.names) != k:
                (fit,) = analyse_colonies([counts], replace(QUICK, behaviours=k)).colonies
            errors.append(weight_error(fit.weights, truth))
            poolings.append(fit.pooling)
        missed = "  MISSED" if set(chosen) != {k} or max(errors) > 0.01 else ""
        print(
            f"{name:19} K {k}: chose {chosen} ({unsettled} unsettled), error at the true K: "
            f"mean {np.mean(errors):.4f}, worst {max(errors):.4f}; pooling {poolings}{missed}",
            flush=True,
        )


def table_6(seeds):
    orders, worst = [], []
    for seed in seeds:
        found = analyse_sequences([table_6_sequences(np.random.default_rng(seed))], ("N", "I", "F"), ("",))
        chain = found.chains[2]
        orders.append(found.orders.chosen)
        worst.append(np.max(abs(chain.chances - TABLE_6[*chain.histories.T]) / chain.errors))
    print(
        f"table-6: order 2 in {orders.count(2)} of {len(seeds)}; "
        f"all 27 chances within three standard errors in {np.sum(np.array(worst) <= 3)}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join([*COLONIES, "table-6"]))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--first-seed", type=int, default=2000)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANTWALK_HOME"] = folder
        for name in asked.names or [*COLONIES, "table-6"]:
            if name == "table-6":
                table_6(range(asked.first_seed, asked.first_seed + 200))
            else:
                recovery(name, range(asked.first_seed, asked.first_seed + asked.seeds), Path(folder))


if __name__ == "__main__":
    main()
