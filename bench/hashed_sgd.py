"""Hashed SGD on GÉANT's traffic, repeated in time to the size that its paper was timed on."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Cells = NDArray[np.float32]

STEPS = 10_752
KNOWN = 0.6
EPOCHS = 100
RUNS = 5
# The week before holds a corrupt step, which would drown every error.
FIRST_DAY = "2005-01-29"


def repeated_traffic(path: Path) -> Cells:
    """A row for each pair of routers."""
    table = pd.read_csv(path, index_col=0)
    steps = table[table.index >= FIRST_DAY].to_numpy(np.float32)
    return np.ascontiguousarray(steps[np.arange(STEPS) % len(steps)].T)


def error_on(hidden: Cells, estimates: Cells) -> float:
    """The size of the errors over the size of the values, on the cells that `hidden` holds."""
    misses = np.where(np.isnan(hidden), 0, estimates - hidden).astype(float)
    return float(np.linalg.norm(misses) / np.linalg.norm(np.nan_to_num(hidden).astype(float)))


def row_means(given: Cells) -> Cells:
    counts = np.maximum(np.isfinite(given).sum(axis=1, keepdims=True), 1)
    means: Cells = np.nansum(given, axis=1, keepdims=True) / counts
    return means


def timed(build: Path, cells: Path, split: str, device: str, threads: int) -> tuple[Any, Cells]:
    estimates = cells.with_name("estimates.npy")
    arguments = map(str, [cells, split, 1, device, threads, RUNS, estimates])
    told = json.loads(subprocess.check_output([build / "gapless_time_lsh_sgd", *arguments]))
    if set(told["epochs"]) != {EPOCHS}:
        raise RuntimeError(f"the parts took {told['epochs']} epochs, and not {EPOCHS} each")
    return told, np.load(estimates)


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    path = Path(os.environ.get("GAPLESS_DATA", "")) / "geant" / "traffic.csv.gz"
    if not path.exists():
        print(f"lsh-sgd-gpu is skipped: set GAPLESS_DATA to find {path}", file=sys.stderr)
        return []
    truth = repeated_traffic(path)
    # The trace has holes of its own.
    is_given = np.random.default_rng(0).random(truth.shape) < KNOWN / np.isfinite(truth).mean()
    given, hidden = np.where(is_given, truth, np.nan), np.where(is_given, np.nan, truth)
    cells = scratch / "cells.npy"
    np.save(cells, given)
    of_means = error_on(hidden, row_means(given))

    results: list[dict[str, object]] = []
    for split in ("hash", "even"):
        cpu, cpu_estimates = timed(build, cells, split, "cpu", threads)
        gpu, gpu_estimates = timed(build, cells, split, "cuda", threads)
        errors = [error_on(hidden, estimates) for estimates in (gpu_estimates, cpu_estimates)]
        if not all(error < of_means for error in errors):
            raise RuntimeError(f"errors of {errors} do not beat the row means' {of_means:.3f}")
        results.append(
            {
                "workload": f"cuda lsh-sgd {len(truth)} x {STEPS}, {split} parts",
                "baseline": "the CPU back end",
                "baseline_seconds": min(cpu["seconds"]),
                "seconds": min(gpu["seconds"]),
                "check": f"error {errors[0]:.3f}, CPU {errors[1]:.3f}, row means {of_means:.3f}",
                "notes": f"first call {gpu['seconds'][0]:.3f} s, "
                f"partition {min(gpu['partition_seconds']):.3f} s, "
                f"{max(gpu['rows'])} rows in the largest part",
            }
        )
    return results
