"""The equilibria of public road networks, against their best known flows."""

import numpy as np
import pytest
from networks import public
from tables import records


@pytest.mark.parametrize(
    ("name", "trips", "weights"),
    [
        ("SiouxFalls", "trips.tntp", ""),
        ("Anaheim", "trips.tntp", ""),
        ("ChicagoSketch", "trips.tntp.gz", "--distance-weight 0.04 --toll-weight 0.02"),
    ],
)
def test_roads_come_within_a_percent_of_the_published_flows(gapless, name, trips, weights):
    told = gapless.json(
        f"load {public(f'roads/{name}_{trips}')} --network {public(f'roads/{name}_net.tntp')} "
        f"--equilibrium --gap 1e-5 {weights} -o loads.csv"
    )
    published = np.loadtxt(public(f"roads/{name}_flow.tntp"), skiprows=1)
    found = np.array([line[:3] for line in records("loads.csv")[1:]], float)
    assert np.array_equal(found[:, :2], published[:, :2])
    assert np.abs(found[:, 2] - published[:, 2]).sum() < 0.01 * published[:, 2].sum()
    assert told["gap"] <= 1e-5
    # Plain Frank-Wolfe needs thousands on Sioux Falls.
    assert told["iterations"] < 600
    assert told["assigned"] + told["intrazonal"] == pytest.approx(told["demand"], rel=1e-12)
