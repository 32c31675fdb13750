"""The paper's comparison of each method on the whole matrix and on hashed parts."""

from itertools import product

from line_plot import Axis, Lines
from markdown_table import print_table
from paper_figures import ERROR, mean, plain_panel, save, spread
from paper_lab import PARTS, Lab, Result, Trial
from paper_search import tuned

METHODS = ["lsh-sgd", "sgd", "als", "srmf", "nmf", "lmafit", "svt"]
FILLS = {"Interpolation": "interpolate", "Gapless's default": "auto"}
SPLITS = {"Whole": 1, "Hashed parts": PARTS}
RATIOS = [0.2, 0.4, 0.6, 0.8]
DRAWS = 3


def measure(lab: Lab, trial: Trial, keeps_rank: bool = False) -> list[Result]:
    """For each seed, the result and the settings that it came from."""
    if trial.method in METHODS:
        trial = tuned(lab, trial, keeps_rank)
    trials = lab.seeded(trial, DRAWS if trial.parts > 1 else 1)
    return [lab.run(seeded) | {"trial": trial} for seeded in trials]


def settings_of(trial: Trial) -> str:
    return ", ".join(f"{value:g}" for value in (trial.rank, trial.ridge, trial.smoothness) if value)


def print_comparison(lab: Lab, keeps_rank: bool) -> None:
    def row_of(case: tuple[str, str]) -> dict[str, object]:
        whole, parts = (measure(lab, Trial(*case, parts=n), keeps_rank) for n in SPLITS.values())
        return {
            "Trace": case[0],
            "Method": f"`{case[1]}`",
            "Whole": f"{mean(whole, 'unsampled'):#.3g}",
            "Parts": spread(parts, "unsampled"),
            "Sampled: whole; parts": "; ".join(f"{mean(r, 'sampled'):.3f}" for r in (whole, parts)),
            "Settings: whole; parts": "; ".join(settings_of(r[0]["trial"]) for r in (whole, parts)),
        }

    print_table(lab.each(row_of, product(lab.traces, METHODS)))


def sampling(lab: Lab) -> None:
    for keeps_rank in (True, False):
        print_comparison(lab, keeps_rank)
    ratios = RATIOS[1:3] if lab.is_quick else RATIOS
    cases = [*product(METHODS, SPLITS.values()), *product(FILLS.values(), [1])]
    trials = [
        Trial(trace, method, ratio, parts=parts)
        for (method, parts), trace, ratio in product(cases, lab.traces, ratios)
    ]
    errors = lab.each(lambda trial: mean(measure(lab, trial), "unsampled"), trials)
    curves: dict[tuple[str, str | None, int], list[tuple[float, float]]] = {}
    for trial, error in zip(trials, errors, strict=True):
        curve = curves.setdefault((trial.trace, trial.method, trial.parts), [])
        curve.append((100 * trial.ratio, error))

    across = Axis("Cells sampled, %", [100 * ratio for ratio in ratios], is_logarithmic=False)
    for trace, file in zip(lab.traces, ("geant", "seattle"), strict=True):
        every: Lines = {f"{key[1]}, {key[2]}": curves[key] for key in curves if key[0] == trace}
        print_table(
            [
                {f"{trace}: method, parts": name, **{f"{x:g}%": f"{y:#.3g}" for x, y in curve}}
                for name, curve in every.items()
            ]
        )
        fills = {name: curves[trace, method, 1] for name, method in FILLS.items()}
        panels = []
        for method in METHODS:
            fits = {name: curves[trace, method, parts] for name, parts in SPLITS.items()}
            panels.append(plain_panel(f"{trace}: {method}", across, ERROR, fills | fits))
        save(lab, f"sampling-{file}", panels[:3], panels[3:6], panels[6:])
