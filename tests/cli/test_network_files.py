"""The formats of links and of demand."""

from pathlib import Path

import pytest
from networks import load, public, write_demand, write_links
from tables import records, write

GML = """# A comment
Creator "someone [of old]"
graph [
  node [ id 0 label "Z&#252;rich" graphics [ x 1 y 2 ] ]
  node [ id 1 label "A &amp; B" ]
  edge [ source 1 target 2 weight 1 ]
  edge [ source 0 target 1 weight 1 ]
  edge [ source 0 target 2 weight 3.5 ]
  node [ id 2 label "c" ]
]"""

GRAPHML = """<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="w" for="edge" attr.name="weight"><default>1</default></key>
  <graph edgedefault="undirected">
    <node id="a"/><node id="b"/><node id="c"/>
    <edge source="a" target="b"/>
    <edge source="b" target="c" directed="true"/>
    <edge source="a" target="c"><data key="w"> 5 </data></edge>
  </graph>
</graphml>"""

TNTP = "<NUMBER OF LINKS> 2\n<END OF METADATA>\n1 2 9 1 1 0.15 4 0 10 1;\n1 2 9 5 2 0.15 4 0 0 1;"


def test_gml_nodes_go_by_the_labels_or_the_ids_that_the_demand_uses(gapless):
    write("net.gml", GML)
    write_demand("c,Zürich,3")
    assert load(gapless, network="net.gml")[1] == {"c A & B": 3, "A & B Zürich": 3}
    write_demand("0,2,3")
    assert load(gapless, network="net.gml")[1] == {"0 1": 3, "1 2": 3}
    assert load(gapless, "--node-name label", network="net.gml")[0]["unknown"] == 3
    write("net.gml", GML.replace("graph [", "graph [ directed 1"))
    assert load(gapless, network="net.gml")[0]["links"] == 3


def test_graphml_has_defaults_and_edges_of_both_kinds(gapless):
    write("net.xml", GRAPHML)
    write_demand("a,c,1", "c,a,2")
    assert load(gapless, network="net.xml")[1] == {"a b": 1, "b c": 1, "c a": 2}


@pytest.mark.parametrize(
    ("weights", "cost"),
    [("", 1), ("--toll-weight 1", 2), ("--toll-weight 1 --distance-weight 2", 12)],
)
def test_tolls_and_lengths_add_to_a_tntp_cost(gapless, weights, cost):
    write("net.tntp", TNTP)
    write_demand("1,2,1")
    assert load(gapless, weights, network="net.tntp")[0]["total_cost"] == cost


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GML[:-1], "line 3: this list has no closing bracket"),
        (GML.replace("target 1", "target 7"), 'line 7: this edge ends at "7"'),
        (GML.replace("id 2", "id 0"), 'line 9: node "0" is on line 4 too'),
        (GML.replace("weight 3.5", ""), 'line 8: this edge has no "weight"'),
        (GRAPHML[:-5], "line 10: is not well-formed XML"),
        (GRAPHML.replace("?>", '?><!DOCTYPE g [<!ENTITY e SYSTEM "demand.csv">]>'), "an entity"),
        (TNTP[: TNTP.rindex("\n")], "has 1 links, and <NUMBER OF LINKS> says 2"),
        (TNTP.replace("9 5", "9 x"), 'line 4: "x" is not a finite number'),
        ("1,2,5\n2,3,5", 'line 1: has no column "source"'),
        ("source,target,cost\n1,2,", 'line 2: column "cost" has no number'),
    ],
)
def test_a_bad_network_is_refused_by_line(gapless, text, cause):
    write("net", text)
    write_demand("1,2,1")
    assert cause in gapless.refuses("load demand.csv --network net -o loads.csv")


@pytest.mark.parametrize(
    "lines",
    [
        ["time,source,target,value", "2,b,c,3", "1,a,b,1", "2,a,b,2"],
        ["Time;From;To;Mbps;status", "1;a;b;1;known", "1;b;c;;unfilled", "2;a;b;2;x", "2;b;c;3;x"],
        ["time,link,value", "1,a->b,1", "2,a->b,2", "2,b->c,3"],
        ["time,a->b,b -> c,note", "1,1,,", "2,2,3,storm"],
    ],
)
def test_demand_is_long_or_wide(gapless, lines):
    write_links("a,b,1", "b,c,1")
    write("demand.csv", *lines)
    assert load(gapless)[1] == {"1 a b": 1, "2 a b": 2, "2 b c": 3}


@pytest.mark.parametrize(
    ("lines", "doubt"),
    [
        (["1,a->b,1", "1,b->a,1", "2,a->b,1"], "no line at some times (1 in all)"),
        (["0,a->b,1", "1,b->a,1", "300,a->b,1", "302,b->a,1"], "fill --step"),
        (["1,a->b,1", "2,b->a,1", "4,a->b,1"], ""),
    ],
)
def test_absent_lines_get_a_warning_if_they_look_like_holes(gapless, lines, doubt):
    write_links("a,b,1", "b,a,1")
    write("demand.csv", "time,pair,value", *lines)
    assert [doubt in text for text in load(gapless)[0]["warnings"]] == [True] * bool(doubt)


@pytest.mark.parametrize(
    ("lines", "options", "cause"),
    [
        (["id,source,target", "17,a,b"], "", 'no column "value"'),
        (["time,source,target,end", "1,a,b,4"], "", 'no column "value"'),
        (["time,a->b", "1,2"], "--duplicates mean", "has a column for each pair"),
        (["{", '"a": 1}'], "", "is JSON"),
    ],
)
def test_demand_is_not_guessed_at(gapless, lines, options, cause):
    write_links("a,b,1")
    write("demand.csv", *lines)
    assert cause in gapless.refuses(f"load demand.csv --network links.csv {options}")


def test_a_line_of_totals_is_no_time_step(gapless):
    write_links("a,b,1")
    write("demand.csv", "time,a->b", "1,5", "2,6", "Total,11")
    told = gapless.json("load demand.csv --network links.csv")
    assert (told["steps"], told["demand"]) == (2, 11)
    assert 'line 4: "Total,11"' in told["warnings"][0]


def test_demand_may_be_a_matrix(gapless):
    write_links("a,b,1", "b,a,1")
    write("demand.csv", ",b,a", "a,2,0", "b,,5")
    assert load(gapless)[1] == {"a b": 2, "b a": 5}


def test_a_long_table_is_read_as_fill_leaves_it(gapless):
    write_links("a,b,1", "b,c,1")
    polls = [f"2024-03-01 00:0{minute},a,b,{minute}" for minute in (1, 2, 4)]
    write("polls.csv", "time,source,target,value", *polls, "2024-03-01 00:01,b,c,")
    gapless("fill polls.csv --method interpolate -o demand.csv")
    told, loads = load(gapless)
    assert loads == {f"2024-03-01 00:0{minute} a b": minute for minute in range(1, 5)}
    assert told["holes"] == 4


def test_repeats_add_up_with_a_warning_and_negative_demand_is_refused(gapless):
    write_links("a,b,1")
    write_demand("a,b,10", "a,b,30")
    told, loads = load(gapless)
    assert loads == {"a b": 40} and "line 3: repeats the pair of line 2" in told["warnings"][0]
    assert load(gapless, "--duplicates mean")[1] == {"a b": 20}
    line = "load demand.csv --network links.csv"
    write("demand.csv", "time,a->b", "1,5", "2,-1")
    assert "line 3: the demand -1 is negative" in gapless.refuses(line)


def test_ids_stay_text_and_outputs_can_be_read_again(gapless):
    write_links("7,007,1", "007,NA,1", 'NA,"x,""y""",1', '"x,""y""",=1+1,1', "=1+1,-5,1")
    write_demand("7,-5,1")
    _, loads = load(gapless)
    assert [line[1] for line in records("loads.csv")[1:]] == ["007", "NA", 'x,"y"', "'=1+1", "-5"]
    Path("loads.csv").rename("again.csv")
    assert load(gapless, demand="again.csv")[1] == loads


@pytest.mark.parametrize(
    ("name", "pair", "nodes", "links"),
    [("Cogentco.gml", "Timisoara,Boston", 197, 490), ("Geant2012.graphml", "PT,FI", 40, 122)],
)
def test_public_backbones(gapless, name, pair, nodes, links):
    write_demand(f"{pair},1")
    told, _ = load(gapless, network=public(f"graphs/{name}"))
    assert (told["nodes"], told["links"], told["assigned"]) == (nodes, links, 1)
