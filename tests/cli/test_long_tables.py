"""Long tables with several keys and values, in any order, and with times that drift."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables import records, write

FILL = "fill in.csv -o out.csv --method interpolate"
ORDERS = {"time": ["time", "host", "port"], "series": ["host", "port", "time"], "none": ["luck"]}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("jitter", [0, 9])
def test_random_polls_come_back_as_pandas_fills_them(gapless, order, jitter):
    random = np.random.default_rng([jitter, len(order)])
    times = pd.date_range("2024-06-01", periods=40, freq="5min")
    keys = ORDERS["time"]
    index = pd.MultiIndex.from_product([times, ["a", "b,c"], [1, 2, 3]], names=keys)
    full = pd.DataFrame(random.uniform(0, 1e4, (240, 2)).round(2), index, ["in", "out"])
    full.iloc[6:-6] = full.iloc[6:-6].mask(random.random((228, 2)) < 0.3)
    lines = full.dropna(how="all").reset_index()
    lines = lines.assign(luck=random.random(len(lines))).sort_values(ORDERS[order])
    lines["time"] += pd.to_timedelta(random.uniform(-jitter, jitter, len(lines)).round(3), "s")
    lines.to_csv("in.csv", index=False)
    gapless(FILL + " --ignore luck")

    out = pd.read_csv("out.csv", parse_dates=["time"])
    assert list(out) == [*lines, "in_status", "out_status"]
    assert order == "none" or out.equals(out.sort_values(ORDERS[order]))
    np.testing.assert_allclose(out["luck"].dropna(), lines["luck"])
    out = out.set_index(keys).sort_index()
    expected = full.groupby(["host", "port"]).transform(lambda series: series.interpolate())
    np.testing.assert_allclose(out[["in", "out"]], expected, rtol=1e-6)
    np.testing.assert_array_equal(out[["in_status", "out_status"]] == "filled", full.isna())


@pytest.mark.parametrize(
    ("lines", "options", "kind", "series"),
    [
        ("time,host,in,out 1,a,1,2 1,b,3,4", "", "long", 4),
        ("time,host,in,out 1,a,1,2 1,b,3,4", "--value OUT", "long", 2),
        ("time,host,in,out 1,a,1,2 1,b,3,4", "--ignore in", "long", 2),
        ("time,ifIndex,in,out 1,7,1,2 2,7,3,4 3,8,1,2", "", "long", 4),
        ("time,host,user,idle 1,a,1,2 1,b,3,4 2,a,5,6", "", "long", 4),
        ("time,source,target,bytes,flows 1,1,2,5,6 1,2,1,5,6", "", "long", 4),
        ("time,host,note,value 1,a,x,1 1,b,y,2 2,a,z,3", "", "long", 2),
        ("time,user,system,idle 1,5,1,94 2,5,2,93", "", "wide", 3),
        ("time,station,ozone,dust 1,a,1,2 2,a,3,4", "", "wide", 2),
        ("time,weather,in,out 1,dry,1,2 2,wet,3,4 3,dry,5,6", "", "wide", 2),
    ],
)
def test_obvious_roles(gapless, lines, options, kind, series):
    write("in.csv", *lines.split())
    found = gapless.json(f"inspect in.csv {options}")
    assert (found["format"], found["columns"]) == (f"{kind} CSV", series)


def test_ignored_columns_of_a_wide_table_are_only_copied(gapless):
    write("in.csv", "n,time,a,code", "1,1,1,7", "2,2,,", "3,3,3,x")
    assert "code" not in gapless(FILL + " --ignore n,code").stderr
    assert Path("out.csv").read_text() == "n,time,a,code\n1,1,1,7\n2,2,2,\n3,3,3,x\n"
    assert "--ignore" in gapless.refuses(FILL + " --ignore nothing")


def test_repeats_merge_value_by_value(gapless):
    write("in.csv", "time,host,in,out", "1,a,1,", "1,a,3,5.0", "1,b,0,0")
    assert all(part in gapless.refuses(FILL) for part in ["line 3", "a/in", "--key"])
    gapless(FILL + " --duplicates mean")
    assert [tuple(row[2:4]) for row in records("out.csv")[1:]] == [("2", "5"), ("0", "0")]


def test_several_counters_become_rates(gapless):
    base = 2**60
    polls = [(t, host) for t in [0, 1, 2, 4] for host in "ab"]
    lines = [f"{1_700_000_100 + 300 * t},{h},{base + 300 * t},{600 * t}" for t, h in polls]
    write("in.csv", "time,host,in,out", *lines)
    gapless(FILL + " --counter")
    assert {tuple(row[2:4]) for row in records("out.csv")[3:]} == {("1", "2")}


def test_more_times_than_can_be_rows(gapless):
    """Each of 12,000 ports is polled at its own moments, so only a sample of them is kept."""
    random = np.random.default_rng(0)
    step, port = np.divmod(np.arange(72_000), 12_000)
    times = 1_700_000_100 + 300 * step + random.uniform(-100, 100, step.size).round(3)
    pd.DataFrame({"time": times, "port": port, "value": step}).to_csv("in.csv", index=False)
    assert "--step" in gapless.refuses(FILL)
    gapless("fill in.csv -o out.npy --method interpolate --step 5m")
    np.testing.assert_array_equal(np.load("out.npy").ravel(), step)


def test_a_series_polled_between_two_steps_keeps_to_one_side(gapless):
    offsets = {"a": [0] * 7, "b": [1] * 7, "c": [148, 152, 149, 151, 153, 147]}
    lines = [
        f"{1_700_000_100 + 300 * step + offset},{host},{step}"
        for host, own in offsets.items()
        for step, offset in enumerate(own)
    ]
    write("in.csv", "time,host,value", *lines)
    gapless("fill in.csv -o out.npy --method interpolate --step 5m")
    assert np.load("out.npy")[:6, 2].tolist() == [0, 1, 2, 3, 4, 5]
