"""Any kind of table as the input of a command, and results in that kind again."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from . import _core
from ._arrays import (
    as_scipy,
    dense_table,
    is_sparse,
    on_host,
    require_exact,
    sparse_table,
    values_of,
)
from ._call import Call
from ._csv import SPELLING, labels_like, read_like, times_of, write_csv
from ._errors import InputError, OptionError
from ._frames import (
    even_seconds,
    frame_of,
    is_anonymous,
    is_numbered,
    numeric_places,
    table_of,
    texts_of,
    with_values,
)
from ._gpu import Gpu, gpu_of, kind_of
from ._options import Reading, path_word
from ._texts import with_marks_as_holes

_FOR_READERS = Reading.__annotations__.keys() - {"time_axis"}
_NOT_IN_PLACE = _FOR_READERS | {"level", "cells", "output", "server"}
_FILLED_AS = {"float64": "float64"} | dict.fromkeys(("float32", "float16", "bfloat16"), "float32")


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


class Source:
    """A file of the user's. The other kinds override what they know better."""

    is_matrix = False
    """Whether a cell is named by its row and column, and by no other keys."""

    def __init__(self, call: Call, argument: str, is_file: bool = False) -> None:
        self.call = call
        self.is_file = is_file
        self.argument = argument
        self.output = "<filled>"
        self.is_turned = False

    def part(self, name: str) -> Any:
        """A result of the table's shape."""
        values = self._restore(self.call.take(name))
        return values.T if self.is_turned else values

    def filled(self) -> Any:
        return self.part(self.output)

    def rows(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        """The labels that the command wrote so."""
        return texts

    def columns(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        return texts

    def spell_rows(self, labels: "pd.Series[Any]") -> Any:
        """The reverse of `rows`."""
        return labels

    def spell_columns(self, labels: "pd.Series[Any]") -> Any:
        return labels

    def _restore(self, table: _core.Table) -> Any:
        return frame_of(table)

    def _hold(self, table: _core.Table, has_steps: bool) -> None:
        if has_steps:
            table.set_times(np.arange(table.shape[0], dtype=float), False)
        self.call.held.give(self.argument, table)


class _ArraySource(Source):
    is_matrix = True

    def __init__(self, call: Call, role: str, data: Any, time_axis: int | None) -> None:
        super().__init__(call, f"<{role}>")
        self._as_given: Callable[[Any], Any]
        array, self._as_given = (data, lambda same: same) if is_sparse(data) else on_host(data)
        self._is_vector = array.ndim == 1 and not is_sparse(array)
        self.is_turned = time_axis == 1 and not self._is_vector
        array = array[:, None] if self._is_vector else array.T if self.is_turned else array
        has_steps = time_axis is not None or self._is_vector
        require_exact(data.tocoo().data if is_sparse(data) and data.dtype.kind in "iu" else array)
        table = sparse_table(array) if is_sparse(array) else dense_table(array)
        if not call.options.keys() & _FOR_READERS:
            self._hold(table, has_steps)
            return
        if is_sparse(array):
            raise OptionError("a sparse matrix takes no option of reading but `time_axis`")
        self.argument = call.file(f"{role}.npy")
        np.save(self.argument, values_of(table))
        call.options["time_axis"] = 0 if has_steps else None

    def rows(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        return texts.astype(int)

    columns = rows

    def _restore(self, table: _core.Table) -> Any:
        values = values_of(table)
        return self._as_given(values[:, 0] if self._is_vector else values)


class _GpuSource(Source):
    """One copy beside the array, which `fill` completes in place."""

    def __init__(self, call: Call, gpu: Gpu, array: Any, time_axis: int | None) -> None:
        super().__init__(call, "<table>")
        call.resources.enter_context(gpu.selected())
        is_vector = array.ndim == 1
        self.is_turned = time_axis == 1 and not is_vector
        self._cells = gpu.copy(array.T if self.is_turned else array, _FILLED_AS[kind_of(array)])
        rows = self._cells[:, None] if is_vector else self._cells
        has_steps = time_axis is not None or is_vector
        call.held.give_gpu_table(_core.GpuTable.of(rows, gpu.place(), has_steps))

    def filled(self) -> Any:
        return self._cells.T if self.is_turned else self._cells


class _FrameSource(Source):
    """Series side by side, which need no reader."""

    is_matrix = True

    def __init__(self, call: Call, role: str, frame: pd.DataFrame, has_steps: bool) -> None:
        super().__init__(call, f"<{role}>")
        self._frame = frame
        self._places = numeric_places(frame)
        table = table_of(frame, self._places)
        seconds = even_seconds(frame.index)
        if seconds is not None:
            table.set_times(seconds, True)
        self._hold(table, has_steps and seconds is None)

    def rows(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        return labels_like(texts, self._frame.index)

    def columns(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        if is_numbered(self._frame.columns):
            return texts.map(lambda text: self._places[int(text)])
        return labels_like(texts, self._frame.columns)

    def spell_rows(self, labels: "pd.Series[Any]") -> Any:
        index = self._frame.index
        if not isinstance(index, pd.DatetimeIndex):
            return labels
        places = index.get_indexer(pd.DatetimeIndex(labels))
        return np.where(places < 0, labels.astype(str), np.array(texts_of(index))[places])

    def _restore(self, table: _core.Table) -> Any:
        return with_values(self._frame, self._places, values_of(table))


class _WrittenFrame(Source):
    """Any other frame is read as its CSV file would be."""

    def __init__(self, call: Call, role: str, frame: pd.DataFrame, has_steps: bool) -> None:
        super().__init__(call, write_csv(frame, call.file(f"{role}.csv")))
        self.output = call.file("filled.csv")
        self._frame = frame
        kinds = [frame.index.dtype, *frame.dtypes]
        self._time_kind: Any = next((kind for kind in kinds if kind.kind == "M"), None)
        call.options |= SPELLING | {"time_axis": 0 if has_steps else None}

    def filled(self) -> Any:
        frame = read_like(self.output, self._frame, self.argument, "step" not in self.call.options)
        return frame.T if self.is_turned else frame

    def rows(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        if self._time_kind is None:
            return labels_like(texts, self._frame.index)
        return labels_like(texts, pd.Index([], dtype=self._time_kind))

    def columns(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        return labels_like(texts, self._frame.columns)

    def _restore(self, table: _core.Table) -> Any:
        grid = frame_of(table)
        if not isinstance(grid, pd.DataFrame):
            return grid
        grid.columns = pd.Index(self.columns(grid.columns.to_series()))
        if not table.row_labels:
            grid.index = self._frame.index
        elif not isinstance(grid.index, pd.DatetimeIndex):
            grid.index = pd.Index(self.rows(grid.index.to_series().astype(str)))
        elif zone := getattr(self._time_kind, "tz", None):
            grid.index = grid.index.tz_localize("UTC").tz_convert(zone)
        elif self._time_kind is not None and (zone := self.call.options.get("timezone")):
            grid.index = grid.index.tz_localize("UTC").tz_convert(zone).tz_localize(None)
        return self._in_own_rows(grid)

    def _in_own_rows(self, grid: pd.DataFrame) -> pd.DataFrame:
        """Rows that were sorted and moved onto a grid become the frame's again."""
        times = times_of(self._frame, self.call.options.get("time"))
        if times is None or not isinstance(grid.index, pd.DatetimeIndex):
            return grid
        if len(grid) != len(times) or not times.is_unique or "step" in self.call.options:
            return grid
        return grid.set_axis(times.sort_values()).reindex(times).set_axis(self._frame.index)


class _SeriesSource(Source):
    def __init__(self, series: "pd.Series[Any]", inner: Source) -> None:
        super().__init__(inner.call, inner.argument)
        self.output = inner.output
        self.is_matrix = inner.is_matrix
        self._name = series.name
        self._inner = inner

    def part(self, name: str) -> Any:
        frame = self._inner.part(name)
        return frame.iloc[:, 0].rename(self._name) if frame.shape[1] == 1 else frame

    def filled(self) -> Any:
        return self._inner.filled()["value"].rename(self._name)

    def rows(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        return self._inner.rows(texts)

    def spell_rows(self, labels: "pd.Series[Any]") -> Any:
        return self._inner.spell_rows(labels)

    def columns(self, texts: "pd.Series[Any]") -> "pd.Series[Any]":
        return texts.map(lambda text: text if text != "value" or self._name is None else self._name)

    def spell_columns(self, labels: "pd.Series[Any]") -> Any:
        return ["value"] * len(labels)


def _needs_reader(frame: pd.DataFrame) -> bool:
    """Whether times or keys may have to be found, or put in order."""
    if frame.index.dtype.kind in "mM":
        return even_seconds(frame.index) is None
    return not is_anonymous(frame.index) or len(numeric_places(frame)) < frame.shape[1]


def _frame_source(call: Call, role: str, frame: pd.DataFrame, time_axis: int | None) -> Source:
    frame = frame.T if time_axis == 1 else frame
    frame = with_marks_as_holes(frame, call.options)
    if not numeric_places(frame):
        raise InputError("the frame has no column of numbers; pandas.to_numeric makes them")
    is_written = bool(call.options.keys() & _FOR_READERS) or _needs_reader(frame)
    source = (_WrittenFrame if is_written else _FrameSource)(
        call, role, frame, time_axis is not None
    )
    source.is_turned = time_axis == 1
    return source


def _time_axis_of(call: Call) -> int | None:
    time_axis: int | None = call.options.pop("time_axis", None)
    if time_axis not in (None, 0, 1):
        raise OptionError(f"`time_axis` takes 0 or 1, not {time_axis!r}")
    return time_axis


def source_to_fill(call: Call, data: Any) -> Source:
    """For `fill` of all holes, which can leave an array on its GPU."""
    gpu = gpu_of(data, call.options.get("device", "auto"))
    if gpu is None or call.options.keys() & _NOT_IN_PLACE or call.wants_page():
        return source_of(call, data)
    if data.ndim not in (1, 2) or kind_of(data) not in _FILLED_AS:
        return source_of(call, data)
    return _GpuSource(call, gpu, data, _time_axis_of(call))


def source_of(call: Call, data: Any, role: str = "table") -> Source:
    if is_path(data):
        return Source(call, path_word(data), is_file=True)
    time_axis = _time_axis_of(call)
    if isinstance(data, pd.Series):
        time_axis = 0 if data.index.nlevels == 1 else None
        return _SeriesSource(data, _frame_source(call, role, data.to_frame("value"), time_axis))
    if isinstance(data, pd.DataFrame):
        return _frame_source(call, role, data, time_axis)
    return _ArraySource(call, role, as_scipy(data), time_axis)
