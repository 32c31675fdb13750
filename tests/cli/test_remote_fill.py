"""`fill --server`, against the real server."""

import stat
from pathlib import Path

import numpy as np
import pytest
from relay import Relay
from server import Server
from tables import low_rank, nmae, records, values, with_holes, write, write_wide

TRUTH = low_rank(120, 80, 3)
GIVEN = with_holes(TRUTH, 0.4)
EXACT = "--rank 3 --ridge 0 --no-offsets --tolerance 1e-12"


@pytest.fixture(scope="module")
def server():
    with Server() as running:
        yield running


@pytest.fixture
def remote(gapless, server):
    np.save("given.npy", GIVEN)
    return f"--server {server.url}"


def relative_error(filled, truth=TRUTH):
    return np.linalg.norm(filled - truth) / np.linalg.norm(truth)


def test_the_round_trip_is_exact_and_warns_in_one_line(gapless, server, remote):
    done = gapless(f"fill given.npy -o filled.npy --key-file my.key {remote} {EXACT}")
    filled = np.load("filled.npy")
    assert relative_error(filled) < 1e-9
    assert np.array_equal(filled[~np.isnan(GIVEN)], GIVEN[~np.isnan(GIVEN)])
    assert done.stderr.count("\n") == done.stderr.count("obfuscation") == 1
    assert "rank 3" in done.stdout and server.url in done.stdout
    assert stat.S_IMODE(Path("my.key").stat().st_mode) == 0o600
    server.await_metric("held_bytes", 0)


def test_a_thin_row_or_column_keeps_all_its_cells(gapless, remote):
    given = with_holes(TRUTH, 0.1)
    # Nine cells each, for three factors and four public vectors.
    given[:6] = given[:, :6] = np.nan
    for line in range(6):
        given[line, 6 + line :: 8][:9] = TRUTH[line, 6 + line :: 8][:9]
        given[6 + line :: 12, line][:9] = TRUTH[6 + line :: 12, line][:9]
    np.save("given.npy", given)
    assert gapless.json(f"fill given.npy -o filled.npy {remote} {EXACT}")["holdout"]
    assert relative_error(np.load("filled.npy")) < 1e-9


def test_steps_that_stand_in_for_blackouts_are_still_filled_exactly(gapless, remote):
    given = with_holes(TRUTH, 0.1)
    given[5::10] = np.nan
    write_wide("given.csv", given)
    told = gapless.json(f"fill given.csv -o filled.csv {remote} {EXACT}")
    filled, has_values = values("filled.csv"), ~np.isnan(given).all(axis=1)
    assert relative_error(filled[has_values], TRUTH[has_values]) < 1e-9
    assert told["holdout"]["nmae"] == pytest.approx(nmae(TRUTH, given, filled), rel=0.7)


def test_a_corrupt_step_is_no_blackout_and_smooth_series_are_better_filled_locally(gapless, remote):
    given = with_holes(100 + np.random.default_rng(2).normal(size=(300, 20)).cumsum(axis=0), 0.1)
    given[100] *= 1e6
    write_wide("given.csv", given)
    warnings = gapless(f"fill given.csv -o filled.csv --rank 2 {remote}").stderr
    assert "corrupt" in warnings and "blackout" not in warnings
    assert "straight lines err less" in warnings


def test_auto_finds_the_rank_in_float32(gapless, remote):
    np.save("given.npy", GIVEN.astype(np.float32))
    told = gapless.json(f"fill given.npy -o filled.npy {remote}")
    assert np.load("filled.npy").dtype == np.float32
    assert relative_error(np.load("filled.npy")) < 0.02
    assert (told["filled"], told["unfilled"]) == (np.isnan(GIVEN).sum(), 0)


def test_the_holdout_and_the_intervals_are_honest_and_in_the_tables_units(gapless, remote):
    truth = 1e6 * (low_rank(300, 150, 3) + 0.3 * np.random.default_rng(5).normal(size=(300, 150)))
    given = with_holes(truth, 0.3)
    np.save("given.npy", given)
    told = gapless.json(f"fill given.npy -o filled.npy --cells cells.csv --rank 3 {remote}")
    real = nmae(truth, given, np.load("filled.npy"))
    assert told["holdout"]["nmae"] == pytest.approx(real, rel=0.2)
    assert 3e5 < told["holdout"]["rmse"] < 4.5e5
    lower, upper = np.array([line[3:5] for line in records("cells.csv")[1:]], float).T
    hidden = truth[np.isnan(given)]
    assert 0.84 < np.mean((lower <= hidden) & (hidden <= upper)) < 0.96


def test_limits_gaps_and_blackouts_apply_to_unmasked_values(gapless, remote):
    truth = TRUTH + 3
    given = np.maximum(with_holes(truth, 0.2), 0)
    given[:, 3] = 7
    given[50] = given[70:90, 1] = given[:, 2] = given[1::2, 3] = np.nan
    write_wide("given.csv", given)
    line = f"fill given.csv -o filled.csv --rank 4 {remote}"
    assert "blackout" in gapless(line + " --report page.html").stderr
    filled = values("filled.csv")
    assert np.nanmin(filled) == 0
    assert np.all(np.isnan(filled).any(axis=0) == (np.arange(80) == 2))
    assert np.all(filled[:, 3] == 7)
    between = (given[49] + given[51]) / 2
    assert np.allclose(filled[50, ~np.isnan(between)], between[~np.isnan(between)], atol=1e-4)

    gapless(line + " --min 1 --max 4 --max-gap 10")
    fills = values("filled.csv")[np.isnan(given)]
    assert (np.nanmin(fills), np.nanmax(fills)) == (1, 4)
    assert np.all(np.isnan(values("filled.csv")[70:90, 1]))


def write_entries(cells, step=1):
    known = np.argwhere(~np.isnan(cells))
    entries = (f"{r * step + 1} {c * step + 1} {float(cells[r, c])!r}" for r, c in known)
    size = f"{cells.shape[0] * step} {cells.shape[1] * step} {len(known)}"
    write("given.mtx", "%%MatrixMarket matrix coordinate real general", size, *entries)


def test_a_sparse_table_travels_sparse_both_ways(gapless, server):
    write_entries(GIVEN, step=500)
    holes = np.argwhere(np.isnan(GIVEN))[:50]
    write("at.csv", "row,column", *(f"{r * 500 + 1},{c * 500 + 1}" for r, c in holes), "2,1")
    with Relay(server) as relay:
        gapless(f"fill given.mtx --at at.csv -o answers.csv --server {relay.url} {EXACT}")
        told = gapless.json(f"fill given.mtx -o filled.mtx --server {relay.url} {EXACT}")
    answers = records("answers.csv")[1:]
    assert np.allclose([float(line[2]) for line in answers[:-1]], TRUTH[tuple(holes.T)])
    assert [line[3] for line in answers] == ["filled"] * 50 + ["fallback"]
    assert told["filled"] == np.isnan(GIVEN).sum()
    assert max(len(request.body) for request in relay.requests) < 1e6


def test_a_sparse_table_is_filled_whole(gapless, remote):
    write_entries(GIVEN)
    gapless(f"fill given.mtx -o filled.npy {remote} {EXACT}")
    assert relative_error(np.load("filled.npy")) < 1e-9


def test_keys_labels_times_and_values_stay_on_the_client(gapless, server):
    lines = [
        ",".join([f"2031-05-{1 + row // 24:02}T{row % 24:02}:00:00Z", *map(repr, cells.tolist())])
        for row, cells in enumerate(GIVEN)
    ]
    write("given.csv", ",".join(["time", *(f"router{n}" for n in range(80))]), *lines)
    with Relay(server) as relay:
        gapless(f"fill given.csv -o filled.csv --key-file my.key --rank 3 --server {relay.url}")
    sent = b"".join(f"{r.target}{r.headers}".encode() + r.body for r in relay.requests)
    assert b"router" not in sent and b"2031-05" not in sent
    # The one body is the matrix that `mask` makes, but for the hidden cells.
    (body,) = [request.body for request in relay.requests if request.body]
    Path("sent.npy").write_bytes(body)
    Path("public.npy").write_bytes(server.request("GET", "/v1/public?rows=120").body)
    gapless("mask given.csv --key-file my.key --public public.npy -o masked.npy")
    upload, masked = np.load("sent.npy"), np.load("masked.npy")
    assert len(body) == Path("masked.npy").stat().st_size
    assert np.all((upload == masked) | np.isnan(upload))
    assert not np.any(upload == GIVEN)
    names = {name for request in relay.requests for name in request.headers}
    assert {name for name in names if not name.startswith("Content-")} == {
        *("Host", "Gapless-Secret", "Gapless-Instance", "Gapless-CRC32")
    }


def test_a_key_works_with_more_rows_and_with_other_servers(gapless, remote):
    np.save("early.npy", GIVEN[:90])
    gapless(f"fill early.npy -o filled.npy --key-file my.key {remote} {EXACT}")
    key = Path("my.key").read_bytes()
    for options in ["--seed 9", "--public-count 6"]:
        with Server(options) as other:
            gapless(f"fill given.npy -o filled.npy --key-file my.key --server {other.url} {EXACT}")
        assert relative_error(np.load("filled.npy")) < 1e-9
    assert Path("my.key").read_bytes() == key
    assert "also an input" in gapless.refuses(
        f"fill given.npy -o my.key --key-file my.key {remote}"
    )


def test_the_users_vectors_take_the_place_of_the_servers(gapless):
    np.save("given.npy", GIVEN)
    np.save("short.npy", np.ones((7, 1)))
    np.save("own.npy", np.random.default_rng(8).normal(size=(120, 2)))
    with Server("--public short.npy --max-rank 5") as server:
        line = f"fill given.npy -o filled.npy --server {server.url} {EXACT}"
        assert "7 rows" in gapless.refuses(line)
        assert "limit of 5" in gapless.refuses(line + " --public-count 3")
        for options in ["--public own.npy", "--public-count 1"]:
            gapless(f"{line} {options}")
            assert relative_error(np.load("filled.npy")) < 1e-9


def test_a_search_that_meets_the_servers_limit_on_the_rank_says_so(gapless):
    np.save("given.npy", GIVEN)
    with Server("--max-rank 5") as server:
        line = f"fill given.npy -o filled.npy --effort fast --server {server.url}"
        assert "limit of 5" in gapless.refuses(line + " --public-count 5")
        assert "ended at this server's limit" in gapless(line).stderr


@pytest.mark.parametrize(
    "option",
    [
        *("--method interpolate", "--method nmf", "--period 5", "--parts 2", "--partition hash"),
        *("--checkpoint state", "--save model", "--batch 2", "--join name", "--memory 100K"),
    ],
)
def test_an_option_that_cannot_work_is_refused_by_name(gapless, remote, option):
    assert option.split()[0] in gapless.refuses(f"fill given.npy -o filled.npy {remote} {option}")


@pytest.mark.parametrize("option", ["--key-file my.key", "--public-count 2", "--token-file t"])
def test_options_for_a_server_need_one(gapless, remote, option):
    assert "--server" in gapless.refuses(f"fill given.npy -o filled.npy {option}")
