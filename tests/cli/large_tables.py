"""Tables that are large for a small --memory, and ways to watch the program at work on them."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from tables import low_rank, with_holes

GIVEN = "--rank 3 --ridge 0.05 --tolerance 1e-6"
# The tests run on the GPUs that this names, such as cuda:0,0, where they compare with the CPU.
DEVICE = os.environ.get("GAPLESS_DEVICE", "cpu")
CAPPED = f"--memory {2 if DEVICE == 'cpu' else 8}M --device {DEVICE}"
MPIRUN = [
    *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
    *("--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"),
    *("--mca", "mpi_yield_when_idle", "1"),
]


def noisy_matrix(rows=600, columns=300, holes=0.5):
    noise = np.random.default_rng(2).normal(size=(rows, columns))
    return with_holes((20 + low_rank(rows, columns, 3) + 0.05 * noise).round(3), holes)


def daily_series(rows, columns):
    """The truth, and the same with scattered holes."""
    random = np.random.default_rng(3)
    phases = 2 * np.pi * (np.arange(rows)[:, None] / 48 + random.random(columns))
    truth = (50 + 20 * np.sin(phases) + 5 * np.sin(3 * phases)).round(3)
    truth += random.normal(scale=0.3, size=truth.shape).round(3)
    return truth, with_holes(truth, 0.2)


def shuffled_entries(cells):
    places = np.argwhere(~np.isnan(cells))
    return [(r, c, cells[r, c]) for r, c in np.random.default_rng(4).permutation(places)]


def assert_same_text(first, second, tolerance):
    """The same lines and fields, but for rounding in the numbers."""
    texts = [Path(name).read_text() for name in (first, second)]
    assert texts[0].count("\n") == texts[1].count("\n")
    fields = [text.replace("\n", ",").replace(" ", ",").split(",") for text in texts]
    unlike = [(one, other) for one, other in zip(*fields, strict=True) if one != other]
    assert all(abs(float(one) - float(other)) <= tolerance for one, other in unlike)


def peak_bytes(gapless, line):
    """Measured from a fresh parent, since a child's peak starts at its parent's size."""
    script = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", script, gapless.program, *line.split(), "--quiet"]
    return 1024 * int(subprocess.run(command, capture_output=True, check=True).stdout)


def under_mpi(gapless, processes, line):
    if not shutil.which("mpirun") or not (gapless.program.parent / "libgapless_mpi.so").exists():
        pytest.skip("Open MPI is not installed")
    return [*MPIRUN, "-n", str(processes), gapless.program, *line.split()]


def start_until(command, is_ready, **options):
    process = subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )
    while not is_ready():
        assert process.poll() is None, process.communicate()
        time.sleep(0.002)
    return process
