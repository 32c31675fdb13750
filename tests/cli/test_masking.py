"""Masking a table, filling it elsewhere, and unmasking the result."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from tables import low_rank, nmae, records, values, with_holes, write, write_wide

DATA = Path(__file__).parent / "data"
QUICKLY = "--method als --effort fast"


def relative_error(found, truth):
    return np.linalg.norm(found - truth) / np.linalg.norm(truth)


def round_trip(gapless, name, output, reading="", masking="", filling=QUICKLY, ending="npy"):
    gapless(f"mask {name} --key-file my.key -o masked.{ending} {reading} {masking}")
    gapless(f"fill masked.{ending} -o completed.{ending} {filling}")
    return gapless.json(
        f"unmask completed.{ending} --original {name} --key-file my.key -o {output} {reading}"
    )


@pytest.fixture
def truth(gapless):
    """Writes data.csv, with a third of it missing."""
    whole = low_rank(200, 60, 3)
    write_wide("data.csv", with_holes(whole, 0.3), "id")
    return whole


@pytest.fixture
def completed(gapless, truth):
    round_trip(gapless, "data.csv", "filled.csv")


@pytest.mark.parametrize("count", [4, 20])
def test_auto_finds_the_higher_rank_and_the_table_comes_back_exactly(gapless, count):
    truth = low_rank(1000, 1000, 10)
    np.save("x.npy", with_holes(truth, 0.5))
    gapless(f"mask x.npy --key-file my.key --public-count {count} -o masked.npy")
    assert gapless.json("fill masked.npy -o completed.npy --tolerance 1e-12")["rank"] == 10 + count
    gapless("unmask completed.npy --original x.npy --key-file my.key -o y.npy")
    assert relative_error(np.load("y.npy"), truth) < 1e-10


def test_noise_grows_only_a_little(gapless):
    truth = low_rank(300, 300, 4) / 2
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
    gapless("unmask completed.npy --key-file my.key -o bare.npy")
    assert told["unfilled"] == 300 + 39
    for filled in np.load("y.npy"), np.load("bare.npy"):
        assert np.isnan(filled[:, 13]).all() and np.isnan(filled[50]).all()
        assert filled[7, 20] == pytest.approx(1e12) and np.nanmin(filled) >= 0
        misses = np.where(np.isnan(given), np.abs(filled - truth), 0)
        misses[:, 13] = misses[50] = 0
        assert (misses.mean(0) <= 0.01 * truth.std(0)).all()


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


def test_a_wrong_key_or_original_is_found(gapless, completed):
    gapless("mask data.csv --key-file other.key -o other.npy")
    line = "unmask completed.npy -o y.csv --key-file"
    assert "does not match" in gapless.refuses(f"{line} other.key --original data.csv")
    assert "--original" in gapless.refuses(f"{line} other.key")

    given = values("data.csv")
    row = np.nanargmax(given[:, 9])
    edited = given.copy()
    edited[row, 9] += 1
    write_wide("edited.csv", edited, "id")
    assert f"row '{row}', column 's9'" in gapless.refuses(f"{line} my.key --original edited.csv")
    write_wide("alike.csv", given + np.random.default_rng(4).normal(0, 0.2, given.shape), "id")
    assert "does not match" in gapless.refuses(f"{line} my.key --original alike.csv")


def test_another_tool_may_round_or_estimate_the_known_cells(gapless):
    truth = low_rank(200, 60, 3)
    given = with_holes(truth + np.random.default_rng(2).normal(0, 0.3, truth.shape), 0.2)
    np.save("x.npy", given)
    round_trip(gapless, "x.npy", "y.npy")
    np.savetxt("rounded.csv", np.load("completed.npy"), "%.3f", ",")
    left, sizes, right = np.linalg.svd(np.load("completed.npy"))
    np.save("smooth.npy", left[:, :7] * sizes[:7] @ right[:7])
    gapless("unmask rounded.csv --key-file my.key -o bare.npy")
    assert "--original" in gapless.refuses("unmask smooth.npy --key-file my.key")
    for name, warns in [("rounded.csv", False), ("smooth.npy", True)]:
        told = gapless.json(f"unmask {name} --key-file my.key --original x.npy -o z.npy")
        assert bool(told["warnings"]) == warns
        assert (np.load("z.npy") == given)[given == given].all()
        assert nmae(truth, given, np.load("z.npy")) < 1.2 * nmae(truth, given, np.load("y.npy"))


def test_a_like_table_of_another_day_is_not_taken_for_an_estimate(gapless, completed):
    random = np.random.default_rng(6)
    for day in "monday", "tuesday":
        write_wide(f"{day}.csv", values("data.csv") + random.normal(0, 0.2, (200, 60)), "id")
    round_trip(gapless, "monday.csv", "y.csv")
    line = "unmask completed.npy --key-file my.key --original tuesday.csv"
    assert "does not match" in gapless.refuses(line)


def test_the_key_is_secret_whatever_the_seed_and_is_never_replaced(gapless, truth):
    for name in "ab":
        told = gapless.json(f"mask data.csv --key-file {name}.key --seed 1 -o {name}.npy")
        assert told["key_is_new"] and os.stat(f"{name}.key").st_mode & 0o777 == 0o600
    assert not np.allclose(np.load("a.npy"), np.load("b.npy"), equal_nan=True)

    key = Path("a.key").read_bytes()
    os.chmod("a.key", 0o644)
    assert "chmod 600" in gapless("mask data.csv --key-file a.key --threads 1 -o again.npy").stderr
    assert Path("again.npy").read_bytes() == Path("a.npy").read_bytes()
    assert Path("a.key").read_bytes() == key
    for name in "a.key", "new.key":
        assert "also an input" in gapless.refuses(f"mask data.csv --key-file {name} -o {name}")
    assert "also an input" in gapless.refuses("unmask a.npy --key-file a.key -o a.key")


def test_a_key_serves_later_tables_of_its_columns_only(gapless, completed):
    later = low_rank(150, 60, 3)
    names = [f"s{column}" for column in range(60)]
    write_wide("later.csv", with_holes(later, 0.3), "id", names[::-1])
    round_trip(gapless, "later.csv", "y.csv")
    assert relative_error(values("y.csv"), later) < 0.01
    assert "--original" in gapless.refuses("unmask completed.npy --key-file my.key")

    write_wide("grown.csv", later * 1e6, "id")
    assert "hundredfold" in gapless("mask grown.csv --key-file my.key").stderr
    write_wide("renamed.csv", later, "id", [*names[1:], "new"])
    assert "no column 'new'" in gapless.refuses("mask renamed.csv --key-file my.key")
    write_wide("fewer.csv", later[:, 1:], "id")
    assert "it has 60, and the table has 59" in gapless.refuses("mask fewer.csv --key-file my.key")
    assert "4 public vectors, not 5" in gapless.refuses(
        "mask data.csv --key-file my.key --public-count 5"
    )


def test_other_vectors_than_the_keys_must_be_named_again(gapless, truth):
    random = np.random.default_rng(5)
    for name, rows in ("first", 200), ("second", 200), ("short", 100):
        np.save(f"{name}.npy", random.normal(size=(rows, 3)))
    gapless("mask data.csv --key-file my.key --public first.npy")
    gapless("mask data.csv --key-file my.key --public second.npy -o masked.npy")
    line = "unmask masked.npy --key-file my.key --original data.csv"
    assert "public vectors" in gapless.refuses(line)
    assert "no fill for" in gapless(f"{line} --public second.npy").stderr
    write_wide("short.csv", truth[:100], "id")
    assert "--public" in gapless.refuses("mask short.csv --key-file my.key")
    gapless("mask short.csv --key-file my.key --public short.npy")


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (np.s_[5], 0, "row 6 of the public vectors is zero"),
        (np.s_[5], 1e-12, "row 6 of the public vectors is zero"),
        (np.s_[5, 1], np.nan, "vector 2 has no finite number in row 6"),
        (np.s_[5, 1], np.inf, "public.npy"),
        (np.s_[:, 1], 0, "vector 2 is zero"),
    ],
)
def test_unfit_vectors_are_refused_and_leave_no_key(gapless, truth, place, value, words):
    vectors = np.random.default_rng(0).normal(size=(200, 4))
    vectors[place] = value
    np.save("public.npy", vectors)
    assert words in gapless.refuses("mask data.csv --key-file my.key --public public.npy -o m.npy")


def test_bad_requests_are_refused_and_leave_no_key(gapless, truth):
    np.save("public.npy", np.ones((199, 2)))
    np.save("empty.npy", np.full((4, 4), np.nan))
    for line, words in {
        "data.csv --public public.npy": "199 rows and the table has 200",
        "data.csv --public public.npy --public-count 3": "leave out --public-count",
        "data.csv --public-count 0": "1 to 256",
        "data.csv --public-count 100000": "1 to 256",
        "empty.npy": "empty.npy",
        "absent.csv": "absent.csv",
    }.items():
        assert words in gapless.refuses(f"mask {line} --key-file my.key -o m.npy")
    assert "--key-file" in gapless.refuses("mask data.csv -o m.npy")
    assert "--key-file" in gapless.refuses("mask data.csv --key-file - -o m.npy")


def test_a_table_beyond_the_memory_is_refused(gapless):
    np.save("x.npy", np.ones((2000, 1000)))
    assert "memory" in gapless.refuses("mask x.npy --key-file my.key -o m.npy --memory 24M")


def test_too_many_vectors_for_the_known_cells_are_warned_of(gapless, truth):
    assert (
        "of the table are too few" in gapless("mask data.csv --key-file a --public-count 20").stderr
    )
    thin = values("data.csv")
    thin[3, 2:] = np.nan
    write_wide("thin.csv", thin, "id")
    assert "of row '3' are too few" in gapless("mask thin.csv --key-file b").stderr


def test_a_damaged_or_foreign_key_is_refused(gapless, completed):
    key = Path("my.key").read_bytes()
    for content, words in [
        (key[:-20] + bytes([key[-20] ^ 1]) + key[-19:], "the key is damaged"),
        (key[: len(key) // 2], "cut short"),
        (key[:8] + b"\2" + key[9:], "newer Gapless"),
        ((DATA / "version1.model").read_bytes(), "not a key"),
        (b"", "bad.key"),
    ]:
        Path("bad.key").write_bytes(content)
        assert words in gapless.refuses("unmask completed.npy --key-file bad.key")
        assert words in gapless.refuses("mask data.csv --key-file bad.key")
    assert "error: absent.key" in gapless.refuses("unmask completed.npy --key-file absent.key")


def test_a_key_of_version_1_still_unmasks(gapless):
    for name in "version1.key", "version1-masked.csv":
        shutil.copy(DATA / name, name)
    gapless("unmask version1-masked.csv --key-file version1.key -o y.npy")
    assert np.load("y.npy") == pytest.approx(np.arange(1, 13).reshape(4, 3), abs=1e-12)
