// Nodes and links, of one view at a time. Each link lies on its right-hand side, as traffic does.
class NetworkMap {
  static MARGIN = 36;
  static MOST_NAMES = 60;

  constructor(figure, data) {
    Object.assign(this, data);
    this.note = html("span", { class: "note" });
    this.picker = html("select", {}, ...this.views.map((view) => html("option", {}, view.name)));
    this.picker.addEventListener("change", () => this.pick(this.picker.selectedIndex));
    const zoomOut = button("\u2212", "Zoom out", () => this.zoom(0.5));
    const zoomIn = button("+", "Zoom in", () => this.zoom(2));
    const picking = html("div", {}, html("label", {}, "Show", this.picker), zoomOut, zoomIn);
    figure.append(html("div", { class: "controls" }, picking, this.note));
    this.plot = new Plot(figure, this.name, this);
    this.plot.node.addEventListener("pointermove", (event) => {
      if (event.buttons && this.power > 1) this.pan(event.movementX, event.movementY);
    });
    this.span = [this.xs, this.ys].map((all) => all.reduce((a, b) => Math.max(a, b), 0.01));
    this.frame(this.focus);
    this.pick(0);
  }

  // Zooms in on some nodes, with room around them.
  frame(nodes) {
    this.centre = this.span.map((size) => size / 2);
    this.power = 1;
    if (nodes.length === 0 || this.xs.length <= NetworkMap.MOST_NAMES) return;
    const ranges = [this.xs, this.ys].map((all) => {
      const sorted = nodes.map((node) => all[node]).sort((a, b) => a - b);
      return [sorted[0], sorted.at(-1)];
    });
    const fits = ranges.map(([low, high], axis) => this.span[axis] / (high - low));
    this.power = clamp(Math.min(...fits) / 1.5, 1, 4);
    if (this.power > 1) this.centre = ranges.map(([low, high]) => (low + high) / 2);
  }

  pick(index) {
    this.view = this.views[index];
    this.note.textContent = this.view.note;
    this.layers = this.view.layers.filter((layer) => layer.links.length > 0);
    this.sizes = new Map();
    for (const { links, values } of this.layers) {
      links.forEach((link, at) => this.sizes.set(link, values[at] ?? this.sizes.get(link) ?? 0));
    }
    this.ranked = [...this.sizes.keys()].sort((a, b) => this.sizes.get(b) - this.sizes.get(a));
    this.rank = -1;
    this.plot.legend.replaceChildren(...this.layers.flatMap(legendOf));
    this.plot.redraw();
  }

  zoom(factor) {
    this.power = clamp(this.power * factor, 1, 256);
    if (this.power === 1) this.frame([]);
    this.plot.redraw();
  }

  pan(...moves) {
    const moved = (at, axis) => clamp(at - moves[axis] / this.scale, 0, this.span[axis]);
    this.centre = this.centre.map(moved);
    this.plot.redraw();
  }

  // The ends of a link that is drawn `width` wide.
  ends(link, width) {
    const [x, y] = this.points[this.sources[link]];
    const [toX, toY] = this.points[this.targets[link]];
    const shift = (width / 2 + 0.4) / (Math.hypot(toX - x, toY - y) || 1);
    const [right, down] = [(y - toY) * shift, (toX - x) * shift];
    return [x + right, y + down, toX + right, toY + down];
  }

  outline(link, width) {
    const [x, y, toX, toY] = this.ends(link, width).map((each) => each.toFixed(1));
    return `M${x},${y}L${toX},${toY}`;
  }

  widthOf(value) {
    const share = value / (this.sizes.get(this.ranked[0]) || 1);
    const thinnest = this.ranked.length > NetworkMap.MOST_NAMES ? 0.5 : 1.5;
    return Math.max(thinnest, Math.round(4 * share * this.widest) / 4);
  }

  // One path for each width, since thousands of elements would be slow to pan.
  drawLayer({ links, values, tone, shape }) {
    const outlines = new Map();
    links.forEach((link, at) => {
      const width = values.length > 0 ? this.widthOf(values[at]) : 2.5;
      outlines.set(width, (outlines.get(width) ?? "") + this.outline(link, width));
    });
    const paths = [...outlines].map(([width, d]) => svg("path", { "stroke-width": width, d }));
    return svg("g", { class: `links ${tone} ${shape}` }, ...paths);
  }

  // The marked nodes first, and then the ends of the widest links, wherever there is room.
  drawNames(width, height, radius) {
    const marked = new Map(this.marks.map((mark) => [mark.node, mark.text]));
    const busiest = this.ranked.flatMap((link) => [this.sources[link], this.targets[link]]);
    const isCrowded = this.xs.length > NetworkMap.MOST_NAMES;
    const most = isCrowded ? 8 * this.power : Infinity;
    const others = isCrowded && this.power <= 4 ? [] : this.xs.keys();
    const boxes = [];
    const texts = [];
    for (const node of new Set([...marked.keys(), ...busiest, ...others])) {
      if (texts.length >= Math.min(most, NetworkMap.MOST_NAMES)) break;
      const [x, y] = this.points[node];
      if (x < 0 || x > width || y < 0 || y > height) continue;
      const text = [shortened(this.names[node], 160), marked.get(node)].filter(Boolean).join(": ");
      const half = ([...text].length * LETTER_WIDTH) / 2 + 4;
      const at = clamp(x, half, width - half);
      const isFree = (line) =>
        boxes.every((box) => Math.abs(box.at - at) > box.half + half || Math.abs(box.y - line) > 15);
      const line = [y - radius - 6, y + radius + 15].find(isFree);
      if (line === undefined) continue;
      boxes.push({ at, half, y: line });
      const kind = marked.has(node) ? "name marked" : "name";
      texts.push(svg("text", { class: kind, x: at, y: line }, text));
    }
    return texts;
  }

  draw(width) {
    const margin = 2 * NetworkMap.MARGIN;
    const tallest = this.xs.length > NetworkMap.MOST_NAMES ? 760 : 500;
    const fitting = Math.min((width - margin) / this.span[0], (tallest - margin) / this.span[1]);
    const height = Math.round(Math.max(160, fitting * this.span[1] + margin));
    this.scale = fitting * this.power;
    this.points = this.xs.map((x, node) => [
      width / 2 + (x - this.centre[0]) * this.scale,
      height / 2 + (this.ys[node] - this.centre[1]) * this.scale,
    ]);
    const spacing = this.scale * Math.sqrt((this.span[0] * this.span[1]) / this.xs.length);
    this.widest = clamp(spacing / 5, 6, 14);
    const radius = this.xs.length > NetworkMap.MOST_NAMES ? clamp(spacing / 24, 0.5, 4) : 7;
    const dots = (kind, nodes, size) => {
      const d = nodes.map((node) => `M${this.points[node].map((at) => at.toFixed(1))}h0`).join("");
      return svg("path", { class: `nodes ${kind}`, "stroke-width": 2 * size, d });
    };
    const all = this.sources.map((_, link) => this.outline(link, 0)).join("");
    const sparseness = (1.5 * this.xs.length) / this.sources.length;
    const marked = this.marks.map((mark) => mark.node);
    const content = [
      svg("path", { class: "all-links", d: all, opacity: clamp(sparseness, 0.05, 0.5) }),
      ...this.layers.map((layer) => this.drawLayer(layer)),
      dots("guide", [...this.xs.keys()], radius),
      dots("filled", marked, radius + 2),
      ...this.drawNames(width, height, radius),
    ];
    this.plot.begin(width, height - 32, [], "");
    this.plot.picture.append(svg("svg", { width, height }, ...content));
    this.plot.showCursor();
  }

  pointAt(x, y) {
    let best = { distance: 20 };
    this.sources.forEach((_, link) => {
      const [fromX, fromY, toX, toY] = this.ends(link, this.widthOf(this.sizes.get(link) ?? 0));
      const [right, down] = [toX - fromX, toY - fromY];
      const along = ((x - fromX) * right + (y - fromY) * down) / (right ** 2 + down ** 2 || 1);
      const share = clamp(along, 0, 1);
      const distance = Math.hypot(fromX + share * right - x, fromY + share * down - y);
      if (distance < best.distance) best = { distance, link };
    });
    if (best.link === undefined) this.plot.showCursor();
    else this.read(best.link);
  }

  // The keys walk through the links, from the widest on.
  moveBy(across, down) {
    this.rank = clamp(this.rank + across + down, 0, this.ranked.length - 1);
    if (this.ranked.length > 0) this.read(this.ranked[this.rank]);
  }

  read(link) {
    const readings = this.layers.flatMap(({ name, links, values }) => {
      const at = links.indexOf(link);
      if (at < 0) return [];
      return values.length > 0 ? `${name} ${spellNumber(values[at])}` : name;
    });
    const ends = [this.sources[link], this.targets[link]].map((node) => this.names[node]);
    this.plot.showCursor(
      this.outline(link, this.widthOf(this.sizes.get(link) ?? 0)),
      `${ends.join(" \u2192 ")}: ${readings.join(", ") || "nothing"}`,
    );
  }
}

