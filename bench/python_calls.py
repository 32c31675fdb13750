#!/usr/bin/env python3
"""What a call from Python costs beyond the library's own work: copies, and time on a GPU."""

import argparse
import importlib
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import gapless
import numpy as np
from markdown_table import print_table

RANK = 40


def import_seconds() -> float:
    timed = "import time; t = time.perf_counter(); import gapless; print(time.perf_counter() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", timed])) for _ in range(5))


def peak_bytes() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def host_costs() -> None:
    table = np.random.default_rng(0).random((250_000, 500))
    table[::7, ::3] = np.nan
    gapless.fill(table[:99], time_axis=0, method="interpolate", device="cpu")
    before = peak_bytes()
    gapless.inspect(table)
    looking = (peak_bytes() - before) / table.nbytes
    gapless.fill(table, time_axis=0, method="interpolate", device="cpu")
    filling = (peak_bytes() - before) / table.nbytes
    print(f"import gapless: {1e3 * import_seconds():.1f} ms")
    print(f"Memory beyond an array of {table.nbytes / 1e9:.1f} GB, in units of it:")
    print(f"  inspect {looking:.2f}; fill by interpolation, with its result, {filling:.2f}")


def timed(call: Callable[[], Any], finish: Callable[[], None]) -> tuple[float, Any]:
    finish()
    start = time.perf_counter()
    result = call()
    finish()
    return 1e3 * (time.perf_counter() - start), result


def fill_row(library: Any, size: int, **options: Any) -> list[str]:
    """In ms: the whole call, what of it lies outside the library, and the call through the host."""
    torch = sys.modules["torch"]
    factors = torch.randn(2, size, RANK, device="cuda", generator=torch.Generator("cuda"))
    truth = factors[0] @ factors[1].T
    holed = truth.where(torch.rand_like(truth) < 0.5, torch.nan)
    given = library.from_dlpack(holed)
    wholes, outsides = [], []
    for _ in range(15):
        torch.cuda.synchronize()
        # The call has ended when it returns, so there is nothing to wait for.
        whole, result = timed(lambda: gapless.fill(given, details=True, **options), lambda: None)
        wholes.append(whole)
        outsides.append(whole - 1e3 * result.summary["seconds"])
    error = (torch.from_dlpack(result.filled) - truth).norm() / truth.norm()
    copying = min(timed(holed.clone, torch.cuda.synchronize)[0] for _ in range(9))
    through_host, _ = timed(
        lambda: torch.from_numpy(gapless.fill(holed.cpu().numpy(), **options)).cuda(),
        torch.cuda.synchronize,
    )
    times = (statistics.median(wholes), statistics.median(outsides), copying, through_host)
    name = f"fill {size} x {size}, " + ", ".join(f"{key}={value}" for key, value in options.items())
    return [library.__name__, name, *(f"{ms:.4g}" for ms in times), f"{error:.0e}"]


def mapping_row(library: Any, sources: int, size: int) -> list[str]:
    torch = sys.modules["torch"]
    targets = torch.randint(size, (sources,), device="cuda")
    values = torch.rand(sources, device="cuda")
    mapping, given = gapless.Mapping(targets, size), library.from_dlpack(values)
    runs = [timed(lambda: mapping(given), torch.cuda.synchronize) for _ in range(21)]
    truth = torch.bincount(targets, values.double(), size)
    error = (torch.from_dlpack(runs[-1][1]) - truth).norm() / truth.norm()
    through_host, _ = timed(
        lambda: torch.from_numpy(mapping(values.cpu().numpy())).cuda(), torch.cuda.synchronize
    )
    whole = f"{statistics.median(ms for ms, _ in runs):.3g}"
    name = f"Mapping, {sources:.0e} to {size:.0e}"
    return [library.__name__, name, whole, "", "", f"{through_host:.4g}", f"{error:.0e}"]


def gpu_costs() -> None:
    rows = []
    for library in [importlib.import_module(name) for name in ("torch", "cupy")]:
        for size in (4096, 16384):
            rows.append(fill_row(library, size, rank=RANK, ridge=0.001))
        rows.append(fill_row(library, 4096, method="als"))
        rows += [mapping_row(library, 10**3, 10**2), mapping_row(library, 10**8, 10**6)]
    times = ["Whole call, ms", "Outside the library", "One copy on the GPU", "Through the host"]
    print_table([dict(zip(["Library", "Call", *times, "Error"], row, strict=True)) for row in rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("where", choices=["host", "gpu"], help="gpu needs PyTorch and CuPy")
    (gpu_costs if parser.parse_args().where == "gpu" else host_costs)()


if __name__ == "__main__":
    main()
