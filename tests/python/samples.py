"""Small tables whose holes have known values."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

BUILD = Path(__file__).resolve().parents[2] / "build"


def low_rank(rows=60, columns=12):
    """The truth, and a copy with holes."""
    random = np.random.default_rng(1)
    truth = random.random((rows, 2)) @ random.random((2, columns)) + 1
    return truth, np.where(random.random(truth.shape) < 0.2, np.nan, truth)


def daily(days=6, zone="Europe/Paris"):
    """The truth, and a copy with holes. Summer time begins on the third day."""
    random = np.random.default_rng(2)
    times = pd.date_range("2024-03-29", periods=24 * days, freq="h", tz=zone, name="when")
    wave = 10 + 4 * np.sin(np.arange(len(times)) * np.pi / 12)
    values = np.outer(wave, [1, 2, 3, 5]) + random.normal(0, 0.05, (len(times), 4))
    truth = pd.DataFrame(values, times, ["a", "b", "=c", "007"])
    return truth, truth.mask(random.random(values.shape) < 0.15)


def assert_filled(filled, holed, truth, within=0.02):
    filled, holed, truth = (np.asarray(table, float) for table in (filled, holed, truth))
    holes = np.isnan(holed)
    assert holes.any()
    np.testing.assert_array_equal(filled[~holes], holed[~holes])
    assert np.abs(filled - truth)[holes].sum() < within * np.abs(truth)[holes].sum()


def command(line, status=0):
    """Runs the `gapless` that came with the package."""
    done = subprocess.run(
        [sys.executable, "-m", "gapless", *line.split()],
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == status, done.stderr
    return done
