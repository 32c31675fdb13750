"""What monitoring systems export: each must read as the plain table of the same numbers."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from tables import records, write
from test_real_data import path_of

START, STEP = 1_700_000_100, 300
TIMES = [START + STEP * step for step in range(6)]
GROUP = "#group,false,false,true,true,false,false,true,true"
TYPES = "#datatype,string,long,dateTime:RFC3339,dateTime:RFC3339,dateTime:RFC3339,{},string,string"
HEADER = ",result,table,_start,_stop,_time,_value,_field,{}"
RANGE = "2024-01-01T00:00:00Z,2024-01-02T00:00:00Z"


def stamp(seconds):
    return str(np.datetime64(seconds, "s"))


def known(cells):
    """Each series, as its pairs of a time and a value."""
    return [[(t, v) for t, v in zip(TIMES, s, strict=True) if v == v] for s in cells.T.tolist()]


def prometheus(*series, **more):
    result = [{"values": values, "metric": labels} for labels, values in series]
    result[1:] = [dict(reversed(each.items())) for each in result[1:]]
    data = {"resultType": "matrix", "result": result}
    return json.dumps({"status": "success", "data": data, **more}, indent=1)


def xport_xml(rows, legend=("a", "b", "c"), start=START, end=TIMES[-1]):
    entries = "".join(f"<entry>{name}</entry>" for name in legend)
    return (
        f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<xport><meta><start>{start}</start>'
        f"<end>{end}</end><step>{STEP}</step><legend>{entries}</legend></meta>\n<data>\n"
        + "".join(f"<row>{row}</row>\n" for row in rows)
        + "</data></xport>\n"
    )


def xport_json(rows, start=START):
    meta = {"start": start, "end": TIMES[-1], "step": STEP, "legend": ["a", "b", "c"]}
    return json.dumps({"data": rows, "meta": meta}).replace("NaN", "null")


def influx(table, field, tag, samples, kind="double", result="_result"):
    name, value = tag.split("=")
    lines = [GROUP, TYPES.format(kind), f"#default,{result},,,,,,,", HEADER.format(name)]
    lines += [f",,{table},{RANGE},{stamp(t)}Z,{v},{field},{value}" for t, v in samples]
    return "\r\n".join(lines) + "\r\n\r\n"


def totem(time, flows, unit="kbps"):
    body = "".join(f'<src id="{a}"><dst id="{b}">{v}</dst></src>' for a, b, v in flows)
    return (
        f'<?xml version="1.0"?>\n<TrafficMatrixFile><info><date>{stamp(time)}</date><units>'
        f'<unit type="bandwidth" value="{unit}"/></units></info>\n'
        f'<IntraTM ASID="1">{body}</IntraTM></TrafficMatrixFile>\n'
    )


def values_as(tag, row):
    return "".join(f"<{tag.format(at)}>{v}</{tag.format(at)}>" for at, v in enumerate(row))


WRITERS = {
    "prometheus": lambda cells: prometheus(
        *[({"port": str(at)}, [[t, str(v)] for t, v in s]) for at, s in enumerate(known(cells))]
    ),
    "xml": lambda cells: xport_xml([values_as("v", row) for row in cells]),
    "xml with times": lambda cells: xport_xml(
        [f"<t>{t}</t>{values_as('v{}', row)}" for t, row in zip(TIMES, cells, strict=True)]
    ),
    "json": lambda cells: xport_json(cells.tolist()),
    "json that starts early": lambda cells: xport_json(cells.tolist(), START - STEP),
    "json with times": lambda cells: xport_json(
        [[str(t), *row] for t, row in zip(TIMES, cells.tolist(), strict=True)]
    ),
    "influx": lambda cells: "".join(
        influx(at, f"f{at}", ["host=a", "rack=b"][at % 2], s) for at, s in enumerate(known(cells))
    ),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_an_export_fills_as_its_plain_twin(gapless, kind):
    for seed, encode in enumerate([str.encode, lambda text: gzip.compress(text.encode("utf-16"))]):
        random = np.random.default_rng([seed, len(kind)])
        cells = random.normal(size=(6, 3)) * 10.0 ** random.integers(-9, 12, 3)
        cells[1:-1][random.random((4, 3)) < 0.3] = np.nan
        lines = [",".join(map(str, [t, *row])) for t, row in zip(TIMES, cells, strict=True)]
        write("twin.csv", "time,a,b,c", *lines)
        Path("export").write_bytes(encode(WRITERS[kind](cells)))
        gapless("fill twin.csv -o twin.npy --method interpolate")
        gapless("fill export -o export.npy --method interpolate")
        np.testing.assert_array_equal(np.load("export.npy"), np.load("twin.npy"))


def test_prometheus_becomes_long_csv(gapless):
    labels = {"job": 'a"b', "__name__": "=up"}
    samples = [[START, "1"], [START + STEP, "+Inf"], [START + 3 * STEP, "4e0"]]
    write("in.json", prometheus((labels, samples), warnings=["partial answer"]))
    said = gapless("fill in.json -o out.csv --method interpolate").stderr
    assert all(part in said for part in ["long CSV", "partial answer", "infinite"])
    rows = records("out.csv")[1:]
    assert {row[1] for row in rows} == {'\'=up{job="a\\"b"}'}
    assert [row[2] for row in rows] == ["1", "2", "3", "4e0"]
    assert [row[3] for row in rows] == ["known", "filled", "filled", "known"]


def test_rrdtool_becomes_wide_csv(gapless):
    rows = [values_as("v", [step, "NaN" if step == 2 else step, 1]) for step in range(6)]
    write("in.xml", xport_xml(rows, ["Zürich &amp; back", "", ""], start=START - STEP))
    assert "wide CSV" in gapless("fill in.xml -o out.csv --method interpolate").stderr
    lines = Path("out.csv").read_text().splitlines()
    assert (lines[0], lines[3]) == ("time,Zürich & back,series#2,series#3", f"{TIMES[2]},2,2,1")


def test_influx_stays_annotated_csv(gapless):
    samples = [(TIMES[0], 1), (TIMES[1], 2), (TIMES[3], 3)]
    words = influx(1, "state", "host=a", [(TIMES[0], "up")], "string")
    Path("in.csv").write_text(influx(0, "load", "host=a", samples, "long") + words)
    assert "line 9" in gapless("fill in.csv -o out.csv --method interpolate").stderr
    lines = Path("out.csv").read_text().splitlines()
    assert lines[:2] == [GROUP + ",false", TYPES.format("double") + ",string"]
    assert lines[2:4] == ["#default,_result,,,,,,,,", HEADER.format("host,status")]
    assert lines[6] == f",,0,{RANGE},{stamp(TIMES[2])}Z,2.5,load,a,filled"
    assert lines[8:] == ["", *words.splitlines()[:-1]]
    again = gapless.json("inspect out.csv")
    assert (again["format"], again["columns"]) == ("InfluxDB annotated CSV", 1)


def test_influx_results_and_pivots_are_series(gapless):
    tables = [influx(0, "f", "host=a", [(START, v)], result=r) for r, v in [("min", 1), ("max", 2)]]
    Path("in.csv").write_text("".join(tables))
    assert gapless.json("inspect in.csv")["columns"] == 2
    lines = [f",_result,{at // 2},{stamp(TIMES[at % 2])}Z,{'aabb'[at]},{at},1" for at in range(4)]
    write("bare.csv", ",result,table,_time,host,in,out", *lines)
    notes = ["#group,false,false,false,true,false,false", "#datatype,string,long,dateTime"]
    write("pivot.csv", notes[0], notes[1] + ",string,long,double", Path("bare.csv").read_text())
    assert [gapless.json(f"inspect {name}.csv")["columns"] for name in ["bare", "pivot"]] == [4, 4]


ONE = influx(0, "f", "host=a", [(START, 1)])
BAD = {
    "no finite value": prometheus(({}, [[START, "NaN"], [START + 1, "-Inf"]])),
    "no samples": prometheus(),
    "bad_data here": '{"status":"error","errorType":"x","error":"bad_data here"}',
    "query_range": '{"status":"success","data":{"resultType":"vector","result":[]}}',
    "not of the form": prometheus(({}, [[START]])),
    "cut short": prometheus(({}, [[START, "1"]]))[:-9],
    "more follows": 2 * prometheus(({}, [[START, "1"]])),
    "nested": '{"a":' + 10_000 * "[",
    "neither": '{"rows":[1]}',
    "--showtime": xport_xml([values_as("v", [1, 2, 3])]),
    "line 4: a row needs": xport_xml([f"<t>{START}</t><v>1</v>"]),
    "entity": '<!DOCTYPE x [<!ENTITY a SYSTEM "export">]><xport>&a;</xport>',
    "another file": '<!DOCTYPE x SYSTEM "export"><xport>&a;</xport>',
    "out of memory": ONE + "#datatype,string,long\n,error,reference\n,out of memory,576\n",
    'line 11: "x"': ONE + influx(1, "g", "rack=b", [(START, "x")]),
    "line 5: has 8 fields": ONE.replace(",f,a", ",f"),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_export_is_refused(gapless, cause):
    Path("export").write_text(BAD[cause])
    assert cause in gapless.refuses("fill export -o out.csv")


def test_a_totem_folder_is_filled_and_loaded(gapless):
    Path("tm").mkdir()
    assert "no TOTEM" in gapless("fill tm -o out.csv", status=2).stderr
    for step in [0, 1, 3]:
        Path(f"tm/{9 - step}.xml").write_text(totem(TIMES[step], [(1, 2, step), (2, 1, 5)]))
    links = [("a", 1, 2, 9), ("b", 2, 1, 1), ("c", 1, 3, 1), ("d", 3, 2, 1)]
    ends = '<link id="{}"><from node="{}"/><to node="{}"/><bw>10</bw></link>'
    metric = '<link id="{0}"><static><metric>{3}</metric></static></link>'
    write(
        "tm/net.xml",
        '<domain ASID="1"><topology><nodes><node id="1"/><node id="2"/><node id="3"/></nodes>',
        f"<links>{''.join(ends.format(*link) for link in links)}</links></topology>",
        f"<igp><links>{''.join(metric.format(*link) for link in links)}</links></igp></domain>",
    )
    assert "net.xml" in gapless("fill tm -o out.csv --method interpolate").stderr
    assert f"{stamp(TIMES[2])},1,2,2,filled" in Path("out.csv").read_text()
    gapless("load tm --network tm/net.xml -o loads.csv")
    assert [float(row[4]) for row in records("loads.csv")[-4:]] == [0, 0.5, 0.3, 0.3]
    Path("tm/x.xml").write_text(totem(TIMES[4], [(1, 2, 1)], "mbps"))
    assert "mbps" in gapless("fill tm -o out.csv", status=2).stderr


@pytest.mark.parametrize(
    ("name", "options", "series"),
    [
        ("exports/grafana_long_bom_null.csv", "--duplicates mean", 4),
        ("exports/grafana_wide_sep_line.csv", "", 4),
        ("exports/influx_annotated.csv", "", 6),
        ("exports/prometheus_range_auto.json", "", 1),
        ("exports/prometheus_range_missing.json", "", 1),
        ("exports/rrd_xport.json", "", 2),
        ("exports/rrd_xport.xml", "", 2),
        ("geant/totem", "", 479),
    ],
)
def test_public_samples_fill(gapless, name, options, series):
    result = gapless.json(f"fill {path_of(name)} -o out.csv --effort fast {options}")
    assert result["columns"] == series
    assert result["known"] + result["filled"] == result["rows"] * series


@pytest.mark.parametrize("name", ["nan", "infinity"])
def test_public_samples_without_a_finite_value(gapless, name):
    path = path_of(f"exports/prometheus_range_{name}.json")
    assert "no finite value" in gapless.refuses(f"fill {path} -o out.csv")
