"""Several processes, checkpoints, and what may befall a long run."""

import json
import os
import resource
import shutil
import signal
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from large_tables import CAPPED, DEVICE, GIVEN, daily_series, noisy_matrix, start_until, under_mpi
from tables import values, write, write_wide

MATRIX = f"fill x.npy -o y.npy --rank 3 --tolerance 1e-6 {CAPPED}"
SERIES = f"fill x.npy -o y.npy --time-axis 0 --effort fast --memory 6M --device {DEVICE}"
ENDLESS = "-o y.npy --rank 30 --ridge 0 --tolerance 1e-12 --memory 4M --checkpoint run --device cpu"


@pytest.fixture(autouse=True)
def own_temporary_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("spools")
    monkeypatch.setenv("TMPDIR", str(folder))
    yield
    assert [name for name in os.listdir(folder) if not name.startswith("ompi")] == []


def save_table(line):
    np.save("x.npy", noisy_matrix(1000, 300) if line == MATRIX else daily_series(6000, 8)[1])


def run(command, status=0):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def has_progress():
    return Path("run").exists() and Path("run").stat().st_size > 10_000


def test_three_processes_print_and_write_once(gapless):
    write_wide("x.csv", noisy_matrix(holes=0.8), index="id")
    line = f"fill x.csv {GIVEN} --device {DEVICE}"
    gapless(f"{line} -o one.npy")
    told = json.loads(run(under_mpi(gapless, 3, f"{line} -o three.npy --json")).stdout)
    assert told["plan"]["ranks"] == 3
    assert np.abs(np.load("three.npy") - np.load("one.npy")).max() < 5e-3
    assert sorted(os.listdir()) == ["one.npy", "three.npy", "x.csv"]


@pytest.mark.parametrize("line", [MATRIX, SERIES], ids=["matrix", "series"])
def test_a_killed_run_goes_on_with_three_processes(gapless, line):
    save_table(line)
    unbroken = gapless.json(line.replace("y.npy", "whole.npy"))
    line += " --checkpoint run"
    with start_until([gapless.program, *line.split()], Path("run").exists) as process:
        process.kill()
    assert sorted(os.listdir()) == ["run", "whole.npy", "x.npy"]
    told = json.loads(run(under_mpi(gapless, 3, f"{line} --json")).stdout)
    assert told["resumed"] > 0
    assert all(told.get(key) == unbroken.get(key) for key in ("ridge", "filled", "sampled"))
    assert np.abs(np.load("y.npy") - np.load("whole.npy")).max() < 5e-3


@pytest.mark.parametrize("line", [MATRIX, SERIES], ids=["matrix", "series"])
def test_a_checkpoint_is_for_one_job(gapless, line):
    save_table(line)
    is_series = line == SERIES
    line += " --method interpolate" if is_series else " --ridge 1"
    gapless(f"{line} --checkpoint run")
    assert "resumed from a checkpoint" in gapless(f"{line} --checkpoint run").stdout
    assert "other" in gapless.refuses(f"{line} --checkpoint run --seed 1")
    assert "not a checkpoint" in gapless.refuses(
        f"{line.replace('y.npy', 'z.npy')} --checkpoint y.npy"
    )
    assert "also an input" in gapless.refuses(f"{line} --checkpoint x.npy")

    filled = Path("y.npy").read_bytes()
    os.truncate("run", Path("run").stat().st_size - 100)
    if is_series:
        told = gapless.json(f"{line} --checkpoint run")
        assert told["resumed"] == told["plan"]["shards"] - 1
    else:
        assert "cut short" in gapless.refuses(f"{line} --checkpoint run")
    assert Path("y.npy").read_bytes() == filled

    changed = np.load("x.npy")
    changed[5, 5] = 1
    np.save("x.npy", changed)
    assert "other" in gapless.refuses(f"{line} --checkpoint run")


def test_a_checkpoint_keeps_the_chosen_settings(gapless):
    """A search under another cap would see another sample."""
    save_table(MATRIX)
    line = "fill x.npy -o y.npy --rank 3 --checkpoint run --device cpu"
    first, again = (gapless.json(f"{line} --memory {cap}") for cap in ("2M", "8M"))
    assert again["resumed"] > 0
    assert (again["ridge"], again["sampled"]) == (first["ridge"], first["sampled"])


def test_tiles_go_on_only_under_a_cap_that_holds_them(gapless):
    np.save("x.npy", daily_series(40_000, 8)[1])
    line = "fill x.npy -o y.npy --time-axis 0 --method interpolate --checkpoint run --device cpu"
    gapless(f"{line} --memory 16M")
    os.truncate("run", Path("run").stat().st_size - 100)
    message = gapless.refuses(f"{line} --memory 4M")
    assert "checkpoint needs" in message
    assert gapless.json(f"{line} {message.split('; try ')[1]}")["resumed"] > 0


@pytest.mark.parametrize(("stored", "options"), [("tiles", ""), ("answers", "--at at.csv")])
def test_stored_tiles_still_load(gapless, stored, options):
    truth = np.outer(np.arange(1, 41), np.arange(1, 9)).astype(float)
    is_hole = np.arange(320).reshape(40, 8) % 7 == 0
    write_wide("x.csv", np.where(is_hole, np.nan, truth), index="id")
    write("at.csv", "row,column", *(f"{row},s{column}" for row, column in np.argwhere(is_hole)))
    line = f"fill x.csv -o y.csv --rank 2 --ridge 0.001 --parts 2 --partition even {options}"
    shutil.copy(Path(__file__).parent / "data" / f"{stored}.checkpoint", "run")
    told = gapless.json(f"{line} --checkpoint run")
    assert (told["resumed"], told["rank"], told["parts"]["sizes"]) == (2, 2, [20, 20])
    if options:
        filled = np.loadtxt("y.csv", delimiter=",", skiprows=1, usecols=2)
    else:
        filled = values("y.csv")[is_hole]
    assert np.abs(filled - truth[is_hole]).mean() < 1


@pytest.mark.parametrize("tile", [-1, 0, 2])
def test_an_impossible_tile_is_refused_despite_its_checksum(gapless, tile):
    np.save("x.npy", np.where(np.eye(40, 8), np.nan, np.arange(320.0).reshape(40, 8)))
    line = "fill x.npy -o y.npy --rank 2 --ridge 0.001 --parts 2 --partition even --checkpoint run"
    gapless(line)
    section = struct.pack("<3q", tile, 0, 0)  # With no notes and no results.
    with Path("run").open("ab") as journal:
        journal.write(section + struct.pack("<I", zlib.crc32(section)))
    assert "checkpoint is damaged" in gapless.refuses(line)


@pytest.mark.parametrize("most_bytes", [100_000, 2_000_000])
def test_a_full_disk_loses_nothing(gapless, most_bytes):
    save_table(MATRIX)
    Path("y.npy").write_text("earlier")
    done = gapless(
        f"fill x.npy -o y.npy {GIVEN} --memory 1500K --device cpu",
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes)),
    )
    assert "make room" in done.stderr
    assert (sorted(os.listdir()), Path("y.npy").read_text()) == (["x.npy", "y.npy"], "earlier")


@pytest.mark.parametrize("victim", ["x.npy", "x.csv", "shards"])
def test_a_file_that_shrinks_is_named(gapless, victim):
    table = "x.csv" if victim == "x.csv" else "x.npy"
    given = noisy_matrix(2500, 300)
    np.save(table, given) if table == "x.npy" else write_wide(table, given, index="id")
    line = f"fill {table} -o y{table[1:]} {GIVEN} --memory 3M --checkpoint run --device cpu"
    with start_until([gapless.program, *line.split()], has_progress) as process:
        process.send_signal(signal.SIGSTOP)
        opened = Path(f"/proc/{process.pid}/fd").iterdir()
        spools = [link for link in opened if os.environ["TMPDIR"] in os.readlink(link)]
        for name in spools if victim == "shards" else [Path(table)]:
            os.truncate(name, 1000)
        process.send_signal(signal.SIGCONT)
        assert "cut short" in process.communicate(timeout=120)[1]
    assert process.returncode in (1, 2)
    assert sorted(os.listdir()) == ["run", table]


def test_a_process_that_dies_ends_the_job(gapless):
    np.save("x.npy", noisy_matrix(1000, 300))
    with start_until(under_mpi(gapless, 3, f"fill x.npy {ENDLESS}"), has_progress) as launcher:
        children = Path(f"/proc/{launcher.pid}/task/{launcher.pid}/children").read_text().split()
        os.kill(int(children[-1]), signal.SIGKILL)
        assert "signal 9" in "".join(launcher.communicate(timeout=120))
    assert launcher.returncode != 0
    assert sorted(os.listdir()) == ["run", "x.npy"]


def test_processes_with_different_tables_are_refused(gapless):
    for name in ("x.npy", "z.npy"):
        np.save(name, noisy_matrix(50, 20))
    second = [":", "-n", "1", gapless.program, "fill", "z.npy", "-o", "y.npy"]
    done = run(under_mpi(gapless, 1, "fill x.npy -o y.npy") + second, status=2)
    assert "the same command" in done.stderr


def test_an_error_in_one_process_ends_the_job(gapless):
    given = noisy_matrix()
    given[-1, 0] = np.inf
    np.save("x.npy", given)
    done = run(under_mpi(gapless, 3, f"fill x.npy -o y.npy {GIVEN} --memory 2M"), status=2)
    assert "[599, 0] is inf" in done.stderr
    assert "standard input" in run(under_mpi(gapless, 2, "fill - -o y.npy"), status=2).stderr
    assert os.listdir() == ["x.npy"]
