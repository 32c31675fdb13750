"""Every command reads a spreadsheet's CSV as it reads the clean twin."""

import csv
import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

FILES = {
    "table": "time,Köln,b\n"
    + "".join(
        f"{t},{'' if t == 7 else 1000.5 + t},{90 if t == 20 else t % 3}\n" for t in range(40)
    ),
    "wanted": "row,column\n7,Köln\n",
    "values": "id,value\nKöln,1200.5\nb,2\n",
    "rules": "source,target,weight\nKöln,all,0.5\nb,all,1\n",
    "links": "source,target,cost\nKöln,b,1.5\nb,c,1\nKöln,c,2.25\n",
    "demand": "time,source,target,value\n0,Köln,c,1200.5\n1,b,c,3\n",
}
LINES = [
    "fill table.csv -o filled.csv --cells out.csv",
    "anomalies table.csv --top 1 -o out.csv",
    "map values.csv --rules rules.csv -o out.csv",
    "load demand.csv --network links.csv -o out.csv",
    "route demand.csv --network links.csv --slot 1 --from Köln --start 0 --horizon 4 -o out.csv",
]


def in_german(text, header_case=str):
    header, _, body = text.replace(",", ";").replace(".", ",").partition("\n")
    body = re.sub(r"(\d)(\d{3},)", r"\1.\2", body)
    return f"Übersicht\n\n{header_case(header)}\n# geprüft\n{body}\n".replace("\n", "\r\n")


def save(spell=lambda name, text: text.encode()):
    for name, text in FILES.items():
        Path(f"{name}.csv").write_bytes(spell(name, text))


@pytest.mark.parametrize("line", LINES)
def test_a_spreadsheets_files_give_the_result_of_their_clean_twins(gapless, line):
    save()
    gapless(line)
    expected = Path("out.csv").read_text()

    def spell(name, text):
        # The files of one command need not agree.
        encoding = "utf-16" if name in ("rules", "links") else "latin-1"
        return in_german(text, str if name == "table" else str.upper).encode(encoding)

    save(spell)
    gapless(line)
    assert Path("out.csv").read_text() == expected


@pytest.mark.parametrize("encoding", ["utf-16", "latin-1"])
def test_outputs_keep_the_dialect(gapless, encoding):
    save(lambda name, text: in_german(text).encode(encoding))
    gapless("fill table.csv --method interpolate -o out.csv")
    filled = in_german(FILES["table"]).replace("\n7;;", "\n7;1007,5;")
    assert Path("out.csv").read_bytes() == filled.encode(encoding)
    gapless("fill table.csv --method interpolate --at wanted.csv -o out.csv")
    answers = "Übersicht\r\n\r\nrow;column;value;status\r\n7;Köln;1007,5;filled\r\n"
    assert Path("out.csv").read_bytes() == answers.encode(encoding)
    gapless("anomalies table.csv --normal out.csv")
    assert re.match(r"step;Köln;b\r\n0;\d+,\d+;", Path("out.csv").read_bytes().decode(encoding))


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("key", ["", "host "])
def test_added_times_between_spaces_are_quoted_as_the_others(gapless, quote, key):
    times = [f"{quote}2024-03-01 0{hour}:00{quote} " for hour in range(3)]
    lines = (f"{times[hour]}{key and 'a '}{hour}\n" for hour in (0, 2))
    Path("in.csv").write_text(f"time {key}value\n" + "".join(lines))
    gapless("fill in.csv --method interpolate --step 1h -o out.csv")
    assert Path("out.csv").read_text().splitlines()[2].startswith(times[1])


@pytest.mark.parametrize("line", LINES)
def test_every_command_tells_of_a_footer_that_it_skips(gapless, line):
    save()
    gapless(line)
    expected = Path("out.csv").read_text()
    save(lambda name, text: f"{text}\n(2 rows)\n".encode())
    warnings = gapless(line).stderr
    for name in set(FILES) & set(re.findall(r"\w+", line)):
        assert re.search(rf'{name}.csv, line \d+: "\(2 rows\)" is taken for a footer', warnings)
    assert Path("out.csv").read_text() == expected


@pytest.mark.parametrize(
    "footer", ["Total: 3 rows", "Total: 3 rows,,", "Total,4,6\nAverage,2,2", "\nMade by x, 12:00"]
)
def test_a_footer_is_kept_below_the_fills(gapless, footer):
    table = "time,a,b\n-----,-,-\n1,1,2\n2,{},2\n3,3,2\n" + footer + "\n"
    Path("in.csv").write_text(table.format(""))
    assert gapless("fill in.csv --method interpolate").stdout == table.format(2)


@pytest.mark.parametrize(
    ("last", "cause"),
    [("3,3", "2 fields"), ("3", "1 field"), ("x3,3,2", '"x3"'), ("3,3,2,", "a comma too many")],
)
def test_a_damaged_last_line_is_no_footer(gapless, last, cause):
    Path("in.csv").write_text(f"time,a,b\n1,1,2\n2,,2\n{last}\n")
    assert cause in gapless.refuses("fill in.csv")


def test_remarks_beside_values_and_decimal_commas_in_times(gapless):
    save()
    Path("values.csv").write_text("id,value,Remarks\nKöln,4,checked\nb,2,\n")
    assert gapless("map values.csv --rules rules.csv").stdout == "id,value\nall,4\n"
    Path("demand.csv").write_text("time;source;target;value\n0,5;Köln;c;1,5\n1;b;c;3\n")
    gapless(LINES[-1])


def test_a_graph_in_latin_1_joins_demand_in_utf_8(gapless):
    Path("demand.csv").write_text("source,target,value\nKöln,b,5\n")
    nodes = 'node [ id 0 label "Köln" ] node [ id 1 label "b" ]'
    Path("x.gml").write_bytes(f"graph [ {nodes} edge [ source 0 target 1 ] ]".encode("latin-1"))
    assert "Köln,b,5" in gapless("load demand.csv --network x.gml").stdout


def test_inspect_tells_the_dialect_and_a_command_that_runs(gapless):
    name = "it's $(mine).csv"
    Path(name).write_bytes("Title\ntime;é\n1;1,234\n2;-inf\n3;2,5\n3;2,5\n".encode("latin-1"))
    words = [gapless.program, "inspect", name, "--missing", "0,x y"]
    text = subprocess.run(words, capture_output=True, text=True, check=True)
    for fact in ["Windows-1252", "semicolon", "decimal mark: comma", "1 line above", '"é"']:
        assert fact in text.stdout
    assert "line 4" in text.stderr
    command = re.search(r"^Fill +gapless (.*)", text.stdout, re.MULTILINE)[1]
    subprocess.run(f"{shlex.quote(str(gapless.program))} {command}", shell=True, check=True)
    assert b"-inf" not in Path("it's $(mine)-filled.csv").read_bytes()


def test_inspect_answers_doubts_about_a_pipe(gapless):
    told = gapless("inspect - --json", input="t;a\n1;1,234\n1;2,345\n2;1\n")
    found = json.loads(told.stdout)
    assert found["command"] == "gapless fill - --decimal comma --duplicates mean -o filled.csv"
    assert found["arguments"] == found["command"].split()
    assert len(found["doubts"]) == 2
    assert found["reading"]["time_column"] == '"t"'


def test_inspect_tells_what_it_found_of_a_file_without_a_table(gapless):
    Path("x.csv").write_text("Time;rx\n1;12.5 MB/s\n2;1.2 GB/s\n")
    message = gapless.refuses("inspect x.csv")
    assert "semicolon" in message
    assert "Formatted data" in message


HOSTILE = ["=cmd()", "@SUM(1)", "+a<script>alert(1)</script>", '-2+3"']


@pytest.mark.parametrize(
    "line",
    [
        "fill wide.csv -o filled.csv --cells out.csv",
        "fill long.csv -o out.csv",
        "anomalies wide.csv --top 9 -o out.csv",
        "anomalies wide.csv --normal out.csv",
        "map values.csv --rules pairs.csv -o out.csv",
        "load pairs.csv --network pairs.csv -o out.csv",
        "route pairs.csv --network pairs.csv --slot 1 --from =cmd() --start 0 --horizon 3"
        " -o out.csv",
    ],
)
def test_added_text_stays_text(gapless, line):
    def value(step, at):
        return "" if step == at + 3 else 99 if step == 20 + at else step % 3

    cells = [(step, name, value(step, at)) for step in range(40) for at, name in enumerate(HOSTILE)]
    tables = {
        "wide": [["time", *HOSTILE]] + [[t, *(value(t, at) for at in range(4))] for t in range(40)],
        "long": [["time", "host", "value"]] + [cell for cell in cells if cell[2] != ""],
        "values": [["id", "=a", "=b"]] + [[name, 1, 2] for name in HOSTILE[:2]],
        "pairs": [["time", "source", "target", "value"]]
        + [[0, HOSTILE[at], HOSTILE[at + 2], 1] for at in range(2)],
    }
    for name, rows in tables.items():
        with open(f"{name}.csv", "w", newline="") as file:
            csv.writer(file).writerows(rows)
    gapless(line + " --report page.html")
    with open("out.csv", newline="") as file:
        fields = [field for row in csv.reader(file) if row[-1] != "known" for field in row]
    assert {"'" + name for name in HOSTILE} & set(fields)
    assert not [field for field in fields if re.match(r"[=@+]|-2\+", field)]
    assert "<script>alert" not in Path("page.html").read_text()
