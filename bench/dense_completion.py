"""Completing an n by n matrix of rank n / 100 from half of its cells, to a relative error."""

import json
import math
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from baselines import Array, Problem, Step, normal_equations, scaled_descent, seconds_to_reach
from threadpoolctl import threadpool_limits

GOALS = {"float32": 1e-4, "float64": 1e-12}
RUNS = 5


@dataclass
class Workload:
    device: str
    size: int
    precision: str

    @property
    def rank(self) -> int:
        return round(self.size / 100)

    @property
    def goal(self) -> float:
        return GOALS[self.precision]


class Arrays:
    """The truth, the problem made from it, and ways between NumPy and the array library."""

    def __init__(self, work: Workload) -> None:
        self.is_gpu = work.device == "cuda"
        self.xp: Any = __import__("torch") if self.is_gpu else np
        random = np.random.default_rng(0)
        left, right, start = random.standard_normal((3, work.size, work.rank))
        self.truth = self.put(left) @ self.put(right).T
        is_known = self.put(random.random((work.size, work.size), np.float32) < 0.5)
        kind = getattr(self.xp, work.precision)
        self.cells = self.xp.asarray(self.xp.where(is_known, self.truth, math.nan), dtype=kind)
        self.problem = Problem(
            self.xp,
            known=self.xp.nan_to_num(self.cells),
            mask=self.xp.asarray(is_known, dtype=kind),
            start=self.put(start.astype(work.precision)),
            error_of=self.error_of_factors,
            synchronise=self.xp.cuda.synchronize if self.is_gpu else lambda: None,
        )

    def put(self, array: Array) -> Array:
        return self.xp.from_numpy(array).cuda() if self.is_gpu else array

    def get(self, array: Array) -> Array:
        return array.cpu().numpy() if self.is_gpu else array

    def error_of(self, whole: Array) -> float:
        return float(self.xp.linalg.norm(whole - self.truth) / self.xp.linalg.norm(self.truth))

    def error_of_factors(self, left: Array, right: Array) -> float:
        left, right = (self.xp.asarray(factor, dtype=self.xp.float64) for factor in (left, right))
        return self.error_of(left @ right.T)


def fastest_baseline(work: Workload, arrays: Arrays) -> tuple[str, float]:
    """Each variant is given up once it is slower than the best so far."""
    variants: list[tuple[str, Step, bool]] = [("scaled descent", scaled_descent, False)]
    if arrays.is_gpu:
        variants.append(("normal equations", normal_equations, False))
        if work.precision == "float32":
            variants.append(("scaled descent with TF32", scaled_descent, True))
    best = ("", math.inf)
    for name, step, uses_tf32 in variants:
        if arrays.is_gpu:
            arrays.xp.backends.cuda.matmul.allow_tf32 = uses_tf32
        for _ in range(3):
            seconds = seconds_to_reach(arrays.problem, step, work.goal, limit=best[1])
            if seconds is None:
                break
            best = (name, seconds)
    if not best[0]:
        raise RuntimeError(f"no baseline reached {work.goal:g}")
    return f"{best[0]}, {'PyTorch' if arrays.is_gpu else 'NumPy'}", best[1]


def checked(error: float, work: Workload) -> float:
    if not error <= work.goal:
        raise RuntimeError(f"gapless reached {error:.2g} and not {work.goal:g} on {work}")
    return error


def seconds_from_file_to_file(
    work: Workload, arrays: Arrays, build: Path, threads: int, cells: Path
) -> float:
    filled = cells.with_name("filled.npy")
    command = [str(build / "gapless"), "fill", str(cells), "-o", str(filled), "--quiet"]
    command += ["--method", "als", "--rank", str(work.rank), "--ridge", "0", "--no-offsets"]
    command += ["--precision", work.precision, "--tolerance", str(work.goal)]
    command += ["--device", work.device, "--threads", str(threads)]
    start = time.perf_counter()
    subprocess.run(command, check=True)
    seconds = time.perf_counter() - start
    checked(arrays.error_of(arrays.put(np.load(filled))), work)
    filled.unlink()
    return seconds


def measure(work: Workload, build: Path, threads: int, scratch: Path) -> dict[str, object]:
    arrays = Arrays(work)
    with threadpool_limits(threads):
        baseline, baseline_seconds = fastest_baseline(work, arrays)

    cells, left, right = (scratch / f"{name}.npy" for name in ("cells", "left", "right"))
    np.save(cells, arrays.get(arrays.cells))
    arguments = [cells, work.rank, work.goal, work.device, threads, RUNS, left, right]
    told = json.loads(subprocess.check_output([build / "gapless_time_fit", *map(str, arguments)]))
    error = checked(arrays.error_of_factors(*(arrays.put(np.load(f)) for f in (left, right))), work)
    return {
        "workload": f"{work.device} {work.size}², rank {work.rank}, {work.precision}",
        "baseline": baseline,
        "baseline_seconds": baseline_seconds,
        "seconds": min(told["seconds"]),
        "check": f"error {error:.1e}",
        "first_seconds": told["seconds"][0],
        "memory_over_input": told["peak_bytes"] / cells.stat().st_size,
        "file_to_file_seconds": seconds_from_file_to_file(work, arrays, build, threads, cells),
    }


def run_on_cpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    return [measure(Workload("cpu", 4096, "float32"), build, threads, scratch)]


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    return [
        measure(Workload("cuda", size, precision), build, threads, scratch)
        for size in (4096, 16384)
        for precision in GOALS
    ]
