// What all charts share: a picture with axes that follows the page's width, a cursor for the
// pointer and the keyboard, and a caption that reads out what is under it.

const LETTER_WIDTH = 7.2;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const HINT = "Point at the picture, or focus it and use the arrow keys.";

function shortened(text, width) {
  const letters = [...text];
  const room = Math.max(2, Math.floor(width / LETTER_WIDTH + 0.01));
  return letters.length > room ? `${letters.slice(0, room - 1).join("")}\u2026` : text;
}

class Plot {
  // `chart` has draw(width), pointAt(x, y) and moveBy(across, down).
  constructor(figure, name, chart) {
    this.picture = svg("svg", { "aria-hidden": "true" });
    this.legend = html("span", { class: "legend" });
    this.readout = html("output", { class: "hint" }, HINT);
    this.node = html("div", { class: "plot", tabindex: 0, role: "application" }, this.picture);
    this.node.ariaLabel = name;
    this.redraw = () => chart.draw(this.node.clientWidth);
    figure.append(this.node, html("figcaption", {}, this.legend, this.readout));

    for (const type of ["pointermove", "pointerdown"]) {
      this.node.addEventListener(type, (event) => {
        const corner = this.node.getBoundingClientRect();
        chart.pointAt(event.clientX - corner.left, event.clientY - corner.top);
      });
    }
    this.node.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey) return;
      event.preventDefault();
      chart.moveBy(...arrow.map((step) => step * (event.shiftKey ? 10 : 1)));
    });
    // Drawing changes the height, which an observer may not do from within its own call.
    new ResizeObserver(() => {
      if (this.node.clientWidth !== this.width) requestAnimationFrame(this.redraw);
    }).observe(this.node);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", this.redraw);
  }

  // Empties the picture, and returns the area that the axes leave.
  begin(width, height, sideTicks, title) {
    const longest = Math.max(...sideTicks.map((tick) => [...tick.text].length), 1);
    const left = Math.ceil(Math.min(longest * LETTER_WIDTH, width / 4)) + 10;
    const fullHeight = height + (title ? 50 : 32);
    this.width = width;
    this.area = { left, top: 8, width: Math.max(1, width - left - 2), height };
    this.picture.setAttribute("viewBox", `0 0 ${width} ${fullHeight}`);
    this.picture.replaceChildren();
    this.text(title, left + this.area.width / 2, fullHeight - 4, "middle");
    return this.area;
  }

  text(text, x, y, anchor) {
    this.picture.append(svg("text", { x, y, "text-anchor": anchor }, text));
  }

  sideAxis(sideTicks, toY) {
    const { left } = this.area;
    for (const { value, text } of sideTicks) {
      this.text(shortened(text, left - 8), left - 8, toY(value) + 4, "end");
    }
  }

  bottomAxis(axis, low, high, toX) {
    const { top, height, width } = this.area;
    const count = Math.max(2, width / (axis.scale === "label" ? 120 : 64));
    const marks = ticks(axis, low, high, count);
    let taken = -Infinity;
    for (const { value, text } of marks) {
      const shown = shortened(text, Math.max(width / marks.length - 12, 96));
      const half = ([...shown].length * LETTER_WIDTH) / 2;
      const middle = clamp(toX(value), half, this.width - half);
      if (middle - half < taken) continue;
      taken = middle + half;
      this.picture.append(svg("path", { class: "grid", d: `M${toX(value)},${top + height}v5` }));
      this.text(shown, middle, top + height + 19, "middle");
    }
  }

  // Without arguments, takes the cursor away.
  showCursor(outline, text = HINT) {
    this.picture.querySelector(".cursor")?.remove();
    if (outline) this.picture.append(svg("path", { class: "cursor", d: outline }));
    this.readout.classList.toggle("hint", !outline);
    this.readout.textContent = text;
  }
}

