#include "graph_features/iterations.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/progress.hpp"

namespace gapless {
namespace {

/// `advance(from, to)` takes a step, and returns the square of the length of `to`.
Iterate repeat_until_settled(
    const VertexMap& map, double start,
    const std::function<double(const Buffer<double>&, const Buffer<double>&)>& advance) {
  Buffer<double> now = map.filled(start);
  Buffer<double> other = map.filled(0);
  const Buffer<double> halfway = map.filled(0);
  for (int step = 0; step < map.most_steps(); ++step) {
    const double squares = advance(now, other);
    std::swap(now, other);
    const double change = std::sqrt(map.store({1, now.data(), -1, other.data()}, other) / squares);
    if (!std::isfinite(squares)) return {};
    if (change < settled_change) return {now.download()};
    if (step == map.most_steps() / 2) map.store({1, now.data()}, halfway);
    map.report(step, change);
  }
  const double moved = map.store({1, now.data(), -1, halfway.data()}, other);
  // The rounding of a hub's long sum can keep a vector astir for ever.
  constexpr double rounding = 1e-11;
  if (moved <= rounding * rounding * map.store({1, now.data()}, other)) return {now.download()};
  return {now.download(), 0, false, std::sqrt(moved / map.vertices)};
}

}  // namespace

Buffer<double> VertexMap::filled(double value) const {
  Buffer<double> values(device, vertices);
  store({.constant = value}, values);
  return values;
}

double VertexMap::store(const VertexSum& sum, const Buffer<double>& to) const {
  return device.graphs().store(vertices, sum, to.data(), to.data());
}

int VertexMap::most_steps() const {
  constexpr double most_visits = 1e10;
  return static_cast<int>(
      std::clamp(most_visits / static_cast<double>(arcs + 4L * vertices + 1), 1e3, 5e4));
}

void VertexMap::report(int step, double change) const {
  const double digits = std::log(change) / std::log(settled_change);
  report_progress(context, stage,
                  std::clamp(digits, static_cast<double>(step) / most_steps(), 1.0));
}

Iterate power_iteration(const VertexMap& map) {
  double growth = 1;
  Iterate limit = repeat_until_settled(
      map, 1 / std::sqrt(map.vertices), [&](const Buffer<double>& from, const Buffer<double>& to) {
        map.apply(from.data(), to.data());
        growth = std::sqrt(map.store({1, to.data(), 1, from.data()}, to));
        return map.store({1 / growth, to.data()}, to);
      });
  limit.eigenvalue = growth - 1;
  return limit;
}

Iterate fixed_point(const VertexMap& map, double factor) {
  return repeat_until_settled(map, 1, [&](const Buffer<double>& from, const Buffer<double>& to) {
    map.apply(from.data(), to.data());
    return map.store({.factor = factor, .values = to.data(), .constant = 1}, to);
  });
}

}  // namespace gapless
