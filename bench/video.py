#!/usr/bin/env python3
"""How fast `separate` runs from pipe to pipe, and how good its masks are."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from frame_files import f_measure, highway_score, read_folder, read_luma
from markdown_table import print_table

WIDTH, HEIGHT = 1280, 720
CHECKED_EVERY = 25


class Street:
    """Runs the program in a scratch folder."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.program = str(options.build.resolve() / "gapless")
        self.folder = folder

    def gapless(self, *words: object) -> Any:
        command = [self.program, *map(str, words), "--json"]
        return json.loads(subprocess.check_output(command, cwd=self.folder))

    def generate(self, options: str) -> None:
        self.gapless("generate", "video", "-o", "in.y4m", "--truth", "true.y4m", *options.split())

    def stream(self, device: str, is_grey: bool) -> dict[str, object]:
        """Feeds `separate` through one pipe, and empties another."""
        given, truth = (read_luma(self.folder / name) for name in ("in.y4m", "true.y4m"))
        frame = np.empty(6 + 3 * WIDTH * HEIGHT * (2 if is_grey else 3) // 2, np.uint8)
        arrivals, kept = [], {}
        start = time.perf_counter()
        with subprocess.Popen(
            ["sh", "-c", 'cat in.y4m | "$0" separate - -o - --device "$1"', self.program, device],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as running:
            output: Any = running.stdout
            output.readline()
            while output.readinto(frame) == len(frame):
                arrivals.append(time.perf_counter() - start)
                if len(arrivals) % CHECKED_EVERY == 0:
                    kept[len(arrivals) - 1] = frame[6 : 6 + 3 * WIDTH * HEIGHT].copy()
            summary = running.communicate()[1].decode()
        assert running.returncode == 0 and "warning" not in summary, summary
        assert len(arrivals) == len(given)
        shown, _, foreground = np.split(
            np.stack(list(kept.values())).reshape(-1, HEIGHT, 3 * WIDTH), 3, axis=2
        )
        assert (shown == given[list(kept)]).all()
        score = f_measure(foreground > (8 if is_grey else 24), truth[list(kept)] > 0)
        return {
            "Stream": "grey" if is_grey else "4:2:0",
            "Device": device,
            "Frames/s": f"{(len(arrivals) - 1) / (arrivals[-1] - arrivals[0]):.0f}",
            "With start-up": f"{len(arrivals) / arrivals[-1]:.0f}",
            "First frame": f"{arrivals[0]:.2f} s",
            "Longest wait": f"{np.diff(arrivals).max():.2f} s",
            "Median wait": f"{1000 * np.median(np.diff(arrivals)):.1f} ms",
            "Iterations": summary.split(" iterations")[0].split()[-1],
            "F, foreground above 8": f"{score:.3f}",
        }


def measure_speed(street: Street, options: argparse.Namespace) -> None:
    is_grey = not options.colour
    size = f"--columns {WIDTH} --rows {HEIGHT} --frames {options.frames}"
    street.generate(size + " --grey" * is_grey)
    print_table([street.stream(device, is_grey) for device in options.device])


def measure_masks(street: Street, options: argparse.Namespace) -> None:
    rows: list[dict[str, object]] = []

    def add(name: str, frames: object, score: Any) -> None:
        output = street.folder / str(len(rows))
        summary = street.gapless("separate", frames, "-o", output, "--device", options.device[0])
        found = score(read_folder(output / "mask"), read_luma(street.folder / "true.y4m"))
        rows.append(
            {
                "Frames": name,
                "Threshold": f"{summary['threshold']:.1f}",
                "F-measure": f"{found:.3f}",
            }
        )

    for seed, noise in enumerate((0, 0.01, 0.04)):
        for kind in ("--grey", ""):
            street.generate(f"--frames 300 --seed {seed} --noise {noise} {kind}")
            name = f"Street, {'grey' if kind else 'colour'}, noise {noise}"
            add(name, "in.y4m", lambda masks, truth: f_measure(masks > 0, truth > 0))
    if options.data:
        highway = options.data.resolve() / "images" / "highway"
        # The left third of a stream is its input, which turns the labels into plain bytes.
        street.gapless(
            "separate",
            highway / "truth",
            "-o",
            "true.y4m",
            "--dictionary",
            highway / "truth" / "gt000700.png",
            "--gap",
            0.9,
        )
        add(
            "Highway",
            highway / "input",
            lambda masks, truth: highway_score(masks, truth[:, :, :320]),
        )
    print_table(rows)


def main() -> None:
    measures = {"speed": measure_speed, "masks": measure_masks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--data", type=Path, help="the folder of the public data")
    parser.add_argument("--device", nargs="+", default=["cpu"])
    parser.add_argument("--frames", type=int, default=500)
    parser.add_argument("--colour", action="store_true", help="time a 4:2:0 stream")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measures[options.measure](Street(options, Path(folder)), options)


if __name__ == "__main__":
    main()
