"""The features of graphs, against NetworkX where it has them and else their plain definitions."""

import itertools
import os
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from networks import public

TIGHT = {"tol": 1e-13, "max_iter": 100_000}
SLOW = pytest.mark.skipif(
    "GAPLESS_THOROUGH" not in os.environ, reason="NetworkX takes minutes; set GAPLESS_THOROUGH=1"
)


def write_gml(graph, name="g.gml"):
    nx.write_gml(graph, name)
    return name


def described(gapless, line):
    summary = gapless.json(f"features {line} --vertices v.csv --edges e.csv")
    vertices = pd.read_csv("v.csv", dtype={"vertex": str}, keep_default_na=False)
    pairs = pd.read_csv("e.csv", dtype={"source": str, "target": str}, keep_default_na=False)
    numbers = {name: number for number, name in enumerate(vertices["vertex"])}
    pairs.index = list(zip(pairs["source"].map(numbers), pairs["target"].map(numbers), strict=True))
    return summary, vertices, pairs


def assert_columns(table, expected, tolerance=1e-9):
    for name, values in expected.items():
        found = table[name].to_dict()
        np.testing.assert_allclose(
            [found[key] for key in values], list(values.values()), 1e-9, tolerance, err_msg=name
        )


def check_degrees(graph, summary, vertices):
    degrees = dict(graph.degree)
    directed = graph.to_directed(as_view=True)
    assert_columns(
        vertices,
        {
            "degree_centrality": degrees,
            "in_degree": dict(directed.in_degree),
            "out_degree": dict(directed.out_degree),
        },
    )
    expected = {
        "vertex_count": len(graph),
        "edge_count": graph.size(),
        "component_count": nx.number_weakly_connected_components(directed),
        "avg_degree": np.mean(list(degrees.values())),
        "min_degree": min(degrees.values()),
        "max_degree": max(degrees.values()),
    }
    assert {name: summary["features"][name] for name in expected} == pytest.approx(expected)


def check_distances(graph, vertices, hops):
    either = graph.to_undirected()
    turned = graph.reverse() if graph.is_directed() else graph
    for start in graph:
        distances = nx.single_source_shortest_path_length(graph, start).values()
        ball = nx.single_source_shortest_path_length(either, start, hops)
        expected = {
            "closeness": 1 / (sum(distances) or np.inf),
            "closeness_wf": nx.closeness_centrality(turned, start),
            "k_closeness": 1 / (sum(hop for hop in distances if hop <= hops) or np.inf),
            "eccentricity": max(distances),
            "volume": sum(degree for _, degree in either.degree(ball)),
        }
        assert {name: vertices[name][start] for name in expected} == pytest.approx(expected, 1e-12)


def check_all_paths(graph, summary, vertices, hops):
    count = len(graph)
    betweenness = nx.betweenness_centrality(graph, normalized=False)
    # Row i of the matrix's d-th power counts the walks from i, and the shortest of those are paths.
    step = nx.to_scipy_sparse_array(graph, range(count), float)
    paths = [np.eye(count)]
    seen = paths[0] > 0
    while (longer := np.where(seen, 0, paths[-1] @ step)).any():
        paths.append(longer)
        seen |= longer > 0
    near = np.zeros(count)
    for length, between in enumerate(paths[: hops + 1]):
        shares = np.divide(1, between, out=np.zeros_like(between), where=between > 0)
        for first in range(1, length):
            near += (paths[first] * (shares @ paths[length - first].T)).sum(axis=0)
    ways = 1 if graph.is_directed() else 2
    assert_columns(
        vertices, {"betweenness": betweenness, "k_betweenness": dict(enumerate(near / ways))}
    )
    expansion = np.cumsum([np.count_nonzero(between) for between in paths]) / count**2
    assert summary["by_hops"]["expansion"] == pytest.approx(expansion)
    scaled = np.array(list(betweenness.values())) * ways / ((count - 1) * (count - 2))
    expected = {
        "diameter": len(paths) - 1,
        "expansion": expansion[: hops + 1][-1],
        "central_point_dominance": (scaled.max() - scaled).sum() / (count - 1),
    }
    assert {name: summary["features"][name] for name in expected} == pytest.approx(expected)


def eigenvector(graph, weight=None):
    if graph.is_directed() or not nx.is_connected(graph):
        return nx.eigenvector_centrality(graph, weight=weight, **TIGHT)
    return nx.eigenvector_centrality_numpy(graph, weight=weight, max_iter=10_000)


def check_iterations(graph, summary, vertices):
    unlike = graph.to_undirected()
    for one, other, jaccard in nx.jaccard_coefficient(unlike, unlike.edges):
        unlike.edges[one, other]["unlike"] = 1 - jaccard
    leading = eigenvector(graph)
    step = nx.to_scipy_sparse_array(graph, list(leading), float)
    alpha = min(0.1, 0.9 / np.linalg.norm(list(leading.values()) @ step))
    assert summary["katz_alpha"] == pytest.approx(alpha)
    hub, authority = nx.hits(graph, **TIGHT)
    expected = {
        "eigenvector": leading,
        "contribution": eigenvector(unlike, "unlike"),
        "pagerank": nx.pagerank(graph, **TIGHT),
        "hub": hub,
        "authority": authority,
        "katz": nx.katz_centrality(graph, summary["katz_alpha"], normalized=False, **TIGHT),
    }
    assert_columns(vertices, expected, 1e-8)


def check_pairs(graph, pairs):
    either = graph.to_undirected()
    scores = {
        "jaccard": nx.jaccard_coefficient,
        "adamic_adar": nx.adamic_adar_index,
        "resource_allocation": nx.resource_allocation_index,
        "preferential_attachment": nx.preferential_attachment,
    }
    for name, score in scores.items():
        expected = [value for _, _, value in score(either, pairs.index)]
        np.testing.assert_allclose(pairs[name], expected, 1e-12, err_msg=name)
    for name, score in {
        "common_neighbors": lambda *pair: len(list(nx.common_neighbors(either, *pair))),
        "degree_sum": lambda *pair: sum(map(either.degree, pair)),
        "hop_count": lambda *pair: (
            nx.shortest_path_length(graph, *pair) if nx.has_path(graph, *pair) else -1
        ),
    }.items():
        assert list(pairs[name]) == [score(*pair) for pair in pairs.index], name


def check_everything(graph, found, hops=2):
    summary, vertices, pairs = found
    assert set(summary["inexact"]) <= {"persistence"}
    check_degrees(graph, summary, vertices)
    check_distances(graph, vertices, hops)
    check_all_paths(graph, summary, vertices, hops)
    check_iterations(graph, summary, vertices)
    assert_columns(vertices, {"clustering": nx.clustering(graph.to_undirected())})
    assert nx.utils.edges_equal(type(graph)(list(pairs.index)).edges, graph.edges)
    assert len(pairs) == graph.size()
    check_pairs(graph, pairs)


@pytest.mark.parametrize("is_directed", [False, True])
@pytest.mark.parametrize(("vertices", "edges", "hops"), [(60, 75, 3), (40, 200, 2)])
def test_random_graphs(gapless, vertices, edges, hops, is_directed):
    graph = nx.gnm_random_graph(vertices, edges, seed=3, directed=is_directed)
    check_everything(graph, described(gapless, f"{write_gml(graph)} --hops {hops}"), hops)


@pytest.mark.parametrize(
    "name",
    [
        "karate.csv",
        "dolphins.gml",
        "Geant2012.graphml",
        "Cogentco.gml",
        pytest.param("power.gml", marks=SLOW),
        pytest.param("email-Eu-core.csv", marks=SLOW),
    ],
)
def test_public_graphs(gapless, name):
    path = public(f"graphs/{name}")
    text = Path(path).read_text()
    is_directed = name.startswith("email")
    found = described(gapless, f"{path} {'--directed' * is_directed}")
    if name.endswith(".csv"):
        names = found[1]["vertex"]
        edges = [line.split()[:2] for line in text.splitlines()]
    else:
        names = re.findall(r'node[\s\[]+id[ ="]+(\d+)', text)
        edges = re.findall(r'source[ ="]+(\d+)"?\s+target[ ="]+(\d+)', text)
    numbers = {name: number for number, name in enumerate(names)}
    graph = nx.empty_graph(len(numbers), nx.DiGraph if is_directed else nx.Graph)
    graph.add_edges_from((numbers[one], numbers[other]) for one, other in edges if one != other)
    loops = sum(one == other for one, other in edges)
    assert found[0]["features"]["loop_count"] == loops
    assert found[0]["features"]["merged_edges"] == len(edges) - loops - graph.size()
    check_everything(graph, found)


@pytest.mark.parametrize("is_directed", [False, True])
def test_given_pairs(gapless, is_directed):
    graph = nx.gnm_random_graph(40, 55, seed=5, directed=is_directed)
    given = list(itertools.permutations(range(0, 40, 2), 2))
    Path("pairs.csv").write_text("".join(f"{one},{other}\n" for one, other in given))
    _, _, pairs = described(gapless, f"{write_gml(graph)} --pairs pairs.csv")
    assert list(pairs.index) == given
    check_pairs(graph, pairs)


def plain_persistence(graph):
    if not nx.is_connected(graph):
        return 0
    diameter = nx.diameter(graph)
    whole = nx.to_numpy_array(graph, range(len(graph))) + np.eye(len(graph))
    for count in itertools.count(1):
        for gone in itertools.combinations(graph.edges, count):
            rest = whole.copy()
            tails, heads = zip(*gone, strict=True)
            rest[tails, heads] = rest[heads, tails] = 0
            if not np.linalg.matrix_power(rest, diameter).all():
                return count
    raise AssertionError


def test_persistence_of_small_graphs(gapless):
    graphs = [
        nx.gnm_random_graph(9, edges, seed) for edges in range(11, 29, 3) for seed in range(6)
    ]
    graphs += [
        nx.empty_graph(2),
        nx.petersen_graph(),
        nx.octahedral_graph(),
        nx.cubical_graph(),
        nx.barbell_graph(4, 0),
    ]
    Path("graphs").mkdir()
    for number, graph in enumerate(graphs):
        write_gml(graph, f"graphs/{number:02}.gml")
    files = gapless.json("features graphs --only persistence")["files"]
    expected = list(map(plain_persistence, graphs))
    assert [file["features"]["persistence"] for file in files] == expected
    assert {0, 1, 2, 3} <= set(expected)
    assert not any(file["inexact"] for file in files)


def test_bounds_and_estimates_are_labelled(gapless):
    name = write_gml(nx.circulant_graph(2100, [1, 40]))
    sampled = gapless.json(f"features {name} --samples 64")
    assert sampled["samples"] == 64
    assert sampled["inexact"]["persistence"] == {"exactness": "upper_bound"}
    assert sampled["inexact"]["diameter"] == {"exactness": "lower_bound"}
    assert sampled["inexact"]["central_point_dominance"]["error"] > 0
    assert list(gapless.json(f"features {name} --exact")["inexact"]) == ["persistence"]


def test_a_katz_alpha_past_the_limit_is_refused(gapless):
    name = write_gml(nx.complete_graph(5))
    assert "under 0.25" in gapless.refuses(f"features {name} --vertices v.csv --katz-alpha 0.25")
