"""Public data sets with some known cells hidden. docs/accuracy.md says where they come from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

HANGZHOU_DAYS, HANGZHOU_SLOTS = 25, 108
# Keyed by case; they hold for seed 0, whose masks are the ones that they were measured on.
PUBLISHED = {
    "aqi36": 10.51,
    "hangzhou-random30": 24.95,
    "hangzhou-random70": 28.25,
    "hangzhou-random90": 34.44,
    "hangzhou-days30": 47.38,
    "hangzhou-days70": 41.83,
    "hangzhou-blackout30": 28.64,
}


@dataclass
class Case:
    name: str
    truth: pd.DataFrame
    hidden: Mask
    metric: str = "NMAE"
    has_time: bool = True
    unscored_rows: Mask = field(default_factory=lambda: np.zeros(1, bool))

    @property
    def scored(self) -> Mask:
        scored: Mask = self.hidden & self.truth.notna().to_numpy() & ~self.unscored_rows[:, None]
        return scored

    def error(self, filled: pd.DataFrame, metric: str | None = None) -> float:
        """A cell that was left empty counts as zero."""
        wanted = self.truth.to_numpy()[self.scored]
        misses = np.abs(filled.fillna(0).to_numpy()[self.scored] - wanted)
        errors = {
            "NMAE": misses.sum() / np.abs(wanted).sum(),
            "MAE": misses.mean(),
            "RMSE": np.sqrt(np.mean(misses**2)),
        }
        return float(errors[metric or self.metric])


def in_runs(steps: int, series: int, length: int, percent: int, seed: int) -> Mask:
    draws = np.random.RandomState(seed).rand(-(-steps // length), series)
    return (draws < percent / 100).repeat(length, axis=0)[:steps]


def traffic_cases(name: str, table: pd.DataFrame, steps_a_day: int, seed: int) -> Iterator[Case]:
    kinds = [("random", 1, 40), ("random", 1, 90)]
    kinds += [("2hours", steps_a_day // 12, 30), ("days", steps_a_day, 30)]
    for kind, length, percent in kinds:
        yield Case(f"{name}-{kind}{percent}", table, in_runs(*table.shape, length, percent, seed))


def hangzhou_cases(table: pd.DataFrame, seed: int) -> Iterator[Case]:
    steps, stations = table.shape
    by_slot = np.random.RandomState(seed).rand(stations, HANGZHOU_SLOTS, HANGZHOU_DAYS)
    by_day = np.random.RandomState(seed).rand(stations, HANGZHOU_DAYS)
    masks = {f"random{p}": by_slot.T.reshape(steps, stations) < p / 100 for p in (30, 70, 90)}
    masks |= {f"days{p}": by_day.T.repeat(HANGZHOU_SLOTS, axis=0) < p / 100 for p in (30, 70)}
    masks["blackout30"] = in_runs(steps, 1, 6, 30, seed).repeat(stations, axis=1)
    for kind, mask in masks.items():
        yield Case(f"hangzhou-{kind}", table, mask, "RMSE")


def all_cases(data: Path, seed: int) -> Iterator[Case]:
    def table(name: str) -> pd.DataFrame:
        return pd.read_csv(data / f"{name}.csv.gz", index_col=0).astype(float)

    def scattered(of: pd.DataFrame, percent: int) -> Mask:
        return in_runs(*of.shape, 1, percent, seed + 1)

    geant = table("geant/traffic")
    yield from traffic_cases("geant", geant[geant.index >= "2005-01-29"], 96, seed + 1)
    corrupt = np.asarray(geant.index == "2005-01-24 02:45:00")
    yield Case("geant-corrupt40", geant, scattered(geant, 40), unscored_rows=corrupt)
    yield from traffic_cases("abilene", table("abilene/traffic"), 288, seed + 1)
    yield from hangzhou_cases(table("hangzhou/passengers").replace(0, np.nan), seed + 1000)
    air = table("aqi36/pm25_ground")
    training_months = np.asarray(pd.to_datetime(air.index).month % 3 != 0)
    hidden = table("aqi36/pm25_missing").isna().to_numpy()
    yield Case("aqi36", air, hidden, "MAE", unscored_rows=training_months)
    seattle = table("latency/seattle")
    for percent in (40, 90):
        yield Case(f"seattle-random{percent}", seattle, scattered(seattle, percent))
    hosts = table("latency/planetlab")
    pairs = np.triu(scattered(hosts, 80), 1)
    yield Case("planetlab-random80", hosts, pairs | pairs.T, has_time=False)
    services = table("latency/wsdream")
    yield Case("wsdream-random90", services, scattered(services, 90), has_time=False)
