"""What a skilled user would write for dense completion, in NumPy or PyTorch.

A step finds the right factor of `known` with the left one, `basis`, held. `xp` is the array
library. `known` is zero in the holes, and `mask` is 1 on known cells.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Array = Any
Step = Callable[[Any, Array, Array, Array, Array], Array]

MOST_SWEEPS = 100


def scaled_descent(xp: Any, known: Array, mask: Array, basis: Array, previous: Array) -> Array:
    """One preconditioned steepest-descent step for each column, with an exact line search."""
    residual = basis @ previous.T
    residual *= mask
    xp.subtract(known, residual, out=residual)
    gradient = residual.T @ basis
    direction = gradient @ xp.linalg.inv(basis.T @ basis)
    moved = xp.matmul(basis, direction.T, out=residual)
    moved *= mask
    moved *= moved
    return previous + ((gradient * direction).sum(1) / moved.sum(0))[:, None] * direction


def normal_equations(xp: Any, known: Array, mask: Array, basis: Array, _previous: Array) -> Array:
    """One exact least-squares solve for each column. PyTorch only."""
    rank = basis.shape[1]
    outer = (basis[:, :, None] * basis[:, None, :]).flatten(1)
    cholesky = xp.linalg.cholesky((mask.T @ outer).view(-1, rank, rank))
    return xp.cholesky_solve((known.T @ basis)[:, :, None], cholesky)[:, :, 0]


@dataclass
class Problem:
    xp: Any
    known: Array
    mask: Array
    start: Array
    error_of: Callable[[Array, Array], float]
    synchronise: Callable[[], None]


def seconds_to_reach(problem: Problem, step: Step, goal: float, limit: float) -> float | None:
    """The time of the sweeps alone; None if they take longer than `limit` or never get there.

    The baseline is stopped by the true error, at no cost, and is given its transposes for free.
    """
    xp, known, mask = problem.xp, problem.known, problem.mask
    known_transposed, mask_transposed = transposed(xp, known), transposed(xp, mask)
    left, right = problem.start, xp.zeros_like(problem.start)
    step(xp, known, mask, left, right)  # Warms up libraries and memory pools.
    seconds = 0.0
    for _ in range(MOST_SWEEPS):
        problem.synchronise()
        start = time.perf_counter()
        right = step(xp, known, mask, left, right)
        left = step(xp, known_transposed, mask_transposed, right, left)
        problem.synchronise()
        seconds += time.perf_counter() - start
        if seconds > limit:
            return None
        if problem.error_of(left, right) <= goal:
            return seconds
    return None


def transposed(xp: Any, matrix: Array) -> Array:
    copy: Array = matrix.T.copy() if xp.__name__ == "numpy" else matrix.T.contiguous()
    return copy
