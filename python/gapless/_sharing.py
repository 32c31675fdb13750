"""Filling with the help of a server, or of other owners."""

import json
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import Any, Unpack

import numpy as np

from ._arrays import Array, dense_table, on_host, values_of
from ._call import Call
from ._errors import Error, OptionError, in_keywords
from ._fill import filled_by
from ._options import (
    AuditOptions,
    FederateOptions,
    FilePath,
    MaskOptions,
    Running,
    ServeOptions,
    option_words,
    path_word,
)
from ._results import Filled, Result
from ._sources import is_path, source_of


def mask(data: Any, **options: Unpack[MaskOptions]) -> Array:
    """Obfuscates a table, so that someone else can fill it. `key_file` is made if it is absent."""
    with Call("mask", options, MaskOptions) as call:
        path = call.file("masked.npy")
        call.run(source_of(call, data).argument, output=path)
        return np.asarray(np.load(path))


def unmask(completed: Any, original: Any, **options: Unpack[MaskOptions]) -> Any:
    """Gives `original` with its holes filled from `completed`, its masked and filled form."""
    with Call("unmask", options, MaskOptions) as call:
        path = path_word(completed) if is_path(completed) else call.file("completed.npy")
        if not is_path(completed):
            np.save(path, values_of(dense_table(on_host(completed)[0])))
        source = source_of(call, original)
        call.run(path, original=source.argument, output=source.output)
        return source.filled()


def audit(data: Any, **options: Unpack[AuditOptions]) -> Result:
    """Shows what a curious server could recover from the masked table."""
    with Call("audit", options, AuditOptions) as call:
        return call.run(source_of(call, data).argument)


def identity(path: FilePath, name: str | None = None) -> Result:
    """Makes an owner's secret at `path`, and its public part beside it."""
    with Call("identity", {}, Running) as call:
        return call.run(output=path_word(path), name=name)


def group(owners: Sequence[FilePath], output: FilePath | None = None) -> Result:
    """Makes a group from the owners' public files, or shows one."""
    with Call("group", {}, Running) as call:
        return call.run(*map(path_word, owners), output=output)


def federate(data: Any, **options: Unpack[FederateOptions]) -> Filled:
    """Fills your columns together with other owners. It needs `server`, `group` and `identity`."""
    with Call("federate", options, FederateOptions) as call:
        return filled_by(source_of(call, data))


@contextmanager
def serve(**options: Unpack[ServeOptions]) -> Iterator[str]:
    """Runs a server in a process of its own while the block lasts, and gives its URL.

    >>> with gapless.serve(port=0) as url:
    ...     gapless.fill(frame, server=url)
    """
    line = [sys.executable, "-m", "gapless", "serve", "--json", "--quiet", *option_words(options)]
    with (
        TemporaryFile("w+") as errors,
        subprocess.Popen(line, stdout=subprocess.PIPE, stderr=errors) as server,
    ):
        try:
            assert server.stdout is not None
            if not (greeting := server.stdout.readline()):
                kind = OptionError if server.wait() == 2 else Error
                errors.seek(0)
                raise kind(in_keywords(errors.read().removeprefix("gapless: error: ").strip()))
            yield json.loads(greeting)["url"]
        finally:
            server.terminate()
