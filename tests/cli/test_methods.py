"""The low-rank methods and their parts."""

from pathlib import Path

import numpy as np
import pytest
from tables import low_rank, nmae, records, values, with_holes, write, write_wide

METHODS = ["sgd", "lsh-sgd", "srmf", "nmf", "lmafit", "svt"]
SAVED_PARTS = Path(__file__).parent / "data" / "parts.model"


def positive(rows, columns):
    random = np.random.default_rng(2)
    return random.random((rows, 2)) @ random.random((2, columns))


def smooth(rows, columns):
    angles = np.arange(rows)[:, None] / 15 + np.arange(columns)
    return 3 + np.sin(angles)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("parts", [1, 2])
def test_a_method_fills_bounds_saves_and_predicts(gapless, method, parts):
    truth = smooth(260, 30)
    given = with_holes(truth, 0.25)
    write_wide("old.csv", given[:200])
    write_wide("new.csv", given[200:], first_row=200)
    told = gapless.json(
        f"fill old.csv -o y.csv --method {method} --parts {parts} --partition even --effort fast"
        " --max 3.9 --cells cells.csv --save x.model --report page.html"
    )
    assert told["method"] == method
    assert len(told["parts"]["sizes"]) == 2 if parts == 2 else "parts" not in told
    assert told["holdout"]["nmae"] < 0.04
    assert nmae(truth[:200], given[:200], values("y.csv")) < 0.04
    cells = np.array([line[2:5] for line in records("cells.csv")[1:]], dtype=float)
    assert (cells[:, 1] <= cells[:, 0]).all() and (cells[:, 0] <= cells[:, 2]).all()
    assert cells.max() <= 3.9
    assert method in Path("page.html").read_text()

    assert gapless.json("predict x.model new.csv -o z.csv")["method"] == method
    assert nmae(truth[200:], given[200:], values("z.csv")) < 0.04


@pytest.mark.parametrize("method", METHODS)
def test_the_bytes_depend_on_neither_threads_nor_racy(gapless, method):
    np.save("x.npy", with_holes(positive(400, 120), 0.3))
    ridge = "" if method in ("lmafit", "svt") else "--ridge 0.1"
    line = f"fill x.npy --method {method} --rank 3 {ridge} --parts 2"
    gapless(f"{line} -o one.npy --threads 1")
    gapless(f"{line} -o many.npy --threads 3 --racy")
    assert Path("one.npy").read_bytes() == Path("many.npy").read_bytes()


@pytest.mark.parametrize("method", METHODS)
def test_wanted_cells_of_a_huge_sparse_table(gapless, method):
    truth = positive(60, 40)
    given = with_holes(truth, 0.3)
    rows, columns = np.nonzero(~np.isnan(given))
    entries = (
        f"{1000 * i + 1} {1000 * j + 1} {given[i, j]}" for i, j in zip(rows, columns, strict=True)
    )
    write(
        "x.mtx",
        "%%MatrixMarket matrix coordinate real general",
        f"90000 90000 {len(rows)}",
        *entries,
    )
    row, column = np.argwhere(np.isnan(given))[0]
    write("at.csv", "row,column", f"{1000 * row + 1},{1000 * column + 1}")
    gapless(f"fill x.mtx --at at.csv -o y.csv --method {method} --rank 3")
    assert float(records("y.csv")[1][2]) == pytest.approx(truth[row, column], abs=0.1)


@pytest.mark.parametrize("partition", ["hash", "even", "kmeans", "mixture", "random"])
def test_parts_of_rows_are_reported_and_saved(gapless, partition):
    truth = low_rank(330, 30, 2)
    given = with_holes(truth, 0.3)
    np.save("old.npy", given[:300])
    np.save("new.npy", given[300:])
    line = f"fill old.npy --save x.model --rank 2 --parts 3 --partition {partition}"
    parts = gapless.json(line)["parts"]
    assert (parts["partition"], len(parts["sizes"]), sum(parts["sizes"])) == (partition, 3, 300)
    assert parts["compactness"] > 0 and parts["separation"] > 0
    assert f"3 by {partition}" in gapless(line).stdout
    gapless("predict x.model new.npy -o y.npy")
    assert nmae(truth[300:], given[300:], np.load("y.npy")) < 0.02


def test_hashed_sgd_takes_its_batch_epochs_and_hashes(gapless):
    np.save("x.npy", with_holes(positive(200, 60), 0.4))
    line = "fill x.npy --method lsh-sgd --rank 3 --ridge 0.001 --parts 2 --epochs 5"
    plain = gapless.json(line)
    assert plain["sweeps"] == 5
    assert gapless.json(f"{line} --batch 10")["holdout"]["nmae"] < plain["holdout"]["nmae"]
    assert gapless.json(f"{line} --hashes 8")["parts"] != plain["parts"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--method lmafit --ridge 1", "no penalty"),
        ("--method svt --rank 0", "at least 1"),
        ("--method sgd --als-step exact", "--als-step"),
        ("--method als --batch 4", "lsh-sgd"),
        ("--method lsh-sgd --epochs 0", "--epochs"),
        ("--method lsh-sgd --precision float64", "float32"),
        ("--method gaussian --parts 2", "low-rank"),
        ("--parts 0", "--parts"),
        ("--hashes 2", "add --parts"),
        ("--parts 2 --partition kmeans --hashes 2", "hash and even"),
        ("--partition lsh", "kmeans"),
    ],
)
def test_options_that_do_not_apply(gapless, traffic, options, words):
    assert words in gapless.refuses(f"fill traffic.csv -o y.csv {options}")


def test_nmf_refuses_negative_values(gapless):
    write("x.csv", "1,2", "-1,")
    assert "not negative" in gapless.refuses("fill x.csv -o y.csv --method nmf")


@pytest.mark.parametrize("line", ["inspect traffic.csv", "devices", "generate ratings -o r.csv"])
def test_every_command_accepts_racy(gapless, traffic, line):
    assert gapless(f"{line} --racy").stdout


def test_inspect_shows_the_omega_rank(gapless):
    np.save("x.npy", with_holes(low_rank(200, 100, 5), 0.4))
    assert gapless.json("inspect x.npy")["omega_rank"] == {"rank": 5, "is_lower_bound": False}
    assert "about 5" in gapless("inspect x.npy").stdout


def test_a_saved_file_with_parts_still_loads(gapless):
    """It is `srmf` in two parts, from the rows (t, 2t, 3t, t^2, 2t^2, 3t^2). Never make it anew."""
    Path("x.model").write_bytes(SAVED_PARTS.read_bytes())
    write("new.csv", "step,f,e,d,c,b,a", "20,1200,,400,,40,20")
    gapless("predict x.model new.csv -o y.csv")
    np.testing.assert_allclose(values("y.csv"), [[1200, 800, 400, 60, 40, 20]], rtol=0.01)
