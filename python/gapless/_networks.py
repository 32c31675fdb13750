"""Traffic on the links of a network."""

from collections.abc import Iterable
from typing import Any, Unpack

import pandas as pd

from ._arrays import is_instance, is_sparse, on_host, with_nan
from ._call import Call
from ._csv import flattened, labels_like, read_csv, write_csv
from ._errors import InputError
from ._options import LoadOptions, RouteOptions, Span, path_word
from ._results import Loads, Route
from ._sources import is_path

_ENDS = ("source", "from", "src", "origin", "target", "to", "dst", "destination")


def _is_matrix(frame: pd.DataFrame) -> bool:
    """A row for each source and a column for each target, though `crosstab` may lack some."""
    names = {str(axis.name).lower() for axis in frame.axes}
    return frame.index.equals(frame.columns) or names <= set(_ENDS)


def _links_of(graph: Any) -> pd.DataFrame:
    if not graph.number_of_edges():
        raise InputError("the graph has no edge")
    edges = (graph if graph.is_directed() else graph.to_directed(as_view=True)).edges(data=True)
    return pd.DataFrame([{**facts, "source": tail, "target": head} for tail, head, facts in edges])


class _Files:
    """Writes a call's frames, and gives its results their ids and times back."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._ids: list[Any] = []
        self._times: pd.Series[Any] | None = None

    def write(self, role: str, data: Any) -> str | None:
        if data is None or is_path(data):
            return data and path_word(data)
        if is_instance(data, "networkx", "Graph"):
            data = _links_of(data)
        elif isinstance(data, pd.Series):
            data = data.to_frame("value")
        elif not isinstance(data, pd.DataFrame):
            data = pd.DataFrame(data.toarray() if is_sparse(data) else with_nan(on_host(data)[0]))
        if _is_matrix(data):
            zones = data.index.append(data.columns).unique()
            data = data.reindex(index=zones, columns=zones, fill_value=0).rename_axis("zone")
        ends = {*_ENDS, *(str(self._call.options.get(end)).lower() for end in ("source", "target"))}
        data = flattened(data)
        for place, (name, column) in enumerate(data.items()):
            is_end = str(name).lower() in ends
            # A join or a hole turns whole ids into floats, and "1.0" is not the node "1".
            if is_end and column.dtype.kind == "f" and (column.dropna() % 1 == 0).all():
                column = column.astype("Int64" if column.hasnans else "int64")
                data.isetitem(place, column.array)
            if column.dtype.kind == "M":
                self._times = column.head(0)
            elif is_end:
                self._ids += list(column.unique())
        return write_csv(data, self._call.file(f"{role}.csv"))

    def read(self, path: str) -> pd.DataFrame:
        ids = ("source", "target", "node")
        table = read_csv(path, ids)
        for name in table.columns.intersection(list(ids)):
            table[name] = labels_like(table[name], self._ids)
        if "time" in table and self._times is not None:
            table["time"] = labels_like(table["time"], self._times)
        return table.astype({name: float for name in table if name not in (*ids, "time")})


def link_loads(
    demand: Any,
    links: Any,
    *,
    nodes: Any = None,
    fail: Iterable[Any] = (),
    **options: Unpack[LoadOptions],
) -> Loads:
    """Puts demand onto links. `.loads` has a row for each link and time.

    `demand` is a frame of [time,] source, target and value; a Series with such an index; a frame
    with columns named "A->B"; or an origin-destination matrix. `links` is a frame of source,
    target, cost and perhaps capacity, or a NetworkX graph. Each may be a path. `fail` lists nodes,
    pairs or "a->b": `[a, b]` is two nodes, and `[(a, b)]` the link between them.

    >>> gapless.link_loads(filled, links, fail=[("A", "B")]).loads
    """
    failures = [
        ",".join(map(str, own)) if isinstance(own, tuple | list) else own
        for own in (fail if isinstance(fail, Iterable) and not isinstance(fail, str) else [fail])
    ]
    with Call("load", options, LoadOptions) as call:
        files, path = _Files(call), call.file("loads.csv")
        result = call.run(
            str(files.write("demand", demand)),
            *(f"--fail={failure}" for failure in failures),
            network=files.write("links", links),
            nodes=files.write("nodes", nodes),
            output=path,
        )
        return Loads(**vars(result), loads=files.read(path))


def route(
    trips: Any,
    links: Any = None,
    *,
    from_: object,
    start: object,
    horizon: Span,
    nodes: Any = None,
    importance: bool = False,
    **options: Unpack[RouteOptions],
) -> Route:
    """Finds the route through time that follows the most trips, as `.stops`.

    `trips` has time, source and target, and perhaps value and end. Without `links` they also tell
    the travel times. With `importance=True`, `.importance` weighs each link in each slot.

    >>> gapless.route(trips, from_="A", start="2024-01-01 08:00", horizon="2h", slot="5m")
    """
    with Call("route", options, RouteOptions) as call:
        files, path = _Files(call), call.file("route.csv")
        weights = call.file("importance.csv") if importance else None
        result = call.run(
            str(files.write("trips", trips)),
            network=files.write("links", links),
            nodes=files.write("nodes", nodes),
            from_=from_,
            start=start,
            horizon=horizon,
            output=path,
            importance=weights,
        )
        return Route(
            **vars(result),
            stops=files.read(path),
            importance=files.read(weights) if weights else None,
        )
