#!/usr/bin/env python3
"""How the default fill of time series grows with series and with steps, from file to file."""

import argparse
import multiprocessing
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

# Series by steps of five minutes. The last is meant for a GPU.
SHAPES = [(500, 2016), (5000, 2016), (500, 20160), (20000, 8640)]
COLUMNS = ["Series x steps", "Time", "Per million cells", "NMAE", "Interpolation"]
COLUMNS += ["Host memory / input"]


def nmae(given: Path, filled: Path, truth: Path) -> float:
    holes = np.isnan(np.load(given, mmap_mode="r"))
    wanted = np.load(truth, mmap_mode="r")[holes]
    misses = np.abs(np.load(filled, mmap_mode="r")[holes] - wanted)
    return float(misses.sum(dtype=float) / np.abs(wanted).sum(dtype=float))


def seconds_and_bytes(command: list[str]) -> tuple[float, int]:
    """A child inherits its parent's peak memory, so this runs in a process of its own."""
    start = time.perf_counter()
    subprocess.run(command, check=True)
    seconds = time.perf_counter() - start
    return seconds, 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


def measure(program: str, device: str, series: int, steps: int, folder: Path) -> list[str]:
    given, filled, truth = (folder / f"{name}.npy" for name in ("given", "filled", "truth"))
    example = ["--rows", str(steps), "--columns", str(series), "--precision", "float32", "-q"]
    subprocess.run(
        [program, "generate", "traffic", "-o", given, "--truth", truth, *example], check=True
    )
    fill = [program, "fill", str(given), "-o", str(filled), "--time-axis", "0", "-q"]
    with multiprocessing.get_context("forkserver").Pool(1) as pool:
        seconds, peak = pool.apply(seconds_and_bytes, [[*fill, "--device", device]])
    error = nmae(given, filled, truth)
    subprocess.run([*fill, "--method", "interpolate"], check=True)
    return [
        f"{series:,} x {steps:,}",
        f"{seconds:.3g} s",
        f"{seconds / (series * steps / 1e6):.2g} s",
        f"{error:.4f}",
        f"{nmae(given, filled, truth):.4f}",
        f"{peak / given.stat().st_size:.1f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "cuda"])
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    options = parser.parse_args()
    print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    for series, steps in SHAPES if options.device == "cuda" else SHAPES[:-1]:
        with tempfile.TemporaryDirectory() as folder:
            cells = measure(
                str(options.build / "gapless"), options.device, series, steps, Path(folder)
            )
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
