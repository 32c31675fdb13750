"""DataFrames of series side by side, to and from the library's tables."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from ._arrays import Array, empty_table, values_of
from ._errors import InputError

_NUMBERS = ("integer", "floating", "mixed-integer-float", "integer-na", "decimal")


def is_anonymous(index: "pd.Index[Any]") -> bool:
    """Whether it is the one that pandas gives by itself, or what a filter has left of that."""
    return index.name is None and index.dtype.kind == "i"


def is_numbered(index: "pd.Index[Any]") -> bool:
    return is_anonymous(index) and index.equals(pd.RangeIndex(len(index)))


def numeric_places(frame: pd.DataFrame) -> list[int]:
    """Also of numbers that are held as objects, such as the decimals of a database."""
    return [
        place
        for place, kind in enumerate(frame.dtypes)
        if kind.kind in "iuf"
        or (kind.kind == "O" and pd.api.types.infer_dtype(frame.iloc[:, place]) in _NUMBERS)
    ]


def even_seconds(index: "pd.Index[Any]") -> Array | None:
    """Since 1970, if the index has rising times on one grid."""
    if isinstance(index, pd.TimedeltaIndex):
        index = index + pd.Timestamp(0)
    if not isinstance(index, pd.DatetimeIndex) or index.hasnans:
        return None
    times = (index.tz_convert(None) if index.tz else index).to_numpy()
    steps = np.diff(times).astype(np.int64)
    if len(steps) and (steps.min() <= 0 or (steps % steps.min()).any()):
        return None
    return np.asarray((times - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def texts_of(index: "pd.Index[Any]") -> list[str]:
    if isinstance(index, pd.DatetimeIndex):
        return list(index.astype(str))
    return [str(label) for label in index]


def table_of(frame: pd.DataFrame, places: Sequence[int]) -> _core.Table:
    is_single = all(kind == np.float32 for kind in frame.dtypes.iloc[list(places)])
    table, cells = empty_table((len(frame), len(places)), is_single)
    # Some columns at a time, since pandas may copy those that it joins.
    width = max(1, min(len(places), 2**22 // max(1, len(frame))))
    for first in range(0, len(places), width):
        part = frame.iloc[:, list(places[first : first + width])]
        if any(kind.kind == "O" for kind in part.dtypes):
            part = part.astype(object).where(part.notna(), np.nan)
        cells[:, first : first + width] = part.to_numpy(cells.dtype, na_value=np.nan)
    if not is_numbered(frame.index):
        table.row_labels = texts_of(frame.index)
    if not is_numbered(frame.columns):
        table.column_labels = texts_of(frame.columns[list(places)])
    return table


def nullable(cells: Any) -> Any:
    """Whole numbers of Arrow, in the type of pandas that has room for their nulls."""
    kind = pd.array(np.empty(0, cells.type.to_pandas_dtype())).dtype
    return pd.arrays.ArrowExtensionArray(cells).astype(kind)


def _require_unrounded(column: "pd.Series[Any]", values: Array) -> None:
    """Refuses if `values` took over a cell of `column` that no float can stand for."""
    known = column.dropna()
    floats = known.to_numpy(float)
    doubtful = known if column.dtype.kind == "O" else known[np.abs(floats) >= 2**53]
    for cell in doubtful[np.isin(doubtful.to_numpy(float), values)].tolist():
        if cell != float(cell) and cell != Decimal(repr(float(cell))):
            raise InputError(
                f"column {column.name!r} holds {cell}, which would be rounded among floats; "
                "convert it to floats first, or `ignore` it"
            )


def typed_like(column: "pd.Series[Any]", values: Array) -> Any:
    """Whole numbers and decimals stay so while they are all the same as before."""
    if column.dtype.kind == "f":
        return pd.Series(values).astype(column.dtype).array
    if np.array_equal(column.to_numpy(float, na_value=np.nan), values, equal_nan=True):
        return column.array
    _require_unrounded(column, values)
    return values if isinstance(column.dtype, np.dtype) else pd.array(values, "Float64")


def with_values(frame: pd.DataFrame, places: Sequence[int], values: Array) -> pd.DataFrame:
    """A new frame, whose columns at `places` are those of `values`."""
    if all(kind == values.dtype for kind in frame.dtypes) and len(places) == frame.shape[1]:
        result = pd.DataFrame(values, frame.index, frame.columns, copy=False)
    else:
        columns = dict(enumerate(column.array for _, column in frame.items()))
        for place, own in zip(places, values.T, strict=True):
            columns[place] = typed_like(frame.iloc[:, place], own)
        result = pd.DataFrame(columns, frame.index).set_axis(frame.columns, axis=1)
    result.attrs = frame.attrs
    return result


def frame_of(table: _core.Table) -> Any:
    """With the table's own labels, and times in UTC. What has no labels stays an array."""
    values, times = values_of(table), table.clock_times()
    rows, columns = table.row_labels or None, table.column_labels or None
    if not isinstance(values, np.ndarray) or not (rows or columns):
        return values
    index = rows if times is None else pd.to_datetime(np.round(times * 1e6), unit="us")
    return pd.DataFrame(values, index, columns, copy=False)
