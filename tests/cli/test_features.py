"""What `features` writes: its summary, tables and images."""

import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from tables import records, write


@pytest.fixture
def inputs(gapless):
    """Writes a folder with one file of each kind, and returns the matrix."""
    Path("in/deep").mkdir(parents=True)
    cells = np.random.default_rng(0).random((64, 32)) < 0.1
    scipy.io.mmwrite("in/a.mtx", scipy.sparse.coo_array(cells * 1.0))
    write("in/deep/ring.txt", *(f"{at} {(at + 1) % 40}" for at in range(40)), "0 20")
    write("in/t.tns", "1 1 1 0.5", "3 4 2 0.5")
    return cells


def test_a_folder_gives_one_table_and_a_bad_file_stops_nothing(gapless, inputs):
    write("in/=bad.mtx", "%%MatrixMarket matrix coordinate real general", "2 2 1", "3 1 1")
    write("in/README.md", "Not a graph")
    for _ in range(2):
        done = gapless("features in -o in/all.csv")
    assert "=bad.mtx, line 3" in done.stderr and "README.md" in done.stderr
    table = pd.read_csv("in/all.csv", index_col="file")
    assert list(table.index) == ["in/=bad.mtx", "in/a.mtx", "in/deep/ring.txt", "in/t.tns"]
    assert list(table.error.notna()) == [True, False, False, False]
    assert "line 3" in table.error.iloc[0]
    numbers = table.drop(columns=["kind", "mode_sizes", "inexact", "error"])
    for name in table.index[1:]:
        alone = gapless.json(f"features {name}")["features"]
        alone.pop("mode_sizes", None)
        assert numbers.loc[name].dropna().to_dict() == pytest.approx(alone, rel=1e-12)

    lines = gapless("features in/t.tns gone.mtx in/deep --only nnz,diameter").stdout.splitlines()
    assert lines[:2] == ["file,kind,diameter,nnz,inexact,error", "in/t.tns,tensor,,2,,"]
    assert "cannot be opened" in lines[2]


def test_no_output_replaces_a_file_of_the_folder(gapless, inputs):
    before = Path("in/deep/ring.txt").read_text()
    assert "is an input" in gapless("features in -o in/deep/ring.txt", status=2).stderr
    assert Path("in/deep/ring.txt").read_text() == before


def test_estimates_are_labelled_everywhere(gapless, inputs):
    line = "features in/deep/ring.txt --samples 8"
    told = gapless.json(f"{line} -o t.csv --vertices v.csv --report page.html")
    assert told["inexact"]["betweenness"]["exactness"] == "estimate"
    assert told["inexact"]["betweenness"]["error"] > 0
    assert pd.read_csv("v.csv").betweenness_exactness[0].startswith("estimate +/- ")
    assert "betweenness (estimate" in Path("page.html").read_text()
    summary = gapless(line).stdout.splitlines()
    scalars = told["inexact"].keys() & told["features"].keys()
    assert scalars
    for name in scalars:
        label = told["inexact"][name]["exactness"].replace("_", " ")
        assert f"{name}: {label}" in pd.read_csv("t.csv").inexact[0]
        assert any(name in each and label in each for each in summary)
    assert "betweenness" not in gapless.json("features in/deep/ring.txt --exact")["inexact"]


def test_pairs_are_scored_by_name(gapless, inputs):
    write("pairs.csv", "source,target", "1,39", "1,21")
    line = "features in/deep/ring.txt --pairs pairs.csv --only hop_count"
    assert [pair["hop_count"] for pair in gapless.json(line)["pairs"]] == [2, 3]
    gapless(f"{line} --edges e.csv")
    assert records("e.csv")[1:] == [["1", "39", "2"], ["1", "21", "3"]]
    write("pairs.csv", "1,2", "1,40")
    assert 'pairs.csv, line 2: the graph has no vertex "40"' in gapless(line, status=2).stderr


def test_the_summary_and_the_help_show_only_what_applies(gapless):
    write("loop.txt", "1 1")
    assert "Pairs" not in gapless("features loop.txt --edges e.csv").stdout
    assert "gapless fill" not in gapless("features --help").stdout
    assert "gapless fill" in gapless("--help").stdout


def test_advice_on_a_small_matrix_says_that_it_is_rough(gapless, inputs):
    assert "rough" in gapless.json("features in/a.mtx --advise")["advice"]["reason"]


def test_images_come_as_arrays_and_pictures(gapless, inputs):
    told = gapless.json("features in/a.mtx --images out")
    assert told["images"] == len(list(Path("out").glob("*.npy")))
    assert told["images"] == len(list(Path("out").glob("*.png")))
    assert np.array_equal(np.load("out/distribution_downscaled_64.npy"), inputs)
    quarters = inputs.reshape(32, 2, 16, 2).mean(axis=(1, 3))
    assert np.array_equal(np.load("out/density_downscaled_32.npy"), quarters)
    rows, columns = inputs.nonzero()
    assert np.array_equal(np.load("out/row_hist.npy"), np.bincount(abs(rows - columns), None, 64))
    size = Path("out/density_downscaled_32.png").read_bytes()[16:24]
    assert struct.unpack(">II", size) == (16, 32)

    gapless("features in --images all --min-size 32 --max-size 32")
    assert {path.name for path in Path("all").glob("*density_normalized*.npy")} == {
        "a.mtx.density_normalized_32.npy",
        "ring.txt.density_normalized_32.npy",
    }


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("in --only pagrank", "is no feature"),
        ("in/a.mtx --only pagerank", "is read as a matrix"),
        ("in/a.mtx --only row_hist", "--images"),
        ("in/a.mtx --vertices v.csv --images out", "--vertices"),
        ("in/a.mtx --as graph", "square"),
        ("in/deep/ring.txt --only diameter --edges e.csv", "no score of pairs"),
        ("in --edges e.csv", "one graph"),
        ("in --line-size 0", "--line-size"),
        ("in --line-size 5000", "1 to 4096"),
        ("in --max-size 8", "--min-size"),
        ("in --samples 1", "--samples"),
        ("in --katz-alpha 0", "--katz-alpha"),
        ("in --only row_hist", "--images"),
        ("in/deep/ring.txt --header-lines 1", "no .tns file"),
        ("in/deep/ring.txt --only diameter --pairs in/deep/ring.txt", "no score of pairs"),
    ],
)
def test_wishes_that_cannot_be_met_are_refused(gapless, inputs, line, complaint):
    assert complaint in gapless(f"features {line}", status=2).stderr
    assert [path.name for path in Path().iterdir()] == ["in"]
