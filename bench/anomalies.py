#!/usr/bin/env python3
"""Counts how many of 50 added events `gapless anomalies` ranks in its top 100, among the real
events of public data with 20% holes, beside a z-score and a running median. Each baseline
is tried under several rules, and counts with its best for that data set."""

import argparse
import io
import itertools
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from markdown_table import print_table
from numpy.typing import NDArray

SETS = {
    "Abilene": "abilene/traffic.csv.gz",
    "GÉANT": "geant/traffic.csv.gz",
    "Hangzhou": "hangzhou/passengers.csv.gz",
    "AQI-36": "aqi36/pm25_ground.csv.gz",
    "Seattle": "latency/seattle.csv.gz",
}
ADDED, TOP = 50, 100
Event = tuple[int, int, int]  # The column, and the first and last row.


def without_corrupt_steps(table: pd.DataFrame) -> pd.DataFrame:
    """GÉANT has one, which would set the deviation of every series in it."""
    sound = table.copy()
    sound[table.max(axis=1) > 100 * np.nanquantile(table, 0.999)] = np.nan
    return sound


def with_events(table: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, list[Event]]:
    """Each is 3 to 12 steps long, and four of its series' standard deviations high."""
    random = np.random.default_rng(seed)
    cells = table.to_numpy(float, copy=True)
    deviations = without_corrupt_steps(table).std(ddof=0).to_numpy()
    usable = np.flatnonzero((deviations > 0) & (np.isnan(cells).mean(axis=0) < 0.5))
    events = []
    for column in random.choice(usable, ADDED):
        length = int(random.integers(3, 13))
        first = int(random.integers(len(cells) - length))
        cells[first : first + length, column] += 4 * deviations[column]
        events.append((int(column), first, first + length - 1))
    cells[random.random(cells.shape) < 0.2] = np.nan
    return pd.DataFrame(cells, table.index, table.columns), events


def found(added: list[Event], listed: list[Event]) -> int:
    return sum(
        any(column == other and first <= end and start <= last for other, start, end in listed)
        for column, first, last in added
    )


def top_runs(misses: NDArray[np.float64], least: float, power: float) -> list[Event]:
    """Runs beyond `least` deviations merge across holes, and score their sum / length ** power."""
    runs = []
    for column, series in enumerate((misses / np.nanstd(misses, axis=0)).T):
        rows = np.flatnonzero(np.isfinite(series))
        scores = series[rows]
        side = np.sign(scores) * (np.abs(scores) > least)
        edges = np.flatnonzero(np.diff(np.r_[0, side, 0]))
        for begin, end in itertools.pairwise(edges):
            if side[begin]:
                score = abs(scores[begin:end].sum()) / (end - begin) ** power
                runs.append((score, (column, rows[begin], rows[end - 1])))
    return [event for _, event in sorted(runs, reverse=True)[:TOP]]


def baselines(table: pd.DataFrame) -> dict[tuple[str, str], list[Event]]:
    """By method and rule."""
    sound = without_corrupt_steps(table)
    levels = {("z-score", 0): sound * 0 + sound.mean()}
    for window in (25, 49):
        levels["Running median", window] = sound.rolling(window, 1, center=True).median()
    return {
        (method, f"{window} {rule}"): top_runs((sound - level).to_numpy(), *rule)
        for (method, window), level in levels.items()
        for rule in [(2, 0.5), (3, 0.5), (3, 0)]
    }


def top_of_gapless(command: list[str], table: pd.DataFrame) -> list[Event]:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(f"{folder}/given.csv")
        line = [*command, f"{folder}/given.csv", "--top", str(TOP)]
        text = subprocess.run(line, check=True, capture_output=True, text=True).stdout
    events = pd.read_csv(io.StringIO(text), dtype=str)
    rows = table.index.astype(str)
    columns = table.columns.get_indexer(pd.Index(events["series"]))
    starts, ends = (rows.get_indexer(pd.Index(events[end])) for end in ("start", "end"))
    return list(zip(columns, starts, ends, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("sets", nargs="*", default=list(SETS), help="all by default")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    command = [str(options.build / "gapless"), "anomalies", "--device", options.device]
    warnings.simplefilter("ignore", RuntimeWarning)  # Some series are empty or constant.
    results: list[dict[str, object]] = []
    for name in options.sets:
        table = pd.read_csv(options.data / SETS[name], index_col=0)
        counts = []
        for seed in range(options.seeds):
            given, added = with_events(table, seed)
            lists = {("Gapless", ""): top_of_gapless(command, given), **baselines(given)}
            counts.append({way: found(added, listed) for way, listed in lists.items()})
        spelled = {}
        for method in ("Gapless", "Running median", "z-score"):
            ways = [[count[way] for count in counts] for way in counts[0] if way[0] == method]
            best = max(ways, key=sum)
            spelled[method] = f"{np.mean(best):.1f} ({min(best)} to {max(best)})"
        results.append({"Data": name, **spelled})
    print_table(results)


if __name__ == "__main__":
    main()
