"""Cumulative counters as rates."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tables import cycles, nmae, records, values, with_holes, write

START = 1709296200
FILL = "fill in.csv --counter -q -o out.csv --cells cells.csv"


def write_polls(*readings, times=None):
    times = times or range(0, 300 * len(readings), 300)
    lines = (f"{START + time},{reading}" for time, reading in zip(times, readings, strict=True))
    write("in.csv", "time,octets", *lines)


def rises(gapless, options=""):
    """Up to each poll but the first; None where it had to be filled."""
    gapless(f"{FILL} --method interpolate {options}")
    holes = {line[0] for line in records("cells.csv")}
    return [None if t in holes else round(300 * float(v), 6) for t, v in records("out.csv")[2:]]


@pytest.mark.parametrize(
    ("readings", "expected"),
    [
        ([4294967000, 200], [496]),
        ([2**64 - 296, 200], [496]),
        ([8999999000, 9000000000, 500, 1500], [1000, None, 1000]),
        ([2999999000, 3000000000, 500, 1500], [1000, None, 1000]),
        ([2**63 + 1, 2**63 + 4, 2**63 + 11], [3, 7]),
        ([10**9 * n % 2**32 for n in range(1, 8)], [10**9] * 6),
        ([10.5, 12.25, 0.5, 2.5], [1.75, None, 2]),
        ([9000, 9100, 0, 9300, 9400], [100, None, None, 100]),
    ],
)
def test_wraps_and_restarts(gapless, readings, expected):
    write_polls(*readings)
    assert rises(gapless) == expected


def test_the_width_can_be_given(gapless):
    write_polls(4294966000, 4294967000, 200)
    assert rises(gapless, "--counter-bits 64") == [1000, None]


def test_rates_use_the_true_times_of_polls(gapless):
    write_polls(20, 2990, 6070, times=[2, 299, 607])
    assert rises(gapless, "--step 5m") == [3000, 3000]


def test_a_gap_may_hide_whole_turns_or_a_restart(gapless):
    def last_rates(*readings):
        write_polls(*readings)
        gapless(f"{FILL} --method interpolate")
        return 300 * values("out.csv")[-4:-1, 0]

    turning = [10**9 * n % 2**32 for n in range(1, 12)]
    assert last_rates(*turning[:6], "", "", "", turning[9] + 40, turning[10]) == pytest.approx(
        10**9 + 10, abs=30
    )
    assert last_rates(7e9, 7e9 + 100, 7e9 + 200, "", "", 50, 150) == pytest.approx(100)


def test_gauges_keep_their_values_and_counters_get_a_hint(gapless):
    lines = (f"{START + 300 * row},{10**6 + 600 * row},{20 + row % 2}" for row in range(30))
    write("in.csv", "time,octets,heat", *lines)
    hint = gapless.json("inspect in.csv")["warnings"][0]
    assert "--counter" in hint and "octets" in hint and "heat" not in hint
    assert "heat" in gapless(FILL).stderr
    assert records("out.csv")[2][1:] == ["2", "21"]
    assert "no series is a counter" in gapless.refuses(f"{FILL} --ignore octets")


@pytest.mark.parametrize(
    ("given", "advised"),
    [
        ("", "--duplicates last --counter"),
        ("--counter", "--counter --duplicates last"),
        ("--duplicates mean", "--duplicates mean"),
    ],
)
def test_inspect_never_advises_the_mean_of_readings(gapless, given, advised):
    write_polls(*range(10**6, 10**6 + 13), times=[*range(0, 3600, 300), 3300])
    words = gapless.json(f"inspect in.csv {given}")["arguments"]
    assert words[3:-2] == advised.split()
    gapless(" ".join(words[1:]))


def test_readings_that_a_spreadsheet_has_rounded_get_a_warning(gapless):
    write_polls(*(f"{1.23456e12 + 4e7 * row:.5E}" for row in range(6)))
    assert "last digits" in gapless(FILL).stderr
    write_polls(*(f"{1234567 + row:.6e}" for row in range(6)))
    assert "last digits" not in gapless(FILL).stderr


def test_long_tables_and_exports(gapless):
    polls = [(START + 300 * row, 10**10 + 600 * row * row) for row in (0, 1, 2, 5, 6)]
    lines = (f"{time},r1,eth0,{count}" for time, count in polls)
    write("in.csv", "ts,device,port,octets", *lines)
    result = [{"metric": {"port": "eth0"}, "values": [[time, str(n)] for time, n in polls]}]
    export = {"status": "success", "data": {"resultType": "matrix", "result": result}}
    Path("in.json").write_text(json.dumps(export))
    for name in ("in.json", "in.csv --time ts --key device,port --value octets --step 5m"):
        gapless(f"fill {name} --counter --method interpolate -o out.csv")
        rates = [float(line[-2]) for line in records("out.csv")[2:]]
        assert rates == pytest.approx([2, 6, 10, 14, 18, 22])


def test_fills_add_up_to_the_counter_and_err_less(gapless):
    truth = np.rint(3e6 * cycles(300, 6)) / 300
    counts = with_holes(np.cumsum(np.rint(300 * truth), axis=0) % 2**32, 0.1)
    counts[[0, -1]] = np.cumsum(np.rint(300 * truth), axis=0)[[0, -1]] % 2**32
    rates = np.where(np.isnan(np.diff(counts, axis=0, prepend=np.nan)), np.nan, truth)
    for name, cells in (("in.csv", counts), ("rates.csv", rates)):
        lines = (",".join(map(str, [START + 300 * row, *line])) for row, line in enumerate(cells))
        write(name, "time,a,b,c,d,e,f", *lines)
    gapless(f"{FILL} --save net.model")
    filled = values("out.csv")
    assert filled[1:].sum(axis=0) == pytest.approx(truth[1:].sum(axis=0), rel=1e-7)
    gapless("fill rates.csv -q -o plain.csv")
    assert nmae(truth, rates, filled) < 0.85 * nmae(truth, rates, values("plain.csv"))
    cells = records("cells.csv")[1:]
    assert all(0 <= float(line[3]) <= float(line[2]) <= float(line[4]) for line in cells)

    write("at.csv", "time,column", ",".join(cells[-1][:2]))
    gapless("fill in.csv --counter --at at.csv -o answers.csv")
    assert float(records("answers.csv")[1][2]) == pytest.approx(float(cells[-1][2]), rel=1e-5)
    gapless("predict net.model in.csv --counter -o again.csv")
    assert values("again.csv")[1:].sum() == pytest.approx(truth[1:].sum(), rel=1e-7)
    assert gapless.json("anomalies in.csv --counter")["known"] == np.isfinite(rates).sum()


def test_compare_scores_rates(gapless):
    write_polls(*(10**6 + 300 * row for row in range(60)))
    assert gapless.json("compare in.csv --counter")["known"] == 59


def test_generated_counters_have_the_rates_of_their_truth(gapless):
    gapless("generate counters --rows 300 --columns 6 --known 1 -o polls.csv --truth truth.csv")
    assert (pd.read_csv("polls.csv", index_col=0).diff() < 0).any(axis=None)
    gapless("fill polls.csv --counter --method interpolate -o rates.csv")
    rates, truth = (pd.read_csv(name, index_col=0)[1:] for name in ("rates.csv", "truth.csv"))
    pd.testing.assert_frame_equal(rates, truth)
