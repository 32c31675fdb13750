"""Reading a Matrix Market file of 500 MB, beside SciPy on as many threads."""

import subprocess
import time
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

REPEATS = 3
SIDE = 1_000_000
ENTRIES = 14_500_000


def compare(path: Path, build: Path, threads: int) -> dict[str, object]:
    """Times both readers in turn, checks that they agree, and removes the file."""
    dump = path.with_suffix(".arrays")
    command = [str(build / "gapless_time_market"), str(path), str(threads)]
    baseline_seconds, seconds = [], []
    for repeat in range(REPEATS):
        start = time.perf_counter()
        listed = scipy.io.mmread(path)
        baseline_seconds.append(time.perf_counter() - start)
        is_last = repeat == REPEATS - 1
        seconds.append(float(subprocess.check_output(command + [str(dump)] * is_last)))
        if not is_last:
            del listed
    start = time.perf_counter()
    rows = listed.tocsr()
    conversion = time.perf_counter() - start
    arrays = [rows.indptr.astype(np.int64), rows.indices.astype(np.int32), rows.data]
    if dump.read_bytes() != b"".join(array.tobytes() for array in arrays):
        raise RuntimeError(f"gapless and SciPy read different matrices from {path.name}")
    megabytes = path.stat().st_size / 1e6
    path.unlink()
    dump.unlink()
    return {
        "workload": f"read a {path.stem} .mtx of {megabytes:.0f} MB",
        "baseline": "scipy.io.mmread",
        "baseline_seconds": min(baseline_seconds),
        "seconds": min(seconds),
        "check": f"all {rows.nnz:,} entries equal",
        "notes": f"SciPy's COO takes {conversion:.2f} s more to become CSR, as ours is",
    }


def run(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    scipy.io._fast_matrix_market.PARALLELISM = threads
    random = np.random.default_rng(0)
    cells = random.integers(SIDE * SIDE, size=ENTRIES)
    values = random.normal(size=ENTRIES)
    results = []
    for order, listed in ("sorted", np.sort(cells)), ("shuffled", cells):
        path = scratch / f"{order}.mtx"
        matrix = scipy.sparse.coo_array((values, np.divmod(listed, SIDE)), shape=(SIDE, SIDE))
        scipy.io.mmwrite(path, matrix, symmetry="general")
        results.append(compare(path, build, threads))
    return results
