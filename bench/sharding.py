#!/usr/bin/env python3
"""How a low-rank fit scales over shards, GPUs and processes, as docs/scaling.md shows it."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

from line_plot import Axis, Panel, decades, draw, heights
from markdown_table import print_table

Result = dict[str, Any]
GIB = 1 << 30
SIZES = [8192, 16384, 32768]
# For each: the times that the GPU is listed, and whether a cap makes it stream.
MODES = {
    "Resident": (1, False),
    "Streamed": (1, True),
    "Two ranks": (2, False),
    "Two ranks, streamed": (2, True),
    "CPU": (0, False),
}
MPIRUN = "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1"
MPIRUN += " --mca btl self,vader --mca oob_tcp_if_include lo -n"


def fit(options: argparse.Namespace, processes: int = 1, **settings: int) -> Result:
    command = [*MPIRUN.split(), str(processes)] if processes > 1 else []
    command += [options.build.resolve() / "gapless_time_scale"]
    command += [f"{name}={value}" for name, value in settings.items()]
    result: Result = json.loads(subprocess.check_output(command))
    if "sweeps" not in settings and not result["error"] <= 1e-3:
        raise RuntimeError(f"the error is {result['error']} with {settings}")
    for figure in ("seconds", "streamed"):
        result[f"sweep_{figure}"] = sum(sweep[figure] for sweep in result["sweeps"])
    result["passes"] = [seconds for sweep in result["sweeps"] for seconds in sweep["passes"]]
    return result


def modes(options: argparse.Namespace) -> None:
    times: dict[str, list[tuple[float, float]]] = {mode: [] for mode in MODES}
    errors, rows = {}, []
    for mode, (gpus, streams) in MODES.items():
        row: dict[str, object] = {"Mode": mode}
        for size in SIZES:
            # As much as the cells alone take.
            cap = 4 * size * size if streams else 0
            result = fit(options, size=size, rank=round(size / 400), gpus=gpus, memory=cap)
            times[mode].append((size, result["sweep_seconds"]))
            errors[mode] = [(at + 1.0, s["residual"]) for at, s in enumerate(result["sweeps"])]
            row[f"{size:,}"] = f"{result['sweep_seconds']:.3g} s ({result['seconds']:.2g} s)"
        rows.append(row | {"Sweeps": len(result["sweeps"]), "Error": f"{result['error']:.1e}"})
    print_table(rows)
    sizes = Axis("Rows and columns", [*map(float, SIZES)])
    seconds = decades("Seconds in sweeps", heights(times))
    (options.plots / "scaling-time.svg").write_text(draw([Panel(sizes, seconds, times)]))
    sweeps = Axis("Sweep", [x for x, _ in max(errors.values(), key=len)], is_logarithmic=False)
    error = decades("Relative error on known cells", heights(errors))
    (options.plots / "scaling-error.svg").write_text(draw([Panel(sweeps, error, errors)]))


def streamed(options: argparse.Namespace) -> None:
    watch = [
        "nvidia-smi",
        "--query-gpu=memory.used",
        "--format=csv,noheader,nounits",
        "-lms",
        "100",
    ]
    cases = {
        "Dense": {"size": 65536, "rank": 164},
        "Sparse": {"size": 65536, "rows": 4_200_000, "per_row": 512, "rank": 16},
    }
    rows: list[dict[str, object]] = []
    for name, shape in cases.items():
        with tempfile.TemporaryFile() as log, subprocess.Popen(watch, stdout=log) as watcher:
            try:
                result = fit(options, gpus=1, memory=4 * GIB, **shape)
            finally:
                watcher.terminate()
            log.seek(0)
            used = max(map(int, log.read().split()))
        speed = result["sweep_streamed"] / result["sweep_seconds"]
        rows.append(
            {
                "Cells": name,
                "Shards": result["shards"],
                "Sweeps": f"{len(result['sweeps'])} in {result['sweep_seconds']:.3g} s",
                "Whole fit": f"{result['seconds']:.3g} s",
                "Error": f"{result['error']:.1e}",
                "Streamed": f"{speed / 1e9:.1f} GB/s",
                "Bus": f"{result['supply'] / 1e9:.1f} GB/s",
                "Share": f"{speed / result['supply']:.0%}",
                "Allocated": f"{result['peak_bytes'] / GIB:.2f} GiB",
                "By the driver": f"{used / 1024:.2f} GiB",
            }
        )
    print_table(rows)


def processes(options: argparse.Namespace) -> None:
    rows: list[dict[str, object]] = []
    alone = 0.0
    for count in (count for count in (1, 2, 4, 8, 16) if count <= len(os.sched_getaffinity(0))):
        runs = [fit(options, count, size=8192, rank=82, threads=1) for _ in range(2)]
        best = min(runs, key=lambda run: run["seconds"])
        alone = alone or best["seconds"]
        rows.append(
            {
                "Processes": count,
                "Whole fit": f"{best['seconds']:.3g} s",
                "Efficiency": f"{alone / best['seconds'] / count:.0%}",
                "A sweep": f"{best['sweep_seconds'] / len(best['sweeps']):.3g} s",
            }
        )
    print_table(rows)


def mean_passes(result: Result) -> list[float]:
    """The seconds of the first pass of a sweep, of the second, and so on."""
    return [fmean(same) for same in zip(*(s["passes"] for s in result["sweeps"]), strict=True)]


def disk(options: argparse.Namespace) -> None:
    rows: list[dict[str, object]] = []
    for rank in options.ranks:
        shape = {"size": 44800, "rank": rank, "sweeps": 2}
        resident, spooled = fit(options, **shape), fit(options, memory=GIB, uncached=1, **shape)
        reading = spooled["sweep_streamed"] / spooled["supply"] / len(spooled["passes"])
        # A streamed sweep does the first two passes of a resident one in one.
        moves, gradients, curvatures = mean_passes(resident)
        work = {"Rows": moves + gradients, "Columns": curvatures}
        for (name, computing), both in zip(work.items(), mean_passes(spooled), strict=True):
            row: dict[str, object] = {"Rank": rank, "Pass": name, "Reading": f"{reading:.3g} s"}
            row |= {"Computing": f"{computing:.3g} s", "Streamed": f"{both:.3g} s"}
            row |= {"Over the longer": f"{both / max(reading, computing):.2f}"}
            rows.append(row | {"Resident memory": f"{spooled['resident_bytes'] / GIB:.2f} GiB"})
    print_table(rows)


def main() -> None:
    studies = {study.__name__: study for study in (modes, streamed, processes, disk)}
    root = Path(__file__).parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="+", choices=studies)
    parser.add_argument("--build", type=Path, default=root / "build")
    parser.add_argument("--plots", type=Path, default=root / "docs", help="where `modes` draws")
    parser.add_argument("--ranks", type=int, nargs="+", default=[16, 32, 192], help="for `disk`")
    options = parser.parse_args()
    for name in options.studies:
        studies[name](options)


if __name__ == "__main__":
    main()
