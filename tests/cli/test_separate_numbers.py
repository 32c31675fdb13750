"""`separate` on tables of numbers."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT

FACES = Path(os.environ.get("GAPLESS_DATA", ROOT.parent / "shared" / "data")) / "images" / "yale"
OPTIMUM = 13.56248937888652


@pytest.fixture
def problem(gapless):
    """Copies M.csv, x.csv and m_opt.csv, and returns the first two."""
    shutil.copytree(ROOT / "tests" / "robust" / "data", ".", dirs_exist_ok=True)
    return np.loadtxt("M.csv", delimiter=","), np.loadtxt("x.csv")


@pytest.mark.parametrize("solver", ["fast", "reference"])
def test_finds_the_known_optimum(gapless, problem, solver):
    told = gapless.json(
        f"separate x.csv --dictionary M.csv --alpha 0.125 -o m.csv --sparse e.csv --solver {solver}"
    )
    assert told["converged"]
    assert told["lower_bound"] - 1e-12 <= OPTIMUM <= told["objective"] < OPTIMUM + 2e-8
    assert np.loadtxt("m.csv") == pytest.approx(np.loadtxt("m_opt.csv"), abs=1e-6)
    assert np.loadtxt("m.csv") + np.loadtxt("e.csv") == pytest.approx(problem[1], abs=1e-12)


def test_columns_are_a_batch_with_labels_and_holes(gapless, problem):
    columns, vector = problem
    places = pd.Index([f"p{row}" for row in range(64)], name="place")
    table = pd.DataFrame({"whole": vector, "<b>gappy": vector}, places)
    table.iloc[::5, 1] = np.nan
    table.to_csv("table.csv")
    pd.DataFrame(columns, places, list("abcde"))[::-1].to_csv("reversed.csv.gz")
    told = gapless.json(
        "separate table.csv --dictionary reversed.csv.gz --alpha 0.125 -o m.csv --sparse e.csv "
        "--report page.html"
    )
    assert told["objectives"][0] == pytest.approx(OPTIMUM, abs=2e-8)
    assert told["objective"] == pytest.approx(sum(told["objectives"]))
    clean, sparse = (pd.read_csv(name, index_col=0) for name in ("m.csv", "e.csv"))
    assert list(clean.index) == list(places)
    assert sparse.isna().equals(table.isna())
    assert np.abs(clean["<b>gappy"] - clean["whole"]).mean() < 0.1 * vector.mean()
    assert "gappy" in (page := Path("page.html").read_text())
    assert "<b>gappy" not in page


@pytest.mark.parametrize(("kind", "leeway"), [("f4", 0.05), ("f8", 1e-4)])
def test_the_size_of_an_outlier_does_not_matter(gapless, problem, kind, leeway):
    columns, vector = problem
    vectors = np.tile(vector, (3, 1)).T.astype(kind)
    vectors[5] = -20, -(2**32), -(2**64)
    np.save("x.npy", vectors)
    for alpha in (0.125, 2):
        told = gapless.json(f"separate x.npy --dictionary M.csv --alpha {alpha} -o m.npy")
        clean = np.load("m.npy").astype(float)
        for m, x, objective in zip(clean.T, vectors.T, told["objectives"], strict=True):
            nuclear = np.linalg.norm(np.c_[columns, m], "nuc")
            assert objective == pytest.approx(nuclear + alpha * abs(x - m).sum(), rel=1e-6)
        # From an alpha of 1 on, nothing is an outlier.
        expected = vectors if alpha > 1 else clean[:, [0, 0, 0]]
        assert clean == pytest.approx(expected, abs=leeway)


def test_an_empty_column_is_told(gapless, problem):
    np.save("x.npy", np.c_[problem[1], np.full(64, np.nan)])
    assert (
        "without a known value" in gapless.json("separate x.npy --dictionary M.csv")["warnings"][0]
    )


def test_floats_stay_floats_and_a_short_run_is_told(gapless, problem):
    np.save("x.npy", problem[1][:, None].astype(np.float32))
    told = gapless.json("separate x.npy --dictionary M.csv --alpha 0.125 -o m.npy --iterations 2")
    assert np.load("m.npy").dtype == np.float32
    assert not told["converged"]
    assert "iteration 2" in told["warnings"][0]


def test_without_a_dictionary_the_table_is_split_as_a_whole(gapless):
    truth = np.outer(np.linspace(1.05, 2, 40), np.cos(np.arange(30)) + 2)
    values = truth.copy()
    values[3, 4] += 50
    values[7, 8] = np.nan
    text = pd.DataFrame(values).to_csv(index=False, header=False)
    assert "-o FILE.csv" in gapless("separate -", input=text, status=2).stderr
    gapless("separate - -o low.npy --sparse rest.npy", input=text)
    assert np.load("low.npy") == pytest.approx(truth, abs=1e-2)
    assert np.argwhere(np.abs(np.load("rest.npy")) > 0.01).tolist() == [[3, 4]]


def test_refusals_name_the_file_at_fault(gapless, problem):
    columns, _ = problem
    np.save("short.npy", columns[:60])
    np.save("wide.npy", np.tile(columns, 13))
    np.save("holed.npy", np.where(columns == columns[2, 1], np.nan, columns))
    for name, cause in [("short", "60 long"), ("wide", "65 columns"), ("holed", "a hole")]:
        message = gapless.refuses(f"separate x.csv --dictionary {name}.npy -o m.csv")
        assert f"{name}.npy: " in message
        assert cause in message
    assert "an input" in gapless.refuses("separate x.csv --dictionary M.csv --sparse M.csv")
    assert "alpha" in gapless.refuses("separate x.csv --dictionary M.csv --alpha 0")
    assert "for frames" in gapless.refuses("separate x.csv --dictionary M.csv --renew 3")
    assert "--dictionary" in gapless.refuses("separate M.csv --rho 1")


@pytest.mark.skipif(not FACES.is_dir(), reason="needs the Yale faces; set GAPLESS_DATA")
def test_a_covered_face_comes_back_better_than_by_least_squares(gapless):
    files = sorted(FACES.glob("*.pgm"))
    faces = np.array([np.frombuffer(file.read_bytes()[-4096:], np.uint8) / 255 for file in files])
    random = np.random.default_rng(0)
    covers = np.dstack([np.ones((20, 20)), random.random((20, 20)), np.zeros((20, 20))])
    ours, theirs, least = [], [], []
    for _ in range(12):
        face, columns = np.hsplit(random.permutation(faces)[:16].T, [1])
        covered = np.tile(face, 3).reshape(64, 64, 3)
        top, left = random.integers(64 - 20, size=2)
        covered[top : top + 20, left : left + 20] = covers
        covered = covered.reshape(-1, 3)
        np.save("covered.npy", covered)
        np.save("others.npy", columns)
        gapless("separate covered.npy --dictionary others.npy -o clean.npy --device cpu")
        fitted = columns @ np.linalg.lstsq(columns, covered, rcond=None)[0]
        nearest = columns @ np.linalg.lstsq(columns, face, rcond=None)[0]
        for errors, estimate in ((ours, np.load("clean.npy")), (theirs, fitted), (least, nearest)):
            errors.append(np.linalg.norm(estimate - face, axis=0) / np.linalg.norm(face))
    white, noise, _ = ratios = np.median(np.divide(ours, theirs), axis=0)
    print("white, noise, black:", np.median(ours, axis=0), np.median(theirs, axis=0), ratios)
    print("the best in the span:", np.median(least), np.median(np.divide(least, theirs), axis=0))
    assert white <= 0.5
    assert noise < 1
