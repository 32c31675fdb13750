"""Keys and public vectors: what they fit, and what is refused."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from archives import rewrite_manifest
from round_trips import relative_error, round_trip, write_data
from tables import low_rank, nmae, values, with_holes, write, write_wide

DATA = Path(__file__).parent / "data"


@pytest.fixture
def truth(gapless):
    return write_data()


@pytest.fixture
def completed(gapless, truth):
    round_trip(gapless, "data.csv", "filled.csv")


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
        assert any("% of their spread" in warning for warning in told["warnings"]) == warns
        assert (np.load("z.npy") == given)[given == given].all()
        assert nmae(truth, given, np.load("z.npy")) < 1.2 * nmae(truth, given, np.load("y.npy"))


def test_estimates_of_known_cells_never_pass_under_vectors_that_keys_may_share(gapless):
    random = np.random.default_rng(2)
    np.save("x.npy", low_rank(200, 60, 3) + random.normal(0, 0.3, (200, 60)))
    np.save("public.npy", random.normal(size=(200, 4)))
    gapless("mask x.npy --key-file my.key --public public.npy -o masked.npy")
    left, sizes, right = np.linalg.svd(np.load("masked.npy"))
    np.save("smooth.npy", left[:, :7] * sizes[:7] @ right[:7])
    assert "copy them" in gapless.refuses("unmask smooth.npy --key-file my.key --original x.npy")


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


def test_no_output_replaces_a_key_or_an_identity(gapless, truth):
    gapless("mask data.csv --key-file my.key -o masked.npy")
    gapless("identity -o me.key")
    Path("link.csv").symlink_to("my.key")
    for secret in "my.key", "me.key", "link.csv":
        for line in "mask data.csv --key-file new.key -o", "fill data.csv -o y.csv --save":
            assert f"{secret}: is a key" in gapless.refuses(f"{line} {secret}")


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


def test_a_slip_in_the_first_vector_does_not_make_it_labels(gapless, truth):
    cells = np.random.default_rng(0).normal(size=(200, 3)).astype(str)
    line = "mask data.csv --key-file my.key --public public.csv -o m.npy"
    cells[5, 0] = "0.5o"
    write("public.csv", "a,b,c", *map(",".join, cells))
    assert 'public.csv: the first column has "0.5o"' in gapless.refuses(line)
    cells[:, 0] = [f"host{row}" for row in range(200)]
    write("public.csv", "a,b,c", *map(",".join, cells))
    assert gapless.json(line)["public_count"] == 2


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


def test_a_key_that_claims_a_vast_table_is_refused_at_once(gapless, completed):
    rewrite_manifest(Path("my.key"), lambda manifest: manifest["numbers"].update(rows=2**31 - 1))
    complaint = gapless.refuses("unmask completed.npy --key-file my.key --memory 1G")
    assert "the table of the key my.key" in complaint


def test_a_key_of_version_1_still_unmasks(gapless):
    for name in "version1.key", "version1-masked.csv":
        shutil.copy(DATA / name, name)
    gapless("unmask version1-masked.csv --key-file version1.key -o y.npy")
    assert np.load("y.npy") == pytest.approx(np.arange(1, 13).reshape(4, 3), abs=1e-12)
