"""Reading a wide CSV file, beside pandas."""

import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd

REPEATS = 3
MISSING_SHARE = 0.1
WIDE_STEPS, WIDE_SERIES = 29_000, 1_000


def traffic(steps: int, series: int) -> pd.DataFrame:
    """Rates of very different sizes, every five minutes, with holes."""
    random = np.random.default_rng(0)
    values = random.lognormal(5, 2, series) * random.lognormal(0, 0.5, (steps, series))
    values[random.random(values.shape) < MISSING_SHARE] = np.nan
    times = pd.date_range("2024-03-01", periods=steps, freq="5min", name="time")
    ports = pd.Index([f"port{number:04}" for number in range(series)], name="port")
    return pd.DataFrame(values.round(3), index=times.astype(str), columns=ports)


def compare(path: Path, build: Path, threads: int) -> dict[str, object]:
    """Times both readers in turn, checks that they agree, and removes the file."""
    dump = path.with_suffix(".npy")
    command = [str(build / "gapless_time_read"), str(path), str(threads), str(dump)]
    baseline_seconds, seconds = [], []
    try:
        for _ in range(REPEATS):
            start = time.perf_counter()
            frame = pd.read_csv(path, index_col=0)
            baseline_seconds.append(time.perf_counter() - start)
            seconds.append(float(subprocess.check_output(command).split()[0]))
        if not np.array_equal(np.load(dump), frame.to_numpy(), equal_nan=True):
            raise RuntimeError(f"gapless and pandas read different values from {path.name}")
        megabytes = path.stat().st_size / 1e6
    finally:
        path.unlink()
        dump.unlink(missing_ok=True)
    return {
        "workload": f"read a {path.stem} CSV of {megabytes:.0f} MB",
        "baseline": "pandas.read_csv",
        "baseline_seconds": min(baseline_seconds),
        "seconds": min(seconds),
        "check": f"all {frame.size:,} cells equal",
    }


def run(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    wide = scratch / "wide.csv"
    traffic(WIDE_STEPS, WIDE_SERIES).to_csv(wide)
    return [compare(wide, build, threads)]
