"""What a gap's known total gains: traffic is turned into counters, and polls are lost.

bench/counters.py PROGRAM [TRAFFIC.csv.gz ...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

STEP = 300


def lost_polls(shape: tuple[int, ...], length: int) -> Any:
    """About a tenth of the polls, in runs of `length`."""
    starts = np.random.default_rng(0).random(shape) < 0.1 / length
    return np.logical_or.reduce([np.roll(starts, lag, axis=0) for lag in range(length)])


def scores(
    program: Path, folder: Path, table: Any, truth: Any, holes: Any, *options: str
) -> tuple[float, float]:
    table.to_csv(folder / "in.csv", index_label="time", float_format="%.0f" if options else None)
    line = [
        str(program),
        "fill",
        "in.csv",
        "--cells",
        "cells.csv",
        "-q",
        "--effort",
        "fast",
        *options,
    ]
    subprocess.run(line, cwd=folder, check=True, stderr=subprocess.DEVNULL)
    cells = pd.read_csv(folder / "cells.csv")
    places = table.index.get_indexer(cells["row"]), table.columns.get_indexer(cells["column"])
    true = truth[places]
    error = np.abs(cells["value"] - true)[holes[places]].sum() / truth[holes].sum()
    return error, ((cells["lower"] <= true) & (true <= cells["upper"]))[holes[places]].mean()


def measure(program: Path, folder: Path, name: str, traffic: Any) -> None:
    traffic = traffic.dropna().iloc[:1152, :60]
    # Scaled so that the busiest series wraps 32 bits in about every fourth step.
    rises = np.rint(traffic.to_numpy() * 2**30 / traffic.mean().max()).astype(np.int64)
    counts = np.cumsum(rises, axis=0) + 10**9
    like = {"index": 1709296200 + STEP * np.arange(len(rises)), "columns": traffic.columns}
    truth = rises / STEP
    for length in (1, 12):
        lost = lost_polls(rises.shape, length)
        holes = lost | np.roll(lost, 1, axis=0)
        holes[0] = True
        tables: list[tuple[Any, list[str]]] = [(np.where(holes, np.nan, truth), [])] + [
            (np.where(lost, np.nan, readings), ["--counter"])
            for readings in (counts + 2**40, counts % 2**32)
        ]
        found = (
            scores(program, folder, pd.DataFrame(cells, **like), truth, holes, *options)
            for cells, options in tables
        )
        print(f"| {name} | {length} |", *(f"{error:.3f}, {held:.0%} |" for error, held in found))


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    print("| Traffic | Polls lost in a row | Rates alone | 64-bit counters | 32-bit counters |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        line = "generate traffic --rows 1152 --columns 60 -q -o holes.csv --truth truth.csv"
        subprocess.run([program, *line.split()], cwd=folder, check=True)
        measure(program, folder, "Made up", pd.read_csv(folder / "truth.csv", index_col=0))
        for path in map(Path, sys.argv[2:]):
            traffic = pd.read_csv(path, index_col=0, nrows=2000)
            measure(program, folder, path.parent.name, traffic.loc[:, traffic.count() > 1500])


if __name__ == "__main__":
    main()
