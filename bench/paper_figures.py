"""What the paper's experiments share in showing their results."""

from statistics import fmean

from line_plot import Axis, Lines, Panel, draw, from_zero, heights
from paper_lab import Lab, Result, Trial

ERROR = "Error on unsampled cells"


def mean(results: list[Result], key: str) -> float:
    return fmean(result[key] for result in results)


def spread(results: list[Result], key: str) -> str:
    """The mean over the seeds, then the least and the greatest."""
    values = [result[key] for result in results]
    return f"{fmean(values):#.3g} ({min(values):#.3g} to {max(values):#.3g})"


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{0 if seconds >= 0.01 else 1}f} ms"


def interpolated(lab: Lab, trace: str) -> float:
    return float(lab.run(Trial(trace, "interpolate", parts=1))["unsampled"])


def plain_panel(title: str, across: Axis, measure: str, lines: Lines) -> Panel:
    return Panel(across, from_zero(measure, heights(lines)), lines, title)


def error_panel(lab: Lab, trace: str, across: Axis, lines: Lines, measure: str = ERROR) -> Panel:
    """With interpolation's error on unsampled cells as a level."""
    level = [(x, interpolated(lab, trace)) for x in (across.ticks[0], across.ticks[-1])]
    return plain_panel(trace, across, measure, {"Interpolation": level} | lines)


def save(lab: Lab, name: str, *rows: list[Panel]) -> None:
    (lab.plots / f"papers-{name}.svg").write_text(draw(*rows), encoding="utf-8")
