#!/usr/bin/env python3
"""What masking costs in accuracy and in time, and what it hides."""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from markdown_table import print_table
from real_cases import Case, all_cases, in_runs
from run import duration

COUNTS = (4, 20)
PUBLIC_CASES = ("geant-random40", "planetlab-random80", "wsdream-random90")
TOLERANCES = {"float32": 1e-4, "float64": 1e-12}


class Lab:
    """Runs the program in a scratch folder."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.build: Path = options.build.resolve()
        self.data: Path | None = options.data
        self.device: str = options.device
        self.folder = folder

    def gapless(self, line: str) -> Any:
        command = [str(self.build / "gapless"), *line.split(), "--json", "--device", self.device]
        return json.loads(
            subprocess.run(command, check=True, capture_output=True, cwd=self.folder).stdout
        )

    def give(self, case: Case) -> None:
        case.truth.mask(case.hidden).to_csv(self.folder / "given.csv")

    def error(self, case: Case, count: int | None, options: str = "") -> float:
        """Of a fill under a new key with `count` vectors, or else of a local one."""
        self.give(case)
        if count is None:
            self.gapless(f"fill given.csv -o filled.csv {options}")
        else:
            (self.folder / "my.key").unlink(missing_ok=True)
            self.gapless(f"mask given.csv --key-file my.key --public-count {count} -o masked.npy")
            self.gapless(f"fill masked.npy -o completed.npy {options}")
            self.gapless(
                "unmask completed.npy --key-file my.key --original given.csv -o filled.csv"
            )
        return case.error(pd.read_csv(self.folder / "filled.csv", index_col=0))


def generated_case(size: int, rank: int, noise: float) -> Case:
    """Values of variance 1 with noise on the known half."""
    random = np.random.default_rng(0)
    values = random.normal(size=(size, rank)) @ random.normal(size=(rank, size)) / rank**0.5
    hidden = in_runs(size, size, 1, 50, 1)
    values += np.where(hidden, 0, noise * random.normal(size=values.shape))
    table = pd.DataFrame(values).add_prefix("c").add_prefix("r", axis=0).rename_axis("id")
    return Case(f"rank {rank}, noise {noise:g}", table, hidden, "RMSE")


def cases(lab: Lab) -> Iterator[Case]:
    for noise in (0.1, 0.3):
        yield generated_case(1000, 10, noise)
    if lab.data is None:
        print("The public data sets are left out; --data names their folder.")
    else:
        yield from (case for case in all_cases(lab.data, 0) if case.name in PUBLIC_CASES)


def exactness(lab: Lab) -> list[dict[str, object]]:
    case = generated_case(1000, 10, 0)
    return [
        {"Vectors": count, "RMSE": f"{lab.error(case, count, '--tolerance 1e-12'):.1e}"}
        for count in COUNTS
    ]


def accuracy(lab: Lab) -> list[dict[str, object]]:
    return [
        {
            "Case": case.name,
            "Error": case.metric,
            "Local": f"{lab.error(case, None):#.3g}",
            "Local `als`": f"{lab.error(case, None, '--method als'):#.3g}",
            **{f"{count} vectors": f"{lab.error(case, count):#.3g}" for count in COUNTS},
        }
        for case in cases(lab)
    ]


def exposure(lab: Lab) -> list[dict[str, object]]:
    lab.give(generated_case(400, 5, 0))
    audits = [
        lab.gapless(f"audit given.csv --public-count {count}") for count in (4, 20, 40, 100, 160)
    ]
    return [
        {
            "Vectors": told["public_count"],
            "Upload": f"{told['upload_correlation']:.2f}",
            "Recovered": f"{told['correlation']:.3f}",
            "Error in size": f"{told['weight_error']:.0%}",
        }
        for told in audits
    ]


def speed_row(lab: Lab, size: int, count: int, precision: str) -> dict[str, object]:
    tolerance = TOLERANCES[precision]
    arguments = [size, round(size / 100), count, precision, tolerance, lab.device, 5]
    told = json.loads(
        subprocess.check_output([lab.build / "gapless_time_masking", *map(str, arguments)])
    )
    if max(told["residual"], told["round_trip_error"]) > 100 * tolerance:
        raise RuntimeError(f"the round trip in {precision} went wrong: {told}")
    return {
        "Matrix": f"{size}², {precision}",
        "Vectors": count,
        **{step.title(): duration(told[step]) for step in ("mask", "complete", "unmask")},
        "Share": f"{(told['mask'] + told['unmask']) / told['complete']:.1%}",
    }


def speed(lab: Lab) -> list[dict[str, object]]:
    size = 16384 if lab.device == "cuda" else 4096
    return [speed_row(lab, size, count, precision) for precision in TOLERANCES for count in COUNTS]


EXPERIMENTS = {each.__name__: each for each in (exactness, accuracy, exposure, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("experiments", nargs="*", help=f"any of {', '.join(EXPERIMENTS)}")
    parser.add_argument("--data", type=Path, help="the folder of the data sets")
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()
    if unknown := set(options.experiments) - set(EXPERIMENTS):
        parser.error(f"no experiment is called {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.experiments or EXPERIMENTS:
            print_table(EXPERIMENTS[name](Lab(options, Path(folder))))


if __name__ == "__main__":
    main()
