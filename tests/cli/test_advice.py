import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

DEVICE = "--device " + os.environ.get("GAPLESS_DEVICE", "cpu")
FORMATS = ["COO", "CSR", "ELL", "HYB", "DIA"]


def arrow(size):
    """Three diagonals and a full first row."""
    matrix = scipy.sparse.diags([1.0, 2.0, 3.0], [-1, 0, 1], (size, size)).tolil()
    matrix[0] = 1
    return matrix.tocsr()


def test_bytes_are_those_of_scipy_and_leave_out_stored_zeros(gapless):
    matrix = scipy.sparse.random(41, 30, 0.15, "csr", random_state=1)
    matrix.data[::5] = 0
    scipy.io.mmwrite("a.mtx", matrix)
    matrix.eliminate_zeros()
    lengths, coo, dia = np.diff(matrix.indptr), matrix.tocoo(), matrix.todia()
    width = int(np.median(lengths))
    advice = gapless.json(f"features a.mtx --advise --only rows {DEVICE}")["advice"]
    assert {name: own["bytes"] for name, own in advice["formats"].items()} == {
        "COO": coo.data.nbytes + coo.row.nbytes + coo.col.nbytes,
        "CSR": matrix.data.nbytes + matrix.indices.nbytes + matrix.indptr.nbytes,
        "ELL": 12 * 41 * lengths.max(),
        "HYB": 12 * 41 * width + 16 * np.maximum(lengths - width, 0).sum(),
        "DIA": (8 * 41 + 4) * len(dia.offsets),
    }
    assert advice["hyb_width"] == width
    assert "fastest" not in advice and "seconds" not in advice["formats"]["CSR"]


def test_a_band_gets_dia_at_any_number_of_threads(gapless):
    scipy.io.mmwrite("a.mtx", scipy.sparse.diags([1.0] * 7, range(-3, 4), (30000, 30000)))
    first, second = (
        gapless.json(f"features a.mtx --advise --threads {threads} {DEVICE}") for threads in (1, 3)
    )
    assert first["advice"] == second["advice"]
    assert first["advice"]["format"] == "DIA"
    assert "7 diagonals" in first["advice"]["reason"]
    assert first["features"]["rows"] == 30000


def test_measuring_skips_what_is_hopeless_and_judges_by_the_rest(gapless):
    scipy.io.mmwrite("a.mtx", arrow(4000))
    advice = gapless.json(f"features a.mtx --measure {DEVICE}")["advice"]
    seconds = {name: own["seconds"] for name, own in advice["formats"].items() if "seconds" in own}
    assert list(seconds) == ["COO", "CSR", "HYB"]
    assert "times the size of CSR" in advice["formats"]["ELL"]["skipped"]
    assert advice["formats"]["HYB"]["conversion_seconds"] > 0
    assert seconds[advice["fastest"]] == min(seconds.values()) > 0
    assert advice["slowdown"] == pytest.approx(seconds[advice["format"]] / min(seconds.values()))
    assert advice["right"] == (advice["slowdown"] <= 1.05)

    text = gapless(f"features a.mtx --measure --report page.html {DEVICE}").stdout
    for shown in (text, Path("page.html").read_text()):
        assert all(word in shown for word in [*FORMATS, "skipped: padding", "the fastest"])


def test_measuring_keeps_within_memory(gapless):
    scipy.io.mmwrite("a.mtx", arrow(2000))
    formats = gapless.json(f"features a.mtx --measure --memory 8M {DEVICE}")["advice"]["formats"]
    assert "8.0 MiB can be used" in formats["DIA"]["skipped"]
    assert formats["CSR"]["seconds"] > 0


@pytest.mark.parametrize(
    "lines", ["3 4 0\n", "0 0 0\n", "1 1 1\n1 1 inf\n", "2 9 2\n1 9 1e308\n2 1 1e-320\n"]
)
def test_odd_matrices(gapless, lines):
    Path("a.mtx").write_text("%%MatrixMarket matrix coordinate real general\n" + lines)
    advice = gapless.json(f"features a.mtx --measure {DEVICE}")["advice"]
    assert ("fastest" in advice) == (lines.count("\n") > 1)
    assert all(own["expected_time"] > 0 for own in advice["formats"].values())


def test_a_folder_gets_columns_that_only_matrices_fill(gapless):
    Path("edges.txt").write_text("1 2\n2 3\n")
    assert "--as matrix" in gapless.refuses("features edges.txt --advise")
    assert gapless.json("features edges.txt --as matrix --advise")["advice"]["device"] == "cpu"
    scipy.io.mmwrite("a.mtx", arrow(50))
    Path("bad.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2 2 1\n")
    gapless(f"features a.mtx bad.mtx edges.txt --measure -o table.csv {DEVICE}")
    table = pd.read_csv("table.csv", index_col="file")
    assert {table.advice["a.mtx"], table.fastest["a.mtx"]} <= set(FORMATS)
    assert table.ell_bytes["a.mtx"] == 12 * 50 * 50
    assert table.loc[["bad.mtx", "edges.txt"], "advice":"slowdown"].isna().all(axis=None)
    assert table.error.notna().tolist() == [False, True, False]
