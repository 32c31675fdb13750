"""Frames that are held in an array."""

import base64
import struct
import zlib
from dataclasses import replace
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, on_host
from ._call import progress_of
from ._errors import InputError, OptionError
from ._gpu import Gpu, gpu_of, kind_of
from ._progress import ProgressBar
from ._results import SeparatedFrames

_KEYWORDS = {"device", "threads", "columns", "alpha", "gap", "threshold", "renew", "settle"}
_MOST_PREVIEWED = 256
_MOST_BACKGROUNDS = 64


def is_video(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return bool(data) and np.ndim(data[0]) >= 2
    return getattr(data, "ndim", 0) >= 3


def _require_frames(frames: Any, name: str) -> None:
    shape = tuple(frames.shape)
    if kind_of(frames) != "uint8" or len(shape) < 3 or shape[3:] not in ((), (3,)):
        raise InputError(
            f"{name} are {kind_of(frames)} of shape {shape}; give uint8 of frames x height x "
            "width, with 3 more for colour"
        )
    if 0 in shape:
        raise InputError(f"{name} hold no pixel")


def _png(picture: Array) -> bytes:
    def chunk(contents: bytes) -> bytes:
        return (
            struct.pack(">I", len(contents) - 4)
            + contents
            + struct.pack(">I", zlib.crc32(contents))
        )

    height, width = picture.shape[:2]
    head = struct.pack(">2I5B", width, height, 8, 2 if picture.ndim == 3 else 0, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in picture))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + head) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def _page(*pictures: Array) -> str:
    image = base64.b64encode(_png(np.hstack(pictures))).decode()
    return (
        "<p>The frame that moves most, its background and its foreground</p>"
        f'<img style="max-width:100%" alt="" src="data:image/png;base64,{image}">'
    )


class _Host:
    """What `Gpu` offers, for arrays of NumPy."""

    def empty(self, shape: tuple[int, ...], kind: str) -> Array:
        return np.empty(shape, kind)

    def contiguous(self, array: Array, kind: str) -> Array:
        return np.ascontiguousarray(array, kind)

    def place(self) -> None:
        return None


def _separator_for(frames: Any, dictionary: Any, options: dict[str, Any]) -> _core.Separator:
    separator = _core.Separator.of(frames.shape[1], frames.shape[2], frames.ndim == 4, **options)
    known = on_host(frames[:_MOST_PREVIEWED] if dictionary is None else dictionary)[0]
    if dictionary is not None:
        _require_frames(known, "the backgrounds")
        if known.shape[1:] != tuple(frames.shape[1:]) or len(known) > _MOST_BACKGROUNDS:
            raise InputError("give up to 64 backgrounds, each with the shape of a frame")
    separator.prepare([np.ascontiguousarray(frame) for frame in known], dictionary is not None)
    return separator


def _separated(
    home: Gpu | _Host, frames: Any, dictionary: Any, options: dict[str, Any]
) -> SeparatedFrames:
    show = progress_of(options.pop("progress", True))
    for name in options.keys() - _KEYWORDS:
        raise OptionError(f"`{name}` is not for an array of frames")
    _require_frames(frames, "the frames")
    separator = _separator_for(frames, dictionary, options)
    shape = tuple(frames.shape)
    background, foreground, mask = (home.empty(own, "uint8") for own in (shape, shape, shape[:3]))
    shares, cuts = np.empty((2, len(frames)))
    for at in range(len(frames)):
        frame = home.contiguous(frames[at], "uint8")
        shares[at], cuts[at] = separator.separate(
            frame, background[at], foreground[at], mask[at], home.place()
        )
        if show:
            show("separating", (at + 1) / len(frames))
    if isinstance(show, ProgressBar):
        show.wipe()

    moving, device = float(shares.mean()), separator.device()
    busiest = (on_host(part[int(shares.argmax())])[0] for part in (frames, background, foreground))
    return SeparatedFrames(
        {"frames": len(frames), "cuts": int(cuts.sum()), "moving": moving, "device": device},
        f"{len(frames)} frames on {device}; {moving:.2%} of the pixels move",
        _page(*busiest),
        background,
        foreground,
        mask,
    )


def separate_frames(data: Any, dictionary: Any, options: dict[str, Any]) -> SeparatedFrames:
    if gpu := gpu_of(data, options.get("device", "auto")):
        with gpu.selected():
            return _separated(gpu, data, dictionary, options | {"device": gpu.name})
    frames, as_given = on_host(data)
    result = _separated(_Host(), frames, dictionary, options)
    parts = ("background", "foreground", "mask")
    return replace(result, **{name: as_given(getattr(result, name)) for name in parts})
