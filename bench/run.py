#!/usr/bin/env python3
"""Runs Gapless and its baselines side by side, checks both results, and prints the ratios."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import centralities
import csr_products
import dense_completion
import hashed_sgd
import link_loads
import matrix_statistics
import read_csv
import read_long
import read_market
import scatter_sums
import separation
import sparse_completion
import tensors

WORKLOADS = {
    "dense-gpu": dense_completion.run_on_gpu,
    "dense-cpu": dense_completion.run_on_cpu,
    "sparse-gpu": sparse_completion.run_on_gpu,
    "sparse-cpu": sparse_completion.run_on_cpu,
    "lsh-sgd-gpu": hashed_sgd.run_on_gpu,
    "mapping-gpu": scatter_sums.run_on_gpu,
    "mapping-cpu": scatter_sums.run_on_cpu,
    "separate-gpu": separation.run_on_gpu,
    "separate-cpu": separation.run_on_cpu,
    "matrix-gpu": matrix_statistics.run_on_gpu,
    "matrix-cpu": matrix_statistics.run_on_cpu,
    "graph-gpu": centralities.run_on_gpu,
    "graph-cpu": centralities.run_on_cpu,
    "loads-gpu": link_loads.run_on_gpu,
    "loads-cpu": link_loads.run_on_cpu,
    "tensor-gpu": tensors.run_on_gpu,
    "product-gpu": csr_products.run_on_gpu,
    "product-cpu": csr_products.run_on_cpu,
    "read-csv": read_csv.run,
    "read-long": read_long.run,
    "read-mtx": read_market.run,
}
COLUMNS = ["Workload", "Baseline", "Its time", "Gapless", "Ratio", "Check", "Notes"]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def table_row(result: dict[str, Any]) -> list[str]:
    notes = result.get("notes", "")
    if "first_seconds" in result:
        notes = (
            f"first call {duration(result['first_seconds'])}, "
            f"file to file {duration(result['file_to_file_seconds'])}, "
            f"memory {result['memory_over_input']:.2f}x input"
        )
    return [
        result["workload"],
        result["baseline"],
        duration(result["baseline_seconds"]),
        duration(result["seconds"]),
        f"{result['baseline_seconds'] / result['seconds']:.1f}x",
        result["check"],
        notes,
    ]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(WORKLOADS)}")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(WORKLOADS):
        parser.error(f"no workload is called {', '.join(sorted(unknown))}")
    program = options.build / "gapless"
    if not program.exists():
        parser.error(f"there is no {program}; run scripts/build.sh")

    gpus = json.loads(subprocess.check_output([program, "devices", "--json"]))["gpus"]
    print(f"{options.threads} threads, {gpus[0]['name'] if gpus else 'no GPU'}\n")
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    for name in options.workloads or [name for name in WORKLOADS if gpus or "gpu" not in name]:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                results = WORKLOADS[name](options.build, options.threads, Path(scratch))
            except ModuleNotFoundError as error:
                print(f"{name} needs {error.name}; see docs/performance.md", file=sys.stderr)
                continue
        for result in results:
            print_row(table_row(result))


if __name__ == "__main__":
    main()
