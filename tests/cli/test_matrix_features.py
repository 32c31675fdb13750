"""The features of real matrices, beside the statistics that their collection publishes."""

import csv
import shutil

import pytest
from networks import public

PUBLISHED_NAMES = {
    "rows": "nrows",
    "cols": "ncols",
    "nnz": "nnz",
    "stored_zeros": "nzero",
    "diagonal_nnz": "nnzdiag",
    "pattern_symmetry": "pattern_symmetry",
    "lower_bandwidth": "lowerbandwidth",
    "upper_bandwidth": "upperbandwidth",
}


def test_suitesparse_matrices_have_their_published_statistics(gapless):
    with open(public("matrices/published_stats.csv")) as table:
        published = list(csv.DictReader(table))
    assert len(published) == 15
    for line in published:
        name = line["name"] + ".mtx"
        shutil.copy(public(f"matrices/{name}"), name)
        found = gapless.json(f"features {name}")["features"]
        expected = {ours: float(line[theirs]) for ours, theirs in PUBLISHED_NAMES.items()}
        assert {ours: found[ours] for ours in expected} == pytest.approx(expected, abs=1e-12), name
