#!/usr/bin/env python3
"""Fits the cost model behind `features --advise`, and scores its advice on other matrices."""

import argparse
import itertools
import json
import os
import random
import subprocess
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.optimize
from markdown_table import print_table

ROOT = Path(__file__).parent.parent
FITTED = [
    "stencil",
    "band",
    "diagonals",
    "blocks",
    "uniform",
    "rectangular",
    "power-law",
    "dense-rows",
    "empty-rows",
]
UNSEEN = ["fem", "road", "rmat"]
# Fresh pages would take longer than the products do.
MALLOC = ["hugetlb=1", "mmap_max=0", "trim_threshold=0xffffffffff"]
KEEP_PAGES = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in MALLOC)}

Trial = dict[str, Any]


def seeded(families: list[str], seeds: range) -> list[str]:
    return [f"{family}:{seed}" for seed in seeds for family in families]


def kronecker_products(folder: Path, count: int) -> list[str]:
    sizes = {
        path: scipy.io.mmread(path, spmatrix=False).nnz for path in sorted(folder.glob("*.mtx"))
    }
    pairs = itertools.product(sizes, repeat=2)
    suited = [f"{a}:{b}" for a, b in pairs if 1e6 <= sizes[a] * sizes[b] <= 3e7]
    return random.Random(0).sample(suited, min(count, len(suited)))


def family_of(trial: Trial) -> str:
    return "kronecker" if ".mtx" in trial["matrix"] else str(trial["matrix"].split(":")[0])


def fastest(trial: Trial) -> str:
    return str(min(trial["formats"], key=lambda name: trial["formats"][name]["seconds"]))


def slowdowns(trials: list[Trial], choose: Callable[[Trial], str]) -> Any:
    """A format that was too large to time counts as infinitely slow."""

    def seconds(trial: Trial, name: str) -> float:
        return float(trial["formats"].get(name, {"seconds": "inf"})["seconds"])

    return np.array([seconds(t, choose(t)) / seconds(t, fastest(t)) for t in trials])


def fit(trials: list[Trial]) -> dict[str, float]:
    """Least squares on the logarithms, with weights that are not negative.

    What slows all formats of a matrix alike changes no advice, so it counts for little; and so
    does a format that is far behind.
    """
    runs = [(index, run) for index, t in enumerate(trials) for run in t["formats"].values()]
    kinds = [kind for kind in runs[0][1]["work"] if any(run["work"][kind] for _, run in runs)]
    matrix_of = np.array([index for index, _ in runs])
    seconds = np.array([run["seconds"] for _, run in runs])
    work = np.array([[run["work"][kind] for kind in kinds] for _, run in runs]) / seconds[:, None]
    units = work.mean(axis=0)
    nearness = np.array([t["formats"][fastest(t)]["seconds"] for t in trials])[matrix_of] / seconds

    def errors(weights: Any) -> Any:
        logs = np.log(work / units @ weights)
        shared = np.bincount(matrix_of, nearness * logs) / np.bincount(matrix_of, nearness)
        return np.sqrt(nearness) * (logs - 0.8 * shared[matrix_of])

    start = np.full(len(kinds), 1 / len(kinds))
    found = scipy.optimize.least_squares(
        errors, start, bounds=(0, np.inf), loss="soft_l1", f_scale=0.1
    )
    return dict(zip(kinds, np.where(found.x > 1e-4, found.x, 0) / units, strict=True))


def print_weights(device: str, trials: list[Trial]) -> None:
    fields = ", ".join(f".{kind} = {weight:.3g}" for kind, weight in fit(trials).items())
    print(f"constexpr ProductWork {device}_weights{{{fields}}};")
    left_out = []
    for family in FITTED:
        weights = fit([trial for trial in trials if family_of(trial) != family])

        def cheapest(trial: Trial, weights: dict[str, float] = weights) -> str:
            work = {name: run["work"] for name, run in trial["formats"].items()}
            return str(
                min(work, key=lambda name: sum(w * work[name][k] for k, w in weights.items()))
            )

        left_out.extend(slowdowns([t for t in trials if family_of(t) == family], cheapest))
    print(f"With each family left out of the fit in turn: {np.mean(left_out):.3f} of the best time")


def print_scores(device: str, trials: list[Trial]) -> None:
    groups = {
        "Fitted families, other seeds": FITTED,
        **{family: [family] for family in [*UNSEEN, "kronecker"]},
        "All": [*FITTED, *UNSEEN, "kronecker"],
    }
    rows: list[dict[str, object]] = []
    for name, families in groups.items():
        if not (own := [trial for trial in trials if family_of(trial) in families]):
            continue
        advised = slowdowns(own, lambda trial: trial["advice"])
        rows.append(
            {
                device: name,
                "Matrices": len(own),
                "Advice": f"{advised.mean():.3f}",
                "Its worst": f"{advised.max():.2f}",
                "Within 5%": f"{np.mean(advised <= 1.05):.0%}",
                "Always CSR": f"{slowdowns(own, lambda _: 'CSR').mean():.3f}",
                "Always HYB": f"{slowdowns(own, lambda _: 'HYB').mean():.3f}",
                "Fastest": ", ".join(
                    f"{f} {n}" for f, n in Counter(map(fastest, own)).most_common()
                ),
            }
        )
    print_table(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["fit", "score"])
    parser.add_argument("timings", type=Path, help="is made unless it exists")
    parser.add_argument("--devices", default="cpu,cuda")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    options = parser.parse_args()
    if not options.timings.exists():
        matrices = seeded(FITTED, range(1, 17))
        if options.job == "score":
            matrices = seeded(FITTED, range(101, 107)) + seeded(UNSEEN, range(101, 113))
            matrices += kronecker_products(
                Path(os.environ.get("GAPLESS_DATA", "")) / "matrices", 18
            )
        command = [options.build / "gapless_time_products", options.devices, "-", *matrices]
        with options.timings.open("w") as timings:
            subprocess.run(command, stdout=timings, check=True, env=os.environ | KEEP_PAGES)
    trials = [json.loads(line) for line in options.timings.read_text().splitlines()]
    for device in options.devices.split(","):
        show = print_weights if options.job == "fit" else print_scores
        show(device, [trial for trial in trials if trial["device"] == device])


if __name__ == "__main__":
    main()
