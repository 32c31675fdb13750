"""Few series over few days, which is what a first try often has."""

import gapless
import numpy as np
import pandas as pd
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::gapless.DataWarning")


def waves(steps, series, seed=0):
    """The truth, with noise of 4%, and a copy with holes."""
    random = np.random.default_rng(seed)
    wave = 1.3 - np.cos(np.arange(steps) * 2 * np.pi / 288)
    values = np.outer(wave, random.uniform(1, 10, series))
    times = pd.date_range("2024-05-06", periods=steps, freq="5min")
    truth = pd.DataFrame(values * np.exp(random.normal(0, 0.04, values.shape)), times)
    return truth, truth.mask(random.random(values.shape) < 0.1)


def worst_row(filled, truth):
    return (filled / truth.loc[filled.index] - 1).abs().mean(axis=1).max()


@pytest.mark.parametrize(("days", "series", "copies"), [(2, 12, 1), (3, 4, 1), (4, 3, 8)])
def test_the_tensor_holds_with_fewer_lines_than_slots(days, series, copies):
    truth, holed = (pd.concat([table] * copies, axis=1) for table in waves(288 * days, series))
    truth.columns = holed.columns = range(series * copies)
    holed.iloc[-288::12, 1:] = np.nan
    assert worst_row(gapless.fill(holed, method="tensor", period=288), truth) < 0.2


@pytest.mark.parametrize("history", [852, 864, 900])
def test_new_steps_that_are_empty_or_half_empty_are_predicted(history):
    truth, holed = waves(history + 300, 12)
    imputer = gapless.Imputer(method="tensor").fit(holed[:history])
    for start in range(history, history + 290, 36):
        new = holed[start : start + 6].copy()
        new.iloc[0] = new.iloc[4, ::2] = np.nan
        assert worst_row(imputer.transform(new), truth) < 0.3


@pytest.mark.parametrize("seed", range(4))
def test_an_outage_follows_the_day(seed):
    truth, holed = waves(1800, 3, seed)
    holed.iloc[600:760] = np.nan
    errors = (gapless.fill(holed) / truth - 1).abs()
    assert errors[600:760].mean(axis=None) < 0.12


@pytest.mark.parametrize("seed", range(3))
def test_one_long_outage_among_many_short_gaps_is_learned_from(seed):
    truth, holed = waves(288 * 14, 1, seed)
    holed.iloc[2000:2300] = np.nan
    errors = (gapless.fill(holed) / truth - 1).abs()
    assert errors[2000:2300].mean(axis=None) < 0.1
