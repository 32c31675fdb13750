"""Other ways to complete a sparse matrix: lock-free SGD in CuPy, LIBMF and cmfrec.

Each is tried at several settings, and is stopped by the test error at no cost.
"""

import contextlib
import ctypes
import importlib
import io
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from sparse_problem import RANK, SparseProblem

HOGWILD = r"""
extern "C" __global__ void hogwild(const int* row, const int* col, const float* value,
                                   long long count, float2* left, float2* right, float rate,
                                   float ridge) {
  const int lane = threadIdx.x % 32;
  const long long warps = (long long)gridDim.x * blockDim.x / 32;
  long long e = ((long long)blockIdx.x * blockDim.x + threadIdx.x) / 32;
  for (; e < count; e += warps) {
    float2 *p = left + 32LL * row[e] + lane, *q = right + 32LL * col[e] + lane;
    const float2 a = *p, b = *q;
    float dot = a.x * b.x + a.y * b.y;
    for (int d = 16; d > 0; d /= 2) dot += __shfl_xor_sync(~0u, dot, d);
    const float r = value[e] - dot;
    *p = make_float2(a.x + rate * (r * b.x - ridge * a.x), a.y + rate * (r * b.y - ridge * a.y));
    *q = make_float2(b.x + rate * (r * a.x - ridge * b.x), b.y + rate * (r * a.y - ridge * b.y));
  }
}"""


def hogwild_seconds(problem: SparseProblem, goal: float) -> float:
    """At the best of three rates."""
    cupy, known = problem.xp, problem.known
    kernel = cupy.RawKernel(HOGWILD, "hogwild")
    kernel.compile()
    random = cupy.random.default_rng(1)
    blocks = 8 * cupy.cuda.Device().attributes["MultiProcessorCount"]
    best = math.inf
    for rate in (0.02, 0.05, 0.1):
        left, right = (
            0.03 * random.standard_normal((count, RANK), cupy.float32)
            for count in (problem.rows, problem.columns)
        )
        cells = (known.rows, known.columns, known.values, cupy.int64(len(known.values)))
        seconds = 0.0
        for epoch in range(30):
            scalars = (cupy.float32(rate / (1 + 0.1 * epoch)), cupy.float32(0.005))
            cupy.cuda.Device().synchronize()
            start = time.perf_counter()
            kernel((blocks,), (256,), (*cells, left, right, *scalars))
            cupy.cuda.Device().synchronize()
            seconds += time.perf_counter() - start
            if problem.test.rmse(left, right) <= goal:
                best = min(best, seconds)
                break
    return best


@dataclass
class Run:
    seconds: float
    rmse: float


Fit = Callable[[int], Run]  # From the number of sweeps.


def libmf_fit(problem: SparseProblem, threads: int, rate: float, ridge: float, sweeps: int) -> Run:
    with contextlib.redirect_stdout(io.StringIO()):
        mf = importlib.import_module("libmf.mf")
    known = problem.known
    cells = np.stack([known.rows, known.columns, known.values], 1, dtype=np.float32)
    ridges = {"lambda_p1": 0, "lambda_q1": 0, "lambda_p2": ridge, "lambda_q2": ridge}
    work = {"nr_threads": threads, "nr_bins": max(20, 2 * threads + 1), "nr_iters": sweeps}
    model = mf.MF(k=RANK, eta=rate, quiet=True, copy_data=False, **ridges, **work)
    # `MF.fit` would copy the cells first.
    mf.mf.fit_interface.restype = ctypes.POINTER(mf.MFModel)
    start = time.perf_counter()
    fitted = mf.mf.fit_interface(
        len(cells), cells.ctypes.data_as(mf.c_float_p), ctypes.byref(model._options)
    ).contents
    seconds = time.perf_counter() - start
    left = np.ctypeslib.as_array(fitted.P, (fitted.m, RANK))
    return Run(seconds, problem.test.rmse(left, np.ctypeslib.as_array(fitted.Q, (fitted.n, RANK))))


def cmfrec_fit(
    problem: SparseProblem, threads: int, scaled: bool, ridge: float, sweeps: int
) -> Run:
    known = problem.known
    cells = importlib.import_module("scipy.sparse").coo_matrix(
        (known.values, (known.rows, known.columns)), (problem.rows, problem.columns)
    )
    plain = dict.fromkeys(["user_bias", "item_bias", "center", "finalize_chol", "verbose"], False)
    model = importlib.import_module("cmfrec").CMF(
        k=RANK,
        lambda_=ridge,
        scale_lam=scaled,
        niter=sweeps,
        nthreads=threads,
        use_float=True,
        precompute_for_predictions=False,
        **plain,
    )
    start = time.perf_counter()
    model.fit(cells)
    return Run(time.perf_counter() - start, problem.test.rmse(model.A_, model.B_))


@dataclass
class Peer:
    name: str
    fits: list[Fit]
    most_sweeps: int

    def race(self, slack: float) -> Run:
        """The least time to come within `slack` of the best error, and that bound."""
        fits = [cache(fit) for fit in self.fits]
        goal = slack * min(fit(self.most_sweeps).rmse for fit in fits)
        seconds = math.inf
        for fit in fits:
            if fit(self.most_sweeps).rmse > goal:
                continue
            too_few, enough = 0, self.most_sweeps
            while enough - too_few > 1:
                middle = (too_few + enough) // 2
                too_few, enough = (
                    (too_few, middle) if fit(middle).rmse <= goal else (middle, enough)
                )
            seconds = min(seconds, fit(enough).seconds, fit.__wrapped__(enough).seconds)
        return Run(seconds, goal)


def cpu_peers(problem: SparseProblem, threads: int) -> list[Peer]:
    libmf = [(0.1, 0.002), (0.07, 0.002), (0.05, 0.002), (0.05, 0.005)]
    cmfrec = [(False, 1.0), (True, 0.005), (True, 0.01)]
    return [
        Peer("LIBMF", [partial(libmf_fit, problem, threads, *pair) for pair in libmf], 24),
        Peer("cmfrec", [partial(cmfrec_fit, problem, threads, *pair) for pair in cmfrec], 12),
    ]
