#!/usr/bin/env python3
"""Scores `gapless.fill` on public data, beside the imputers that Python users pick."""

import argparse
import multiprocessing
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from gapless import fill as fill_by_gapless
from qolmat.imputations.imputers import ImputerEM, ImputerSoftImpute
from real_cases import Case, all_cases
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer


def by_gapless(table: pd.DataFrame, has_time: bool) -> Any:
    return fill_by_gapless(table, device="cpu", progress=False)


def by_pandas(table: pd.DataFrame, has_time: bool) -> Any:
    if not has_time:
        return table.fillna(table.mean())
    return table.reset_index(drop=True).interpolate(limit_direction="both")


def by_neighbours(table: pd.DataFrame, has_time: bool) -> Any:
    return KNNImputer(keep_empty_features=True).fit_transform(table)


def by_regressions(table: pd.DataFrame, has_time: bool) -> Any:
    # With all other columns as predictors, a table of hundreds takes hours.
    imputer = IterativeImputer(n_nearest_features=30, keep_empty_features=True, random_state=0)
    return imputer.fit_transform(table)


def by_qolmat(table: pd.DataFrame, has_time: bool) -> Any:
    """For time series, the model and settings of its quick start. It refuses empty columns."""
    imputer = (
        ImputerEM(model="VAR", method="mle", max_iter_em=50, n_iter_ou=15, dt=1e-3, p=1)
        if has_time
        else ImputerSoftImpute()
    )
    known = table.reset_index(drop=True).dropna(axis=1, how="all")
    return imputer.fit_transform(known).reindex(columns=table.columns)


Fill = Callable[[pd.DataFrame, bool], Any]
FILLS: dict[str, Fill] = {
    "Gapless": by_gapless,
    "pandas": by_pandas,
    "KNNImputer": by_neighbours,
    "IterativeImputer": by_regressions,
    "Qolmat": by_qolmat,
}


def score(fill: Fill, case: Case) -> str:
    warnings.simplefilter("ignore")
    visible = case.truth.mask(case.hidden)
    if case.has_time and visible.index.dtype.kind == "O":
        visible.index = pd.to_datetime(visible.index)
    start = time.perf_counter()
    filled = fill(visible, case.has_time)
    seconds = time.perf_counter() - start
    error = case.error(pd.DataFrame(np.asarray(filled, float)))
    return f"{error:#.4g} in {seconds:{'.0f' if seconds >= 10 else '.2g'}} s"


def score_within(limit: float, fill: Fill, case: Case) -> str:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            return pool.apply_async(score, (fill, case)).get(limit)
        except multiprocessing.TimeoutError:
            return f"over {limit:.0f} s"
        except (ValueError, np.linalg.LinAlgError, AssertionError) as error:
            return f"fails: {type(error).__name__}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the data sets")
    parser.add_argument("cases", nargs="*", help="beginnings of names; all by default")
    parser.add_argument("--limit", type=float, default=180, help="seconds for each fill")
    options = parser.parse_args()
    print("| Case | Error |", " | ".join(FILLS), "|\n" + "|---" * (2 + len(FILLS)) + "|")
    for case in all_cases(options.data, 0):
        if case.name.startswith(tuple(options.cases) or ""):
            cells = [score_within(options.limit, fill, case) for fill in FILLS.values()]
            print("|", " | ".join([case.name, case.metric, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
