"""Features 1-33 of a matrix: beside one SpMV on a GPU, and beside NumPy and SciPy on a CPU."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from scatter_sums import median_seconds

SHAPES = ("banded", "random")
LINE_SIZE = 8

Result = dict[str, Any]


def time_gapless(build: Path, device: str, threads: int, folder: Path | str, case: str) -> Result:
    command: list[Path | str] = [
        build / "gapless_time_matrix_features",
        device,
        str(threads),
        folder,
        case,
    ]
    result: Result = json.loads(subprocess.check_output(command))
    return result


def saved_matrix(folder: Path) -> Any:
    starts = np.fromfile(folder / "starts.int64", np.int64).astype(np.int32)
    columns = np.fromfile(folder / "columns.int32", np.int32)
    rows = len(starts) - 1
    return scipy.sparse.csr_array((np.ones(len(columns)), columns, starts), (rows, rows))


def described(name: str, mean: Any, median: Any, least: Any, most: Any, deviation: Any) -> Result:
    values = (mean, median, least, most, deviation, most - mean, mean - least, deviation / mean)
    statistics = ("avg", "median", "min", "max", "std", "delta_max", "delta_min", "cv")
    return {f"{name}_{each}": value for each, value in zip(statistics, values, strict=True)}


def describe_list(name: str, values: Any) -> Result:
    return described(
        name, values.mean(), np.median(values), values.min(), values.max(), values.std()
    )


def describe_distances(distances: Any) -> Result:
    """From a histogram, which is faster than from the list."""
    counts = np.bincount(distances)
    values = np.arange(len(counts), dtype=float)
    total = len(distances)
    mean = (counts * values).sum() / total
    least, *middles = np.searchsorted(counts.cumsum(), [0, (total - 1) // 2, total // 2], "right")
    deviation = np.sqrt((counts * (values - mean) ** 2).sum() / total)
    return described("drow", mean, sum(middles) / 2, least, values[-1], deviation)


def group_loads(columns: Any, firsts: Any) -> int:
    """A row's first entry, or one after a gap, is a load. All runs between them advance at once."""
    is_close = np.zeros(len(columns) + 1, bool)
    np.less(np.diff(columns), LINE_SIZE, out=is_close[1:-1])
    is_close[firsts] = False
    loads = len(columns) - np.count_nonzero(is_close)
    at = np.flatnonzero(is_close[1:] > is_close[:-1])
    line = columns[at]
    while len(at):
        at += 1
        is_load = columns[at] >= line + LINE_SIZE
        loads += np.count_nonzero(is_load)
        goes_on = is_close[at + 1]
        at, line = at[goes_on], np.where(is_load, columns[at], line)[goes_on]
    return int(loads)


def numpy_features(matrix: Any) -> Result:
    if not matrix.data.all():
        matrix.eliminate_zeros()
    rows, columns = matrix.shape
    lengths = np.diff(matrix.indptr)
    distances = np.repeat(np.arange(rows, dtype=np.int32), lengths)
    np.abs(np.subtract(distances, matrix.indices, out=distances), out=distances)
    firsts = matrix.indptr[:-1][lengths > 0]
    means = np.add.reduceat(distances, firsts, dtype=np.int64) / lengths[lengths > 0]
    excess = lengths - lengths.mean()
    load_rate = group_loads(matrix.indices, firsts) / matrix.nnz
    return {
        "rows": rows,
        "cols": columns,
        "size": rows * columns,
        "nnz": matrix.nnz,
        "density": matrix.nnz / (rows * columns),
        **describe_list("row", lengths),
        **{
            f"{name}_row_rms": np.sqrt((part**2).sum() / max(len(part), 1))
            for name, part in (("short", excess[excess < 0]), ("long", excess[excess > 0]))
        },
        **describe_distances(distances),
        **describe_list("xrow", means),
        "group_load_rate": load_rate,
        "group_reuse_rate": 1 - load_rate,
    }


def checked(ours: Result, matrix: Any) -> str:
    error = max(
        abs(ours["features"][name] - value) / max(1, abs(value))
        for name, value in numpy_features(matrix).items()
    )
    if not error < 1e-11:
        raise RuntimeError(f"the features differ from NumPy's by {error}")
    return f"error {error:.0e}"


def time_spmv(matrix: Any) -> float:
    torch: Any = __import__("torch")

    arrays = (matrix.indptr, matrix.indices, matrix.data.astype(np.float32))
    on_gpu = torch.sparse_csr_tensor(*(torch.from_numpy(x).cuda() for x in arrays), matrix.shape)
    vector = torch.rand(matrix.shape[1], device="cuda")
    return median_seconds(lambda: on_gpu @ vector, torch.cuda.synchronize, 11)


def time_numpy(matrix: Any) -> float:
    return median_seconds(lambda: numpy_features(matrix), lambda: None, 5)


def compare(build: Path, device: str, threads: int, scratch: Path, shape: str) -> Result:
    case = f"{shape}:{'1e8' if device == 'cuda' else '1e7'}"
    ours = time_gapless(build, device, threads, scratch, case)
    matrix = saved_matrix(scratch)
    if device == "cuda":
        baseline, seconds = "one CSR SpMV", time_spmv(matrix)
        notes = [f"{ours['statistics'] / seconds:.1f} SpMVs"]
    else:
        baseline, seconds = "NumPy and SciPy", time_numpy(matrix)
        alone = time_gapless(build, device, 1, "-", case)["statistics"]
        notes = [f"on 1 thread {1000 * alone:.3g} ms"]
    parts = [part for part in ("storage", "picture", "cache") if part in ours]
    return {
        "workload": f"Features 1-33, {case.replace(':', ', ')}",
        "baseline": baseline,
        "baseline_seconds": seconds,
        "seconds": ours["statistics"],
        "check": checked(ours, matrix),
        "notes": ", ".join(notes + [f"{part} {1000 * ours[part]:.3g} ms" for part in parts]),
    }


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[Result]:
    return [compare(build, "cuda", threads, scratch, shape) for shape in SHAPES]


def run_on_cpu(build: Path, threads: int, scratch: Path) -> list[Result]:
    return [compare(build, "cpu", threads, scratch, shape) for shape in SHAPES]
