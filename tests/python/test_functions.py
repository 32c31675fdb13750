"""The commands besides those that fill."""

from concurrent.futures import ThreadPoolExecutor

import gapless
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from samples import assert_filled, daily, low_rank

pytestmark = pytest.mark.filterwarnings("ignore::gapless.DataWarning")


@pytest.mark.parametrize("has_dictionary", [False, True])
def test_outliers_are_separated(has_dictionary):
    truth = low_rank(200, 30)[0]
    spoiled = truth.copy()
    spoiled[7, 3] += 20
    parts = gapless.separate(pd.DataFrame(spoiled), truth[:, :8] if has_dictionary else None)
    assert parts.sparse.iloc[7, 3] == pytest.approx(20, rel=0.05)
    np.testing.assert_allclose(parts.clean + parts.sparse, spoiled, atol=1e-5)


@pytest.mark.parametrize("colour", [(), (3,)])
def test_what_moves_is_masked(colour):
    scene = np.random.default_rng(0).integers(60, 120, (32, 48, *colour), np.uint8)
    frames = np.repeat(scene[None], 40, axis=0)
    moving = np.zeros(frames.shape[:3], bool)
    for at in range(40):
        moving[at, 10:18, at : at + 8] = True
    frames[moving] = 250
    for dictionary in (None, scene[None]):
        parts = gapless.separate(frames, dictionary)
        assert ((parts.mask > 0) & moving).sum() > 0.8 * ((parts.mask > 0) | moving).sum()
        assert np.abs(parts.background.astype(int) - scene).mean() < 3
    with pytest.raises(gapless.InputError, match="uint8"):
        gapless.separate(frames / 255)


def test_features_of_a_graph_have_its_nodes():
    graph = nx.relabel_nodes(nx.karate_club_graph(), {0: (1, 2), 1: "=a"})
    found = gapless.features(graph, vertices=True, pairs=[((1, 2), 33)])
    assert found["diameter"] == 5
    expected = nx.closeness_centrality(graph)
    assert (33 * found.vertices.closeness).to_dict() == pytest.approx(expected)
    assert found.edges.index.tolist() == [((1, 2), 33)]
    assert found.edges.degree_sum.tolist() == [16 + 17]


def test_features_of_matrices_and_tensors():
    path = scipy.sparse.diags_array([np.ones(4), np.ones(4)], offsets=[-1, 1])
    assert gapless.features(path)["nnz"] == 8
    assert dict(gapless.features(path.toarray())) == dict(gapless.features(path.tocsc()))
    reach = gapless.features(path, as_="graph", vertices=True).vertices.eccentricity
    assert reach.to_dict() == {0: 4, 1: 3, 2: 2, 3: 3, 4: 4}
    assert gapless.features(np.ones((2, 3, 4)))["mode_sizes"] == [2, 3, 4]


def test_a_mapping_is_applied_often():
    mapping = gapless.Mapping([0, 0, 1, -1], 3)
    assert mapping([2**60, 1, 4, 8]).tolist() == [2**60 + 1, 4, 0]
    batch = mapping(np.array([[1, np.nan, 3, 4], [5, 6, 7, 8]], np.float32))
    assert batch.dtype == np.float32
    assert batch.tolist() == [[1, 3, 0], [11, 7, 0]]
    weighted = gapless.Mapping(
        [0, 0, 1], 2, sources=[0, 1, 1], weights=[2, 1, 3], op=["max", "sum"]
    )
    assert weighted([4.0, 5.0]).tolist() == [8, 15]
    with pytest.raises(gapless.InputError, match="4 sources"):
        mapping(np.ones(8))
    with pytest.raises(ValueError, match="target"):
        gapless.Mapping([5], 2)
    with pytest.raises(gapless.InputError, match="rounded"):
        mapping(pd.Series([2**60 + 1, None, 1, 1], dtype="Int64"))


def test_values_are_mapped_by_label():
    values = pd.Series({"p1": 1.5, "p2": 2, "p3": 4}, name="in")
    rules = pd.DataFrame({"source": ["p1", "p2", "p3"], "target": [7, 7, 8]})
    assert gapless.map_values(values, rules).targets.value.to_dict() == {7: 3.5, 8: 4}
    assert gapless.map_values(2 * values, rules).targets.value.dtype == float


def test_the_other_series_of_an_event_keep_their_labels():
    frame = daily(days=14)[0].set_axis(["a; b", "a", "c; d; e", "f"], axis=1)
    frame.iloc[200] *= 5
    event = gapless.anomalies(frame, top=1).events.iloc[0]
    assert sorted([event.series, *event.other_series]) == sorted(frame)


def test_demand_takes_the_other_way_round_a_failure():
    ring = nx.cycle_graph(4)
    nx.set_edge_attributes(ring, 1, "cost")
    when = pd.Timestamp("2024-01-01", tz="Asia/Tokyo")
    demand = pd.DataFrame({"time": [when], "source": [0], "target": [1], "value": [5.0]})
    loads = gapless.link_loads(demand, ring, fail=[(0, 1)]).loads.query("load > 0")
    assert set(zip(loads.source, loads.target, strict=True)) == {(0, 3), (3, 2), (2, 1)}
    assert set(loads.time) == {when}
    matrix = np.zeros((4, 4))
    matrix[0, 2] = 6
    assert gapless.link_loads(matrix, ring).loads.query("load > 0").load.tolist() == [3] * 4


def test_the_examples_fit_together():
    links = gapless.generate("network")
    traffic = gapless.fill(gapless.generate("traffic", rows=48), effort="fast")
    assert len(gapless.link_loads(traffic, links).loads) == 48 * len(links)
    trips = gapless.generate("trips", rows=2000)
    start = pd.Timestamp("2024-01-01 08:00")
    best = gapless.route(
        trips, from_=trips.source[0], start=start, horizon="1h", slot="5m", period="1d"
    )
    assert tuple(best.stops.loc[0, ["time", "node"]]) == (start, trips.source[0])
    assert best.stops.weight.sum() == pytest.approx(best.summary["value"])


def test_a_mask_comes_off_again(tmp_path):
    truth, holed = (pd.DataFrame(table).add_prefix("c") for table in low_rank(150, 40))
    key = {"key_file": tmp_path / "my.key"}
    masked = gapless.mask(holed, **key)
    assert not np.isclose(masked[:, :40], holed).any()
    assert gapless.audit(holed, **key).summary["key_is_throwaway"] is False
    filled = gapless.unmask(gapless.fill(masked), holed, **key)
    assert filled.columns.equals(holed.columns)
    assert_filled(filled, holed, truth, within=0.1)
    with pytest.raises(gapless.OptionError, match="is a key"):
        gapless.Imputer().fit(holed).save(key["key_file"])


def test_a_server_fills_for_one_owner_and_for_several(tmp_path):
    truth, holed = low_rank(80, 30)
    secrets = [tmp_path / f"{name}.key" for name in "abc"]
    for secret in secrets:
        gapless.identity(secret)
    group = tmp_path / "group.json"
    gapless.group([secret.with_suffix(".pub") for secret in secrets], group)
    with gapless.serve(port=0, host="127.0.0.1") as url, ThreadPoolExecutor(3) as threads:
        assert_filled(gapless.fill(holed, server=url), holed, truth, within=0.05)

        def join(secret, columns):
            return gapless.federate(columns, server=url, group=group, identity=secret).filled

        parts = list(threads.map(join, secrets, np.hsplit(holed, 3)))
    assert_filled(np.hstack(parts), holed, truth, within=0.05)
    with pytest.raises(gapless.OptionError, match="`port`"), gapless.serve(port="any"):
        pass
