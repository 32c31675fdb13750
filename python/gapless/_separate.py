"""Taking the unusual out of tables and frames."""

import re
from collections.abc import Iterable
from typing import Any, Unpack

import pandas as pd

from ._call import Call
from ._csv import read_csv
from ._options import AnomalyOptions, SeparateOptions, path_word
from ._results import Anomalies, Separated
from ._sources import is_path, source_of
from ._video import is_video, separate_frames


def _split_lists(lists: Iterable[str], labels: list[str]) -> list[list[str]]:
    """At each "; " that lies within none of `labels`. A list that was cut short ends in "..."."""
    whole = sorted((label for label in labels if "; " in label), key=len, reverse=True)
    name = re.compile(f"({'|'.join([*map(re.escape, whole), '.+?'])})(?:; |\\Z)", re.DOTALL)
    return [name.findall(names.removesuffix("; ...")) for names in lists]


def anomalies(data: Any, *, normal: bool = False, **options: Unpack[AnomalyOptions]) -> Anomalies:
    """Lists what is not normal in `.events`, by falling score.

    With `normal=True`, `.normal` has the expected value of every cell.

    >>> gapless.anomalies(frame, top=10).events
    """
    with Call("anomalies", options, AnomalyOptions) as call:
        source = source_of(call, data)
        path = call.file("events.csv")
        result = call.run(source.argument, output=path, normal="<normal>" if normal else None)
        events = read_csv(path, ("series", "start", "end", "other_series"))
        expected = source.part("<normal>") if normal else None
    labels = [str(label) for label in data.columns] if isinstance(data, pd.DataFrame) else []
    others = [
        list(source.columns(pd.Series(names))) if names else []
        for names in _split_lists(events["other_series"], labels)
    ]
    kinds = {"observed": float, "expected": float, "score": float, "series_count": int}
    events = events.astype(kinds).assign(
        series=source.columns(events["series"]),
        start=source.rows(events["start"]),
        end=source.rows(events["end"]),
        other_series=pd.Series(others, dtype=object),
    )
    return Anomalies(**vars(result), events=events, normal=expected)


def separate(data: Any, dictionary: Any = None, **options: Unpack[SeparateOptions]) -> Any:
    """Splits frames into `.background`, `.foreground` and `.mask`, or a table into `.clean` and
    `.sparse`.

    Frames are an array of bytes: frames x height x width, with 3 more for colour. `dictionary`
    has pictures of the background, or the columns that explain a table's. Files of frames need an
    `output`, which then gets the results.

    >>> gapless.separate(frames).mask
    """
    if is_video(data):
        return separate_frames(data, dictionary, dict(options))
    with Call("separate", options, SeparateOptions) as call:
        if is_path(data) and "output" in options:
            return call.run(path_word(data), dictionary=dictionary and path_word(dictionary))
        columns = None if dictionary is None else source_of(call, dictionary, "dictionary").argument
        call.options |= {"time_axis": options.get("time_axis")}
        source = source_of(call, data)
        result = call.run(source.argument, dictionary=columns, output="<clean>", sparse="<sparse>")
        return Separated(
            **vars(result), clean=source.part("<clean>"), sparse=source.part("<sparse>")
        )
