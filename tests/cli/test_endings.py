"""What the ending of an output's name asks for."""

import csv
import gzip
from pathlib import Path

import pytest

WIDE = [["step", "a,b", 'c\t"d"\ne'], ["0", "1", "4"], ["1", "", "5"], ["2", "3", "6"]]


def write(name, rows, delimiter, encoding="utf-8"):
    with Path(name).open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def read(name, delimiter):
    opener = gzip.open if name.endswith(".gz") else open
    with opener(name, "rt", newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file, delimiter=delimiter))


@pytest.mark.parametrize(
    ("source", "given", "target", "wanted"),
    [
        ("i.csv", ",", "o.tsv", "\t"),
        ("i.csv", ";", "o.TSV.gz", "\t"),
        ("i.tsv", "\t", "o.csv", ","),
        ("i.csv", "\t", "o.csv", "\t"),
        ("i.txt", ";", "o.csv", ";"),
        ("i.tsv", "\t", "o.txt", "\t"),
    ],
)
def test_the_delimiter_follows_a_changed_ending(gapless, source, given, target, wanted):
    write(source, WIDE, given)
    gapless(f"fill {source} -o {target} --method interpolate")
    assert read(target, wanted) == [*WIDE[:2], ["1", "2", "5"], WIDE[3]]


def test_a_byte_order_mark_stays_outside_added_quotes(gapless):
    write("i.tsv", [["id, short", "a"], ["x", "1"], ["y", "2"]], "\t", "utf-8-sig")
    gapless("fill i.tsv -o o.csv")
    assert read("o.csv", ",")[0] == ["id, short", "a"]


def test_long_tables_and_answers_change_their_delimiter_too(gapless):
    write("i.tsv", [["step", "host", "value"], [0, "a,b", 1], [1, "a,b", ""], [2, "a,b", 3]], "\t")
    write("at.csv", [["step", "host"], [1, "a,b"]], ",")
    gapless("fill i.tsv -o o.csv --method interpolate")
    gapless("fill i.tsv --at at.csv -o o.tsv --method interpolate")
    assert read("o.csv", ",")[2] == read("o.tsv", "\t")[1] == ["1", "a,b", "2", "filled"]


@pytest.mark.parametrize("output", ["-o o.xlsx", "-o o.Parquet.gz", "--cells o.json"])
def test_a_foreign_ending_is_refused_before_the_input_is_read(gapless, output):
    Path("empty.csv").touch()
    assert "files cannot be written" in gapless.refuses(f"fill empty.csv {output}")
