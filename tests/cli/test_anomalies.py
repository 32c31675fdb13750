"""`anomalies`: what it lists, and what it does not."""

from pathlib import Path

import numpy as np
import pytest
from tables import cycles, events, records, values, with_holes, write, write_wide


def listed(gapless, cells, options="", **layout):
    write_wide("x.csv", cells, **layout)
    gapless(f"anomalies x.csv -o events.csv {options}")
    return events("events.csv")


def test_generated_events_lead_the_list_at_any_number_of_threads(gapless):
    gapless("generate traffic --events 20 -o x.csv --truth truth.csv")
    told = gapless.json("anomalies x.csv -o events.csv --normal normal.csv --threads 1")
    given, truth = values("x.csv"), values("truth.csv")
    changed = np.abs(given - truth) > 0
    header, *lines = records("x.csv")
    times = [line[0] for line in lines]
    found = records("events.csv")
    assert found[0][:6] == ["series", "start", "end", "observed", "expected", "score"]
    is_real = [
        changed[times.index(start) : times.index(end) + 1, header.index(series) - 1].any()
        for series, start, end, *_ in found[1:]
    ]
    assert sum(is_real[:20]) >= 16 and len(is_real) == told["events"] < 23
    assert [int(line[6]) > 20 for line in found[1:3]] == [True, True]
    assert np.abs(values("normal.csv") - truth).sum() < 0.06 * truth.sum()
    assert gapless("anomalies x.csv --threads 3").stdout == Path("events.csv").read_text()
    assert gapless.json("anomalies x.csv --per-day 2")["events"] == 14
    assert gapless.json("anomalies x.csv --top 99")["events"] == 99


@pytest.mark.parametrize("index", ["id", "step"])
@pytest.mark.parametrize("shape", [(10, 5), (60, 6), (8, 40), (400, 100)])
def test_rank_one_with_a_hole_and_a_spike(gapless, index, shape):
    truth = np.outer(*(np.linspace(1, 4, size) for size in shape))
    cells = truth.copy()
    cells[3, 4] = np.nan
    cells[7, 2] += 50
    assert listed(gapless, cells, "--normal normal.csv", index=index) == [("s2", 7, 7, 1)]
    assert values("normal.csv") == pytest.approx(truth, rel=0.02)


def test_cells_merge_across_holes_and_small_series_count_like_large_ones(gapless):
    cells = cycles(960, 12)
    cells[100:108, 0] -= 12
    cells[102:105, 0] = np.nan
    cells[500:502, 1] += 12
    cells[700, 2] += 15
    cells *= [1e-6, 1e9, *[1] * 10]
    assert listed(gapless, cells) == [("s0", 100, 107, 1), ("s1", 500, 501, 1), ("s2", 700, 700, 1)]


def test_a_corrupt_step_is_one_event_and_hides_no_other(gapless):
    cells = with_holes(cycles(960, 30), 0.1)
    cells[300] *= 1e6
    cells[600:603] = 0
    cells[800:804, 5] = 200
    first, second, third = listed(gapless, cells)
    assert first[1:] == (300, 300, np.isfinite(cells[300]).sum())
    assert (second[1:], third) == ((600, 602, 30), ("s5", 800, 803, 1))
    assert len(set(records("events.csv")[2][7].split("; ")) | {second[0]}) == 30


def test_outages_of_all_series_stay_events_when_they_recur(gapless):
    cells = cycles(960, 30)
    rows = list(range(50, 960, 77))
    cells[rows] -= 50
    assert sorted(event[1:] for event in listed(gapless, cells)) == [(row, row, 30) for row in rows]


def test_flat_bursty_and_regular_series_do_not_flood_the_list(gapless):
    random = np.random.default_rng(0)
    steps = np.arange(960)
    bursts = random.exponential(50, (960, 20)) * (random.random((960, 20)) < 0.02)
    nightly = random.normal(10, 1, 960) + 100 * (steps % 48 == 5)
    trend = random.normal(steps, 1)
    flat = np.full((960, 4), [0, 0, 7.0, 7.0])
    flat[40, 1] = 1
    flat[400:406, 3] = 0
    cells = np.column_stack([flat, bursts, nightly, trend, cycles(960, 30), steps * np.nan])
    assert listed(gapless, cells) == [("s3", 400, 405, 1)]


def test_a_clean_week_is_nearly_quiet(gapless):
    gapless("generate traffic -o x.csv")
    assert gapless.json("anomalies x.csv")["events"] <= 3


@pytest.mark.parametrize("first,factor", [(300, 0), (700, 0), (480, 0.2), (700, 1.5)])
def test_a_change_that_lasts_leads_the_list_as_one_event(gapless, first, factor):
    cells = cycles(960, 10)
    cells[first:, 0] *= factor
    assert listed(gapless, cells, "--top 1") == [("s0", first, 959, 1)]


def test_a_slow_leak_and_a_long_outage_of_all_series_are_listed(gapless):
    cells = cycles(960, 10)
    cells[200:450] = 0
    cells[700:, 3] += np.linspace(0, 40, 260)
    outage, leak = listed(gapless, cells)
    assert outage[1:] == (200, 449, 10)
    assert leak[0] == "s3" and 700 < leak[1] < 800 and leak[2] == 959


def test_weekends_are_normal_and_a_busy_one_is_not(gapless):
    hours = np.arange(6 * 168)
    working_day = 100 + 50 * np.sin(hours * np.pi / 12)
    cells = np.random.default_rng(0).normal(np.where(hours % 168 < 120, working_day, 40), 2)
    cells[630:636] = working_day[630:636]
    times = np.datetime64("2024-01-01T00:00") + 60 * hours
    write("x.csv", "time,a", *(f"{time},{cell}" for time, cell in zip(times, cells, strict=True)))
    assert gapless.json("anomalies x.csv -o events.csv --save week.model")["period"] == 168
    gapless("anomalies x.csv --model week.model -o again.csv")
    for name in ("events.csv", "again.csv"):
        assert [line[1:3] for line in records(name)[1:]] == [[str(times[630]), str(times[635])]]


@pytest.mark.parametrize("columns", [1, 10])
@pytest.mark.parametrize("first,end", [(500, 580), (950, 960)])
def test_an_outage_of_any_length_is_found_where_it_starts(gapless, columns, first, end):
    cells = cycles(960, columns)
    cells[first:end, 0] -= 70
    assert ("s0", first) in [event[:2] for event in listed(gapless, cells)[:2]]


def test_other_layouts_give_the_same_event_by_their_own_labels(gapless):
    cells = cycles(200, 5)
    cells[50:53, 3] += 40
    np.save("x.npy", cells.T.astype("float32"))
    gapless("anomalies x.npy --time-axis 1 -o events.csv --normal normal.npy")
    assert events("events.csv") == [("3", 50, 52, 1)]
    assert np.load("normal.npy").shape == (5, 200)

    names = ["a", "b", "c", "=cmd()", "e"]
    lines = [f"{row},{names[column]},{value}" for (row, column), value in np.ndenumerate(cells)]
    write("long.csv", "step,series,value", *reversed(lines))
    gapless("anomalies long.csv -o events.tsv")
    assert Path("events.tsv").read_text().splitlines()[1].startswith("'=cmd()\t50\t52\t")

    entries = [f"{row + 1} 9 {value}" for row, value in enumerate(cells[:, 3] - cells[:, 2])]
    write("x.mtx", "%%MatrixMarket matrix coordinate real general", "50000 50000 200", *entries)
    assert "judged on its own" in gapless("anomalies x.mtx -o events.csv --top 3").stderr
    assert sorted(events("events.csv")) == [("9", row, row, 1) for row in (51, 52, 53)]
    assert "--normal needs" in gapless.refuses("anomalies x.mtx --normal n.csv --memory 1G")


def test_tiny_tables_work_and_bad_requests_are_refused(gapless):
    for cells in ([[1.0]], [[1.0, 2, 3]], [[1.0], [2], [3]], [[0.0, np.nan], [0, 0]]):
        assert listed(gapless, np.array(cells)) == []
    assert "--top" in gapless.refuses("anomalies x.csv --top 0")
    assert "dates" in gapless.refuses("anomalies x.csv --per-day 3")
    assert "CSV" in gapless.refuses("anomalies x.csv -o events.npy")
    assert "input" in gapless.refuses("anomalies x.csv --normal x.csv")
    write("x.csv", "step,a", "0,", "1,")
    assert "x.csv" in gapless.refuses("anomalies x.csv")
