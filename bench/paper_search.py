"""The search for each method's settings, on cells that are held out of the sample."""

from dataclasses import replace
from typing import Any

from paper_lab import Lab, Trial

GRIDS: dict[str, list[Any]] = {
    "ridge": [2.0**power for power in range(-4, 9)],
    "smoothness": [4.0**power for power in range(-1, 6)],
    "rank": [1, 2, 5, 10, 20, 40],
}
LEAST_GAIN = 0.005
# Its sweeps cost several times those of any other method.
NMF_SEARCH_EPOCHS = 25


def held_out_error(lab: Lab, trial: Trial) -> float:
    epochs = NMF_SEARCH_EPOCHS if trial.method == "nmf" else trial.epochs
    return float(lab.run(replace(trial, is_search=True, epochs=epochs))["unsampled"])


def walk(lab: Lab, trial: Trial, name: str, way: int) -> Trial:
    """Along the grid of one setting, for as long as each step lowers the error."""
    grid = GRIDS[name][::way]
    for value in grid[grid.index(getattr(trial, name)) + 1 :]:
        moved = replace(trial, **{name: value})
        if not held_out_error(lab, moved) < (1 - LEAST_GAIN) * held_out_error(lab, trial):
            break
        trial = moved
    return trial


def tuned(lab: Lab, trial: Trial, keeps_rank: bool = False) -> Trial:
    searches_rank = not keeps_rank and not lab.is_quick
    if trial.method in ("lmafit", "svt"):
        # They have no ridge, and their error has more than one dip along the ranks.
        trials = [replace(trial, rank=rank) for rank in GRIDS["rank"]]
        return min(trials, key=lambda t: held_out_error(lab, t)) if searches_rank else trial

    starts: dict[str, Any] = {"ridge": 4.0}
    if trial.method == "srmf":
        starts["smoothness"] = 16.0
    if searches_rank:
        # The ridge that suits a low rank hides what a higher one would gain, so start at the top.
        starts["rank"] = GRIDS["rank"][-1]
    before, trial = trial, replace(trial, **starts)
    while trial != before and not lab.is_quick:
        before = trial
        for name in starts:
            trial = walk(lab, walk(lab, trial, name, 1), name, -1)
    return trial
