"""Types and shapes that could be misread, or come back changed."""

from datetime import date
from decimal import Decimal

import gapless
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from samples import low_rank

LINE = {"method": "interpolate"}
HOURS = pd.date_range("2024-01-01", periods=4, freq="h")
BIG = 2**60 + 1
pytestmark = pytest.mark.filterwarnings("ignore::gapless.DataWarning")


@pytest.mark.parametrize(
    "data",
    [
        pd.Series([BIG, None, 1, 2], HOURS, "Int64"),
        pd.Series([BIG, None, 1, 2], HOURS[::-1], "Int64"),
        pd.Series([Decimal("0.12345678901234567891"), None, Decimal(1), Decimal(2)]),
        np.ma.array([BIG, 0, 1], mask=[0, 1, 0]),
    ],
)
def test_no_known_cell_is_rounded(data):
    with pytest.raises(gapless.InputError, match="rounded"):
        gapless.fill(data, **LINE)


@pytest.mark.parametrize("times", [HOURS, HOURS[::-1]])
@pytest.mark.parametrize("kind", [Decimal, float])
def test_numbers_held_as_objects_are_filled(kind, times):
    series = pd.Series([kind("0.1"), None, kind("0.3"), pd.NA], times, object)
    assert gapless.fill(series, **LINE).tolist() == [
        0.1,
        pytest.approx(0.2),
        0.3,
        pytest.approx(0.3),
    ]


@pytest.mark.parametrize("kind", ["int64", "uint64", "Int64", "int64[pyarrow]"])
def test_copied_columns_stay_exact_beside_added_rows(kind):
    values = np.random.default_rng(0).random(3)
    frame = pd.DataFrame({"time": HOURS[[0, 2, 3]], "host": "a", "value": values, "serial": BIG})
    frame = frame.astype({"serial": kind}).assign(tags=[[1], [2], [3]])
    filled = gapless.fill(frame, ignore=["serial", "tags"], **LINE)
    assert filled.serial.tolist() == [BIG, pd.NA, BIG, BIG]
    assert filled.tags.tolist() == [[1], None, [2], [3]]
    assert filled.value.drop(1).tolist() == values.tolist()


def test_a_lost_repeat_and_an_added_row_shift_nothing():
    frame = pd.DataFrame({"time": HOURS[[0, 0, 2, 3]], "host": "a", "value": [1.0, 1, 3, 4]})
    filled = gapless.fill(frame, **LINE)
    assert filled.set_index("time").value.to_dict() == dict(zip(HOURS, [1, 2, 3, 4], strict=True))


def test_added_days_are_dates_too():
    days = [date(2024, 1, day) for day in (1, 2, 3, 4)]
    frame = pd.DataFrame({"time": days, "host": "a", "value": [1.0, 2, 3, 4]})
    assert gapless.fill(frame.drop(1), **LINE).time.tolist() == days


@pytest.mark.parametrize("zone", ["Europe/Paris", "UTC"])
def test_bounds_have_the_local_times_of_the_frame(zone):
    result = gapless.fill(pd.Series([1, None, 3, 4], HOURS), timezone=zone, level=0.9, **LINE)
    assert result.lower.index.tolist() == HOURS.tolist()


def test_options_may_come_from_numpy():
    series = pd.Series([1, 0, 3, 4], HOURS)
    options = {"missing": np.array([0, -1]), "max_gap": np.timedelta64(2, "h"), **LINE}
    assert gapless.fill(series, counter=np.False_, **options).tolist() == [1, 2, 3, 4]


def test_cells_are_asked_for_by_the_names_that_the_user_knows():
    series = pd.Series([1, None, 3, 9], HOURS, name="in")
    assert gapless.fill(series, at=(HOURS[1:2], ["in"]), **LINE).value.tolist() == [2]
    wanted = pd.DataFrame({"column": ["in"], "row": HOURS[1:2]})
    assert gapless.fill(series.to_frame(), at=wanted, **LINE).value.tolist() == [2]


@pytest.mark.parametrize(
    "options",
    [{"output": "out.csv"}, {"cells": "out.csv", "time_axis": 1}, {"save": "out\0.model"}],
)
def test_no_file_is_written_wrong(options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gapless.OptionError):
        gapless.fill(low_rank()[1], **options)
    assert not list(tmp_path.iterdir())


def test_what_is_masked_is_a_hole():
    holed = low_rank()[1]
    masked = np.ma.masked_equal(np.nan_to_num(holed, nan=-999), -999)
    assert gapless.Imputer().fit_transform(masked).min() > 0
    total = gapless.Mapping([0, 0], 1)
    assert total(np.ma.array([1, 99], mask=[0, 1])).tolist() == [1]
    assert total(pd.DataFrame({"a": [None], "b": [2]}, dtype="Int64"))[0].tolist() == [2]


def test_whole_numbers_may_map_to_fractions():
    assert gapless.Mapping([0, 0], 1, op="mean")([1, 2]).tolist() == [1.5]
    assert gapless.Mapping([0, 0], 1, weights=[0.5, 0.5])([1, 2]).tolist() == [1.5]


def test_ids_may_be_a_column_of_numbers():
    values = pd.DataFrame({"id": [1, 0], "in": [5, 7]})
    rules = pd.DataFrame({"source": [0, 1], "target": ["a", "b"]})
    assert gapless.map_values(values, rules).targets.value.to_dict() == {"a": 7, "b": 5}


def test_mapped_columns_keep_their_kinds():
    values = pd.DataFrame({"bytes": [BIG, 2], "load": [1.0, 2.0]}, ["a", "b"])
    targets = gapless.map_values(
        values, pd.DataFrame({"source": ["a", "b"], "target": "t"})
    ).targets
    assert targets.dtypes.tolist() == [np.int64, float]
    assert targets["bytes"].tolist() == [BIG + 2]


TRIPS = pd.DataFrame({"source": [1, 1], "target": [2, 2], "value": 1})


@pytest.mark.parametrize(
    "demand",
    [
        TRIPS.astype(float),
        TRIPS.set_axis(["From", "To", "value"], axis=1),
        TRIPS.groupby(["source", "target"]).size(),
        pd.crosstab(TRIPS.source, TRIPS.target),
        scipy.sparse.coo_array(([2], ([1], [2])), shape=(4, 4)),
    ],
)
def test_demand_has_many_forms(demand):
    loads = gapless.link_loads(demand, nx.cycle_graph(4), fail=0).loads.query("load > 0")
    assert loads[["source", "target", "load"]].to_numpy().tolist() == [[1, 2, 2]]


@pytest.mark.parametrize("data", [TRIPS, nx.Graph([(1, "1")])])
def test_features_do_not_guess(data):
    with pytest.raises(gapless.InputError):
        gapless.features(data)
