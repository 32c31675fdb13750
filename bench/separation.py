"""Constrained robust PCA against the plain ADMM in PyTorch or NumPy, on the paper's workload."""

import importlib
import json
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from baselines import Array

LENGTH = 4096
WIDTH = 15
ITERATIONS = 200
ALPHA = 0.02
CHECKED_VECTORS = 3

Shrink = Callable[[Any, Array], Array]


def shrink_by_svd(xp: Any, stack: Array) -> Array:
    left, values, right = xp.linalg.svd(stack, full_matrices=False)
    return (left * (values - 1).clip(0)[:, None, :]) @ right


def shrink_by_gram(xp: Any, stack: Array) -> Array:
    squares, vectors = xp.linalg.eigh(stack.swapaxes(1, 2) @ stack)
    kept = (1 - squares.clip(1e-12) ** -0.5).clip(0)
    return stack @ ((vectors * kept[:, None, :]) @ vectors.swapaxes(1, 2))


def admm(xp: Any, stack: Array, shrink: Shrink, iterations: int) -> Array:
    """The clean parts, with rho = 1. `stack` holds [M | x] for each vector."""
    values, target, dual = stack[:, :, -1], stack + 0, xp.zeros_like(stack)
    for _ in range(iterations):
        low_rank = shrink(xp, target + dual)
        rest = values - low_rank[:, :, -1] + dual[:, :, -1]
        target[:, :, -1] = values - rest + rest.clip(-ALPHA, ALPHA)
        dual += target
        dual -= low_rank
    return target[:, :, -1]


def problem(count: int) -> Array:
    random = np.random.default_rng(0)
    stack = np.empty((count, LENGTH, WIDTH + 1), np.float32)
    stack[:, :, :-1] = random.random((LENGTH, WIDTH))
    stack[:, :, -1] = stack[0, :, :-1].mean(1) + (random.random((count, LENGTH)) < 0.1)
    return stack


def objectives(stack: Array, clean: Array) -> Array:
    bordered = stack.astype(float)
    bordered[:, :, -1] = clean
    sparse = np.abs(stack[:, :, -1] - bordered[:, :, -1]).sum(1)
    return np.linalg.svd(bordered, compute_uv=False).sum(1) + ALPHA * sparse


def excess_over_optimum(stack: Array, clean: Array) -> float:
    """The worst of a few vectors spread over the batch. The optimum is found here, in float64."""
    chosen = np.unique(np.linspace(0, len(stack) - 1, CHECKED_VECTORS).astype(int))
    stack = stack[chosen]
    optima = objectives(stack, admm(np, stack.astype(float), shrink_by_gram, 2 * ITERATIONS))
    return float(np.abs(objectives(stack, clean[chosen]) / optima - 1).max())


def compare(
    build: Path, threads: int, scratch: Path, device: str, stack: Array, rivals: dict[str, float]
) -> dict[str, object]:
    columns, vectors, clean = (scratch / name for name in ("columns", "vectors", "clean"))
    stack[0, :, :-1].T.tofile(columns)
    stack[:, :, -1].copy().tofile(vectors)
    arguments = map(str, [columns, vectors, LENGTH, device, threads, ITERATIONS, 0, clean])
    told = json.loads(subprocess.check_output([build / "gapless_time_separate", *arguments]))
    excess = excess_over_optimum(stack, np.fromfile(clean, np.float32).reshape(-1, LENGTH))
    if told["iterations"] != ITERATIONS or not excess <= 1e-5:
        raise RuntimeError(f"{told['iterations']} iterations end {excess:.1e} off the optimum")
    fastest = min(rivals, key=rivals.__getitem__)
    return {
        "workload": f"{device} robust PCA {LENGTH} x {WIDTH}, {len(stack)} vectors",
        "baseline": fastest,
        "baseline_seconds": rivals[fastest],
        "seconds": float(np.median(told["seconds"])),
        "check": f"objective within {excess:.0e}",
        "notes": f"{threads} threads, " * (device == "cpu")
        + f"preparing the dictionary {1000 * np.median(told['prepare_seconds']):.2f} ms",
    }


def seconds_of(xp: Any, stack: Array, shrink: Shrink, wait: Callable[[], None]) -> float:
    admm(xp, stack, shrink, 2)
    wait()
    start = time.perf_counter()
    admm(xp, stack, shrink, ITERATIONS)
    wait()
    return time.perf_counter() - start


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    torch = importlib.import_module("torch")
    results = []
    for count in (1, 16, 1024):
        stack = problem(count)
        # A full SVD for each vector of a batch is many times slower.
        shrinks = {"Gram and eigh": shrink_by_gram} | ({"SVD": shrink_by_svd} if count == 1 else {})
        rivals = {
            name: seconds_of(torch, torch.from_numpy(stack).cuda(), shrink, torch.cuda.synchronize)
            for name, shrink in shrinks.items()
        }
        results.append(compare(build, threads, scratch, "cuda", stack, rivals))
    return results


def run_on_cpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    stack = problem(16)
    rivals = {
        "NumPy Gram, batched": seconds_of(np, stack, shrink_by_gram, lambda: None),
        "NumPy Gram, in turn": sum(
            seconds_of(np, one[None], shrink_by_gram, lambda: None) for one in stack
        ),
    }
    return [compare(build, used, scratch, "cpu", stack, rivals) for used in sorted({1, threads})]
