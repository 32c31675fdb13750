"""The paper's experiments on the traces themselves, and on ways to partition them."""

from dataclasses import replace

import numpy as np
from line_plot import Axis, Lines, Panel
from markdown_table import print_table
from paper_figures import error_panel, interpolated, mean, milliseconds, plain_panel, save, spread
from paper_lab import Lab, Result, Trial
from paper_search import tuned

RANKS = [1, 2, 5, 10, 20, 50, 100, 200]
HOPS = [1, 2, 3, 4, 5]
HASHES = [1, 2, 5, 10, 20, 40]
PARTITIONS = ["hash", "even", "kmeans", "mixture", "random"]
DRAWS = 10


def variance(lab: Lab) -> None:
    """The few holes of the traces themselves are interpolated."""
    lines: Lines = {}
    rows: list[dict[str, object]] = []
    for name, trace in lab.traces.items():
        cells = trace.reset_index(drop=True).interpolate(limit_direction="both").to_numpy()
        squares = np.linalg.svd(cells, compute_uv=False) ** 2
        shares = 100 * squares.cumsum() / squares.sum()
        lines[name] = [(rank, shares[:rank][-1]) for rank in RANKS]
        row = {f"Rank {rank}": f"{shares[:rank][-1]:.1f}%" for rank in (1, 10, 20)}
        rows.append({"Trace": name, **row, "Rank for 99%": int((shares < 99).sum()) + 1})
    print_table(rows)
    percent = Axis("Captured variance, %", [0, 20, 40, 60, 80, 100], is_logarithmic=False)
    save(lab, "variance", [Panel(Axis("Rank", [*RANKS]), percent, lines)])


def neighbours(lab: Lab) -> None:
    panels = []
    rows: list[dict[str, object]] = []
    for trace in lab.traces:
        lines: Lines = {}
        for name, count in {"1 hash function": 1, "10 hash functions": 10}.items():
            results = lab.each(lab.run, lab.seeded(Trial(trace, hashes=count), 2 * DRAWS))
            distances = np.array([result["distances"][: len(HOPS)] for result in results])
            lines[name] = list(zip(HOPS, distances.mean(axis=0), strict=True))
            row = {f"{hops} apart": f"{distance:.1f}" for hops, distance in lines[name][:3]}
            nearest = (distances[:, 0] < distances[:, 1:3].min(axis=1)).sum()
            row["Seeds where 1 is the least"] = f"{nearest} of {len(results)}"
            rows.append({"Trace": trace, "Hash functions": count, **row})
        across = Axis("Buckets apart", [*HOPS], is_logarithmic=False)
        panels.append(plain_panel(trace, across, "Distance of centres", lines))
    print_table(rows)
    save(lab, "neighbours", panels)


def partitioned(lab: Lab, trial: Trial) -> tuple[list[Result], dict[str, object]]:
    """Hashed SGD on the trial's parts for each seed, and the columns of a table that sum it up."""
    fit = tuned(lab, replace(trial, method="lsh-sgd"), keeps_rank=True)
    results = lab.each(lab.run, lab.seeded(fit, DRAWS))
    return results, {
        "Compactness": f"{mean(results, 'compactness'):.1f}",
        "Separation": f"{mean(results, 'separation'):.1f}",
        "Ridge": f"{fit.ridge:g}",
        "Error": spread(results, "unsampled"),
    }


def hashes(lab: Lab) -> None:
    figure = []
    rows: list[dict[str, object]] = []
    for trace in lab.traces:
        trials = [Trial(trace, hashes=count) for count in HASHES]
        lines: Lines = {"Hashed SGD": [], "Compactness": [], "Separation": []}
        for trial, timed in zip(trials, lab.time(trials), strict=True):
            results, row = partitioned(lab, trial)
            for name, key in zip(lines, ("unsampled", "compactness", "separation"), strict=True):
                lines[name].append((trial.hashes, mean(results, key)))
            row["Time"] = milliseconds(timed["partition_seconds"])
            rows.append({"Trace": trace, "Hash functions": trial.hashes, **row})
        across = Axis("Hash functions", [*HASHES])
        errors = error_panel(lab, trace, across, {"Hashed SGD": lines.pop("Hashed SGD")})
        figure.append([errors, plain_panel(trace, across, "Distance", lines)])
    print_table(rows)
    save(lab, "hashes", *figure)


def clustering(lab: Lab) -> None:
    rows: list[dict[str, object]] = []
    for trace in lab.traces:
        trials = [Trial(trace, partition=partition) for partition in PARTITIONS]
        for trial, timed in zip(trials, lab.time(trials), strict=True):
            row = partitioned(lab, trial)[1] | {"Time": milliseconds(timed["partition_seconds"])}
            rows.append({"Trace": trace, "Parts": f"`{trial.partition}`", **row})
        whole = lab.run(tuned(lab, Trial(trace, "lsh-sgd", parts=1), keeps_rank=True))["unsampled"]
        for name, error in {"Whole": whole, "Interpolation": interpolated(lab, trace)}.items():
            row = {"Trace": trace, "Parts": name, "Error": f"{error:#.3g}"}
            rows.append(dict.fromkeys(rows[0], "") | row)
    print_table(rows)
