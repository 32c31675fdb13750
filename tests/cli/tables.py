"""Reading and scoring the files of the command's tests."""

import csv
from pathlib import Path

import numpy as np


def write(name, *lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines))


def records(name):
    with open(name, newline="") as file:
        return list(csv.reader(file))


def values(name):
    """The numbers of a wide table, with NaN for its holes."""
    return np.array([[float(cell or "nan") for cell in row[1:]] for row in records(name)[1:]])


def write_wide(name, cells, index="step", columns=None, first_row=0):
    columns = columns or [f"s{column}" for column in range(cells.shape[1])]
    rows = (
        ",".join([str(row), *("" if np.isnan(cell) else repr(float(cell)) for cell in line)])
        for row, line in enumerate(cells, first_row)
    )
    write(name, ",".join([index, *columns]), *rows)


def with_holes(truth, share, seed=1):
    return np.where(np.random.default_rng(seed).random(truth.shape) < share, np.nan, truth)


def low_rank(rows, columns, rank):
    random = np.random.default_rng(0)
    return random.normal(size=(rows, rank)) @ random.normal(size=(rank, columns))


def nmae(truth, given, filled):
    holes = np.isnan(given)
    return np.abs(filled - truth)[holes].sum() / np.abs(truth[holes]).sum()


def cycles(rows, columns):
    """Series near 100 that share a cycle of 48 steps and a random swell, with noise of size 1."""
    random = np.random.default_rng(0)
    shared = 20 * np.sin(np.arange(rows) * np.pi / 24) + 2 * random.normal(size=rows)
    return (
        100 + np.outer(shared, np.linspace(1, 1.5, columns)) + random.normal(size=(rows, columns))
    )


def events(name):
    """The series, start, end and number of series of each event, where rows are numbered."""
    return [(line[0], int(line[1]), int(line[2]), int(line[6])) for line in records(name)[1:]]
