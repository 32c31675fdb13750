#!/usr/bin/env python3
"""Scores `gapless fill` on public data, beside interpolation and published figures."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from real_cases import PUBLISHED, Case, all_cases

COLUMNS = ["Case", "Error", "Gapless", "Fast", "Interpolation", "Published"]
COLUMNS += ["90% intervals cover", "Reported / true"]


def coverage(case: Case, cells_file: Path) -> float:
    cells = pd.read_csv(cells_file, dtype={"row": str, "column": str})
    truth = case.truth.where(case.scored).rename(index=str, columns=str)
    lower, upper = (
        cells.pivot(index="row", columns="column", values=bound).reindex_like(truth)
        for bound in ("lower", "upper")
    )
    return float(((lower <= truth) & (truth <= upper)).to_numpy()[case.scored].mean())


def score(case: Case, fill: list[str], has_published: bool, folder: Path) -> list[str]:
    given, filled, cells = (folder / f"{name}.csv" for name in ("given", "filled", "cells"))
    visible = case.truth.mask(case.hidden)
    visible.to_csv(given)
    command = [*fill, str(given), "-o", str(filled), "--json"]

    def run(*options: str) -> tuple[float, pd.DataFrame]:
        told = subprocess.run([*command, *options], check=True, capture_output=True).stdout
        result = pd.read_csv(filled, index_col=0)
        if not np.allclose(result.where(visible.notna()), visible, 1e-15, 0, equal_nan=True):
            raise RuntimeError(f"a known cell of {case.name} changed")
        return json.loads(told)["holdout"]["nmae"], result

    reported, result = run("--cells", str(cells))
    lines = visible.reset_index(drop=True).interpolate(limit_direction="both")
    errors = [case.error(result), case.error(run("--effort", "fast")[1])]
    errors.append(case.error(lines) if case.has_time else np.nan)
    errors.append(PUBLISHED.get(case.name, np.nan) if has_published else np.nan)
    return [
        case.name,
        case.metric,
        *("" if np.isnan(error) else f"{error:#.4g}" for error in errors),
        f"{coverage(case, cells):.1%}",
        f"{reported / case.error(result, 'NMAE'):.2f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("cases", nargs="*", help="beginnings of names; all by default")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--seed", type=int, default=0, help="of the hidden cells")
    options = parser.parse_args()
    fill = [str(options.build / "gapless"), "fill", "--device", options.device]
    print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    for case in all_cases(options.data, options.seed):
        if case.name.startswith(tuple(options.cases) or ""):
            with tempfile.TemporaryDirectory() as folder:
                cells = score(case, fill, options.seed == 0, Path(folder))
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
