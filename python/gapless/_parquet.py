"""Parquet for the command, which itself sees CSV files in their place."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO

import pandas as pd
import pyarrow
import pyarrow.parquet

from ._csv import read_csv, read_like, write_csv
from ._errors import InputError
from ._frames import nullable

_FILLED = {"-o", "--output"}
_OUTPUTS = _FILLED | {
    "--cells",
    "--truth",
    "--normal",
    "--sparse",
    "--vertices",
    "--edges",
    "--importance",
    "--demand",
}
_NEVER_TABLES = {"--save", "--report", "--checkpoint", "--key-file", "--images"}
_LABELS = ("row", "column", "series", "source", "target", "node", "vertex", "id")


def _split(arguments: list[str]) -> list[str]:
    """With a file's name always a word of its own."""
    words = []
    for word in arguments:
        names_file = word.startswith("--") and word.lower().endswith(".parquet")
        words += word.split("=", 1) if names_file else [word]
    return words


def _pass_on(source: IO[bytes], sink: IO[bytes], names: Mapping[str, str]) -> None:
    """Copies what the command prints, with the names that the user gave."""
    with source:
        for line in source:
            for stand_in, name in names.items():
                line = line.replace(os.fsencode(stand_in), os.fsencode(name))
            try:
                sink.write(line)
            except BrokenPipeError:
                return


def _run(words: list[str], names: Mapping[str, str]) -> int:
    line = [sys.executable, "-m", "gapless", *words]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as command:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda number, _: command.send_signal(number))
        errors = Thread(target=_pass_on, args=(command.stderr, sys.stderr.buffer, names))
        errors.start()
        assert command.stdout is not None
        _pass_on(command.stdout, sys.stdout.buffer, names)
        errors.join()
    return command.returncode if command.returncode >= 0 else 128 - command.returncode


def _nested_type(kind: pyarrow.DataType) -> pd.ArrowDtype | None:
    return pd.ArrowDtype(kind) if pyarrow.types.is_nested(kind) else None


def _read(path: str) -> pd.DataFrame:
    """Unlike pandas, it turns no whole number into a float because of a null beside it."""
    try:
        # Opened here, as pyarrow would fetch a name that looks like a URL.
        with open(path, "rb") as file:
            table = pyarrow.parquet.ParquetFile(file).read()
        frame: pd.DataFrame = table.to_pandas(types_mapper=_nested_type)
        for field, cells in zip(table.schema, table.columns, strict=True):
            if pyarrow.types.is_integer(field.type) and cells.null_count and field.name in frame:
                frame[field.name] = nullable(cells)
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        raise InputError(f"{path}: cannot be read as Parquet: {error}") from None
    return frame


def _table_of(frame: pd.DataFrame) -> pyarrow.Table:
    table = pyarrow.Table.from_pandas(frame)
    notes = table.schema.pandas_metadata
    # pandas cannot read the name that it gives to a nested type of Arrow.
    for column in notes["columns"]:
        if pyarrow.types.is_nested(table.schema.field(column["field_name"]).type):
            column["numpy_type"] = "object"
    return table.replace_schema_metadata({"pandas": json.dumps(notes)})


def _write_together(frames: Mapping[str, pd.DataFrame]) -> None:
    with ExitStack() as folders:
        staged = {}
        for path, frame in frames.items():
            target = Path(path).resolve()
            folder = TemporaryDirectory(prefix=".gapless-", dir=target.parent)
            staged[target] = Path(folders.enter_context(folder), "part")
            try:
                pyarrow.parquet.write_table(_table_of(frame), staged[target])
            except (ValueError, pyarrow.ArrowException) as error:
                raise InputError(f"{path}: cannot be written as Parquet: {error}") from None
            if target.exists():
                shutil.copymode(target, staged[target])
        for target, part in staged.items():
            part.replace(target)


def _check_outputs(outputs: list[str], others: list[str]) -> None:
    taken = {Path(word).resolve() for word in others}
    for output in outputs:
        path = Path(output).resolve()
        if path in taken:
            raise InputError(f"{output}: is also an input or another output; name another file")
        if not path.parent.is_dir() or (path.exists() and not path.is_file()):
            raise InputError(f"{output}: cannot be written; name a file in a folder that exists")
        taken.add(path)


def _convert_and_run(words: list[str], folder: str) -> int:
    places = [at for at, word in enumerate(words) if at and word.lower().endswith(".parquet")]
    for at in places:
        if words[at - 1] in _NEVER_TABLES:
            raise InputError(f"{words[at]}: {words[at - 1]} writes no table; give another ending")
    outputs = [at for at in places if words[at - 1] in _OUTPUTS]
    inputs = [at for at in places if at not in outputs]
    _check_outputs([words[at] for at in outputs], [words[at] for at in inputs])

    line, names, table = list(words), {}, None
    for at in places:
        stem = os.path.join(folder, str(at), Path(words[at]).stem)
        os.mkdir(os.path.dirname(stem))
        line[at] = f"{stem}.csv"
        names[line[at]] = words[at]
        names[f"{stem}-filled.csv"] = f"{words[at][: -len('.parquet')]}-filled.parquet"
        if at in inputs:
            frame = _read(words[at])
            write_csv(frame, line[at])
            if words[at - 1] == "--original" or (table is None and words[0] != "unmask"):
                table = frame, line[at]
    if status := _run(line, names):
        return status

    options = {word.split("=")[0] for word in words}
    fills = words[0] in ("fill", "predict", "federate", "unmask") and "--at" not in options
    frames = {}
    for at in outputs:
        if fills and table is not None and words[at - 1] in _FILLED:
            frames[words[at]] = read_like(line[at], *table, "--step" not in options)
        else:
            frames[words[at]] = read_csv(line[at], _LABELS)
    _write_together(frames)
    return 0


def run_with_parquet(arguments: list[str]) -> int:
    try:
        with TemporaryDirectory(prefix="gapless-") as folder:
            return _convert_and_run(_split(arguments), folder)
    except (InputError, OSError) as error:
        print(f"gapless: error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
