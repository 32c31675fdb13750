"""Small networks, and the public ones that GAPLESS_DATA may hold."""

import pytest
from tables import records, write
from test_real_data import DATA

ACCOUNTS = ["assigned", "intrazonal", "unreachable", "unknown"]


def public(name):
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not at hand; set GAPLESS_DATA")
    return DATA / name


def write_links(*lines):
    write("links.csv", "source,target,cost", *lines)


def write_demand(*lines):
    write("demand.csv", "source,target,value", *lines)


def load(gapless, options="", demand="demand.csv", network="links.csv"):
    """The JSON, and the loads above 0 by the fields before them."""
    told = gapless.json(f"load {demand} --network {network} -o loads.csv {options}")
    assert sum(told[name] for name in ACCOUNTS) == pytest.approx(told["demand"])
    header, *lines = records("loads.csv")
    at = header.index("load")
    return told, {" ".join(line[:at]): float(line[at]) for line in lines if float(line[at])}
