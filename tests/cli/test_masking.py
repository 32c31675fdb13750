"""Masking a table, filling it elsewhere, and unmasking the result."""

import re

import numpy as np
import pytest
from round_trips import relative_error, round_trip, write_data
from tables import low_rank, nmae, records, values, with_holes, write


@pytest.fixture
def truth(gapless):
    return write_data()


@pytest.mark.parametrize("count", [4, 20])
def test_the_table_comes_back_exactly(gapless, count):
    truth = low_rank(1000, 1000, 10)
    np.save("x.npy", with_holes(truth, 0.5))
    filling = f"--rank {10 + count} --ridge 0 --tolerance 1e-12"
    round_trip(gapless, "x.npy", "y.npy", masking=f"--public-count {count}", filling=filling)
    assert relative_error(np.load("y.npy"), truth) < 1e-10


@pytest.mark.parametrize("count", [4, 20])
def test_auto_finds_the_higher_rank(gapless, count):
    truth = low_rank(300, 300, 3)
    np.save("x.npy", with_holes(truth, 0.5))
    gapless(f"mask x.npy --key-file my.key --public-count {count} -o masked.npy")
    assert gapless.json("fill masked.npy -o completed.npy --tolerance 1e-12")["rank"] == 3 + count
    gapless("unmask completed.npy --original x.npy --key-file my.key -o y.npy")
    assert relative_error(np.load("y.npy"), truth) < 1e-10


def test_noise_grows_only_a_little(gapless):
    truth = low_rank(200, 200, 4) / 2
    given = with_holes(truth + np.random.default_rng(2).normal(0, 0.1, truth.shape), 0.5)
    np.save("x.npy", given)
    gapless("fill x.npy -o local.npy")
    round_trip(gapless, "x.npy", "y.npy", filling="")
    assert nmae(truth, given, np.load("y.npy")) < 2 * nmae(truth, given, np.load("local.npy"))


def test_the_mask_raises_the_rank_by_the_number_of_vectors(gapless):
    np.save("x.npy", low_rank(80, 50, 3) * np.logspace(-9, 9, 50))
    told = gapless.json("mask x.npy --key-file my.key --public-count 7 -o masked.npy")
    masked = np.load("masked.npy")
    assert np.linalg.matrix_rank(masked) == 10
    assert masked.std(0).min() > 0.2 and masked.std(0).max() < 1.2
    assert told["device"] == "cpu"
    assert told["warnings"][0].startswith("masking is obfuscation")


def test_labels_and_known_cells_come_from_the_original(gapless, truth):
    told = round_trip(gapless, "data.csv", "filled.csv")
    given, filled = np.array(records("data.csv")), np.array(records("filled.csv"))
    assert (filled[given != ""] == given[given != ""]).all()
    assert (told["filled"], told["unfilled"], told["warnings"]) == ((given == "").sum(), 0, [])
    assert relative_error(values("filled.csv"), truth) < 0.01
    assert re.fullmatch(r"([-+.,\de\n]|NaN)+", gapless("mask data.csv --key-file my.key").stdout)


def test_awkward_columns_are_filled_as_they_are_locally(gapless):
    truth = np.abs(low_rank(300, 1, 1)) * np.linspace(1, 2, 40)
    truth[:, :10] *= 1e9
    truth[:, 10] += 1e9
    truth[:, 11], truth[:, 12] = 0, 7.5
    truth[::5, 14:] = truth[::5, :10] = 0
    truth[::5, 10] = 1e9
    given = with_holes(truth, 0.2)
    given[:, 13] = given[50] = np.nan
    given[7, 20] = 1e12
    np.save("x.npy", given)
    told = round_trip(gapless, "x.npy", "y.npy", filling="--method als")
    bare = gapless.json("unmask completed.npy --key-file my.key -o bare.npy")
    assert all("no known value in column 14" in each["warnings"] for each in (told, bare))
    assert told["unfilled"] == 300 + 39
    for filled in np.load("y.npy"), np.load("bare.npy"):
        assert np.isnan(filled[:, 13]).all() and np.isnan(filled[50]).all()
        assert filled[7, 20] == pytest.approx(1e12) and np.nanmin(filled) >= 0
        misses = np.where(np.isnan(given), np.abs(filled - truth), 0)
        misses[:, 13] = misses[50] = 0
        assert (misses.mean(0) <= 0.01 * truth.std(0)).all()


def test_the_owner_is_told_what_will_spoil_the_fills(gapless):
    def warnings(cells, reading=""):
        np.save("x.npy", cells)
        return gapless.json(f"mask x.npy --key-file my.key -o m.npy {reading}")["warnings"][1:]

    given = with_holes(low_rank(200, 60, 2) + 10, 0.2)
    assert warnings(given) == []
    blocks, corrupt = given.copy(), given.copy()
    blocks[:100, 30:] = blocks[100:, :30] = np.nan
    assert "2 blocks" in warnings(blocks)[0]
    corrupt[77] *= 1e6
    assert "time step 78" in warnings(corrupt, "--time-axis 0")[0]
    given[:100] *= 1e9
    assert "some rows are vastly larger" in warnings(given)[-1]


def test_float32_stays_float32(gapless, truth):
    np.save("x.npy", values("data.csv").astype(np.float32))
    round_trip(gapless, "x.npy", "y.npy")
    assert np.load("masked.npy").dtype == np.load("y.npy").dtype == np.float32
    assert relative_error(np.load("y.npy"), truth) < 0.01


def test_series_along_rows_are_masked_as_columns(gapless, truth):
    np.save("x.npy", values("data.csv").T)
    round_trip(gapless, "x.npy", "y.npy", reading="--time-axis 1")
    assert np.load("masked.npy").shape == truth.shape
    assert relative_error(np.load("y.npy"), truth.T) < 0.01
    message = gapless.refuses("unmask completed.npy --original x.npy --key-file my.key")
    assert "200 x 60" in message and "same options" in message


def test_a_long_series_gains_its_lines_even_in_a_blackout(gapless):
    truth = 50 + np.sin(np.arange(100) / 20)[:, None] * np.arange(1, 41)
    given = with_holes(truth, 0.2)
    given[40:42] = np.nan
    lines = (f"{row},s{column},{given[row, column]}" for row, column in np.argwhere(given == given))
    write("polls.csv", "step,series,value", *lines)
    told = round_trip(gapless, "polls.csv", "filled.csv")
    assert any("2 steps" in warning for warning in told["warnings"])
    filled = records("filled.csv")[1:]
    assert len(filled) == truth.size
    for step, series, value, _ in filled:
        assert float(value) == pytest.approx(truth[int(step), int(series[1:])], abs=1)


def test_a_sparse_table_stays_sparse(gapless, truth):
    given = values("data.csv")
    cells = np.argwhere(given == given)
    lines = (f"{200 * row + 1} {700 * column + 1} {given[row, column]}" for row, column in cells)
    write(
        "x.mtx",
        "%%MatrixMarket matrix coordinate real general",
        f"50000 50000 {len(cells)}",
        *lines,
    )
    assert ".mtx" in gapless.refuses("mask x.mtx --key-file my.key -o masked.csv")
    assert ".mtx" in gapless.refuses("mask x.mtx --key-file my.key -o masked.npy")
    round_trip(gapless, "x.mtx", "y.mtx", ending="mtx")
    gapless("unmask completed.mtx --key-file my.key -o bare.mtx")
    for name in "y.mtx", "bare.mtx":
        rows, columns, filled = np.loadtxt(name, skiprows=2).T
        assert relative_error(filled[np.lexsort((columns, rows))], truth.ravel()) < 0.01


def test_owners_join_their_columns_and_get_their_own_back(gapless):
    truth = low_rank(200, 60, 3)
    np.savetxt("public.csv", np.random.default_rng(3).random((200, 4)) * 1e6, delimiter=",")
    for owner, columns in enumerate(np.hsplit(with_holes(truth, 0.3), 3)):
        np.save(f"x{owner}.npy", columns * 1000**owner)
        gapless(f"mask x{owner}.npy --key-file {owner}.key --public public.csv -o m{owner}.npy")
    np.save("joined.npy", np.hstack([np.load(f"m{owner}.npy") for owner in range(3)]))
    gapless("fill joined.npy -o completed.npy")
    for owner, columns in enumerate(np.hsplit(np.load("completed.npy"), 3)):
        np.save(f"c{owner}.npy", columns)
        gapless(f"unmask c{owner}.npy --key-file {owner}.key --original x{owner}.npy -o y.npy")
        assert relative_error(np.load("y.npy"), np.hsplit(truth, 3)[owner] * 1000**owner) < 0.01
    assert "does not match" in gapless.refuses("unmask c1.npy --key-file 0.key --original x0.npy")
    assert "--original" in gapless.refuses("unmask c1.npy --key-file 0.key")
