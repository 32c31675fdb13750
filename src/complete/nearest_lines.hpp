#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "gapless/context.hpp"
#include "gapless/matrix.hpp"

namespace gapless {

struct NearLine {
  std::int32_t line = 0;
  float weight = 0;  ///< 1 at no distance, and 0 at that of the nearest line that is not listed.
};

/// For each line of a factor, the others that lie nearest to it. Weights fade to 0 at the end of a
/// list, so it does not matter which of two equally distant lines rounding lets in.
class NearestLines {
 public:
  /// No line has any neighbour.
  NearestLines() = default;
  /// Compares every pair of lines.
  NearestLines(const Context& context, const DenseMatrix<double>& factor);

  /// Whether there are lines enough to have neighbours, and few enough to compare at a cost like
  /// that of a fit to `known` cells.
  static bool suits(std::int64_t lines, std::int64_t known);

  [[nodiscard]] std::span<const NearLine> of(std::int64_t line) const {
    return {near_.data() + line * count_, static_cast<std::size_t>(count_)};
  }

  /// Keeps the lines that `kept` lists, numbered in that order. The others lose their weight.
  [[nodiscard]] NearestLines among(std::span<const std::int64_t> kept) const;

 private:
  std::int64_t count_ = 0;
  std::vector<NearLine> near_;
};

}  // namespace gapless
