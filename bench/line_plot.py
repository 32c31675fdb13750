"""A plot of a few lines on a logarithmic scale, as SVG."""

import math
from dataclasses import dataclass

WIDTH, HEIGHT = 680, 340
LEFT, RIGHT, TOP, BOTTOM = 70, 470, 16, 290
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


def decades(title: str, values: list[float]) -> Axis:
    low, high = math.floor(math.log10(min(values))), math.ceil(math.log10(max(values)))
    return Axis(title, [10.0**power for power in range(low, high + 1)])


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'


def draw(across: Axis, up: Axis, lines: dict[str, list[tuple[float, float]]]) -> str:
    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for tick in across.ticks:
        x = across.place(tick, LEFT, RIGHT)
        parts += [
            f'<path d="M{x} {TOP}V{BOTTOM}" stroke="#ddd"/>',
            text(x, BOTTOM + 18, f"{tick:g}"),
        ]
    for tick in up.ticks:
        y = up.place(tick, BOTTOM, TOP)
        parts += [f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#ddd"/>']
        parts += [text(LEFT - 6, y + 4, f"{tick:g}", "end")]
    parts += [text((LEFT + RIGHT) / 2, HEIGHT - 10, across.title)]
    parts += [f'<g transform="rotate(-90)">{text(-(TOP + BOTTOM) / 2, 16, up.title)}</g>']
    for index, (name, points) in enumerate(lines.items()):
        colour, key = COLOURS[index], TOP + 12 + 22 * index
        places = [(across.place(x, LEFT, RIGHT), up.place(y, BOTTOM, TOP)) for x, y in points]
        path = "M" + "L".join(f"{x} {y}" for x, y in places) + f"M{RIGHT + 16} {key}h32"
        pen = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{DASHES[index]}"'
        parts += [f'<path d="{path}" {pen}/>', text(RIGHT + 54, key + 4, name, "start")]
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in places]
    frame = (
        f'viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" font-family="sans-serif" font-size="13"'
    )
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>\n"])
