#!/usr/bin/env python3
"""Learns routes from three weeks of taxi trips, and scores them on the week after.

A driver meets a trip that starts in the zone where the driver is, in the slot when the driver is
there. So waiting scores in every slot, and a driver between zones scores nothing. A driver joins a
trip that it meets if it then leaves on a fastest path to the trip's target.
"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

SLOT = pd.Timedelta("5min")
HORIZON = 24
LAST_WEEK = pd.Timestamp("2023-01-22")
ZONES = 264  # Those from here on stand for an unknown place.
FEWEST_TRIPS = 3
WALKS = 20

Stops = list[tuple[int, int]]  # Slots and zones.


class City:
    """Travel times in slots, from the trips that were learned."""

    def __init__(self, trips: pd.DataFrame) -> None:
        rides = trips[(trips.source != trips.target) & (trips.end >= trips.time)]
        lengths = pd.to_timedelta(rides.end - rides.time) / SLOT
        pairs = lengths.groupby([rides.source, rides.target])
        medians = pairs.median()[pairs.size() >= FEWEST_TRIPS].reset_index(name="slots")
        busiest = pairs.size()[pairs.size() >= FEWEST_TRIPS].argmax()
        self.slots = np.full((ZONES, ZONES), np.inf)
        self.slots[medians.source, medians.target] = np.ceil(medians.slots - 1e-9).clip(1)
        self.distance = np.where(np.eye(ZONES, dtype=bool), 0, self.slots)
        for via in range(ZONES):
            np.minimum(
                self.distance, self.distance[:, [via]] + self.distance[via], out=self.distance
            )
        np.fill_diagonal(self.slots, 1)
        self.busiest = int(trips.source.mode()[0])
        self.busiest_pair = (int(medians.source[busiest]), int(medians.target[busiest]))

    def random_walk(self, zone: int, random: np.random.Generator) -> Stops:
        stops = [(0, zone)]
        while (slot := stops[-1][0]) < HORIZON:
            goal = int(random.choice(np.flatnonzero(slot + self.slots[zone] <= HORIZON)))
            stops.append((slot + int(self.slots[zone, goal]), goal))
            zone = goal
        return stops

    def wait_at(self, zone: int, goal: int) -> Stops:
        """Goes there first, if there is time."""
        if self.distance[zone, goal] >= HORIZON:
            goal = zone
        arrival = int(self.distance[zone, goal])
        return [(0, zone)] * (arrival > 0) + [(slot, goal) for slot in range(arrival, HORIZON + 1)]

    def shuttle(self, zone: int) -> Stops:
        """Goes to the pair of zones with the most trips, and then to and fro between them."""
        here, there = self.busiest_pair
        stops = [(0, zone)]
        slot = self.distance[zone, here]
        while slot <= HORIZON:
            if slot > 0:
                stops.append((int(slot), here))
            slot += self.distance[here, there]
            here, there = there, here
        return stops

    def score(self, stops: Stops, targets: dict[tuple[int, int], list[int]]) -> tuple[int, int]:
        met = joined = 0
        for (slot, zone), (arrival, goal) in pairwise(stops):
            for target in targets.get((slot, zone), []):
                rest = self.distance[goal, target]
                met += 1
                joined += np.isfinite(rest) and arrival - slot + rest == self.distance[zone, target]
        return met, int(joined)


def learned(command: list[str], city: City, start: pd.Timestamp, zone: int) -> Stops:
    line = [*command, "--start", str(start), "--from", str(zone)]
    told = json.loads(subprocess.run(line, check=True, capture_output=True).stdout)
    slots = [(pd.Timestamp(time) - start) // SLOT for time in told["times"]]
    stops = list(zip(slots, map(int, told["nodes"]), strict=True))
    if any(city.slots[a, b] != then - now for (now, a), (then, b) in pairwise(stops)):
        raise RuntimeError(f"the route from {zone} at {start} cannot be driven")
    return stops


def trial(
    command: list[str], city: City, week: pd.DataFrame, zone: int, random: np.random.Generator
) -> dict[str, np.ndarray]:
    start = LAST_WEEK + SLOT * int(random.integers(7 * 288 - HORIZON))
    soon = week[(week.time >= start) & (week.time < start + HORIZON * SLOT)]
    targets = defaultdict(list)
    for slot, source, target in zip(
        (soon.time - start) // SLOT, soon.source, soon.target, strict=True
    ):
        targets[slot, source].append(target)
    drivers = {
        "Route, `--period 1d`": [learned([*command, "--period", "1d"], city, start, zone)],
        "Route, `--period 1w`": [learned([*command, "--period", "1w"], city, start, zone)],
        "Route, `--period 1d --pickups`": [
            learned([*command, "--period", "1d", "--pickups"], city, start, zone)
        ],
        "Waiting": [city.wait_at(zone, zone)],
        "Random walk": [city.random_walk(zone, random) for _ in range(WALKS)],
        "Going to the busiest zone to wait": [city.wait_at(zone, city.busiest)],
        "Shuttling on the busiest pair": [city.shuttle(zone)],
    }
    return {
        name: np.mean([city.score(stops, targets) for stops in tries], axis=0)
        for name, tries in drivers.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds taxi/")
    parser.add_argument("--gapless", default="build/gapless")
    parser.add_argument("--starts", type=int, default=300)
    arguments, passed_on = parser.parse_known_args()
    trips = pd.read_csv(
        arguments.data / "taxi/green_tripdata_2023-01.csv.gz",
        header=0,
        names=["time", "end", "source", "target"],
        usecols=range(4),
        parse_dates=["time", "end"],
    )
    trips = trips[(trips.source < ZONES) & (trips.target < ZONES)]
    past = trips[(trips.time >= "2023-01-01") & (trips.time < LAST_WEEK)]
    week = trips[trips.time >= LAST_WEEK]
    city = City(past)
    random = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        past.to_csv(f"{folder}/past.csv", index=False)
        command = [arguments.gapless, "route", f"{folder}/past.csv", "--json", *passed_on]
        command += ["--slot", "5m", "--horizon", str(HORIZON), "--min-trips", str(FEWEST_TRIPS)]
        for title, zones in [("any zone", past.source.unique()), ("a pick-up", past.source)]:
            starts = random.choice(zones, arguments.starts)
            trials = [trial(command, city, week, int(zone), random) for zone in starts]
            print(f"\n| From {title} | Trips met | Trips joined |\n|---|---|---|")
            for name in trials[0]:
                scores = np.array([each[name] for each in trials])
                figures = zip(scores.mean(0), scores.std(0) / len(trials) ** 0.5, strict=True)
                print("|", name, *(f"| {mean:.2f} ± {error:.2f}" for mean, error in figures), "|")


if __name__ == "__main__":
    main()
