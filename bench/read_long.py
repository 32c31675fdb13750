"""Reading a month of polls, one line for each, beside pandas' read_csv and pivot.

Usage: read_long.py BUILD THREADS [ORDER...] runs a part of it, and PORTS=200 a smaller one.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

PORTS = int(os.environ.get("PORTS", "2000"))
STEPS, STEP_MS = 30 * 288, 300_000
MISSING_SHARE = 0.02
JITTER_MS = 20_000
ORDERS = {"time": "sorted by time", "port": "sorted by port", "jitter": "with jitter in ms"}

Letters = NDArray[np.uint8]


def spelled(texts: list[str]) -> Letters:
    """A row of bytes for each text, padded with zeros."""
    return np.array(texts, dtype="S").view(np.uint8).reshape(len(texts), -1)


def write_polls(path: Path, order: str) -> None:
    """Looks the parts of each line up in tables, since `to_csv` would take a minute."""
    random = np.random.default_rng(0)
    days = spelled([f"2024-06-{day:02} " for day in range(1, 31)])
    clocks = spelled([f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}" for at in range(86400)])
    thousandths = spelled([f".{at:03}" for at in range(1000)])
    ports = spelled([f",port{at:04}," for at in range(PORTS)])
    wholes = spelled([str(at) for at in range(100_000)])
    sizes = random.lognormal(5, 2, PORTS)
    with path.open("wb") as file:
        file.write(b"time,port,value\n")
        for first in range(0, PORTS * STEPS, 1 << 16):
            cells = np.arange(first, min(first + (1 << 16), PORTS * STEPS))
            cells = cells[random.random(len(cells)) >= MISSING_SHARE]
            step, port = np.divmod(cells, STEPS)[::-1] if order == "port" else divmod(cells, PORTS)
            moment = step * STEP_MS
            if order == "jitter":
                moment += random.integers(0, JITTER_MS, len(cells))
            value = (1000 * sizes[port] * random.uniform(0.5, 2, len(cells))).astype(int) % 10**8
            parts = [(days, moment // 86_400_000), (clocks, moment // 1000 % 86400)]
            parts += [(thousandths, moment % 1000)] if order == "jitter" else []
            parts += [(ports, port), (wholes, value // 1000), (thousandths, value % 1000)]
            ends = np.full((len(cells), 1), ord("\n"), np.uint8)
            lines = np.hstack([*(table.take(at, axis=0) for table, at in parts), ends])
            file.write(lines.tobytes().replace(b"\0", b""))


def read_with_pandas(path: Path, order: str) -> pd.DataFrame:
    """Even times stay text, which spares pandas the parsing."""
    lines = pd.read_csv(path)
    if order == "jitter":
        lines["time"] = pd.to_datetime(lines["time"], format="ISO8601").dt.round("5min")
    return lines.pivot(index="time", columns="port", values="value")


def read_with_gapless(build: Path, path: Path, threads: int, *filled: str) -> list[float]:
    """Seconds and peak bytes. Through a shell, or the peak would start at Python's own."""
    words = [build / "gapless_time_read", path, str(threads), path.with_suffix(".npy"), *filled]
    printed = subprocess.check_output(["sh", "-c", '"$@" && :', "sh", *map(str, words)])
    return [float(word) for word in printed.split()]


def compare(build: Path, threads: int, path: Path, order: str) -> dict[str, object]:
    write_polls(path, order)
    start = time.perf_counter()
    frame = read_with_pandas(path, order)
    baseline_seconds = time.perf_counter() - start
    filled = str(path.with_name("filled.csv"))
    first, peak, writing, _ = read_with_gapless(build, path, threads, filled)
    seconds = min(first, read_with_gapless(build, path, threads)[0])
    alone, _ = read_with_gapless(build, path, 1)
    if not np.array_equal(np.load(path.with_suffix(".npy")), frame.to_numpy(), equal_nan=True):
        raise RuntimeError(f"gapless and pandas read different values, {ORDERS[order]}")
    lines, megabytes = frame.count().sum(), path.stat().st_size / 1e6
    return {
        "workload": f"read {lines:,} lines ({megabytes:.0f} MB), {ORDERS[order]}",
        "baseline": "pandas.read_csv and pivot",
        "baseline_seconds": baseline_seconds,
        "seconds": seconds,
        "check": f"all {frame.size:,} cells equal",
        "notes": f"peak {peak / 1e6:.0f} MB; one thread {alone:.2f} s; writing {writing:.2f} s",
    }


def run(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    return [compare(build, threads, scratch / "polls.csv", order) for order in ORDERS]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[3:] or ORDERS:
            table = Path(folder) / "polls.csv"
            print(compare(Path(sys.argv[1]), int(sys.argv[2]), table, name), flush=True)
