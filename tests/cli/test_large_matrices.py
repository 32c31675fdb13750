"""A table beyond --memory gets the answer that it would get in memory, in every format."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from large_tables import (
    CAPPED,
    DEVICE,
    GIVEN,
    assert_same_text,
    noisy_matrix,
    peak_bytes,
    shuffled_entries,
)
from tables import low_rank, records, with_holes, write, write_wide

ROUNDING = 2e-3


def fill_both_ways(gapless, table, ending, options=GIVEN):
    """Writes whole.ENDING and capped.ENDING."""
    whole = gapless.json(f"fill {table} {options} -o whole{ending} --device cpu")
    capped = gapless.json(f"fill {table} {options} -o capped{ending} {CAPPED}")
    assert whole["plan"] == {"residence": "resident", "shards": 1, "ranks": 1}
    for key in ("format", "rows", "columns", "known", "filled", "fallback", "unfilled", "warnings"):
        assert capped[key] == whole[key]
    return capped


@pytest.mark.parametrize("kind", ["<f4", ">f8", "fortran"])
def test_arrays(gapless, kind):
    given = noisy_matrix(1500, 400)
    given = np.asfortranarray(given) if kind == "fortran" else given.astype(kind)
    np.save("x.npy", given)
    told = fill_both_ways(gapless, "x.npy", ".npy")
    assert DEVICE != "cpu" or (told["plan"]["residence"] == "disk" and told["plan"]["shards"] > 1)
    assert 0.045 < told["holdout"]["rmse"] < 0.06
    whole, capped = np.load("whole.npy"), np.load("capped.npy")
    assert capped.dtype == whole.dtype
    assert np.array_equal(capped[~np.isnan(given)], given[~np.isnan(given)])
    assert np.abs(capped - whole).max() < ROUNDING


@pytest.mark.parametrize("ending", [".csv", ".mtx"])
def test_awkward_wide_table(gapless, ending):
    given = noisy_matrix()
    given[:, 5], given[:, 6], given[17], given[40, 9] = np.nan, 7.0, np.nan, 1e9
    write_wide("x.csv", given, index="id")
    assert len(fill_both_ways(gapless, "x.csv", ending)["warnings"]) == 3
    assert_same_text(f"whole{ending}", f"capped{ending}", ROUNDING)


def test_rows_in_different_units(gapless):
    units = np.where(np.arange(600) % 2, 1e6, 1)[:, None]
    np.save("x.npy", noisy_matrix() * units)
    fill_both_ways(gapless, "x.npy", ".npy")
    assert (np.abs(np.load("capped.npy") - np.load("whole.npy")) / units).max() < ROUNDING


def test_a_few_rows_in_another_unit_are_not_missed(gapless):
    units = np.ones((4000, 1))
    units[1403:1406] = 1e6
    np.save("x.npy", with_holes(low_rank(4000, 100, 3), 0.3) * units)
    fill_both_ways(gapless, "x.npy", ".npy")
    assert (np.abs(np.load("capped.npy") - np.load("whole.npy")) / units).max() < 5 * ROUNDING


def test_unsorted_entries_with_repeats(gapless):
    entries = shuffled_entries(noisy_matrix(holes=0.8))
    entries += [(row, column, value + 0.5) for row, column, value in entries[:50]]
    write("x.csv", "user,item,stars", *(f"u{r},i{c},{value}" for r, c, value in entries), "u1,new,")
    banner = "%%MatrixMarket matrix coordinate real general"
    write(
        "x.mtx", banner, f"600 300 {len(entries)}", *(f"{r + 1} {c + 1} {v}" for r, c, v in entries)
    )
    for ending in (".csv", ".mtx"):
        assert gapless.refuses(f"fill x{ending} {CAPPED}") == gapless.refuses(f"fill x{ending}")
        fill_both_ways(gapless, f"x{ending}", ending, f"{GIVEN} --duplicates mean")
        assert_same_text(f"whole{ending}", f"capped{ending}", 5 * ROUNDING)


def test_symmetric_market_array(gapless):
    factor = np.random.default_rng(0).normal(size=(250, 3))
    given = with_holes((factor @ factor.T).round(4), 0.3)
    lower = (given[row, column] for column in range(250) for row in range(column, 250))
    write("x.mtx", "%%MatrixMarket matrix array real symmetric", "250 250", *lower)
    fill_both_ways(gapless, "x.mtx", ".mtx")
    assert_same_text("whole.mtx", "capped.mtx", ROUNDING)


def test_pipes_gzip_and_threads_change_no_byte(gapless):
    write_wide("x.csv", noisy_matrix(), index="id")
    Path("x.csv.gz").write_bytes(gzip.compress(Path("x.csv").read_bytes(), 1))
    line = f"{GIVEN} --memory 2M --device cpu"
    gapless(f"fill x.csv.gz {line} -o y.csv.gz --threads 1")
    piped = gapless(f"fill - {line} --threads 3", input=Path("x.csv").read_text())
    assert piped.stdout == gzip.decompress(Path("y.csv.gz").read_bytes()).decode()
    assert piped.stderr.startswith("gapless: plan: ")


def test_wanted_cells(gapless):
    write_wide("x.csv", noisy_matrix(), index="id")
    lines = (f"{row * 7 % 600},s{row % 300}" for row in range(1000))
    write("at.csv", "row,column", *lines, "new,s1", "3,new", "new,new")
    assert fill_both_ways(gapless, "x.csv", ".csv", f"{GIVEN} --at at.csv")["fallback"] == 3
    assert_same_text("whole.csv", "capped.csv", ROUNDING)


def test_auto_chooses_on_a_sample_and_gives_bounds_and_a_model(gapless):
    truth = low_rank(800, 300, 3) + np.random.default_rng(5).normal(scale=0.1, size=(800, 300))
    np.save("x.npy", with_holes(truth, 0.5))
    done = gapless(f"fill x.npy -o y.npy --cells cells.csv --save x.model {CAPPED}")
    assert "chosen on a sample" in done.stdout
    assert "rank 3" in done.stdout
    cells = np.array([line[:5] for line in records("cells.csv")[1:]], dtype=float)
    hidden = truth[cells[:, 0].astype(int), cells[:, 1].astype(int)]
    assert 0.87 < np.mean((cells[:, 3] <= hidden) & (hidden <= cells[:, 4])) < 0.94
    gapless("predict x.model x.npy -o again.npy")
    assert np.abs(np.load("again.npy") - np.load("y.npy")).max() < 0.01


@pytest.mark.parametrize(
    "options", ["--method sgd", "--parts 3", "--method lsh-sgd --parts 3", "--method nmf"]
)
def test_other_methods(gapless, options):
    np.save("x.npy", noisy_matrix(500, 120))
    told = gapless.json(f"fill x.npy -o y.npy --rank 4 --effort fast {options} {CAPPED}")
    assert told["unfilled"] == 0
    assert ("parts" in told) == ("parts" in options)
    assert np.sqrt(np.mean((np.load("y.npy") - 20 - low_rank(500, 120, 3)) ** 2)) < 0.3


def test_memory_stays_near_the_cap(gapless):
    """The table has so many known cells that it is fitted only once."""
    shape = "--rows 6600 --columns 6600 --rank 3 --known 0.95 --precision float32"
    gapless(f"generate lowrank {shape} -o x.npy")
    line = "fill x.npy -o y.npy --rank 3 --ridge 0.001 --no-offsets --device cpu"
    assert peak_bytes(gapless, f"{line} --memory 64M") < 1.25 * 64 * 2**20
    sketch = np.load("y.npy") @ np.random.default_rng(0).standard_normal((6600, 6), np.float32)
    sizes = np.linalg.svd(sketch, compute_uv=False)
    assert sizes[3] < 1e-4 * sizes[2]
    for name in ("x.npy", "y.npy"):
        Path(name).unlink()


@pytest.mark.parametrize(
    "line",
    [
        "inspect x.npy",
        "compare x.npy",
        "fill x.npy --report page.html",
        "fill x.npy -o y.npy --rank 300 --ridge 1",
        "generate lowrank -o y.npy",
    ],
)
def test_what_cannot_fit_is_refused(gapless, line):
    np.save("x.npy", noisy_matrix())
    message = gapless.refuses(f"{line} --memory 1M --device cpu")
    assert all(word in message for word in ("needs", "free", "--memory"))


@pytest.mark.parametrize("options", ["--ridge 1", "--ridge 1 --parts 2"])
def test_a_refusal_names_a_cap_that_works(gapless, options):
    np.save("x.npy", noisy_matrix(40, 20_000))
    line = f"fill x.npy -o y.npy --rank 3 {options} --effort fast --device cpu"
    advice = gapless.refuses(f"{line} --memory 1M").split("; try ")[1]
    gapless(f"{line} {advice}")


def test_a_report_is_refused_though_the_fit_alone_would_be_resident(gapless):
    np.save("x.npy", noisy_matrix(3000, 300))
    line = f"fill x.npy -o y.npy {GIVEN} --memory 18M --device cpu"
    assert gapless(line).stderr.startswith("gapless: plan: resident")
    assert "--report needs" in gapless.refuses(f"{line} --report page.html")


@pytest.mark.parametrize("size", ["0", "-1G", "2X", "G", "1e30"])
def test_bad_sizes(gapless, size):
    assert "such as 512M" in gapless.refuses(f"devices --memory={size}")
