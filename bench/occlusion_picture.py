#!/usr/bin/env python3
"""Draws docs/occlusion.png: a made-up relief under changing light, covered and restored."""

import argparse
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

import numpy as np
from baselines import Array

SIDE = 160
ROOT = Path(__file__).parent.parent


def lit_reliefs(count: int) -> Array:
    """A column for each direction of the light."""
    random = np.random.default_rng(0)
    down, across = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
    radius, angle = np.hypot(across, down), np.arctan2(down, across)
    height = np.exp(-2 * radius**2) * (40 + 14 * radius * np.cos(7 * angle + 5 * radius))
    normals = np.stack([*np.gradient(-height), np.ones_like(height)], -1)
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    lights = np.vstack([random.uniform(-1, 1, (2, count)), np.ones(count)])
    shades = (normals @ (lights / np.linalg.norm(lights, axis=0))).clip(0)
    paint = 0.65 + 0.15 * (np.sin(14 * radius) > 0.6)
    return (shades * paint[:, :, None]).reshape(-1, count) + random.normal(
        0, 0.01, (SIDE**2, count)
    )


def write_png(path: Path, shades: Array) -> None:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    lines = np.pad((255 * shades.clip(0, 1)).astype(np.uint8), ((0, 0), (1, 0)))
    header = struct.pack(">IIB4x", *shades.shape[::-1], 8)
    parts = [b"IHDR" + header, b"IDAT" + zlib.compress(lines.tobytes(), 9), b"IEND"]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "gapless")
    program = parser.parse_args().program.resolve()
    truth, columns = np.hsplit(lit_reliefs(16), [1])
    covered = truth.copy()
    covered.reshape(SIDE, SIDE)[35:85, 75:125] = 0
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "x.npy"), covered)
        np.save(Path(folder, "M.npy"), columns)
        command = ["separate", "x.npy", "--dictionary", "M.npy", "-o", "m.npy"]
        subprocess.run([program, *command], cwd=folder, check=True)
        clean = np.load(Path(folder, "m.npy"))
    fitted = columns @ np.linalg.lstsq(columns, covered, rcond=None)[0]
    for name, estimate in (("least squares", fitted), ("robust PCA", clean)):
        print(f"{name}: error {np.linalg.norm(estimate - truth) / np.linalg.norm(truth):.3f}")
    panels = [truth, covered, fitted, clean, np.abs(covered - clean)]
    framed = [np.pad(panel.reshape(SIDE, SIDE), 3, constant_values=1) for panel in panels]
    write_png(ROOT / "docs" / "occlusion.png", np.hstack(framed))


if __name__ == "__main__":
    main()
