"""Tables that similar tools get wrong."""

from pathlib import Path

import numpy as np
import pytest
from tables import low_rank, records, values, with_holes, write, write_wide

METHODS = ["auto", "interpolate", "als"]


def warning(told, words):
    (found,) = (text for text in told["warnings"] if words in text)
    return found


@pytest.mark.parametrize("index", ["step", "name"])
def test_an_empty_column_stays_empty_and_is_named(gapless, index):
    cells = np.outer(np.arange(1.0, 6), np.arange(1.0, 6))
    cells[:, 4] = cells[2, 1] = np.nan
    write_wide("x.csv", cells, index)
    told = gapless.json("fill x.csv -o y.csv")
    assert (told["filled"], told["unfilled"]) == (1, 5)
    assert np.isnan(values("y.csv")[:, 4]).all()
    assert values("y.csv")[2, 1] == pytest.approx(6, rel=0.1)
    assert "'s4'" in warning(told, "no known value")


def test_blocks_that_nothing_links_are_reported(gapless):
    cells = low_rank(20, 20, 1)
    cells[:10, 10:] = cells[10:, :10] = np.nan
    np.save("x.npy", cells)
    told = gapless.json("fill x.npy -o y.npy")
    assert "2 blocks" in warning(told, "nothing links")
    assert np.isfinite(np.load("y.npy")).all()


def test_a_row_never_seen_gets_a_marked_fallback(gapless):
    write("x.csv", "user,item,stars", "a,x,1", "a,y,2", "b,x,3", "b,y,4", "c,x,5")
    write("at.csv", "user,item", "c,y", "nobody,y", "a,nothing", "nobody,nothing", "a,x")
    told = gapless.json("fill x.csv --at at.csv -o y.csv")
    answers = records("y.csv")[1:]
    assert [line[-1] for line in answers] == ["filled", *["fallback"] * 3, "known"]
    assert [float(line[2]) for line in answers[1:]] == [3, 1.5, 3, 1]
    assert (told["filled"], told["fallback"]) == (1, 3)
    assert "3 wanted cells" in warning(told, "fallback")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([[7, 7], [np.nan, 7], [7, np.nan], [7, 7]], [[7, 7]] * 4),
        ([[0, 0], [np.nan, 0], [0, 0]], [[0, 0]] * 3),
        ([[1, np.nan, 3]], [[1, np.nan, 3]]),
        ([[1], [2], [np.nan], [4], [5]], [[1], [2], [3], [4], [5]]),
        ([[1, 2], [3, 5], [4, 9]], [[1, 2], [3, 5], [4, 9]]),
        ([[5]], [[5]]),
    ],
    ids=["constant", "zeros", "one row", "one column", "no hole", "one cell"],
)
def test_degenerate_shapes(gapless, method, cells, expected):
    write_wide("x.csv", np.array(cells, float))
    gapless(f"fill x.csv -o y.csv --method {method} --save x.model")
    np.testing.assert_allclose(values("y.csv"), expected, rtol=0.02)
    gapless("predict x.model x.csv -o z.csv")
    np.testing.assert_allclose(values("z.csv"), expected, rtol=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_bursty_series_get_no_negative_fill(gapless, method):
    write_wide("x.csv", with_holes(np.maximum(low_rank(200, 20, 2) - 1, 0) * 1e11, 0.3))
    told = gapless.json(f"fill x.csv -o y.csv --method {method}")
    assert values("y.csv").min() == 0
    assert told["unfilled"] == 0


def test_ids_are_text(gapless):
    ids = ["7", "007", "NA", "9007199254740993", "r1:xe-0/0/1"]
    known = (f"{id_},{item},{at}" for at, id_ in enumerate(ids) for item in ("x", ids[at]))
    write("x.csv", "user,item,stars", *known)
    write("at.csv", "user,item", *(f"{id_},x" for id_ in ids))
    told = gapless.json("fill x.csv --at at.csv -o y.csv")
    assert (told["rows"], told["columns"]) == (5, 6)
    answers = [(line[0], float(line[2])) for line in records("y.csv")[1:]]
    assert answers == [(id_, at) for at, id_ in enumerate(ids)]


def test_zero_is_data_and_a_day_of_it_is_reported(gapless):
    cells = 10 + np.sin(np.arange(96.0))[:, None] * [1, 2]
    cells[24:48, 1] = cells[5, 0] = 0
    cells[70, 0] = np.nan
    write_wide("x.csv", cells)
    told = gapless.json("fill x.csv -o y.csv")
    assert told["filled"] == 1
    assert "column 's1'" in warning(told, "--missing")
    told = gapless.json("fill x.csv -o y.csv --missing 0 --method interpolate")
    assert (told["filled"], told["warnings"]) == (26, [])


def test_conflicting_lines_need_a_rule(gapless):
    lines = ["series,step,value", "a,1,10", "a,2,20", "a,2,20", "a,3,5"]
    write("x.csv", *lines)
    assert gapless.json("fill x.csv")["known"] == 3
    write("x.csv", *lines, "a,1,30")
    message = gapless.refuses("fill x.csv -o y.csv")
    assert all(words in message for words in ("x.csv", "line 2", "line 6", "--duplicates"))
    assert gapless.json("inspect x.csv --duplicates last")["max"] == 30


def test_a_huge_sparse_table_needs_a_list(gapless):
    side = 50_000
    entries = (f"{at} {at} {at % 5}" for at in range(1, side + 1))
    write("x.mtx", "%%MatrixMarket matrix coordinate real general", f"{side} " * 3, *entries)
    assert "--at" in gapless.refuses("fill x.mtx -o y.mtx")
    write("at.csv", "row,column", f"{side},1")
    assert gapless.json("fill x.mtx --at at.csv -o y.csv")["filled"] == 1


@pytest.mark.parametrize(
    ("example", "options"),
    [
        ("traffic --rows 1500 --columns 70", ""),
        ("lowrank --rows 700 --columns 300 --noise 0.1", "--rank 12 --als-step iterative"),
        ("ratings --rows 1500 --columns 400 --known 0.03", "--effort fast"),
    ],
)
def test_threads_change_no_byte(gapless, example, options):
    gapless(f"generate {example} -o x.csv")
    results = set()
    for threads in (1, 2, 8):
        gapless(f"fill x.csv -o y.csv --save x.model --device cpu --threads {threads} {options}")
        results.add((Path("y.csv").read_bytes(), Path("x.model").read_bytes()))
    assert len(results) == 1
