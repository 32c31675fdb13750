"""The route through time."""

import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from networks import load, public, write_links
from tables import records, write

FATES = ["used", "outside", "late", "intrazonal", "unreachable", "unknown", "no_value"]
EXAMPLE = "trips.csv --network links.csv --from 0 --start 0 --horizon 5"


def route(gapless, line):
    told = gapless.json(f"route {line}")
    assert sum(told[fate] for fate in FATES) == told["trips"]
    return told


def write_trips(*lines):
    write("trips.csv", "time,source,target,value", *lines)


@pytest.fixture
def example(gapless):
    write_links("0,1,1", "1,0,1", "1,2,1", "2,1,1", "2,3,1", "3,2,1", "0,2,2", "2,0,2")
    write_trips("0,0,2,2", "1,1,3,3", "2,3,1,1", "3,3,2,4")


def test_the_worked_example(gapless, example):
    told = route(gapless, f"{EXAMPLE} -o route.csv --importance weights.csv --demand demand.csv")
    assert (told["value"], told["nodes"]) == (14, list("012322"))
    assert Path("route.csv").read_text().split() == (
        ["time,node,weight", "0,0,2", "1,1,5", "2,2,3", "3,3,4", "4,2,0", "5,2,0"]
    )
    assert Path("weights.csv").read_text().split()[1:] == (
        ["0,0,1,2", "0,0,2,2", "1,1,2,5", "2,2,3,3", "2,3,2,1", "3,2,1,1", "3,3,2,4"]
    )
    assert records("demand.csv") == records("trips.csv")
    assert load(gapless)[0]["assigned"] == 10


def test_the_end_may_be_fixed_and_a_trip_counted_once(gapless, example):
    told = route(gapless, f"{EXAMPLE} --to 0")
    assert (told["value"], told["nodes"]) == (8, list("012210"))
    assert route(gapless, f"{EXAMPLE} --count-once")["value"] == 1 + 2.5 + 1.5 + 4
    assert route(gapless, EXAMPLE.replace("horizon 5", "horizon 25m --slot 5m"))["value"] == 14


def test_a_route_that_seeks_pickups_gains_by_waiting(gapless, example):
    write_trips("0,0,0,1", "1,0,3,2", "2,1,0,9", "3,2,1,3", "4,2,0,4", "4,3,2,3", "5,2,1,50")
    told = route(gapless, f"{EXAMPLE} --pickups")
    assert (told["value"], told["nodes"]) == (1 + 2 + 9 + 3 + 4, list("001222"))


def every_route(links, horizon, slot, node):
    """Each is its last node, and the slots and links that it takes."""
    if slot == horizon:
        yield node, []
        return
    yield from every_route(links, horizon, slot + 1, node)
    for (source, target), slots in links.items():
        if source == node and slot + slots <= horizon:
            for end, rest in every_route(links, horizon, slot + slots, target):
                yield end, [(slot, source, target), *rest]


def importance(links, trips, nodes, horizon):
    distance = np.where(np.eye(nodes), 0, np.inf)
    for pair, slots in links.items():
        distance[pair] = slots
    for via in range(nodes):
        distance = np.minimum(distance, distance[:, [via]] + distance[via])
    weights = np.zeros((horizon, nodes, nodes))
    for slot, origin, goal, value in trips:
        if slot < 0 or origin == goal or slot + distance[origin, goal] > horizon:
            continue
        for (i, j), slots in links.items():
            if distance[origin, i] + slots + distance[j, goal] == distance[origin, goal]:
                weights[slot + int(distance[origin, i]), i, j] += value
    return weights


@pytest.mark.parametrize("seed", range(20))
def test_small_cases_match_the_enumeration_of_all_routes(gapless, seed):
    random = np.random.default_rng(seed)
    nodes, horizon = 5, 7
    pairs = [(i, j) for i in range(nodes) for j in range(nodes) if i != j]
    costs = {
        (i, j): random.integers(0, 26) for i, j in pairs if j == i + 1 or random.random() < 0.4
    }
    links = {pair: max(1, math.ceil(cost / 10)) for pair, cost in costs.items()}
    trips = random.integers([-1, 0, 0, 1], [horizon + 1, nodes, nodes, 9], (40, 4))
    write_links(*(f"{i},{j},{cost}" for (i, j), cost in costs.items()))
    write_trips(*(f"{10 * t + random.integers(10)},{o},{d},{w}" for t, o, d, w in trips))
    end = "--to 1" if seed % 2 else ""
    told = route(
        gapless, f"trips.csv --network links.csv --from 0 --start 0 --slot 10 --horizon 7 {end}"
    )
    weights = importance(links, trips, nodes, horizon)
    routes = [taken for last, taken in every_route(links, horizon, 0, 0) if not end or last == 1]
    assert told["value"] == max(sum(weights[move] for move in taken) for taken in routes)
    stops = [(int(t) // 10, int(n)) for t, n in zip(told["times"], told["nodes"], strict=True)]
    taken = [(slot, i, j) for (slot, i), (_, j) in pairwise(stops) if i != j]
    assert taken in routes and sum(weights[move] for move in taken) == told["value"]


def test_every_trip_is_accounted_for_and_faults_are_told_by_line(gapless):
    write_links("0,1,2", "2,1,1")
    write_trips("0,0,1,1", "9,0,1,1", "4,0,1,1", "0,1,1,1", "0,1,0,1", "0,0,x,1", "0,0,1,")
    told = route(gapless, EXAMPLE)
    assert [told[fate] for fate in FATES] == [1] * 7
    assert told["unknown_zones"] == [{"zone": "x", "lines": [7]}]
    assert (told["unreachable_lines"], told["no_value_lines"]) == ([6], [8])
    assert {text.split(":")[0] for text in told["warnings"]} == {
        f"trips.csv, line {line}" for line in (6, 7, 8)
    }


def test_every_line_that_names_an_unknown_zone_is_told(gapless, example):
    write_trips(*["0,x,x,1", "0,0,1,1"] * 7, "0,y,x,1")
    told = route(gapless, EXAMPLE)
    assert told["unknown_zones"] == [
        {"zone": "x", "lines": list(range(2, 17, 2))},
        {"zone": "y", "lines": [16]},
    ]
    assert told["warnings"][0].startswith("trips.csv, lines 2, 4, 6, 8, 10 and 3 more: ")


def test_a_count_is_a_value_and_a_target_is_no_arrival(gapless, example):
    write("trips.csv", "time,start,end,count", "0,0,1,7")
    columns = "--source start --target end"
    assert 'values from "count"' in gapless(f"route {EXAMPLE} {columns} -o route.csv").stdout
    assert records("route.csv")[1] == ["0", "0", "7"]
    alone = EXAMPLE.replace("--network links.csv", columns)
    assert "no travel times" in gapless.refuses(f"route {alone}")


def test_summer_time_and_costs_in_another_unit_get_a_warning(gapless, example):
    write_trips("2024-03-01T08:00+01:00,0,1,1", "2024-04-01T08:00+02:00,0,1,1")
    line = EXAMPLE.replace("start 0", "start 2024-05-01T08:00+02:00 --slot 5m --period 1d")
    told = route(gapless, f"{line} --cost-unit 1h")
    assert "line 3: the offset from UTC changes" in told["warnings"][0]
    assert "--cost-unit" in told["warnings"][1]


def test_a_trip_does_not_cross_a_zone(gapless):
    links = ["1 2 9 1 1", "2 3 9 1 1", "1 4 9 1 1", "4 3 9 1 1"]
    write("net.tntp", "<FIRST THRU NODE> 4", *links)
    write_trips("0,1,3,1")
    told = route(gapless, "trips.csv --network net.tntp --from 1 --start 0 --horizon 2")
    assert told["nodes"] == ["1", "4", "3"]


def test_travel_times_are_the_medians_of_the_trips_and_past_days_plan_a_later_one(gapless):
    rides = [("01", "08:04"), ("08", "08:09"), ("09", "11:00")]
    lines = [f"2024-01-{day} 08:01,a,b,2024-01-{day} {end}" for day, end in rides]
    write("trips.csv", "left,o,d,came", *lines)
    line = "trips.csv --time left --source o --target d --end came --slot 5m --horizon 15m"
    line += " --from a --start 2024-02-05T08:00"
    told = route(gapless, line)
    assert told["outside"] == 3 and "--period" in told["warnings"][0]
    assert route(gapless, f"{line} --period 1w")["value"] == 2
    told = route(gapless, f"{line} --period 1d")
    assert (told["value"], told["nodes"]) == (3, ["a", "b", "b"])
    assert told["times"] == ["2024-02-05 08:00", "2024-02-05 08:10", "2024-02-05 08:15"]
    assert "no travel times" in gapless.refuses(f"route {line} --min-trips 4")


def test_threads_and_small_batches_change_nothing(gapless):
    gapless("generate network --nodes 100 -o links.csv")
    gapless("generate trips --nodes 100 --rows 10000 -o trips.csv")
    line = "route trips.csv --network links.csv --from r1 --start 2024-02-01 --slot 2m"
    line += " --period 1d --horizon 1d --count-once --importance -"
    whole = gapless(f"{line} --threads 1").stdout
    assert len(whole) > 100_000 and gapless(f"{line} --threads 3 --memory 26M").stdout == whole
    assert "this route" in gapless.refuses(f"{line} --memory 2M")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("from 0", "from x", '--from names "x", but the nodes are "0"'),
        ("start 0", "start noon", "--start takes a time as the trips spell it"),
        ("horizon 5", "horizon 2h", "plain numbers"),
        ("horizon 5", "horizon 0.5", "at least one slot"),
        ("horizon 5", "horizon 1e12", "longer --slot"),
        ("horizon 5", "horizon 5 --period 3", "at least as long as --horizon"),
        ("horizon 5", "horizon 2 --to 3", 'no route leads from "0" to "3"'),
        ("--network links.csv", "", "--end"),
        ("horizon 5", "horizon 5 --demand links.csv", "is also an input"),
        ("horizon 5", "horizon 5 --importance route.csv", "is named for two outputs"),
    ],
)
def test_bad_options_are_refused(gapless, example, old, new, cause):
    assert cause in gapless.refuses(f"route {EXAMPLE.replace(old, new)} -o route.csv")


def test_a_month_of_taxi_trips(gapless):
    trips, zones = (
        public("taxi/green_tripdata_2023-01.csv.gz"),
        public("taxi/taxi_zone_centroids.csv"),
    )
    told = route(
        gapless,
        f"{trips} --nodes {zones} --value passenger_count --period 1w --slot 5m --horizon 2h"
        " --from 74 --start 2023-02-06T08:00 -o route.csv",
    )
    assert told["trips"] == 68211 and told["used"] > 500 and told["value"] > 50
    assert {zone["zone"] for zone in told["unknown_zones"]} == {"264", "265"}
    assert any("2009-01-01" in text for text in told["warnings"])
    assert records("route.csv")[-1][0] == "2023-02-06 10:00:00"
