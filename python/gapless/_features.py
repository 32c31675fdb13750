"""The structure of sparse matrices, graphs and tensors."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from . import _core
from ._arrays import as_scipy, is_instance, is_sparse, on_host, sparse_table
from ._call import Call
from ._csv import labels_like, read_csv, write_csv
from ._errors import InputError
from ._options import FeatureOptions, path_word
from ._results import Features
from ._sources import is_path


def _graph_of(graph: Any, is_directed: bool) -> _core.Structure:
    numbers = {node: number for number, node in enumerate(graph)}
    ends = np.fromiter((numbers[end] for edge in graph.edges() for end in edge), np.int32)
    names = [str(node) for node in graph]
    if len(set(names)) < len(names):
        raise InputError("some nodes print alike, as 1 and '1' do; relabel them")
    return _core.Structure.graph(names, ends.reshape(-1, 2), is_directed or graph.is_directed())


def _entries_of(data: Any) -> _core.Structure:
    import scipy.sparse

    cells = data if is_sparse(data) else scipy.sparse.coo_array(on_host(data)[0])
    if cells.dtype.kind == "c":
        cells = abs(cells)
    if cells.ndim < 2:
        raise InputError("give a matrix, a graph, or a tensor of three or more dimensions")
    if cells.ndim == 2:
        return _core.Structure.matrix(sparse_table(cells))
    indices = [np.ascontiguousarray(mode, np.int64) for mode in cells.coords]
    return _core.Structure.tensor(cells.shape, indices, np.ascontiguousarray(cells.data, float))


def features(
    data: Any,
    *,
    vertices: bool = False,
    edges: bool = False,
    pairs: Any = None,
    **options: Unpack[FeatureOptions],
) -> Features:
    """Describes a SciPy sparse array of any dimension, a NetworkX graph, an array, or one file.

    The result gives each feature by its name. For a graph, `vertices=True` and `edges=True` add
    frames of those names, and `pairs` of vertices are scored in place of the edges.

    >>> gapless.features(graph, vertices=True).vertices.nlargest(3, "pagerank")
    """
    if isinstance(data, pd.DataFrame) and {"source", "target"} <= set(data):
        raise InputError(
            "a frame is read as a matrix; make a graph with networkx.from_pandas_edgelist"
        )
    is_graph = is_instance(data, "networkx", "Graph")
    with Call("features", options, FeatureOptions) as call:
        if is_graph:
            call.held.give_structure(_graph_of(data, options.get("directed", False)))
        elif not is_path(data):
            call.held.give_structure(_entries_of(as_scipy(data)))
        # The command numbers a matrix's vertices from 1, as its files do.
        shift = 0 if is_graph or is_path(data) else 1
        asked = {"vertices": vertices, "edges": edges or pairs is not None}
        paths = {name: call.file(f"{name}.csv") for name in asked if asked[name]}
        if pairs is not None:
            ends = pairs.to_numpy() if isinstance(pairs, pd.DataFrame) else pairs
            wanted = pd.DataFrame(list(ends), columns=["source", "target"])
            wanted = wanted + shift if shift else wanted
            call.options["pairs"] = write_csv(wanted, call.file("pairs.csv"))
        result = call.run(path_word(data) if is_path(data) else "<structure>", **paths)
        if "features" not in result.summary:
            raise InputError("features takes one file; `gapless features` takes folders too")
        tables: dict[str, Any] = {}
        for name, path in paths.items():
            ids = ["vertex"] if name == "vertices" else ["source", "target"]
            table = read_csv(path, () if shift else ids)
            for column in ids:
                if is_graph:
                    table[column] = labels_like(table[column], list(data))
                elif shift:
                    table[column] -= shift
            tables[name] = table.set_index(ids)
    return Features(**vars(result), **tables)
