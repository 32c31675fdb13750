"""Skewed entries of a matrix of rank 16 plus noise of 0.1, in no order, and more to test on."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from baselines import Array

RANK = 64


@dataclass
class Cells:
    rows: Array
    columns: Array
    values: Array

    def save(self, prefix: str) -> None:
        self.rows.tofile(f"{prefix}rows.i32")
        self.columns.tofile(f"{prefix}columns.i32")
        self.values.tofile(f"{prefix}values.f32")

    def estimates(self, left: Array, right: Array) -> Array:
        parts = range(0, len(self.rows), 1 << 18)
        places = [slice(first, first + (1 << 18)) for first in parts]
        return np.concatenate(
            [(left[self.rows[at]] * right[self.columns[at]]).sum(1) for at in places]
        )

    def rmse(self, left: Array, right: Array) -> float:
        return float(np.sqrt(((self.estimates(left, right) - self.values) ** 2).mean()))


class SparseProblem:
    """`xp` is NumPy or CuPy, which holds the cells."""

    def __init__(self, xp: Array, rows: int, columns: int, known: int) -> None:
        self.xp, self.rows, self.columns = xp, rows, columns
        random = xp.random.default_rng(0)
        left, right = (random.standard_normal((n, 16), xp.float32) / 2 for n in (rows, columns))

        def draw(count: int) -> Cells:
            cells = Cells(
                (random.random(count) ** 1.5 * rows).astype(xp.int32),
                (random.random(count) ** 2 * columns).astype(xp.int32),
                0.1 * random.standard_normal(count, xp.float32),
            )
            cells.values += cells.estimates(left, right)
            return cells

        self.known, self.test = draw(known), draw(known // 100)

    def save(self, folder: Path) -> None:
        self.known.save(f"{folder}/")
        self.test.save(f"{folder}/test-")
