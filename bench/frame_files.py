"""Reads what `gapless separate` writes, and scores masks. The tests use it too."""

import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.uint8]
Masks = NDArray[np.bool_]


def read_png(path: Path) -> Samples:
    """Only of the kind that Gapless writes: 8 bits, each row stored as its step from the last."""
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    packed, at = b"", 8
    while at < len(data):
        (length,) = struct.unpack_from(">I", data, at)
        if data[at + 4 : at + 8] == b"IDAT":
            packed += data[at + 8 : at + 8 + length]
        at += length + 12
    rows = np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1)
    assert (rows[1:, 0] == 2).all()
    samples = np.cumsum(rows[:, 1:], axis=0, dtype=np.uint8)
    return samples if samples.shape[1] == width else samples.reshape(height, width, 3)


def read_folder(folder: Path) -> Samples:
    return np.stack([read_png(path) for path in sorted(folder.iterdir())])


def luma_of(stream: Samples) -> Samples:
    """The first plane of each frame, as a view of the bytes of a Y4M stream."""
    header = stream[:200].tobytes().split(b"\n")[0]
    fields = {field[:1]: field[1:] for field in header.split()[1:]}
    width, height = int(fields[b"W"]), int(fields[b"H"])
    across, down = {b"411": (4, 1), b"420": (2, 2), b"422": (2, 1)}.get(fields[b"C"][:3], (1, 1))
    chroma = 0 if fields[b"C"] == b"mono" else 2 * -(-width // across) * -(-height // down)
    frames = stream[len(header) + 1 :].reshape(-1, 6 + width * height + chroma)
    return frames[:, 6 : 6 + width * height].reshape(-1, height, width)


def read_luma(path: Path) -> Samples:
    return luma_of(np.memmap(path, np.uint8, "r"))


def f_measure(found: Masks, truth: Masks) -> float:
    return float(2 * (found & truth).sum() / (found.sum() + truth.sum()))


def highway_score(masks: Samples, labels: Samples) -> float:
    """`labels` are in video range, where moving is 235, still 16, shadow 59 and unknown 162."""
    is_known = (labels < 70) | (labels > 200)
    return f_measure(masks[is_known] > 0, labels[is_known] > 200)
