// The lines, dots and bands of a line chart.

// Gives a trace its points, by place.
function unpack(trace) {
  let place = 0;
  trace.points ??= new Map(
    trace.steps.map((step, index) => {
      const [value, low, high] = [trace.values, trace.lows, trace.highs].map((list) => list[index]);
      place += step;
      return [place, { place, value, low: low ?? value, high: high ?? value }];
    }),
  );
}

// The runs of neighbouring points from place `first` to `last`, tied to `anchors` at both ends.
function runsOf(trace, first, last, anchors) {
  const runs = [];
  const anchor = (place) => {
    const point = trace.bridgesGaps && anchors.points.get(place);
    return point ? [{ ...point, low: point.value, high: point.value }] : [];
  };
  for (let place = first; place <= last; place++) {
    const point = trace.points.get(place);
    if (!point) continue;
    if (runs.at(-1)?.at(-1).place === place - 1) runs.at(-1).push(point);
    else runs.push([point]);
  }
  return runs.map((run) => [...anchor(run[0].place - 1), ...run, ...anchor(run.at(-1).place + 1)]);
}

function drawTrace(trace, runs, toX, toY) {
  const at = (point, key) => `${toX(point.place).toFixed(1)},${toY(point[key]).toFixed(1)}`;
  const along = (run, key) => run.map((point) => at(point, key)).join("L");
  const path = (kind, items, outline) => svg("path", { class: kind, d: items.map(outline).join("") });
  const lines = trace.shape === "dots" ? [] : runs.filter((run) => run.length > 1);
  const loose = (trace.shape === "dots" ? runs : runs.filter((run) => run.length === 1)).flat();
  const dots = trace.shape === "dotted-line" ? runs.flat() : loose;
  const group = svg("g", { class: `${trace.tone} ${trace.shape}` });
  if (trace.bandName) {
    group.append(
      path("band", lines, (run) => `M${along(run, "high")}L${along([...run].reverse(), "low")}z`),
      path("whisker", loose, (point) => `M${at(point, "low")}L${at(point, "high")}`),
    );
  }
  group.append(
    path("stroke", lines, (run) => `M${along(run, "value")}`),
    path("dot", dots, (point) => `M${at(point, "value")}h0`),
  );
  return group;
}

function legendOf(trace) {
  const entry = (name, ...marks) => {
    const paths = marks.map(([kind, d]) => svg("path", { class: kind, d }));
    return html("span", {}, svg("svg", { class: `${trace.tone} ${trace.shape}` }, ...paths), name);
  };
  const marks = [];
  if (trace.shape !== "dots") marks.push(["stroke", "M1,6h20"]);
  if (trace.shape.startsWith("dot")) marks.push(["dot", "M11,6h0"]);
  const band = trace.bandName ? [entry(trace.bandName, ["band", "M0,0h22v12h-22z"])] : [];
  return [entry(trace.name, ...marks), ...band];
}

function readingOf(trace, place, axis) {
  const point = trace.points.get(place);
  if (!point) return [];
  const [value, low, high] = [point.value, point.low, point.high].map((each) => spell(axis, each));
  const band = point.low < point.high ? ` (${trace.bandName} ${low} to ${high})` : "";
  return [`${trace.name} ${value}${band}`];
}

