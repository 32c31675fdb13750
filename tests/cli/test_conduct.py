"""Exit statuses, messages, signals and the safety of files."""

import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest
from tables import write


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "commands"),
        ("mend traffic.csv", "mend"),
        ("fill", "table"),
        ("fill absent.csv -o y.csv", "absent.csv"),
        ("fill traffic.csv --rank two", "--rank"),
        ("fill traffic.csv --rank=-1", "--rank"),
        ("fill traffic.csv --ridge nan", "--ridge"),
        ("fill traffic.csv --tolerance 0", "--tolerance"),
        ("fill traffic.csv --method magic", "auto|interpolate|als"),
        ("fill traffic.csv --method interpolate --rank 3", "--method als"),
        ("fill traffic.csv --min 5 --max 1", "--min"),
        ("fill traffic.csv --max-gap 5x", "--max-gap"),
        ("fill traffic.csv --step 0", "--step"),
        ("fill traffic.csv --threads 0", "--threads"),
        ("fill traffic.csv --device tpu", "--device"),
        ("fill traffic.csv -o - --json", "standard output"),
        ("fill traffic.csv -o ./traffic.csv", "also an input"),
        ("fill traffic.csv -o y.csv --save traffic.csv", "also an input"),
        ("fill traffic.csv -o y.csv --cells ./y.csv", "two outputs"),
        ("fill traffic.csv -o y.csv --save absent/x.model", "no folder"),
        ("fill traffic.csv -o .", "folder"),
        ("generate lowrank --known 2 -o y.npy", "--known"),
    ],
)
def test_bad_options_are_named(gapless, traffic, line, words):
    assert words in gapless.refuses(line)


def test_bad_tables_are_named(gapless):
    write("x.csv", "name,a,b", "p,1,2", "q,3,")
    assert "--time" in gapless.refuses("fill x.csv -o y.csv --method interpolate")
    write("x.csv", "name,a,b", "p,1,2", "q,3,1e300")
    message = gapless.refuses("fill x.csv -o y.csv")
    assert all(words in message for words in ("x.csv", "'b'", "--missing"))


def test_outputs_appear_together_or_not_at_all(gapless, traffic):
    write("y.csv", "earlier")
    before = sorted(os.listdir())
    gapless("fill traffic.csv -o y.csv --cells cells.csv --save /dev/full", status=1)
    assert (sorted(os.listdir()), Path("y.csv").read_text()) == (before, "earlier\n")


def test_quiet_keeps_only_warnings(gapless):
    write("x.csv", "step,a,b", "1,1,", "2,,", "3,3,")
    done = gapless("fill x.csv -o y.csv --quiet")
    assert (done.stdout, done.stderr) == ("", "gapless: warning: no known value in column 'b'\n")


def test_labels_stay_text(gapless):
    header = b"step,a,\x1b[2J{}%s\xc3\xa9\xff\\\n"
    Path("x.csv").write_bytes(header + b"1,1,\n2,,\n3,3,\n")
    assert "\\x1b[2J{}%s\u00e9\\xff" in gapless("fill x.csv -o y.csv --save x.model").stderr
    assert Path("y.csv").read_bytes().startswith(header)
    told = gapless.json("predict x.model x.csv")
    assert any("\x1b[2J{}%s\u00e9\ufffd\\" in warning for warning in told["warnings"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_terminal_shows_progress_and_a_signal_leaves_nothing(gapless, stop):
    gapless("generate lowrank --rows 3000 --columns 3000 --rank 200 --precision float32 -o x.npy")
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [gapless.program, *["fill", "x.npy", "-o", "y.npy", "--device=cpu", "--threads=1"]],
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"%" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(stop)
        assert process.wait(timeout=300) == -stop
    os.close(screen)
    assert os.listdir() == ["x.npy"]


def test_help_and_version(gapless):
    assert gapless("--version").stdout.startswith("gapless 0.")
    for command in ("fill", "predict", "inspect", "generate", "devices"):
        assert command in gapless("--help").stdout
        assert "--json" in gapless(f"{command} --help").stdout
