"""Fitting rank 64 to unsorted entries in the shape of the Netflix ratings, to a test error."""

import importlib
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from sparse_peers import cpu_peers, hogwild_seconds
from sparse_problem import RANK, SparseProblem

COLUMNS = 17_770
RIDGES = {"sgd": 0.5, "als": 3.0}
MOST_SWEEPS = 8


class Timer:
    def __init__(self, problem: SparseProblem, build: Path, place: list[object], folder: Path):
        problem.save(folder)
        self.problem = problem
        self.command = [build / "gapless_time_sparse", folder, problem.rows, COLUMNS, RANK, *place]

    def run(self, runs: int, method: str, sweeps: list[int]) -> list[dict[str, Any]]:
        trials = [f"{method},{RIDGES[method]},{count}" for count in sweeps]
        lines = subprocess.check_output(list(map(str, [*self.command, runs, *trials])))
        return [json.loads(line) for line in lines.splitlines()]

    def to_reach(self, method: str, goal: float) -> dict[str, object] | None:
        """Like its peers, a method is given the fewest sweeps that get there."""
        tried = self.run(1, method, list(range(1, MOST_SWEEPS + 1)))
        enough = [count for count, trial in enumerate(tried, 1) if trial["test_rmse"] <= goal]
        if not enough:
            return None
        timed, unstopped = self.run(3, method, [enough[0], 200])
        factor_bytes = 4 * RANK * (self.problem.rows + COLUMNS)
        per_entry = (timed["peak_bytes"] - factor_bytes) / len(self.problem.known.values)
        return {
            "seconds": min(timed["seconds"]),
            "check": f"test RMSE {timed['test_rmse']:.4f}, under {goal:.4f}",
            "notes": f"first call {timed['seconds'][0]:.3g} s, {per_entry:.1f} bytes an entry; "
            f"left to stop, {min(unstopped['seconds']):.3g} s to {unstopped['test_rmse']:.4f}",
        }

    def against(
        self, name: str, seconds: float, goal: float, methods: list[str]
    ) -> list[dict[str, object]]:
        size = f"{self.problem.rows:,} x {COLUMNS:,}"
        results = [
            {
                "workload": f"{size}, {method}",
                "baseline": name,
                "baseline_seconds": seconds,
                **found,
            }
            for method in methods
            if (found := self.to_reach(method, goal))
        ]
        if not results:
            raise RuntimeError(f"no method reached a test RMSE of {goal:.4f}")
        return results


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    goal = 0.115
    problem = SparseProblem(importlib.import_module("cupy"), 480_189, COLUMNS, 10**8)
    timer = Timer(problem, build, ["cuda", threads], scratch)
    return timer.against("lock-free SGD, CuPy", hogwild_seconds(problem, goal), goal, list(RIDGES))


def run_on_cpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    problem = SparseProblem(np, 48_019, COLUMNS, 10**7)
    timer = Timer(problem, build, ["cpu", threads], scratch)
    results = []
    for peer in cpu_peers(problem, threads):
        best = peer.race(1.02)
        results += timer.against(peer.name, best.seconds, best.rmse, ["sgd"])
    return results
