// Ticks and their spelling.

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;
const YEAR = 365.25 * DAY;
const CLOCK_STEPS = [
  ...[1, 2, 5, 15, 30].flatMap((count) => [count, count * MINUTE]),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 4, 7, 14].map((count) => count * DAY),
].sort((first, second) => first - second);

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

// The index of the position that is nearest to `value`.
function nearest(positions, value) {
  let [low, high] = [0, positions.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (value > (positions[middle] + positions[middle + 1]) / 2) low = middle + 1;
    else high = middle;
  }
  return low;
}

function spellNumber(value, notation = "standard") {
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-4)) notation = "scientific";
  return (value + 0).toLocaleString("en", { notation, maximumSignificantDigits: 14 });
}

function spell(axis, value) {
  if (axis.scale === "percent") return `${spellNumber(Number((100 * value).toPrecision(3)))}%`;
  if (axis.scale !== "clock") return spellNumber(value);
  return new Date(1000 * value).toISOString().replace("T", " ").replace(/(\.000)?Z/, "");
}

function nameAt(axis, place) {
  const first = axis.labels[place] ?? spell(axis, axis.positions[place]);
  const last = axis.lastLabels[place] ?? first;
  return last === first ? first : `${first} to ${last}`;
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= least);
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

function clockTicks(low, high, least) {
  const tick = (value, format) => ({
    value,
    text: new Date(1000 * value).toLocaleString("en-GB", { timeZone: "UTC", ...format }),
  });
  const step = least < 0.5 ? roundStep(least) : CLOCK_STEPS.find((each) => each >= least);
  if (step) {
    const time = { hour: "2-digit", minute: "2-digit" };
    if (step < MINUTE) time.second = "2-digit";
    if (step < 1) time.fractionalSecondDigits = 3;
    const date = { day: "numeric", month: "short" };
    return multiples(step, low, high).map((value) => tick(value, value % DAY ? time : date));
  }
  const months = [1, 2, 3, 6].find((count) => count * YEAR >= 12 * least);
  const monthStep = months ?? 12 * roundStep(least / YEAR);
  return multiples(monthStep, (12 * low) / YEAR - 1, (12 * high) / YEAR + 1)
    .map((month) => Date.UTC(1970, month) / 1000)
    .filter((value) => value >= low && value <= high)
    .map((value) => tick(value, { year: "numeric", month: months ? "short" : undefined }));
}

// At most about `count` ticks from `low` to `high`, each a value and its text.
function ticks(axis, low, high, count) {
  const least = high / count - low / count;
  if (axis.scale === "label") {
    const step = Math.max(1, Math.ceil(least));
    return multiples(step, low, high).map((value) => ({ value, text: axis.labels[value] }));
  }
  if (!(least > 0)) return [{ value: low, text: spell(axis, low) }];
  if (axis.scale === "clock") return clockTicks(low, high, least);
  const notation = Math.max(-low, high) >= 1e5 ? "compact" : "standard";
  return multiples(roundStep(least), low, high).map((value) => ({
    value,
    text: axis.scale === "percent" ? spell(axis, value) : spellNumber(value, notation),
  }));
}

