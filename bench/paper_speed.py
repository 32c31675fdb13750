"""The paper's experiments on time. All are at its rank of 10."""

from dataclasses import replace

from line_plot import Axis, Lines, Panel, decades, heights
from markdown_table import print_table
from paper_figures import error_panel, mean, milliseconds, plain_panel, save, spread
from paper_lab import PARTS, Lab, Result, Trial
from paper_search import tuned

BATCHES = [1, 2, 5, 10, 20]
EPOCHS = [3, 10, 30, 100]
DRAWS = 3


def hashed(lab: Lab, trace: str) -> Trial:
    """Every batch size descends on the same loss, so one ridge serves them all."""
    return tuned(lab, Trial(trace, "lsh-sgd"), keeps_rank=True)


def course(lab: Lab, trial: Trial, draws: int) -> list[list[Result]]:
    """For each limit on the epochs, a fresh fit with each seed."""
    trials = [replace(seeded, epochs=e) for seeded in lab.seeded(trial, draws) for e in EPOCHS]
    results = lab.time(trials)
    return [results[first :: len(EPOCHS)] for first in range(len(EPOCHS))]


def race(lab: Lab, name: str, rivals: dict[str, dict[str, Trial]], draws: int) -> None:
    """Both errors against time, for the rivals on each trace."""
    figure = []
    rows: list[dict[str, object]] = []
    for trace, trials in rivals.items():
        courses = {rival: course(lab, trial, draws) for rival, trial in trials.items()}
        unsampled, sampled = (
            {
                rival: [(mean(results, "seconds"), mean(results, key)) for results in stages]
                for rival, stages in courses.items()
            }
            for key in ("unsampled", "sampled")
        )
        across = decades("Seconds", [x for points in sampled.values() for x, _ in points])
        fitted = plain_panel(trace, across, "Error on sampled cells", sampled)
        figure.append([error_panel(lab, trace, across, unsampled), fitted])
        for rival, (*_, last) in courses.items():
            row = {"Trace": trace, "Fit": rival, "Ridge": f"{trials[rival].ridge:g}"}
            row["Time"] = milliseconds(mean(last, "seconds"))
            row["Largest part"] = f"{sum(max(r['sizes']) for r in last) / len(last):.0f}"
            row["Sampled"] = f"{mean(last, 'sampled'):#.3g}"
            rows.append({**row, "Unsampled": spread(last, "unsampled")})
    print_table(rows)
    save(lab, name, *figure)


def batch(lab: Lab) -> None:
    figure = []
    rows: list[dict[str, object]] = []
    for trace in lab.traces:
        trials = [replace(hashed(lab, trace), batch=size) for size in BATCHES]
        results = dict(zip(BATCHES, lab.time(trials), strict=True))
        unsampled, sampled, seconds = (
            [(float(size), result[key]) for size, result in results.items()]
            for key in ("unsampled", "sampled", "seconds")
        )
        early = lab.time([replace(trial, epochs=10) for trial in trials])
        for (size, result), start in zip(results.items(), early, strict=True):
            row = {"Trace": trace, "Batch": size, "Time": milliseconds(result["seconds"])}
            row["Sampled, 10 epochs"] = f"{start['sampled']:#.3g}"
            row |= {key.title(): f"{result[key]:#.3g}" for key in ("sampled", "unsampled")}
            rows.append(row)
        across = Axis("Batch", [*BATCHES])
        errors = {"Unsampled cells": unsampled, "Sampled cells": sampled}
        times: Lines = {"Time": seconds}
        timing = Panel(across, decades("Seconds", heights(times)), times, trace)
        figure.append([error_panel(lab, trace, across, errors, "Error"), timing])
    print_table(rows)
    save(lab, "batch", *figure)


def merging(lab: Lab) -> None:
    rivals = {}
    for trace in lab.traces:
        unmerged = tuned(lab, Trial(trace, "lsh-sgd", buckets=PARTS), keeps_rank=True)
        rivals[trace] = {"8 buckets": unmerged, "30 merged to 8": hashed(lab, trace)}
    race(lab, "merging", rivals, 2 * DRAWS)


def random_parts(lab: Lab) -> None:
    rivals = {}
    for trace in lab.traces:
        rivals[trace] = {
            f"Hashed, batch {n}": replace(hashed(lab, trace), batch=n) for n in (1, 10)
        }
        for method in ("sgd", "als"):
            trial = tuned(lab, Trial(trace, method, partition="random"), keeps_rank=True)
            rivals[trace][f"{method.upper()}, random parts"] = trial
    race(lab, "random-parts", rivals, DRAWS)


def devices(lab: Lab) -> None:
    """The paper's CPU takes the parts one after another, as one thread does."""
    trials = [replace(hashed(lab, trace), batch=n) for trace in lab.traces for n in (1, 10)]
    machines = {"GPU": ("cuda", lab.threads)} if lab.device == "cuda" else {}
    machines |= {f"CPU, {lab.threads} threads": ("cpu", lab.threads)} if lab.threads > 1 else {}
    machines |= {"CPU, 1 thread": ("cpu", 1)}
    rows: list[dict[str, object]] = [{"Trace": t.trace, "Batch": t.batch} for t in trials]
    for name, machine in machines.items():
        for row, result in zip(rows, lab.time(trials, *machine), strict=True):
            row[name] = f"{milliseconds(result['seconds'])} ({result['unsampled']:#.3g})"
    print_table(rows)
    if lab.device != "cuda":
        print("\nNo GPU was used, so these are the times of the CPU alone.")
