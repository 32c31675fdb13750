"""DataFrames through CSV, for all that only the command's readers can do."""

import csv
from collections.abc import Container
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv

from ._frames import is_anonymous, nullable, numeric_places, texts_of, typed_like, with_values

SPELLING = {"decimal": "point", "delimiter": "comma", "header": True, "skip": 0}
"""The options that leave nothing of such a file to be guessed."""


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With the index as its first columns, and texts as the names of all."""
    flat = frame.set_axis(texts_of(frame.columns), axis=1).reset_index(drop=True)
    if is_anonymous(frame.index):
        return flat
    levels = []
    for labels in map(frame.index.get_level_values, range(frame.index.nlevels)):
        unnamed = "time" if labels.dtype.kind == "M" else ""
        levels.append(pd.Series(labels, name=unnamed if labels.name is None else str(labels.name)))
    return pd.concat([*levels, flat], axis=1)


def times_of(frame: pd.DataFrame, name: str | None) -> pd.DatetimeIndex | None:
    """The first column or level of timestamps, or that which `name` names if it is one."""
    for label, column in flattened(frame).items():
        if column.dtype.kind == "M" and name in (None, label):
            return pd.DatetimeIndex(column)
    return None


def _text_of(label: object) -> str:
    # NumPy would round and shorten an array, so that different ones looked alike.
    return str(label.tolist() if isinstance(label, np.ndarray) else label)


def write_csv(frame: pd.DataFrame, path: str) -> str:
    flat = flattened(frame)
    for place, (_, column) in enumerate(flat.items()):
        if column.dtype.kind == "O" and not pd.api.types.is_string_dtype(column):
            texts = np.array([_text_of(cell) for cell in column], object)
            flat.isetitem(place, np.where(column.isna(), "", texts))
    # In quotes, no label passes for a comment.
    flat.to_csv(path, index=False, quoting=csv.QUOTE_NONNUMERIC)
    return path


def read_csv(path: str, labels: Container[str | int] = ()) -> pd.DataFrame:
    """The columns with a name or place in `labels` stay text, whatever they look like."""
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        names = next(csv.reader(file))
    places = [str(place) for place in range(len(names))]
    texts = [str(place) for place, name in enumerate(names) if place in labels or name in labels]
    table = pyarrow.csv.read_csv(
        path,
        pyarrow.csv.ReadOptions(column_names=places, skip_rows_after_names=1),
        pyarrow.csv.ParseOptions(newlines_in_values=True),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(texts, pyarrow.string())),
    )
    frame: pd.DataFrame = table.to_pandas()
    return frame.set_axis(names, axis=1)


def _times_like(texts: "pd.Series[Any]", kind: Any) -> "pd.Series[Any]":
    times = pd.to_datetime(texts, format="ISO8601", utc=True)
    return times.dt.tz_convert(getattr(kind, "tz", None)).astype(kind)


def labels_like(texts: "pd.Series[Any]", originals: Any) -> "pd.Series[Any]":
    """The objects that were written as `texts`. Any other text stays as it is."""
    originals = pd.Index(originals, tupleize_cols=False).dropna()
    if pd.api.types.infer_dtype(originals) == "date":
        times = pd.to_datetime(texts, format="ISO8601")
        return times.dt.date if times.dt.normalize().equals(times) else times
    if originals.dtype.kind == "M":
        return _times_like(texts, originals.dtype)
    spelled = {_text_of(label): label for label in originals}
    # The command puts an apostrophe before what a spreadsheet would take for a formula.
    known = {"": None} | {f"'{text}": label for text, label in spelled.items()} | spelled
    labels = pd.Series([known.get(text, text) for text in texts], texts.index, object)
    is_whole = all(text in known for text in texts.unique())
    has_room = not labels.hasnans or not isinstance(originals.dtype, np.dtype)
    return (labels.astype(originals.dtype) if is_whole and has_room else labels).infer_objects()


def _numbers_like(texts: "pd.Series[Any]", column: "pd.Series[Any]") -> Any:
    """Whole numbers stay exact if all are whole, though added rows may leave some empty."""
    cells = pyarrow.array(texts.mask(texts == ""), pyarrow.string())
    if column.dtype.kind in "iu":
        kind = pyarrow.from_numpy_dtype(column.head(0).to_numpy().dtype)
        with suppress(pyarrow.ArrowInvalid):
            whole = nullable(cells.cast(kind))
            has_room = not cells.null_count or not isinstance(column.dtype, np.dtype)
            return whole.astype(column.dtype) if has_room else whole
    elif column.dtype.kind == "O" and set(texts) <= {"", *map(str, column)}:
        return labels_like(texts, column).array
    return typed_like(column, cells.cast(pyarrow.float64()).to_numpy(zero_copy_only=False))


def _with_all_rows(read: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    flat, result = flattened(frame), read.copy()
    levels = flat.shape[1] - frame.shape[1]
    numeric = set(numeric_places(flat))
    for place, (_, column) in enumerate(flat.items()):
        own = read.iloc[:, place]
        like = _numbers_like(own, column) if place in numeric else labels_like(own, column).array
        result.isetitem(place, like)
    if levels:
        keys = [result.iloc[:, level] for level in range(levels)]
        result = result.iloc[:, levels:].set_index(keys).rename_axis(frame.index.names)
    result.attrs = frame.attrs
    return result.set_axis(frame.columns, axis=1)


def _has_same_rows(read: pd.DataFrame, written: str) -> bool:
    """A long table may lose as many repeats as it gains rows, so their number does not tell."""
    before = read_csv(written, range(read.shape[1]))
    statuses = read.shape[1] - before.shape[1]
    if len(read) != len(before) or not statuses:
        return len(read) == len(before)
    same = read.iloc[:, :-statuses].to_numpy() == before.to_numpy()
    # Only the values may differ, each of which has a status.
    return (~same).any(axis=0).sum() <= statuses and not before.duplicated().any()


def read_like(path: str, frame: pd.DataFrame, written: str, keeps_rows: bool) -> pd.DataFrame:
    """Reads a filled copy of `written`, which `write_csv` made of `frame`. It may have gained
    rows, and columns that tell each value's status.
    """
    width = flattened(frame).shape[1]
    read = read_csv(path, range(width))
    if keeps_rows and _has_same_rows(read, written):
        places = numeric_places(frame)
        texts = read.iloc[:, [width - frame.shape[1] + place for place in places]]
        result = with_values(frame, places, texts.mask(texts == "").astype(float).to_numpy())
    else:
        result = _with_all_rows(read.iloc[:, :width], frame)
    for name, statuses in read.iloc[:, width:].items():
        result[name] = statuses.array
    return result
