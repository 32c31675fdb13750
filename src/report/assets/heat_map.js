class HeatMap {
  constructor(figure, data) {
    Object.assign(this, data);
    this.columns = this.across.positions.length;
    this.lines = this.down.positions.length;
    this.highest = this.values.reduce((most, value) => Math.max(most, value), 0) || 1;
    this.cursor = [0, 0];
    this.ramp = html("span", { class: `ramp ${this.tone}` });
    this.plot = new Plot(figure, this.name, this);
    const highest = `${spell(this.measure, this.highest)} ${this.measure.title}`;
    this.plot.legend.append(html("span", {}, spell(this.measure, 0), this.ramp, highest));
    this.plot.redraw();
  }

  // Patches narrower than a pixel are averaged, since scaling the image would skip some.
  image(width) {
    const pixels = Math.min(this.columns, Math.max(1, Math.floor(width * devicePixelRatio)));
    const canvas = html("canvas", { width: pixels, height: this.lines });
    const image = new ImageData(pixels, this.lines);
    const colour = getComputedStyle(this.ramp).color.match(/\d+/g).map(Number);
    for (let line = 0; line < this.lines; line++) {
      const edge = (pixel) => line * this.columns + Math.floor((pixel * this.columns) / pixels);
      for (let pixel = 0; pixel < pixels; pixel++) {
        const patches = this.values.slice(edge(pixel), edge(pixel + 1));
        const mean = patches.reduce((sum, value) => sum + value) / patches.length;
        image.data.set([...colour, (255 * mean) / this.highest], 4 * (line * pixels + pixel));
      }
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas.toDataURL();
  }

  draw(pageWidth) {
    const tall = this.lines * clamp(Math.round(200 / this.lines), 2, 24);
    const sideTicks = ticks(this.down, 0, this.lines - 1, tall / 22);
    const area = this.plot.begin(pageWidth, tall, sideTicks, this.across.title);
    const { left, top, width, height } = area;
    const box = { x: left, y: top, width, height };
    this.patch = [width / this.columns, height / this.lines];
    this.plot.picture.append(
      svg("rect", { ...box, class: "backdrop" }),
      svg("image", { ...box, href: this.image(width), preserveAspectRatio: "none" }),
    );
    this.plot.sideAxis(sideTicks, (line) => top + (line + 0.5) * this.patch[1]);
    const { positions } = this.across;
    const toX = (value) => left + (nearest(positions, value) + 0.5) * this.patch[0];
    this.plot.bottomAxis(this.across, positions[0], positions.at(-1), toX);
    this.plot.showCursor();
  }

  pointAt(x, y) {
    const { left, top } = this.plot.area;
    this.read(Math.floor((x - left) / this.patch[0]), Math.floor((y - top) / this.patch[1]));
  }

  moveBy(across, down) {
    this.read(this.cursor[0] + across, this.cursor[1] + down);
  }

  read(wantedColumn, wantedLine) {
    const column = clamp(wantedColumn, 0, this.columns - 1);
    const line = clamp(wantedLine, 0, this.lines - 1);
    const [width, height] = this.patch;
    const x = this.plot.area.left + column * width;
    const y = this.plot.area.top + line * height;
    const value = spell(this.measure, this.values[line * this.columns + column]);
    this.cursor = [column, line];
    this.plot.showCursor(
      `M${x - 2},${y - 2}h${width + 4}v${height + 4}h${-width - 4}z`,
      `${nameAt(this.down, line)}, ${nameAt(this.across, column)}: ${value} ${this.measure.title}`,
    );
  }
}

