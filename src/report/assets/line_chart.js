// Shows `span` places from `first` on, of one view at a time.
class LineChart {
  static FEWEST_PLACES = 16;

  constructor(figure, data) {
    Object.assign(this, data);
    this.note = html("span", { class: "note" });
    this.picker = html("select", {}, ...this.views.map((view) => html("option", {}, view.name)));
    this.picker.addEventListener("change", () => this.pick(this.picker.selectedIndex));
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Part in sight" });
    this.slider.addEventListener("input", () => this.look(this.slider.valueAsNumber, this.span));
    const zoomOut = button("\u2212", "Zoom out", () => this.zoom(2));
    const zoomIn = button("+", "Zoom in", () => this.zoom(0.5));
    this.zooming = html("div", {}, this.slider, zoomOut, zoomIn);
    if (this.viewNoun) figure.append(this.controls());
    this.plot = new Plot(figure, this.name, this);
    this.pick(this.firstView);
  }

  controls() {
    const count = this.views.length;
    const turn = (by) => () => this.pick((this.picker.selectedIndex + by + count) % count);
    const noun = this.viewNoun.toLowerCase();
    const picking = [
      html("label", {}, this.viewNoun, this.picker),
      button("\u2039", `Previous ${noun}`, turn(-1)),
      button("\u203a", `Next ${noun}`, turn(1)),
    ];
    return html("div", { class: "controls" }, html("div", {}, ...picking), this.note, this.zooming);
  }

  pick(index) {
    this.view = this.views[index];
    this.axis = this.view.across ?? this.across;
    this.places = this.axis.positions.length;
    this.traces = this.view.traces.filter((trace) => trace.steps.length > 0);
    this.view.traces.forEach(unpack);
    this.picker.selectedIndex = index;
    this.note.textContent = this.view.note;
    this.plot.legend.replaceChildren(...this.traces.flatMap(legendOf));
    this.cursor = this.view.focus;
    const fitting = Math.round(120 + this.plot.node.clientWidth / 5);
    // Without a choice of views there are no controls that could bring the rest into sight.
    const showsAll = this.axis.scale === "label" || !this.viewNoun;
    const span = showsAll ? this.places : (this.chosenSpan ?? fitting);
    this.look(this.cursor - span / 2, span);
  }

  zoom(factor) {
    const span = Math.round(this.span * factor);
    this.look(this.first + (this.span - span) / 2, span);
    this.chosenSpan = this.span;
  }

  look(first, span) {
    this.span = Math.min(Math.max(span, LineChart.FEWEST_PLACES), this.places);
    this.first = clamp(Math.round(first), 0, this.places - this.span);
    this.last = this.first + this.span - 1;
    this.cursor = clamp(this.cursor, this.first, this.last);
    this.slider.max = this.places - this.span;
    this.slider.value = this.first;
    this.slider.disabled = this.span === this.places;
    this.zooming.hidden = this.places <= LineChart.FEWEST_PLACES;
    this.plot.redraw();
  }

  // The values in sight, with a margin.
  valueRange(points) {
    if (points.length === 0) return [0, 1];
    const low = points.reduce((least, point) => Math.min(least, point.low, point.value), Infinity);
    const high = points.reduce((most, point) => Math.max(most, point.high, point.value), -Infinity);
    const margin = (high > low ? (high - low) / 20 : Math.abs(high) / 10) || 1;
    return [low - margin, high + margin];
  }

  draw(pageWidth) {
    const anchors = this.view.traces[0];
    const runs = this.traces.map((trace) => runsOf(trace, this.first, this.last, anchors));
    const [low, high] = this.valueRange(runs.flat(2));
    const sideTicks = ticks(this.up, low, high, 7);
    const tall = clamp(pageWidth / 2, 180, 250);
    const area = this.plot.begin(pageWidth, tall, sideTicks, this.axis.title);
    const { left, top, width, height } = area;
    const { positions } = this.axis;
    const [start, stop] = [positions[this.first], positions[this.last]];
    const [inset, inner] = [left + 6, width - 12];
    const toX = (value) => inset + inner * (stop > start ? (value - start) / (stop - start) : 0.5);
    const toY = (value) => top + height * ((high - value) / (high - low));
    this.xOf = (place) => toX(positions[place]);
    this.positionAt = (x) => start + ((stop - start) * (x - inset)) / inner;

    const grid = sideTicks.map((tick) => `M${left},${Math.round(toY(tick.value)) + 0.5}h${width}`);
    // Runs are tied to points just out of sight, so the traces are clipped to the area.
    const box = { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` };
    const drawn = this.traces.map((trace, index) => drawTrace(trace, runs[index], this.xOf, toY));
    this.plot.picture.append(svg("path", { class: "grid", d: grid.join("") }));
    // A bridge goes under the trace that it is tied to, which it would otherwise cover.
    if (this.traces.at(-1)?.bridgesGaps) drawn.reverse();
    this.plot.picture.append(svg("svg", box, ...drawn));
    this.plot.sideAxis(sideTicks, toY);
    this.plot.bottomAxis(this.axis, start, stop, toX);
    this.plot.showCursor();
  }

  pointAt(x) {
    this.read(clamp(nearest(this.axis.positions, this.positionAt(x)), this.first, this.last));
  }

  moveBy(across, down) {
    if (down) this.pick(clamp(this.picker.selectedIndex + down, 0, this.views.length - 1));
    const place = clamp(this.cursor + across, 0, this.places - 1);
    if (place < this.first || place > this.last) this.look(place - this.span / 2, this.span);
    this.read(place);
  }

  read(place) {
    const { top, height } = this.plot.area;
    const readings = this.traces.flatMap((trace) => readingOf(trace, place, this.up));
    this.cursor = place;
    this.plot.showCursor(
      `M${this.xOf(place)},${top}v${height}`,
      `${nameAt(this.axis, place)}: ${readings.join(", ") || "empty"}`,
    );
  }
}

