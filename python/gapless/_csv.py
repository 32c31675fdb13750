"""DataFrames through CSV, for all that only the command's readers can do."""

import csv
from collections.abc import Container
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv

from ._frames import is_anonymous, numeric_places, texts_of, typed_like, with_values

SPELLING = {"decimal": "point", "delimiter": "comma", "header": True, "skip": 0}
"""The options that leave nothing of such a file to be guessed."""


def flattened(frame: pd.DataFrame) -> pd.DataFrame:
    """With the index as its first columns, and texts as the names of all."""
    names = texts_of(frame.columns)
    if not is_anonymous(frame.index):
        frame = frame.copy(deep=False)
        for level in reversed(range(frame.index.nlevels)):
            labels = frame.index.get_level_values(level)
            unnamed = "time" if labels.dtype.kind == "M" else ""
            names.insert(0, unnamed if labels.name is None else str(labels.name))
            frame.insert(0, object(), labels)
    return frame.set_axis(names, axis=1).reset_index(drop=True)


def write_csv(frame: pd.DataFrame, path: str) -> str:
    # In quotes, no label passes for a comment.
    flattened(frame).to_csv(path, index=False, quoting=csv.QUOTE_NONNUMERIC)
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


def times_like(texts: "pd.Series[Any]", kind: Any) -> "pd.Series[Any]":
    times = pd.to_datetime(texts, format="ISO8601", utc=True)
    return times.dt.tz_convert(getattr(kind, "tz", None)).astype(kind)


def labels_like(texts: "pd.Series[Any]", originals: Any) -> "pd.Series[Any]":
    """The objects that were written as `texts`. Any other text stays as it is."""
    originals = pd.Index(originals, tupleize_cols=False).dropna().unique()
    if originals.dtype.kind == "M":
        return times_like(texts, originals.dtype)
    known: dict[str, Any] = {"": None}
    # The command puts an apostrophe before what a spreadsheet would take for a formula.
    known |= {"'" + str(label): label for label in originals}
    known |= {str(label): label for label in originals}
    labels = pd.Series([known.get(text, text) for text in texts], texts.index)
    is_whole = all(text in known for text in texts.unique()) and not labels.hasnans
    return labels.astype(originals.dtype) if is_whole else labels


def _with_all_rows(read: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    flat, result = flattened(frame), read.copy()
    levels = flat.shape[1] - frame.shape[1]
    for place, (_, column) in enumerate(flat.items()):
        own = read.iloc[:, place]
        if place < levels or column.dtype.kind not in "iuf":
            result.isetitem(place, labels_like(own, column).array)
        elif column.dtype.kind == "f" or own.dtype.kind != "i":
            result.isetitem(place, typed_like(column, own.to_numpy(np.float64)))
        else:
            result.isetitem(place, own.astype(column.dtype).array)
    if levels:
        keys = [result.iloc[:, level] for level in range(levels)]
        result = result.iloc[:, levels:].set_index(keys).rename_axis(frame.index.names)
    result.attrs = frame.attrs
    return result.set_axis(frame.columns, axis=1)


def read_like(path: str, frame: pd.DataFrame, keeps_rows: bool) -> pd.DataFrame:
    """Reads a filled copy of what `write_csv` made of `frame`, which may have gained rows, and
    columns that tell each value's status.
    """
    width = flattened(frame).shape[1]
    places = [width - frame.shape[1] + place for place in numeric_places(frame)]
    read = read_csv(path, set(range(width)) - set(places))
    if keeps_rows and len(read) == len(frame):
        result = with_values(frame, numeric_places(frame), read.iloc[:, places].to_numpy(float))
    else:
        result = _with_all_rows(read.iloc[:, :width], frame)
    for name, statuses in read.iloc[:, width:].items():
        result[name] = statuses.array
    return result
