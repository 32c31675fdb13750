"""Something to try the rest on."""

from typing import Any, Literal, Unpack

import numpy as np

from ._call import Call
from ._csv import read_csv
from ._errors import OptionError
from ._options import GenerateOptions, Running
from ._results import Result


def generate(
    kind: Literal["traffic", "counters", "lowrank", "ratings", "network", "trips", "video"],
    **options: Unpack[GenerateOptions],
) -> Any:
    """Makes an example: an array for lowrank, and else a frame. With `output` it goes to a file.

    >>> gapless.generate("traffic", rows=576, columns=20)
    """
    with Call("generate", options, GenerateOptions) as call:
        if "output" in call.options:
            return call.run(kind)
        if kind == "video":
            raise OptionError("a video needs an `output`: a .y4m file or a folder")
        path = call.file("example.npy" if kind == "lowrank" else "example.csv")
        call.run(kind, output=path)
        if kind == "lowrank":
            return np.load(path)
        frame = read_csv(path)
    return frame.set_index("time") if kind in ("traffic", "counters") else frame


def devices() -> Result:
    """Lists the CPU and the GPUs."""
    with Call("devices", {}, Running) as call:
        return call.run()
