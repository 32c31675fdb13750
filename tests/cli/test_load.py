"""Demand onto links."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from networks import load, public, write_demand, write_links
from tables import records, values, write


def test_an_unreachable_pair_is_listed_and_the_totals_add_up(gapless):
    write_links("1,2,1", "3,4,1")
    write_demand("1,4,100", "1,2,7", "3,3,2", "1,9,5")
    told, loads = load(gapless)
    assert loads == {"1 2": 7}
    assert [told[name] for name in ["demand", "intrazonal", "unknown"]] == [114, 2, 5]
    assert told["unreachable_pairs"] == [{"source": "1", "target": "4", "demand": 100}]
    assert records("loads.csv") == [["source", "target", "load"], ["1", "2", "7"], ["3", "4", "0"]]


@pytest.mark.parametrize(("first_through", "via"), [(4, "4"), (1, "2")])
def test_no_path_crosses_a_zone_below_the_first_through_node(gapless, first_through, via):
    tags = ["<NUMBER OF ZONES> 3", f"<FIRST THRU NODE> {first_through}", "<END OF METADATA>"]
    links = [(1, 2, 1), (2, 3, 1), (1, 4, 5), (4, 3, 5)]
    write("net.tntp", *tags, "~ header", *(f"\t{a}\t{b}\t9\t1\t{cost}\t;" for a, b, cost in links))
    write("trips.tntp", "<NUMBER OF ZONES> 3", "<END OF METADATA>", "Origin 1", "2:0; 3 : 100.0;")
    assert load(gapless, "", "trips.tntp", "net.tntp")[1] == {f"1 {via}": 100, f"{via} 3": 100}


def test_zones_are_joined_by_id_and_one_without_a_match_is_named_by_line(gapless):
    write_links("10,20,1", "20,30,1", "30,10,1")
    write_demand("30,10,1", "10,20,2", "", "20,030,8", "20,30,4", "030,030,1")
    told, loads = load(gapless)
    assert loads == {"10 20": 2, "20 30": 4, "30 10": 1}
    assert told["unknown_zones"] == [{"zone": "030", "lines": [5, 7]}]
    assert told["warnings"] == ['demand.csv, lines 5 and 7: the network has no node "030"']


def test_costs_of_zero_work_and_a_negative_one_is_refused_by_link(gapless):
    write_links("a,b,0", "b,c,0", "c,b,0", "c,a,0", "c,d,1")
    write_demand("a,d,6")
    assert load(gapless)[1] == {"a b": 6, "b c": 6, "c d": 6}
    write_links("a,b,1", "b,d,-1")
    message = gapless.refuses("load demand.csv --network links.csv -o loads.csv")
    assert 'links.csv, line 3: the link from "b" to "d" has a negative cost' in message


def test_paths_that_differ_by_rounding_are_a_tie(gapless):
    write_links("a,b,0.1", "b,c,0.2", "a,c,0.3")
    write_demand("a,c,10")
    assert load(gapless)[1] == {"a b": 5, "b c": 5, "a c": 5}


@pytest.mark.parametrize(
    ("failures", "expected"),
    [
        ("--fail b,a", {"a c": 4, "c b": 4, "b c": 1, "c a": 1}),
        ("--fail a->b", {"a c": 4, "c b": 4, "b a": 1}),
        ("--fail a->b --fail a,c", {"b a": 1}),
        ("--fail b", {}),
    ],
)
def test_failed_links_carry_nothing_and_the_change_is_shown(gapless, failures, expected):
    write_links("a,b,1", "b,a,1", "a,c,1", "c,a,1", "b,c,1", "c,b,1")
    write_demand("a,b,4", "b,a,1")
    told, loads = load(gapless, failures)
    assert loads == expected
    assert told["before"]["assigned"] == 5 and {"source": "a", "target": "b"} in told["failed"]
    assert records("loads.csv")[:2] == [
        ["source", "target", "load", "before", "change"],
        ["a", "b", "0", "4", "-4"],
    ]


def test_an_equilibrium_makes_both_roads_cost_the_same(gapless):
    write("links.csv", "source,target,cost,capacity,alpha,beta", "a,b,1,10,1,1", "a,b,2,20,1,1")
    write_demand("a,b,30")
    told, _ = load(gapless, "--equilibrium --gap 1e-8")
    assert told["gap"] <= 1e-8
    found = np.array([line[2:] for line in records("loads.csv")[1:]], float)
    assert found == pytest.approx(np.array([[20, 2], [10, 0.5]]))


def test_the_examples_go_from_fill_to_load(gapless):
    gapless("generate traffic --rows 48 -o traffic.csv")
    gapless("generate network -o links.csv")
    assert "hole" in load(gapless, demand="traffic.csv")[0]["warnings"][0]
    gapless("fill traffic.csv --method interpolate -o filled.csv")
    told, _ = load(gapless, demand="filled.csv")
    assert told["warnings"] == []
    assert told["assigned"] == pytest.approx(values("filled.csv").sum())
    piped = gapless("load - --network links.csv --threads 1", input=Path("filled.csv").read_text())
    assert piped.stdout == Path("loads.csv").read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--fail a,x", "--fail takes a link of the network"),
        ("--gap 1e-3", "--gap requires --equilibrium"),
        ("--toll-weight 1", "is not TNTP"),
        ("--cost minutes", 'names column "minutes"'),
        ("-o links.csv", "is also an input"),
        ("-o loads.npy", "name a .csv file"),
    ],
)
def test_bad_options_are_refused(gapless, options, cause):
    write_links("a,b,1")
    write_demand("a,b,1")
    assert cause in gapless.refuses(f"load demand.csv --network links.csv {options}")


@pytest.mark.parametrize("demand", ["demand-day1.csv.gz", "traffic.csv.gz"])
def test_abilene_gives_the_published_loads(gapless, demand):
    load(gapless, "", public(f"abilene/{demand}"), public("abilene/links.csv"))
    text = gzip.decompress(public("abilene/loads-day1.csv.gz").read_bytes()).decode()
    expected = [line.split(",") for line in text.splitlines()[1:]]
    found = records("loads.csv")[1 : len(expected) + 1]
    assert [line[:3] for line in found] == [line[:3] for line in expected]
    loads = [[float(line[3]) for line in lines] for lines in (found, expected)]
    assert np.allclose(*loads, rtol=1e-6, atol=0)
