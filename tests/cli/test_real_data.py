"""Public data sets that may not be copied into the project; GAPLESS_DATA names their folder."""

import os
from pathlib import Path

import numpy as np
import pytest
from tables import nmae

DATA = Path(os.environ.get("GAPLESS_DATA", Path(__file__).resolve().parents[3] / "shared" / "data"))


def read(name):
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not at hand; set GAPLESS_DATA")
    return np.genfromtxt(DATA / name, delimiter=",", skip_header=1)[:, 1:]


def test_planetlab_latencies(gapless):
    truth = read("latency/planetlab.csv.gz")
    upper = np.triu(np.random.RandomState(1).rand(*truth.shape) < 0.8, 1)
    given = np.where(upper | upper.T, np.nan, truth)
    np.save("x.npy", given)
    told = gapless.json("fill x.npy -o y.npy --method als")
    error = nmae(truth, given, np.load("y.npy"))
    assert error <= 0.0996
    assert told["holdout"]["nmae"] == pytest.approx(error, rel=0.2)
