"""Reading wide and long CSV files, beside pandas."""

import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

REPEATS = 3
MISSING_SHARE = 0.1
WIDE_STEPS, WIDE_SERIES = 29_000, 1_000
LONG_STEPS, LONG_SERIES = 8_640, 500


def traffic(steps: int, series: int) -> pd.DataFrame:
    """Rates of very different sizes, every five minutes, with holes."""
    random = np.random.default_rng(0)
    values = random.lognormal(5, 2, series) * random.lognormal(0, 0.5, (steps, series))
    values[random.random(values.shape) < MISSING_SHARE] = np.nan
    times = pd.date_range("2024-03-01", periods=steps, freq="5min", name="time")
    ports = pd.Index([f"port{number:04}" for number in range(series)], name="port")
    return pd.DataFrame(values.round(3), index=times.astype(str), columns=ports)


def read_wide(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, index_col=0)


def read_long(path: Path) -> pd.DataFrame:
    return pd.read_csv(path).pivot(index="time", columns="port", values="value")


def compare(
    path: Path, baseline: str, read: Callable[[Path], pd.DataFrame], build: Path, threads: int
) -> dict[str, object]:
    """Times both readers in turn, checks that they agree, and removes the file."""
    dump = path.with_suffix(".npy")
    command = [str(build / "gapless_time_read"), str(path), str(threads), str(dump)]
    baseline_seconds, seconds = [], []
    try:
        for _ in range(REPEATS):
            start = time.perf_counter()
            frame = read(path)
            baseline_seconds.append(time.perf_counter() - start)
            seconds.append(float(subprocess.check_output(command)))
        if not np.array_equal(np.load(dump), frame.to_numpy(), equal_nan=True):
            raise RuntimeError(f"gapless and pandas read different values from {path.name}")
        megabytes = path.stat().st_size / 1e6
    finally:
        path.unlink()
        dump.unlink(missing_ok=True)
    return {
        "workload": f"read a {path.stem} CSV of {megabytes:.0f} MB",
        "baseline": baseline,
        "baseline_seconds": min(baseline_seconds),
        "seconds": min(seconds),
        "check": f"all {frame.size:,} cells equal",
    }


def run(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    wide, long = scratch / "wide.csv", scratch / "long.csv"
    traffic(WIDE_STEPS, WIDE_SERIES).to_csv(wide)
    lines = traffic(LONG_STEPS, LONG_SERIES).melt(ignore_index=False).dropna()
    lines.sort_index(kind="stable").to_csv(long)
    return [
        compare(wide, "pandas.read_csv", read_wide, build, threads),
        compare(long, "pandas.read_csv and pivot", read_long, build, threads),
    ]
