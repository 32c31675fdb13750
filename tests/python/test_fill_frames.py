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


@pytest.mark.parametrize("layout", ["index", "column", "beside another index"])
def test_intervals_have_the_rows_of_a_frame_with_uneven_times(layout):
    holed = daily()[1]
    late = np.random.default_rng(0).integers(0, 20, len(holed))
    holed = holed.set_axis((holed.index + pd.to_timedelta(late, unit="s")).rename("when"))[::-1]
    frame = holed if layout == "index" else holed.reset_index()
    options = {}
    if layout == "beside another index":
        frame = frame.set_axis(pd.date_range("2030", periods=len(frame), name="entered"))
        options = {"time": "when", "ignore": "entered"}
    result = gapless.fill(frame, level=0.9, method="interpolate", **options)
    series = frame[holed.columns]
    assert result.lower.index.equals(frame.index)
    assert result.lower[series.notna()].equals(series)
    assert (result.lower <= result.filled[holed.columns]).all(axis=None)


@pytest.mark.parametrize("text", ["ERR", b"\xff"])
@pytest.mark.parametrize("has_times", [True, False])
def test_a_column_with_one_text_is_named(text, has_times):
    holed = daily()[1].astype({"a": object})
    holed = holed if has_times else holed.reset_index(drop=True)
    holed.iloc[7, 0] = text
    with pytest.warns(gapless.DataWarning, match="column 'a' holds the text"):
        assert gapless.fill(holed, time_axis=0, **LINE)["a"].equals(holed["a"])


@pytest.mark.parametrize("kind", [object, "string"])
@pytest.mark.parametrize("text", ["ERR", " ", ""])
def test_texts_that_mark_holes_are_filled(kind, text):
    holed = daily()[1]
    holed.iloc[7, 0] = np.nan
    marked = holed.astype({"a": kind})
    marked.iloc[7, 0] = text
    pd.testing.assert_frame_equal(
        gapless.fill(marked, missing=text, **LINE), gapless.fill(holed, **LINE)
    )
    assert marked.iloc[7, 0] == text
