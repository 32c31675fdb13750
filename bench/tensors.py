"""All features of a tensor with 1e8 entries, beside one torch.sort of as many 64-bit keys."""

import itertools
import json
import math
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from scatter_sums import Result, median_seconds

SIZES = (100_000, 100_000, 10_000)
CASES = ["1e8:3:signed", "1e8:8:signed"]


def statistics(name: str, families: list[tuple[Any, Any, int]]) -> dict[str, float]:
    """A family is the numbers of its members that are not empty, their counts, and its size."""
    members = sum(size for _, _, size in families)
    mean = sum(int(counts.sum()) for _, counts, _ in families) / members
    squares = sum(int((counts * counts).sum()) for _, counts, _ in families)
    jumps = 0
    for numbers, counts, size in families:
        shared = counts[1:].minimum(counts[:-1])[numbers.diff() == 1].sum()
        ends = counts[numbers == 0].sum() + counts[numbers == size - 1].sum()
        jumps += int(2 * counts.sum() - 2 * shared - ends)
    return {
        f"avg_{name}": mean,
        f"max_{name}": max(int(counts.max()) for _, counts, _ in families),
        f"min_{name}": min(int(c.min()) * (len(c) == size) for _, c, size in families),
        f"adj_{name}": jumps / (members - len(families)),
        f"cv_{name}": math.sqrt(squares / members - mean**2) / mean,
    }


def torch_features(torch: Any, keys: Any) -> dict[str, float]:
    """For order 3, and values that do not cancel."""
    cells = torch.unravel_index(keys.unique(), SIZES)
    lines = [keys.new_zeros(size) for size in SIZES]
    fibers = []
    for slow, fast in itertools.combinations(range(3), 2):
        numbers, counts = (cells[slow] * SIZES[fast] + cells[fast]).unique(return_counts=True)
        fibers.append((numbers, counts, SIZES[slow] * SIZES[fast]))
        lines[slow] += (numbers // SIZES[fast]).bincount(minlength=SIZES[slow])
        lines[fast] += (numbers % SIZES[fast]).bincount(minlength=SIZES[fast])
    slices = [indices.bincount(minlength=size) for indices, size in zip(cells, SIZES, strict=True)]

    def sparse(lists: list[Any]) -> list[tuple[Any, Any, int]]:
        return [(full.nonzero()[:, 0], full[full > 0], len(full)) for full in lists]

    return {
        "nnz": len(cells[0]),
        **statistics("nnz_per_fiber", fibers),
        **statistics("nnz_per_slice", sparse(slices)),
        **statistics("fibers_per_slice", sparse(lines)),
    }


def run_case(build: Path, threads: int, scratch: Path, case: str) -> Result:
    torch: Any = __import__("torch")

    name = f"{'x'.join(map(str, SIZES))}:{case}"
    command = [
        str(word) for word in (build / "gapless_time_tensor", "cuda", threads, scratch, name)
    ]
    ours = json.loads(subprocess.check_output(command))
    i, j, k = torch.from_numpy(np.fromfile(scratch / "indices.int64", np.int64)).cuda().view(3, -1)
    keys = (i * SIZES[1] + j) * SIZES[2] + k
    expected = torch_features(torch, keys)
    for feature, value in expected.items():
        if not math.isclose(ours[feature], value, rel_tol=1e-12):
            raise ValueError(f"{feature} is {ours[feature]}, and PyTorch finds {value}")
    sort = median_seconds(keys.sort, torch.cuda.synchronize, 7)
    whole = median_seconds(lambda: torch_features(torch, keys), torch.cuda.synchronize, 3)
    return {
        "workload": f"Tensor features, {case}",
        "baseline": "one torch.sort",
        "baseline_seconds": sort,
        "seconds": ours["seconds"],
        "check": f"{len(expected)} features equal; {ours['nnz']:.3g} nonzeros",
        "notes": f"{ours['seconds'] / sort:.2f} sorts; in PyTorch {1000 * whole:.0f} ms; "
        f"from the host {ours['call']:.2f} s; {ours['peak_bytes'] / 1e9:.1f} GB",
    }


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[Result]:
    return [run_case(build, threads, scratch, case) for case in CASES]
