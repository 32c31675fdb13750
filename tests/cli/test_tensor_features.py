"""`gapless features` on .tns files."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from networks import public
from tables import write

ENTRIES = ["1 1 1 1.0", "1 4 2 -2.5", "3 2 1 3e2", "2 2 2 4"]
BARE = [entry[:5] for entry in ENTRIES]


def described(gapless, line):
    result = gapless.json(f"features {line}")
    return result["features"], " ".join(result["warnings"])


def shape_of(gapless, line):
    features, warnings = described(gapless, line)
    return features["mode_sizes"], features["nnz"], warnings


@pytest.mark.parametrize(
    "header",
    [
        [],
        ["# made by", "", "% a program"],
        ["i j k value"],
        ["3", "3 4 2"],
        ["3 4", "3 4 2"],
        ["3 4 2"],
        ["sptensor", "3", "3 4 2", "4"],
    ],
)
def test_headers_are_known_by_their_form(gapless, header):
    write("t.tns", *header, *ENTRIES)
    assert shape_of(gapless, "t.tns") == ([3, 4, 2], 4, "")


@pytest.mark.parametrize("header", [["3", "9 9 9"], ["3 4", "9 9 9"], ["9 9 9 4"]])
def test_a_header_gives_the_sizes_and_the_order(gapless, header):
    write("t.tns", *header, *BARE)
    assert shape_of(gapless, "t.tns") == ([9, 9, 9], 4, "")


def test_every_doubt_is_named_with_the_option_that_settles_it(gapless):
    for lines, guess, option, settled in [
        (BARE, [3, 4], "--order 3", [3, 4, 2]),
        (["0 1 1 1.5", "2 3 2 1.5"], [3, 3, 2], "--index-base 0", [3, 4, 3]),
        (["9 9 9 4", *ENTRIES], [9, 9, 9], "--header-lines 0", [9, 9, 9]),
        (["3 7 8 9", *ENTRIES], [3, 7, 8], "--header-lines 1", [3, 4, 2]),
    ]:
        write("t.tns", *lines)
        sizes, _, warnings = shape_of(gapless, "t.tns")
        assert sizes == guess and option in warnings
        sizes, _, warnings = shape_of(gapless, f"t.tns {option}")
        assert (sizes, warnings) == (settled, "")


def test_other_spellings_give_the_same_features(gapless):
    write("t.tns", *ENTRIES)
    expected = described(gapless, "t.tns")
    text = Path("t.tns").read_text()
    Path("t.tns.gz").write_bytes(gzip.compress(text.encode()))
    Path("wide.tns").write_bytes(
        text.replace(" ", "\t ").replace("\n", " # so\r\n").encode("utf-16")
    )
    np.savetxt("floats.tns", np.loadtxt("t.tns") - [1, 1, 1, 0])
    write("more.tns", *ENTRIES[::-1], "1 2 1 0", "2 1 1 0.5", "1 1 1 7", "2 1 1 -0.5")
    for name in ["t.tns.gz", "wide.tns", "floats.tns", "more.tns"]:
        assert described(gapless, name) == expected, name
    assert (
        gapless("features - --as tensor --only nnz --json", input=text).stdout.count('"nnz"') == 1
    )


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        ([*ENTRIES, "# cut", "2 2"], 6, "has 2 fields"),
        ([*ENTRIES, "1 1 1 1 1"], 5, "has 5 fields"),
        ([*ENTRIES, "1 -1 1 1.0"], 5, '"-1" is no index'),
        ([*ENTRIES, "1 1.5 1 1.0"], 5, '"1.5" is no index'),
        ([*ENTRIES, f"1 {2**63} 1 1.0"], 5, "is no index"),
        ([*ENTRIES, "1 1 1 1,5"], 5, "is not a number"),
        (["3", "3 3 2", *ENTRIES], 4, "past the size 3 on line 2"),
        (["3 1000000000000", "3 4 2", *ENTRIES], 2, "and 4 follow"),
        (["1 " * 70], 1, "at most 64 modes"),
    ],
)
def test_bad_lines_are_named(gapless, lines, line, cause):
    write("t.tns", *lines)
    message = gapless.refuses("features t.tns")
    assert f"t.tns, line {line}" in message and cause in message


def test_sizes_may_multiply_past_64_bits(gapless):
    size = 2**62 + 1
    write("t.tns", "1 1 1 1 1.0", f"{size} {size} {size} {size} 1.0")
    features, _ = described(gapless, "t.tns --memory 64M")
    assert features["mode_sizes"] == [size] * 4
    assert features["fiber_count"] == pytest.approx(4 * size**3, rel=1e-12)
    assert features["adj_nnz_per_slice"] == pytest.approx(2 / size**2, rel=1e-12, abs=0)


def test_a_file_of_many_pieces_is_read_alike_on_any_threads(gapless):
    cells = np.random.default_rng(0).integers(1, 90, (200_000, 3))
    write("t.tns", *(f"{i} {j} {k} 0.25" for i, j, k in cells.tolist()))
    features, _ = described(gapless, "t.tns --threads 1")
    assert features["nnz"] == len(np.unique(cells @ [8100, 90, 1]))
    assert described(gapless, "t.tns --threads 5")[0] == features


@pytest.mark.parametrize(
    ("name", "options", "header_lines", "order"),
    [
        ("3D_12031.tns", "", 2, 3),
        ("KG_JF17K_4_ids_1based.tns", "--order 5", 0, 5),
        ("med.tns.gz", "", 0, 3),
        ("small4.tns", "", 0, 4),
    ],
)
def test_public_tensors(gapless, name, options, header_lines, order):
    path = public(f"tensors/{name}")
    cells = np.unique(np.loadtxt(path, skiprows=header_lines)[:, :order].astype(int), axis=0)
    fibers = [
        np.unique(np.delete(cells, m, 1), axis=0, return_counts=True)[1] for m in range(order)
    ]
    features, warnings = described(gapless, f"{path} {options}")
    assert warnings == ""
    assert features["mode_sizes"] == cells.max(0).tolist()
    assert features["nnz"] == len(cells)
    assert features["nonempty_fiber_count"] == sum(map(len, fibers))
    assert features["max_nnz_per_fiber"] == max(counts.max() for counts in fibers)


def test_splatts_tensor_with_one_mode_from_zero_is_its_twin(gapless):
    features, warnings = described(gapless, public("tensors/small4_zeroidx.tns"))
    assert features == described(gapless, public("tensors/small4.tns"))[0]
    assert "--index-base 0" in warnings
