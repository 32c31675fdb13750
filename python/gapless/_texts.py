"""Columns of numbers that some text, such as "ERR", has turned into objects."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from ._call import warn_caller
from ._frames import numeric_places


def _texts_among(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    spelled = cells.astype(object).map(str)
    return spelled[pd.to_numeric(spelled, errors="coerce").isna().to_numpy()]


def _spoiled_columns(frame: pd.DataFrame) -> Iterator[tuple[int, "pd.Series[Any]"]]:
    """The places of those that are mostly numbers, each with its cells that are none."""
    for place in sorted(set(range(frame.shape[1])).difference(numeric_places(frame))):
        if frame.dtypes.iloc[place].kind != "O":
            continue
        cells = frame.iloc[:, place].dropna()
        # A sample spares the parsing of columns that are plainly text.
        sample = cells.iloc[:: 1 + len(cells) // 100]
        if 2 * len(_texts_among(sample)) < len(sample) and len(texts := _texts_among(cells)):
            yield place, texts


def _words_of(options: Mapping[str, Any], *names: str) -> set[str]:
    given = (np.atleast_1d(options.get(name, [])).tolist() for name in names)
    return {word for values in given for value in values for word in str(value).split(",")}


def with_marks_as_holes(frame: pd.DataFrame, options: Mapping[str, Any]) -> pd.DataFrame:
    """Such columns become numbers if the option `missing` names their texts. Others are told of."""
    marks = {word.strip() for word in _words_of(options, "missing")}
    no_values = _words_of(options, "time", "key", "row", "column", "ignore")
    for place, texts in list(_spoiled_columns(frame)):
        label = frame.columns[place]
        if str(label) in no_values:
            continue
        other = next((text for text in texts if text.strip() not in marks), None)
        if other is not None:
            warn_caller(
                f"column {label!r} holds the text {other!r} among numbers, so it counts as text; "
                f"missing={other!r} makes holes of such cells"
            )
            continue
        column = frame.iloc[:, place].astype(object)
        is_hole = column.isna() | column.map(str).isin(texts)
        # As decimals, so that no digit is lost unnoticed.
        numbers = column.mask(is_hole).map(lambda cell: Decimal(str(cell)), na_action="ignore")
        frame = frame.copy(deep=False)
        frame.isetitem(place, numbers.to_numpy())
    return frame
