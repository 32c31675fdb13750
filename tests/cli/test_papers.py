"""bench/papers.py in its quickest form, on made-up traces that lie where the public ones would."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from conftest import PROGRAM, ROOT

pytestmark = pytest.mark.skipif(
    not PROGRAM.with_name("gapless_paper_trials").exists(), reason="the benchmarks are not built"
)


def papers(data, *options):
    command = [sys.executable, ROOT / "bench" / "papers.py", "--build", PROGRAM.parent, "--quick"]
    command += ["--device", "cpu", "--plots", data / "plots", *options]
    environment = os.environ | {"GAPLESS_DATA": str(data)}
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600)


def write_trace(path, seed):
    """Straight lines in time: of rank 2, and interpolated exactly but for their ends."""
    ends = np.random.default_rng(seed).uniform(1, 5, (2, 60))
    times = pd.date_range("2005-01-29", periods=80, freq="15min")
    path.parent.mkdir()
    pd.DataFrame(np.linspace(*ends, len(times)), times).to_csv(path)


def rows_under(heading, printed):
    section = printed.split(f"## {heading}\n")[1].split("##")[0]
    return [line.strip("| ").split(" | ") for line in section.splitlines() if line[:2] == "| "]


def test_every_experiment_gives_its_table_and_plots(tmp_path):
    write_trace(tmp_path / "geant" / "traffic.csv.gz", 1)
    write_trace(tmp_path / "latency" / "seattle.csv.gz", 2)
    journal = tmp_path / "journal"
    done = papers(tmp_path, "--journal", journal)
    assert done.returncode == 0, done.stderr

    assert [row[-1] for row in rows_under("variance", done.stdout)[1:]] == ["2", "2"]
    errors = {row[0]: row[1:] for row in rows_under("sampling", done.stdout)}
    assert all(0 < float(error) < 0.01 for error in errors["interpolate, 1"])
    assert all(0 < float(error) < 0.3 for error in errors["als, 1"])
    assert "the CPU alone" in done.stdout
    plots = {path.name: path for path in (tmp_path / "plots").iterdir()}
    assert set(plots) == {path.name for path in (ROOT / "docs").glob("papers-*.svg")}
    for path in plots.values():
        words = " ".join(ElementTree.parse(path).getroot().itertext())
        assert ("Interpolation" in words) == ("Error" in words)

    kept = journal.read_bytes()
    again = papers(tmp_path, "batch", "--journal", journal)
    assert rows_under("batch", again.stdout) == rows_under("batch", done.stdout)
    assert journal.read_bytes() == kept


def test_missing_data_is_named(tmp_path):
    done = papers(tmp_path)
    assert done.returncode == 2
    assert "GAPLESS_DATA" in done.stderr and "traffic.csv.gz" in done.stderr
