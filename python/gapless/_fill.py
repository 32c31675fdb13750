"""Filling a table, and looking at it first."""

from typing import Any, Literal, Unpack, overload

import pandas as pd

from ._call import Call
from ._csv import read_csv, write_csv
from ._errors import OptionError
from ._options import CompareOptions, FillOptions, InspectOptions
from ._results import Comparison, Filled, Result
from ._sources import Source, source_of, source_to_fill


def filled_by(source: Source, *inputs: str) -> Filled:
    """Runs a command that fills `source`, and writes it only where `output` names a file."""
    call = source.call
    if source.is_turned and "cells" in call.options:
        raise OptionError("`cells` needs time along the rows; transpose the table")
    if "output" in call.options:
        # Other formats would lack the columns that never reached the library.
        is_array = str(call.options["output"]).endswith(".npy") and not source.is_turned
        if not source.is_file and not is_array:
            raise OptionError("`output` cannot take this table; save the result, as with to_csv")
        return Filled(**vars(call.run(*inputs, source.argument)), filled=None)
    result = call.run(*inputs, source.argument, output=source.output)
    has_bounds = "level" in call.options
    bounds = {name: source.part(f"<{name}>") for name in ("lower", "upper") if has_bounds}
    return Filled(**vars(result), filled=source.filled(), **bounds)


def _answers(source: Source, at: Any) -> Filled:
    call = source.call
    if not isinstance(at, pd.DataFrame):
        rows, columns = at
        at = pd.DataFrame({"row": list(rows), "column": list(columns)})
    if "output" in call.options:
        raise OptionError("`at` returns its answers, and takes no `output`")
    wanted = at.reset_index(drop=True)
    if source.is_matrix:
        if wanted.shape[1] < 2:
            raise OptionError("`at` needs two columns: the labels of rows, and of columns")
        sides = wanted[["row", "column"]] if {"row", "column"} <= set(wanted) else wanted
        rows, columns = (sides.iloc[:, side] for side in ((1, 0) if source.is_turned else (0, 1)))
        wanted = pd.DataFrame(
            {"row": source.spell_rows(rows), "column": source.spell_columns(columns)}
        )
    path = call.file("answers.csv")
    result = call.run(source.argument, at=write_csv(wanted, call.file("at.csv")), output=path)
    answers = read_csv(path).iloc[:, wanted.shape[1] :].set_axis(at.index)
    answers = answers.astype(dict.fromkeys(answers.columns[:-1], float))
    return Filled(**vars(result), filled=pd.concat([at, answers], axis=1))


@overload
def fill(
    data: Any, *, at: Any = None, details: Literal[True], **options: Unpack[FillOptions]
) -> Filled: ...
@overload
def fill(
    data: Any, *, at: Any = None, details: bool = False, **options: Unpack[FillOptions]
) -> Any: ...
def fill(
    data: Any, *, at: Any = None, details: bool = False, **options: Unpack[FillOptions]
) -> Any:
    """Gives `data` with its holes filled, and its known cells exactly as they were.

    `data` is a DataFrame or Series, an array of NumPy, PyTorch or CuPy, a SciPy sparse matrix, or
    a path. Rows are time steps if they are labelled with times, or with `time_axis=0`.

    `at` asks for some cells alone: a frame of their labels, or a pair `(rows, columns)`. The result
    is then a frame of answers. With `details=True`, `level` or `output` it is a `Result`, which has
    the measured error, the table as `.filled`, and intervals as `.lower` and `.upper`. `output`
    gets the table instead; unless `data` is a path, it must be a .npy file.

    >>> gapless.fill(frame, max_gap="2h")
    """
    details = details or any(options.get(name) is not None for name in ("level", "output"))
    with Call("fill", options if details else {"report": False, **options}, FillOptions) as call:
        if at is None:
            result = filled_by(source_to_fill(call, data))
        else:
            result = _answers(source_of(call, data), at)
    return result if details else result.filled


def compare(data: Any, **options: Unpack[CompareOptions]) -> Comparison:
    """Scores every method on the same hidden cells. `.scores` has a row for each."""
    with Call("compare", options, CompareOptions) as call:
        result = call.run(source_of(call, data).argument)
    scores = pd.DataFrame(result.summary["methods"]).set_index("method")
    return Comparison(**vars(result), scores=scores)


def inspect(data: Any, **options: Unpack[InspectOptions]) -> Result:
    """Tells of a table's shape, holes, period and rank."""
    with Call("inspect", options, InspectOptions) as call:
        return call.run(source_of(call, data).argument)
