import subprocess
from pathlib import Path

import gapless
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from samples import BUILD, assert_filled, command, daily


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = daily()[1].astype({"b": "float32"}).assign(note="x")
    frame.to_parquet("in.parquet")
    return frame


def test_types_and_the_zone_stay(table):
    told = command("fill in.parquet -o out.parquet --cells=cells.parquet").stdout
    assert "in.parquet" in told
    assert ".csv" not in told
    filled = pd.read_parquet("out.parquet")
    pd.testing.assert_frame_equal(filled.where(table.notna()), table, check_freq=False)
    assert_filled(filled.iloc[:, :4], table.iloc[:, :4], daily()[0])
    assert len(pd.read_parquet("cells.parquet")) == table.isna().sum().sum()


def test_formats_mix():
    command("fill in.parquet -o out.csv")
    command("anomalies out.csv --top 3 -o events.parquet")
    assert len(pd.read_parquet("events.parquet")) == 3
    assert "gapless fill in.parquet -o in-filled.parquet" in command("inspect in.parquet").stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fill in.parquet -o ./in.parquet", "also an input"),
        ("fill in.parquet -o absent/out.parquet", "folder"),
        ("fill bad.parquet -o out.parquet", "cannot be read as Parquet"),
        ("fill in.parquet -o out.parquet --rank many", "--rank"),
    ],
)
def test_a_refusal_changes_nothing(line, words):
    Path("bad.parquet").write_bytes(Path("in.parquet").read_bytes()[:300])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert words in command(line, status=2).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("line", ["inspect in.parquet", "generate traffic -o out.parquet"])
def test_the_plain_program_says_how_to_get_it(line):
    done = subprocess.run([BUILD / "gapless", *line.split()], capture_output=True, text=True)
    assert done.returncode == 2
    assert "pip install" in done.stderr


@pytest.mark.parametrize("rows", [[0, 1, 2, 3], [0, 2, 3]])
def test_copied_columns_stay_exact(rows):
    big = 2**60 + 1
    copied = {
        "serial": pa.array([big, None, None, 7]),
        "list": pa.array([[big, None], None, [], [1]]),
        "struct": pa.array([{"x": big}, None, {"x": None}, {"x": 1}]),
        "map": pa.array([[("k", 1)], None, [], []], pa.map_(pa.string(), pa.int8())),
    }
    days = pd.date_range("2024", periods=4).date
    whole = pa.table({"time": days, "host": ["a"] * 4, "value": [1.0, None, 3, 4], **copied})
    pq.write_table(whole.take(rows), "odd.parquet")
    command(f"fill odd.parquet -o out.parquet --method interpolate --ignore {','.join(copied)}")
    filled = pq.read_table("out.parquet")
    assert filled["value"].to_pylist() == [1, 2, 3, 4]
    assert filled.select(["time", *copied]).equals(whole.select(["time", *copied]))
    assert len(pd.read_parquet("out.parquet")) == 4


def test_help_needs_no_file():
    assert "--method" in command("fill absent.parquet -o out.parquet --help").stdout


def test_functions_leave_parquet_to_pandas():
    with pytest.raises(gapless.OptionError, match="read_parquet"):
        gapless.fill("table.parquet")
    frame = daily()[1].assign(**{"from.parquet": 1})
    assert gapless.fill(frame, ignore="from.parquet").notna().all(axis=None)
