import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("GAPLESS", ROOT / "build" / "gapless")).resolve()

# A background job ignores Ctrl-C, and so would every program that its tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Gapless:
    """Runs the program in the test's own folder."""

    program = PROGRAM

    def __call__(self, line, status=0, **options):
        done = subprocess.run(
            [PROGRAM, *line.split()], capture_output=True, text=True, timeout=600, **options
        )
        assert done.returncode == status, done.stderr
        return done

    def json(self, line):
        return json.loads(self(line + " --json").stdout)

    def refuses(self, line):
        """Returns the message, having checked that no file appeared or changed."""
        before = {path: path.read_bytes() for path in Path().iterdir()}
        done = self(line, status=2)
        assert done.stdout == ""
        assert {path: path.read_bytes() for path in Path().iterdir()} == before
        return done.stderr


@pytest.fixture
def gapless(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Gapless()


@pytest.fixture
def traffic(gapless):
    """Writes traffic.csv and truth.csv: two days of 20 series."""
    gapless("generate traffic --rows 576 --columns 20 -o traffic.csv --truth truth.csv")
