#!/usr/bin/env python3
"""Redoes the experiments of "Accurate and Fast Recovery of Network Monitoring Data" for
docs/papers.md, on the traces in the folder that GAPLESS_DATA names."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from paper_accuracy import sampling
from paper_lab import Lab, read_traces
from paper_parts import clustering, hashes, neighbours, variance
from paper_speed import batch, devices, merging, random_parts

EXPERIMENTS = {
    "variance": variance,
    "neighbours": neighbours,
    "batch": batch,
    "hashes": hashes,
    "clustering": clustering,
    "sampling": sampling,
    "merging": merging,
    "random-parts": random_parts,
    "devices": devices,
}


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="*", help=f"any of {', '.join(EXPERIMENTS)}")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--plots", type=Path, help="where to draw; BUILD/plots by default")
    parser.add_argument(
        "--device", choices=["cpu", "cuda"], help="to time on; a GPU if there is one"
    )
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--journal", type=Path, help="keeps measurements for later runs to reuse")
    parser.add_argument("--quick", action="store_true", help="one seed, 3 epochs and no search")
    return parser


def main() -> None:
    parser = arguments()
    options = parser.parse_args()
    if unknown := set(options.experiments) - set(EXPERIMENTS):
        parser.error(f"no experiment is called {', '.join(sorted(unknown))}")
    build = options.build.resolve()
    program = build / "gapless_paper_trials"
    if not program.exists():
        parser.error(f"there is no {program}; run scripts/build.sh")
    try:
        traces = read_traces(Path(os.environ.get("GAPLESS_DATA", "")))
    except FileNotFoundError as error:
        parser.error(f"set GAPLESS_DATA to find {error.filename}")
    device = options.device
    if device is None:
        told = json.loads(subprocess.check_output([build / "gapless", "devices", "--json"]))
        device = "cuda" if told["gpus"] else "cpu"
    plots = options.plots or build / "plots"
    plots.mkdir(parents=True, exist_ok=True)

    print(f"Times are on {device}, with {options.threads} threads. Plots go to {plots}.")
    with tempfile.TemporaryDirectory() as folder:
        journal = options.journal or Path(folder) / "journal"
        lab = Lab(
            program, traces, Path(folder), journal, plots, device, options.threads, options.quick
        )
        for name in options.experiments or EXPERIMENTS:
            print(f"\n## {name}", flush=True)
            EXPERIMENTS[name](lab)


if __name__ == "__main__":
    main()
