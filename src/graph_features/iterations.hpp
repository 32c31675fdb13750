// Iterations on vectors that have a value for each vertex, and stay on the device.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "gapless/context.hpp"
#include "kernels/buffer.hpp"
#include "kernels/graphs.hpp"

namespace gapless {

/// A linear map without negative entries.
struct VertexMap {
  const Context& context;
  std::string_view stage;
  Device& device;
  std::int32_t vertices;
  std::int64_t arcs;  ///< That one application visits.
  std::function<void(const double* from, double* to)> apply;

  [[nodiscard]] Buffer<double> filled(double value) const;
  /// Returns the square of its length.
  double store(const VertexSum& sum, const Buffer<double>& to) const;
  /// After which an iteration gives up.
  [[nodiscard]] int most_steps() const;
  /// `change` is the last step's, relative to the vector.
  void report(int step, double change) const;
};

struct Iterate {
  std::vector<double> values;
  double eigenvalue = 0;
  bool has_settled = true;
  double error = 0;  ///< If not, how far the values have moved in about the last half of the steps.
};

/// A step that changes a vector by less than this share is the last.
constexpr double settled_change = 1e-14;

/// The limit of x += map(x) from ones, at length 1.
Iterate power_iteration(const VertexMap& map);
/// The same for a symmetric map and from `start`, in about the square root of the steps.
Iterate lanczos_iteration(const VertexMap& map, const Buffer<double>& start);
/// The limit of x = factor * map(x) + 1. It has no values if they outgrow a double.
Iterate fixed_point(const VertexMap& map, double factor);

}  // namespace gapless
