"""The CSR product beside cuSPARSE's and SciPy's, in float64 on the same matrices."""

import ctypes
import json
import subprocess
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse

MATRICES = [
    "stencil:2:2e7",
    "fem:900:2e7",
    "uniform:2:2e7",
    "power-law:1:2e7",
    "dense-rows:1:1e7",
    "rectangular:1:1e7",
    "power-law:2:2e6",
]
REPEATS = 50

Result = dict[str, Any]


def fastest_round(work: Callable[[], object]) -> float:
    """As `features --measure` times its own."""
    return min(timeit.repeat(work, number=1, repeat=16))


def time_cusparse(matrix: Any, host_x: Any) -> tuple[float, Any]:
    """The faster of its two algorithms, preprocessed, and called without CuPy's own overhead."""
    cupy: Any = __import__("cupy")
    handle = ctypes.c_void_p(cupy.cuda.device.get_cusparse_handle())
    library = ctypes.CDLL("libcusparse.so.12")  # CuPy has just loaded it.
    int32, float64 = 2, 1  # CUSPARSE_INDEX_32I and CUDA_R_64F

    def call(name: str, *arguments: object) -> None:
        if status := getattr(library, f"cusparse{name}")(*arguments):
            raise RuntimeError(f"cusparse{name} failed with {status}")

    def create(name: str, sizes: list[int], arrays: list[Any], *kinds: int) -> ctypes.c_void_p:
        made = ctypes.c_void_p()
        pointers = [ctypes.c_void_p(array.data.ptr) for array in arrays]
        call(f"Create{name}", ctypes.byref(made), *map(ctypes.c_int64, sizes), *pointers, *kinds)
        return made

    def repeat(*arguments: object) -> None:
        for _ in range(REPEATS):
            call("SpMV", *arguments)
        cupy.cuda.runtime.deviceSynchronize()

    csr = [cupy.asarray(array) for array in (matrix.indptr, matrix.indices, matrix.data)]
    x, y = cupy.asarray(host_x), cupy.zeros(matrix.shape[0])
    one, zero = (ctypes.pointer(ctypes.c_double(value)) for value in (1, 0))
    into, out = (create("DnVec", [len(vector)], [vector], float64) for vector in (x, y))
    seconds = []
    for algorithm in (2, 3):  # CUSPARSE_SPMV_CSR_ALG1 and 2
        described = create("Csr", [*matrix.shape, matrix.nnz], csr, int32, int32, 0, float64)
        arguments = (handle, 0, one, described, into, zero, out, float64, algorithm)
        size = ctypes.c_size_t()
        call("SpMV_bufferSize", *arguments, ctypes.byref(size))
        memory = cupy.cuda.alloc(size.value + 1)
        scratch = ctypes.c_void_p(memory.ptr)
        call("SpMV_preprocess", *arguments, scratch)
        seconds.append(fastest_round(partial(repeat, *arguments, scratch)) / REPEATS)
    return min(seconds), y.get()


def time_scipy(matrix: Any, x: Any) -> tuple[float, Any]:
    return fastest_round(lambda: matrix @ x), matrix @ x


def compare(
    command: list[str], scratch: Path, rival: str, time_rival: Callable[[Any, Any], Any]
) -> Iterator[Result]:
    for name in MATRICES:
        ours = json.loads(subprocess.check_output([*command, str(scratch), name]))
        starts = np.fromfile(scratch / "starts.int64", np.int64).astype(np.int32)
        columns = np.fromfile(scratch / "columns.int32", np.int32)
        x, y = (np.fromfile(scratch / f"{vector}.float64") for vector in "xy")
        values = np.resize(np.arange(1.0, 1022), len(columns))
        matrix = scipy.sparse.csr_array((values, columns, starts), (len(y), len(x)))
        seconds, product = time_rival(matrix, x)
        if not np.array_equal(product, y):
            raise RuntimeError(f"{rival} gives another product for {name}")
        yield {
            "workload": f"CSR product, {name}",
            "baseline": rival,
            "baseline_seconds": seconds,
            "seconds": ours["formats"]["CSR"]["seconds"],
            "check": "equal",
        }


def run_on_gpu(build: Path, _threads: int, scratch: Path) -> list[Result]:
    command = [str(build / "gapless_time_products"), "cuda"]
    return list(compare(command, scratch, "cuSPARSE", time_cusparse))


def run_on_cpu(build: Path, _threads: int, scratch: Path) -> list[Result]:
    """SciPy has one thread, so Gapless gets one too."""
    command = [str(build / "gapless_time_products"), "one-thread"]
    return list(compare(command, scratch, "SciPy", time_scipy))
