"""Exact betweenness, closeness and eccentricity: beside NetworKit, and on a GPU beside the CPU."""

import json
import random
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
from link_loads import public_file
from numpy.typing import NDArray

Edges = NDArray[np.int32]
Numbers = NDArray[np.float64]

FEATURES = ["betweenness", "closeness_wf", "eccentricity"]
EDGES_EACH = 4


def power_law(vertices: int) -> Edges:
    """Barabási and Albert's preferential attachment, with the vertices then shuffled."""
    chance = random.Random(1)
    ends = [end for leaf in range(EDGES_EACH) for end in (EDGES_EACH, leaf)]
    for vertex in range(EDGES_EACH + 1, vertices):
        chosen: set[int] = set()
        while len(chosen) < EDGES_EACH:
            chosen.add(chance.choice(ends))
        ends += [end for other in sorted(chosen) for end in (vertex, other)]
    names = np.random.default_rng(1).permutation(vertices).astype(np.int32)
    return np.reshape(names[ends], (-1, 2))


def ours(
    build: Path, scratch: Path, edges: Edges, device: str, threads: int, runs: int
) -> tuple[float, Numbers]:
    edges.tofile(scratch / "edges")
    program = build / "gapless_time_graph"
    command = [program, scratch / "edges", device, threads, runs, scratch / "values", *FEATURES]
    printed = json.loads(subprocess.check_output(list(map(str, command))))
    assert printed["samples"] == 0
    values = np.fromfile(scratch / "values").reshape(len(FEATURES), -1)
    return statistics.median(printed["seconds"]), values


def networkit(edges: Edges, threads: int, runs: int) -> tuple[float, Numbers]:
    """It has no parallel call for all eccentricities, so some are found outside its time."""
    import networkit as nk

    nk.setNumberOfThreads(threads)
    graph = nk.Graph(int(edges.max()) + 1)
    for source, target in edges.tolist():
        graph.addEdge(source, target)
    variant = nk.centrality.ClosenessVariant.GENERALIZED
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        betweenness = nk.centrality.Betweenness(graph).run()
        closeness = nk.centrality.Closeness(graph, True, variant).run()
        seconds.append(time.perf_counter() - start)
    eccentricity = np.full(graph.numberOfNodes(), np.nan)
    for vertex in range(0, len(eccentricity), 50):
        eccentricity[vertex] = nk.distance.Eccentricity.getValue(graph, vertex)[1]
    values = [np.array(betweenness.scores()) / 2, closeness.scores(), eccentricity]
    return statistics.median(seconds), np.array(values)


def compared(
    workload: str, baseline: str, theirs: tuple[float, Numbers], own: tuple[float, Numbers]
) -> dict[str, Any]:
    difference = np.nanmax(np.abs(own[1] - theirs[1]) / np.maximum(theirs[1], 1e-3))
    assert difference < 1e-9, difference
    return {
        "workload": f"Betweenness, closeness and eccentricity, {workload}",
        "baseline": baseline,
        "baseline_seconds": theirs[0],
        "seconds": own[0],
        "check": f"equal to {difference:.0e}",
    }


def run_on_cpu(build: Path, threads: int, scratch: Path) -> list[dict[str, Any]]:
    graphs = [("power law, 20,000 vertices", power_law(20_000), 1)]
    if power := public_file("graphs/power.gml"):
        ends = re.findall(r"source (\d+)\s+target (\d+)", power.read_text())
        graphs.insert(0, ("power.gml", np.array(ends, np.int32), 5))
    results = []
    for name, edges, runs in graphs:
        own = ours(build, scratch, edges, "cpu", threads, 5)
        results.append(compared(name, "NetworKit", networkit(edges, threads, runs), own))
    return results


def run_on_gpu(build: Path, threads: int, scratch: Path) -> list[dict[str, Any]]:
    edges = power_law(100_000)
    on_cpu = ours(build, scratch, edges, "cpu", threads, 1)
    on_gpu = ours(build, scratch, edges, "cuda", threads, 3)
    return [
        compared("power law, 100,000 vertices", f"Gapless on {threads} threads", on_cpu, on_gpu)
    ]
