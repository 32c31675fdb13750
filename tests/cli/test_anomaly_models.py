"""`anomalies --save` and `--model`."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from tables import cycles, events, records, values, with_holes, write_wide

NAMES = [f"s{column}" for column in range(12)]


@pytest.fixture
def future(gapless):
    """Saves the normal of 960 steps, and returns those that follow."""
    cells = cycles(1440, 12)
    write_wide("past.csv", with_holes(cells[:960], 0.2))
    gapless("anomalies past.csv --save normal.model --normal normal.csv")
    return cells[960:]


def test_new_steps_are_matched_by_name_and_judged_by_the_saved_normal(gapless, future):
    future[200:204, 3] -= 15
    write_wide("new.csv", future[:, ::-1], columns=["new", *NAMES[-2::-1]], first_row=960)
    assert "'new'" in gapless("anomalies new.csv --model normal.model -o events.csv").stderr
    assert events("events.csv") == [("s3", 1160, 1163, 1)]


@pytest.mark.parametrize("row", [0, 333])
def test_a_single_step(gapless, future, row):
    step = future[row : row + 1]
    for change, expected in [(0, []), (25, [("s4", 960 + row, 960 + row, 1)])]:
        write_wide("new.csv", step + change * np.eye(12)[4], first_row=960 + row)
        gapless("anomalies new.csv --model normal.model -o events.csv")
        assert events("events.csv") == expected
    write_wide("new.csv", 0 * step, first_row=960 + row)
    assert gapless.json("anomalies new.csv --model normal.model")["widespread"] == 1


def test_a_spike_scores_alike_alone_and_among_other_steps(gapless, future):
    future[100:108, 2] += 3
    future[104, 2] += 20
    scores = []
    for first, end in [(0, 480), (104, 105)]:
        write_wide("new.csv", future[first:end], first_row=960 + first)
        gapless("anomalies new.csv --model normal.model -o events.csv")
        scores.append(float(records("events.csv")[1][5]))
    assert scores[0] == pytest.approx(scores[1], rel=0.2)


def test_the_first_table_gets_the_same_normal_and_threshold_again(gapless, future):
    first = gapless.json("anomalies past.csv --top 5 --save top.model")
    again = gapless.json("anomalies past.csv --model top.model --normal again.csv")
    assert again["threshold"] == first["threshold"] < 6 and 3 <= again["events"] <= 7
    assert np.abs(values("again.csv") - values("normal.csv")).mean() < 0.1


def test_a_model_that_does_not_fit_is_refused(gapless, future):
    write_wide("other.csv", future[:, :2], columns=["x", "y"])
    assert "no column" in gapless.refuses("anomalies other.csv --model normal.model")
    write_wide("plain.csv", future, index="id")
    assert "numbered steps" in gapless.refuses("anomalies plain.csv --model normal.model")
    assert "anomalies --save" in gapless.refuses("anomalies past.csv --model plain.csv")
    Path("cut.model").write_bytes(Path("normal.model").read_bytes()[:-9])
    assert "cut.model" in gapless.refuses("anomalies past.csv --model cut.model")


def test_a_model_of_version_1_still_loads(gapless):
    """It was made from the first 240 rows."""
    shutil.copy(Path(__file__).parent / "data" / "version1.normal", "old.model")
    cells = cycles(300, 4)[240:]
    cells[30:33, 1] += 30
    write_wide("new.csv", cells, first_row=240)
    gapless("anomalies new.csv --model old.model -o events.csv")
    assert events("events.csv") == [("s1", 270, 272, 1)]
