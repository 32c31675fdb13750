"""The traces that bench/papers.py works on, and the running of single trials on them."""

import json
import subprocess
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from hashed_sgd import FIRST_DAY, Cells

Result = dict[str, Any]
Item = TypeVar("Item")
Answer = TypeVar("Answer")

PARTS = 8
HELD_OUT = 0.15


@dataclass(frozen=True)
class Trial:
    """The defaults are the paper's. Without a method, the series are only partitioned."""

    trace: str
    method: str | None = None
    ratio: float = 0.6
    # Fits most of the sample and scores the rest of it, so that no scored cell is seen.
    is_search: bool = False
    seed: int = 0
    parts: int = PARTS
    partition: str = "hash"
    hashes: int = 1
    buckets: int = 30
    rank: int = 10
    ridge: float = 0
    smoothness: float = 0
    batch: int = 1
    epochs: int = 100


def read_traces(data: Path) -> dict[str, pd.DataFrame]:
    """A column for each series that has a value, divided by the root mean square of all values."""
    geant = pd.read_csv(data / "geant" / "traffic.csv.gz", index_col=0)
    seattle = pd.read_csv(data / "latency" / "seattle.csv.gz", index_col=0)
    tables = {"GÉANT": geant[geant.index >= FIRST_DAY], "Seattle": seattle}
    return {
        name: table.dropna(axis=1, how="all") / np.sqrt(np.nanmean(table.to_numpy(float) ** 2))
        for name, table in tables.items()
    }


@dataclass
class Lab:
    """Takes each measurement once, and keeps it as a line of `journal`."""

    program: Path
    traces: dict[str, pd.DataFrame]
    scratch: Path
    journal: Path
    plots: Path
    device: str
    threads: int
    is_quick: bool
    known: dict[str, Result] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def __post_init__(self) -> None:
        self.journal.touch()
        self.known.update(map(json.loads, self.journal.read_text().splitlines()))

    def seeded(self, trial: Trial, draws: int) -> list[Trial]:
        return [replace(trial, seed=seed) for seed in range(1 if self.is_quick else draws)]

    def each(self, work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(work, items))

    def run(self, trial: Trial) -> Result:
        """On one CPU thread, beside whatever else runs: its times mean nothing."""
        return self._measure([trial], "cpu", 1, is_timed=False)[0]

    def time(self, trials: list[Trial], device: str = "", threads: int = 0) -> list[Result]:
        """One at a time, each after a first epoch that warms the device."""
        return self._measure(trials, device or self.device, threads or self.threads, is_timed=True)

    def _measure(
        self, trials: list[Trial], device: str, threads: int, is_timed: bool
    ) -> list[Result]:
        if self.is_quick:
            trials = [replace(trial, epochs=min(trial.epochs, 3)) for trial in trials]
        keys = [f"{trial} {device} {threads} {is_timed}" for trial in trials]
        if new := {k: t for k, t in zip(keys, trials, strict=True) if k not in self.known}:
            asked = "".join(
                json.dumps(self._request(t) | {"warm": is_timed}) + "\n" for t in new.values()
            )
            command = [str(self.program), device, str(threads)]
            told = subprocess.check_output(command, input=asked, text=True).splitlines()
            with self.lock, self.journal.open("a") as journal:
                for key, line in zip(new, told, strict=True):
                    self.known[key] = json.loads(line)
                    print(json.dumps([key, self.known[key]]), file=journal)
        return [self.known[key] for key in keys]

    def _request(self, trial: Trial) -> dict[str, Any]:
        fitted = trial.ratio * (1 - HELD_OUT if trial.is_search else 1)
        given = self._sample(trial.trace, fitted)
        truth = self._sample(trial.trace, trial.ratio if trial.is_search else 1)
        request: dict[str, Any] = asdict(trial) | {"given": str(given), "truth": str(truth)}
        if trial.method == "lsh-sgd":
            # It scales the values to [0, 1]. This gives a ridge the same meaning for all methods.
            cells = np.load(given)
            request["ridge"] = trial.ridge / float(np.nanmax(cells) - np.nanmin(cells))
        return request

    def _sample(self, trace: str, ratio: float) -> Path:
        """Every sample holds the smaller ones."""
        path = self.scratch / f"{list(self.traces).index(trace)}-{ratio:.4f}.npy"
        with self.lock:
            if not path.exists():
                cells: Cells = np.ascontiguousarray(self.traces[trace], np.float32)
                is_given = np.random.default_rng(0).random(cells.shape) < ratio
                np.save(path, np.where(is_given, cells, np.nan))
        return path
