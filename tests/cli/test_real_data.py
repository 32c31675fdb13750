"""Public data sets that may not be copied into the project; GAPLESS_DATA names their folder."""

import os
from pathlib import Path

import numpy as np
import pytest
from tables import events, nmae, records, values, with_holes, write, write_wide

DATA = Path(os.environ.get("GAPLESS_DATA", Path(__file__).resolve().parents[3] / "shared" / "data"))


def path_of(name):
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not at hand; set GAPLESS_DATA")
    return DATA / name


def read(name):
    return np.genfromtxt(path_of(name), delimiter=",", skip_header=1)[:, 1:]


def test_planetlab_latencies(gapless):
    truth = read("latency/planetlab.csv.gz")
    upper = np.triu(np.random.RandomState(1).rand(*truth.shape) < 0.8, 1)
    given = np.where(upper | upper.T, np.nan, truth)
    np.save("x.npy", given)
    told = gapless.json("fill x.npy -o y.npy --method als")
    error = nmae(truth, given, np.load("y.npy"))
    assert error <= 0.0996
    assert told["holdout"]["nmae"] == pytest.approx(error, rel=0.2)


def test_geant_traffic_by_low_rank_alone(gapless):
    truth = read("geant/traffic.csv.gz")[-2016:]
    given = with_holes(truth, 0.4)
    np.save("x.npy", given)
    gapless("fill x.npy -o y.npy --method als --time-axis 0")
    holes = np.isnan(given) & ~np.isnan(truth)
    assert nmae(truth[holes], given[holes], np.nan_to_num(np.load("y.npy"))[holes]) <= 0.2454


def coverage(truth, cells_file):
    """The rows and columns must be named as `write_wide` names them."""
    cells = records(cells_file)[1:]
    wanted = np.array([truth[int(cell[0]), int(cell[1][1:])] for cell in cells])
    lower, upper = np.array([cell[3:5] for cell in cells], float).T
    return ((lower <= wanted) & (wanted <= upper))[~np.isnan(wanted)].mean()


@pytest.mark.parametrize(
    ("name", "period"),
    [("hangzhou/passengers.csv.gz", 108), ("latency/seattle.csv.gz", None)],
)
def test_series_that_only_count_their_steps(gapless, name, period):
    truth = read(name)[:, :80]
    given = with_holes(truth, 0.4)
    write_wide("x.csv", given)
    told = gapless.json("fill x.csv -o y.csv --cells cells.csv --effort fast")
    assert (told["method"], told["period"]) == ("blend", period)
    holes = np.isnan(given) & ~np.isnan(truth)
    error = nmae(truth[holes], given[holes], values("y.csv")[holes])
    assert error < told["holdout"]["baseline_nmae"]
    assert told["holdout"]["nmae"] == pytest.approx(error, rel=0.2)
    assert 0.86 <= coverage(truth, "cells.csv") <= 0.94


def test_geant_traffic_with_its_corrupt_step_and_skipped_times(gapless):
    name = "geant/traffic.csv.gz"
    truth = read(name)[:600]
    times = np.loadtxt(DATA / name, str, delimiter=",", skiprows=1, usecols=0, max_rows=600)
    given = with_holes(truth, 0.4)
    lines = (",".join([time, *map(str, row)]) for time, row in zip(times, given, strict=True))
    write("x.csv", ",".join(["time", *(f"s{at}" for at in range(truth.shape[1]))]), *lines)
    told = gapless.json("fill x.csv -o y.csv --effort fast")
    assert told["period"] == 96
    corrupt = "2005-01-24 02:45:00"
    assert any(f"'{corrupt}', taken to be corrupt" in warning for warning in told["warnings"])
    holes = np.isnan(given) & ~np.isnan(truth) & (times != corrupt)[:, None]
    assert nmae(truth[holes], given[holes], np.nan_to_num(values("y.csv"))[holes]) < 0.12


def test_added_events_rank_among_the_real_ones_of_abilene(gapless):
    cells = read("abilene/traffic.csv.gz")
    random = np.random.default_rng(0)
    heights = 4 * cells.std(axis=0)
    added = [
        (random.integers(144), random.integers(2000), random.integers(3, 13)) for _ in range(50)
    ]
    for column, first, length in added:
        cells[first : first + length, column] += heights[column]
    write_wide("x.csv", with_holes(cells, 0.2))
    gapless("anomalies x.csv --top 100 -o events.csv")
    listed = {
        (name, row) for name, start, end, _ in events("events.csv") for row in range(start, end + 1)
    }
    hits = [
        any((f"s{column}", first + step) in listed for step in range(length))
        for column, first, length in added
    ]
    assert sum(hits) >= 30


def test_the_corrupt_step_of_geant_ranks_first_and_only_once(gapless):
    gapless(f"anomalies {path_of('geant/traffic.csv.gz')} --top 100 -o events.csv")
    starts = [line[1] for line in records("events.csv")[1:]]
    assert starts[0] == "2005-01-24 02:45:00" and starts.count(starts[0]) == 1
