"""Small series beside huge ones, in tables without time."""

import re
from pathlib import Path

import numpy as np
import pytest

SERIES = 20


def series_of_rank_3(random, noise):
    product = random.normal(size=(300, 3)) @ random.normal(size=(3, SERIES))
    return product + noise * random.normal(size=product.shape) + 10


@pytest.fixture
def mixed():
    """The truth and the given table: noisy huge columns, then unrelated clean small ones."""
    random = np.random.default_rng(0)
    truth = np.hstack([1e9 * series_of_rank_3(random, 1), series_of_rank_3(random, 0.05)])
    return truth, np.where(random.random(truth.shape) < 0.3, np.nan, truth)


def run(gapless, command, given):
    np.save("given.npy", given)
    gapless(f"{command} given.npy -o filled.npy")
    return np.load("filled.npy")


def small_error(filled, truth, given):
    return np.abs(filled[:, -SERIES:] - truth[:, -SERIES:])[np.isnan(given[:, -SERIES:])].mean()


@pytest.mark.parametrize("method", ["auto", "als"])
@pytest.mark.parametrize("turn", [np.asarray, np.transpose], ids=["columns", "rows"])
def test_small_series_are_filled_nearly_as_well_as_alone(gapless, mixed, turn, method):
    truth, given = mixed
    alone = turn(run(gapless, f"fill --method {method}", turn(given[:, -SERIES:])))
    beside = turn(run(gapless, f"fill --method {method}", turn(given)))
    assert small_error(beside, truth, given) < 1.6 * small_error(alone, truth, given)


@pytest.mark.parametrize("turn", [np.asarray, np.transpose], ids=["columns", "rows"])
def test_groups_a_hundred_times_apart_are_told_apart(gapless, mixed, turn):
    truth, given = mixed
    given[:, :SERIES] *= 1e-7
    assert small_error(turn(run(gapless, "fill --method als", turn(given))), truth, given) < 0.1


@pytest.mark.parametrize("unit", [1e-6, 1e15])
def test_a_new_row_takes_its_scale_from_its_own_cells(gapless, mixed, unit):
    truth, given = mixed
    run(gapless, "fill --save rows.model", given.T)
    predicted = run(gapless, "predict rows.model", unit * given[:, -SERIES:].T).T / unit
    assert small_error(predicted, truth, given) < 0.1


def test_a_constant_row_among_scaled_ones_keeps_its_constant(gapless, mixed):
    given = mixed[1].T
    given[0, ~np.isnan(given[0])] = 7
    assert (run(gapless, "fill --method als", given)[0] == 7).all()


def test_rows_and_columns_may_both_differ_in_size(gapless):
    random = np.random.default_rng(1)
    sizes = np.outer(np.tile([1, 1e9], 40), np.tile([1, 1e5], 30))
    truth = sizes * (random.uniform(1, 2, (80, 2)) @ random.uniform(1, 2, (2, 60)))
    given = np.where(random.random(truth.shape) < 0.3, np.nan, truth)
    assert np.abs(run(gapless, "fill", given) / truth - 1).max() < 0.05


def test_predict_names_the_row_of_absurd_values(gapless, mixed):
    given = mixed[1][:, -SERIES:]
    run(gapless, "fill --method als --save small.model", given)
    given[2] *= 1e60
    np.save("new.npy", given[:4])
    message = gapless.refuses("predict small.model new.npy -o new_filled.npy")
    assert "row 3;" in message
    assert "--ridge" not in message


def test_a_huge_error_is_printed_short(gapless):
    rows = (f"{row},{'' if row == 9 else 1e-30 * (row + 1)}" for row in range(200))
    Path("tiny.csv").write_text("step,a\n" + "\n".join(rows))
    summary = gapless("fill tiny.csv -o filled.csv --method interpolate --min 1").stdout
    assert re.search(r"NMAE \d\.\de\+\d\d% +RMSE", summary)
