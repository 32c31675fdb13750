"""Fills a made-up .npy file under a cap on memory, and reports the peak, the time and the error.

bench/large_file.py FOLDER --rows 65536 --columns 32768 --memory 1G [options of gapless fill]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

PROGRAM = os.environ.get("GAPLESS", str(Path(__file__).resolve().parents[1] / "build" / "gapless"))
RANK = 10
NOISE = 0.1
BAND = 256
# A child's peak starts at the size of its parent, so a fresh and small parent measures it.
MEASURE = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
    "usage = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(usage.ru_maxrss, usage.ru_utime + usage.ru_stime)"
)


def true_bands(rows: int, columns: int) -> Iterator[NDArray[np.float32]]:
    random = np.random.default_rng(0)
    right = random.standard_normal((RANK, columns), np.float32) / np.float32(RANK**0.5)
    for first in range(0, rows, BAND):
        yield random.standard_normal((min(BAND, rows - first), RANK), np.float32) @ right


def write_input(path: Path, rows: int, columns: int) -> None:
    """Half of the cells are known, with uniform noise of deviation NOISE."""
    random = np.random.default_rng(1)
    with path.open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (rows, columns)}
        np.lib.format.write_array_header_1_0(file, header)
        for band in true_bands(rows, columns):
            draws = random.random(band.shape, np.float32)
            noise = (4 * draws - 1) * np.float32(NOISE * 3**0.5)
            np.where(draws < 0.5, band + noise, np.float32("nan")).tofile(file)


def error_of(given_path: Path, filled_path: Path) -> float:
    """The RMSE of the fills against the values without noise. Checks the known cells too."""
    given, filled = (np.load(path, mmap_mode="r") for path in (given_path, filled_path))
    squares = holes = 0.0
    for number, truth in enumerate(true_bands(*given.shape)):
        before, after = (cells[number * BAND : (number + 1) * BAND] for cells in (given, filled))
        is_hole = np.isnan(before)
        assert np.all(is_hole | (before == after))
        squares += float(np.sum(((after - truth) * is_hole) ** 2))
        holes += np.count_nonzero(is_hole)
    return float((squares / holes) ** 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="with room for three times the file")
    parser.add_argument("--rows", type=int, default=65536)
    parser.add_argument("--columns", type=int, default=32768)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory(dir=arguments.folder) as folder:
        given, filled = Path(folder, "given.npy"), Path(folder, "filled.npy")
        write_input(given, arguments.rows, arguments.columns)
        command = [PROGRAM, "fill", str(given), "-o", str(filled), "--json", *options]
        printed = subprocess.check_output([sys.executable, "-c", MEASURE, *command], text=True)
        summary, usage = printed.rstrip().rsplit("\n", 1)
        told = json.loads(summary)
        peak, cpu_seconds = map(float, usage.split())
        print({key: told[key] for key in ("plan", "rank", "ridge", "sweeps", "sampled", "seconds")})
        print(f"file {given.stat().st_size / 2**30:.2f} GiB, peak {peak / 1024:.0f} MiB")
        print(f"CPU {cpu_seconds:.1f} s, holdout RMSE {told['holdout']['rmse']:.4f}")
        print(f"RMSE against the values without noise {error_of(given, filled):.5f}")


if __name__ == "__main__":
    main()
