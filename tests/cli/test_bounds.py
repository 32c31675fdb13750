"""How intervals reach the files."""

from pathlib import Path

import numpy as np
import pytest
from tables import low_rank, records, values, with_holes, write


def bounds(name):
    """The columns value, lower and upper."""
    return np.array([line[2:5] for line in records(name)[1:]], dtype=float).T


@pytest.mark.parametrize(("option", "level"), [("", 0.9), ("--level 50%", 0.5)])
def test_cells_have_bounds_at_the_level_asked_for(gapless, traffic, option, level):
    told = gapless.json(f"fill traffic.csv --cells cells.csv {option}")
    assert records("cells.csv")[0] == ["row", "column", "value", "lower", "upper", "status"]
    value, lower, upper = bounds("cells.csv")
    assert ((lower <= value) & (value <= upper)).all()
    truth = values("truth.csv")[np.isnan(values("traffic.csv"))]
    assert np.mean((lower <= truth) & (truth <= upper)) == pytest.approx(level, abs=0.1)
    assert level in [each["promised"] for each in told["holdout"]["coverage"]]


def test_predict_gives_bounds(gapless, traffic):
    gapless("fill traffic.csv --save net.model")
    gapless("predict net.model traffic.csv --cells cells.csv")
    _, lower, upper = bounds("cells.csv")
    assert (lower < upper).all()


def test_answers_gain_bounds_with_a_level(gapless, traffic):
    gapless("fill traffic.csv --cells cells.csv")
    write("at.csv", *(",".join(line[:2]) for line in records("cells.csv")))
    gapless("fill traffic.csv --at at.csv -o bounded.csv --level 0.9")
    assert bounds("bounded.csv") == pytest.approx(bounds("cells.csv"), rel=1e-5)
    gapless("fill traffic.csv --at at.csv -o bare.csv --report page.html")
    assert records("bare.csv")[0] == ["row", "column", "value", "status"]


def test_bounds_follow_their_cells_when_time_runs_across(gapless):
    cells = with_holes(low_rank(80, 6, 2), 0.2)
    np.save("down.npy", cells)
    np.save("across.npy", cells.T)
    gapless("fill down.npy --time-axis 0 --cells down.csv")
    gapless("fill across.npy --time-axis 1 --cells across.csv")
    turned = [[column, row, *rest] for row, column, *rest in records("across.csv")[1:]]
    assert sorted(turned) == sorted(records("down.csv")[1:])


@pytest.mark.parametrize("level", ["0", "1", "90", "120%", "most"])
def test_a_level_is_a_share(gapless, level):
    Path("x.csv").touch()
    assert "--level" in gapless.refuses(f"fill x.csv --cells y.csv --level {level}")
