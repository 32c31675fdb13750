"""Frames that are held in an array."""

import base64
import struct
import zlib
from typing import Any

import numpy as np

from . import _core
from ._arrays import Array, on_host
from ._call import progress_of
from ._errors import InputError, OptionError
from ._progress import ProgressBar
from ._results import SeparatedFrames

_KEYWORDS = {"device", "threads", "columns", "alpha", "gap", "threshold", "renew", "settle"}
_MOST_PREVIEWED = 256
_MOST_BACKGROUNDS = 64


def is_video(data: Any) -> bool:
    if isinstance(data, list | tuple):
        return bool(data) and np.ndim(data[0]) >= 2
    return getattr(data, "ndim", 0) >= 3


def _require_frames(frames: Array, name: str) -> None:
    if frames.dtype != np.uint8 or frames.ndim < 3 or frames.shape[3:] not in ((), (3,)):
        raise InputError(
            f"{name} are {frames.dtype} of shape {frames.shape}; give uint8 of frames x height x "
            "width, with 3 more for colour"
        )
    if not frames.size:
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


def separate_frames(data: Any, dictionary: Any, options: dict[str, Any]) -> SeparatedFrames:
    show = progress_of(options.pop("progress", True))
    for name in options.keys() - _KEYWORDS:
        raise OptionError(f"`{name}` is not for an array of frames")
    frames, as_given = on_host(data)
    _require_frames(frames, "the frames")
    separator = _core.Separator.of(frames.shape[1], frames.shape[2], frames.ndim == 4, **options)
    if dictionary is None:
        known = frames[:_MOST_PREVIEWED]
    else:
        known = on_host(dictionary)[0]
        _require_frames(known, "the backgrounds")
        if known.shape[1:] != frames.shape[1:] or len(known) > _MOST_BACKGROUNDS:
            raise InputError("give up to 64 backgrounds, each with the shape of a frame")
    separator.prepare([np.ascontiguousarray(frame) for frame in known], dictionary is not None)

    background, foreground = np.empty((2, *frames.shape), np.uint8)
    mask = np.empty(frames.shape[:3], np.uint8)
    cuts = []
    for at, frame in enumerate(frames):
        if separator.separate(
            np.ascontiguousarray(frame), background[at], foreground[at], mask[at]
        ):
            cuts.append(at)
        if show:
            show("separating", (at + 1) / len(frames))
    if isinstance(show, ProgressBar):
        show.wipe()

    shares = np.array([np.count_nonzero(own) / own.size for own in mask])
    busiest = shares.argmax()
    device = separator.device()
    return SeparatedFrames(
        {
            "frames": len(frames),
            "cuts": len(cuts),
            "moving": float(shares.mean()),
            "device": device,
        },
        f"{len(frames)} frames on {device}; {shares.mean():.2%} of the pixels move",
        _page(frames[busiest], background[busiest], foreground[busiest]),
        *map(as_given, (background, foreground, mask)),
    )
