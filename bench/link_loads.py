"""Link loads: Chicago's equilibrium beside AequilibraE, and all pairs of Manhattan on a GPU."""

import gzip
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

RUNS = 7
GAP = 1e-4
MINUTES_PER_MILE = 0.04
ZONES = 387


def public_file(name: str) -> Path | None:
    path = Path(os.environ.get("GAPLESS_DATA", "")) / name
    if path.exists():
        return path
    print(f"a workload is skipped: set GAPLESS_DATA to find {path}", file=sys.stderr)
    return None


def timed(build: Path, scratch: Path, *arguments: object) -> tuple[Any, Numbers]:
    loads = scratch / "loads.npy"
    command = [build / "gapless_time_loads", *arguments, RUNS, loads]
    return json.loads(subprocess.check_output(list(map(str, command)))), np.load(loads)


def least_cost(tails: Any, heads: Any, costs: Any, demand: Numbers) -> float:
    """Of all trips, by SciPy's paths. The zones are the first nodes, counted from 0."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    cheapest = pd.Series(np.asarray(costs)).groupby([np.asarray(tails), np.asarray(heads)]).min()
    ends = [cheapest.index.get_level_values(level) for level in (0, 1)]
    nodes = max(map(max, ends)) + 1
    graph = csr_array((cheapest.to_numpy(float), ends), shape=(nodes, nodes))
    distances = dijkstra(graph, indices=np.arange(len(demand)))[:, : len(demand)]
    return float((np.nan_to_num(distances, posinf=0) * demand).sum())


def read_chicago(network: Path, trips: Path) -> tuple[pd.DataFrame, Numbers]:
    names = ["a_node", "b_node", "capacity", "length", "time", "b", "power"]
    lines = [line.split()[:7] for line in network.read_text().splitlines()]
    links = pd.DataFrame([line for line in lines if line and line[0].isdigit()], columns=names)
    demand = np.zeros((ZONES, ZONES))
    for block in gzip.decompress(trips.read_bytes()).decode().split("Origin")[1:]:
        for target, value in re.findall(r"(\d+)\s*:\s*([^;\s]+)", block):
            demand[int(block.split()[0]) - 1, int(target) - 1] = float(value)
    return links.apply(pd.to_numeric), demand


def aequilibrae(links: pd.DataFrame, demand: Numbers, threads: int) -> tuple[float, int, Numbers]:
    os.environ["AEQ_SHOW_PROGRESS"] = "FALSE"
    from aequilibrae.matrix import AequilibraeMatrix
    from aequilibrae.routing import Network
    from aequilibrae.traffic import TrafficAssignment, TrafficClass
    from aequilibrae.traffic.vdf import bpr

    zones = np.arange(1, ZONES + 1)
    matrix = AequilibraeMatrix(index=zones)
    matrix["trips"] = demand
    table = links.assign(link_id=links.index + 1, direction=1, modes="c")
    table["time"] = table["time"].clip(lower=1e-9)  # It refuses a time of 0.
    cars = TrafficClass(
        mode="c",
        cost="time",
        demand=matrix,
        fixed_cost_field="length",
        fixed_cost_multiplier=MINUTES_PER_MILE,
        graph_options={"block_centroid_flows": False},
    )
    assignment = TrafficAssignment(
        network=Network(table, centroids=zones),
        classes=[cars],
        time_field="time",
        capacity_field="capacity",
        vdf=bpr,
        name_mapping={"alpha": "b", "beta": "power"},
        algorithm="bfw",
    )
    start = time.perf_counter()
    flows = assignment.execute(max_iterations=1000, rgap=GAP, cores=threads)
    seconds = time.perf_counter() - start
    return seconds, assignment.assignment.iter, flows["PCE_tot"].sort_index().to_numpy(float)


def run_on_cpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    network = public_file("roads/ChicagoSketch_net.tntp")
    if network is None:
        return []
    trips = network.with_name("ChicagoSketch_trips.tntp.gz")
    published = np.loadtxt(network.with_name("ChicagoSketch_flow.tntp"), skiprows=1)[:, 2]
    links, demand = read_chicago(network, trips)

    def check(flows: Numbers) -> str:
        delay = links["b"] * (flows / links["capacity"]) ** links["power"]
        costs = links["time"] * (1 + delay) + MINUTES_PER_MILE * links["length"]
        least = least_cost(links["a_node"] - 1, links["b_node"] - 1, costs, demand)
        gap, miss = 1 - least / (costs @ flows), np.abs(flows - published).sum() / published.sum()
        if not 0 <= gap <= 1.01 * GAP or miss > 0.01:
            raise RuntimeError(f"the gap is {gap}, and the flows miss by {miss}")
        return f"gap {gap:.1e}, {miss:.2%} from the published flows"

    seconds, iterations, theirs = min(
        (aequilibrae(links, demand, threads) for _ in range(3)), key=lambda run: run[0]
    )
    told, ours = timed(build, scratch, network, trips, GAP, "cpu", threads)
    return [
        {
            "workload": f"Chicago to a gap of {GAP:g}, {threads} threads",
            "baseline": "AequilibraE",
            "baseline_seconds": seconds,
            "seconds": min(told["seconds"]),
            "check": f"ours: {check(ours[0])}; theirs: {check(theirs)}",
            "notes": f"{told['iterations']} iterations against {iterations}",
        }
    ]


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[dict[str, object]]:
    network = public_file("taxi/manhattan-links.csv")
    if network is None:
        return []
    on_cpu, wanted = timed(build, scratch, network, "all-pairs", 0, "cpu", threads)
    on_gpu, found = timed(build, scratch, network, "all-pairs", 0, "cuda", threads)

    links = pd.read_csv(network)
    ends, ids = pd.factorize(links[["source", "target"]].to_numpy().ravel())
    places = np.arange(len(ids))
    demand = 1.0 + (places[:, None] + 3 * places) % 7
    least = least_cost(ends[::2], ends[1::2], links["cost"], demand)
    loads = np.vstack([wanted, found])
    excess = np.abs(loads @ links["cost"].to_numpy() / least - 1).max()
    difference = (np.abs(loads - wanted[0]) / (1 + wanted[0])).max()
    if max(excess, difference) > 1e-12:
        raise RuntimeError(f"total costs miss by {excess}, and loads differ by {difference}")
    return [
        {
            "workload": f"All pairs of Manhattan, {where}",
            "baseline": f"Gapless on {threads} threads",
            "baseline_seconds": min(on_cpu[key]),
            "seconds": min(on_gpu[key]),
            "check": f"loads within {difference:.0e}; total cost within {excess:.0e} of SciPy's",
        }
        for where, key in [("trips on the device", "resident_seconds"), ("whole call", "seconds")]
    ]
