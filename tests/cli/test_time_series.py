"""The methods for time series, and their models. Run this file to make data/blend.model anew."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from conftest import PROGRAM
from tables import nmae, records, values, with_holes, write_wide
from test_models import VERSION_1, rewrite_manifest

SAVED_BLEND = Path(__file__).parent / "data" / "blend.model"


def cycles(rows, first_row=0):
    """Three series with a period of 12 steps, and 3% of noise."""
    angles = 2 * np.pi * np.arange(first_row, first_row + rows)[:, None] / 12 + np.arange(3)
    noise = 0.03 * np.random.default_rng(first_row).normal(size=angles.shape)
    return 100 * np.exp(np.sin(angles) * np.abs(np.cos(angles / 2)) + noise)


def write_history(name, rows=360):
    write_wide(name, with_holes(cycles(rows), 0.3))


def check_predictions(gapless, model):
    """On later steps, with the columns in another order."""
    truth = cycles(120, first_row=3605)[:, ::-1]
    given = with_holes(truth, 0.3)
    write_wide("new.csv", given, columns=["s2", "s1", "s0"], first_row=3605)
    told = gapless.json(f"predict {model} new.csv -o y.csv --cells cells.csv")
    assert (told["method"], told["period"]) == ("blend", 12)
    assert told["holdout"]["coverage"]
    assert nmae(truth, given, values("y.csv")) < 0.06
    assert all(
        float(cell[3]) < float(cell[2]) < float(cell[4]) for cell in records("cells.csv")[1:]
    )


def test_a_saved_blend_fills_later_steps(gapless):
    write_history("old.csv")
    gapless("fill old.csv --save x.model")
    check_predictions(gapless, "x.model")


def test_a_blend_from_an_earlier_build_still_works(gapless):
    Path("x.model").write_bytes(SAVED_BLEND.read_bytes())
    check_predictions(gapless, "x.model")


def test_a_saved_model_tells_a_wild_cell_from_a_burst_that_it_has_seen(gapless):
    old = with_holes(cycles(360), 0.3)
    old[::60, 0] = 1e6
    write_wide("old.csv", old)
    gapless("fill old.csv --method interpolate --save x.model")
    new = cycles(6, first_row=360)
    new[1, 0] = new[3, 1] = 1e6
    new[4, 1] = np.nan
    write_wide("new.csv", new, first_row=360)
    told = gapless.json("predict x.model new.csv -o y.csv")
    assert any("1 wild value" in warning and "'s1'" in warning for warning in told["warnings"])
    assert values("y.csv")[3, 1] == 1e6
    assert values("y.csv")[4, 1] < 300


def test_a_model_does_not_grow_with_the_history(gapless):
    sizes = []
    for rows in (12_000, 48_000):
        write_history("old.csv", rows)
        gapless("fill old.csv --method gaussian --effort fast --save x.model")
        sizes.append(Path("x.model").stat().st_size)
    assert sizes[1] < 1.2 * sizes[0]


def test_a_blend_that_lacks_a_part_is_damage(gapless):
    def rename_learned_array(manifest):
        next(at for at in manifest["arrays"] if at["name"].startswith("learned."))["name"] = "lost"

    Path("x.model").write_bytes(SAVED_BLEND.read_bytes())
    rewrite_manifest(Path("x.model"), rename_learned_array)
    write_history("new.csv", 5)
    assert "damaged" in gapless.refuses("predict x.model new.csv -o y.csv")


def test_a_model_without_a_calibration_says_so(gapless):
    Path("x.model").write_bytes(VERSION_1.read_bytes())
    write_wide("new.csv", np.array([[50, np.nan, 151]]), columns=["a", "b", "c"])
    assert "no intervals" in gapless("predict x.model new.csv --cells cells.csv").stderr


@pytest.mark.parametrize(("option", "period"), [("", 288), ("--period 12h", 144)])
def test_the_period_is_found_or_given(gapless, traffic, option, period):
    told = gapless.json(f"fill traffic.csv -o y.csv --method seasonal {option}")
    assert (told["method"], told["period"]) == ("seasonal", period)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--method tensor --period 0", "needs a period"),
        ("--period 2d", "do not hold two"),
        ("--period 7m", "whole number of steps"),
        ("--method gaussian --rank 3", "--method als"),
    ],
)
def test_options_that_do_not_suit_the_table(gapless, traffic, options, words):
    assert words in gapless.refuses(f"fill traffic.csv -o y.csv {options}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        history = Path(folder, "history.csv")
        write_history(history)
        command = [PROGRAM, "fill", history, "--effort", "fast", "--save", SAVED_BLEND]
        subprocess.run(command, check=True)
