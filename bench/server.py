#!/usr/bin/env python3
"""Measures `gapless serve` on loopback.

bench/server.py ratio [--device cuda]    a fill through the server beside the same fill done locally
bench/server.py load [--seconds 60]      32 clients at once; fails on a wrong result or much memory
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import numpy as np
import server_load
from large_file import PROGRAM
from markdown_table import print_table

RANK = 10
VECTORS = 4


@contextmanager
def serving(options: str) -> Iterator[tuple[str, int]]:
    """The server's URL and its process id."""
    command = [PROGRAM, "serve", "--port", "0", "--json", "--quiet", *options.split()]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield json.loads(server.stdout.readline())["url"], server.pid
        finally:
            server.terminate()


def seconds_of(line: str) -> float:
    start = time.perf_counter()
    subprocess.run([PROGRAM, *line.split(), "--quiet"], check=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_both(url: str, device: str, settings: str, repeats: int) -> tuple[float, float]:
    """Medians of runs that take turns. With one key, the server gets the matrix of masked.npy."""
    local = f"fill masked.npy -o local.npy --device {device} --rank {RANK + VECTORS} {settings}"
    remote = f"fill given.npy -o remote.npy --server {url} --key-file key --rank {RANK} {settings}"
    runs = []
    for _ in range(1 + repeats):
        for output in ("local.npy", "remote.npy"):
            Path(output).unlink(missing_ok=True)
        runs.append((seconds_of(local), seconds_of(remote)))
    first, second = zip(*runs[1:], strict=True)
    return statistics.median(first), statistics.median(second)


def ratio(device: str, size: int, repeats: int) -> None:
    random = np.random.default_rng(0)
    truth = random.normal(size=(size, RANK)) @ random.normal(size=(RANK, size)) / RANK**0.5
    given = np.where(random.random(truth.shape) < 0.5, truth, np.nan)
    rows: list[dict[str, object]] = []
    with serving(f"--device {device}") as (url, _):
        for kind, settings in [
            ("float32", ""),
            ("float64", ""),
            ("float32", "--ridge 0 --no-offsets"),
            ("float64", "--ridge 0 --no-offsets --tolerance 1e-10"),
        ]:
            np.save("given.npy", given.astype(kind))
            # A first run makes the key, with the server's vectors in it.
            Path("key").unlink(missing_ok=True)
            seconds_of(f"fill given.npy -o remote.npy --server {url} --key-file key --rank {RANK}")
            seconds_of("mask given.npy --key-file key -o masked.npy")
            local, remote = time_both(url, device, settings, repeats)
            error = np.linalg.norm(np.load("remote.npy") - truth) / np.linalg.norm(truth)
            rows.append(
                {
                    "Cells": kind,
                    "Options besides `--rank`": f"`{settings}`" if settings else "None",
                    "Local": f"{local:.2f} s",
                    "Through the server": f"{remote:.2f} s",
                    "Ratio": f"{remote / local:.2f}",
                    "Relative error": f"{error:.0e}",
                }
            )
    print_table(rows)


def load(device: str, seconds: float) -> None:
    with serving(f"--device {device} {server_load.LIMITS}") as (url, process):
        print_table([server_load.run(url, process, seconds)])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=["ratio", "load"])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--size", type=int, default=4096)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        if arguments.measure == "ratio":
            ratio(arguments.device, arguments.size, arguments.repeats)
        else:
            load(arguments.device, arguments.seconds)


if __name__ == "__main__":
    main()
