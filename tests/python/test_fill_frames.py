from datetime import timedelta

import gapless
import numpy as np
import pandas as pd
import pytest
from samples import assert_filled, daily

LINE = {"method": "interpolate"}
pytestmark = pytest.mark.filterwarnings("ignore::gapless.DataWarning")


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_all_but_the_holes_stays(zone):
    truth, holed = daily(zone=zone)
    frame = holed.assign(note="x", count=np.arange(len(holed)) % 3, up=True)
    frame = frame.astype({"b": "float32", "=c": "Float64", "note": "category"})
    frame.attrs["unit"] = "Mb/s"
    before = frame.copy()
    result = gapless.fill(frame, details=True)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(result.filled.where(frame.notna()), frame)
    assert result.filled.attrs == frame.attrs
    assert_filled(result.filled[truth.columns], frame[truth.columns].astype(float), truth)


def test_rows_in_any_order_come_back_in_it():
    truth, holed = daily()
    shuffled = holed.sample(frac=1, random_state=0)
    result = gapless.fill(shuffled, level=0.9)
    filled = result.filled
    assert (result.lower.loc[filled.index] <= filled + 1e-5).all(axis=None)
    assert filled.index.equals(shuffled.index)
    assert_filled(filled.sort_index(), holed, truth)


@pytest.mark.parametrize("as_text", [False, True])
def test_times_may_be_a_column(as_text):
    truth, holed = daily()
    frame = holed.reset_index().astype({"when": str} if as_text else {})
    filled = gapless.fill(frame)
    pd.testing.assert_series_equal(filled.when, frame.when)
    assert_filled(filled[truth.columns], holed, truth)


def test_an_index_of_steps_is_time():
    frame = daily()[1].reset_index(drop=True).rename_axis("step")
    assert gapless.inspect(frame).summary["time"]["period"] == 24


def test_a_long_frame_gains_its_missing_rows():
    truth, holed = daily()
    long = holed.rename_axis(columns="port").stack().rename("value").reset_index().dropna()
    filled = gapless.fill(long)
    assert filled.dtypes.drop("status").equals(long.dtypes)
    wide = filled.pivot(index="when", columns="port", values="value")[truth.columns]
    assert_filled(wide, holed, truth)


def test_a_step_adds_rows_in_the_zone():
    truth = daily()[0]
    filled = gapless.fill(truth.drop(truth.index[50:53]), step=timedelta(hours=1))
    pd.testing.assert_frame_equal(filled, truth, rtol=0.05, check_freq=False)


def test_counters_become_rates():
    times = pd.date_range("2024-01-01", periods=6, freq="10s")
    polls = pd.Series([2**32 - 150, 2**32 - 50, 50, None, 250, 350], times, "Int64", "in")
    rates = gapless.fill(polls, counter=True, **LINE)
    assert rates.name == "in"
    assert rates.tolist() == [10] * 6


def test_a_series_and_long_gaps():
    series = pd.Series([1, None, 3, None, None, None, 7], name=("a", 1))
    expected = pd.Series([1, 2, 3, None, None, None, 7], name=("a", 1))
    pd.testing.assert_series_equal(gapless.fill(series, max_gap=2, **LINE), expected)


def test_time_may_run_along_the_columns():
    truth, holed = daily()
    filled = gapless.fill(holed.T, time_axis=1)
    assert filled.columns.equals(holed.index)
    assert_filled(filled.T, holed, truth)


def test_cells_are_asked_for_by_label():
    truth, holed = daily()
    wanted = pd.DataFrame({"when": holed.index[[0, 24, 30]], "port": ["007", "=c", "none"]})
    answers = gapless.fill(holed, at=wanted)
    pd.testing.assert_frame_equal(answers[wanted.columns], wanted)
    np.testing.assert_allclose(answers.value[:2], [truth.iloc[0, 3], truth.iloc[24, 2]], rtol=0.02)
    assert answers.status[2] in ("fallback", "unfilled")


def test_ratings_are_asked_for_by_their_columns():
    ratings = gapless.generate("ratings", rows=80, columns=40, known=0.4)
    wanted = ratings.iloc[:5, :2]
    answers = gapless.fill(ratings, at=wanted, **dict(zip(("row", "column"), wanted, strict=True)))
    assert answers.value.tolist() == ratings.iloc[:5, 2].tolist()


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_events_have_the_labels_of_the_frame(is_shuffled):
    frame = daily(days=14)[0]
    frame.iloc[200, 2] *= 3
    found = gapless.anomalies(frame[::-1] if is_shuffled else frame, top=2, normal=True)
    assert tuple(found.events.loc[0, ["series", "start"]]) == ("=c", frame.index[200])
    expected = found.normal.loc[frame.index[200], "=c"]
    assert expected == pytest.approx(frame.iloc[200, 2] / 3, rel=0.05)
