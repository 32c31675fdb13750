#!/usr/bin/env python3
"""Measures `gapless serve` on loopback.

bench/server.py ratio [--device cuda]    a fill through the server beside the same fill done locally
bench/server.py load [--seconds 60]      32 clients at once; fails on a wrong result or much memory
"""

import argparse
import filecmp
import json
import secrets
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


def seconds_of_job(url: str, settings: str) -> float:
    """From masked.npy to a file, by the API alone."""
    words = f"--rank {RANK + VECTORS} {settings}".replace("--no-offsets", "--offsets false").split()
    query = "&".join(
        f"{name[2:]}={text}" for name, text in zip(words[::2], words[1::2], strict=True)
    )
    job = f"{url}/v1/jobs/{secrets.token_hex(16)}"
    curl = ["curl", "-fsS", "--noproxy", "*", "-H", f"Gapless-Secret: {secrets.token_hex(16)}"]
    start = time.perf_counter()
    for request in [
        f"-T masked.npy {job}?{query}",
        f"{job}?wait=60",
        f"{job}/result -o job.npy",
        f"-X DELETE {job}",
    ]:
        subprocess.run([*curl, *request.split()], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def time_all(url: str, device: str, settings: str, repeats: int) -> list[float]:
    """Medians of runs that take turns. With one key, the server gets the matrix of masked.npy."""
    local = f"fill masked.npy -o local.npy --device {device} --rank {RANK + VECTORS} {settings}"
    remote = f"fill given.npy -o remote.npy --server {url} --key-file key --rank {RANK} {settings}"
    runs = []
    for _ in range(1 + repeats):
        for output in ("local.npy", "job.npy", "remote.npy"):
            Path(output).unlink(missing_ok=True)
        runs.append((seconds_of(local), seconds_of_job(url, settings), seconds_of(remote)))
    assert filecmp.cmp("local.npy", "job.npy", shallow=False), "the server did other work"
    return [statistics.median(times) for times in zip(*runs[1:], strict=True)]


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
            local, job, remote = time_all(url, device, settings, repeats)
            error = np.linalg.norm(np.load("remote.npy") - truth) / np.linalg.norm(truth)
            rows.append(
                {
                    "Cells": kind,
                    "Options besides `--rank`": f"`{settings}`" if settings else "None",
                    "Local": f"{local:.2f} s",
                    "Job": f"{job:.2f} s, {job / local:.2f} x",
                    "`fill --server`": f"{remote:.2f} s, {remote / local:.2f} x",
                    "Its relative error": f"{error:.0e}",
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
