"""Writes images and streams of every kind, without the code under test."""

import struct
import sys
import zlib
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
from frame_files import f_measure, highway_score, luma_of, read_folder, read_luma, read_png

__all__ = ["f_measure", "highway_score", "luma_of", "read_folder", "read_luma", "read_png"]

INTERLACING = [
    (0, 0, 8, 8),
    (0, 4, 8, 8),
    (4, 0, 8, 4),
    (0, 2, 4, 4),
    (2, 0, 4, 2),
    (0, 1, 2, 2),
    (1, 0, 2, 1),
]


def texture(seed=0, shape=(24, 40)):
    """Patches of 4 x 4 pixels."""
    patches = np.random.default_rng(seed).integers(30, 150, (shape[0] // 4 + 1, shape[1] // 4 + 1))
    return np.kron(patches, np.ones((4, 4)))[: shape[0], : shape[1]].astype(np.uint8)


def png(samples, colour_type=0, palette=b"", interlaced=False, size=None):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    passes = INTERLACING if interlaced else [(0, 0, 1, 1)]
    rows = b"".join(
        b"\0" + row.tobytes()
        for y, x, down, across in passes
        for row in samples[y::down, x::across]
    )
    width, height = size or samples.shape[1::-1]
    head = struct.pack(
        ">IIBBBBB", width, height, 8 * samples.itemsize, colour_type, 0, 0, interlaced
    )
    chunks = [chunk(b"IHDR", head), chunk(b"PLTE", palette) if palette else b""]
    chunks += [chunk(b"IDAT", zlib.compress(rows)), chunk(b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)


def pgm(samples):
    return b"P5\n%d %d\n255\n" % samples.shape[::-1] + samples.tobytes()


def y4m(frames, fields="Cmono", rest=b"", marker=b"FRAME\n"):
    """`rest` follows the first plane of each frame."""
    height, width = frames[0].shape
    header = f"YUV4MPEG2 W{width} H{height} {fields}\n".encode()
    return header + b"".join(marker + frame.tobytes() + rest for frame in frames)


def write_folder(name, files):
    Path(name).mkdir(parents=True, exist_ok=True)
    for file, content in files.items():
        Path(name, file).write_bytes(content)


def filmed(scenes, places, noise=2):
    """Each scene with a bright square at its place, if it has one; and the true masks."""
    frames = np.array(scenes, float)
    masks = np.zeros(frames.shape, bool)
    for mask, left in zip(masks, places, strict=True):
        if left is not None:
            mask[8:16, left : left + 8] = True
    frames[masks] = 240
    frames += np.random.default_rng(0).normal(0, noise, frames.shape)
    return frames.clip(0, 255).round().astype(np.uint8), masks
