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
  const path = (kind, items, shape) => svg("path", { class: kind, d: items.map(shape).join("") });
  const isDots = trace.shape.endsWith("dots");
  const lines = isDots ? [] : runs.filter((run) => run.length > 1);
  const dots = runs.filter((run) => isDots || run.length === 1).flat();
  const group = svg("g", { class: `${trace.tone} ${trace.shape}` });
  if (trace.bandName) {
    group.append(
      path("band", lines, (run) => `M${along(run, "high")}L${along([...run].reverse(), "low")}z`),
      path("whisker", dots, (point) => `M${at(point, "low")}L${at(point, "high")}`),
    );
  }
  group.append(
    path("stroke", lines, (run) => `M${along(run, "value")}`),
    path("dot", dots, (point) => `M${at(point, "value")}h0`),
  );
  return group;
}

function legendOf(trace) {
  const entry = (name, kind, d) => {
    const mark = svg("path", { class: kind, d });
    return html("span", {}, svg("svg", { class: `${trace.tone} ${trace.shape}` }, mark), name);
  };
  const mark = trace.shape.endsWith("dots") ? ["dot", "M11,6h0"] : ["stroke", "M1,6h20"];
  const band = trace.bandName ? [entry(trace.bandName, "band", "M0,0h22v12h-22z")] : [];
  return [entry(trace.name, ...mark), ...band];
}

function readingOf(trace, place, axis) {
  const point = trace.points.get(place);
  if (!point) return [];
  const [value, low, high] = [point.value, point.low, point.high].map((each) => spell(axis, each));
  const band = point.low < point.high ? ` (${trace.bandName} ${low} to ${high})` : "";
  return [`${trace.name} ${value}${band}`];
}

