import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM
from owners import Owners
from server import Server
from tables import low_rank, nmae, records, values, with_holes, write, write_wide
from test_real_data import read


@pytest.fixture(scope="module")
def server():
    with Server("--threads 1 --max-idle 5m") as running:
        yield running


@pytest.fixture
def owners(gapless, server):
    with Owners(gapless, server) as three:
        yield three


def noisy(rows, columns, rank=3):
    noise = np.random.default_rng(5).normal(size=(rows, columns))
    return low_rank(rows, columns, rank) + 0.1 * noise


def with_plain_sums(owners):
    program = PROGRAM.with_name("federate_plainly")
    if not program.exists():
        pytest.skip("federate_plainly is built with the tests; run scripts/test.sh")
    paths = [f"{name}{stem}.npy" for name in owners.names for stem in ("", ".plain")]
    subprocess.run([program, *paths], check=True, timeout=600)
    return owners.filled("plain")


@pytest.mark.parametrize("count", [3, 8])
def test_owners_match_one_process_with_plain_sums(gapless, server, count):
    truth = noisy(120, 90)
    given = with_holes(truth, 0.5)
    with Owners(gapless, server, count) as owners:
        owners.deal(given)
        told = owners.run()
    filled = owners.filled()
    assert np.array_equal(filled[~np.isnan(given)], given[~np.isnan(given)])
    assert nmae(truth, given, filled) < 0.08
    assert {(each["rank"], each["owners"], each["device"]) for each in told} == {(3, count, "cpu")}
    assert sum(each["filled"] for each in told) == np.isnan(given).sum()
    reported = np.mean([each["holdout"]["nmae"] for each in told])
    assert reported == pytest.approx(nmae(truth, given, filled), rel=0.25)
    assert np.abs(filled - with_plain_sums(owners)).max() < 1e-6


@pytest.mark.parametrize(("count", "removed"), [(3, 0.9), (8, 0.8)])
def test_wsdream_is_filled_about_as_well_as_by_als(gapless, server, count, removed):
    truth = read("latency/wsdream.csv.gz")
    given = with_holes(truth, removed)
    np.save("whole.npy", given)
    gapless("fill whole.npy -o als.npy --method als")
    with Owners(gapless, server, count) as owners:
        owners.deal(given)
        owners.run()
    hidden = np.isnan(given) & ~np.isnan(truth)
    ours, als = (np.abs(fill - truth)[hidden] for fill in (owners.filled(), np.load("als.npy")))
    assert np.nanmean(ours) < 1.05 * np.nanmean(als)
    assert np.nanmax(np.abs(owners.filled() - with_plain_sums(owners))) < 1e-6


def test_an_exact_table_gets_its_rank_at_any_number_of_threads(owners):
    truth = low_rank(400, 360, 5)
    given = with_holes(truth, 0.2)
    owners.deal(given)
    assert owners.run("--threads 1")[0]["rank"] == 5
    first = owners.filled()
    assert nmae(truth, given, first) < 1e-3
    owners.run("--threads 3")
    assert owners.filled().tobytes() == first.tobytes()


def test_given_settings_skip_the_search(owners):
    owners.deal(with_holes(noisy(60, 45), 0.3))
    searched = owners.run()[0]
    given = owners.run("--rank 4 --ridge 1.5")[0]
    assert (given["rank"], given["ridge"]) == (4, 1.5)
    assert given["rounds"] < searched["rounds"] / 2
    lowered = owners.run("--rank 50 --ridge 1")[0]
    assert lowered["rank"] == 45
    assert any("lowered to 45" in warning for warning in lowered["warnings"])


def test_rows_are_matched_by_label_and_come_back_in_their_order(owners):
    truth = noisy(80, 45)
    given = with_holes(truth, 0.4)
    owners.ending = "csv"
    orders = [np.random.default_rng(seat).permutation(80) for seat in range(3)]
    for seat, (name, order) in enumerate(zip(owners.names, orders, strict=True)):
        cells = np.char.mod("%.3f", given[:, seat::3])
        lines = (",".join([f"host {row}", *cells[row]]).replace("nan", "NA") for row in order)
        write(f"{name}.csv", ",".join(["host", *(f"{name}{at}" for at in range(15))]), *lines)
    owners.run()
    for seat, (name, order) in enumerate(zip(owners.names, orders, strict=True)):
        before, after = np.array(records(f"{name}.csv")), np.array(records(f"{name}.filled.csv"))
        assert np.array_equal(after[before != "NA"], before[before != "NA"])
        mine = np.s_[order, seat::3]
        assert nmae(truth[mine], given[mine], values(f"{name}.filled.csv")) < 0.1


def test_empty_rows_and_columns_and_limits(owners):
    truth = np.maximum(noisy(60, 45), 0)
    given = with_holes(truth, 0.3)
    given[:, 2] = given[7] = given[9, :15] = np.nan
    given[:, 4] = np.where(np.isnan(given[:, 4]), np.nan, 2.5)
    owners.deal(given)
    told = owners.run(carol="--min 0.25 --max 1 --report carol.html")
    filled = owners.filled()
    empty = np.zeros(given.shape, bool)
    empty[:, 2] = empty[7] = True
    assert np.array_equal(np.isnan(filled), empty)
    assert told[0]["unfilled"] == 60 + 14
    assert {"no known value in column 3", "no known value in row 8"} <= set(told[0]["warnings"])
    assert np.nanmin(filled) == 0
    assert set(np.delete(filled[:, 4], 7)) == {2.5}
    fills = filled[:, 30:][np.isnan(given[:, 30:])]
    assert (np.nanmin(fills), np.nanmax(fills)) == (0.25, 1)
    assert Path("carol.html").read_text().lower().startswith("<!doctype html>")


def test_a_step_that_no_owner_knows_lies_between_its_neighbours(owners):
    steps = np.arange(100)[:, None]
    truth = 5 + np.sin(steps / 9 + np.arange(30))
    given = with_holes(truth, 0.2)
    given[40] = np.nan
    owners.ending = "csv"
    for seat, name in enumerate(owners.names):
        write_wide(f"{name}.csv", given[:, seat::3])
    told = owners.run()
    assert any("blackout" in warning for warning in told[1]["warnings"])
    assert np.abs(values("bob.filled.csv") - truth[:, 1::3]).max() < 0.02


def test_a_corrupt_step_spoils_nothing_and_a_vast_row_is_warned_of(owners):
    truth = noisy(100, 45) + 10
    given = with_holes(truth, 0.3)
    given[77] *= 1e6
    owners.deal(given)
    settings = "--rank 3 --ridge 0.3"
    assert "some rows are vastly larger" in owners.run(settings)[0]["warnings"][0]
    assert "time step 78" in owners.run(f"{settings} --time-axis 0")[0]["warnings"][0]
    assert np.array_equal(owners.filled()[77, given[77] > 0], given[77, given[77] > 0])
    assert nmae(truth, given, owners.filled()) < 0.02


def test_owners_of_one_column_of_one_row_or_of_constants(owners):
    truth = low_rank(200, 3, 1) + 10
    given = with_holes(truth, 0.1)
    owners.deal(given)
    assert all(each["holdout"]["cells"] > 0 for each in owners.run())
    assert np.nanmedian(np.abs(owners.filled() - truth)[np.isnan(given)]) < 0.05

    owners.deal(np.where(np.isnan(given), np.nan, 7.0))
    owners.run()
    assert np.nanmin(owners.filled()) == np.nanmax(owners.filled()) == 7

    owners.deal(np.array([[1.0, 2, 3, 4, 5, 6]]))
    assert owners.run()[0]["holdout"] is None
    assert owners.filled().tolist() == [[1, 2, 3, 4, 5, 6]]


def test_a_token_is_asked_for_and_the_log_holds_no_key(gapless):
    write("token", "a-token-that-is-long-enough-for-a-test")
    os.chmod("token", 0o600)
    with Server("--token-file token") as server, Owners(gapless, server) as owners:
        owners.deal(with_holes(noisy(30, 12), 0.2))
        assert "token" in gapless.refuses(owners.line("alice"))
        owners.run("--token-file token --rank 1 --ridge 1")
        log = server.stop()
    assert "finished" in log
    assert not any(owner[part] in log for owner in owners.group["owners"] for part in owner)
