"""Time series beyond --memory are filled in groups or in windows, which leave no trace."""

import numpy as np
import pytest
from large_tables import DEVICE, GIVEN, assert_same_text, daily_series
from tables import nmae, records, write, write_wide


def with_long_gaps():
    given = daily_series(5000, 12)[1]
    given[300:4200, 0] = given[:2500, 1] = given[3000:, 2] = given[:, 3] = np.nan
    for column in range(4, 12):
        given[column * 400 : column * 400 + 250, column] = np.nan
    return given


def lay_out(layout, given):
    """Returns the options that read x.csv."""
    cells = [(t, s, value) for (t, s), value in np.ndenumerate(given) if not np.isnan(value)]
    if layout.startswith("long"):
        cells.sort(key=lambda cell: cell[1] if layout == "long by series" else -cell[0])
        write("x.csv", "time,host,value", *(f"{t},h{s},{value}" for t, s, value in cells))
    elif layout == "turned":
        write_wide("x.csv", given.T, index="id")
        return "--time-axis 1"
    else:
        write_wide("x.csv", given)
    if layout == "shuffled":
        header, *lines = (",".join(line) for line in records("x.csv"))
        write("x.csv", header, *np.random.default_rng(0).permutation(lines[:-9] + lines[:5]))
    return "--step 1.5 --duplicates mean" if layout == "regridded" else ""


@pytest.mark.parametrize(
    "layout", ["wide", "shuffled", "regridded", "turned", "long by time", "long by series"]
)
def test_lines_cross_windows_exactly(gapless, layout):
    line = f"fill x.csv {lay_out(layout, with_long_gaps())} --method interpolate --max-gap 3000"
    whole = gapless.json(f"{line} -o whole.csv")
    capped = gapless.json(f"{line} -o capped.csv --memory 2500K --device cpu")
    assert capped["plan"]["shards"] > 1
    assert all(capped[key] == whole[key] for key in ("known", "filled", "unfilled"))
    assert capped["warnings"] == [text for text in whole["warnings"] if "not speak" not in text]
    assert_same_text("whole.csv", "capped.csv", 1e-5)


def test_windows_fill_as_well_as_the_whole_and_leave_no_seam(gapless):
    truth, given = daily_series(4000, 8)
    for row in range(0, 4000, 100):
        given[row : row + 100, row // 100 % 8] = np.nan
    np.save("x.npy", given)
    line = "fill x.npy --time-axis 0 --effort fast"
    gapless(f"{line} -o whole.npy")
    told = gapless.json(
        f"{line} -o y.npy --cells c.csv --save x.model --memory 6M --device {DEVICE}"
    )
    assert told["plan"]["groups"][0] > 2
    assert told["period"] == 48
    filled = np.load("y.npy")
    assert nmae(truth, given, filled) < 1.25 * nmae(truth, given, np.load("whole.npy"))
    assert np.abs(np.diff(filled - truth, axis=0)).max() < 2.5
    cells = np.array([line[:5] for line in records("c.csv")[1:]], dtype=float)
    hidden = truth[np.isnan(given)]
    assert 0.85 < np.mean((cells[:, 3] <= hidden) & (hidden <= cells[:, 4])) < 0.96
    gapless("predict x.model x.npy --time-axis 0 -o again.npy")
    assert nmae(truth, given, np.load("again.npy")) < 0.02


def test_a_model_of_the_last_window_names_the_series_that_it_lacks(gapless):
    given = daily_series(12000, 12)[1]
    given[1000:, 2] = np.nan
    write_wide("x.csv", given)
    told = gapless.json("fill x.csv --method interpolate -o y.csv --save x.model --memory 3M")
    assert any("saved model" in text and "'s2'" in text for text in told["warnings"])


def test_wanted_cells_in_windows(gapless):
    write_wide("x.csv", with_long_gaps())
    write("at.csv", "row,column", *(f"{t},s{t % 12}" for t in range(0, 5000, 7) if t % 12 != 3))
    line = "fill x.csv --method interpolate --at at.csv --device cpu"
    gapless(f"{line} -o whole.csv")
    assert gapless.json(f"{line} -o capped.csv --memory 2M")["plan"]["groups"][0] > 1
    assert_same_text("whole.csv", "capped.csv", 1e-5)


def test_one_low_rank_model_bridges_blackouts(gapless):
    given = daily_series(3000, 60)[1]
    given[1000:1003] = np.nan
    np.save("x.npy", given)
    line = f"fill x.npy --time-axis 0 {GIVEN.replace('3', '4')}"
    whole = gapless.json(f"{line} -o whole.npy")
    capped = gapless.json(f"{line} -o capped.npy --memory 3M --device cpu")
    assert capped["warnings"] == whole["warnings"]
    assert np.abs(np.load("capped.npy") - np.load("whole.npy")).max() < 0.01


def test_series_are_dealt_into_parts(gapless):
    truth, given = daily_series(1000, 60)
    np.save("x.npy", given)
    line = "fill x.npy --time-axis 0 --parts 2 --rank 4 --ridge 0.1 -o y.npy"
    told = gapless.json(f"{line} --checkpoint run --device {DEVICE}")
    assert (len(told["parts"]["sizes"]), sum(told["parts"]["sizes"])) == (2, 60)
    assert nmae(truth, given, np.load("y.npy")) < 0.01
