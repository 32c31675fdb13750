import csv
import gzip
import io
import os
from pathlib import Path

import numpy as np
import pytest

LINE = f"map values.csv --rules rules.csv --device {os.environ.get('GAPLESS_DEVICE', 'cpu')}"


def write(**files):
    for name, text in files.items():
        Path(f"{name}.csv").write_text(text.replace(" ", "\n") + "\n")


def lines(done):
    return " ".join(done.stdout.splitlines())


def test_levels_operators_and_weights_over_two_networks(gapless):
    write(
        values="id,value a,1 b,2.5 idle,9",
        more="port,octets c,-4",
        rules="source,target,weight,op x,top,,max y,top,10, a,x,, b,x,2, "
        "a,y,,mean c,y,0.25, c,n,7,count",
    )
    line = LINE.replace("values.csv", "values.csv more.csv")
    assert lines(gapless(line)) == "id,value top,6 x,6 y,0 n,1"
    assert lines(gapless(f"{line} --op min --racy")) == "id,value top,1 x,1 y,0 n,1"
    summary = gapless.json(f"{line} -o out.csv")
    assert [summary[key] for key in ("sources", "rules", "levels", "unused")] == [4, 7, 2, 1]


@pytest.mark.parametrize("op", ["sum", "min", "max", "mean", "count"])
def test_a_batch_matches_numpy(gapless, op):
    random = np.random.default_rng(0)
    values = random.normal(size=(500, 3))
    values[random.random(values.shape) < 0.1] = np.nan
    sources, targets = random.integers(0, 500, 2000), random.integers(0, 20, 2000)
    weights = random.random(2000) if op == "mean" else random.normal(size=2000)
    write(
        values="id,p,q,r " + " ".join(f"s{i},{p},{q},{r}" for i, (p, q, r) in enumerate(values)),
        rules="source,target,weight "
        + " ".join(f"s{s},{t},{w}" for s, t, w in zip(sources, targets, weights, strict=True)),
    )
    found = np.loadtxt(io.StringIO(gapless(f"{LINE} --op {op}").stdout), delimiter=",", skiprows=1)
    terms = values[sources] * weights[:, None]
    fold = np.sum if op == "count" else getattr(np, f"nan{op}")
    terms = ~np.isnan(terms) if op == "count" else terms
    wanted = np.array([fold(terms[targets == t], 0) for t in found[:, 0]])
    if op == "mean":
        wanted /= [fold((0 * terms + weights[:, None])[targets == t], 0) for t in found[:, 0]]
    assert len(found) == 20
    assert np.allclose(found[:, 1:], wanted)


def test_ids_are_text_and_stay_text(gapless):
    write(
        values="id,value 7,1 007,2 NA,4 9007199254740993,8 0,16",
        rules='source,target 7,007 007,7 NA,NA 9007199254740993,"a,b" 0,=1+1',
    )
    done = gapless(f"{LINE} --report page.html")
    rows = list(csv.reader(io.StringIO(done.stdout)))[1:]
    assert rows == [["007", "1"], ["7", "2"], ["NA", "4"], ["a,b", "8"], ["'=1+1", "16"]]
    assert 'line 2 ("7")' in done.stderr and "its given value is used" in done.stderr
    write(values=lines(done), rules="source,target =1+1,<b>x</b>")
    assert lines(gapless(f"{LINE} --report page.html")) == "id,value <b>x</b>,16"
    page = Path("page.html").read_text()
    assert "&#60;b&#62;x" in page and "<b>x</b>" not in page


def test_holes_empty_rules_and_unknown_sources(gapless):
    write(values="id,value a, b,3", rules="source,target a,x a,y b,y b, ,z gone,w")
    assert 'rules.csv, line 7 ("gone")' in gapless.refuses(f"{LINE} -o out.csv")
    done = gapless(f"{LINE} --allow-unknown")
    assert lines(done) == "id,value x, y,3 z,0 w,"
    for words in ('line 7 ("gone")', "line 5, line 6", "1 hole"):
        assert words in done.stderr


def test_whole_numbers_are_exact_until_they_overflow(gapless):
    write(values="id,value a,9007199254740993 b,2", rules="source,target a,x b,x")
    assert lines(gapless(LINE)) == "id,value x,9007199254740995"
    assert lines(gapless(f"{LINE} --op mean --precision int64")) == "id,value x,4503599627370498"
    assert "values.csv, line 2: a whole number is rounded" in gapless(f"{LINE} --op mean").stderr
    write(rules="source,target,weight a,x,2000")
    assert '"x" is too large for int64' in gapless.refuses(f"{LINE} --precision int64 -o out.csv")
    done = gapless(LINE)
    assert float(done.stdout.split(",")[-1]) == pytest.approx(2000 * 2**53)
    assert "rounded to float64" in done.stderr


def test_columns_are_matched_by_name_from_stdin_and_gzip(gapless):
    write(values="id,site,in,out a,x,1,2", rules="source,target a,t b,t")
    line = "map values.csv - --rules rules.csv -o out.csv.gz"
    assert "--value" in gapless.refuses("map values.csv --rules rules.csv -o out.csv")
    gapless(f"{line} --value in,out", input="out;id;in\n20;b;10\n")
    assert gzip.decompress(Path("out.csv.gz").read_bytes()) == b"id,in,out\nt,11,22\n"


def test_the_ending_of_the_output_is_obeyed(gapless):
    write(values="id,value a,1", rules="source,target a,x")
    gapless(f"{LINE} -o out.tsv")
    assert Path("out.tsv").read_text() == "id\tvalue\nx\t1\n"
    assert "name a .csv file" in gapless.refuses(f"{LINE} -o out.npy")


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        (
            {"values": "id,value a,1 b,2 a,1"},
            "",
            'line 4: the id "a" is also at values.csv, line 2',
        ),
        ({"values": "a,1 b,2"}, "", "line 1: looks like values"),
        ({"values": "id,value a,one"}, "", 'line 2: "one"'),
        ({"values": "id,value a,1.5"}, "--precision int64", "line 2"),
        ({"values": "id,value a,1e39"}, "--precision float32", "line 2"),
        ({"values": "id,value a,1e308", "rules": "source,target a,x a,x"}, "", "too large"),
        ({"rules": "source,target,op a,x,min a,x, a,x,max"}, "", "max here, and min on line 2"),
        ({"rules": "source,target,op a,x,median"}, "", 'line 2: "median" is no operator'),
        ({"rules": "source,target,weight a,x,1 a,x,-1"}, "--op mean", "line 3: a mean cannot"),
        ({"rules": "source,target,weight a,x,NA"}, "", "line 2"),
        ({"rules": "source,target,weight a,x,0.5"}, "--precision int64", "line 2"),
        (
            {"rules": "source,target a,x x,y y,z z,y"},
            "",
            'line 4, line 5: the targets "y" -> "z" -> "y"',
        ),
        ({"rules": "a,x"}, "", "header source,target"),
        ({"rules": "source,target a,"}, "", "no rule"),
        ({}, "--op median", "sum|min|max|mean|count"),
        ({}, "--report rules.csv", "also an input"),
    ],
)
def test_bad_input_is_refused(gapless, files, options, words):
    write(**{"values": "id,value a,1", "rules": "source,target a,x", **files})
    assert words in gapless.refuses(f"{LINE} -o out.csv {options}")
