#!/usr/bin/env python3
"""Sums of float32 values into targets, beside PyTorch and NumPy on the same input.

bench/run.py runs the workloads. Run by itself, this prints the sizes of paper 004's Table I.
"""

import argparse
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from markdown_table import print_table

SOURCES = 100_000_000
SPREADS = {"uniform": 1, "skewed": 8}

# Targets, then millions of sources with the microseconds that the paper reports.
TABLE_I = {
    10**4: {1: 14.6, 2: 15.1, 4: 17.1, 8: 17.1, 10: 17.2, 20: 15.4, 40: 14.4, 80: 241},
    10**5: {10: 1.82, 20: 1.95, 40: 2.02, 80: 26.2},
    10**6: {10: 1.86, 20: 1.84, 40: 1.92, 80: 21.5, 100: 47.4},
}

Result = dict[str, Any]


def time_gapless(build: Path, *arguments: object) -> list[Result]:
    command = [str(word) for word in (build / "gapless_time_mapping", *arguments)]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def cases(
    build: Path, device: str, threads: str, scratch: Path
) -> Iterator[tuple[str, int, list[Result], Any, Any]]:
    for targets in (10**4, 10**6):
        for spread, power in SPREADS.items():
            ours = time_gapless(build, device, threads, scratch, f"{SOURCES}:{targets}:{power}")
            to = np.fromfile(scratch / "to.int32", np.int32)
            values = np.fromfile(scratch / "values.float32", np.float32)
            yield f"1e8 into {targets:,}, {spread}", targets, ours, to, values


def median_seconds(work: Callable[[], object], wait: Callable[[], None], runs: int) -> float:
    work()
    seconds = []
    for _ in range(runs):
        wait()
        start = time.perf_counter()
        work()
        wait()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def compared(name: str, rivals: dict[str, float], ours: Result, key: str, notes: str) -> Result:
    fastest = min(rivals, key=lambda rival: rivals[rival])
    return {
        "workload": name,
        "baseline": fastest,
        "baseline_seconds": rivals[fastest],
        "seconds": ours[key],
        "check": f"error {ours['error']:.0e}",
        "notes": f"{8 * SOURCES / ours[key] / 1e9:.0f} GB/s; {notes}",
    }


def time_torch(targets: int, host_to: Any, host_values: Any) -> dict[str, float]:
    torch: Any = __import__("torch")

    to, values = torch.from_numpy(host_to).cuda(), torch.from_numpy(host_values).cuda()
    sums = torch.zeros(targets, device="cuda")
    order = to.argsort().int()
    ends = torch.bincount(to, minlength=targets).cumsum(0).int()
    matrix = torch.sparse_csr_tensor(
        torch.cat([order.new_zeros(1), ends]), order, torch.ones_like(values), (targets, SOURCES)
    )
    works = {
        "index_add": lambda: sums.index_add_(0, to, values),
        "bincount": lambda: torch.bincount(to, values, targets),
        "CSR product": lambda: matrix @ values,
    }
    return {name: median_seconds(work, torch.cuda.synchronize, 5) for name, work in works.items()}


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[Result]:
    results = []
    for name, targets, (ours,), to, values in cases(build, "cuda", str(threads), scratch):
        rivals = time_torch(targets, to, values)
        notes = f"prepared in {ours['prepared_loading']:.2f} s"
        results.append(compared(f"{name}, prepared", rivals, ours, "prepared", notes))
        del rivals["CSR product"]
        results.append(compared(f"{name}, racy", rivals, ours, "racy", "nothing prepared"))
    return results


def time_bincount(targets: int, to: Any, values: Any) -> float:
    """NumPy is given the 64-bit arrays that it would else have to make."""
    to, values = to.astype(np.intp), values.astype(np.float64)
    return median_seconds(lambda: np.bincount(to, values, targets), lambda: None, 3)


def run_on_cpu(build: Path, threads: int, scratch: Path) -> list[Result]:
    results = []
    for name, targets, ours, to, values in cases(build, "cpu", f"{threads},2,1", scratch):
        rivals = {"numpy.bincount": time_bincount(targets, to, values)}
        notes = ", ".join(f"on {run['threads']}: {1000 * run['once']:.0f} ms" for run in ours[1:])
        results.append(compared(name, rivals, ours[0], "once", notes))
    return results


def print_table_i(build: Path, threads: int) -> None:
    sizes = [(targets, millions) for targets, row in TABLE_I.items() for millions in row]
    names = [f"{millions}e6:{targets}:1" for targets, millions in sizes]
    rows: list[dict[str, object]] = []
    for (targets, millions), ours in zip(
        sizes, time_gapless(build, "cuda", threads, "-", *names), strict=True
    ):
        gigabytes = 8e-3 * millions
        copied = ours["racy_loading"] + ours["racy_with_copies"]
        rows.append(
            {
                "Sources": f"{millions} million",
                "Targets": f"{targets:,}",
                "Paper, µs": TABLE_I[targets][millions],
                "Racy, µs (GB/s)": f"{1e6 * ours['racy']:.0f} ({gigabytes / ours['racy']:.0f})",
                "Prepared, µs": f"{1e6 * ours['prepared']:.0f}",
                "Racy with copies, ms (GB/s)": f"{1e3 * copied:.1f} ({gigabytes / copied:.1f})",
                "Prepared with copies, ms": f"{1e3 * ours['prepared_with_copies']:.1f}",
                "Serial loop, ms": f"{1e3 * ours['serial']:.1f}",
            }
        )
    print_table(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    print_table_i(parser.parse_args().build, len(os.sched_getaffinity(0)))
