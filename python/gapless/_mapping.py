"""Values of targets from those of sources, by rules."""

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from . import _core
from ._arrays import Array, on_host, require_exact, require_real, with_nan
from ._call import Call
from ._csv import labels_like, read_csv, write_csv
from ._errors import InputError, OptionError
from ._frames import is_anonymous, numeric_places
from ._gpu import Gpu, gpu_of, kind_of
from ._options import MapOptions, path_word
from ._results import Mapped
from ._sources import is_path

_OPERATORS = ("sum", "min", "max", "mean", "count")
_WHOLE_KINDS = ("bool", "uint8", "int8", "int16", "int32", "int64")
_FLOAT_KINDS = ("float16", "bfloat16", "float32", "float64")


def _places(data: Any, name: str) -> Array:
    places = on_host(data)[0]
    if places.ndim != 1 or (places.size and places.dtype.kind not in "iu"):
        raise InputError(f"`{name}` must be a vector of whole numbers")
    if places.size and (places.min() < -1 or places.max() >= 2**31):
        raise InputError(f"`{name}` must lie between -1 and 2^31")
    return np.ascontiguousarray(places, np.int32)


def _require_unrounded(values: "pd.Series[Any] | pd.DataFrame") -> None:
    """For whole numbers that become floats, beside a hole or a column of those."""
    frame = pd.DataFrame(values)
    for place, kind in enumerate(frame.dtypes):
        if kind.kind in "iu":
            require_exact(frame.iloc[:, place].dropna().to_numpy())


class Mapping:
    """Rules by number, which are prepared once and applied often.

    Rule `i` takes source `i`, or `sources[i]` of `source_count`, times `weights[i]`, to target
    `targets[i]` of `size`; -1 is none. `op` is one of sum, min, max, mean and count, or one for
    each target.

    >>> gapless.Mapping([0, 0, 1], 2)([1.0, 2.0, 4.0])
    array([3., 4.])
    """

    def __init__(
        self,
        targets: Any,
        size: int,
        *,
        sources: Any = None,
        source_count: int | None = None,
        weights: Any = None,
        op: str | Sequence[str] = "sum",
        device: str = "auto",
        threads: int = 0,
    ) -> None:
        to = _places(targets, "targets")
        origins = _places([] if sources is None else sources, "sources")
        if source_count is None:
            source_count = len(to) if sources is None else int(origins.max(initial=-1)) + 1
        names = [op] if isinstance(op, str) else list(op)
        for name in set(names) - set(_OPERATORS):
            raise OptionError(f"`op` takes {'|'.join(_OPERATORS)}, not {name!r}")
        if not 0 <= size < 2**31:
            raise OptionError("`size` must lie between 0 and 2^31")
        operators = np.array([_OPERATORS.index(name) for name in names], np.uint8)
        factors = np.ascontiguousarray(on_host([] if weights is None else weights)[0], float)
        self._shape = (source_count, size)
        self._device = device
        self._keeps_whole = "mean" not in names and not (factors % 1).any()
        self._mapping = _core.Mapping(
            source_count, size, to, origins, factors, operators, device, threads
        )

    def __call__(self, values: Any) -> Any:
        """Maps a vector, or each row of a matrix. NaN is a hole.

        Whole numbers stay exact, unless a weight is a fraction or a target is a mean.
        """
        gpu = gpu_of(values, self._device)
        if gpu is not None and kind_of(values) in _WHOLE_KINDS + _FLOAT_KINDS:
            return self._on_gpu(gpu, values)
        array, as_given = on_host(values)
        require_real(array.dtype)
        if array.dtype.kind in "fO" and isinstance(values, pd.Series | pd.DataFrame):
            _require_unrounded(values)
        array = with_nan(array)
        if array.dtype == np.uint64 and array.max(initial=0) >= 2**63:
            raise InputError("a value does not fit in int64; give floats")
        shape, kind = self._results_for(array, array.dtype.kind in "biu")
        results = np.empty(shape, kind)
        self._mapping.apply(np.ascontiguousarray(array, kind), results, None)
        if isinstance(values, pd.DataFrame):
            return pd.DataFrame(results, values.index, copy=False)
        if isinstance(values, pd.Series):
            return pd.Series(results, name=values.name, copy=False)
        return as_given(results)

    def _results_for(self, values: Any, is_whole: bool) -> tuple[tuple[int, ...], str]:
        """Their shape and type."""
        sources, targets = self._shape
        shape = tuple(values.shape)
        if shape[-1:] != (sources,):
            raise InputError(f"there are {sources} sources, and values of shape {shape}")
        floats = "float32" if kind_of(values) in _FLOAT_KINDS[:-1] else "float64"
        return (*shape[:-1], targets), "int64" if is_whole and self._keeps_whole else floats

    def _on_gpu(self, gpu: Gpu, values: Any) -> Any:
        shape, kind = self._results_for(values, kind_of(values) in _WHOLE_KINDS)
        with gpu.selected():
            results = gpu.empty(shape, kind)
            self._mapping.apply(gpu.contiguous(values, kind), results, gpu.place())
        return results


def map_values(values: Any, rules: Any, **options: Unpack[MapOptions]) -> Mapped:
    """Maps by label. `values` has an id for each row, and `rules` the columns source, target and
    perhaps weight and op. Each is a frame or a path, and `.targets` has the results.
    """
    if isinstance(values, pd.Series):
        values = values.to_frame("value" if values.name is None else values.name)
    if isinstance(values, pd.DataFrame) and "id" in values and is_anonymous(values.index):
        values = values.set_index("id")
    elif isinstance(values, pd.DataFrame) and len(numeric_places(values)) == values.shape[1]:
        values = values.rename_axis(str(values.index.name or "id"))
    with Call("map", options, MapOptions) as call:
        inputs = [
            path_word(data) if is_path(data) else write_csv(data, call.file(f"{role}.csv"))
            for role, data in (("values", values), ("rules", rules))
        ]
        path = call.file("targets.csv")
        result = call.run(inputs[0], rules=inputs[1], output=path)
        targets = read_csv(path, [0])
    ids = targets.pop(targets.columns[0])
    kinds = [] if is_path(values) else [kind for kind in values.dtypes if kind.kind in "iuf"]
    if len(kinds) == targets.shape[1]:
        # Floats that are whole were written without a point.
        for place in (place for place, kind in enumerate(kinds) if kind.kind == "f"):
            targets.isetitem(place, targets.iloc[:, place].to_numpy(float))
    if not is_path(rules) and "target" in rules:
        ids = labels_like(ids, rules["target"]).rename("id")
    return Mapped(**vars(result), targets=targets.set_axis(pd.Index(ids)))
