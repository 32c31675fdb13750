"""Plots of a few lines, side by side under one key, as SVG."""

import math
from dataclasses import dataclass

Lines = dict[str, list[tuple[float, float]]]

# The room for the lines of a panel that stands alone or among others, and the margins around it.
ALONE, AMONG_OTHERS = (400, 260), (220, 160)
LEFT, TOP, BOTTOM = 76, 30, 50
KEY_WIDTH = 210
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#555555"]
# Lines that coincide still show through one another.
DASHES = ["none", "9 5", "5 5", "2 5", "12 4 2 4"]


@dataclass
class Axis:
    title: str
    ticks: list[float]
    is_logarithmic: bool = True

    def place(self, value: float, start: int, end: int) -> float:
        scale = math.log if self.is_logarithmic else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return round(start + (end - start) * (scale(value) - low) / (high - low), 1)


@dataclass
class Panel:
    across: Axis
    up: Axis
    lines: Lines
    title: str = ""


def decades(title: str, values: list[float]) -> Axis:
    low, high = math.floor(math.log10(min(values))), math.ceil(math.log10(max(values)))
    return Axis(title, [10.0**power for power in range(low, max(high, low + 1) + 1)])


def from_zero(title: str, values: list[float]) -> Axis:
    """Linear, in at most five round steps."""
    unit = 10.0 ** math.floor(math.log10(max(values) / 5))
    step = next(size * unit for size in (1, 2, 5, 10) if 5 * size * unit >= max(values))
    ticks = [step * count for count in range(math.ceil(max(values) / step) + 1)]
    return Axis(title, ticks, is_logarithmic=False)


def heights(lines: Lines) -> list[float]:
    return [y for points in lines.values() for _, y in points]


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{words}</text>'


def stroke(path: str, pen: int) -> str:
    style = f'stroke="{COLOURS[pen]}" stroke-width="2" stroke-dasharray="{DASHES[pen]}"'
    return f'<path d="{path}" fill="none" {style}/>'


def draw_panel(panel: Panel, width: int, height: int, names: list[str]) -> list[str]:
    """The origin is the upper left corner of the lines' room."""
    parts = [f'<g font-weight="bold">{text(width / 2, -12, panel.title)}</g>']
    for tick in panel.across.ticks:
        x = panel.across.place(tick, 0, width)
        parts += [f'<path d="M{x} 0V{height}" stroke="#ddd"/>', text(x, height + 18, f"{tick:g}")]
    for tick in panel.up.ticks:
        y = panel.up.place(tick, height, 0)
        parts += [f'<path d="M0 {y}H{width}" stroke="#ddd"/>', text(-6, y + 4, f"{tick:g}", "end")]
    parts += [text(width / 2, height + 36, panel.across.title)]
    parts += [f'<g transform="rotate(-90)">{text(-height / 2, -48, panel.up.title)}</g>']
    for name, points in panel.lines.items():
        pen = names.index(name)
        places = [
            (panel.across.place(x, 0, width), panel.up.place(y, height, 0)) for x, y in points
        ]
        parts += [stroke("M" + "L".join(f"{x} {y}" for x, y in places), pen)]
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{COLOURS[pen]}"/>' for x, y in places]
    return parts


def draw(*rows: list[Panel]) -> str:
    """A line of the same name looks the same in every panel."""
    columns = max(map(len, rows))
    width, height = ALONE if columns * len(rows) == 1 else AMONG_OTHERS
    across, down = LEFT + width, TOP + height + BOTTOM
    names = list(dict.fromkeys(name for row in rows for panel in row for name in panel.lines))
    whole_width, whole_height = columns * across + KEY_WIDTH, len(rows) * down
    parts = [f'<rect width="{whole_width}" height="{whole_height}" fill="white"/>']
    for row, panels in enumerate(rows):
        for column, panel in enumerate(panels):
            parts += [f'<g transform="translate({LEFT + column * across} {TOP + row * down})">']
            parts += [*draw_panel(panel, width, height, names), "</g>"]
    for pen, name in enumerate(names):
        x, y = columns * across + 16, TOP + 12 + 22 * pen
        parts += [stroke(f"M{x} {y}h32", pen), text(x + 38, y + 4, name, "start")]
    frame = f'viewBox="0 0 {whole_width} {whole_height}" width="{whole_width}"'
    frame += ' font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])
