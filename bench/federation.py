#!/usr/bin/env python3
"""Scores `gapless federate` beside `--method als` on the whole table, and beside plain sums."""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from markdown_table import print_table
from numpy.typing import NDArray

Table = NDArray[np.float64]


def cases(data: Path) -> Iterator[tuple[str, Table, float]]:
    """A name, the truth, and the share of it to remove."""

    def read(name: str) -> Table:
        return np.genfromtxt(data / name, delimiter=",", skip_header=1)[:, 1:]

    for removed in (0.9, 0.8, 0.5, 0.2):
        yield "WS-DREAM", read("latency/wsdream.csv.gz"), removed
    yield "PlanetLab", read("latency/planetlab.csv.gz"), 0.8
    yield "GEANT", read("geant/traffic.csv.gz")[-672:], 0.4
    random = np.random.default_rng(0)
    product = random.normal(size=(2000, 10)) @ random.normal(size=(10, 2000))
    yield "Generated", product + 0.3 * random.normal(size=product.shape), 0.9


class Group:
    """Owners whose files lie in `folder`."""

    def __init__(self, build: Path, folder: Path, count: int) -> None:
        self.build = build
        self.stems = [folder / f"owner{seat:03}" for seat in range(count)]
        self.file = folder / "group.json"
        for stem in self.stems:
            self.call("identity", "-o", f"{stem}.key")
        self.call("group", "-o", self.file, *(f"{stem}.pub" for stem in self.stems))

    def call(self, *arguments: str | Path) -> None:
        subprocess.run([self.build / "gapless", *arguments, "--quiet"], check=True)

    def joined(self, ending: str) -> Table:
        return np.hstack([np.load(f"{stem}.{ending}") for stem in self.stems])

    def federate(self, given: Table, url: str) -> tuple[Table, dict[str, Any]]:
        for stem, part in zip(self.stems, np.array_split(given, len(self.stems), 1), strict=True):
            np.save(f"{stem}.npy", part)
        command: list[str | Path] = [self.build / "gapless", "federate", "--json", "--threads", "1"]
        command += ["--server", url, "--group", self.file]
        start = time.perf_counter()
        owners = [
            subprocess.Popen(
                [*command, f"{stem}.npy", "--identity", f"{stem}.key", "-o", f"{stem}.out.npy"],
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
            for stem in self.stems
        ]
        told = [json.loads(owner.communicate()[0]) for owner in owners]
        seconds = time.perf_counter() - start
        return self.joined("out.npy"), told[0] | {"seconds": seconds}

    def with_plain_sums(self) -> Table:
        paths = [f"{stem}.{ending}" for stem in self.stems for ending in ("npy", "plain.npy")]
        subprocess.run([self.build / "federate_plainly", *paths], check=True)
        return self.joined("plain.npy")

    def by_als(self, given: Table) -> Table:
        whole, filled = self.file.with_name("whole.npy"), self.file.with_name("als.npy")
        np.save(whole, given)
        self.call("fill", whole, "-o", filled, "--method", "als", "--device", "cpu")
        result: Table = np.load(filled)
        return result


def score(group: Group, url: str, truth: Table, removed: float, seed: int) -> dict[str, object]:
    given = np.where(np.random.default_rng(seed).random(truth.shape) < removed, np.nan, truth)
    filled, told = group.federate(given, url)
    scored = np.isnan(given) & ~np.isnan(truth) & ~np.isnan(filled)
    ours, als = (np.abs(fills - truth)[scored] for fills in (filled, group.by_als(given)))
    from_plain = np.nanmax(np.abs(filled - group.with_plain_sums()))
    return {
        "Owners": len(group.stems),
        "NMAE": f"{ours.sum() / np.abs(truth[scored]).sum():.4f}",
        "Over `als`": f"{ours.sum() / als.sum() - 1:+.1%}",
        "RMSE over `als`": f"{np.linalg.norm(ours) / np.linalg.norm(als) - 1:+.1%}",
        "From plain sums": f"{from_plain / np.sqrt(np.nanmean(given**2)):.0e}",
        "Rank": told["rank"],
        "Rounds": told["rounds"],
        "MiB sent": f"{told['bytes_sent'] / 2**20:.0f}",
        "Seconds": f"{told['seconds']:.1f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("cases", nargs="*", help="beginnings of names; all by default")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--seed", type=int, default=0, help="of the removed cells")
    options = parser.parse_args()
    if not (options.build / "federate_plainly").exists():
        parser.error("federate_plainly is built with the tests; run scripts/test.sh")

    serve = [options.build / "gapless", "serve", "--json", "--port", "0", "--device", "cpu"]
    rows: list[dict[str, object]] = []
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout is not None
            url = json.loads(server.stdout.readline())["url"]
            for name, truth, removed in cases(options.data):
                for count in (3, 8) if name.startswith(tuple(options.cases) or "") else ():
                    with tempfile.TemporaryDirectory() as folder:
                        group = Group(options.build, Path(folder), count)
                        figures = score(group, url, truth, removed, options.seed)
                    rows.append({"Table": name, "Removed": f"{removed:.0%}", **figures})
        finally:
            server.terminate()
    print_table(rows)


if __name__ == "__main__":
    main()
