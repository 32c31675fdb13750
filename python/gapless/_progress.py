"""A bar on standard error, for terminals and notebooks."""

import sys
import time


def is_in_notebook() -> bool:
    return "ipykernel" in sys.modules


class ProgressBar:
    def __init__(self) -> None:
        # Work that is over at once shows no bar at all.
        self._next_draw = time.monotonic() + 0.5
        self._width = 0

    @staticmethod
    def can_show() -> bool:
        return is_in_notebook() or (sys.stderr is not None and sys.stderr.isatty())

    def __call__(self, stage: str, fraction: float) -> None:
        if time.monotonic() < self._next_draw:
            return
        self._next_draw = time.monotonic() + 0.2
        share = min(max(fraction, 0), 1)
        self._draw(f"[{'#' * int(24 * share):-<24}] {share:4.0%}  {stage}")

    def wipe(self) -> None:
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        print(f"\r{line:{self._width}}\r", end="", file=sys.stderr, flush=True)
        self._width = len(line)
